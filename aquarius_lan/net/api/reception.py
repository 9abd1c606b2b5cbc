"""What a laptop has told the browsers at one table, and who they are.

The peer only stores this. It saves it in one file with the seats, so that a crash can never leave
a seat without the token that leads to it. These structs are part of that file's format.
"""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from aquarius_lan.fair.crypto.keys import Identity

Port = Annotated[int, Meta(ge=0, lt=1 << 16)]


class KnownGuest(Struct, frozen=True):
    key: Annotated[bytes, Meta(min_length=32, max_length=32)]
    """The secret of their lasting key, which their rating goes with. It never leaves the laptop."""
    token: str
    """The SHA-256 of the token that their browser holds, in hex. Empty if no browser has one."""
    name: str = ""
    played: bool = False
    time: float = 0
    """When they last joined a table, in Unix seconds."""


class Link(Struct, frozen=True):
    port: Port
    secret: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{16,64}\Z")]


class Reception(Struct, frozen=True):
    guests_link: Link | None = None
    own_link: Link | None = None
    """Leads to the operator's own page, for `--browser`."""
    open: bool = False
    """Whether the guests' link admits new people."""
    by_flag: bool = False
    """Whether the program was started with `--web`."""
    guests: tuple[KnownGuest, ...] = ()
    sat_out: tuple[str, ...] = ()
    """The seat ids of guests who sit out only because the table could not wait for them."""
    removed: tuple[str, ...] = ()
    """The tokens of guests whom the operator has removed, and who have not joined again."""

    def links_only(self) -> Reception:
        return Reception(self.guests_link, self.own_link)


def seat_id_of(secret: bytes) -> str:
    """The id of the seat of the person with this lasting key: the public key, in hex.

    A game's record holds that key too, so a guest's seat can be found again from the record alone.
    """
    return Identity(secret).key.hex()
