"""Beside the table: the players and each element's longest chain."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, Span, clip, width
from aquarius_lan.ui.console.terminal.keys import Click
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import StyledText, draw_heading
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text.cards import element_name

_MOST_STATE = 6


@dataclass(frozen=True)
class PlayerRow:
    name: str
    count: int | None = None
    """Cards in the hand."""
    state: StyledText = StyledText("")  # noqa: RUF009 - it is frozen.
    mark: str = ""
    """One character: whose turn it is, or who won."""
    host: bool = False
    goal: Element | None = None
    """Only once it is no secret."""
    click: Click | None = None


def draw_players(canvas: Canvas, theme: Theme, box: Box, rows: Sequence[PlayerRow]) -> int:
    """Returns the row below. The marks stand in the column left of `box`."""
    # Translators: explains the star after the name of the player whose laptop orders the moves.
    legend = pgettext("players", "*host") if any(row.host for row in rows) else ""
    title = _("Players")
    if legend and width(title + legend) >= box.width:
        title = clip(title, box.width - width(legend) - 1)
    draw_heading(canvas, theme, box, title, legend)
    states = min(_MOST_STATE, max((width(row.state.text) for row in rows), default=0))
    counts = max((len(f" {row.count}") for row in rows if row.count is not None), default=0)
    goals = 4 * any(row.goal for row in rows)
    room = box.width - (states and states + 1) - counts - goals
    names = min(room, max((width(row.name) + 2 for row in rows), default=0))
    for y, row in enumerate(rows, box.y + 1):
        canvas.text(box.x - 1, y, row.mark, theme.strong)
        name = clip(row.name, names - row.host)
        style = theme.strong if row.mark else theme.text
        canvas.spans(box.x, y, [(name, style), ("*" * row.host, theme.dim)])
        x = box.x + names
        if row.count is not None:
            canvas.text(x, y, f"{row.count:{counts}}", theme.text)
        if row.goal:
            canvas.text(x + counts + 1, y, f" {row.goal} ", theme.chip(row.goal))
        canvas.text(x + counts + goals + 1, y, row.state.text, row.state.tone.style(theme), states)
        if row.click:
            canvas.on_click(Box(box.x, y, box.width, 1), row.click)
    return box.y + 1 + len(rows)


def draw_queue(canvas: Canvas, theme: Theme, box: Box, waiting: Sequence[str]) -> None:
    """One row: as many as fit of those who wait for a seat, and how many more there are."""
    # Translators: before the names of those who wait for a seat. At most 7 letters.
    x = canvas.text(box.x, box.y, pgettext("heading", "Queue:") + " ", theme.dim, box.width)
    room, shown = box.right - x, len(waiting)
    while shown > 1 and width(", ".join(waiting[:shown])) + 3 * (shown < len(waiting)) > room:
        shown -= 1
    more = f" +{len(waiting) - shown}" * (shown < len(waiting))
    canvas.text(x, box.y, clip(", ".join(waiting[:shown]), room - len(more)) + more, theme.text)


def draw_chains(
    canvas: Canvas,
    theme: Theme,
    box: Box,
    now: Mapping[Element, int],
    then: Mapping[Element, int],
    wins: int,
    goal: Element | None = None,
) -> int:
    """`then` is what the previewed move would leave. `goal` is marked. Returns the row below."""
    title = _("Chains, {length} wins").format(length=wins)
    draw_heading(
        canvas, theme, box, title if width(title) <= box.width else f"{_('Chains')} /{wins}"
    )
    names = max(width(element_name(element)) for element in ELEMENTS) + 1
    if box.width < 4 + names + wins + 5:
        names = 0
    for y, element in enumerate(ELEMENTS, box.y + 1):
        canvas.text(box.x - 1, y, "★" * (element == goal), theme.strong)
        canvas.text(box.x, y, f" {element} ", theme.chip(element))
        canvas.text(box.x + 4, y, element_name(element), theme.text, names)
        old, new = now[element], then[element]
        figure = str(old) if old == new else f"{old}>{new}"
        slots = min(wins, box.width - 4 - names - 1 - max(4, len(figure)))
        spans = [
            *_bar(theme, element, old * slots // wins, new * slots // wins, slots),
            (f" {figure}", theme.strong),
            ("!" * (new >= wins - 1), f"{theme.note} bold"),
        ]
        canvas.spans(box.x + 4 + names, y, spans, box.width - 4 - names)
    return box.y + 1 + len(ELEMENTS)


def _bar(theme: Theme, element: Element, old: int, new: int, slots: int) -> list[Span]:
    old, new = min(old, slots), min(new, slots)
    return [
        ("■" * min(old, new), theme.tint(element)),
        ("+" * (new - old) + "-" * (old - new), theme.strong),
        ("·" * (slots - max(old, new)), theme.dim),
    ]
