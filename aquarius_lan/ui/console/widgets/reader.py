"""A long text that covers a page until it is closed: the help, the rules, the log."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.keys import Key
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import (
    KeyHelp,
    StyledText,
    draw_heading,
    draw_lines,
    wrapped,
)
from aquarius_lan.ui.i18n import pgettext

_END = 1 << 30
_WIDEST = 100


@dataclass
class Reader:
    title: str
    text: Callable[[], Sequence[StyledText]]
    """Asked at each drawing, since a log grows."""
    follow: bool = False
    """Stay at the end."""
    _top: int = 0
    _last: int = 0
    _rows: int = 1

    def press(self, key: Key) -> bool:
        steps = {
            Key.UP: -1,
            Key.DOWN: 1,
            Key.SCROLL_UP: -3,
            Key.SCROLL_DOWN: 3,
            Key.PAGE_UP: -self._rows,
            Key.PAGE_DOWN: self._rows,
            Key.HOME: -_END,
            Key.END: _END,
        }
        if key in steps:
            self._top = min(max(0, self._top + steps[key]), self._last)
            self.follow = self._top == self._last
        return key in steps

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        """It leaves the header and the command line in sight."""
        box = Box(0, 1, canvas.width, canvas.height - 3)
        canvas.cover(box, theme.text)
        body = Box(1, 2, min(_WIDEST, box.width - 2), box.height - 1)
        lines = wrapped(theme, self.text(), body.width)
        self._rows, self._last = body.height, max(0, len(lines) - body.height)
        self._top = self._last if self.follow else min(self._top, self._last)
        more = "▲" * (self._top > 0) + "▼" * (self._top < self._last)
        place = f"{more} {self._top + body.height}/{len(lines)}" if more else ""
        draw_heading(canvas, theme, Box(1, 1, box.width - 2, 1), self.title, place)
        draw_lines(canvas, body, lines[self._top :])
        for y, (text, _style) in zip(range(body.y, body.bottom), lines[self._top :], strict=False):
            self.mark_row(canvas, Box(body.x, y, body.width, 1), text)

    def mark_row(self, canvas: Canvas, row: Box, text: str) -> None:
        """For a reader whose rows can be clicked."""

    @staticmethod
    def keys() -> list[KeyHelp]:
        return [
            KeyHelp("Esc", pgettext("key", "close"), Key.ESCAPE),
            KeyHelp("↑↓", pgettext("key", "scroll")),
            KeyHelp("PgUp", pgettext("key", "back"), Key.PAGE_UP),
            KeyHelp("PgDn", pgettext("key", "more"), Key.PAGE_DOWN),
        ]
