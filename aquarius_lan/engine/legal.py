"""Whether a move is legal, and if not, why.

This is written apart from `moveset`, which lists the legal moves, and the tests hold the two
against each other.
"""

from collections.abc import Iterable, Mapping

from aquarius_lan.engine.board import Board, bonus_for
from aquarius_lan.engine.cards import ELEMENTS, FACES, elements_of, turned
from aquarius_lan.engine.grid import ORIGIN, Cell, site_of
from aquarius_lan.engine.moves import (
    ActionMove,
    Move,
    MoveCard,
    Pass,
    Place,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Zap,
    card_for,
)
from aquarius_lan.engine.moveset import listed, move_set
from aquarius_lan.engine.refusal import MoveError, Refusal, brief
from aquarius_lan.engine.rules import RuleSet


def legal_moves(
    rules: RuleSet, board: Board, hand: Iterable[str], seat: int, seats: int
) -> list[Move]:
    """Every distinct legal move of a hand, in a fixed order. A forced pass is one."""
    return listed(move_set(rules, board, hand, seat, seats)) or [Pass()]


def check_pass(moves: list[Move]) -> None:
    """Refuse a pass, unless it is the legal move."""
    if not isinstance(moves[0], Pass):
        raise Refusal(MoveError.MUST_PLAY, card=card_for(moves[0]))


def slot_for(move: Place | ActionMove, hand: Iterable[int], faces: Mapping[int, str]) -> int:
    """The first slot of a hand whose card makes this move."""
    card = card_for(move)
    ways = FACES[card].ways if card in FACES else (card,)
    for slot in hand:
        if faces.get(slot) in ways:
            return slot
    raise Refusal(MoveError.NOT_IN_HAND, card=brief(card))


def carry_out(
    rules: RuleSet, board: Board, move: Place | ActionMove, seat: int, seats: int
) -> tuple[Board, int]:
    """The board after a move, and the bonus earned; or a `Refusal`. The hand is not looked at."""
    if isinstance(move, Place):
        return _place(board, move.card, move.at)
    if move.wild and not rules.wild_as_action:
        raise Refusal(MoveError.WILD_IS_NO_ACTION)
    if move.action not in rules.deck:
        raise Refusal(MoveError.ACTION_NOT_IN_RULES, action=move.action.value)
    match move:
        case Zap(at):
            return board.lifted(_taken(board, at)), 0
        case MoveCard():
            after, bonus = _move_card(board, move)
            return after, bonus if rules.move_bonus else 0
        case TradeHands(other) | TradeGoals(other):
            if other == seat:
                raise Refusal(MoveError.TRADE_WITH_SELF)
            if not 0 <= other < seats:
                raise Refusal(MoveError.NO_SUCH_SEAT, seat=other)
        case TradeSpare(spare) if not 1 <= spare <= len(ELEMENTS) - seats:
            raise Refusal(MoveError.NO_SUCH_SPARE, spare=spare, spares=len(ELEMENTS) - seats)
    return board, 0


def _taken(board: Board, at: Cell) -> int:
    site = site_of(at)
    if site not in board.faces:
        raise Refusal(MoveError.CELL_EMPTY, at=at)
    return site


def _place(board: Board, face: str, at: Cell) -> tuple[Board, int]:
    if face not in FACES:
        raise Refusal(MoveError.BAD_CARD, card=brief(face))
    site = site_of(at)
    if not board.edge >> site & 1:
        if not board:
            raise Refusal(MoveError.FIRST_CELL, at=ORIGIN)
        raise Refusal(
            MoveError.CELL_TAKEN if site in board.faces else MoveError.NO_NEIGHBOUR, at=at
        )
    after = board.placed(face, site)
    if after.joined or not board.taken:
        return after, bonus_for(face, after.joined)
    raise Refusal(
        MoveError.NO_MATCH,
        at=at,
        card=face,
        elements=tuple(map(str, elements_of(face))),
        fits_turned=bool(board.fits(turned(face)) >> site & 1),
    )


def _move_card(board: Board, move: MoveCard) -> tuple[Board, int]:
    source = _taken(board, move.source)
    found = board.faces[source]
    if move.card not in FACES[found].ways:
        raise Refusal(
            MoveError.OTHER_CARD_THERE, at=move.source, card=brief(move.card), found=found
        )
    if move.at == move.source and move.card == found:
        raise Refusal(MoveError.NOT_MOVED, at=move.at)
    if len(board) > 1:
        return _place(board.lifted(source), move.card, move.at)
    if move.at != move.source:
        raise Refusal(MoveError.ONLY_CARD, at=move.source)
    return board.lifted(source).placed(move.card, source), 0
