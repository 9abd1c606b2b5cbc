"""The laptop's end of one page's sealed channel, whatever carries its lines."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable

import msgspec

from aquarius_lan.ui.web.live import limits
from aquarius_lan.ui.web.live.options import Json
from aquarius_lan.ui.web.live.sealing import KeyExchange, Seal, Unreadable


class Channel:
    def __init__(
        self, secret: str, address: str, language: str, write: Callable[..., Awaitable[None]]
    ) -> None:
        """`write` sends its lines at once, and finishes when the system has taken them."""
        self.address = address
        self.language = language
        """The one that the browser asks for."""
        self._secret = secret
        self._write = write
        self._handshake = KeyExchange()
        self.name = self._handshake.line
        """The laptop's public key, which is the first line that the page gets."""
        self._seal: Seal | None = None
        self._proven = asyncio.Event()
        self._heard = asyncio.Event()
        self._ended = asyncio.Event()
        self._inbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._throttle = limits.BrowserLimiter(limits.BYTES)

    @property
    def proven(self) -> bool:
        """Whether the page has shown that it knows the link's secret."""
        return self._proven.is_set()

    @property
    def ended(self) -> bool:
        return self._ended.is_set()

    def end(self) -> None:
        self._ended.set()

    def take(self, body: bytes) -> None:
        """Takes what a page has posted. Anything wrong in it ends the channel."""
        lines = body.split(b"\n")
        try:
            if self.ended or not self._throttle.allows(amount=len(body)):
                raise Unreadable
            self._seal = self._seal or self._handshake.seal(lines.pop(0), self._secret)
            messages = [self._seal.open(line) for line in lines]
            if not messages or max(map(len, messages)) > limits.REQUEST_BYTES:
                raise Unreadable
        except Unreadable:
            self.end()
            return
        self._proven.set()
        self._heard.set()
        for message in filter(None, messages):
            self._inbox.put_nowait(message)

    async def receive(self) -> bytes:
        return await self._inbox.get()

    async def send(self, *messages: Json) -> None:
        """They travel together. Raises `TimeoutError` for a page that does not read."""
        await self._send(*map(self._sealed, messages))

    def _sealed(self, message: Json | None) -> bytes:
        """None is a beat."""
        assert self._seal and self.proven
        if message is None:
            return self._seal.close(b"")
        hand, moves = (
            len(msgspec.json.encode(message[section])) if message.get(section) else 0
            for section in ("hand", "legal")
        )
        return self._seal.close(msgspec.json.encode(message), hand, moves)

    async def _send(self, *lines: bytes) -> None:
        async with asyncio.timeout(limits.SEND_SECONDS):
            await self._write(*lines)

    async def until_ended(self) -> None:
        await self._ended.wait()

    async def watch(self) -> None:
        """Raises `TimeoutError` once the page is silent. A live one echoes each empty message."""
        while True:
            async with asyncio.timeout(limits.SILENT_SECONDS):
                await self._heard.wait()
            await asyncio.sleep(limits.BEAT_SECONDS)
            self._heard.clear()
            await self._send(self._sealed(None))
