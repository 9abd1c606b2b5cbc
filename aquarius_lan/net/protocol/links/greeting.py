"""The first message on every link. All versions, past and future, can read its `version`."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from aquarius_lan.fair import wire

PROTOCOL_VERSION = 3
GREETING = b"H"
"""The first byte of a `Hello`, which no other message starts with."""

GreetingText = Annotated[str, Meta(max_length=128)]


class Listing(Struct, frozen=True):
    """What anyone may know of a table. A private one shows no players and no rules."""

    playing: bool
    game: Annotated[bytes, Meta(max_length=32)]
    """Tells apart the running games at tables of one name. Empty for a lobby."""
    players: Annotated[tuple[GreetingText, ...], Meta(max_length=5)]
    rules: GreetingText


class GreetingHeader(Struct, frozen=True):
    """As much of a greeting as is the same in every version."""

    version: int
    table: GreetingText
    age: Annotated[int, Meta(ge=0)]
    """Milliseconds at this table. Of two laptops that cannot agree, the newcomer leaves."""


class Hello(GreetingHeader, frozen=True):
    key: wire.Bytes32
    signature: wire.Signature
    """By `key`, over both ends' link keys."""
    private: bool
    listing: Listing | None
    """None from a spectator that has found no table yet."""
    admits: bool = False
    """The sender has accepted the receiver, and needs no further greeting."""
    pake: Annotated[bytes, Meta(max_length=64)] = b""
    answers: Annotated[bytes, Meta(max_length=64)] = b""
    """The receiver's `pake` that `proof` was made with."""
    proof: Annotated[bytes, Meta(max_length=32)] = b""
    """That the sender has the password."""


def read_greeting(data: bytes) -> GreetingHeader:
    """A `Hello`, or a bare `GreetingHeader` from another version. Raises `Malformed`."""
    if data[:1] != GREETING:
        raise wire.Malformed("not a greeting")
    stranger = wire.decode(data[1:], GreetingHeader)
    return wire.decode(data[1:], Hello) if stranger.version == PROTOCOL_VERSION else stranger
