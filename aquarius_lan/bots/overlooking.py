"""The levels below `normal`: they want what it wants, but overlook things, as beginners do.

Such a bot always makes the best move of those that it noticed. Chance decides only what escapes it
in a turn: parts of the table, its action cards, or the other players' chains.
"""

from dataclasses import dataclass
from random import Random

from aquarius_lan.bots.normal import best
from aquarius_lan.engine.grid import Cell, Memoized
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.engine.view import View


@dataclass(frozen=True, slots=True)
class Overlooking:
    """Each field is the chance that the bot notices something in a turn."""

    cells: float
    """Each cell of the table."""
    actions: float
    """That it could use an action, while it has a card to place."""
    rivals: float
    """What its move does to the other players' chains."""

    def __call__(self, view: View, rng: Random) -> Move:
        moves = self.noticed(view.legal_moves(), rng)
        return best(view, moves, rng, minds_rivals=rng.random() < self.rivals)

    def noticed(self, moves: list[Move], rng: Random) -> list[Move]:
        if rng.random() >= self.actions:
            moves = [move for move in moves if isinstance(move, Place)] or moves
        # The lower a cell's number, the sooner it catches the eye.
        hidden = Memoized[Cell, float](lambda _cell: rng.random())
        efforts = [max(map(hidden.__getitem__, _cells(move)), default=0.0) for move in moves]
        # It looks on until it has found some move.
        limit = max(self.cells, min(efforts))
        return [move for move, effort in zip(moves, efforts, strict=True) if effort <= limit]


def _cells(move: Move) -> tuple[Cell, ...]:
    """Where one must look to think of a move."""
    if isinstance(move, MoveCard):
        return move.source, move.at
    return (move.at,) if isinstance(move, Place | Zap) else ()
