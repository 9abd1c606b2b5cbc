"""Keeps one link to each key, over whichever connections exist and whoever opened them.

A connection can die without any notice, for example when a lid closes or an address changes. So
when a link falls silent we dial it again while keeping the old connection, and use whichever proves
to be alive. We never wait for TCP to give up, or to end a long pause between its retries.

When two laptops dial each other at once, their link has two live connections. The end with the
lower key then chooses one, and the other end uses whichever it last heard on. That settles the
matter without any timer.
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
from aquarius_lan.runtime.transport.datagrams import Datagrams
from aquarius_lan.runtime.transport.dialler import Dialler
from aquarius_lan.runtime.transport.interfaces import Interface, scopes_of
from aquarius_lan.runtime.transport.listener import Listener, least_missed, udp_beside

SWEEP_SECONDS = 0.25
PING_SECONDS = 0.6
"""After sending nothing on a link for this long, we send an empty message to show that we are here.
"""
STALE_SECONDS, STALE_TRIPS = 1.4, 2
"""A link that has been silent for this long is dialled again.

Like the waits below, it is so many seconds plus so many of the link's round trips.
"""
DEAD_SECONDS, DEAD_TRIPS = 10.0, 16
"""A connection that has been silent for this long is closed.

It is enough for TCP to send one segment five times. A closed link also ends a deal, so this must be
no shorter than the time for which a deal is allowed to stall.
"""
HANDSHAKE_SECONDS, HANDSHAKE_TRIPS = timing.HANDSHAKE, 24
"""How long a new connection has to pass both CURVE's handshake and the table's."""
CONNECTIONS_PER_LINK = 3
CONNECTIONS = 100
"""The most connections that are open at once.

Each has three sockets. On Windows the event loop can watch only 512, and that must also cover the
sockets of the dialler, the listener and zeroconf.
"""
_DIALLED_STRANGERS = 24
_FILES = 2048


class LinkEvents(Protocol):
    def linked(self, link: bytes) -> None: ...
    def unlinked(self, link: bytes) -> None: ...
    def received(self, link: bytes, data: bytes) -> None: ...


@dataclass
class _Link:
    connections: list[Connection]
    """The connections to this key. We send on the last one."""
    kept: bool = False

    @property
    def stale(self) -> bool:
        return all(one.silent_for(STALE_SECONDS, STALE_TRIPS) for one in self.connections)

    def use(self, connection: Connection) -> None:
        self.connections.remove(connection)
        self.connections.append(connection)

    def measured(self, round_trip: float) -> None:
        """Blend a new sample into the round trip of each connection.

        A link that gets worse goes stale and is dialled again, so a new handshake gives us a sample
        just when we need one.
        """
        for connection in self.connections:
            connection.expect((connection.round_trip + round_trip) / 2)


class Transport:
    """Sends and receives messages by key, and tells `events` when a link comes or goes."""

    def __init__(
        self,
        identity: Identity,
        interface: str | None,
        events: LinkEvents,
        port: socket.socket | None = None,
    ) -> None:
        """Start the transport. `port` is a listening socket that it takes over, or None to only
        dial.
        """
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
        udp = None if port is None else udp_beside(port)
        self._datagrams = None if udp is None else Datagrams(udp)
        self._timer = self._loop.call_later(SWEEP_SECONDS, self._sweep)

    @property
    def alone(self) -> bool:
        return not any(link.kept for link in self._links.values())

    def has_met(self, key: bytes) -> bool:
        return key in self._links or key in self.dialler.admitted

    def host_of(self, key: bytes) -> str:
        return str(self._links[key].connections[-1].host)

    def dial(self, key: bytes, addresses: tuple[Address, ...]) -> None:
        # libzmq aborts the whole process if it is given a server key of small order, and anyone can
        # advertise one.
        if key != self._curve.key and len(key) == 32 and can_seal_to(key):
            self.dialler.want(key, addresses)

    def send(self, key: bytes, data: bytes, urgent: bool = False) -> None:
        if link := self._links.get(key):
            link.connections[-1].send(data, urgent)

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
        """Hang up on everyone and accept no calls. With False, dial them all again."""
        self.offline = offline
        self.dialler.hurry()
        if offline:
            for key in list(self._links):
                self._unlink(key)
            for connection in list(self._connections):
                connection.close_gently()

    def moved(self, found: tuple[Interface, ...]) -> None:
        """Take note of this laptop's current addresses, and close connections from any that it
        lost.
        """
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
            if self._datagrams is not None:
                self._datagrams.close()
            self._curve.close()

    def arrived(self, connection: Connection, key: bytes, data: bytes) -> None:
        if not self._carries(connection):
            connection.expect(connection.round_trip)
            if link := self._links.get(key):
                link.measured(connection.round_trip)
            # We dial all of a laptop's addresses, and the first to answer wins. The others are
            # closed before we send anything, so that laptop never adds them to its link.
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
                connection = Connection(self._curve, outer, dialled, self, self._datagrams)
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
        """Run the handshakes on a socket that we dialled, and return whether the node kept the
        link.
        """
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
            # If the node dropped this key during the handshake, this connection must not bring it
            # back.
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
    """Raise the limit on open files.

    A connection takes four or five descriptors, and macOS starts a process with a limit of 256.
    """
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _FILES if hard == resource.RLIM_INFINITY else min(_FILES, hard)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(OSError, ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
