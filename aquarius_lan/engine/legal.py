"""Which moves are legal: all of them listed, or one of them checked and carried out.

The list feeds the console's marks, the bots and the JSON mode. The check is written apart from it,
because it must say why, and the tests hold the two against each other.
"""

from collections.abc import Iterable

from aquarius_lan.engine.cards import ELEMENTS, FACES, WILD, Action, elements_of, turned
from aquarius_lan.engine.grid import CELLS, ORIGIN, Cell, Memo, site_of
from aquarius_lan.engine.moves import (
    ActionMove,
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
from aquarius_lan.engine.refusal import Refusal, Rule, brief
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.table import Table


def _places(face: str) -> Memo[int, Place]:
    return Memo(lambda site: Place(face, CELLS[site]))


# Moves are frozen, so each placement is built once.
_PLACES = Memo(_places)


def legal_moves(
    rules: RuleSet, table: Table, hand: Iterable[str], seat: int, seats: int
) -> list[Move]:
    """Every distinct legal move of a hand, in a fixed order. A forced pass is one."""
    moves: list[Move] = []
    frontier = table.frontier.items()
    done = set()
    for card in hand:
        if card in done:
            continue
        if card not in FACES:
            done.add(card)
            moves += _action_moves(Action(card), False, table, seat, seats)
            continue
        for face in FACES[card].ways:
            done.add(face)
            ports, places = FACES[face].ports, _PLACES[face]
            moves += [places[site] for site, offered in frontier if offered & ports]
        if card == WILD and rules.wild_as_action:
            for action in rules.actions:
                moves += _action_moves(action, True, table, seat, seats)
    return moves or [Pass()]


def _action_moves(
    action: Action, wild: bool, table: Table, seat: int, seats: int
) -> Iterable[ActionMove]:
    others = [other for other in range(seats) if other != seat]
    match action:
        case Action.ZAP:
            return [Zap(cell, wild) for cell in table]
        case Action.MOVE:
            return _card_moves(table, wild)
        case Action.TRADE_HANDS:
            return [TradeHands(other, wild) for other in others]
        case Action.TRADE_GOALS:
            spares = [TradeSpare(spare + 1, wild) for spare in range(len(ELEMENTS) - seats)]
            return [*(TradeGoals(other, wild) for other in others), *spares]
        case Action.ROTATE_GOALS:
            return [RotateGoals(way, wild) for way in Way]
        case Action.SHUFFLE_GOALS:
            return [ShuffleGoals(wild)]
        case Action.SHUFFLE_HANDS:
            return [ShuffleHands(wild)]


def _card_moves(table: Table, wild: bool) -> list[MoveCard]:
    moves = []
    for source, card in table.faces.items():
        cell = CELLS[source]
        if len(table) == 1:
            return [MoveCard(cell, face, cell, wild) for face in FACES[card].ways[1:]]
        frontier = table.frontier_without(source)
        for face in FACES[card].ways:
            ports = FACES[face].ports
            moves += [
                MoveCard(cell, face, CELLS[site], wild)
                for site, offered in frontier.items()
                if offered & ports and (site != source or face != card)
            ]
    return moves


def carry_out(
    rules: RuleSet, table: Table, move: Place | ActionMove, seat: int, seats: int
) -> tuple[Table, int]:
    """The table after a move, and the bonus earned; or a `Refusal`. The hand is not looked at."""
    if isinstance(move, Place):
        return _place(table, move.card, move.at)
    if move.wild and not rules.wild_as_action:
        raise Refusal(Rule.WILD_IS_NO_ACTION)
    if move.action not in rules.deck:
        raise Refusal(Rule.ACTION_NOT_IN_RULES, action=move.action.value)
    match move:
        case Zap(at):
            return table.lifted(_taken(table, at)), 0
        case MoveCard():
            after, bonus = _move_card(table, move)
            return after, bonus if rules.move_bonus else 0
        case TradeHands(other) | TradeGoals(other):
            if other == seat:
                raise Refusal(Rule.TRADE_WITH_SELF)
            if not 0 <= other < seats:
                raise Refusal(Rule.NO_SUCH_SEAT, seat=other)
        case TradeSpare(spare) if not 1 <= spare <= len(ELEMENTS) - seats:
            raise Refusal(Rule.NO_SUCH_SPARE, spare=spare, spares=len(ELEMENTS) - seats)
    return table, 0


def _taken(table: Table, at: Cell) -> int:
    site = site_of(at)
    if site not in table.faces:
        raise Refusal(Rule.CELL_EMPTY, at=at)
    return site


def _place(table: Table, face: str, at: Cell) -> tuple[Table, int]:
    if face not in FACES:
        raise Refusal(Rule.BAD_CARD, card=brief(face))
    site = site_of(at)
    offered = table.frontier.get(site, 0)
    if offered & FACES[face].ports:
        return table.placed(face, site), table.bonus(face, site)
    if not table:
        raise Refusal(Rule.FIRST_CELL, at=ORIGIN)
    if not offered:
        raise Refusal(Rule.CELL_TAKEN if site in table.faces else Rule.NO_NEIGHBOUR, at=at)
    raise Refusal(
        Rule.NO_MATCH,
        at=at,
        card=face,
        elements=tuple(map(str, elements_of(face))),
        fits_turned=bool(offered & FACES[turned(face)].ports),
    )


def _move_card(table: Table, move: MoveCard) -> tuple[Table, int]:
    source = _taken(table, move.source)
    found = table.faces[source]
    if move.card not in FACES[found].ways:
        raise Refusal(Rule.OTHER_CARD_THERE, at=move.source, card=brief(move.card), found=found)
    if move.at == move.source and move.card == found:
        raise Refusal(Rule.NOT_MOVED, at=move.at)
    if len(table) > 1:
        return _place(table.lifted(source), move.card, move.at)
    if move.at != move.source:
        raise Refusal(Rule.ONLY_CARD, at=move.source)
    return table.lifted(source).placed(move.card, source), 0
