"""Trying on one link what a game asks of it: many exchanges, and full packets in both directions.

A greeting fits in a small packet, so it passes where a wrong MTU or a filter would stop a game.
"""

from __future__ import annotations

import asyncio
import os
import socket
import time
from dataclasses import dataclass

from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.system_codes import Diagnosis
from aquarius_lan.runtime.discovery import probe
from aquarius_lan.runtime.transport import listener
from aquarius_lan.runtime.transport.dialler import connect

SLOW_SECONDS = 0.15
"""A round trip from which players notice the network."""
_EXCHANGES = 4
_TRIES = 2
"""A lossy link can fail once by chance."""


@dataclass(frozen=True)
class LinkResult:
    code: Diagnosis
    round_trip: float


async def try_link(address: Address, interface: str | None, round_trip: float) -> LinkResult:
    """`round_trip` is the best guess so far."""
    for _ in range(_TRIES):
        outcome = await _try_once(address, interface, round_trip)
        if outcome.code not in (Diagnosis.LINK_BREAKS, Diagnosis.LINK_DROPS_LARGE):
            break
    return outcome


async def _try_once(address: Address, interface: str | None, round_trip: float) -> LinkResult:
    times: list[float] = []
    patience = probe.patience(round_trip)
    try:
        with await connect(address, interface, patience) as link:
            for small in [listener.ECHO] * _EXCHANGES:
                began = time.monotonic()
                await _exchange(link, small, patience)
                times.append(time.monotonic() - began)
            await _exchange(link, os.urandom(listener.ECHO_BYTES // 2), patience)
    except EOFError:
        return LinkResult(Diagnosis.LINK_BREAKS, round_trip)
    except OSError as error:
        stalled = isinstance(error, TimeoutError) and len(times) == _EXCHANGES
        return LinkResult(
            Diagnosis.LINK_DROPS_LARGE if stalled else Diagnosis.LINK_BREAKS, round_trip
        )
    slow = min(times) >= SLOW_SECONDS
    return LinkResult(Diagnosis.LINK_SLOW if slow else Diagnosis.LINK_WORKS, min(times))


async def _exchange(link: socket.socket, data: bytes, patience: float) -> None:
    """Have `data` sent back. Each part that arrives starts the wait anew."""
    loop = asyncio.get_running_loop()
    async with asyncio.timeout(patience) as wait:
        await loop.sock_sendall(link, data)
        while data:
            part = await loop.sock_recv(link, len(data))
            if not part or not data.startswith(part):
                raise EOFError
            data = data[len(part) :]
            wait.reschedule(loop.time() + patience)
