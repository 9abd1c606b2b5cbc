"""The greeting, which is the first message on every link.

Every version of the program, past and future, can read a greeting's `version`. Two laptops that
cannot play together can therefore at least say why.
"""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from aquarius_lan.fair import wire

PROTOCOL_VERSION = 3
GREETING = b"H"
"""The first byte of every greeting. No other message starts with it."""

GreetingText = Annotated[str, Meta(max_length=128)]


class Listing(Struct, frozen=True):
    """What anyone who connects may know of a table. A private table shows no players
    and no rules.
    """

    playing: bool
    game: Annotated[bytes, Meta(max_length=32)]
    """The id of the running game, which tells apart tables of the same name. A lobby has none."""
    players: Annotated[tuple[GreetingText, ...], Meta(max_length=5)]
    rules: GreetingText


class GreetingHeader(Struct, frozen=True):
    """The part of a greeting that is the same in every version of the protocol."""

    version: int
    table: GreetingText
    age: Annotated[int, Meta(ge=0)]
    """The milliseconds that the sender has been at this table.

    If two laptops cannot sit together, the one that came later goes.
    """


class Hello(GreetingHeader, frozen=True):
    """The whole greeting in this version of the protocol."""

    key: wire.Bytes32
    signature: wire.Signature
    """A signature by `key` over the link keys of both ends, so it is useless on any other link."""
    private: bool
    listing: Listing | None
    """It is None if the sender only watches, and has not found anyone with a seat yet."""
    admits: bool = False
    """Whether the sender has accepted the receiver, and so needs no further greeting from it."""
    pake: Annotated[bytes, Meta(max_length=64)] = b""
    """The sender's message in the password exchange."""
    answers: Annotated[bytes, Meta(max_length=64)] = b""
    """The receiver's `pake` from which `proof` was made. It tells a stale proof from a wrong one.
    """
    proof: Annotated[bytes, Meta(max_length=32)] = b""
    """The proof that the sender knows the password."""


def read_greeting(data: bytes) -> GreetingHeader:
    """Decode a `Hello`, or only the header if the sender has another version. Raises
    `Malformed`.
    """
    if data[:1] != GREETING:
        raise wire.Malformed("not a greeting")
    stranger = wire.decode(data[1:], GreetingHeader)
    return wire.decode(data[1:], Hello) if stranger.version == PROTOCOL_VERSION else stranger
