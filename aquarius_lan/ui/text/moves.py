"""Moves in words: what one did, and what one would do. Both tell only what is public."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.moves import (
    Move,
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    ShuffleGoals,
    ShuffleHands,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Way,
    Zap,
)
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.i18n import _, ngettext, pgettext
from aquarius_lan.ui.text.cards import card_name, card_shape, element_name
from aquarius_lan.ui.text.phrases import all_of


def played(move: Move, seat: int, players: Sequence[str], before: Board, bonus: int = 0) -> str:
    """`Tobin played Fire/Water at p49. Bonus: 1 card.` `before` is the table that it met."""
    sentences = [
        _what_was_done(move).format(player=players[seat], **_fields(move, players, before))
    ]
    if not isinstance(move, Place | Pass) and move.wild:
        sentences.append(_("That was the wild."))
    if bonus:
        drawn = ngettext("Bonus: {count} card.", "Bonus: {count} cards.", bonus)
        sentences.append(drawn.format(count=bonus))
    return " ".join(sentences)


def hand_news(view: View, players: Sequence[str]) -> str:
    """Why the seat holds other cards than after its last turn. Empty if it does not."""
    for turn in takewhile(lambda turn: turn.seat != view.seat, reversed(view.history)):
        match turn.move:
            case TradeHands(other) if other == view.seat:
                text = _("Your cards are new: {player} traded hands with you.")
            case ShuffleHands():
                text = _("Your cards are new: {player} shuffled the hands.")
            case _:
                continue
        return text.format(player=players[turn.seat])
    return ""


def chain_changes(before: Board, after: Board) -> str:
    """`Longest chains now: Fire 4, Water 5.`, or nothing if none has changed."""
    old = before.longest
    changed = [f"{element_name(e)} {n}" for e, n in after.longest.items() if n != old[e]]
    return _("Chains now: {chains}.").format(chains=", ".join(changed)) if changed else ""


def would(move: Move, view: View, players: Sequence[str]) -> str:
    """What Enter will do with a legal move: `joins Fire and Water, draw 1 extra`."""
    preview = view.preview(move)
    parts = []
    if not isinstance(move, Place) or not preview.joined:
        parts.append(proposal(move, players, view.table))
    if preview.joined:
        elements = all_of(map(element_name, preview.joined))
        parts.append(_("joins {elements}").format(elements=elements))
    if preview.bonus:
        extra = ngettext("draw {count} extra", "draw {count} extra", preview.bonus)
        parts.append(extra.format(count=preview.bonus))
    return ", ".join(parts)


def proposal(move: Move, players: Sequence[str], board: Board) -> str:
    """A move that is not made yet: `play Fire/Water at p49`."""
    return _intent(move).format(**_fields(move, players, board))


def exactly(move: Move, players: Sequence[str], board: Board) -> str:
    """A `proposal` for someone who has not chosen the card: no other move has these words."""
    fields = _fields(move, players, board)
    if isinstance(move, Place) and len(move.card) > 1:
        # Translators: quotation marks around a card as it lies: "Fire left, Water right".
        fields["card"] = pgettext("card", '"{shape}"').format(shape=card_shape(move.card))
    words = _intent(move).format(**fields)
    moved = isinstance(move, MoveCard) and move.source != move.at and move
    if moved and board.get(moved.source, moved.card) != moved.card:
        words = _("{move} and turn it").format(move=words)
    if not isinstance(move, Place | Pass) and move.wild:
        words = _("{move}, using the wild").format(move=words)
    return words


def _what_was_done(move: Move) -> str:
    match move:
        case Place():
            return _("{player} played {card} at {at}.")
        case Zap():
            return _("{player} zapped {card} from {at}, and now holds it.")
        case MoveCard() if move.source == move.at:
            return _("{player} turned {card} at {at}.")
        case MoveCard():
            return _("{player} moved {card} from {source} to {at}.")
        case TradeHands():
            return _("{player} traded hands with {other}.")
        case TradeGoals():
            return _("{player} traded goals with {other}.")
        case TradeSpare():
            return _("{player} traded goals with spare {spare}.")
        case RotateGoals(Way.LEFT):
            return _("{player} rotated the goals left: each went to the next place.")
        case RotateGoals():
            return _("{player} rotated the goals right: each went to the place before.")
        case ShuffleGoals():
            return _("{player} shuffled the goals: all five are dealt again.")
        case ShuffleHands():
            return _("{player} shuffled the hands: all their cards are dealt again.")
        case Pass():
            return _("{player} passed.")


def _intent(move: Move) -> str:
    match move:
        case Place():
            return _("play {card} at {at}")
        case Zap():
            return _("take {card} from {at} into your hand")
        case MoveCard() if move.source == move.at:
            return _("turn the card at {at}")
        case MoveCard():
            return _("move {source} to {at}")
        case TradeHands():
            return _("trade hands with {other}")
        case TradeGoals():
            return _("trade goals with {other}")
        case TradeSpare():
            return _("trade goals with spare {spare}")
        case RotateGoals(Way.LEFT):
            return _("pass every goal to the next place")
        case RotateGoals():
            return _("pass every goal to the place before")
        case ShuffleGoals():
            return _("deal all five goals again")
        case ShuffleHands():
            return _("shuffle all hands and deal them again")
        case Pass():
            return _("pass")


def _fields(move: Move, players: Sequence[str], board: Board) -> dict[str, object]:
    match move:
        case Place(card, at):
            return {"card": card_name(card), "at": cell_name(at)}
        case Zap(at):
            # A cheat may have tried to zap an empty cell.
            return {"card": card_name(board[at]) if at in board else "?", "at": cell_name(at)}
        case MoveCard(source, card, at):
            return {"card": card_name(card), "source": cell_name(source), "at": cell_name(at)}
        case TradeHands(seat) | TradeGoals(seat):
            return {"other": players[seat]}
        case TradeSpare(spare):
            return {"spare": spare}
    return {}
