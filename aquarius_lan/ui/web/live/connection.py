"""One open page. It is sent what has changed since it last read, so a slow one builds no queue."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from itertools import count, islice, takewhile

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import events
from aquarius_lan.ui.control.history import LogLine
from aquarius_lan.ui.control.tasks import until_first
from aquarius_lan.ui.i18n import language
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.events import rings, telling
from aquarius_lan.ui.text.phrases import clean
from aquarius_lan.ui.text.refusals import PageError
from aquarius_lan.ui.web.live import limits, requests
from aquarius_lan.ui.web.live.channel import Channel
from aquarius_lan.ui.web.live.guests import Visitor
from aquarius_lan.ui.web.live.options import Json
from aquarius_lan.ui.web.live.requests import HelloRequest, Requests
from aquarius_lan.ui.web.live.state import PageState

LINES = 100
_BEAT = {"type": "beat"}
_BY_FIELD = {"me", "table", "lobby", "game"}
"""Of these sections, a page is sent only the fields that have changed. None tells of a hand."""

Admit = Callable[[HelloRequest, str], tuple[Visitor, str | None]]
"""From a hello and the caller's address, to who it is and their token. Raises `Refusal`."""


def _changed(before: Json, now: Json) -> Json:
    return {key: value for key, value in now.items() if key not in before or before[key] != value}


class PageConnection:
    def __init__(self, channel: Channel, obeying: Requests) -> None:
        self.token: str | None = None
        """Pages of one browser have the same."""
        self._channel = channel
        self._requests = obeying
        self._woken = asyncio.Event()
        self._dismissed: asyncio.Future[Refusal | None] = asyncio.Future()
        self._throttle = limits.BrowserLimiter(limits.REQUESTS)
        self._sent: Json = {}
        self._last_line: LogLine | None = None
        self._line_ids = count(1)
        self._ring: Callable[[], object] | None = None

    def wake(self) -> None:
        self._woken.set()

    def dismiss(self, why: Refusal | None) -> None:
        if not self._dismissed.done():
            self._dismissed.set_result(why)

    async def run(
        self,
        hello: HelloRequest | None,
        admit: Admit,
        state: Callable[[Visitor], PageState],
        pages: list[PageConnection],
    ) -> None:
        """`pages` are all that are open, the oldest first. This is one of them while it runs."""
        try:
            if hello is None:
                raise Refusal(PageError.BAD_HELLO)
            visitor, token = admit(hello, self._channel.address)
        except Refusal as refused:
            self.dismiss(refused)
        else:
            self.token = token or hello.token
            # The oldest goes: it is most likely a tab that its person has left behind.
            tabs = [page for page in pages if self.token and page.token == self.token]
            for page in tabs[: 1 - limits.PAGES_PER_BROWSER]:
                page.dismiss(Refusal(PageError.TOO_MANY))
            pages.append(self)
            try:
                await self._attend(visitor, token, state(visitor))
            finally:
                pages.remove(self)
        if why := self._dismissed.result():
            await self._channel.send(
                {"type": "bye", "code": codes.public_code(why), "message": codes.refusal(why)}
            )

    async def _attend(self, visitor: Visitor, token: str | None, state: PageState) -> None:
        def hear(event: events.Event) -> None:
            mine = (
                isinstance(event, events.Nudged) and event.seat in visitor.viewer.snapshot().people
            )
            if mine or rings(event, my_turn=False):
                self._ring = telling(event, (), visitor.viewer.snapshot().game)

        async def dismissal() -> None:
            await asyncio.shield(self._dismissed)

        visitor.pages.append(self)
        visitor.viewer.listeners.append(hear)
        try:
            await self._channel.send({"type": "welcome", "token": token})
            await until_first(dismissal(), self._write(visitor, state), self._read(visitor))
        finally:
            visitor.pages.remove(self)
            visitor.viewer.listeners.remove(hear)

    async def _write(self, visitor: Visitor, state: PageState) -> None:
        while not self._dismissed.done():
            self._woken.clear()
            snapshot = visitor.viewer.snapshot()
            if snapshot.game and snapshot.game.to_play is not None:
                # Listing the legal moves takes longest, so it waits for the other pages' two steps.
                for _step in range(2):
                    await asyncio.sleep(0)
                snapshot = visitor.viewer.snapshot()
            news = self._news(visitor, state.of(snapshot))
            await asyncio.sleep(0)  # Each write lets other threads in, so all are built first.
            if news and not self._dismissed.done():
                await self._channel.send(*news)
            await self._woken.wait()

    def _news(self, visitor: Visitor, sections: Json) -> list[Json]:
        before, self._sent = self._sent, sections
        changed = _changed(before, sections)
        for name in changed.keys() & _BY_FIELD:
            if before.get(name) and sections[name]:
                changed[name] = _changed(before[name], sections[name])
        news: list[Json] = [{"type": "state", **changed}] if changed else []
        unsent = takewhile(lambda line: line is not self._last_line, reversed(visitor.viewer.log))
        # The first batch is the backlog, even if it is empty.
        if (lines := list(islice(unsent, LINES))) or not before:
            self._last_line = next(iter(lines), None)
            news.append({"type": "lines", "lines": [self._line(line) for line in lines[::-1]]})
        if self._ring:
            news.append({"type": "ring", "text": str(self._ring())})
            self._ring = None
        return news

    def _line(self, line: LogLine) -> Json:
        number = next(self._line_ids)
        if chat := line.chat:
            return {"id": number, "kind": "chat", "text": clean(chat.text), "player": chat.player}
        if line.corrects:
            return {"id": number, "kind": "correction", "text": line.worded.message}
        kind = "move" if line.about is events.Moved else "note"
        return {"id": number, "kind": kind, "text": line.worded.message, "striking": line.striking}

    async def _read(self, visitor: Visitor) -> None:
        while True:
            frame = await self._channel.receive()
            if not self._throttle.allows():
                self.dismiss(Refusal(PageError.TOO_FAST))
            if self._dismissed.done():
                return
            await self._channel.send(await self._reply(frame, visitor))
            await asyncio.sleep(0)  # Frames that are waiting would else keep other pages out.

    async def _reply(self, frame: bytes, visitor: Visitor) -> Json:
        reply: Json = {"type": "reply", "id": requests.id_of(frame)}
        visitor.viewer.language = language()
        try:
            request = requests.read(frame)
            if isinstance(request, requests.PingRequest):
                return _BEAT
            answer = await self._requests.obey(request, visitor, self._channel.address)
        except Refusal as refused:
            players = visitor.viewer.player_names()
            message = codes.worded(refused.code, refused.details, players).message
            return {**reply, "ok": False, "code": codes.public_code(refused), "message": message}
        visitor.wake()
        return {**reply, "ok": True, **answer}
