"""Sends copies of urgent messages by UDP, so that they need not wait behind a lost TCP packet.

TCP delivers in order, and after a loss it sends only two or three packets in each round trip. On a
poor Wi-Fi a message of 200 bytes can thus take seconds. So an urgent message goes over its
connection as always, and also as a datagram. The receiver takes whichever comes first. Nothing
depends on a datagram, and where UDP is blocked a game is merely slower.

Each connection has a `Lane`. Once a laptop is admitted, we send it an *offer* over the encrypted
connection: our UDP port, a random name for the lane, and a random key. A datagram is that name, a
label, and a piece of the message sealed with that key. The label is also the nonce, so it cannot be
changed. It has the message's number, which both ends know by counting the connection's messages.
A number is accepted only once, and the key ends with the connection, so a replay achieves nothing.

Datagrams go only to the host at the other end of the connection, and none is ever answered.
"""

from __future__ import annotations

import asyncio
import secrets
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from aquarius_lan.bounds import Allowance, forget_oldest
from aquarius_lan.net.protocol import limits

OFFER = b"\xc1aquarius-lan lane"
"""The start of an offer. No other message starts so, since msgpack never uses the first byte."""
COPIES = (0.0, 0.03, 0.09)
"""When each copy leaves, in seconds. They are spread out, because Wi-Fi loses frames in bursts."""
PIECE_BYTES = 1180
"""With its name, label and seal, a piece fits into the smallest packet that IPv6 allows."""
AHEAD = 256
"""A datagram may overtake at most this many of its connection's messages."""
_UNFINISHED = 8
_NAME_BYTES, _KEY_BYTES, _NONCE_BYTES = 8, 32, 24
_TERMS = struct.Struct(f"!H{_NAME_BYTES}s{_KEY_BYTES}s")
_LABEL = struct.Struct("!QBB")
"""The message's number, which of its pieces this is, and how many it has."""
_LONGEST_DATAGRAM = _NAME_BYTES + _LABEL.size + sodium.crypto_secretbox_MACBYTES + PIECE_BYTES


class Datagrams:
    """This laptop's UDP port, which all lanes share."""

    def __init__(self, bound: socket.socket) -> None:
        self._loop = asyncio.get_running_loop()
        self._socket = bound
        self.port: int = bound.getsockname()[1]
        self.lanes: dict[bytes, Lane] = {}
        bound.setblocking(False)
        self._loop.add_reader(bound.fileno(), self._read)

    def send(self, datagrams: list[bytes], to: tuple[Any, ...]) -> None:
        if self._socket.family == socket.AF_INET6 and ":" not in to[0]:
            to = f"::ffff:{to[0]}", to[1]
        with suppress(OSError):
            for datagram in datagrams:
                self._socket.sendto(datagram, to)

    def close(self) -> None:
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()

    def _read(self) -> None:
        """Read one datagram in each turn of the event loop, so a flood cannot starve the game."""
        try:
            datagram = self._socket.recv(_LONGEST_DATAGRAM)
        except OSError:
            return
        if lane := self.lanes.get(datagram[:_NAME_BYTES]):
            lane.receive(datagram[_NAME_BYTES:])


class Lane:
    """The datagrams beside one connection. It is told of each message that the connection carries.

    `peer` is the socket address of the connection's other end, and `deliver` takes each message
    that a datagram brings first.
    """

    def __init__(
        self, port: Datagrams | None, peer: tuple[Any, ...], deliver: Callable[[bytes], None]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._port = port
        self._peer = peer
        self._deliver = deliver
        self._name, self._key = secrets.token_bytes(_NAME_BYTES), secrets.token_bytes(_KEY_BYTES)
        self._theirs: tuple[bytes, bytes] | None = None
        self._sent = self._received = 0
        self._early: dict[int, int] = {}
        """By number, the size of each message that has come by datagram only so far."""
        self._pieces: dict[int, dict[int, bytes]] = {}
        self._allowance = Allowance(limits.COPIED_BYTES_PER_SECOND, limits.COPIED_BYTES_PER_SECOND)

    def open(self) -> bytes | None:
        """Begin to accept datagrams, and return the offer. Without a UDP port there is none."""
        if self._port is None:
            return None
        self._port.lanes[self._name] = self
        return OFFER + _TERMS.pack(self._port.port, self._name, self._key)

    def close(self) -> None:
        if self._port is not None:
            self._port.lanes.pop(self._name, None)

    def sent(self, data: bytes, urgent: bool) -> None:
        """Count a message that the connection has taken, and send copies of it if it is urgent."""
        self._sent += 1
        if not urgent or self._port is None or self._theirs is None:
            return
        if len(data) > limits.COPIED_BYTES or not self._allowance.take(
            self._loop.time(), len(data)
        ):
            return
        name, key = self._theirs
        pieces = [data[at : at + PIECE_BYTES] for at in range(0, len(data), PIECE_BYTES)]
        datagrams = []
        for index, piece in enumerate(pieces):
            label = _LABEL.pack(self._sent, index, len(pieces))
            datagrams.append(name + label + sodium.crypto_secretbox_easy(piece, _nonce(label), key))
        for delay in COPIES:
            self._loop.call_later(delay, self._port.send, datagrams, self._peer)

    def is_news(self, data: bytes) -> bool:
        """Count a message that the connection has brought, and return whether to deliver it."""
        self._received += 1
        # If the sizes could differ, a short datagram would get a long message past the rate limits.
        if self._early.pop(self._received, None) == len(data):
            return False
        if len(data) == len(OFFER) + _TERMS.size and data.startswith(OFFER):
            port, name, key = _TERMS.unpack_from(data, len(OFFER))
            self._peer, self._theirs = (self._peer[0], port, *self._peer[2:]), (name, key)
            return False
        return True

    def receive(self, datagram: bytes) -> None:
        label, sealed = datagram[: _LABEL.size], datagram[_LABEL.size :]
        if not sealed:
            return
        number, index, count = _LABEL.unpack(label)
        wanted = 0 < number - self._received <= AHEAD and number not in self._early
        if not wanted or index >= count or index * PIECE_BYTES >= limits.COPIED_BYTES:
            return
        try:
            piece = sodium.crypto_secretbox_open_easy(sealed, _nonce(label), self._key)
        except CryptoError:
            return
        pieces = self._pieces.setdefault(number, {})
        pieces[index] = piece
        forget_oldest(self._pieces, keep=_UNFINISHED)
        if len(pieces) == count:
            del self._pieces[number]
            data = b"".join(pieces[at] for at in sorted(pieces))
            self._early[number] = len(data)
            self._deliver(data)


def _nonce(label: bytes) -> bytes:
    return label.ljust(_NONCE_BYTES, b"\0")
