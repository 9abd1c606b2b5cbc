"""Listens, hands out the page's files, and carries each page's channel by plain requests.

`GET /channel` is an event stream of the laptop's lines, and the page posts its own to the same
path, one request at a time. Nothing that is served outside a channel tells of the table.
"""

from __future__ import annotations

import asyncio
import logging
import socket
import sys
from collections import Counter
from collections.abc import Callable, Coroutine, Iterable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from types import TracebackType
from typing import Any, cast

from tornado.http1connection import HTTP1Connection, HTTP1ServerConnection
from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream, StreamClosedError
from tornado.web import Application, HTTPError, RequestHandler

from aquarius_lan.net.api.address import Address
from aquarius_lan.ui.control.tasks import until_first
from aquarius_lan.ui.i18n import _, browser_language, speaking
from aquarius_lan.ui.web.live import assets, limits, links
from aquarius_lan.ui.web.live.channel import Channel

LOOPBACK = "127.0.0.1"

_log = logging.getLogger(__name__)
# The library would print what strangers send over the console.
logging.getLogger("tornado").addHandler(logging.NullHandler())
logging.getLogger("tornado").propagate = False


def listen(host: str, port: int) -> socket.socket:
    """Raises `OSError`. A restart gets its port back at once, and no other program can share it."""
    both = not host and socket.has_dualstack_ipv6()
    listener = socket.socket(socket.AF_INET6 if both or ":" in host else socket.AF_INET)
    try:
        if both:
            listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        if sys.platform == "win32":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener


@dataclass
class _Caller:
    """One TCP connection."""

    address: str
    own: Address
    channel: Channel | None = None

    @property
    def is_page(self) -> bool:
        return self.channel is not None and self.channel.proven


class Server(HTTPServer):
    """The library alone would take any number of connections."""

    def initialize(  # type: ignore[override]
        self,
        secret: str,
        converse: Callable[[Channel], Coroutine[None, None, None]],
        answer: Callable[[str], bytes | None],
    ) -> None:
        self.secret = secret
        self.converse = converse
        self.answer = answer
        self.callers: dict[IOStream, _Caller] = {}
        """The one that has been quiet for longest is first."""
        self.requests = limits.BrowserLimiter(limits.HTTP)
        ours = {"server": self}
        super().initialize(
            Application(
                [
                    ("/channel", _ChannelHandler, ours),
                    ("/onward/([0-9a-f]{64})", _OnwardHandler, ours),
                ],
                default_handler_class=_AssetHandler,
                default_handler_args=ours,
                log_function=lambda _handler: None,
            ),
            max_header_size=limits.HEAD_BYTES,
            max_body_size=limits.BODY_BYTES,
            max_buffer_size=limits.UNPARSED_BYTES,
            idle_connection_timeout=limits.OPEN_SECONDS,
            body_timeout=limits.OPEN_SECONDS,
        )

    async def serve(self, listener: socket.socket) -> None:
        """Until it is cancelled. Then it hangs up on everybody."""
        listener.setblocking(False)
        self.add_socket(listener)
        try:
            await asyncio.Future()
        finally:
            self.stop()
            await self.close_all_connections()

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self.callers[stream] = _Caller(address[0], Address.of(*stream.socket.getsockname()[:2]))
        super().handle_stream(stream, address)
        counts = Counter(caller.address for caller in self.callers.values())
        if (
            counts.total() > limits.CONNECTIONS
            or counts[address[0]] > limits.CONNECTIONS_PER_ADDRESS
        ):
            # The oldest idler of the greediest address goes, so that idlers lock nobody out.
            idlers = (one for one, caller in self.callers.items() if not caller.is_page)
            idler = max(idlers, key=lambda one: counts[self.callers[one].address])
            del self.callers[idler]
            idler.close()

    def on_close(self, server_conn: object) -> None:
        super().on_close(server_conn)
        self.callers.pop(cast(HTTP1ServerConnection, server_conn).stream, None)

    def has_room_for_a_page(self, address: str) -> bool:
        pages = [caller.address for caller in self.callers.values() if caller.is_page]
        return len(pages) < limits.PAGES and pages.count(address) < limits.PAGES_PER_ADDRESS

    def channel(self, name: bytes, address: str) -> Channel | None:
        """Anyone can overhear a channel's name, so only the address that opened it can use it."""
        channels = (one.channel for one in self.callers.values() if one.address == address)
        return next((channel for channel in channels if channel and channel.name == name), None)


class _Handler(RequestHandler):
    for_other_pages = False

    def initialize(self, server: Server) -> None:
        self.server = server
        self.stream = cast(HTTP1Connection, self.request.connection).stream
        asked = [wish.decode("latin-1") for wish in self.request.query_arguments.get("lang", ())]
        self.language = browser_language(
            [*asked, *self.request.headers.get_list("Accept-Language")]
        )

    def set_default_headers(self) -> None:
        """Few, since a page is some forty small files. None of them is private."""
        self.clear_header("Server")
        self.clear_header("Date")
        self.clear_header("Content-Type")
        self.set_header("Cache-Control", "no-cache")
        self.set_header("X-Content-Type-Options", "nosniff")

    def prepare(self) -> None:
        if self.stream not in self.server.callers:  # It has been dropped meanwhile.
            raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS)
        self.caller = self.server.callers[self.stream] = self.server.callers.pop(self.stream)
        hosts, origins = map(self.request.headers.get_list, ("Host", "Origin"))
        # Under any other name, a foreign site that points it here could read the answers.
        if len(hosts) != 1 or hosts[0] not in _own_names(self.caller.own):
            raise HTTPError(HTTPStatus.MISDIRECTED_REQUEST)
        own = origins == [f"http://{hosts[0]}"]
        if not own and (self.request.method == "POST" or (origins and not self.for_other_pages)):
            raise HTTPError(HTTPStatus.FORBIDDEN)

    def spend(self) -> None:
        if not self.server.requests.allows(self.caller.address):
            raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS)

    def write_error(self, status_code: int, **_details: Any) -> None:
        if status_code == HTTPStatus.TOO_MANY_REQUESTS:
            self.set_header("Retry-After", "5")
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        # The library refuses a malformed form before it has made the handler whole.
        with speaking(getattr(self, "language", "en")):
            self.finish(f"{_why(status_code)}\n")

    def log_exception(
        self,
        typ: type[BaseException] | None,
        value: BaseException | None,
        tb: TracebackType | None,
    ) -> None:
        """A fault of ours costs one page its connection, and never the table its game."""
        if not isinstance(value, HTTPError):
            _log.error("a browser's request failed", exc_info=value)


class _AssetHandler(_Handler):
    def get(self) -> None:
        self.spend()
        if (asset := assets.find(self.request.path, self.language)) is None:
            if (target := links.mended(self.request.path)) is None:
                raise HTTPError(HTTPStatus.NOT_FOUND)
            self.redirect(target)
            return
        self.set_header("Content-Type", asset.kind)
        if asset.policy:
            self.set_header("Content-Security-Policy", asset.policy)
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(asset.packed)
        else:
            self.write(asset.unpacked())

    def compute_etag(self) -> str | None:
        """It differs by language and encoding, and a browser asks each time whether it holds."""
        tag = super().compute_etag()
        return tag and f'{tag[:17]}"'


class _OnwardHandler(_Handler):
    """The page of another laptop asks whether its guest is here now. See `onward`."""

    for_other_pages = True

    def get(self, question: str) -> None:
        self.spend()
        self.set_header("Access-Control-Allow-Origin", "*")
        self.set_header("Cache-Control", "no-store")
        self.set_header("Content-Type", "text/plain")
        self.write(self.server.answer(question) or b"")


class _ChannelHandler(_Handler):
    _channel: Channel | None = None

    async def get(self) -> None:
        self.spend()
        address = self.caller.address
        if not self.server.has_room_for_a_page(address):
            raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS)
        channel = Channel(self.server.secret, address, self.language, self._write)
        self._channel = self.caller.channel = channel
        self.set_header("Content-Type", "text/event-stream")
        self.set_header("Cache-Control", "no-store")
        # Else the second of two small messages waits for the first to be acknowledged.
        self.stream.set_nodelay(True)
        try:
            with suppress(StreamClosedError, TimeoutError):
                await self._write(channel.name)
                await until_first(
                    channel.until_ended(), channel.watch(), self.server.converse(channel)
                )
        finally:
            channel.end()
            self.finish()  # A browser may drop the last words of a stream that breaks off.
            self.stream.close()

    def post(self) -> None:
        """The first line names the channel. An open page has limits of its own."""
        name, _newline, lines = self.request.body.partition(b"\n")
        channel = self.server.channel(name, self.caller.address)
        if channel is None or channel.ended:
            self.spend()
            raise HTTPError(HTTPStatus.GONE)
        if not channel.proven and not self.server.has_room_for_a_page(channel.address):
            channel.end()
            raise HTTPError(HTTPStatus.TOO_MANY_REQUESTS)
        channel.take(lines)
        if channel.ended:
            raise HTTPError(HTTPStatus.BAD_REQUEST if channel.proven else HTTPStatus.NOT_FOUND)
        self.set_status(HTTPStatus.NO_CONTENT)

    def on_connection_close(self) -> None:
        if self._channel:
            self._channel.end()

    async def _write(self, *lines: bytes) -> None:
        self.write(b"".join(b"data:%b\n\n" % line for line in lines))
        await asyncio.shield(self.flush())  # The library cannot bear its future being cancelled.


def _own_names(own: Address) -> Iterable[str]:
    for name in (str(own), f"localhost:{own.port}") if own.host.is_loopback else (str(own),):
        yield name.removesuffix(":80")


def _why(status: int) -> str:
    match status:
        case HTTPStatus.NOT_FOUND | HTTPStatus.GONE:
            return _("This link is wrong or has expired. Scan the code on the laptop again.")
        case HTTPStatus.MISDIRECTED_REQUEST:
            return _("Use the invitation's own address.")
        case HTTPStatus.FORBIDDEN:
            return _("Only the table's own page may ask that.")
        case HTTPStatus.TOO_MANY_REQUESTS:
            return _("Too many requests. Wait a moment.")
        case HTTPStatus.BAD_REQUEST | HTTPStatus.METHOD_NOT_ALLOWED:
            return _("That is not a well-formed request.")
        case _:
            return HTTPStatus(status).phrase
