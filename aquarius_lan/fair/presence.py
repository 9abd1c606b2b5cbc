"""Who is at the table, and the entries that change it.

A peer that is not present is not needed to settle a state or to shuffle. A skipped peer's seats
are dormant as well. An expelled peer is skipped, and cannot come back without a majority.
"""

from dataclasses import dataclass

from aquarius_lan.fair.bodies import ENACTED_BY, Resolution
from aquarius_lan.fair.codes import Deed, Invalid
from aquarius_lan.fair.entries import Entry, Kind
from aquarius_lan.fair.genesis import Charter
from aquarius_lan.fair.statements import MotionKind

_MOTION_FOR = {kind: motion for motion, kind in ENACTED_BY.items()}


@dataclass(frozen=True)
class Presence:
    present: frozenset[int]
    skipped: frozenset[int] = frozenset()
    expelled: frozenset[int] = frozenset()

    def allows(self, kind: MotionKind, target: int, over: bool) -> bool:
        # AWAY and EXPEL outlast the game, since its end must be settled before seeds are shown.
        match kind:
            case MotionKind.AWAY:
                return target in self.present
            case MotionKind.SKIP:
                return not over and target not in self.present and target not in self.skipped
            case MotionKind.EXPEL:
                return target not in self.expelled
            case MotionKind.ADMIT:
                return target in self.expelled
            case MotionKind.ABANDON:
                return not over and target == 0

    def after(self, charter: Charter, entry: Entry, body: Resolution, over: bool) -> "Presence":
        target, kind = body.target, entry.kind
        own = kind in (Kind.BACK, Kind.LEAVE)
        if target >= charter.genesis.n or (own and target != entry.author):
            raise Invalid(Deed.OUT_OF_PLACE)
        if kind is Kind.LEAVE or (kind is Kind.BACK and target not in self.expelled):
            pointless = self.skipped if kind is Kind.LEAVE else self.present
            if target in pointless or body.motions:
                raise Invalid(Deed.OUT_OF_PLACE)
        else:
            if not self.allows(_MOTION_FOR[kind], target, over):
                raise Invalid(Deed.OUT_OF_PLACE)
            if not _carried(charter, entry, body):
                raise Invalid(Deed.NO_MAJORITY)
        return self._changed(kind, frozenset({target}))

    def _changed(self, kind: Kind, peer: frozenset[int]) -> "Presence":
        present, skipped, expelled = self.present, self.skipped, self.expelled
        match kind:
            case Kind.AWAY:
                return Presence(present - peer, skipped, expelled)
            case Kind.SKIP | Kind.LEAVE:
                return Presence(present - peer, skipped | peer, expelled)
            case Kind.EXPEL:
                return Presence(present - peer, skipped | peer, expelled | peer)
            case Kind.BACK:
                return Presence(present | peer, skipped - peer, expelled - peer)
        return self


def _carried(charter: Charter, entry: Entry, body: Resolution) -> bool:
    """Whether a majority asked for just this, at just this place in the log."""
    motions = body.motions
    return (
        len({motion.peer for motion in motions}) >= charter.genesis.majority
        and all(motion.kind is _MOTION_FOR[entry.kind] for motion in motions)
        and all(motion.target == body.target for motion in motions)
        and all(motion.previous == entry.previous for motion in motions)
        and all(motion.valid(charter) for motion in motions)
    )
