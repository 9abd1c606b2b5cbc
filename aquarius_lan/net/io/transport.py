"""Links: one for each key, over whichever connections exist, whoever opened them.

A connection can go half-dead without a word, as when a lid closes or an address changes. So a
silent link is dialled afresh while the old connection stays, and the one that proves alive is
used. Nothing waits for TCP to give up, or to come back from its back-off.
"""

from __future__ import annotations

import asyncio
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import zmq

from aquarius_lan.fair.keys import Identity, can_seal_to
from aquarius_lan.net import limits
from aquarius_lan.net.io.connection import Connection
from aquarius_lan.net.io.curve import Curve
from aquarius_lan.net.io.dialler import Dialler
from aquarius_lan.net.io.gate import Gate, least_missed

SWEEP_SECONDS = 0.25
PING_SECONDS = 0.6
"""Of our own silence on a link, before an empty message is sent."""
STALE_SECONDS = 1.4
DEAD_SECONDS = 6.0
CURVE_SECONDS = 4.0
HANDSHAKE_SECONDS = 10.0
"""For a link to pass the table's handshake."""
CONNECTIONS_PER_LINK = 3
CONNECTIONS = 100
"""In all. Each has three sockets, and on Windows the loop can watch 512, with the dialler's, the
gate's and zeroconf's."""
_DIALLED_STRANGERS = 24
_FILES = 2048


class Listener(Protocol):
    def linked(self, link: bytes) -> None: ...
    def unlinked(self, link: bytes) -> None: ...
    def received(self, link: bytes, data: bytes) -> None: ...


@dataclass
class _Link:
    connections: list[Connection]
    """Sending uses the last."""
    kept: bool = False


class Transport:
    def __init__(
        self,
        identity: Identity,
        interface: str | None,
        listener: Listener,
        port: socket.socket | None = None,
    ) -> None:
        """`port` is a listening socket, which this takes over."""
        _allow_files()
        self._loop = asyncio.get_running_loop()
        self._listener = listener
        self._curve = Curve(identity)
        self._links: dict[bytes, _Link] = {}
        self._connections: dict[Connection, None] = {}
        self._none_left = asyncio.Event()
        self._strangers = asyncio.Semaphore(_DIALLED_STRANGERS)
        self.offline = False
        self.dialler = Dialler(interface, self._needs, self._shake_hands)
        self._gate = None if port is None else Gate(port, self._curve.key, self._admit)
        self._timer = self._loop.call_later(SWEEP_SECONDS, self._sweep)

    @property
    def alone(self) -> bool:
        return not any(link.kept for link in self._links.values())

    def host_of(self, key: bytes) -> str:
        return self._links[key].connections[-1].host

    def dial(self, key: bytes, addresses: tuple[str, ...]) -> None:
        # libzmq aborts the process on a server key of small order.
        if key != self._curve.key and len(key) == 32 and can_seal_to(key):
            self.dialler.want(key, addresses)

    def send(self, key: bytes, data: bytes) -> None:
        if link := self._links.get(key):
            link.connections[-1].send(data)

    def keep(self, key: bytes) -> None:
        if link := self._links.get(key):
            link.kept = True
            self.dialler.friends.add(key)
            for connection in link.connections:
                connection.trust()

    def drop(self, key: bytes) -> None:
        self.dialler.forget(key)
        self._unlink(key)

    def set_offline(self, offline: bool) -> None:
        """Hang up on everyone and take no calls, or dial them all again."""
        self.offline = offline
        self.dialler.hurry()
        if offline:
            for key in list(self._links):
                self._unlink(key)
            for connection in list(self._connections):
                connection.leave()

    def moved(self, hosts: set[str]) -> None:
        """This laptop now has these addresses. A connection from any other is dead."""
        self.dialler.hurry()
        for connection in list(self._connections):
            if connection.own_host not in hosts and connection.own_host != connection.host:
                connection.close()

    async def close(self) -> None:
        self._timer.cancel()
        if self._gate is not None:
            self._gate.close()
        self.set_offline(True)
        try:
            await self.dialler.close()
            if self._connections:
                self._none_left.clear()
                await self._none_left.wait()
        finally:
            for connection in list(self._connections):
                connection.close()
            self._curve.close()

    def arrived(self, connection: Connection, key: bytes, data: bytes) -> None:
        if not self._carries(connection):
            # Of a laptop's many addresses, the first to answer wins. It hears of no other.
            if connection.outgoing and not self._needs(key):
                connection.close()
                return
            self._attach(connection, key)
        if data:
            self._listener.received(key, data)

    def lost(self, connection: Connection) -> None:
        del self._connections[connection]
        if not self._connections:
            self._none_left.set()
        if connection.key is not None and self._carries(connection):
            connections = self._links[connection.key].connections
            connections.remove(connection)
            if not connections:
                self._unlink(connection.key)

    def _carries(self, connection: Connection) -> bool:
        link = self._links.get(connection.key or b"")
        return link is not None and connection in link.connections

    def _needs(self, key: bytes) -> bool:
        link = self._links.get(key)
        fresh = self._loop.time() - STALE_SECONDS
        return not self.offline and not (link and any(c.heard > fresh for c in link.connections))

    def _attach(self, connection: Connection, key: bytes) -> None:
        if connection.outgoing:
            connection.send(b"")
        link = self._links.get(key)
        if link is None:
            self._links[key] = _Link([connection])
            self._listener.linked(key)
            return
        if link.kept:
            connection.trust()
        # The newest has just proved alive. But when both ends dialled at once they must settle
        # on the same connection, and take the one that the lower key opened.
        used = link.connections[-1]
        crossed = used.outgoing != connection.outgoing and used.opened > connection.opened - 1
        stays = crossed and used.outgoing == (self._curve.key < key)
        link.connections.insert(len(link.connections) - stays, connection)
        if len(link.connections) > CONNECTIONS_PER_LINK:
            link.connections[0].close()

    def _unlink(self, key: bytes) -> None:
        if link := self._links.pop(key, None):
            for connection in link.connections:
                connection.leave()
            self._listener.unlinked(key)

    def _adopt(self, outer: socket.socket, dialled: bytes | None) -> Connection | None:
        if len(self._connections) >= CONNECTIONS:
            in_use = {link.connections[-1] for link in self._links.values() if link.kept}
            min(self._connections, key=in_use.__contains__).close()
        if not self.offline:
            with suppress(OSError, zmq.ZMQError):
                connection = Connection(self._curve, outer, dialled, self)
                self._connections[connection] = None
                return connection
        outer.close()
        return None

    def _admit(self, outer: socket.socket) -> None:
        self._adopt(outer, None)
        strangers = {c: c.host for c in self._connections if not c.outgoing and not c.trusted}
        if len(strangers) > limits.HANDSHAKES:
            least_missed(strangers).close()

    async def _shake_hands(self, key: bytes, outer: socket.socket) -> bool:
        """Whether this dialled socket became a kept link."""
        turn = asyncio.Semaphore() if key in self.dialler.friends else self._strangers
        try:
            await turn.acquire()
        except asyncio.CancelledError:
            outer.close()
            raise
        connection = self._adopt(outer, key)
        try:
            if connection is not None:
                await connection.decided.wait()
            return connection is not None and connection.trusted
        finally:
            turn.release()
            # The key was dropped in mid-handshake, and must not come back through this.
            if connection is not None and not self._carries(connection):
                connection.leave()

    def _sweep(self) -> None:
        self._timer = self._loop.call_later(SWEEP_SECONDS, self._sweep)
        now = self._loop.time()
        for connection in list(self._connections):
            patience = HANDSHAKE_SECONDS if self._carries(connection) else CURVE_SECONDS
            overdue = not connection.trusted and now - connection.opened > patience
            if overdue or now - connection.heard > DEAD_SECONDS:
                connection.close()
            else:
                connection.check()
        for link in self._links.values():
            if now - link.connections[-1].heard > STALE_SECONDS:
                link.connections.sort(key=lambda connection: connection.heard)
            if now - link.connections[-1].spoke > PING_SECONDS:
                link.connections[-1].send(b"")
        self.dialler.poll()


def _allow_files() -> None:
    """A connection takes four or five descriptors, and macOS allows a process 256 at first."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _FILES if hard == resource.RLIM_INFINITY else min(_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
