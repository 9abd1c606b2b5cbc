"""The lasting keys of the people who play at this laptop's own screen."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.storage.keys import Keyring, Unsaved
from aquarius_lan.storage.unfinished import sought
from aquarius_lan.ui.cli.own_name import remember_name
from aquarius_lan.ui.control.viewer_seats import FIRST_SEAT
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import warn
from aquarius_lan.ui.text import codes


class StoredPeople:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._damaged: list[Path] = []
        self._keyring = Keyring(self._damaged.append)
        self._secrets: dict[str, bytes] = {}
        """By seat id."""
        self._warnings: list[str] = []
        self._tell: Callable[[Notice], None] | None = None
        self._told: set[bytes] = set()

    def tell_at(self, tell: Callable[[Notice], None]) -> None:
        """Tell the operator whom their name was taken for, and of each key that cannot be saved.

        They can then still start again under another name, or free the disk.
        """
        first, self._tell = self._tell is None, tell
        asked, name = self._options.name, self._keyring.own_name
        if first and (others := self._keyring.new_beside):
            tell(Notice(IoNotice.NEW_PERSON, {"player": asked, "players": others}))
        elif first and name != asked:
            tell(Notice(IoNotice.KNOWN_AS, {"player": name, "name": asked}))
        self._tell_of_unsaved()

    @cached_property
    def keys(self) -> dict[str, bytes]:
        """For `Options`. They are read only once a table has been chosen."""
        seats = enumerate(self._options.seats)
        people = {str(at): seat.name for at, seat in seats if not seat.bot}
        people = people or {FIRST_SEAT: self._options.name}
        friends = list(people.values())[1:]
        keys = self._keyring.sit_down(self._options.name, friends, self._playing_as)
        self._secrets = {seat_id: keys[name_key(name)] for seat_id, name in people.items()}
        return keys

    def options_for(self, table: str) -> Options:
        """Return the options with everyone's key, and with the operator under their present name.

        A player's `name` stays as it was asked for, because it also finds their unfinished game.
        """
        options = replace(self._options, table=table, keys=self.keys)
        name = self._keyring.own_name
        if not options.seats:
            return replace(options, name=name)
        first, *others = options.seats
        return replace(options, seats=(Seat(name, first.hair), *others))

    def sit_down(self, seat_id: str, name: str) -> bytes:
        self._secrets[seat_id] = self._keyring.friend(name)
        self._tell_of_unsaved()
        return self._secrets[seat_id]

    def rename(self, seat_id: str, name: str) -> None:
        if seat_id in self._secrets:
            self._keyring.rename(self._secrets[seat_id], name)
            self._tell_of_unsaved()
        if seat_id == FIRST_SEAT:
            self._keyring.own_name = name  # It goes along to another table.
            remember_name(name, self._warnings.append)

    def get_up(self, seat_id: str) -> None:
        if seat_id in self._secrets:
            self._keyring.get_up(self._secrets.pop(seat_id))

    def close(self) -> None:
        """Tells of damage and of failed writes now, when no full screen hides it."""
        self._keyring.close()
        told = _(
            "A player's key was damaged, and is set aside as {path}. Their rating starts anew."
        )
        for aside in self._damaged:
            warn(told.format(path=aside))
        for warning in dict.fromkeys(self._warnings):
            warn(warning)
        for notice in map(_notice, self._keyring.unsaved.values()):
            warn(codes.sentence(notice.code, notice.details))

    def _playing_as(self) -> list[str]:
        """The operator's names in the unfinished games that were started under their name."""
        with suppress(OSError):
            found = sought(replace(self._options, named=True))
            return [claim.seat for _copy, claim in found if claim.seat and claim.names]
        return []

    def _tell_of_unsaved(self) -> None:
        for secret, unsaved in self._keyring.unsaved.items():
            if self._tell and secret not in self._told:
                self._told.add(secret)
                self._tell(_notice(unsaved))


def _notice(unsaved: Unsaved) -> Notice:
    name, folder, error = unsaved
    details = {"player": name, "path": str(folder), "reason": error.strerror or str(error)}
    return Notice(IoNotice.KEY_NOT_SAVED, details)
