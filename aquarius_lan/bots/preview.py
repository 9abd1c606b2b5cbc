"""One step ahead: what each of many legal moves would do to the table."""

from collections.abc import Iterable, Iterator

from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.engine.board import Board, bonus_for
from aquarius_lan.engine.grid import Cell, Memoized, site_of
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.engine.rules import RuleSet


def outcomes(
    rules: RuleSet, table: Board, moves: Iterable[Move]
) -> Iterator[tuple[Move, Board, int]]:
    """Each move, which must be legal, with the table after it and the bonus that it earns."""
    # Move has hundreds of options, and most of the work is lifting the same few cards.
    without = Memoized[Cell, Board](lambda cell: table.lifted(site_of(cell)))
    for move in moves:
        give_way()
        match move:
            case Place(card, at):
                after = table.placed(card, site_of(at))
                yield move, after, bonus_for(card, after.joined)
            case MoveCard(source, card, at):
                after = without[source].placed(card, site_of(at))
                yield move, after, bonus_for(card, after.joined) if rules.move_bonus else 0
            case Zap(at):
                yield move, without[at], 0
            case _:
                yield move, table, 0
