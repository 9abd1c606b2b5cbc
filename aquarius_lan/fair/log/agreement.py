"""What a charter of version 2 adds: who holds each seat, and the game's number in a night."""

from typing import Annotated, Self

from msgspec import Meta

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.wire import Bytes32, Count, Packed, Signature

MIN_CLOCK, MAX_CLOCK = 2, 3600
MAX_FIRST_TO = 100

SeatNumber = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]


class Person(Packed, frozen=True, tag=0):
    """A lasting key, and its signature on the key of the laptop that carries its seat.

    That laptop signs the charter or the entry with the seat in it, so nobody else can use this.
    """

    key: Bytes32
    signature: Signature

    @classmethod
    def make(cls, person: Identity, laptop_key: bytes) -> Self:
        return cls(person.key, person.sign("seat", laptop_key))

    def sits_at(self, laptop_key: bytes) -> bool:
        return keys.verify(self.key, "seat", laptop_key, self.signature)


class Bot(Packed, frozen=True, tag=1):
    level: Annotated[str, Meta(pattern=r"\A[a-z0-9-]{1,32}\Z")]


Holder = Person | Bot

STAND_IN = Bot("normal")
"""Plays on for the people of a laptop that leaves."""


class Agreement(Packed, frozen=True):
    holders: Annotated[tuple[Holder, ...], Meta(max_length=MAX_SEATS)]
    """One for each seat, in the roster's order."""
    serial: Count
    """More than that of any game of this table that one of the laptops knew."""
    night: Bytes32
    """The same for all games of one night."""
    number: Count
    """How many games this night had before."""
    opener: SeatNumber | None = None
    """The seat that opens, in the roster's order. None leaves it to the longest hair."""
    clock: Annotated[int, Meta(ge=MIN_CLOCK, le=MAX_CLOCK)] | None = None
    """Seconds for a turn."""
    strict: bool = False
    first_to: Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)] | None = None
