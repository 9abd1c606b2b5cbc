"""Socket options that suit a thin stream of small messages."""

from __future__ import annotations

import socket
import sys
from contextlib import suppress

# Linux's numbers, which Python has no names for.
_THIN_LINEAR_TIMEOUTS = 16
_RTO_MAX_MS = 44
_LEAST_RTO_MAX = 1.0


def tune(connected: socket.socket) -> None:
    connected.setblocking(False)
    if connected.family in (socket.AF_INET, socket.AF_INET6):
        _try_option(connected, socket.TCP_NODELAY, 1)
        if sys.platform == "linux":
            _try_option(connected, _THIN_LINEAR_TIMEOUTS, 1)


def limit_back_off(connected: socket.socket, round_trip: float) -> None:
    """TCP doubles its wait at each loss, to ease congestion. Wi-Fi loses frames without any.

    Only Linux, from 6.15, lets a program limit that. Elsewhere a redial has to overtake it.
    """
    if sys.platform == "linux":
        _try_option(connected, _RTO_MAX_MS, int(1000 * max(_LEAST_RTO_MAX, 2 * round_trip)))


def _try_option(connected: socket.socket, option: int, value: int) -> None:
    # An older kernel lacks the option, and macOS refuses any on a socket that has been reset.
    with suppress(OSError):
        connected.setsockopt(socket.IPPROTO_TCP, option, value)
