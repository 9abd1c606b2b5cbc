"""A game's review: one player's chances as a graph, and the moves that cost them most."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, Span
from aquarius_lan.ui.console.terminal.keys import Key, Run
from aquarius_lan.ui.console.terminal.page import Page, ShellApi
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import (
    KeyHelp,
    Prompt,
    StyledText,
    Tone,
    draw_header,
    draw_heading,
    draw_lines,
    draw_progress,
    draw_prompt,
    wrapped,
)
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.parsing.keyboards import with_digits
from aquarius_lan.ui.parsing.names import find_word, words_of
from aquarius_lan.ui.text import codes, plot
from aquarius_lan.ui.text.phrases import clean

if TYPE_CHECKING:
    from aquarius_lan.ui.text.coach import Coach

_AXIS = 6
_GRAPH_ROWS = range(4, 13, 2)
"""Even numbers, so that an even chance lies between two rows."""
_SCROLLS = {Key.UP: -1, Key.DOWN: 1, Key.SCROLL_UP: -1, Key.SCROLL_DOWN: 1}
_STEPS = {Key.TAB: 1, Key.RIGHT: 1, Key.BACK_TAB: -1, Key.LEFT: -1}


class ReviewPage(Page):
    def __init__(self, shell: ShellApi, viewer: Viewer, player: str = "") -> None:
        super().__init__(shell)
        self._viewer = viewer
        self._shown: tuple[Coach, int] | None = None
        self._progress: float | None = None
        self._top = 0
        shell.spawn(self._open(player))

    async def _open(self, player: str) -> None:
        try:
            self._shown, self._top = await self._viewer.review(player, progress=self._advance), 0
        except Refusal as refused:
            if player:
                await self._open("")
            self.problem = codes.refusal(refused)

    def _advance(self, share: float) -> None:
        self._progress = share
        self.shell.redraw()

    async def _retry(self, turn: str) -> None:
        try:
            await self._viewer.retry(turn)
        except Refusal as refused:
            self.problem = codes.refusal(refused)

    def title(self) -> str:
        return f"Aquarius: {_('Review')}"

    def edited(self, line: str, cursor: int) -> None:
        super().edited(line, cursor)
        slips = self._shown[0].slips(self._shown[1]) if self._shown else []
        for key, slip in enumerate(slips, 1):
            if with_digits(line) == str(key):
                self.enter(f"retry {slip.number}")

    def press(self, key: Key) -> bool:
        if key in (Key.ESCAPE, Key.INTERRUPT):
            self.done = not self.line
            self.write("")
        elif key in _SCROLLS:
            self._top = max(0, self._top + _SCROLLS[key])
        elif key in _STEPS and self._shown and not self.line:
            coach, seat = self._shown
            self.enter(f"review {coach.players[(seat + _STEPS[key]) % len(coach.players)]}")
        else:
            return False
        return True

    def enter(self, line: str) -> None:
        word, *rest = words_of(line) or ["retry"]
        self.write("")
        try:
            verb = find_word(word, ("retry", "review", "quit"))
        except Refusal as refused:
            self.problem = codes.refusal(refused)
            return
        if verb == "quit":
            self.close()
        elif self._shown:
            self.shell.spawn((self._retry if verb == "retry" else self._open)(" ".join(rest)))

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        box = Box(1, 1, canvas.width - 2, canvas.height - 3)
        keys, table = [KeyHelp("Esc", pgettext("key", "close"), Key.ESCAPE)], ""
        if self._shown:
            coach, seat = self._shown
            table = clean(coach.report.table)
            keys.insert(0, KeyHelp("Tab", pgettext("key", "next player"), Key.TAB))
            if count := len(coach.slips(seat)):
                digits = f"1-{count}" if count > 1 else "1"
                keys.insert(0, KeyHelp(digits, pgettext("key", "try again"), Run("retry")))
            if self._draw_review(canvas, theme, box, coach, seat):
                keys.append(KeyHelp("↑↓", pgettext("key", "scroll")))
        elif not self.problem:
            canvas.centre(box, box.height // 2, _("Judging the moves:"), theme.text)
            if self._progress is not None:
                bar = Box(canvas.width // 2 - 20, box.height // 2 + 2, 40, 1)
                draw_progress(canvas, theme, bar, self._progress)
        draw_header(canvas, theme, table, [], StyledText(_("REVIEW"), Tone.CHOSEN))
        remark = StyledText(self.problem, Tone.BAD)
        draw_prompt(canvas, theme, Prompt(self.line, self.cursor, remark, keys))

    def _draw_review(self, canvas: Canvas, theme: Theme, box: Box, coach: Coach, seat: int) -> bool:
        """Returns whether there is more text than room."""
        lines: list[tuple[Span, Run | None]] = [
            (span, None)
            for span in wrapped(theme, [StyledText(coach.summary(seat), Tone.NOTE)], box.width)
        ]
        for key, slip in enumerate(coach.slips(seat), 1):
            said = [
                StyledText(f"[{key}] \t{coach.played(slip)}", Tone.STRONG),
                StyledText(f"    {coach.advice(slip)}"),
            ]
            retry = Run(f"retry {slip.number}")
            lines += [(span, retry) for span in wrapped(theme, said, box.width)]
        if not coach.slips(seat):
            lines += [(s, None) for s in wrapped(theme, [StyledText(coach.faultless())], box.width)]
        fitting = [rows for rows in _GRAPH_ROWS if rows + 2 + len(lines) <= box.height]
        rows = max(fitting, default=_GRAPH_ROWS[0])
        draw_heading(canvas, theme, box, coach.title(seat))
        _draw_graph(canvas, theme, Box(box.x, box.y + 1, box.width, rows), coach, seat)
        text = Box(box.x, box.y + rows + 2, box.width, box.height - rows - 2)
        self._top = min(self._top, max(0, len(lines) - text.height))
        for y, (span, click) in enumerate(lines[self._top :][: text.height], text.y):
            draw_lines(canvas, row := Box(text.x, y, text.width, 1), [span])
            if click:
                canvas.on_click(row, click)
        return len(lines) > text.height


def _draw_graph(canvas: Canvas, theme: Theme, box: Box, coach: Coach, seat: int) -> None:
    """Under it is a row with the range of turns, and the keys of the slips."""
    left, wide, chances = box.x + _AXIS, box.width - _AXIS, coach.course_of(seat)
    for y, row in enumerate(plot.bars(plot.stretched(chances, wide), 0, 1, box.height), box.y):
        canvas.text(left - 1, y, "│", theme.faint)
        canvas.text(left, y, row, theme.good if y < box.y + box.height // 2 else theme.dim)
    for down, label in (0, "100%"), (box.height // 2, " 50%"):
        canvas.text(box.x, box.y + down, label, theme.dim)
    canvas.fill(Box(left, box.bottom, wide, 1), theme.faint, "─")
    canvas.text(left - 1, box.bottom, "└", theme.faint)
    canvas.text(box.x, box.bottom, f"1-{coach.turns}", theme.dim, _AXIS - 1)
    for key, slip in reversed([*enumerate(coach.slips(seat), 1)]):
        x = left + plot.index_at(slip.number, wide, len(chances))
        canvas.text(x, box.bottom, str(key), theme.chosen)
        canvas.on_click(Box(x, box.y, 1, box.height + 1), Run(f"retry {slip.number}"))
