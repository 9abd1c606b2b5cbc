"""ZeroMQ sockets that speak CURVE with this peer's keys."""

from __future__ import annotations

import asyncio

import zmq
from zmq.utils import z85

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.net.protocol import limits

_SEALING = 33
"""What CURVE adds to a message: a command name, a nonce, a tag and flags."""
_NEVER_MS = 10**9


def wire_size(length: int) -> int:
    """The bytes that a message of this length takes on a connection."""
    sealed = length + _SEALING
    return sealed + (2 if sealed < 256 else 9)


def sender(frame: zmq.Frame) -> bytes:
    """The key that the handshake proved. A routing id would be whatever the sender says."""
    return bytes.fromhex(str(frame.get("User-Id")))


class Curve:
    """A ZeroMQ context with its ZAP handler, which is up before any socket exists."""

    def __init__(self, identity: Identity) -> None:
        self.key = identity.box_key
        self._secret = identity.box_secret
        self._context = zmq.Context()
        self._zap = self._context.socket(zmq.REP)
        self._zap.bind("inproc://zeromq.zap.01")
        self._zap_fd = int(self._zap.get(zmq.FD))
        asyncio.get_running_loop().add_reader(self._zap_fd, self._name_callers)
        self._name_callers()

    def socket(self, server_key: bytes | None) -> zmq.Socket[bytes]:
        """For one connection: as the client of `server_key`, or with None as the server."""
        dealer = self._context.socket(zmq.DEALER)
        dealer.set(zmq.LINGER, 0)
        dealer.set(zmq.MAXMSGSIZE, limits.MESSAGE_BYTES + _SEALING)
        # Connections bound both queues in bytes; a count of messages would bound nothing.
        dealer.set(zmq.SNDHWM, 0)
        dealer.set(zmq.RCVHWM, 0)
        # Turning reconnection off would also discard a leaver's unread last words.
        dealer.set(zmq.RECONNECT_IVL, _NEVER_MS)
        # Its own limit is a fixed 30 s. The transport's follows the link.
        dealer.set(zmq.HANDSHAKE_IVL, 0)
        dealer.set(zmq.CURVE_SECRETKEY, z85.encode(self._secret))
        if server_key is None:
            dealer.set(zmq.CURVE_SERVER, 1)
            dealer.set(zmq.ZAP_DOMAIN, b"aquarius")
        else:
            dealer.set(zmq.CURVE_PUBLICKEY, z85.encode(self.key))
            dealer.set(zmq.CURVE_SERVERKEY, z85.encode(server_key))
        return dealer

    def close(self) -> None:
        asyncio.get_running_loop().remove_reader(self._zap_fd)
        self._context.destroy(linger=0)

    def _name_callers(self) -> None:
        """Any key may connect. Whether it may sit down is for the table's own handshake."""
        while int(self._zap.get(zmq.EVENTS)) & zmq.POLLIN:
            version, request, *_, key = self._zap.recv_multipart()
            self._zap.send_multipart([version, request, b"200", b"", key.hex().encode(), b""])
