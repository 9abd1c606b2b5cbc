"""The tutorial on the full screen: the page of a real game, with the lesson under the table."""

from __future__ import annotations

from collections.abc import Callable

from aquarius_lan.net.api.events import Event
from aquarius_lan.ui.console.pages.ending import EndScreen
from aquarius_lan.ui.console.pages.game import GamePage
from aquarius_lan.ui.console.pages.presenter import Screen
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.page import ShellApi
from aquarius_lan.ui.console.terminal.shell import show_alone
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import (
    StyledText,
    Tone,
    draw_heading,
    draw_lines,
    wrapped,
)
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.tutorial import lessons
from aquarius_lan.ui.tutorial.lessons import LEARNER, LESSONS
from aquarius_lan.ui.tutorial.scripted import TutorialSession

_LEAST_ROWS = 3


def run(display: Display, pace: float = 1.0) -> None:
    show_alone(lambda shell: Tutorial(shell, pace), display)


class Tutorial(GamePage):
    def __init__(self, shell: ShellApi, pace: float) -> None:
        def connect(listener: Callable[[Event], None]) -> TutorialSession:
            self._session = TutorialSession(listener, pace)
            return self._session

        super().__init__(shell, Viewer(Hub(connect, AutoplayOptions()), operator=True))
        # The first lesson names the goal, and needs the table in sight.
        self.presenter.shows_deal = False

    def enter(self, line: str) -> None:
        over = isinstance(self.screen(), EndScreen)
        super().enter(line or ("quit" if over else ""))

    def standing_remark(self, screen: Screen) -> StyledText:
        if isinstance(screen, EndScreen):
            return StyledText(_("Enter: leave the tutorial"), Tone.NOTE)
        return super().standing_remark(screen)

    def draw_body(self, canvas: Canvas, theme: Theme, box: Box) -> None:
        session = self._session
        lesson, view = session.lesson, session.dealer.view(LEARNER)
        said = [StyledText(_("Well done."), Tone.GOOD)]
        if isinstance(self.screen(), EndScreen):
            said = [StyledText(lessons.farewell(), Tone.STRONG)]
        elif view.can_move:
            idea, task = lesson.parts(view, session.players, keys=True)
            said = [StyledText(idea), StyledText(task, Tone.STRONG)]
        lines = wrapped(theme, said, box.width - 2)
        rows = 1 + max(_LEAST_ROWS, len(lines))
        super().draw_body(canvas, theme, box._replace(height=box.height - rows))
        panel = Box(1, box.bottom - rows, box.width - 2, rows)
        canvas.cover(panel._replace(x=0, width=box.width), theme.text)
        progress = f"{session.number}/{len(LESSONS)}"
        draw_heading(canvas, theme, panel, _(lesson.title), progress, style=f"{theme.note} bold")
        draw_lines(canvas, panel._replace(y=panel.y + 1), lines)
