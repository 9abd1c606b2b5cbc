"""The tutorial, line by line: a plain game on the console's script, with each lesson told."""

from __future__ import annotations

import sys
from collections.abc import Callable

from aquarius_lan.net.api import events
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.lines import pipes
from aquarius_lan.ui.lines.plain import PlainMode
from aquarius_lan.ui.tutorial.lessons import LESSONS, farewell
from aquarius_lan.ui.tutorial.scripted import TutorialSession


async def teach() -> None:
    async with pipes.opened() as (lines, output):
        await _Tutorial(lines, output).play()


class _Tutorial(PlainMode):
    def __init__(self, lines: pipes.Input, output: pipes.Output) -> None:
        def connect(listener: Callable[[events.Event], None]) -> TutorialSession:
            self._session = TutorialSession(listener, pace=float(sys.stdin.isatty()))
            return self._session

        super().__init__(
            Viewer(Hub(connect, AutoplayOptions()), operator=True), lines, output, solo=True
        )

    def show(self, event: events.Event) -> None:
        # This game has no id worth telling.
        if not isinstance(event, events.Started):
            super().show(event)
        session, say = self._session, self.output.say
        if isinstance(event, events.TurnBegan) and event.mine:
            heading = _("Lesson {number} of {count}: {title}").format(
                number=session.number, count=len(LESSONS), title=_(session.lesson.title)
            )
            say("", heading, session.lesson.text(event.view, session.players, keys=False))
        elif isinstance(event, events.Ended):
            say("", farewell())
            self.close()
