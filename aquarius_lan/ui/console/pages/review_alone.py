"""The command `review` on the full screen: the review, and behind it a game's page for a retry."""

from __future__ import annotations

from aquarius_lan.ui.console.pages.game import GamePage
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.page import Page, ShellApi
from aquarius_lan.ui.console.terminal.shell import show_alone
from aquarius_lan.ui.control.no_table import viewer_of
from aquarius_lan.ui.text.coach import Coach


def run(coach: Coach, seat: int, display: Display) -> None:
    show_alone(lambda shell: _ReviewAlone(shell, coach, seat), display)


class _ReviewAlone(GamePage):
    def __init__(self, shell: ShellApi, coach: Coach, seat: int) -> None:
        super().__init__(shell, viewer_of(coach, seat))
        self.enter("review")

    def front(self) -> Page:
        """Once the review is closed, there is nothing to go back to."""
        page = super().front()
        self.done |= page is self and not self.presenter.snapshot.retrying
        return page
