"""What a player asks of their own screen: the goal, a hint, the help, the log, a replay."""

from __future__ import annotations

from collections.abc import Awaitable, Callable

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.ui.console.pages.presenter import Presenter
from aquarius_lan.ui.console.pages.replay import ReplayPage
from aquarius_lan.ui.console.pages.review import ReviewPage
from aquarius_lan.ui.console.terminal.page import ShellApi
from aquarius_lan.ui.console.widgets.chrome import StyledText, Tone
from aquarius_lan.ui.console.widgets.manual import help_reader, rules_reader
from aquarius_lan.ui.console.widgets.reader import Reader
from aquarius_lan.ui.control.answers import answer, rules_asked
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.snapshot import player_names
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.course import Course
from aquarius_lan.ui.verbs.verb import Ask, Topic

_PRIVATE = (Topic.GOAL, Topic.HINT, Topic.HAND, Topic.MOVES)


class Queries:
    def __init__(self, shell: ShellApi, viewer: Viewer, presenter: Presenter) -> None:
        self._reader: Reader | None = None
        self.replay: ReplayPage | None = None
        self.review: ReviewPage | None = None
        self.notice: StyledText | None = None
        """An answer of one sentence. It stands until the next key."""
        self._shell = shell
        self._viewer = viewer
        self._presenter = presenter

    @property
    def reader(self) -> Reader | None:
        return self._reader

    @reader.setter
    def reader(self, reader: Reader | None) -> None:
        """The log keeps its marks of what was unread until it is closed."""
        if self._reader and self._reader.text == self._presenter.whole_log:
            self._presenter.log.unread.clear()
        self._reader = reader

    def show(self, ask: Ask) -> None:
        """Raises `Refusal`."""
        presenter, snapshot = self._presenter, self._presenter.snapshot
        if ask.topic in _PRIVATE:
            snapshot.running_view()
        was, self.reader = self.reader, None
        report = snapshot.game.report if snapshot.game else None
        match ask.topic:
            case Topic.HELP:
                self._toggle(was, help_reader(in_lobby=snapshot.lobby is not None))
            case Topic.LOG:
                self._toggle(was, Reader(_("Log and chat"), presenter.whole_log, follow=True))
            case Topic.RULES:
                self.reader = rules_reader(rules_asked(snapshot, ask))
            case Topic.ZOOM:
                presenter.camera.next_zoom()
            case Topic.GOAL if presenter.privacy.goal:
                presenter.privacy.hide()
            case Topic.GOAL:
                presenter.show_goal()
            case Topic.HINT:
                self._wait_for(self._hint)
            case Topic.REVIEW if self._viewer.has_review:
                self._viewer.stop_retrying()
                self.review = ReviewPage(self._shell, self._viewer, ask.argument)
            case Topic.REPLAY if report and (course := Course.of(report)):
                self.replay = ReplayPage(self._shell, course)
            case _:
                self._wait_for(lambda: self._answer(ask))

    def _toggle(self, old: Reader | None, new: Reader) -> None:
        """The key that opened a text closes it too."""
        self.reader = None if old and old.title == new.title else new

    def _wait_for(self, work: Callable[[], Awaitable[StyledText | None]]) -> None:
        async def run() -> None:
            try:
                self.notice = await work()
            except Refusal as refused:
                self.notice = StyledText(
                    codes.refusal(refused, player_names(self._presenter.snapshot)), Tone.BAD
                )

        self.notice = StyledText(_("One moment…"), Tone.DIM)
        self._shell.spawn(run())

    async def _hint(self) -> None:
        asked = self._presenter.view
        advice = await self._viewer.hint()
        view = self._presenter.view
        # By now the turn may have been played, and the laptop passed on.
        if asked and view and (view.seat, view.number) == (asked.seat, asked.number):
            self._presenter.privacy.show_hint(advice)

    async def _answer(self, ask: Ask) -> StyledText | None:
        lines = await answer(self._viewer, ask)
        if ask.topic is Topic.EXPORT:
            return StyledText(lines[0], Tone.GOOD)
        if ask.topic is Topic.RETRY:
            return StyledText(lines[0], Tone.STRONG) if ask.move else None
        self.reader = Reader(ask.topic.value, lambda: [StyledText(text) for text in lines])
        return None
