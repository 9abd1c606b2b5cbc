"""A browser's part of the wire, without a browser. It keeps every frame that it gets."""

from __future__ import annotations

import base64
import itertools
import json
import re
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.parse import urlsplit

from aquarius_lan.ui.web.live.sealing import KeyExchange

Json = dict[str, Any]
PATIENCE = 90
LINK = re.compile(r"http://\S+/#\w{16}")


def until(condition: Callable[[], Any]) -> Any:
    deadline = time.monotonic() + PATIENCE
    while not (met := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return met


def request(link: str, name: str = "", body: bytes | None = None, **headers: str) -> bytes:
    """A GET as a browser would make it, or with a `body` a POST."""
    host = urlsplit(link).netloc
    fields = {"Host": host, "Connection": "close"}
    if body is not None:
        fields |= {"Origin": f"http://{host}", "Content-Length": str(len(body))}
    fields |= {key.replace("_", "-"): text for key, text in headers.items()}
    first = f"{'GET' if body is None else 'POST'} /{name} HTTP/1.1"
    lines = [first, *(f"{key}: {text}" for key, text in fields.items() if text), "", ""]
    return "\r\n".join(lines).encode() + (body or b"")


def fetch(
    link: str, name: str = "", body: bytes | None = None, **headers: str
) -> tuple[int, dict[str, str], bytes]:
    """The status, headers and body of the answer to a `request`."""
    answer = exchange(link, request(link, name, body, **headers))
    if not answer:
        raise ConnectionError("The laptop hung up.")
    head, _, content = answer.partition(b"\r\n\r\n")
    status, *answered = head.decode().split("\r\n")
    return int(status.split()[1]), dict(line.split(": ", 1) for line in answered), content


def dial(link: str) -> socket.socket:
    url = urlsplit(link)
    return socket.create_connection((url.hostname, url.port or 80), PATIENCE)


def exchange(link: str, request: bytes) -> bytes:
    """Send any bytes, and read until the server hangs up."""
    answer = b""
    with dial(link) as caller, suppress(ConnectionError):
        caller.sendall(request)
        while more := caller.recv(1 << 16):
            answer += more
    return answer


class PageChannel:
    """A page's end of the sealed channel. Raises `ConnectionError` if the laptop refuses it."""

    def __init__(self, link: str) -> None:
        self.link = link
        self.socket = dial(link)
        self.socket.sendall(request(link, "channel"))
        self._stream = HTTPResponse(self.socket)
        self._stream.begin()
        if self._stream.status != 200:
            raise ConnectionError(f"status {self._stream.status}")
        self.socket.settimeout(None)
        self.name = next(self.lines())
        handshake = KeyExchange()
        self.seal = handshake.seal(self.name, urlsplit(link).fragment.split("#")[0], as_page=True)
        self._unsent = [handshake.line]
        self._one_at_a_time = threading.Lock()

    def lines(self) -> Iterator[bytes]:
        """As they come, still sealed, until the laptop hangs up."""
        with suppress(OSError, HTTPException):
            while (line := self._stream.readline()).endswith(b"\n"):
                if line.strip():
                    yield line.removeprefix(b"data:").strip()

    def __iter__(self) -> Iterator[Json]:
        """The laptop's messages. Its beats are answered meanwhile."""
        for line in self.lines():
            if message := self.seal.open(line):
                yield json.loads(message)
            else:
                self.send(b"")

    def post(self, *lines: bytes) -> int:
        """Posts lines as they are, and returns the status, or 0 if the laptop is gone."""
        body, self._unsent = b"\n".join([self.name, *self._unsent, *lines]), []
        try:
            return fetch(self.link, "channel", body)[0]
        except OSError:
            return 0

    def send(self, message: str | bytes) -> int:
        with self._one_at_a_time:
            return self.post(
                self.seal.close(message.encode() if isinstance(message, str) else message)
            )

    def close(self) -> None:
        with suppress(OSError):
            self.socket.shutdown(socket.SHUT_RDWR)
        self._stream.close()
        self.socket.close()


def download(link: str, name: str, language: str | None = None) -> bytes | None:
    """A record, a replay or the standings, if the laptop has one of that name."""
    channel = PageChannel(link)
    channel.send(json.dumps({"do": "hello", "file": name, "language": language}))
    parts = [base64.b64decode(part["data"]) for part in channel if part["type"] == "part"]
    channel.close()
    return b"".join(parts) or None


def first_move(legal: Json) -> Json | None:
    """Any card that can be laid; else any action that needs no second request."""
    for face, options in legal["place"].items():
        return {"do": "place", "card": face, "at": options[0][:2]}
    moves = [other["move"] for other in legal["others"]]
    moves += [{"do": "zap", "at": option[:2]} for option in legal["zap"]]
    for move in moves:
        if move["do"] == "pass":
            return None  # It is made for the guest.
        return {**move, "wild": legal["actions"][move["do"]][0]}
    return {"do": "move"}


class Phone:
    def __init__(self, link: str, token: str | None = None, **hello: object) -> None:
        self.link = link
        self.token = token
        self.state: Json = {}
        self.frames: list[Json] = []
        self.arrivals: list[float] = []
        """When each frame came, in Unix seconds."""
        self.closed = False
        self._ids = itertools.count(1)
        self._news = threading.Condition()
        self.channel = PageChannel(link)
        once = link.partition("#referral=")[2] or None
        status = self.channel.send(
            json.dumps({"do": "hello", "token": token, "once": once, **hello})
        )
        if status != 204:
            self.channel.close()
            raise ConnectionError(f"status {status}")
        threading.Thread(target=self._read, daemon=True).start()
        self.wait(lambda: self.state or self.closed)

    def _read(self) -> None:
        with closing(self.channel):
            for frame in self.channel:
                with self._news:
                    self.arrivals.append(time.time())
                    self.frames.append(frame)
                    if frame["type"] == "state":
                        for name in frame.keys() - {"type"}:
                            if frame[name]:  # It may have only the fields that have changed.
                                frame[name] = (self.state.get(name) or {}) | frame[name]
                        self.state = self.state | frame
                    elif frame["type"] == "welcome":
                        self.token = frame["token"]
                    self._news.notify_all()
        with self._news:
            self.closed = True
            self._news.notify_all()

    def __getitem__(self, section: str) -> Any:
        return self.state[section]

    def all(self, kind: str) -> list[Json]:
        return [frame for frame in self.frames if frame["type"] == kind]

    @property
    def lines(self) -> list[str]:
        return [line["text"] for frame in self.all("lines") for line in frame["lines"]]

    def wait(self, condition: Callable[[], Any]) -> Any:
        with self._news:
            self._news.wait_for(lambda: condition() or self.closed, PATIENCE)
            met = condition()
        assert met, f"closed: {self.closed}, {self.lines[-5:]}, {self.frames[-2:]}"
        return met

    def ask(self, do: str, **fields: object) -> Json:
        number = next(self._ids)
        self.channel.send(json.dumps({"id": number, "do": do, **fields}))
        reply: Json = self.wait(lambda: [r for r in self.all("reply") if r["id"] == number])[0]
        return reply

    def do(self, do: str, **fields: object) -> Json:
        reply = self.ask(do, **fields)
        assert reply["ok"], reply
        return reply

    def join(self, name: str) -> Phone:
        self.do("join", name=name)
        self.wait(lambda: self["me"]["joined"])
        return self

    def type(self, line: str) -> Json:
        return self.do("type", line=line)

    def move(self) -> None:
        """Waits for the turn, and plays it."""
        legal = self.wait(lambda: self["legal"])
        turn, move = {"game": legal["game"], "number": legal["number"]}, first_move(legal)
        if move == {"do": "move"}:
            source = legal["lift"][0]
            face, options = self.do("lift", **turn, **{"from": source})["place"].popitem()
            wild = legal["actions"]["move"][0]
            move = {"do": "move", "from": source, "card": face, "at": options[0][:2], "wild": wild}
        if move:
            self.do("play", **turn, move=move)
        self.wait(lambda: (self["legal"] or {}).get("number") != turn["number"])

    def play_out(self) -> Json:
        """Returns the verdict."""
        self.wait(lambda: self["game"] and not self["end"])
        while not self.wait(lambda: [self["end"]] * bool(self["end"] or self["legal"]))[0]:
            self.move()
        verdict: Json = self.wait(lambda: self["end"]["verdict"])
        return verdict

    def close(self) -> None:
        with suppress(OSError):
            self.channel.socket.shutdown(socket.SHUT_RDWR)
        self.wait(lambda: self.closed)
