"""Finding all the legal moves of a hand: the one source for marks, bots and the JSON mode.

They are found as bitboards: one for each face in the hand, and one for each face that Move could
lift. A bit becomes a `Move` object when it is listed or picked.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from aquarius_lan.engine.cards import ELEMENTS, FACES, WILD, Action
from aquarius_lan.engine.grid import CELLS, Memo, sites_in
from aquarius_lan.engine.moves import (
    ActionMove,
    Move,
    MoveCard,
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
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.table import Table, connecting

_Maker = Callable[[int], Place | ActionMove]
_Group = tuple[int, _Maker]
MoveSet = list[tuple[int, int, _Maker, str]]
"""For each bitboard: how many moves there are up to its end, the board, what makes a move of one
of its bits, and the card that is played."""


def move_set(rules: RuleSet, table: Table, hand: Iterable[str], seat: int, seats: int) -> MoveSet:
    """Every distinct legal play. It is empty if the seat must pass."""
    found: MoveSet = []
    count = 0
    planes, edge = table.planes, table.edge
    done: list[str] = []
    for card in hand:
        if card in done:
            continue
        done += card, card[::-1]
        if table.taken and (ways := _PLAIN_WAYS[card]):
            # This is `Table.fits`, written out because it is the hottest loop of a simulation.
            for maker, (a, b, c, d, e, f, g, h) in ways:
                sites = planes[a] | planes[b] | planes[c] | planes[d]
                sites = (sites | planes[e] | planes[f] | planes[g] | planes[h]) & edge
                count += sites.bit_count()
                found.append((count, sites, maker, card))
            continue
        if card in FACES:
            groups = _any_placement(rules, table, card, seat, seats)
        else:
            groups = _action(card, False, table, seat, seats)
        for board, maker in groups:
            count += board.bit_count()
            found.append((count, board, maker, card))
    return found if count else []


def listed(moves: MoveSet) -> list[Move]:
    return [maker(bit) for _, board, maker, _ in moves for bit in sites_in(board)]


def pick(moves: MoveSet, fraction: float) -> tuple[Place | ActionMove, str]:
    """The move that lies this far along the list, from 0 to under 1, with its card."""
    index = int(fraction * moves[-1][0])
    start = 0
    for end, board, maker, card in moves:
        if index < end:
            for _ in range(index - start):
                board &= board - 1
            return maker((board & -board).bit_length() - 1), card
        start = end
    raise IndexError(index)


@cache
def _placer(face: str) -> _Maker:
    # Moves are frozen, so each placement is built once.
    return Memo[int, Place](lambda site: Place(face, CELLS[site])).__getitem__


def _plain_ways(card: str) -> list[tuple[_Maker, tuple[int, ...]]]:
    if card == WILD or card not in FACES:
        return []
    return [(_placer(face), FACES[face].ports) for face in FACES[card].ways]


_PLAIN_WAYS = Memo(_plain_ways)


def _any_placement(
    rules: RuleSet, table: Table, card: str, seat: int, seats: int
) -> Sequence[_Group]:
    groups = [(table.fits(face), _placer(face)) for face in FACES[card].ways]
    if card == WILD and rules.wild_as_action:
        for action in rules.actions:
            groups += _action(action, True, table, seat, seats)
    return groups


def _action(action: str, wild: bool, table: Table, seat: int, seats: int) -> Sequence[_Group]:
    if action == "zap":
        return [(table.taken, lambda site: Zap(CELLS[site], wild))]
    if action == "move":
        return _card_moves(table, wild)
    return _off_table(action, wild, seat, seats)


def _card_moves(table: Table, wild: bool) -> list[_Group]:
    groups: list[_Group] = []
    for source, card in table.faces.items():
        planes = table.planes_without(source)
        for face in FACES[card].ways:
            # Only a turned card may stay where it is, and the only card need not connect there.
            here = 0 if face == card else 1 << source
            sites = here if here == table.taken else connecting(planes, face) & (table.edge | here)
            groups.append((sites, partial(_move_card, source, face, wild)))
    return groups


def _move_card(source: int, face: str, wild: bool, site: int) -> MoveCard:
    return MoveCard(CELLS[source], face, CELLS[site], wild)


@cache
def _off_table(action: str, wild: bool, seat: int, seats: int) -> Sequence[_Group]:
    others = [other for other in range(seats) if other != seat]
    moves: list[ActionMove]
    match action:
        case Action.TRADE_HANDS:
            moves = [TradeHands(other, wild) for other in others]
        case Action.TRADE_GOALS:
            moves = [TradeGoals(other, wild) for other in others]
            moves += [TradeSpare(spare + 1, wild) for spare in range(len(ELEMENTS) - seats)]
        case Action.ROTATE_GOALS:
            moves = [RotateGoals(way, wild) for way in Way]
        case Action.SHUFFLE_GOALS:
            moves = [ShuffleGoals(wild)]
        case _:
            moves = [ShuffleHands(wild)]
    return (((1 << len(moves)) - 1, moves.__getitem__),)
