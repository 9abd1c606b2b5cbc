"""The question that a newcomer is asked once: their name."""

from __future__ import annotations

from aquarius_lan.fair.names import clean_name
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.keys import Key
from aquarius_lan.ui.console.terminal.page import Page, ShellApi
from aquarius_lan.ui.console.terminal.shell import show_alone
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import (
    KeyHelp,
    Prompt,
    StyledText,
    Tone,
    draw_header,
    draw_lines,
    draw_prompt,
    wrapped,
)
from aquarius_lan.ui.i18n import pgettext
from aquarius_lan.ui.text.naming import name_offer, name_question, too_long


def ask_name(display: Display, offered: str) -> str | None:
    """None if the player has left instead."""
    return show_alone(lambda shell: Naming(shell, offered), display).chosen


class Naming(Page):
    def __init__(self, shell: ShellApi, offered: str) -> None:
        super().__init__(shell)
        self.chosen: str | None = None
        self._offered = offered
        self._untouched = True
        """The line still holds the offered name, which typing replaces."""
        self.write(offered)

    def edited(self, line: str, cursor: int) -> None:
        super().edited(line, cursor)
        if self._untouched and line != self._offered and line.startswith(self._offered):
            self.write(line.removeprefix(self._offered))
        self._untouched = False

    def enter(self, line: str) -> None:
        if not self.done and not too_long(self.line):
            self.chosen, self.done = self._name(), True

    def press(self, key: Key) -> bool:
        if key is Key.INTERRUPT:
            self.close()
        elif key is Key.ESCAPE:
            self.edited("", 0)
        return key in (Key.INTERRUPT, Key.ESCAPE)

    def _name(self) -> str:
        return clean_name(self.line) or self._offered

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        draw_header(canvas, theme, "", [])
        question, why = name_question()
        said = [StyledText(question, Tone.STRONG), StyledText(why, Tone.DIM)]
        lines = wrapped(theme, said, canvas.width - 4)
        draw_lines(canvas, Box(2, canvas.height - 4 - len(lines), canvas.width - 4, 9), lines)
        remark = StyledText(too_long(self.line) or name_offer(self._name()), Tone.NOTE)
        keys = [KeyHelp("Ctrl-C", pgettext("key", "quit"), Key.INTERRUPT)]
        draw_prompt(canvas, theme, Prompt(self.line, self.cursor, remark, keys))
        if self._untouched:
            canvas.text(2, canvas.height - 2, self.line, theme.chosen)
