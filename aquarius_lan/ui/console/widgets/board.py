"""The table: which part of it is in sight, at what zoom, and what is marked on it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import Element, elements_of
from aquarius_lan.engine.grid import ORIGIN, Cell
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.ui.cells import cell_name, column_name, row_name
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, clip
from aquarius_lan.ui.console.terminal.keys import Click, Key
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets import sprites
from aquarius_lan.ui.console.widgets.sprites import Zoom
from aquarius_lan.ui.i18n import pgettext

_MARGIN = 3
"""Columns for the rows' names."""
_BY_HAND = (Zoom.SMALL, Zoom.MEDIUM, Zoom.LARGE)
_UNLIT: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Spot:
    """An empty cell where the chosen card can go."""

    turned: bool
    bonus: int


@dataclass(frozen=True)
class Marks:
    spots: Mapping[Cell, Spot] = field(default_factory=dict)
    clicks: Mapping[Cell, Click] = field(default_factory=dict)
    cursor: Cell | None = None
    """The cell that the command line names."""
    ghost: str | None = None
    """The face that would lie there."""
    lifted: Cell | None = None
    """A card that Move would take away."""
    last: Move | None = None
    chains: Collection[Element] = ()
    """These elements' longest chains stand out."""
    stage: Collection[Cell] = ()
    """The cells to keep in sight, where that is not the table and its ring of empty cells."""


def landing(move: Move | None) -> Cell | None:
    """Where to look for what a move did to the table."""
    return move.at if isinstance(move, Place | MoveCard | Zap) else None


@dataclass
class Camera:
    """It rests while the table fits. Otherwise it follows each new focus, until it is scrolled."""

    zoom: Zoom | None = None
    """None takes the largest that holds the table."""
    _shown: Zoom = Zoom.SMALL
    _best: Zoom = Zoom.SMALL
    _corner: Cell = ORIGIN
    _down: int = 0
    _aimed: object = None

    def next_zoom(self) -> None:
        """Go round a few sizes, and the one that fits best."""
        zooms = [zoom for zoom in Zoom if zoom in (*_BY_HAND, self._best, self._shown)]
        zoom = zooms[(zooms.index(self._shown) + 1) % len(zooms)]
        self._shown, self.zoom = zoom, None if zoom is self._best else zoom

    def scroll(self, right: int, down: int) -> None:
        self._corner = self._corner[0] + right, self._corner[1] + down

    def high(self, cell: Cell | None) -> bool:
        """Whether a cell was last drawn in the upper half."""
        return cell is not None and 2 * (cell[1] - self._corner[1]) < self._down

    def aim(
        self, extent: Box, room: Box, cursor: Cell | None, focus: Collection[Cell]
    ) -> tuple[Zoom, Box]:
        """The zoom and the cells in sight, for cells within `extent` and a `room` on the screen.

        It looks at the `cursor` if there is one, and else at the `focus`.
        """
        fitting = [
            zoom
            for zoom in Zoom
            if extent.width * zoom.width <= room.width
            and extent.height * zoom.height <= room.height
        ]
        least = Zoom.SMALL if extent.width * Zoom.SMALL.width <= room.width else Zoom.TINY
        self._best = fitting[-1] if fitting else least
        zoom = self._shown = self.zoom or self._best
        across, down = max(1, room.width // zoom.width), max(1, room.height // zoom.height)
        x, y = self._corner
        self._down = down
        if self._aimed is None:
            x, y = extent.x + (extent.width - across) // 2, extent.y + (extent.height - down) // 2
        if self._aimed != (aimed := (cursor or focus, across, down)):
            self._aimed = aimed
            for column, row in [cursor] if cursor else sorted(focus):
                x, y = min(column, max(x, column - across + 1)), min(row, max(y, row - down + 1))
        self._corner = (
            _settle(x, across, extent.x, extent.width),
            _settle(y, down, extent.y, extent.height),
        )
        return zoom, Box(*self._corner, across, down)


def _settle(start: int, seen: int, first: int, count: int) -> int:
    if count <= seen:
        return first - (seen - count) // 2
    return min(max(start, first), first + count - seen)


def _extent(cells: Iterable[Cell], ring: int) -> Box:
    xs, ys = zip(*cells, strict=True)
    left, top = min(xs) - ring, min(ys) - ring
    return Box(left, top, max(xs) + ring + 1 - left, max(ys) + ring + 1 - top)


def draw_board(
    canvas: Canvas, theme: Theme, box: Box, table: Board, marks: Marks, camera: Camera
) -> None:
    # In lines, the lowest card's edge lies in the row below it.
    edge = theme.lines and bool(marks.stage)
    room = Box(box.x + _MARGIN, box.y + 1, box.width - _MARGIN, box.height - 1 - edge)
    lit = {element: table.chain(element) for element in marks.chains}
    last = landing(marks.last)
    chain = frozenset[Cell]().union(*lit.values())
    focus = chain or ((last,) if last else ())
    extent = _extent(marks.stage or table or [ORIGIN], ring=0 if marks.stage else 1)
    zoom, sight = camera.aim(extent, room, marks.cursor, focus)
    left = room.x + (room.width - sight.width * zoom.width) // 2
    top = room.y + (room.height - sight.height * zoom.height) // 2
    boxes = {
        (sight.x + i, sight.y + j): Box(
            left + i * zoom.width, top + j * zoom.height, zoom.width, zoom.height
        )
        for j in range(sight.height)
        for i in range(sight.width)
    }
    faces = dict(table.items())
    if marks.lifted:
        faces.pop(marks.lifted, None)
    if marks.cursor and marks.ghost:
        faces[marks.cursor] = marks.ghost
    # Translators: marks a cell where the card fits only when turned. At most 3 letters.
    turned = clip(pgettext("cell mark", "rot"), 3)
    for cell, at in boxes.items():
        if cell in faces:
            panels = _lit_panels(cell, faces[cell], lit) if lit else None
            canvas.paste(at.x, at.y, sprites.card(faces[cell], zoom, theme, panels))
        elif spot := marks.spots.get(cell):
            word = turned if spot.turned else ""
            canvas.paste(at.x, at.y, sprites.spot(cell_name(cell), word, spot.bonus, zoom, theme))
        elif cell == marks.lifted:
            canvas.paste(at.x, at.y, sprites.card(table[cell], zoom, theme, _UNLIT))
        else:
            gone = cell == _vacated(marks.last)
            mark = ("×", theme.note) if gone else ("·", theme.faint)
            canvas.put(at.x + zoom.width // 2, _middle(at), [mark])
        if click := marks.clicks.get(cell):
            canvas.on_click(at, click)
    if theme.lines:
        for cell in boxes.keys() & {*faces, marks.lifted}:
            sprites.close(canvas, boxes[cell])
    if last in boxes and last in faces and not marks.cursor:
        sprites.frame(canvas, boxes[last], zoom, theme, strong=False)
    if marks.cursor in boxes:
        sprites.frame(canvas, boxes[marks.cursor], zoom, theme, strong=True)
    _draw_rulers(canvas, theme, box, sight, boxes, marks.cursor)
    _draw_hidden(canvas, theme, box, sight, boxes, faces)


def _middle(cell: Box) -> int:
    """The row of a cell's dot and of its name."""
    return cell.y + (cell.height - 1) // 2


def _vacated(move: Move | None) -> Cell | None:
    return move.source if isinstance(move, MoveCard) else landing(move)


def _lit_panels(cell: Cell, face: str, lit: Mapping[Element, frozenset[Cell]]) -> frozenset[int]:
    return frozenset(
        panel for panel, element in enumerate(elements_of(face)) if cell in lit.get(element, ())
    )


def _draw_rulers(
    canvas: Canvas, theme: Theme, box: Box, sight: Box, boxes: Mapping[Cell, Box], at: Cell | None
) -> None:
    for x in range(sight.x, sight.right):
        cell, name = boxes[x, sight.y], column_name(x)
        name, style = (f" {name} ", theme.chosen) if at and at[0] == x else (name, theme.dim)
        canvas.centre(cell, box.y, name, style)
    for y in range(sight.y, sight.bottom):
        cell = boxes[sight.x, y]
        style = theme.chosen if at and at[1] == y else theme.dim
        canvas.text(box.x, _middle(cell), row_name(y), style, _MARGIN)


def _draw_hidden(
    canvas: Canvas,
    theme: Theme,
    box: Box,
    sight: Box,
    boxes: Mapping[Cell, Box],
    cards: Collection[Cell],
) -> None:
    """At the ends of the rulers, say how many cards lie out of sight that way."""
    first, last = boxes[sight.x, sight.y], boxes[sight.x, sight.bottom - 1]
    up, down = first.y + (first.height == 2), last.bottom - 1
    ways = (
        ("◄", sum(x < sight.x for x, _ in cards), box.x, box.y, Key.SCROLL_LEFT),
        ("►", sum(x >= sight.right for x, _ in cards), box.right - 3, box.y, Key.SCROLL_RIGHT),
        ("▲", sum(y < sight.y for _, y in cards), box.x, up, Key.SCROLL_UP),
        ("▼", sum(y >= sight.bottom for _, y in cards), box.x, down, Key.SCROLL_DOWN),
    )
    for arrow, count, x, y, key in ways:
        if count:
            canvas.text(x, y, f"{arrow}{count}", f"{theme.note} bold", _MARGIN)
            canvas.on_click(Box(x, y, _MARGIN, 1), key)
