"""Makes ZeroMQ sockets that use CURVE, ZeroMQ's encryption, with this laptop's keys."""

from __future__ import annotations

import asyncio

import zmq
from zmq.utils import z85

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.net.protocol import limits

_SEALING = 33
"""The bytes that CURVE adds to a message: a command name, a nonce, a tag and flags."""
_NEVER_MS = 10**9


def wire_size(length: int) -> int:
    """Return how many bytes a message of this length takes on a connection."""
    sealed = length + _SEALING
    return sealed + (2 if sealed < 256 else 9)


def sender(frame: zmq.Frame) -> bytes:
    """Return the sender's key, as the handshake proved it.

    We do not use ZeroMQ's routing id, because a sender can set that to anything.
    """
    return bytes.fromhex(str(frame.get("User-Id")))


class Curve:
    """A ZeroMQ context, with the ZAP handler that libzmq asks whether to accept each caller.

    The handler is running before any socket exists, so that no caller can get past it.
    """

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
        """Make the socket for one connection, as a client of `server_key` or, with None,
        a server.
        """
        dealer = self._context.socket(zmq.DEALER)
        dealer.set(zmq.LINGER, 0)
        dealer.set(zmq.MAXMSGSIZE, limits.MESSAGE_BYTES + _SEALING)
        # `Connection` limits both queues in bytes. ZeroMQ's own limits count messages of any size,
        # which would not bound the memory, so they are turned off.
        dealer.set(zmq.SNDHWM, 0)
        dealer.set(zmq.RCVHWM, 0)
        # We never want libzmq to reconnect. But turning that off would also discard the unread last
        # messages of a laptop that hangs up, so we set a very long interval instead.
        dealer.set(zmq.RECONNECT_IVL, _NEVER_MS)
        # libzmq allows a fixed 30 s for a handshake. We turn that off, because the transport has a
        # limit that follows the speed of the link.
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
        """Accept every caller, and label its messages with its key.

        Whether that laptop may join the table is decided later, by the table's own handshake.
        """
        while int(self._zap.get(zmq.EVENTS)) & zmq.POLLIN:
            version, request, *_, key = self._zap.recv_multipart()
            self._zap.send_multipart([version, request, b"200", b"", key.hex().encode(), b""])
