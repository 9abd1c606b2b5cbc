"""The ring of goals as a box over the table: three places above and two below, clockwise."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.moves import Way
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, clip
from aquarius_lan.ui.console.terminal.keys import Click
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import StyledText, draw_frame
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text.cards import element_name

_WIDEST, _ROWS = 53, 8
_CARD = 9


@dataclass(frozen=True)
class RingPlace:
    name: str
    known: bool
    goal: Element | None = None
    """Only while its player looks at their own."""
    trades: bool = False
    click: Click | None = None


@dataclass(frozen=True)
class GoalRing:
    places: Sequence[RingPlace]
    middle: str
    """What is done to it."""
    note: StyledText
    way: Way | None = None
    goal: Element | None = None
    """The player's own, while they look at it."""


def draw_ring(canvas: Canvas, theme: Theme, board: Box, ring: GoalRing) -> None:
    wide = min(_WIDEST, board.width)
    frame = Box(board.x + (board.width - wide) // 2, board.y, wide, _ROWS)
    inside = draw_frame(canvas, theme, frame)
    title = _("The ring of goals")
    canvas.text(inside.x, frame.y, f" {title} ", theme.strong, inside.width)
    loop = Box(inside.x, inside.y + 1, inside.width, 3)
    canvas.centre(draw_frame(canvas, theme, loop), loop.y + 1, ring.middle, theme.note)
    pitch = (loop.width - 2) // 3
    above = [loop.x + 1 + column * pitch for column in range(3)]
    below = [above[1] + pitch // 2, above[0] + pitch // 2]
    forward, back = "◄►" if ring.way is Way.RIGHT else "►◄"
    for number, (place, x) in enumerate(zip(ring.places, above + below, strict=True)):
        top = number < len(above)
        y, name_y = (loop.y, loop.y - 1) if top else (loop.bottom - 1, loop.bottom)
        card = Box(x + (pitch - _CARD) // 2, y, _CARD, 1)
        _draw_goal(canvas, theme, card, place)
        name = f" {clip(place.name, pitch - 2)} "
        canvas.centre(
            Box(x, y, pitch, 1), name_y, name, theme.chosen if place.trades else theme.text
        )
        if ring.way:
            arrow = forward if top else back
            canvas.text(card.x - 1 if arrow == "►" else card.right, y, arrow, theme.strong)
        if place.click:
            canvas.on_click(Box(x, min(y, name_y), pitch, 2), place.click)
    canvas.centre(inside, inside.bottom - 1, ring.note.text, ring.note.tone.style(theme))


def _draw_goal(canvas: Canvas, theme: Theme, box: Box, place: RingPlace) -> None:
    # Translators: on a goal that lies face down, and that the player knows. At most 7 letters.
    word = pgettext("goal", "known") if place.known else "?"
    style = theme.chip(place.goal) if place.goal else theme.button
    edges = "[]" if theme.lines else "  "
    canvas.text(box.x, box.y, edges[0] + " " * (box.width - 2) + edges[1], style)
    inside = box._replace(x=box.x + 1, width=box.width - 2)
    canvas.centre(inside, box.y, element_name(place.goal) if place.goal else word, style)
