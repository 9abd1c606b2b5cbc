"""What each kind of entry carries.

COMMIT a `Pledge`, DEAL a `Deal`, MIX a `Shuffle` for each batch, OPEN an `Opening` for each slot,
PLAY a `Play`, CLAIM an `Opening`, and every entry about absence a `Resolution`. CONFIRM and
DECLINE carry nil.
"""

from typing import Annotated, Any, TypeVar

from msgspec import Meta

from aquarius_lan.fair.codes import Deed, Invalid
from aquarius_lan.fair.deck import Opening
from aquarius_lan.fair.entries import Entry, Kind
from aquarius_lan.fair.statements import Motion, MotionKind
from aquarius_lan.fair.wire import MAX_PEERS, Malformed, Packed, Peer, decode, encode

T = TypeVar("T")

ENACTED_BY = {
    MotionKind.AWAY: Kind.AWAY,
    MotionKind.SKIP: Kind.SKIP,
    MotionKind.EXPEL: Kind.EXPEL,
    MotionKind.ADMIT: Kind.BACK,
    MotionKind.ABANDON: Kind.ABANDON,
}


class Play(Packed, frozen=True):
    move: dict[str, Any]
    """In the form that the JSON mode uses."""
    opening: Opening | None
    """None for a pass."""


class Resolution(Packed, frozen=True):
    target: Peer
    motions: Annotated[tuple[Motion, ...], Meta(max_length=MAX_PEERS)]


def read_body(entry: Entry, expected: type[T]) -> T:
    """Only the shortest encoding counts, so that no two readers can take a body differently."""
    try:
        body = decode(entry.body, expected)
    except Malformed as error:
        raise Invalid(Deed.SENSELESS_ENTRY) from error
    if encode(body) != entry.body:
        raise Invalid(Deed.SENSELESS_ENTRY)
    return body
