"""Who is at the table, and the entries that change it.

A peer that is not present is not needed to settle a state or to shuffle. A skipped peer's seats
are dormant as well. An expelled peer is skipped, and cannot come back without a majority.

In version 2 a single seat can be dormant too, while the rest of its laptop plays on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aquarius_lan.fair.codes import Invalid, Offence
from aquarius_lan.fair.log.bodies import ENACTED_BY, Resolution
from aquarius_lan.fair.log.charter import Signers
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.statements import Motion, MotionKind

_MOTION_FOR = {kind: motion for motion, kind in ENACTED_BY.items()}


@dataclass(frozen=True)
class Presence:
    present: frozenset[int]
    skipped: frozenset[int] = frozenset()
    expelled: frozenset[int] = frozenset()
    gone: frozenset[int] = frozenset()
    """The peers that have left for good. They are skipped too."""
    resting: frozenset[int] = frozenset()
    """The seats that their own laptop has made dormant."""
    benched: frozenset[int] = frozenset()
    """The seats that a majority has made dormant."""
    resigned: frozenset[int] = frozenset()
    """The seats that are dormant for good."""

    def dormant(self, seat_peers: Sequence[int]) -> frozenset[int]:
        skipped = {seat for seat, peer in enumerate(seat_peers) if peer in self.skipped}
        return self.resting | self.benched | self.resigned | skipped

    def without(self, peers: frozenset[int], seats: frozenset[int]) -> "Presence":
        """With these peers and seats out for good."""
        left = self._changed(Kind.LEAVE, peers)
        return replace(left, gone=self.gone | peers, resigned=self.resigned | seats)

    def allows(self, kind: MotionKind, target: int, over: bool) -> bool:
        # AWAY and EXPEL outlast the game, since its end must be settled before seeds are shown.
        match kind:
            case MotionKind.AWAY:
                return target in self.present
            case MotionKind.SKIP:
                return not over and target not in self.present and target not in self.skipped
            case MotionKind.EXPEL:
                return target not in self.expelled | self.gone
            case MotionKind.ADMIT:
                return target in self.expelled - self.gone
            case MotionKind.ABANDON:
                return not over and target == 0
            case MotionKind.BENCH:
                return not over and target not in self.benched | self.resigned
            case MotionKind.RECALL:
                return not over and target in self.benched - self.resigned
        return False

    def after(self, signers: Signers, entry: Entry, body: Resolution, over: bool) -> "Presence":
        target, kind = body.target, entry.kind
        own = kind in (Kind.BACK, Kind.LEAVE)
        if target >= signers.body.n or (own and (target != entry.author or target in self.gone)):
            raise Invalid(Offence.OUT_OF_PLACE)
        if kind is Kind.LEAVE or (kind is Kind.BACK and target not in self.expelled):
            pointless = self.skipped if kind is Kind.LEAVE else self.present
            if target in pointless or body.motions:
                raise Invalid(Offence.OUT_OF_PLACE)
        else:
            if not self.allows(_MOTION_FOR[kind], target, over):
                raise Invalid(Offence.OUT_OF_PLACE)
            if not _carried(signers, entry, body):
                raise Invalid(Offence.NO_MAJORITY)
        return self._changed(kind, frozenset({target}))

    def after_seat(
        self, signers: Signers, entry: Entry, body: Resolution, carrier: int
    ) -> "Presence":
        """REST, WAKE or RESIGN, before the end, for a seat that the peer `carrier` carries."""
        target, kind, seat = body.target, entry.kind, frozenset({body.target})
        benching = kind is Kind.REST and bool(body.motions)
        if target in self.resigned or not (benching or entry.author == carrier):
            raise Invalid(Offence.OUT_OF_PLACE)
        if benching or (kind is Kind.WAKE and target in self.benched):
            if not self.allows(_MOTION_FOR[kind], target, over=False):
                raise Invalid(Offence.OUT_OF_PLACE)
            if not _carried(signers, entry, body):
                raise Invalid(Offence.NO_MAJORITY)
            return replace(self, benched=self.benched ^ seat, resting=self.resting - seat)
        if body.motions:
            raise Invalid(Offence.OUT_OF_PLACE)
        if kind is Kind.RESIGN:
            return replace(self, resigned=self.resigned | seat)
        if target in self.benched or (target in self.resting) == (kind is Kind.REST):
            raise Invalid(Offence.OUT_OF_PLACE)
        return replace(self, resting=self.resting ^ seat)

    def _changed(self, kind: Kind, peer: frozenset[int]) -> "Presence":
        present, skipped, expelled = self.present, self.skipped, self.expelled
        match kind:
            case Kind.AWAY:
                present -= peer
            case Kind.SKIP | Kind.LEAVE:
                present, skipped = present - peer, skipped | peer
            case Kind.EXPEL:
                present, skipped, expelled = present - peer, skipped | peer, expelled | peer
            case Kind.BACK:
                present, skipped, expelled = present | peer, skipped - peer, expelled - peer
        return replace(self, present=present, skipped=skipped, expelled=expelled)


def _carried(signers: Signers, entry: Entry, body: Resolution) -> bool:
    return carried(signers, body.motions, _MOTION_FOR[entry.kind], body.target, entry.previous)


def carried(
    signers: Signers, motions: Sequence[Motion], kind: MotionKind, target: int, previous: bytes
) -> bool:
    """Whether a majority asked for just this, at just this index of the log."""
    return (
        len({motion.peer for motion in motions}) >= signers.body.majority
        and all((m.kind, m.target, m.previous) == (kind, target, previous) for m in motions)
        and all(motion.valid(signers) for motion in motions)
    )
