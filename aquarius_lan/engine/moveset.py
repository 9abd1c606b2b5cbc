"""Finding all the legal moves of a hand: the one source for marks, bots and the JSON mode.

They are found as bitboards: one for each face in the hand, and one for each face that Move could
lift. A bit becomes a `Move` object when it is listed or picked.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from aquarius_lan.engine.board import Board, connecting
from aquarius_lan.engine.cards import ELEMENTS, FACES, WILD, Action, turned
from aquarius_lan.engine.grid import AROUND_BITS, CELLS, Cell, Memoized, site_of, sites_in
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

_Maker = Callable[[int], Place | ActionMove]
_Group = tuple[int, _Maker]
MoveSet = list[tuple[int, int, _Maker, str]]
"""For each bitboard: how many moves there are up to its end, the board, what makes a move of one
of its bits, and the card that is played."""


def move_set(rules: RuleSet, board: Board, hand: Iterable[str], seat: int, seats: int) -> MoveSet:
    """Every distinct legal play. It is empty if the seat must pass."""
    found: MoveSet = []
    count = 0
    done: set[str] = set()
    planes, edge = board.planes, board.edge
    for card in hand:
        name, ways = _PLAIN_WAYS[card]
        if name in done:
            continue
        done.add(name)
        if ways and board.taken:
            # This is `Board.fits`, written out because it is the hottest loop of a simulation.
            for maker, a, b, c, d, e, f, g, h in ways:
                sites = edge & (
                    (planes[a] | planes[b] | planes[c] | planes[d])
                    | (planes[e] | planes[f] | planes[g] | planes[h])
                )
                count += sites.bit_count()
                found.append((count, sites, maker, card))
            continue
        if card in FACES:
            groups = _any_placement(rules, board, card, seat, seats)
        else:
            groups = _action(card, False, board, seat, seats)
        for bits, maker in groups:
            count += bits.bit_count()
            found.append((count, bits, maker, card))
    return found if count else []


def listed(moves: MoveSet) -> list[Move]:
    return _each((bits, maker) for _, bits, maker, _ in moves)


def placements(board: Board, card: str) -> list[Move]:
    """One card's part of the legal moves. This and the next four spare a screen the rest."""
    return _each(_placements(board, card))


def action_moves(board: Board, action: Action, wild: bool, seat: int, seats: int) -> list[Move]:
    return _each(_action(action, wild, board, seat, seats))


def moves_from(board: Board, source: Cell, wild: bool) -> list[Move]:
    """Where Move can lay the card that lies on one cell."""
    return _each(_card_moves(board, wild, [site_of(source)]))


def movable(board: Board) -> Iterator[Cell]:
    """The cells whose card Move can lay somewhere."""
    for site in board.faces:
        if any(bits for bits, _ in _card_moves(board, False, [site])):
            yield CELLS[site]


def can_play(board: Board, card: str, seats: int) -> bool:
    if card == Action.MOVE:
        return any(movable(board))
    groups = _placements(board, card) if card in FACES else _action(card, False, board, 0, seats)
    return any(bits for bits, _ in groups)


def _each(groups: Iterable[_Group]) -> list[Move]:
    return [maker(bit) for bits, maker in groups for bit in sites_in(bits)]


def pick(moves: MoveSet, fraction: float) -> tuple[Place | ActionMove, str]:
    """The move that lies this far along the list, from 0 to under 1, with its card."""
    index = int(fraction * moves[-1][0])
    end, bits, maker, card = moves[bisect(moves, (index + 1,))]
    for _ in range(end - index - 1):
        bits ^= 1 << bits.bit_length() - 1
    return maker(bits.bit_length() - 1), card


@cache
def _placer(face: str) -> _Maker:
    # Moves are frozen, so each placement is built once.
    return Memoized[int, Place](lambda site: Place(face, CELLS[site])).__getitem__


_PORTS = Memoized[str, list[tuple[Any, ...]]](
    lambda card: [(face, *FACES[face].ports) for face in FACES[card].ways]
)
"""Each way round that a card can lie, with its ports: two for each side, from the top."""
_PLAIN_WAYS = Memoized[str, tuple[str, list[tuple[Any, ...]]]](
    lambda card: (
        max(card, turned(card)),
        [(_placer(face), *ports) for face, *ports in _PORTS[card]]
        if card in FACES and card != WILD
        else [],
    )
)
"""A card's name either way round; and unless it is special, each way's maker and ports."""
_NOT_AROUND = Memoized[int, list[int]](lambda site: [~bit for bit in AROUND_BITS[site]])
_ZAPPERS = Memoized[bool, _Maker](lambda wild: lambda site: Zap(CELLS[site], wild))


def _placements(board: Board, card: str) -> list[_Group]:
    return [(board.fits(face), _placer(face)) for face in FACES[card].ways]


def _any_placement(
    rules: RuleSet, board: Board, card: str, seat: int, seats: int
) -> Sequence[_Group]:
    groups = _placements(board, card)
    if card == WILD and rules.wild_as_action:
        for action in rules.actions:
            groups += _action(action, True, board, seat, seats)
    return groups


def _action(action: str, wild: bool, board: Board, seat: int, seats: int) -> Sequence[_Group]:
    if action == "zap":
        return ((board.taken, _ZAPPERS[wild]),)
    if action == "move":
        return _card_moves(board, wild, board.faces)
    return _off_table(action, wild, seat, seats)


def _card_moves(board: Board, wild: bool, sources: Iterable[int]) -> list[_Group]:
    groups: list[_Group] = []
    planes, edge = board.planes, board.edge
    for source in sources:
        card = board.faces[source]
        if card == WILD:
            sites = connecting(board.planes_without(source), WILD) & edge
            groups.append((sites, partial(_move_card, source, WILD, wild)))
            continue
        # A lifted card no longer holds up the cell below it by that cell's top, and so on round.
        above, right, below, left = _NOT_AROUND[source]
        here = 0
        for face, a, b, c, d, e, f, g, h in _PORTS[card]:
            sites = (edge | here) & (
                ((planes[a] | planes[b]) & below | (planes[c] | planes[d]) & left)
                | ((planes[e] | planes[f]) & above | (planes[g] | planes[h]) & right)
            )
            # The only card need not connect where it lies.
            groups.append(
                (here if here == board.taken else sites, partial(_move_card, source, face, wild))
            )
            here = 1 << source  # Turned, it may stay where it is.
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
