"""One step ahead: what each of many legal moves would do to the board."""

from collections.abc import Iterable, Iterator

from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.engine.board import Board, bonus_for
from aquarius_lan.engine.grid import Cell, Memoized, site_of
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.engine.rules import RuleSet


def outcomes(
    rules: RuleSet, board: Board, moves: Iterable[Move]
) -> Iterator[tuple[Move, Board, int]]:
    """Each move, which must be legal, with the board after it and the bonus that it earns."""
    # Move has hundreds of options, and most of the work is lifting the same few cards.
    without = Memoized[Cell, Board](lambda cell: board.lifted(site_of(cell)))
    for move in moves:
        give_way()
        match move:
            case Place(card, at):
                after = board.placed(card, site_of(at))
                yield move, after, bonus_for(card, after.joined)
            case MoveCard(source, card, at):
                after = without[source].placed(card, site_of(at))
                yield move, after, bonus_for(card, after.joined) if rules.move_bonus else 0
            case Zap(at):
                yield move, without[at], 0
            case _:
                yield move, board, 0
