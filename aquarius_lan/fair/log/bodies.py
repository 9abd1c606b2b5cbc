"""What each kind of entry carries.

PLEDGE a `Pledge`, DEAL a `Deal`, MIX a `Shuffle` for each batch, OPEN an `Opening` for each slot,
PLAY a `PlayBody`, CLAIM an `Opening`, and every entry about absence a `Resolution`. CONFIRM and
DECLINE carry nil. In version 2, PLAY carries a `TimedPlay`, ROUND every peer's entry, HOLD a
`Hold`, SUCCEED a `Succession`, and DEPART nil. In version 3, CLOCK carries a `Resolution`, REMOVE a
`Hold`, CARRY a `Request`, and TAKE a `Grant`.
"""

from typing import Annotated, Any, Self, TypeVar

from msgspec import Meta
from msgspec.structs import astuple, replace

from aquarius_lan.fair.codes import Invalid, Offence
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Delegate, Holder, Name, Owner, Person, SeatNumber
from aquarius_lan.fair.log.deck import Opening
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.statements import Motion, MotionKind
from aquarius_lan.fair.wire import (
    MAX_PEERS,
    Bytes32,
    Count,
    Malformed,
    Packed,
    Signature,
    decode,
    digest,
    encode,
)

T = TypeVar("T")

ENACTED_BY = {
    MotionKind.AWAY: Kind.AWAY,
    MotionKind.SKIP: Kind.SKIP,
    MotionKind.EXPEL: Kind.EXPEL,
    MotionKind.ADMIT: Kind.BACK,
    MotionKind.ABANDON: Kind.ABANDON,
    MotionKind.BENCH: Kind.REST,
    MotionKind.RECALL: Kind.WAKE,
    MotionKind.CLOCK: Kind.CLOCK,
    MotionKind.TAKE: Kind.TAKE,
}


Motions = Annotated[tuple[Motion, ...], Meta(max_length=MAX_PEERS)]


class PlayBody(Packed, frozen=True):
    move: dict[str, Any]
    """In the form that the JSON mode uses."""
    opening: Opening | None
    """None for a pass."""


class TimedPlay(PlayBody, frozen=True):
    by_clock: bool


class Resolution(Packed, frozen=True):
    target: Count
    """A peer; a seat, for REST, WAKE and RESIGN; or seconds, for CLOCK."""
    motions: Motions


class Hold(Packed, frozen=True):
    seat: SeatNumber
    name: Name
    """The person's. Empty for a bot."""
    holder: Holder


class Succession(Packed, frozen=True):
    """A watcher's offer to take over a laptop's peers, and to play one of their seats."""

    key: Bytes32
    box_key: Bytes32
    hold: Hold
    signature: Signature

    @classmethod
    def make(cls, watcher: Identity, game: bytes, hold: Hold) -> Self:
        signature = watcher.sign("succession", encode((game, watcher.box_key, hold)))
        return cls(watcher.key, watcher.box_key, hold, signature)

    def agreed(self, game: bytes) -> bool:
        data = encode((game, self.box_key, self.hold))
        return keys.verify(self.key, "succession", data, self.signature)


class Request(Packed, frozen=True):
    """A laptop's offer to hold a seat that is on another."""

    seat: SeatNumber
    holdings: Count
    """How many holdings the seat has had, so that the offer serves only once."""
    key: Bytes32
    box_key: Bytes32
    owner: Owner
    """It counts only for a laptop that is new to the game."""
    name: Name
    person: Person | Delegate | None
    """None, with an empty name, if the seat's last person plays on under the key that they had."""
    signature: Signature

    def signed_by(self, laptop: Identity, game: bytes) -> Self:
        return replace(self, signature=laptop.sign("request", self._data(game)))

    def agreed(self, game: bytes) -> bool:
        return keys.verify(self.key, "request", self._data(game), self.signature)

    def subject(self, previous: bytes) -> bytes:
        """What a motion names to grant just this request, right after the entry `previous`."""
        return digest("request", previous, encode(self))

    def _data(self, game: bytes) -> bytes:
        return encode((game, *astuple(self)[:-1]))


class Grant(Packed, frozen=True):
    request: Request
    motions: Motions


def read_body(entry: Entry, expected: type[T]) -> T:
    """Only the shortest encoding counts, so that no two readers can take a body differently."""
    try:
        body = decode(entry.body, expected)
    except Malformed as error:
        raise Invalid(Offence.SENSELESS_ENTRY) from error
    if encode(body) != entry.body:
        raise Invalid(Offence.SENSELESS_ENTRY)
    return body
