"""What a charter says from version 2 on: who holds each seat, the settings, and the night."""

from typing import Annotated, Self

from msgspec import Meta

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.names import MAX_NAME_BYTES
from aquarius_lan.fair.wire import MAX_PEERS, Bytes32, Count, Packed, Signature, encode

MIN_CLOCK, MAX_CLOCK = 2, 3600
MAX_FIRST_TO = 100
MAX_GAMES_NAMED = 8
MAX_SAME = 5

Name = Annotated[str, Meta(max_length=MAX_NAME_BYTES)]
Seconds = Annotated[int, Meta(ge=MIN_CLOCK, le=MAX_CLOCK)]
Wins = Annotated[int, Meta(ge=1, le=MAX_FIRST_TO)]
Games = Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_GAMES_NAMED)]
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


class Delegate(Person, frozen=True, tag=2):
    """A person whose lasting key stayed behind, and lets another laptop carry their seat.

    The league counts it only in the night of its first use.
    """

    group: Bytes32 | None
    """None if the group was not known yet. The first game that it is used in then fixes it."""

    @classmethod
    def grant(cls, person: Identity, laptop_key: bytes, group: bytes | None) -> Self:
        return cls(person.key, person.sign("delegation", encode((laptop_key, group))), group)

    def sits_at(self, laptop_key: bytes) -> bool:
        return keys.verify(self.key, "delegation", encode((laptop_key, self.group)), self.signature)


class Bot(Packed, frozen=True, tag=1):
    level: Annotated[str, Meta(pattern=r"\A[a-z0-9-]{1,32}\Z")]


Holder = Person | Delegate | Bot

STAND_IN = Bot("normal")
"""Plays on for the people of a laptop that leaves."""


class Owner(Packed, frozen=True):
    """Who runs a laptop, whether or not they play. The laptop goes by their name."""

    name: Name
    person: Person | None
    """None for a laptop that is nobody's, such as one that only runs bots."""

    @property
    def key(self) -> bytes | None:
        return self.person.key if self.person else None


class Same(Packed, frozen=True):
    """A statement that two lasting keys are one person's.

    The seated key signs it too, or anyone could join their own losses to another's row.
    """

    key: Bytes32
    """It holds a seat in this game."""
    other: Bytes32
    witness: Bytes32
    """`other` itself, or the owner of one of the game's laptops, who vouches for a guest."""
    signature: Signature
    witnessed: Signature

    @classmethod
    def make(cls, seated: Identity, other: bytes, witness: Identity) -> Self:
        witnessed = cls.witness_signature(seated.key, other, witness)
        return cls.countersigned(seated, other, witness.key, witnessed)

    @staticmethod
    def witness_signature(key: bytes, other: bytes, witness: Identity) -> bytes:
        return witness.sign("same-witness", encode((key, other)))

    @classmethod
    def countersigned(
        cls, seated: Identity, other: bytes, witness: bytes, witnessed: bytes
    ) -> Self:
        """Complete a statement whose witness has signed it on another laptop."""
        signature = seated.sign("same", encode((seated.key, other)))
        return cls(seated.key, other, witness, signature, witnessed)

    @property
    def vouched(self) -> bool:
        return self.witness != self.other

    def signed(self) -> bool:
        data = encode((self.key, self.other))
        return keys.verify(self.key, "same", data, self.signature) and keys.verify(
            self.witness, "same-witness", data, self.witnessed
        )


class Agreement(Packed, frozen=True):
    """The agreement of version 3."""

    holders: Annotated[tuple[Holder, ...], Meta(max_length=MAX_SEATS)]
    """One for each seat, in the roster's order."""
    owners: Annotated[tuple[Owner, ...], Meta(max_length=MAX_PEERS)]
    """One for each member."""
    group: Bytes32
    after: Games = ()
    """The games of tonight that come directly before this one. With none, a night begins."""
    earlier: Games = ()
    """When a night begins, the group's latest games of earlier nights. They only order games."""
    opener: SeatNumber | None = None
    """The seat that opens, in the roster's order. None leaves it to the longest hair."""
    clock: Seconds | None = None
    """For a turn, until the log changes it."""
    strict: bool = False
    first_to: Wins | None = None
    hints: bool = True
    match: bool = False
    """Whether a match begins with this game, where `after` cannot tell that."""
    same: Annotated[tuple[Same, ...], Meta(max_length=MAX_SAME)] = ()


class Agreement2(Packed, frozen=True):
    """The agreement of version 2, which numbered a table's games and nights."""

    holders: Annotated[tuple[Person | Bot, ...], Meta(max_length=MAX_SEATS)]
    serial: Count
    """More than that of any game of this table that one of the laptops knew."""
    night: Bytes32
    """The same for all games of one night."""
    number: Count
    """How many games this night had before."""
    opener: SeatNumber | None = None
    clock: Seconds | None = None
    strict: bool = False
    first_to: Wins | None = None
