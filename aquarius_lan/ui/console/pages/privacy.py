"""Which secret is showing just now.

Players sit side by side, so a goal or a hint is on the screen for a few seconds only. Whose cards
show at all is for the viewer to say.
"""

from __future__ import annotations

from aquarius_lan.ui.console.terminal.page import ShellApi, Timer
from aquarius_lan.ui.control.viewer import WordedHint
from aquarius_lan.ui.snapshot import GoalNews

GOAL_SECONDS = 3
DEAL_SECONDS = 6
HINT_SECONDS = 8
HAND_OVER_SECONDS = 0.4
"""A second Enter in this time is a slip of the last player's finger."""


class Privacy:
    def __init__(self, shell: ShellApi) -> None:
        self.goal = False
        self.hint: WordedHint | None = None
        self.armed = False
        """Enter would now take the laptop."""
        self._shell = shell
        self._timer: Timer | None = None

    def await_player(self) -> None:
        self.armed = False
        self._later(HAND_OVER_SECONDS)

    def show_goal(self, news: GoalNews | None) -> None:
        self.hide()
        self._later(DEAL_SECONDS if news is GoalNews.DEALT else GOAL_SECONDS)
        self.goal = True

    def show_hint(self, advice: WordedHint) -> None:
        self.hide()
        self._later(HINT_SECONDS)
        self.hint = advice

    def hide(self) -> None:
        self.goal, self.hint = False, None

    def _later(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self._shell.after(seconds, self._expire)

    def _expire(self) -> None:
        self.armed = True
        self.hide()
