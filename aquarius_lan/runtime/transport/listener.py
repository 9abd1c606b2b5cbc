"""This laptop's TCP port, which serves three kinds of caller.

A ZeroMQ caller is handed to the transport. A caller that sends `QUESTION` is told our CURVE key,
which `--join` needs because people type only an address. The key is public, and our mDNS advert has
it too. The question and its answer are the same in every version of the program. Finally, a caller
that sends `ECHO` gets its bytes back, which lets `doctor` measure the link.
"""

from __future__ import annotations

import asyncio
import errno
import socket
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.system_codes import StartError
from aquarius_lan.runtime.transport.interfaces import family, own_address, socket_address

QUESTION = b"aquarius-lan key?\r\n"
ANSWER = b"aquarius-lan key:"
"""The start of our reply to `QUESTION`. The 32 bytes of the key follow it."""
ECHO = b"aquarius-lan echo\r\n"
"""The request for an echo, which has the same length as `QUESTION`.

We send it back, and then whatever follows it, up to `ECHO_BYTES`.
"""
ECHO_BYTES = 16 * 1024
CALLERS = 32
"""The most connections that may be waiting to send their first byte, or be in an echo."""
_ZMTP_START = b"\xff"
_FIRST_BYTE_SECONDS = 30
"""How long a caller may take to send its first byte.

This is generous, because we know nothing about its link yet. `CALLERS` is what limits a flood.
"""
_ECHO_SECONDS = 180
_BACKLOG = 128

T = TypeVar("T")


def least_missed(hosts: Mapping[T, str]) -> T:
    """Choose the caller to drop when there are too many.

    It is the oldest one from the address that has the most, so a flood pushes out only itself.
    """
    counts = Counter(hosts.values())
    return max(hosts, key=lambda one: counts[hosts[one]])


def listen(interface: str | None, port: int | None) -> socket.socket:
    if port is not None and not 0 <= port < 1 << 16:
        raise Refusal(StartError.BAD_PORT, port=port)
    try:
        return _bind(interface, port or 0)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(StartError.PORT_BUSY, port=port) from error
        reason = (error.strerror or str(error)).partition(" (while")[0]
        raise Refusal(StartError.CANNOT_LISTEN, port=port or 0, reason=reason) from error


def _bind(interface: str | None, port: int) -> socket.socket:
    # `create_server` sets SO_REUSEADDR, so that a restart can use the port again. It leaves that
    # out on Windows, where the option would let two programs share the port.
    if interface is not None:
        own = own_address(interface, port)
        return socket.create_server(socket_address(own), family=family(own.host), backlog=_BACKLOG)
    if socket.has_dualstack_ipv6():
        return socket.create_server(
            ("::", port), family=socket.AF_INET6, backlog=_BACKLOG, dualstack_ipv6=True
        )
    return socket.create_server(("0.0.0.0", port), backlog=_BACKLOG)


def udp_beside(listening: socket.socket) -> socket.socket | None:
    """Open the UDP port with the same address and number, or return None if it is taken."""
    udp = socket.socket(listening.family, socket.SOCK_DGRAM)
    try:
        if listening.family == socket.AF_INET6:
            option = socket.IPPROTO_IPV6, socket.IPV6_V6ONLY
            udp.setsockopt(*option, listening.getsockopt(*option))
        udp.bind(listening.getsockname())
    except OSError:
        udp.close()
        return None
    return udp


class Listener:
    def __init__(
        self, listening: socket.socket, key: bytes, admit: Callable[[socket.socket], None]
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._socket = listening
        self._key = key
        self._admit = admit
        self._callers: dict[socket.socket, str] = {}
        self._timers: dict[socket.socket, asyncio.TimerHandle] = {}
        listening.setblocking(False)
        self._open()

    def close(self) -> None:
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()
        for caller in list(self._callers):
            self._send_away(caller)

    def _open(self) -> None:
        if self._socket.fileno() >= 0:
            self._loop.add_reader(self._socket.fileno(), self._accept)

    def _accept(self) -> None:
        """Accept one caller for each turn of the event loop, so that a flood cannot starve the
        game.
        """
        try:
            caller, (host, *_) = self._socket.accept()
        except (BlockingIOError, ConnectionError):
            return
        except OSError:
            # We have run out of file descriptors. The port stays readable, so we stop watching it
            # for a moment, or the loop would spin.
            self._loop.remove_reader(self._socket.fileno())
            self._loop.call_later(0.1, self._open)
            return
        caller.setblocking(False)
        self._callers[caller] = host
        self._timers[caller] = self._loop.call_later(_FIRST_BYTE_SECONDS, self._send_away, caller)
        self._loop.add_reader(caller.fileno(), self._hear, caller)
        if len(self._callers) > CALLERS:
            self._send_away(least_missed(self._callers))

    def _hear(self, caller: socket.socket) -> None:
        with suppress(OSError):
            first = caller.recv(1, socket.MSG_PEEK)
            if first == _ZMTP_START:
                self._release(caller)
                self._admit(caller)
                return
            asked = caller.recv(len(QUESTION))
            if asked == ECHO:
                caller.send(ECHO)
                self._timers[caller].cancel()
                self._timers[caller] = self._loop.call_later(_ECHO_SECONDS, self._send_away, caller)
                self._loop.add_reader(caller.fileno(), self._echo, caller, ECHO_BYTES)
                return
            if asked and QUESTION.startswith(asked):
                caller.send(ANSWER + self._key)
        self._send_away(caller)

    def _echo(self, caller: socket.socket, left: int) -> None:
        """Send back what the caller has sent.

        A whole echo fits into the socket's buffer, so a caller that does not read cannot block us.
        """
        with suppress(OSError):
            data = caller.recv(left)
            if data and caller.send(data) == len(data) < left:
                self._loop.add_reader(caller.fileno(), self._echo, caller, left - len(data))
                return
        self._send_away(caller)

    def _release(self, caller: socket.socket) -> None:
        del self._callers[caller]
        self._timers.pop(caller).cancel()
        self._loop.remove_reader(caller.fileno())

    def _send_away(self, caller: socket.socket) -> None:
        self._release(caller)
        caller.close()
