"""From moves back to lines: for Tab, the mouse, hints and the list of legal moves."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.engine.cards import turned
from aquarius_lan.engine.legal import legal_moves
from aquarius_lan.engine.moves import (
    Move,
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Zap,
)
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.language.drafts import ACTION_WORDS, Draft


def write_move(move: Move, view: View, players: Sequence[str], card: int | None = None) -> str:
    """The line that plays this move. `card` chooses among equal cards in the hand."""
    if isinstance(move, Pass):
        return "pass"
    if isinstance(move, Place):
        hand = view.hand
        if card is None:
            card = hand.index(move.card if move.card in hand else turned(move.card))
        return f"{card + 1}{'r' * (hand[card] != move.card)} {cell_name(move.at)}"
    words = ["wild"] * move.wild + [ACTION_WORDS[move.action]]
    match move:
        case Zap(at):
            words.append(cell_name(at))
        case MoveCard(source, face, at):
            words += [cell_name(source), cell_name(at)] + ["r"] * (view.table[source] != face)
        case TradeHands(seat) | TradeGoals(seat):
            words.append(players[seat])
        case TradeSpare(spare):
            taken = f"spare{spare}" in map(str.lower, players)
            words.append(f"spare{' ' * taken}{spare}")
        case RotateGoals(way):
            words.append(way.value)
    return " ".join(words)


def choices(draft: Draft, view: View) -> list[Move]:
    """The legal moves of the draft's card, whoever's turn it is.

    For an element card or the wild, its placements; for an action, every way to play it; and
    for Move with its card chosen, where that card can go.
    """
    if draft.card is None or view.seat is None:
        return []
    moves = legal_moves(view.rules, view.table, [view.hand[draft.card]], view.seat, view.seats)
    if draft.action is None:
        return [move for move in moves if isinstance(move, Place)]
    if draft.source is not None:
        return [m for m in moves if isinstance(m, MoveCard) and m.source == draft.source]
    return [m for m in moves if not isinstance(m, Place | Pass) and m.action == draft.action]
