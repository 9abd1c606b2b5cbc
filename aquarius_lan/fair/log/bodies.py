"""What each kind of entry carries.

PLEDGE a `Pledge`, DEAL a `Deal`, MIX a `Shuffle` for each batch, OPEN an `Opening` for each slot,
PLAY a `PlayBody`, CLAIM an `Opening`, and every entry about absence a `Resolution`. CONFIRM and
DECLINE carry nil. In version 2, PLAY carries a `TimedPlay`, ROUND every peer's entry, HOLD a
`Hold`, SUCCEED a `Succession`, and DEPART nil.
"""

from typing import Annotated, Any, Self, TypeVar

from msgspec import Meta

from aquarius_lan.fair.codes import Invalid, Offence
from aquarius_lan.fair.crypto import keys
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Holder, Name, SeatNumber
from aquarius_lan.fair.log.deck import Opening
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.statements import Motion, MotionKind
from aquarius_lan.fair.wire import (
    MAX_PEERS,
    Bytes32,
    Malformed,
    Packed,
    PeerIndex,
    Signature,
    decode,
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
}


class PlayBody(Packed, frozen=True):
    move: dict[str, Any]
    """In the form that the JSON mode uses."""
    opening: Opening | None
    """None for a pass."""


class TimedPlay(PlayBody, frozen=True):
    by_clock: bool


class Resolution(Packed, frozen=True):
    target: PeerIndex
    """A seat, for REST, WAKE and RESIGN."""
    motions: Annotated[tuple[Motion, ...], Meta(max_length=MAX_PEERS)]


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


def read_body(entry: Entry, expected: type[T]) -> T:
    """Only the shortest encoding counts, so that no two readers can take a body differently."""
    try:
        body = decode(entry.body, expected)
    except Malformed as error:
        raise Invalid(Offence.SENSELESS_ENTRY) from error
    if encode(body) != entry.body:
        raise Invalid(Offence.SENSELESS_ENTRY)
    return body
