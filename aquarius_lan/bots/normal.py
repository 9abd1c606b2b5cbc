"""The `normal` bot: the move that leaves the best position, looking one step ahead.

It knows the goals that its seat has seen, and takes any other goal to be equally likely.
"""

from random import Random

from aquarius_lan.bots.preview import outcomes
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.game import goals_after
from aquarius_lan.engine.moves import Move, Place, ShuffleGoals, TradeHands, Zap
from aquarius_lan.engine.view import View

_WIN = 100.0
_RIVALS = 0.5
"""How much the rivals' chains count against its own."""
_CARD = 0.3
"""What a card in the hand is worth, in panels."""


def normal(view: View, rng: Random) -> Move:
    return best(view, view.legal_moves(), rng)


def best(view: View, moves: list[Move], rng: Random, minds_rivals: bool = True) -> Move:
    """The best of some legal moves. Chance decides between equals."""
    rng.shuffle(moves)
    goals, rivals = view.goals, _RIVALS * minds_rivals
    options = outcomes(view.rules, view.table, moves)
    return max(options, key=lambda option: _score(view, goals, rivals, *option))[0]


def _score(
    view: View,
    goals: tuple[Element | None, ...],
    rivals: float,
    move: Move,
    board: Board,
    bonus: int,
) -> float:
    seat, seats = view.turn, view.seats
    worth = {
        element: _WIN if length >= view.rules.chain else length
        for element, length in zip(ELEMENTS, board.lengths, strict=True)
    }
    if isinstance(move, ShuffleGoals):
        goals = (None,) * len(goals)
    goals = goals_after(goals, move, seat, seats)
    unseen = [worth[element] for element in ELEMENTS if element not in goals]
    expected = [worth[goal] if goal else sum(unseen) / len(unseen) for goal in goals[:seats]]
    own = expected.pop(seat)

    cards = min(bonus, view.pile_size) + isinstance(move, Zap)
    if isinstance(move, TradeHands):
        cards = view.hand_sizes[move.seat] - view.hand_sizes[seat] + 1
    # An action is worth keeping for the turn when it does more than a placement.
    cards -= not isinstance(move, Place)
    return own - rivals * sum(expected) / len(expected) + _CARD * cards
