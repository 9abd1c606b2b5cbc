"""A solo table that has invited browsers, in this process, and a fuzzer's way into it."""

from __future__ import annotations

import asyncio
import json
import logging
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any, Self
from unittest import mock
from urllib.parse import urlsplit

from aquarius_lan import loop
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.wire import digest
from aquarius_lan.net.api.options import Options
from aquarius_lan.runtime.session import Session
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.web.live import limits
from aquarius_lan.ui.web.live.site import Reach, Site
from harness.phone import PATIENCE, PageChannel, Phone, dial, until

LOOPBACK = "127.0.0.1"


class Served(logging.Handler):
    """A bot plays the laptop's own seat, as beside `--json`.

    Any fault of the server is raised at the end.
    """

    def __init__(self, rules: str = "arena", chain: int = 7, auto: str | None = "easy") -> None:
        super().__init__(logging.ERROR)
        rule_set = replace(RULE_SETS[rules], chain=chain)
        self._options = Options(
            "friday",
            (Seat("Olga"),),
            "Olga",
            {"rules": rule_set},
            solo=True,
            invites=True,
            auto=bool(auto),
            keys={"olga": digest("test-person", b"Olga")},
        )
        self._auto = auto
        self.hosts = (LOOPBACK,)
        self.link = ""
        self._up = threading.Event()
        self._thread = threading.Thread(target=lambda: loop.run(self._run()), daemon=True)
        self.faults: list[object] = []
        self.phones: list[Phone] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.faults.append(self.format(record))

    async def _run(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._loop.set_exception_handler(lambda _loop, fault: self.faults.append(fault))
        autoplay = AutoplayOptions("easy", self._auto, pace=0, passes=False)
        self.hub = Hub(lambda listener: Session(self._options, None, listener), autoplay)
        self.operator = Viewer(self.hub, operator=True)
        self.operator.on_change = self._changed
        reach = Reach(lambda: self.hosts, LOOPBACK)
        self.hub.invitations.build = lambda: Site(self.hub, reach, self._options)
        self.hub.invitations.on_start = self._invite
        await self.operator.run()

    def _invite(self) -> None:
        self.operator.do("invite")
        self.link = self.operator.snapshot().web or ""

    def _changed(self) -> None:
        if self.link:
            self._up.set()

    def __enter__(self) -> Self:
        logging.getLogger("aquarius_lan.ui").addHandler(self)
        self._thread.start()
        assert self._up.wait(PATIENCE)
        return self

    def __exit__(self, *error: object) -> None:
        if self._thread.is_alive():
            self.call(self.operator.quit)
        self._thread.join(PATIENCE)
        logging.getLogger("aquarius_lan.ui").removeHandler(self)
        assert not self._thread.is_alive() and not self.faults, self.faults

    def wait_until_closed(self) -> None:
        self._thread.join(PATIENCE)

    def call(self, job: Callable[..., Any], *arguments: object) -> Any:
        async def run() -> Any:
            return job(*arguments)

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result(PATIENCE)

    def type(self, line: str) -> None:
        self.call(self.operator.submit, line)

    def phone(self, token: str | None = None, **hello: object) -> Phone:
        self.phones.append(Phone(self.link, token, **hello))
        return self.phones[-1]

    def start(self, *guests: Phone) -> None:
        """Everybody says ready, and the game begins."""
        count = len(self.call(self.operator.snapshot).lobby.players)
        self.type("ready")
        for guest in guests:
            guest.wait(lambda guest=guest: len(guest["lobby"]["players"]) == count)
            guest.type("ready")
        for guest in guests:
            guest.wait(lambda guest=guest: guest["hand"] and not guest["end"])


class BrowserTarget:
    """The first byte says what the input is.

    `{` starts a seated guest's request. After `!` comes a new channel's first message, which is
    sealed properly. After `>` comes the body of a POST to a new channel, in which each `$S` is the
    next properly sealed line. Anything else goes out as HTTP. `$H` stands for the link's host, `$C`
    for the name of a new channel, and `$G` and `$N` for the turn.
    """

    def __init__(self, served: Served) -> None:
        self._served = served
        self._unlimited = mock.patch.object(limits.BrowserLimiter, "allows", return_value=True)
        self._guest = served.phone().join("Ada")
        self._other = served.phone().join("Tobin")
        served.start(self._guest, self._other)
        guest, other = self._guest, self._other
        while until(lambda: next((p for p in (guest, other) if p["legal"]), None)) is other:
            other.move()

    def examples(self) -> list[bytes]:
        turn = '"game": "$G", "number": $N'
        moves = (
            '{"do": "place", "card": "E|A", "at": [0, 1]}',
            '{"do": "move", "from": [0, 0], "card": "F", "at": [1, 0], "wild": true}',
            '{"do": "trade-goals", "with": "Tobin"}',
        )
        lines = ("quit", "bot hard", "export x.html", "moves 1", "invite off", "skip Tobin", "log")
        requests = [
            *(f'"do": "{do}", {turn}, "move": {m}' for do in ("play", "preview") for m in moves),
            *(f'"do": "type", "line": "{line}"' for line in (*lines, "name X", "give Tobin")),
            f'"do": "lift", {turn}, "from": [0, 0]',
            '"do": "say", "text": "<b>hi</b>"',
            '"do": "verb", "verb": "clock", "arguments": [30]',
            '"do": "verb", "verb": "sit", "arguments": ["out", "Ada"]',
            '"do": "verb", "verb": "name", "arguments": [null, 1.5, true]',
            '"do": "join", "name": "Wren"',
            '"do": "claim", "name": "Tobin"',
            '"do": "verb", "verb": "take", "arguments": ["Ada"]',
            '"do": "saw_goal"',
        ]
        channels = [
            '!{"do":"hello","token":null,"language":"cs","screen":true}',
            f'!{{"do":"hello","token":"{"a" * 64}","once":"{"D" * 43}"}}',
            '!{"do":"hello","file":"$G.html"}',
            ">$S",
            ">$S\n$S\n$S",
        ]
        post = "POST /channel HTTP/1.1\r\nHost: $H\r\nOrigin: http://$H\r\n"
        heads = [
            "GET / HTTP/1.1\r\nHost: $H\r\nAccept-Encoding: gzip\r\nIf-None-Match: x\r\n\r\n",
            "GET /texts.json?lang=cs HTTP/1.1\r\nHost: $H\r\nAccept-Language: uk;q=1\r\n\r\n",
            "GET /channel HTTP/1.1\r\nHost: $H\r\n\r\n",
            f"{post}Content-Length: 114\r\n\r\n$C\n{'B' * 43}=\n{'A' * 22}==",
            f"{post}Content-Type: multipart/form-data\r\nTransfer-Encoding: chunked\r\n\r\n"
            "2c\r\n$C\r\n0\r\n\r\n",
        ]
        texts = [*(f'{{"id": 1, {request}}}' for request in requests), *channels, *heads]
        return [text.encode("latin-1") for text in texts]

    def __call__(self, data: bytes) -> None:
        url, game = urlsplit(self._served.link), self._guest["game"]
        fields = {b"$H": url.netloc, b"$G": game["id"], b"$N": game["number"]}
        for mark, value in fields.items():
            data = data.replace(mark, str(value).encode())
        with self._unlimited:
            if data.startswith(b"{"):
                self._request(data[: limits.REQUEST_BYTES])
            else:
                with closing(PageChannel(self._served.link)) as channel:
                    if data.startswith((b"!", b">")):
                        self._post(channel, data)
                    else:
                        self._http(data.replace(b"$C", channel.name))
        assert not self._served.faults, self._served.faults
        assert not self._other.closed and self._other["me"]["joined"]
        assert self._served.call(self._served.operator.snapshot).web == self._served.link

    def _request(self, data: bytes) -> None:
        guest = self._guest
        guest.frames.clear()
        guest.channel.send(data)
        answer = guest.wait(lambda: guest.all("reply") or guest.all("beat"))[0]
        assert answer.get("ok", True) or (answer["code"] and answer["message"]), json.dumps(answer)

    def _post(self, channel: PageChannel, data: bytes) -> None:
        if data.startswith(b"!"):
            hello = data[1 : limits.REQUEST_BYTES]
            assert channel.send(hello) == 204
            assert not hello.strip(b" ") or next(iter(channel))["type"] in ("welcome", "bye")
            return
        parts = data[1:].split(b"$S", 20)
        sealed = [channel.seal.close(b'{"do":"hello"}') for _ in parts[1:]]
        body = b"".join(part + line for part, line in zip(parts, [*sealed, b""], strict=True))
        whole = bool(sealed) and body == b"\n".join(sealed)
        assert channel.post(body) == (204 if whole else 404)

    def _http(self, data: bytes) -> None:
        answer = b""
        with dial(self._served.link) as caller, suppress(OSError):
            caller.sendall(data)
            caller.shutdown(socket.SHUT_WR)
            # A stream rightly stays open, for the page's first message.
            while b"text/event-stream" not in answer and (more := caller.recv(1 << 16)):
                answer += more
        assert not answer or answer.startswith((b"HTTP/1.1 1", b"HTTP/1.1 2", *_REFUSALS)), answer


_REFUSALS = (b"HTTP/1.1 3", b"HTTP/1.1 4")
