"""The links that a laptop has given to browsers at one table, and the guests who have used them.

The laptop's logic only stores this. It saves it in the same file as the seats, so that a crash can
never leave a guest's seat without the token that leads to it. These structs are therefore part of
that file's format.
"""

from __future__ import annotations

from hashlib import sha256
from typing import Annotated

from msgspec import Meta, Struct

from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity

Port = Annotated[int, Meta(ge=0, lt=1 << 16)]


class KnownGuest(Struct, frozen=True):
    key: Annotated[bytes, Meta(min_length=32, max_length=32)]
    """The secret of the guest's lasting key, by which their rating is kept. It is never sent out.
    """
    token: str
    """The SHA-256 of the token that the guest's browser holds, in hex. Empty if no browser has one.
    """
    name: str = ""
    played: bool = False
    time: float = 0
    """When the guest last joined a table, in Unix seconds."""

    def referral_to(self, laptop: bytes) -> str:
        """Return the one-use token with which this guest's page could follow them to that laptop.

        It is derived, so that a page can be told it in advance and a restart does not change it. It
        changes with the guest's device, so a browser that has been replaced cannot follow.
        """
        return wire.digest("referral", self.key, self.token.encode(), laptop)[:16].hex()


def token_digest(token: str) -> str:
    """Return what `KnownGuest.token` holds for a browser's token, or for a referral."""
    return sha256(token.encode()).hexdigest()


class Link(Struct, frozen=True):
    port: Port
    secret: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{16,64}\Z")]


class Reception(Struct, frozen=True):
    guests_link: Link | None = None
    own_link: Link | None = None
    """The link to the operator's own page, which `--browser` opens."""
    open: bool = False
    """Whether the guests' link admits new people."""
    by_flag: bool = False
    """Whether the program was started with `--web`."""
    guests: tuple[KnownGuest, ...] = ()
    sat_out: tuple[str, ...] = ()
    """The seat ids of the guests who sit out only because the table could not wait for them."""
    removed: tuple[str, ...] = ()
    """The tokens of guests whom the operator has removed, and who have not joined again."""
    televisions: tuple[str, ...] = ()
    """The digests of the tokens of the screens that have been let in to watch."""

    def links_only(self) -> Reception:
        """Return a copy that keeps the two links and forgets all else."""
        return Reception(self.guests_link, self.own_link)


def seat_id_of(secret: bytes) -> str:
    """Return the seat id of the person with this lasting key, which is the public key in hex.

    A game's record holds that key too, so a guest's seat can be found again from the record alone.
    """
    return Identity(secret).key.hex()
