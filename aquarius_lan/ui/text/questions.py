"""The answers to `chains`, `look` and `last`. They tell only what the whole table can see."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import takewhile

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.grid import Cell, site_of
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.text import moves, ring
from aquarius_lan.ui.text.cards import card_shape, element_name
from aquarius_lan.ui.text.phrases import all_of

_SIDES = {
    (0, -1): N_("Above, {card}"),
    (1, 0): N_("To the right, {card}"),
    (0, 1): N_("Below, {card}"),
    (-1, 0): N_("To the left, {card}"),
}


def chains(view: View) -> list[str]:
    """A line for each element, the longest chain first."""
    board = view.table
    elements = sorted(ELEMENTS, key=lambda element: -board.longest[element])
    aim = _("A chain of {length} wins.").format(length=view.rules.chain)
    return [aim, *(_chain(board, element) for element in elements)]


def _chain(board: Board, element: Element) -> str:
    name, length = element_name(element), board.longest[element]
    if not length:
        return _("{element}: none on the table.").format(element=name)
    # Of several chains that are equally long, any may be the one that grows.
    longest = {cells for at in board if len(cells := board.chain(element, through=at)) == length}
    lies = f"{name} {length}: {'; '.join(sorted(map(_named, longest)))}."
    # A card of this element alone connects wherever any card with the element would.
    growth = [at for at in board.open_cells if _grown(board, element, at) > length]
    if not growth:
        return lies + " " + _("It has no room to grow.")
    return lies + " " + _("It can grow at {cells}.").format(cells=_named(growth))


def _grown(board: Board, element: Element, at: Cell) -> int:
    return board.placed(element.value, site_of(at)).longest[element]


def _named(cells: Iterable[Cell]) -> str:
    """In reading order."""
    return ", ".join(map(cell_name, sorted(cells, key=lambda cell: cell[::-1])))


def look(board: Board, at: Cell) -> list[str]:
    """The cell, its chains, and then its four neighbours, clockwise."""
    cards = dict(board)  # Unlike a board, it can be asked about a cell at any distance.
    lines = [_lying(cards, at)]
    if at in cards:
        lengths = ((element, len(board.chain(element, through=at))) for element in ELEMENTS)
        told = (f"{element_name(element)} {length}" for element, length in lengths if length)
        lines.append(_("Its chains: {chains}.").format(chains=", ".join(told)))
    elif at in board.open_cells and cards:
        fitting = (element_name(e) for e in ELEMENTS if board.fits(e.value) >> site_of(at) & 1)
        lines.append(_("It touches {elements}.").format(elements=all_of(fitting)))
    for (across, down), text in _SIDES.items():
        lines.append(_(text).format(card=_lying(cards, (at[0] + across, at[1] + down))))
    return lines


def _lying(cards: dict[Cell, str], at: Cell) -> str:
    if at not in cards:
        return _("{cell} is empty.").format(cell=cell_name(at))
    return f"{cell_name(at)}: {card_shape(cards[at])}."


def last(view: View, seat: int | None, players: Sequence[str]) -> list[str]:
    """The moves since the seat's own. Whoever has no seat is told the latest round."""
    if seat is None:
        turns = list(view.history[-view.seats :])
    else:
        turns = list(takewhile(lambda turn: turn.seat != seat, reversed(view.history)))[::-1]
    if not turns:
        return [_("Nobody has moved since you.") if view.history else _("Nobody has moved yet.")]
    lines = []
    for turn in turns:
        lines.append(moves.played(turn.move, turn.seat, players, turn.before.table, turn.bonus))
        lines.append(ring.course(turn.move, players))
    lines.append(moves.chain_changes(turns[0].before.table, view.table))
    return list(filter(None, lines))
