"""The table through the whole game, as one drawing between two rulers.

It has room for every cell that the game ever used, so no card shifts between steps. The rulers are
text, so they keep their size and their place however the drawing shrinks or scrolls.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from aquarius_lan.engine.grid import ORIGIN, Cell
from aquarius_lan.engine.moves import Move, MoveCard, Place, Zap
from aquarius_lan.ui.cells import column_name, row_name
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text.course import CourseStep, touched
from aquarius_lan.ui.web import art
from aquarius_lan.ui.web.art.drawings import HEIGHT, WIDTH, outline
from aquarius_lan.ui.web.export.frames import Frames
from aquarius_lan.ui.web.markup import Node, tag

_GAP = 6
_ACROSS, _DOWN = WIDTH + _GAP, HEIGHT + _GAP
# A short game would otherwise have cards as large as the screen.
_FEWEST_COLUMNS, _FEWEST_ROWS = 5, 3


@dataclass(frozen=True, slots=True)
class BoardPicture:
    frames: Frames
    columns: range
    rows: range

    @staticmethod
    def of(frames: Frames) -> "BoardPicture":
        xs, ys = zip(ORIGIN, *frames.course.cells, strict=True)
        return BoardPicture(frames, _span(xs, _FEWEST_COLUMNS), _span(ys, _FEWEST_ROWS))

    def css(self) -> str:
        """By this the style sheet fits the table to the screen, and leaves room for the hands."""
        return (
            f"#stage{{--columns:{len(self.columns)};--rows:{len(self.rows)};"
            f"--shape:{_ACROSS / _DOWN:.4f};--seats:{len(self.frames.course.players)}}}"
        )

    def draw(self) -> Node:
        cards = (
            node
            for cell in self.frames.course.cells
            for node in self.frames.changing(partial(_face, cell), partial(self._card, cell))
        )
        dots = (
            f"M{(x + 0.5) * _ACROSS:g} {(y + 0.5) * _DOWN:g}h0"
            for x in range(len(self.columns))
            for y in range(len(self.rows))
        )
        drawing = tag(
            "svg",
            tag("path.dots", d="".join(dots)),
            tag("g.cards", *cards),
            *self.frames.each(lambda step: tag("g", *self._marks(step))),
            id="board",
            viewBox=f"0 0 {len(self.columns) * _ACROSS} {len(self.rows) * _DOWN}",
            role="img",
            aria_label=_("The cards on the table"),
        )
        columns = (tag("span.ruler", column_name(column)) for column in self.columns)
        rows = (tag("span.ruler", row_name(row)) for row in self.rows)
        rulers = (
            tag("div.columns", *columns, aria_hidden="true"),
            tag("div.rows", *rows, aria_hidden="true"),
        )
        label = pgettext("replay", "Table")
        mat = tag("div.mat", *rulers, drawing)
        return tag("div", mat, id="felt", tabindex=0, role="group", aria_label=label)

    def _corner(self, cell: Cell) -> tuple[int, int]:
        return (
            self.columns.index(cell[0]) * _ACROSS + _GAP // 2,
            self.rows.index(cell[1]) * _DOWN + _GAP // 2,
        )

    def _card(self, cell: Cell, face: str) -> Node:
        return art.card(face, *self._corner(cell))

    def _marks(self, step: CourseStep) -> Iterator[Node]:
        if step.chains:
            yield from (outline("rect.veil", *self._corner(at)) for at in step.layout.table)
        if step.better and isinstance(step.move, Place | MoveCard):
            yield tag("g.faint", self._card(step.move.at, step.move.card))
        for move in (step.tried, step.better):
            if isinstance(move, Place | MoveCard):
                yield self._card(move.at, move.card)
        yield from self._chains(step)
        yield from self._outlines("played", step.move)
        yield from self._outlines("tried", step.tried)
        yield from self._outlines("better", step.better)

    def _outlines(self, kind: str, move: Move | None) -> Iterator[Node]:
        """Each on a dark line, which sets it off from the pictures."""
        cells = dict.fromkeys(touched(move), ".gone")
        if isinstance(move, Place | MoveCard):
            cells[move.at] = ""
        for cell, gone in cells.items():
            yield outline("rect.under", *self._corner(cell))
            yield outline(f"rect.{kind}{gone}", *self._corner(cell))

    def _chains(self, step: CourseStep) -> Iterator[Node]:
        for element, cards in step.chains.items():
            for cell, face in cards.items():
                yield art.panel(face, element, *self._corner(cell))


def legend(step: CourseStep) -> Iterator[Node]:
    """What each frame that is on the table means."""
    lifted = isinstance(step.move, Zap) or len(set(touched(step.move))) > 1
    signs = (
        ("played", isinstance(step.move, Place | MoveCard), pgettext("frame", "played")),
        ("played.gone", lifted, pgettext("frame", "taken")),
        ("tried", touched(step.tried), pgettext("frame", "tried")),
        ("better", step.move and touched(step.better), pgettext("frame", "better")),
        ("better", not step.move and touched(step.better), pgettext("frame", "possible")),
        ("frame", step.chains, pgettext("frame", "winning chain")),
    )
    for kind, used, meaning in signs:
        if used:
            frame = tag(f"rect.{kind}", x=4, y=4, width=32, height=22, rx=4)
            yield tag("span.sign", tag("svg", frame, viewBox="0 0 40 30"), meaning)


def _face(cell: Cell, step: CourseStep) -> str | None:
    return step.layout.table.get(cell)


def _span(numbers: tuple[int, ...], fewest: int) -> range:
    missing = max(0, fewest - (max(numbers) - min(numbers) + 1))
    return range(min(numbers) - missing // 2, max(numbers) + 1 + (missing + 1) // 2)
