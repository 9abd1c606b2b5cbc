"""An element's prospects on a board: how near its chain is, what extends it, what would cut it."""

from dataclasses import dataclass

from aquarius_lan.bots.hard.worlds import CardSets
from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import FACES
from aquarius_lan.engine.grid import AROUND, Memoized, sites_in


@dataclass(frozen=True, slots=True, eq=False)
class Prospect:
    need: int
    """The panels still missing for a win."""
    grows: int
    """The cards that would lengthen the longest chain."""
    jumps: int
    """The cards that would lengthen it by two panels or more."""
    wins: int
    """The cards that would complete it."""
    shown_on: int
    """The cards with a panel of this element."""
    at_risk: int
    """The most panels that the loss of one card would cost it."""
    features: tuple[int, ...]


class Prospects:
    """Works out prospects for one search, in which most moves leave most elements as they were."""

    def __init__(self, sets: CardSets, goal_length: int) -> None:
        self._sets = sets
        self._goal_length = goal_length
        self._known: dict[tuple[int, ...], Prospect] = {}
        self._remains: dict[tuple[int, ...], int] = {}

    def of(self, board: Board, element: int) -> Prospect:
        planes = board.planes[8 * element : 8 * element + 8]
        a, b, c, d, e, f, g, h = planes
        key = (element, (a | b | c | d | e | f | g | h) & board.edge, *planes)
        if key not in self._known:
            self._known[key] = self._work_out(board, element)
        return self._known[key]

    def _work_out(self, board: Board, element: int) -> Prospect:
        give_way()
        sets, length = self._sets, board.lengths[element]
        chains = sorted(board.chains(element), key=int.bit_count)
        ends = grows = jumps = wins = 0
        for touched in _touching(board, element, chains):
            if sum(map(int.bit_count, touched)) < length:
                continue
            ends += 1
            for cards, reached in self._reach(element, touched):
                if reached > length:
                    grows |= cards
                if reached > length + 1:
                    jumps |= cards
                if reached >= self._goal_length:
                    wins |= cards
        need = max(0, self._goal_length - length)
        second = chains[-2].bit_count() if len(chains) > 1 else 0
        remains = self._after_zap(board, element, chains[-1]) if length > 2 else length - 1
        at_risk = length - max(second, remains)
        features = (
            need,
            need == 0,
            need == 1,
            need == 2,
            min(ends, 5),
            ends == 0,
            *(cards.bit_count() * 60 // sets.element_cards for cards in (grows, wins, jumps)),
            second,
            at_risk,
        )
        return Prospect(need, grows, jumps, wins, sets.showing[element], at_risk, features)

    def _reach(self, element: int, touched: dict[int, int]) -> list[tuple[int, int]]:
        """Sets of cards, each with the length of the chain that they make on one cell."""
        if len(touched) == 1:
            ((chain, halves),) = touched.items()
            return [(self._sets.fitting[element, halves], chain.bit_count() + 1)]
        return [
            (cards, 1 + sum([c.bit_count() for c, halves in touched.items() if halves & shape]))
            for shape, cards in self._sets.panels[element].items()
        ]

    def _after_zap(self, board: Board, element: int, chain: int) -> int:
        """The longest piece that is left of a chain after its worst loss of one card."""
        key = (element, chain, *board.planes[8 * element : 8 * element + 8])
        if key not in self._remains:
            self._remains[key] = min(
                max(map(int.bit_count, board.pieces(chain ^ 1 << site, element)))
                for site in sites_in(chain)
            )
        return self._remains[key]


def _sides(panel: tuple[str, int]) -> list[tuple[int, int]]:
    face, element = panel
    halves = (facing >> 8 * element & 0xFF for facing in FACES[face].facing_bits)
    return [(side, touched) for side, touched in enumerate(halves) if touched]


_SIDES = Memoized(_sides)
"""For a face and an element: each side that the panel reaches, and the neighbour's halves there."""


def _touching(board: Board, element: int, chains: list[int]) -> list[dict[int, int]]:
    """For each empty cell beside an element: the chains there, and on which halves."""
    cells: dict[int, dict[int, int]] = {}
    faces = board.faces
    for chain in chains:
        for site in sites_in(chain):
            for side, halves in _SIDES[faces[site], element]:
                if (near := AROUND[site][side]) not in faces:
                    touched = cells.setdefault(near, {})
                    touched[chain] = touched.get(chain, 0) | halves
    return list(cells.values())
