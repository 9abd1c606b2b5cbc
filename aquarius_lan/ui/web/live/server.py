"""Listens, and lets through only well-formed requests that have a right link and keep the limits.

Whatever is refused here learns nothing of the table.
"""

from __future__ import annotations

import asyncio
import hmac
import logging
import socket
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from typing import Any, cast
from urllib.parse import parse_qs

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response
from websockets.server import ServerProtocol

from aquarius_lan.net.api.address import Address
from aquarius_lan.ui.i18n import _, browser_language, speaking
from aquarius_lan.ui.web.live import limits
from aquarius_lan.ui.web.live.responses import refused

LOOPBACK = "127.0.0.1"
_SOCKET = "socket"
_CLOSE_SECONDS = 10.0

_log = logging.getLogger(__name__)
# The library's own log would hold links, and through them the secret.
_SILENT = logging.Logger(__name__)
_SILENT.disabled = True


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


@dataclass(frozen=True)
class Visit:
    """A request that has passed."""

    request: Request
    name: str
    """What follows the secret in the path."""
    language: str


class Caller(ServerConnection):
    """One TCP connection. The library alone would take any number, and any amount from each."""

    visit: Visit

    def __init__(self, callers: list[Caller], *args: Any, **settings: Any) -> None:
        super().__init__(*args, **settings)
        self.address = ""
        self.upgraded = False
        self._callers = callers
        self._head: bytes | None = b""
        """None once it has been handed on."""
        self._throttle = limits.BrowserLimiter(limits.BYTES)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # Else the second of two small messages waits for the first to be acknowledged.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.address = (transport.get_extra_info("peername") or [""])[0]
        self._callers.append(self)
        counts = Counter(caller.address for caller in self._callers)
        if (
            len(self._callers) > limits.CONNECTIONS
            or counts[self.address] > limits.CONNECTIONS_PER_ADDRESS
        ):
            # The oldest idler of the greediest address goes, so that idlers lock nobody out.
            idlers = (caller for caller in self._callers if not caller.upgraded)
            max(idlers, key=lambda caller: counts[caller.address]).drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._forget()
        super().connection_lost(exc)

    def drop(self) -> None:
        self._forget()
        self.transport.abort()

    def data_received(self, data: bytes) -> None:
        # Each ping is answered, read or not.
        unread = self.upgraded and self.transport.get_write_buffer_size() > limits.UNREAD_BYTES
        if unread or not self._throttle.allows(amount=len(data)):
            self.drop()
        elif self._head is None:
            super().data_received(data)
        else:
            self._read_head(self._head + data)

    def _read_head(self, head: bytes) -> None:
        """The library would hang up on a malformed request without a word."""
        self._head = head
        end = head.find(b"\r\n\r\n", 0, limits.HEAD_BYTES)
        if not b"GET ".startswith(head[:4]):
            self._refuse(HTTPStatus.METHOD_NOT_ALLOWED, _("Only GET over plain HTTP is served."))
        elif end < 0 and len(head) >= limits.HEAD_BYTES:
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, _("The request is too long."))
        elif end >= 0 or b"\n\n" in head:
            trial = ServerProtocol(logger=_SILENT)
            trial.receive_data(head[: end + 4] if end >= 0 else head)
            if trial.events_received():
                self._head = None
                super().data_received(head)
            else:
                self._refuse(HTTPStatus.BAD_REQUEST, _("That is not a well-formed request."))

    def _refuse(self, status: HTTPStatus, text: str) -> None:
        self.transport.write(refused(status, text).serialize())
        self.transport.close()

    def _forget(self) -> None:
        if self in self._callers:
            self._callers.remove(self)


class Server:
    def __init__(
        self,
        secret: str,
        answer: Callable[[Visit], Awaitable[Response]],
        converse: Callable[[Caller], Awaitable[None]],
    ) -> None:
        self._secret = secret
        self._answer = answer
        self._converse = converse
        self._callers: list[Caller] = []
        self._requests = limits.BrowserLimiter(limits.HTTP)
        self._wrong_links = limits.BrowserLimiter(limits.WRONG_LINKS)

    async def serve(self, listener: socket.socket) -> None:
        """Until it is cancelled. Then it hangs up on everybody."""
        server = await serve(
            self._handle,
            sock=listener,
            process_request=self._check,
            create_connection=cast("type[Caller]", partial(Caller, self._callers)),
            server_header=None,
            compression=None,
            open_timeout=limits.OPEN_SECONDS,
            close_timeout=_CLOSE_SECONDS,
            ping_interval=limits.PING_SECONDS,
            ping_timeout=limits.PING_SECONDS,
            max_size=limits.REQUEST_BYTES,
            logger=_SILENT,
        )
        try:
            await asyncio.Future()
        finally:
            server.server.close()
            for caller in tuple(self._callers):
                caller.drop()

    async def _handle(self, connection: ServerConnection) -> None:
        try:
            await self._converse(cast(Caller, connection))
        except Exception as error:  # noqa: BLE001 - the library would swallow it.
            _report(error)

    async def _check(self, connection: ServerConnection, request: Request) -> Response | None:
        path, _mark, query = request.path.partition("?")
        wishes = [*parse_qs(query).get("lang", ()), *request.headers.get_all("Accept-Language")]
        language = browser_language(wishes)
        try:
            with speaking(language):
                return await self._respond(cast(Caller, connection), request, path, language)
        except Exception as error:
            _report(error)
            raise

    async def _respond(
        self, caller: Caller, request: Request, path: str, language: str
    ) -> Response | None:
        """None lets the socket open."""
        hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
        secret, slash, name = path[1:].partition("/")
        if not self._requests.allows(caller.address):
            return _too_many()
        # Under any other name, a foreign site that points it here could read the answers.
        if len(hosts) != 1 or hosts[0] not in _own_names(Address.of(*caller.local_address[:2])):
            return refused(HTTPStatus.MISDIRECTED_REQUEST, _("Use the invitation's own address."))
        if (origins or name == _SOCKET) and origins != [f"http://{hosts[0]}"]:
            return refused(HTTPStatus.FORBIDDEN, _("Only the table's own page may ask that."))
        if not path.startswith("/") or not hmac.compare_digest(secret, self._secret):
            if not self._wrong_links.allows(caller.address):
                return _too_many()
            text = _("This link is wrong or has expired. Scan the code on the laptop again.")
            return refused(HTTPStatus.NOT_FOUND, text)
        if not slash:
            moved = refused(HTTPStatus.TEMPORARY_REDIRECT, "")
            moved.headers["Location"] = f"/{secret}/"
            return moved
        caller.visit = Visit(request, name, language)
        if name != _SOCKET:
            return await self._answer(caller.visit)
        pages = [other.address for other in self._callers if other.upgraded]
        if len(pages) >= limits.PAGES or pages.count(caller.address) >= limits.PAGES_PER_ADDRESS:
            return _too_many()
        caller.upgraded = True
        return None


def _report(error: Exception) -> None:
    """A fault of ours costs one page its connection, and never the table its game."""
    _log.error("a browser's request failed", exc_info=error)


def _own_names(own: Address) -> Iterable[str]:
    for name in (str(own), f"localhost:{own.port}") if own.host.is_loopback else (str(own),):
        yield name.removesuffix(":80")


def _too_many() -> Response:
    response = refused(HTTPStatus.TOO_MANY_REQUESTS, _("Too many requests. Wait a moment."))
    response.headers["Retry-After"] = "5"
    return response
