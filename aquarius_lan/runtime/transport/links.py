"""Links: one for each key, over whichever connections exist, whoever opened them.

A connection can go half-dead without a word, as when a lid closes or an address changes. So a
silent link is dialled afresh while the old connection stays, and the one that proves alive is
used. Nothing waits for TCP to give up, or to come back from its back-off.

Of several live connections, the end with the lower key chooses one and the other end follows. So
dials that cross need no clock to settle.
"""

from __future__ import annotations

import asyncio
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import zmq

from aquarius_lan.fair.crypto.keys import Identity, can_seal_to
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.runtime.transport.connection import Connection
from aquarius_lan.runtime.transport.curve import Curve
from aquarius_lan.runtime.transport.dialler import Dialler
from aquarius_lan.runtime.transport.interfaces import Interface, scopes_of
from aquarius_lan.runtime.transport.listener import Listener, least_missed

SWEEP_SECONDS = 0.25
PING_SECONDS = 0.6
"""Of our own silence on a link, before an empty message is sent."""
STALE_SECONDS, STALE_TRIPS = 1.4, 2
"""Of silence, before a link is dialled afresh. Each wait is so many seconds plus round trips."""
DEAD_SECONDS, DEAD_TRIPS = 10.0, 16
"""Of silence, before a connection is closed: enough for TCP to send one segment five times.

A closed link ends a deal, so this is no shorter than the deal's own patience with a stall.
"""
HANDSHAKE_SECONDS, HANDSHAKE_TRIPS = timing.HANDSHAKE, 24
"""For a connection to pass CURVE's handshake and the table's."""
CONNECTIONS_PER_LINK = 3
CONNECTIONS = 100
"""In all. Each has three sockets, and on Windows the loop can watch 512, with the dialler's, the
listener's and zeroconf's."""
_DIALLED_STRANGERS = 24
_FILES = 2048


class LinkEvents(Protocol):
    def linked(self, link: bytes) -> None: ...
    def unlinked(self, link: bytes) -> None: ...
    def received(self, link: bytes, data: bytes) -> None: ...


@dataclass
class _Link:
    connections: list[Connection]
    """Sending uses the last."""
    kept: bool = False

    @property
    def stale(self) -> bool:
        return all(one.silent_for(STALE_SECONDS, STALE_TRIPS) for one in self.connections)

    def use(self, connection: Connection) -> None:
        self.connections.remove(connection)
        self.connections.append(connection)

    def measured(self, round_trip: float) -> None:
        """A link that gets worse goes stale and is redialled, and each handshake is a sample."""
        for connection in self.connections:
            connection.expect((connection.round_trip + round_trip) / 2)


class Transport:
    def __init__(
        self,
        identity: Identity,
        interface: str | None,
        events: LinkEvents,
        port: socket.socket | None = None,
    ) -> None:
        """`port` is a listening socket, which this takes over."""
        _allow_files()
        self._loop = asyncio.get_running_loop()
        self._events = events
        self._curve = Curve(identity)
        self._links: dict[bytes, _Link] = {}
        self._connections: dict[Connection, None] = {}
        self._none_left = asyncio.Event()
        self._strangers = asyncio.Semaphore(_DIALLED_STRANGERS)
        self.offline = False
        self.dialler = Dialler(interface, self._needs, self._shake_hands)
        self._listener = None if port is None else Listener(port, self._curve.key, self._admit)
        self._timer = self._loop.call_later(SWEEP_SECONDS, self._sweep)

    @property
    def alone(self) -> bool:
        return not any(link.kept for link in self._links.values())

    def has_met(self, key: bytes) -> bool:
        return key in self._links or key in self.dialler.admitted

    def host_of(self, key: bytes) -> str:
        return str(self._links[key].connections[-1].host)

    def dial(self, key: bytes, addresses: tuple[Address, ...]) -> None:
        # libzmq aborts the process on a server key of small order.
        if key != self._curve.key and len(key) == 32 and can_seal_to(key):
            self.dialler.want(key, addresses)

    def send(self, key: bytes, data: bytes) -> None:
        if link := self._links.get(key):
            link.connections[-1].send(data)

    def keep(self, key: bytes) -> None:
        if link := self._links.get(key):
            link.kept = True
            self.dialler.admitted.add(key)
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
                connection.close_gently()

    def moved(self, found: tuple[Interface, ...]) -> None:
        """This laptop now has these addresses. A connection from any other is dead."""
        hosts = {interface.host for interface in found}
        self.dialler.scopes = scopes_of(found)
        self.dialler.hurry()
        for connection in list(self._connections):
            if connection.own_host not in hosts and connection.own_host != connection.host:
                connection.close()

    async def close(self) -> None:
        self._timer.cancel()
        if self._listener is not None:
            self._listener.close()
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
            connection.expect(connection.round_trip)
            if link := self._links.get(key):
                link.measured(connection.round_trip)
            # Of a laptop's many addresses, the first to answer wins. It hears of no other.
            if connection.outgoing and not self._needs(key):
                connection.close()
                return
            self._attach(connection, key)
        elif key < self._curve.key:
            self._links[key].use(connection)
        if data:
            self._events.received(key, data)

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
        return not self.offline and (link is None or link.stale)

    def _attach(self, connection: Connection, key: bytes) -> None:
        if connection.outgoing:
            connection.send(b"")
        link = self._links.get(key)
        if link is None:
            self._links[key] = _Link([connection])
            self._events.linked(key)
            return
        if link.kept:
            connection.trust()
        link.connections.append(connection)
        if len(link.connections) > CONNECTIONS_PER_LINK:
            link.connections[0].close()

    def _unlink(self, key: bytes) -> None:
        if link := self._links.pop(key, None):
            for connection in link.connections:
                connection.close_gently()
            self._events.unlinked(key)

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
        strangers = {c: str(c.host) for c in self._connections if not c.outgoing and not c.trusted}
        if len(strangers) > limits.HANDSHAKES:
            least_missed(strangers).close()

    async def _shake_hands(self, key: bytes, outer: socket.socket) -> bool:
        """Whether this dialled socket became a kept link."""
        turn = asyncio.Semaphore() if key in self.dialler.admitted else self._strangers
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
                connection.close_gently()

    def _sweep(self) -> None:
        now = self._loop.time()
        late = now - self._timer.when()
        self._timer = self._loop.call_later(SWEEP_SECONDS, self._sweep)
        for connection in list(self._connections):
            if late > SWEEP_SECONDS:
                connection.excuse(late)
            patience = HANDSHAKE_SECONDS + HANDSHAKE_TRIPS * connection.round_trip
            overdue = not connection.trusted and now - connection.opened > patience
            if overdue or connection.silent_for(DEAD_SECONDS, DEAD_TRIPS):
                connection.close()
            else:
                connection.check()
        for link in self._links.values():
            if link.connections[-1].silent_for(STALE_SECONDS, STALE_TRIPS):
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
