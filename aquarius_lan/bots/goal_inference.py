"""Reading goals from moves.

Players grow their own chain, cut and block other chains, and trade a goal away when its chain is
short. So each move is evidence about the goal that its player held. The evidence sticks to the
goal's slot and follows it through trades, and it is public: a bot can also read itself as its
rivals would.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from math import exp

from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, FACES
from aquarius_lan.engine.grid import AROUND, site_of, sites_in
from aquarius_lan.engine.moves import Move, Place, RotateGoals, TradeGoals, TradeSpare
from aquarius_lan.engine.view import View

# How much each sign adds to the logarithm of the odds that an element is the mover's goal. These
# are a logistic fit to games between `normal` bots, toned down by a fifth for players who bluff.
_GREW = 1.2
_GREW_BY_ACTION = 2.7
_CUT = -2.5
_PASSED_UP = -3.5
"""The same card would have made this chain longer elsewhere."""
_BLOCKED = -0.2
_TRADED_PER_PANEL = -1.0
_DECLINED = -40.0
"""Short of impossible, so that some ring still fits after a false decline."""

Ring = tuple[int, ...]
"""The five goals as indices of elements: the seats, then the spares."""


@dataclass(frozen=True, slots=True)
class Reading:
    """What the public moves say of each spot in the ring of goals."""

    evidence: tuple[list[float], ...]
    """For each element, the logarithm of its odds."""
    holders: tuple[set[int], ...]
    """The seats that have held this goal, and so know it."""

    @staticmethod
    def of(view: View) -> "Reading":
        slots = view.position.goals
        evidence = {slot: [0.0] * len(ELEMENTS) for slot in slots}
        holders = {slot: {spot} if spot < view.seats else set() for spot, slot in enumerate(slots)}
        for turn in view.history:
            give_way()
            for seat, slot in enumerate(turn.before.goals[: view.seats]):
                if slot in holders:
                    holders[slot].add(seat)
            if (slot := turn.before.goals[turn.seat]) in evidence:
                for element, sign in enumerate(
                    signs(turn.before.table, turn.move, turn.after.table)
                ):
                    evidence[slot][element] += sign
        for slot, declined in sorted({(slot, element) for _, slot, element in view.declined}):
            if slot in evidence:
                evidence[slot][ELEMENTS.index(declined)] += _DECLINED
        return Reading(tuple(evidence.values()), tuple(holders.values()))

    def rings(self, view: View) -> dict[Ring, float]:
        """Every ring that fits the goals which the seat has seen, with its probability."""
        known = {spot: ELEMENTS.index(goal) for spot, goal in enumerate(view.goals) if goal}
        rings = [
            ring
            for ring in permutations(range(len(ELEMENTS)))
            if all(ring[spot] == element for spot, element in known.items())
        ]
        scores = [sum(map(list.__getitem__, self.evidence, ring)) for ring in rings]
        return dict(zip(rings, chances(scores), strict=True))


def signs(before: Board, move: Move, after: Board) -> list[float]:
    """The evidence of one move, for each element."""
    if isinstance(move, TradeGoals | TradeSpare | RotateGoals):
        return [_TRADED_PER_PANEL * length for length in before.lengths]
    grew = _GREW if isinstance(move, Place) else _GREW_BY_ACTION
    found = [
        grew if new > old else _CUT if new < old else 0.0
        for old, new in zip(before.lengths, after.lengths, strict=True)
    ]
    if isinstance(move, Place):
        for element, best in enumerate(_best_lengths(before, move.card)):
            found[element] += _PASSED_UP * (after.lengths[element] < best)
        for element in blocked(before, move, after):
            found[element] += _BLOCKED
    return found


@lru_cache(maxsize=128)
def _best_lengths(board: Board, card: str) -> list[int]:
    """For each element, the longest chain that some placement of a card leaves."""
    options = [
        board.placed(face, site).lengths
        for face in FACES[card].ways
        for site in sites_in(board.fits(face))
    ]
    return [max(lengths) for lengths in zip(*options, strict=True)]


def blocked(before: Board, move: Place, after: Board) -> set[int]:
    """The elements whose longest chain could have grown on the cell of a move, and did not."""
    found = set()
    for side, near in enumerate(AROUND[site_of(move.at)]):
        if near in before.faces:
            face = FACES[before.faces[near]]
            for element in face.elements:
                if face.facing_bits[side ^ 2] >> 8 * element & 0xFF:
                    chain = next((b for b in before.boards[element] if b >> near & 1), 1)
                    if chain.bit_count() == after.lengths[element]:
                        found.add(element)
    return found


def chances(scores: Sequence[float]) -> list[float]:
    """Probabilities from the logarithms of odds."""
    top = max(scores)
    odds = [exp(score - top) for score in scores]
    total = sum(odds)
    return [share / total for share in odds]
