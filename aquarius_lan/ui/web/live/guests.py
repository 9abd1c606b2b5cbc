"""Who is who. A browser is known by its token, and has one viewer however many pages it opens."""

from __future__ import annotations

import re
import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Protocol

from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.carrying import CarriedGuest
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.reception import KnownGuest, Reception, seat_id_of, token_digest
from aquarius_lan.net.api.status import Availability
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.snapshot import RUNNING
from aquarius_lan.ui.text.naming import checked_name
from aquarius_lan.ui.text.refusals import PageError, ScreenError
from aquarius_lan.ui.text.web_codes import WebNotice

_LASTING = re.compile(r"[0-9a-f]{64}")
"""The form of a token that has only ever travelled sealed. Any other serves once: a referral,
or a token that version 0.2 sent in clear text."""
_REMOVED_KEPT = 50
ASKING_SECONDS = 120
"""How long a new device waits for the operator. A request for a seat in a game lasts as long."""


class OpenPage(Protocol):
    def wake(self) -> None: ...

    def dismiss(self, why: Refusal | None) -> None:
        """With no reason, the page comes straight back."""


class Visitor:
    """A viewer, and the pages that show it."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self.pages: list[OpenPage] = []
        self.hidden = False
        """A page has said that it is out of sight. A locked phone may stay connected for long."""
        self.unnamed = False
        """The operator has never given a name, so their page asks for one."""
        self.newcomer = False
        """The operator has never played, and gets no lobby, so their page shows how to play."""
        viewer.on_change = self.wake

    @property
    def looking(self) -> bool:
        return bool(self.pages) and not self.hidden

    def wake(self) -> None:
        for page in self.pages:
            page.wake()

    def dismiss(self, why: Refusal | None) -> None:
        for page in tuple(self.pages):
            page.dismiss(why)


class Guest(Visitor):
    def __init__(self, viewer: Viewer, known: KnownGuest) -> None:
        super().__init__(viewer)
        self.known = known
        self.asks_for: str | None = None
        """The name of the guest whose place this device asks for."""
        self.asked_at = 0.0
        self.unanswered = False
        """The last such request has lapsed."""
        self.key_lost = False
        """The saved game knew this seat, but no file had its key. It serves for that game only."""

    @property
    def present(self) -> bool:
        """Whether they have a seat, or wait for one."""
        return self.viewer.has_seat

    def sit(self) -> None:
        self.viewer.command(commands.AddSeat(Seat(self.known.name), secret=self.known.key))

    def stop_asking(self, unanswered: bool = False) -> None:
        self.asks_for, self.unanswered = None, unanswered
        self.wake()


class Guests:
    def __init__(
        self,
        hub: Hub,
        operator: Viewer,
        stored: Callable[[], Iterable[KnownGuest]],
        keep: Callable[[], None],
        tell: Callable[..., None],
    ) -> None:
        """`stored` reads the guests of earlier games, and `keep` saves those who are here."""
        self.open = False
        """Whether new people are admitted."""
        self.removed: tuple[str, ...] = ()
        """The tokens of those whom the operator has removed, so that their pages can say so."""
        self._hub = hub
        self._operator = operator
        self._stored = stored
        self._keep = keep
        self._tell = tell
        self._here: list[Guest] = []

    def __iter__(self) -> Iterator[Guest]:
        return iter(tuple(self._here))

    @property
    def known(self) -> tuple[KnownGuest, ...]:
        """Those who are here and have given a name."""
        return tuple(guest.known for guest in self._here if guest.known.name)

    def restore(self, reception: Reception) -> None:
        """Give each guest's seat that the session has brought back to the browser that held it."""
        self.removed = reception.removed
        known = {seat_id_of(guest.key): guest for guest in reception.guests}
        status = self._hub.status
        known = {seat_id_of(one.secret): _known(one) for one in status.carrying.arrivals} | known
        seats = [one for one in status.seats if one.guest]
        if any(one.id not in known for one in seats):
            known = {seat_id_of(guest.key): guest for guest in self._stored()} | known
        for one in seats:
            unknown = KnownGuest(secrets.token_bytes(32), "", one.seat.name)
            self._add(known.get(one.id, unknown), one.id).key_lost = one.id not in known

    def receive(self, arrivals: Iterable[CarriedGuest]) -> None:
        """Let the pages of the guests whom another laptop has handed on find their seats."""
        for one in arrivals:
            if all(guest.known.key != one.secret for guest in self._here):
                self._add(_known(one), seat_id_of(one.secret))

    def seat_again(self, guests: Iterable[KnownGuest]) -> None:
        """For a table that was saved without its lobby."""
        for known in guests:
            with suppress(Refusal):  # They get the form to join, which will say why.
                if not (guest := self._with_key(known)).present:
                    guest.sit()

    def admit(self, token: str | None, once: str | None = None) -> tuple[Guest, str]:
        """The guest whom a page's tokens lead to, and the token that it should keep.

        The page chooses the token that replaces `once`, so that a lost answer loses no seat.
        """
        if token is None or not _LASTING.fullmatch(token):
            token, once = secrets.token_hex(32), once or token
        lasting = token_digest(token)
        shown = [token_digest(once), lasting] if once else [lasting]
        known = self._known_by(shown)
        guest = next((one for one in self._here if known and one.known.key == known.key), None)
        if not self.open and not (guest and guest.present):
            removed = any(one in self.removed for one in shown)
            raise Refusal(PageError.REMOVED if removed else PageError.NOT_INVITED)
        guest = guest or self._add(known or KnownGuest(secrets.token_bytes(32), lasting))
        if guest.known.token != lasting:
            self._replace_token(guest, lasting)
        return guest, token

    def _known_by(self, digests: list[str]) -> KnownGuest | None:
        """By the first of these that anybody has. The file is read only for one who is not here."""
        here = {guest.known.key: guest.known for guest in self._here}
        for wanted in digests:
            if found := next((g for g in here.values() if g.token == wanted), None) or next(
                (g for g in self._stored() if g.token == wanted and g.key not in here), None
            ):
                return found
        return None

    def _replace_token(self, guest: Guest, lasting: str) -> None:
        for other in self._here:
            if other.known.token == lasting:  # A token leads to one guest.
                other.known = replace(other.known, token="")
                other.dismiss(None)
        guest.known = replace(guest.known, token=lasting, time=time.time())
        self._keep()

    def join(self, guest: Guest, name: str) -> None:
        if guest.present:
            return  # A second tap, or a second tab.
        if not self.open:
            raise Refusal(PageError.NOT_INVITED)
        name = checked_name(name)
        if holder := self.named(name):
            if not holder.looking:  # Most likely this is them, in a browser that has forgotten.
                self.ask(guest, name)
            raise Refusal(ScreenError.NAME_TAKEN, name=name)
        before, guest.known = guest.known, replace(guest.known, name=name, time=time.time())
        self._keep()  # The token is saved first, so that no crash leaves a seat without it.
        try:
            guest.sit()
        except Refusal:
            guest.known = before
            raise
        self.removed = tuple(token for token in self.removed if token != guest.known.token)
        guest.stop_asking()
        if player := _away_elsewhere(guest, name):
            with suppress(Refusal):  # The page has a button for it, which will say why not.
                guest.viewer.do("take", player)

    def named(self, name: str) -> Guest | None:
        """The guest who has joined under this name."""
        key = name_key(name)
        return next((g for g in self._here if g.present and name_key(g.known.name) == key), None)

    def ask(self, guest: Guest, name: str) -> None:
        """A device says that it is the guest with this name. Only a person can tell if it is.

        The answer is the same whether or not anyone of that name has played, because a stranger is
        told nothing of past games.
        """
        if not self.open:
            raise Refusal(PageError.NOT_INVITED)
        name = checked_name(name)
        _check_free(guest)
        if not (guest.present or self.named(name)) and _away_elsewhere(guest, name):
            self.join(guest, name)
            return
        if guest.present and self.named(name) in (None, guest):
            guest.viewer.do("claim", name)  # The earlier key may be on another laptop.
        wanted = self._wanted(guest, name)
        guest.asked_at = time.monotonic()
        if guest.asks_for != name:
            guest.asks_for = name
            if wanted or not guest.present:
                self._tell(WebNotice.DEVICE_ASKS, name=name)

    def give(self, name: str) -> None:
        """The operator says yes to the device that asks to be the guest with this name."""
        self._drop_lapsed_wishes()
        asking = [g for g in self._here if g.asks_for and name_key(g.asks_for) == name_key(name)]
        if not asking:
            raise Refusal(ScreenError.NOBODY_ASKS, name=name)
        if len(asking) == 1:
            self._change_device(asking[0], name)
        else:
            for device in asking:
                device.stop_asking()
            raise Refusal(ScreenError.TWO_ASK, name=name)

    def sent_away(self, seat_id: str) -> None:
        """The operator has removed this guest. Their pages say so, now or when they next open."""
        for guest in self._here:
            if guest.viewer.seat_id == seat_id:
                self.removed = (*self.removed, guest.known.token)[-_REMOVED_KEPT:]
                if not self.open:
                    guest.dismiss(Refusal(PageError.REMOVED))

    def refresh(self) -> None:
        """Follow new names and finished games, and let go of those who have left."""
        self._drop_lapsed_wishes()
        for guest in self:
            snapshot = guest.viewer.at_table()
            if snapshot.seats and guest.key_lost and snapshot.lobby:
                with suppress(Refusal):  # They get the form, and join under a key that we have.
                    guest.viewer.command(commands.RemoveSeat())
                    guest.key_lost = False
            elif snapshot.seats:
                played = guest.known.played or bool(snapshot.people and snapshot.judged)
                guest.known = replace(guest.known, name=snapshot.seats[0].seat.name, played=played)
            elif not guest.pages:
                self._remove(guest)

    def _drop_lapsed_wishes(self) -> None:
        for guest in self._here:
            if not guest.asks_for:
                continue
            if guest.present and self.named(guest.asks_for) in (None, guest):
                if self._claim_is_over(guest):
                    guest.stop_asking()
            elif time.monotonic() - guest.asked_at > ASKING_SECONDS:
                guest.stop_asking(unanswered=True)

    def _claim_is_over(self, guest: Guest) -> bool:
        """Whether a guest's claim to earlier games has been vouched for, or a game has begun."""
        snapshot = guest.viewer.at_table()
        claims = snapshot.lobby.claims if snapshot.lobby else ()
        return all(player != snapshot.seats[0].name for player, _ in claims)

    def _change_device(self, device: Guest, name: str) -> None:
        _check_free(device)
        if (wanted := self._wanted(device, name)) is None:
            device.stop_asking()
            raise Refusal(ScreenError.NO_SUCH_GUEST, name=name)
        self._operator.command(commands.ChangedDevice(wanted.name))
        for seat in device.viewer.at_table().seats:
            device.viewer.command(commands.RemoveSeat(seat.id))
        guest = self._with_key(wanted)
        guest.dismiss(Refusal(PageError.REPLACED))
        self._remove(device)
        guest.known = replace(wanted, token=device.known.token, time=time.time())
        self._keep()
        device.dismiss(None)
        if not guest.present:
            guest.sit()

    def _wanted(self, device: Guest, name: str) -> KnownGuest | None:
        present = self.named(name)
        wanted = present.known if present and present is not device else self._earlier(name)
        return wanted if wanted and wanted.key != device.known.key else None

    def _earlier(self, name: str) -> KnownGuest | None:
        """The latest guest of this name who has a rating."""
        key, known = name_key(name), {g.key: g for g in (*self._stored(), *self.known)}
        earlier = (g for g in known.values() if g.played and name_key(g.name) == key)
        return max(earlier, key=lambda guest: guest.time, default=None)

    def _with_key(self, known: KnownGuest) -> Guest:
        return next((g for g in self._here if g.known.key == known.key), None) or self._add(known)

    def _add(self, known: KnownGuest, seat_id: str | None = None) -> Guest:
        self._here.append(Guest(Viewer(self._hub, seat_id, outsider=True), known))
        return self._here[-1]

    def _remove(self, guest: Guest) -> None:
        self._here.remove(guest)
        self._hub.close(guest.viewer)


def _away_elsewhere(guest: Guest, name: str) -> str | None:
    """The player of this name, if they are missing from the running game."""
    snapshot = guest.viewer.at_table()
    for player in snapshot.game.players if snapshot.game and snapshot.stage in RUNNING else ():
        away = player.presence not in (Availability.HERE, Availability.RESIGNED)
        if away and not player.bot and name_key(player.person) == name_key(name):
            return player.person
    return None


def _known(arrival: CarriedGuest) -> KnownGuest:
    return KnownGuest(arrival.secret, arrival.token, arrival.name)


def _check_free(device: Guest) -> None:
    """A guest cannot become somebody else while they play."""
    snapshot = device.viewer.at_table()
    if snapshot.lobby is None and any(own.player for own in snapshot.seats):
        raise Refusal(CommandError.NOT_IN_LOBBY)
