"""One open page. It is sent what has changed since it last read, so a slow one builds no queue."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice, takewhile

import msgspec
from websockets.exceptions import ConnectionClosed

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import events
from aquarius_lan.ui.control.history import LogLine
from aquarius_lan.ui.control.tasks import until_first
from aquarius_lan.ui.i18n import LANGUAGES, language, speaking
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.events import telling
from aquarius_lan.ui.text.phrases import clean
from aquarius_lan.ui.text.refusals import PageError, ScreenError
from aquarius_lan.ui.web.live import limits, requests
from aquarius_lan.ui.web.live.guests import Guests, Visitor
from aquarius_lan.ui.web.live.options import Json
from aquarius_lan.ui.web.live.requests import HelloRequest, Requests
from aquarius_lan.ui.web.live.server import Caller
from aquarius_lan.ui.web.live.state import PageState

LINES = 100
_BEAT = {"type": "beat"}

Admit = Callable[[HelloRequest, str], tuple[Visitor, str | None]]
"""From a hello and the caller's address, to who it is and their token. Raises `Refusal`."""


class PageConnection:
    def __init__(self, caller: Caller, guests: Guests, obeying: Requests) -> None:
        self._caller = caller
        self._guests = guests
        self._requests = obeying
        self._woken = asyncio.Event()
        self._dismissed: asyncio.Future[Refusal | None] = asyncio.Future()
        self._throttle = limits.BrowserLimiter(limits.REQUESTS)
        self._sent: Json = {}
        self._last_line: LogLine | None = None
        self._line_ids = count(1)
        self._ring: Callable[[], object] | None = None
        self._beat_due = 0.0

    def wake(self) -> None:
        self._woken.set()

    def dismiss(self, why: Refusal | None) -> None:
        if not self._dismissed.done():
            self._dismissed.set_result(why)

    async def run(self, admit: Admit, state: Callable[[Visitor], PageState]) -> None:
        try:
            with suppress(ConnectionClosed):
                hello = await self._hello()
                asked = hello and hello.language
                with speaking(asked if asked in LANGUAGES else self._caller.visit.language):
                    await self._serve(hello, admit, state)
        except TimeoutError:
            self._caller.drop()

    async def _hello(self) -> HelloRequest | None:
        async with asyncio.timeout(limits.OPEN_SECONDS):
            frame = await self._caller.recv()
        with suppress(*requests.UNREADABLE):
            return msgspec.json.decode(frame, type=HelloRequest)
        return None

    async def _serve(
        self, hello: HelloRequest | None, admit: Admit, state: Callable[[Visitor], PageState]
    ) -> None:
        try:
            if hello is None:
                raise Refusal(PageError.BAD_HELLO)
            visitor, token = admit(hello, self._caller.address)
        except Refusal as refused:
            self.dismiss(refused)
        else:
            await self._attend(visitor, token, state(visitor))
        if why := self._dismissed.result():
            await self._send(
                {"type": "bye", "code": codes.public_code(why), "message": codes.refusal(why)}
            )
        await until_first(self._caller.close(), self._discard())

    async def _discard(self) -> None:
        """The page's answer to the close stands behind whatever else it has sent."""
        async for _frame in self._caller:
            pass

    async def _attend(self, visitor: Visitor, token: str | None, state: PageState) -> None:
        def hear(event: events.Event) -> None:
            if isinstance(event, events.Nudged) and event.seat in visitor.viewer.snapshot().people:
                self._ring = telling(event, ())

        async def dismissal() -> None:
            await asyncio.shield(self._dismissed)

        visitor.pages.append(self)
        visitor.viewer.listeners.append(hear)
        try:
            await self._send({"type": "welcome", "token": token})
            await until_first(dismissal(), self._write(visitor, state), self._read(visitor))
        finally:
            visitor.pages.remove(self)
            visitor.viewer.listeners.remove(hear)

    async def _write(self, visitor: Visitor, state: PageState) -> None:
        while not self._dismissed.done():
            if (game := visitor.viewer.snapshot().game) and game.to_play is not None:
                await asyncio.sleep(0)  # Listing the legal moves takes longest, so it goes last.
            self._woken.clear()
            for message in () if self._dismissed.done() else self._news(visitor, state):
                await self._send(message)
            try:
                async with asyncio.timeout_at(self._beat_due):
                    await self._woken.wait()
            except TimeoutError:
                await self._send(_BEAT)

    def _news(self, visitor: Visitor, state: PageState) -> list[Json]:
        before, self._sent = self._sent, state.now()
        changed = {k: v for k, v in self._sent.items() if k not in before or before[k] != v}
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
        if line.about is events.Moved:
            return {"id": number, "kind": "move", "text": line.text}
        return {"id": number, "kind": "note", "text": line.worded.message}

    async def _read(self, visitor: Visitor) -> None:
        while True:
            frame = await self._caller.recv()
            if not self._throttle.allows():
                self.dismiss(Refusal(PageError.TOO_FAST))
            if self._dismissed.done():
                return
            await self._send(await self._reply(frame, visitor))
            await asyncio.sleep(0)  # Frames that are waiting would else keep other pages out.

    async def _reply(self, frame: str | bytes, visitor: Visitor) -> Json:
        reply: Json = {"type": "reply", "id": requests.id_of(frame)}
        visitor.viewer.language = language()
        try:
            request = requests.read(frame)
            if isinstance(request, requests.PingRequest):
                return _BEAT
            answer = await self._requests.obey(request, visitor, self._caller.address)
        except Refusal as refused:
            if refused.code is ScreenError.NAME_TAKEN:
                reply["claimable"] = bool(self._guests.named(refused.details["name"]))
            players = visitor.viewer.player_names()
            message = codes.worded(refused.code, refused.details, players).message
            return {**reply, "ok": False, "code": codes.public_code(refused), "message": message}
        visitor.wake()
        return {**reply, "ok": True, **answer}

    async def _send(self, message: Json) -> None:
        """Raises `TimeoutError` for a page that does not read."""
        self._beat_due = asyncio.get_running_loop().time() + limits.BEAT_SECONDS
        async with asyncio.timeout(limits.SEND_SECONDS):
            await self._caller.send(msgspec.json.encode(message), text=True)
