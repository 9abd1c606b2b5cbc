"""`guests.json`: the browsers that this laptop knows from earlier games, and the ports it uses.

It holds secrets, so only its owner can read it. Programs that share a home each write only their
own guests, under a lock. Who is at a table right now is saved with that table's lobby instead.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from aquarius_lan import versioned
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.reception import KnownGuest, Link, Port, Reception
from aquarius_lan.storage import catalogue, disk, lobbies

VERSION = 2
MOST_GUESTS = 500
_LOCK_SECONDS = 5


class OldInvitation(Struct, frozen=True):
    """How version 1 kept a table's links and guests. It stays until that table is opened again."""

    id: str
    table: str
    laptop: str
    """The name of the laptop's own player."""
    guests_link: Link | None = None
    own_link: Link | None = None
    open: bool = False
    present: tuple[str, ...] = ()
    """The `token` of each guest who was at the table."""
    playing: bool = False
    time: float = 0


class GuestBook(Struct, frozen=True):
    version: int = VERSION
    guests: tuple[KnownGuest, ...] = ()
    guests_port: Port | None = None
    own_port: Port | None = None
    """A browser keeps its token for one port, so the same two are tried every night."""
    invitations: tuple[OldInvitation, ...] = ()
    """The latest first."""

    def old_invitation(self, table: str, names: Collection[str]) -> OldInvitation | None:
        for old in self.invitations:
            current = old.playing or time.time() - old.time < lobbies.LINK_SECONDS
            if current and name_key(old.table) == name_key(table) and old.laptop in names:
                return old
        return None

    def reception_of(self, old: OldInvitation, fresh: bool) -> Reception:
        """With `fresh`, no game is resumed, and so no guest is waited for."""
        soon = not fresh and (old.playing or time.time() - old.time < lobbies.RETURN_SECONDS)
        known = {guest.token: guest for guest in self.guests}
        guests = tuple(known[token] for token in old.present if soon and token in known)
        return Reception(old.guests_link, old.own_link, old.open and bool(guests), guests=guests)


def path() -> Path:
    return catalogue.home() / "guests.json"


def load() -> GuestBook:
    """Raises `OSError`, and `ValueError` if it is damaged."""
    data = catalogue.read_bytes(path()).removeprefix(b"\xef\xbb\xbf")
    return versioned.read(data, msgspec.json.decode, {1: _from_version_1, VERSION: _book})


def _book(data: bytes) -> GuestBook:
    return msgspec.json.decode(data, type=GuestBook)


def _from_version_1(data: bytes) -> GuestBook:
    book = _book(data)
    return replace(
        book,
        version=VERSION,
        guests_port=_first_port(old.guests_link for old in book.invitations),
        own_port=_first_port(old.own_link for old in book.invitations),
    )


def read(set_aside: Callable[[Path], None]) -> GuestBook:
    """Raises `OSError`. A damaged file is moved out of the way, and `set_aside` is told where."""
    book = disk.read_or_set_aside(path(), lambda _: load(), lambda aside, _: set_aside(aside))
    return book or GuestBook()


def save(
    reception: Reception, set_aside: Callable[[Path], None], used: OldInvitation | None = None
) -> None:
    """Add this table's guests and ports to what other programs have saved. Raises `OSError`."""
    disk.make_folder(path().parent)
    with disk.lock(path(), _LOCK_SECONDS):
        book = read(set_aside)
        book = GuestBook(
            VERSION,
            _merged(book.guests, reception.guests),
            _first_port([reception.guests_link]) or book.guests_port,
            _first_port([reception.own_link]) or book.own_port,
            tuple(old for old in book.invitations if old != used),
        )
        disk.replace(path(), msgspec.json.format(msgspec.json.encode(book)) + b"\n")


def _merged(stored: Iterable[KnownGuest], ours: Collection[KnownGuest]) -> tuple[KnownGuest, ...]:
    """Each key once, as the program that the guest joined last has it. No key is dropped.

    A token leads to one key: the last one that it was used with.
    """
    by_key: dict[bytes, KnownGuest] = {}
    for guest in sorted([*stored, *ours], key=lambda guest: guest.time):
        earlier = by_key.pop(guest.key, guest)
        by_key[guest.key] = replace(guest, played=guest.played or earlier.played)
    owners = {guest.token: guest.key for guest in by_key.values()}
    guests = [g if owners[g.token] == g.key else replace(g, token="") for g in by_key.values()]
    # When the file is full, those who never played go first, since they have no rating to lose.
    guests.sort(key=lambda guest: (not guest.played, -guest.time))
    return tuple(guests[:MOST_GUESTS])


def _first_port(links: Iterable[Link | None]) -> int | None:
    return next((link.port for link in links if link), None)
