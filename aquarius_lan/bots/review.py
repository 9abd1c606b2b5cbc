"""Looking back over a game with all cards open: who missed a win, and who gave one away.

This is hindsight, and exact: it tries every legal move with the cards that were really held. A
player may have had no way to know, say, which spare to trade for.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from aquarius_lan.bots.preview import outcomes
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.game import goals_after
from aquarius_lan.engine.legal import legal_moves
from aquarius_lan.engine.moves import (
    Move,
    ShuffleGoals,
    ShuffleHands,
    TradeHands,
    card_for,
)
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.trace import State, Trace, TracedTurn


class Slip(StrEnum):
    MISSED_WIN = "missed-win"
    """The move did not win, and `better` would have."""
    GAVE_WIN = "gave-win"
    """The move let `rival` win, at once or with the very next move, and `better` would not have."""


@dataclass(frozen=True, slots=True)
class Mark:
    number: int
    """The turn."""
    seat: int
    kind: Slip
    better: Move
    element: Element
    """The goal of the win that was missed or given away."""
    winning: Board
    """The board on which that goal's chain would have won."""
    rival: int | None = None
    threat: Move | None = None
    """The rival's winning reply. None if the move itself made the rival win."""


class _Win(NamedTuple):
    seat: int
    move: Move | None
    state: State


def review(trace: Trace) -> tuple[Mark, ...]:
    """The slips of a game, in order: at most one a turn."""
    marks = (_mark(trace.rules, turn) for turn in trace.turns)
    return tuple(mark for mark in marks if mark)


def _mark(rules: RuleSet, turn: TracedTurn) -> Mark | None:
    seat = turn.seat
    if seat in _winners(rules, turn.after):
        return None
    options = list(_outcomes(rules, turn.before, seat))
    for move, state in options:
        if seat in _winners(rules, state):
            return Mark(turn.number, seat, Slip.MISSED_WIN, move, state.goals[seat], state.table)
    if win := _rivals_win(rules, turn.after, seat):
        goal, board = win.state.goals[win.seat], win.state.table
        for move, state in options:
            if _rivals_win(rules, state, seat) is None:
                return Mark(turn.number, seat, Slip.GAVE_WIN, move, goal, board, win.seat, win.move)
    return None


def _winners(rules: RuleSet, state: State) -> list[int]:
    return [
        seat
        for seat, goal in enumerate(state.goals[: len(state.hands)])
        if state.table.lengths[ELEMENTS.index(goal)] >= rules.chain and seat not in state.dormant
    ]


def _rivals_win(rules: RuleSet, state: State, mover: int) -> _Win | None:
    """Who has won after a move that did not win for the mover, or can win with the next."""
    if winners := _winners(rules, state):
        return _Win(winners[0], None, state)
    seats = len(state.hands)
    for rival in ((mover + step) % seats for step in range(1, seats)):
        if rival not in state.dormant:
            hands = list(state.hands)
            hands[rival] += state.pile[:1]
            drawn = replace(state, hands=tuple(hands), pile=state.pile[1:])
            replies = _outcomes(rules, drawn, rival)
            wins = (_Win(rival, *reply) for reply in replies if rival in _winners(rules, reply[1]))
            return next(wins, None)
    return None


def _outcomes(rules: RuleSet, state: State, seat: int) -> Iterator[tuple[Move, State]]:
    """Each legal move whose outcome is certain, with what the next player then faces.

    The mover's own new cards are left out: nothing here looks as far as its next turn.
    """
    seats = len(state.hands)
    moves = legal_moves(rules, state.table, state.hands[seat], seat, seats)
    for move, board, bonus in outcomes(rules, state.table, moves):
        if isinstance(move, ShuffleGoals | ShuffleHands):
            continue
        hands = list(state.hands)
        if isinstance(move, TradeHands):
            rest, card = list(hands[seat]), card_for(move)
            rest.remove(card)
            hands[seat], hands[move.seat] = hands[move.seat], tuple(rest)
        goals = goals_after(state.goals, move, seat, seats)
        yield move, State(board, tuple(hands), goals, state.pile[bonus:], state.dormant)
