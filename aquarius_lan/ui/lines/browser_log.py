"""The terminal beside `--browser`: the links and the log, and never a card unasked."""

from __future__ import annotations

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import events
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.lines.line_mode import LineMode
from aquarius_lan.ui.text import codes, verdict
from aquarius_lan.ui.text.events import telling


class BrowserLog(LineMode):
    async def play(self) -> None:
        self.output.say(_('Leave this running. Type "invite" for friends, or "quit" to stop.'))
        await self.run()

    def show(self, event: events.Event) -> None:
        if words := telling(event, self.viewer.player_names(), self.viewer.snapshot().game):
            self.output.say(str(words()))
        if isinstance(event, events.Judged):
            self.output.say(verdict.headline(event.report))
            if event.record:
                self.output.say(verdict.record_line(event.record))

    async def obey(self, line: str) -> None:
        if ask := self.viewer.submit(line):
            self.output.say(*await answer(self.viewer, ask))

    def refuse(self, refused: Refusal) -> None:
        self.output.say(codes.refusal(refused, self.viewer.player_names()))

    def keeps_script_in_step(self) -> bool:
        return False

    def close(self) -> None:
        """The end of input ends nothing: the player is in the browser."""
