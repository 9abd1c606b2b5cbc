"""One TCP connection, which carries the encrypted CURVE session of one ZeroMQ socket.

On the wire this is ordinary ZMTP, ZeroMQ's protocol, between two DEALER sockets. But we own the TCP
socket, and pass its bytes to libzmq through a private local socket. We do that because libzmq by
itself would buffer an endless multipart message until memory ran out, cannot hang up on one caller,
and cannot tell `--join` our key. Here it is never given more than one message's worth of bytes
beyond what it has delivered to us.

An empty message means "I am here". The side that was dialled sends the first one.

The duration of the handshake tells us the round trip, including any delay that lost packets add.
Every wait for the other end is a fixed time plus some number of those round trips.
"""

from __future__ import annotations

import asyncio
import secrets
import socket
import sys
from contextlib import ExitStack, suppress
from typing import Protocol

import zmq

from aquarius_lan.net.api.address import Address
from aquarius_lan.net.protocol import limits
from aquarius_lan.runtime.transport.curve import Curve, sender, wire_size
from aquarius_lan.runtime.transport.datagrams import OFFER, Datagrams, Lane
from aquarius_lan.runtime.transport.interfaces import LOOPBACK
from aquarius_lan.runtime.transport.pump import Pump

FLUSH_SECONDS = 0.3
"""How long a closing connection may be silent before we give up on delivering our last messages.

It is short, because a laptop that has died must not delay our exit.
"""
LONGEST_FLUSH_SECONDS = 5.0
LONGEST_ROUND_TRIP = 3.0
"""The longest round trip that we believe, since the other end can make its link seem slow."""
UNSENT_BYTES = 2 * 1024 * 1024
"""Once this much is waiting for a laptop that does not read, further messages to it are dropped."""
_FLUSH_TRIPS = 6
_HANDSHAKE_TRIPS = 3
"""The round trips in a handshake, counted from the first byte that the caller hears.

The time before that byte is left out, because the other program may have been asleep.
"""
_HANDSHAKE_BYTES = 1024
_EMPTIES_PER_CHECK = 100

# These are Linux's numbers for two TCP options that Python has no names for.
_THIN_LINEAR_TIMEOUTS = 16
_RTO_MAX_MS = 44
_LEAST_RTO_MAX = 1.0

# These are plain integers, because pyzmq's enums cost more than the calls that take them.
_EVENTS, _POLLIN, _DONTWAIT = int(zmq.EVENTS), int(zmq.POLLIN), int(zmq.DONTWAIT)


class ConnectionEvents(Protocol):
    def arrived(self, connection: Connection, key: bytes, data: bytes) -> None: ...
    def lost(self, connection: Connection) -> None: ...


class Connection:
    """A connection, which accepts only short greetings until `trust` is called."""

    def __init__(
        self,
        curve: Curve,
        outer: socket.socket,
        dialled: bytes | None,
        events: ConnectionEvents,
        datagrams: Datagrams | None,
    ) -> None:
        """Take over the TCP socket `outer`.

        `dialled` is the key that we called, or None if the other end called us. If this raises
        `OSError` or `ZMQError`, the caller still has to close the socket.
        """
        self._loop = asyncio.get_running_loop()
        self._events = events
        self._outer = outer
        self._pumps: tuple[Pump, Pump] | None = None
        self._unsent = 0
        self._empties = 0
        self._stalled = False
        self._shaking_hands = True
        self._answered: float | None = None
        self.round_trip = 0.0
        """Our estimate in seconds. It grows during the handshake, and is known with the first
        message.
        """
        self.key = dialled
        self.outgoing = dialled is not None
        self.host = Address.of(*outer.getpeername()[:2]).host
        self._lane = Lane(datagrams, outer.getpeername(), self._overtaken)
        self.own_host = Address.of(*outer.getsockname()[:2]).host
        self.opened = self.heard = self.spoke = self._loop.time()
        self.trusted = False
        self.closing = False
        self.closed = False
        self.decided = asyncio.Event()
        """An event that is set once this connection is either trusted or closed."""
        _tune(outer)
        with ExitStack() as undo:
            self._inner = undo.enter_context(socket.socket(_local_family()))
            self._dealer = undo.enter_context(curve.socket(dialled))
            self._dealer.connect(_listen_privately(self._inner))
            undo.pop_all()
        self._dealer_fd = int(self._dealer.get(zmq.FD))
        self._loop.add_reader(self._inner.fileno(), self._join)
        self._loop.add_reader(self._dealer_fd, self._deliver)
        if not self.outgoing:
            self.send(b"")

    def trust(self) -> None:
        """Accept messages of full size from now on, and not only greetings."""
        if not self.trusted and self._pumps is not None:
            self.trusted = True
            self._pumps[0].allow(limits.MESSAGE_BYTES - limits.GREETING_BYTES)
            self.decided.set()
            if offer := self._lane.open():
                self.send(offer)

    def send(self, data: bytes, urgent: bool = False) -> None:
        if self.closed or self._unsent > UNSENT_BYTES:
            return
        try:
            self._dealer.send(data, _DONTWAIT)
        except zmq.Again:
            return
        self._lane.sent(data, urgent)
        self._unsent += wire_size(len(data))
        self.spoke = self._loop.time()
        # A ZeroMQ socket signals only that its state has changed, and sending can consume that
        # signal. So we check for ourselves whether a message is waiting.
        if self._readable():
            self._loop.call_soon(self._deliver)

    def silent_for(self, seconds: float, trips: int) -> bool:
        return self._loop.time() - self.heard > seconds + trips * self.round_trip

    def expect(self, round_trip: float) -> None:
        self.round_trip = round_trip
        _limit_back_off(self._outer, round_trip)

    def excuse(self, seconds: float) -> None:
        """Do not count these seconds against the other end, because it was we who stood still."""
        self.heard = min(self.heard + seconds, self._loop.time())
        self.opened = min(self.opened + seconds, self.heard)
        self._answered = self._answered and self._answered + seconds
        self._stalled = False

    def check(self) -> None:
        """Close the connection if the other end is sending a message that is too long.

        This is called a few times a second. If the bytes that we allow are used up at two calls in
        a row, and no message came out in between, then the message is over the limit.
        """
        self._empties = 0
        full = self._pumps is not None and self._pumps[0].room <= 0
        if full and self._stalled:
            self.close()
        self._stalled = full

    def close_gently(self) -> None:
        """Deliver no more incoming messages, and close once the other end has received ours."""
        if not self.closing and not self.closed:
            self.closing = True
            deadline = self._loop.time() + LONGEST_FLUSH_SECONDS
            self.heard = self._loop.time()
            self._flush(deadline)
            self._sent(0)

    def close(self) -> None:
        if self.closed:
            return
        self.closed = True
        self._lane.close()
        for pump in self._pumps or ():
            pump.stop()
        self._loop.remove_reader(self._inner.fileno())
        self._loop.remove_reader(self._dealer_fd)
        self._dealer.close()
        self._inner.close()
        self._outer.close()
        self.decided.set()
        self._events.lost(self)

    def _flush(self, deadline: float) -> None:
        """Close once the other end has fallen silent, or at the deadline.

        If we closed at once, our system would answer the other end's next heartbeat with a reset,
        and would no longer resend any of our last packets that were lost.
        """
        if self.silent_for(FLUSH_SECONDS, _FLUSH_TRIPS) or self._loop.time() > deadline:
            self.close()
        elif not self.closed:
            self._loop.call_later(FLUSH_SECONDS / 4, self._flush, deadline)

    def _join(self) -> None:
        try:
            inner, _ = self._inner.accept()
        except OSError:
            self.close()
            return
        self._loop.remove_reader(self._inner.fileno())
        self._inner.close()
        self._inner = inner
        _tune(inner)
        window = _HANDSHAKE_BYTES + wire_size(limits.GREETING_BYTES)
        self._pumps = (
            Pump(self._outer, inner, window, self._heard, self._hung_up),
            Pump(inner, self._outer, sys.maxsize, self._sent, self._finish),
        )

    def _heard(self, _count: int) -> None:
        self.heard = self._loop.time()
        if self._shaking_hands:
            self._answered = min(self._answered or self.heard, self.heard)
            trips = _HANDSHAKE_TRIPS if self.outgoing else _HANDSHAKE_TRIPS + 1
            self.round_trip = min((self.heard - self._answered) / trips, LONGEST_ROUND_TRIP)

    def _sent(self, count: int) -> None:
        # The count can go below zero, because libzmq's own handshake passes through here too. That
        # is over before we wait for any bytes of ours.
        self._unsent = max(0, self._unsent - count)
        if self.closing and not self._unsent:
            with suppress(OSError):
                self._outer.shutdown(socket.SHUT_WR)

    def _hung_up(self) -> None:
        """Let libzmq decrypt what it has received. It then hangs up too, which leads to
        `_finish`.
        """
        try:
            self._inner.shutdown(socket.SHUT_WR)
        except OSError:
            self._finish()

    def _finish(self) -> None:
        self._deliver()
        self.close()

    def _readable(self) -> bool:
        return not self.closed and bool(int(self._dealer.get(_EVENTS)) & _POLLIN)

    def _deliver(self) -> None:
        while self._readable():
            try:
                frame = self._dealer.recv(_DONTWAIT, copy=False)
            except zmq.Again:
                # libzmq has hung up since we saw that the socket was readable.
                return
            data = frame.bytes
            self._empties += not data or data.startswith(OFFER)
            if frame.more or self._empties > _EMPTIES_PER_CHECK or self._pumps is None:
                self.close()
                return
            self._stalled = self._shaking_hands = False
            if self.key is None:
                self.key = sender(frame)
            if not self.closing:
                self._pumps[0].allow(wire_size(len(data)))
                news = self._lane.is_news(data)
                # Like an empty message, one that is no news still shows that we are spoken to here.
                self._events.arrived(self, self.key, data if news else b"")

    def _overtaken(self, data: bytes) -> None:
        """Deliver a message whose datagram has come before it."""
        if self.key is not None and not self.closing:
            self._events.arrived(self, self.key, data)


def _local_family() -> socket.AddressFamily:
    if sys.platform == "linux":
        return socket.AF_UNIX
    else:  # noqa: RET505 (mypy follows the platform only through an else)
        return socket.AF_INET


def _listen_privately(listener: socket.socket) -> str:
    """Listen on a local address, and return the endpoint for libzmq to connect to.

    The listening socket is closed again after that one connection.
    """
    if listener.family == socket.AF_INET:
        listener.bind((LOOPBACK, 0))
        endpoint = f"tcp://{LOOPBACK}:{listener.getsockname()[1]}"
    else:
        name = f"aquarius-{secrets.token_hex(12)}"
        listener.bind(f"\0{name}")
        endpoint = f"ipc://@{name}"
    listener.listen(1)
    listener.setblocking(False)
    return endpoint


def _tune(connected: socket.socket) -> None:
    """Set the socket options that suit a thin stream of small messages."""
    connected.setblocking(False)
    if connected.family in (socket.AF_INET, socket.AF_INET6):
        _try_option(connected, socket.TCP_NODELAY, 1)
        if sys.platform == "linux":
            _try_option(connected, _THIN_LINEAR_TIMEOUTS, 1)


def _limit_back_off(connected: socket.socket, round_trip: float) -> None:
    """Limit how long TCP waits before it resends a lost packet.

    TCP doubles that wait at each loss, because it takes loss to mean congestion. But Wi-Fi loses
    frames without any congestion. Only Linux 6.15 and later lets a program limit the wait. On other
    systems, the transport gets around it by dialling a new connection.
    """
    if sys.platform == "linux":
        _try_option(connected, _RTO_MAX_MS, int(1000 * max(_LEAST_RTO_MAX, 2 * round_trip)))


def _try_option(connected: socket.socket, option: int, value: int) -> None:
    # These options are only an improvement. An older kernel may lack one, and macOS refuses every
    # option on a socket that has been reset.
    with suppress(OSError):
        connected.setsockopt(socket.IPPROTO_TCP, option, value)
