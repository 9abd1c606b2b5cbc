"""Dials every address of every key that we want a link to, repeatedly, until one answers."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aquarius_lan.net.api.address import Address
from aquarius_lan.net.protocol import limits
from aquarius_lan.runtime.transport.interfaces import (
    family,
    may_dial,
    own_address,
    scoped,
    socket_address,
)

CONNECT_SECONDS = 1.0
LONGEST_CONNECT_SECONDS = 4.0
"""The longest that one attempt to connect may take.

An address that does not answer in time gets twice as long at the next attempt, up to this limit.
Then the wait starts short again, because within a long attempt TCP retries too rarely to notice
quickly that a laptop is back.
"""
IPV6_DELAY = 0.25
"""How long to wait before dialling the IPv6 address of a laptop that also has an IPv4 address.

Most laptops have both, and one handshake is enough.
"""
TARGETS = 256
"""The most keys that are dialled at once.

Anyone can advertise keys, so those that have never been admitted are dropped first.
"""
_ATTEMPTS = 128
_STRANGER_ATTEMPTS = 96
_FIRST_PAUSE = 0.1
_LONGEST_PAUSE = 1.0
_LONGEST_STRANGER_PAUSE = 3.0


async def connect(
    address: Address, interface: str | None, seconds: float = LONGEST_CONNECT_SECONDS
) -> socket.socket:
    """Open a TCP connection. Raises `OSError`, which includes `TimeoutError`."""
    if not may_dial(address, interface):
        raise PermissionError(f"{address} may not be dialled")
    outer = socket.socket(family(address.host))
    try:
        outer.setblocking(False)
        if interface is not None:
            outer.bind(socket_address(own_address(interface, 0)))
        async with asyncio.timeout(seconds):
            await asyncio.get_running_loop().sock_connect(outer, socket_address(address))
    except BaseException:
        outer.close()
        raise
    return outer


@dataclass
class _Target:
    addresses: tuple[Address, ...] = ()
    answered: Address | None = None
    """The address that last passed the handshake.

    It is always dialled, so a false advert cannot make us lose a laptop that we have reached.
    """
    due: float = 0
    pause: float = _FIRST_PAUSE
    patience: dict[Address, float] = field(default_factory=dict)
    attempts: dict[Address, asyncio.Task[None]] = field(default_factory=dict)


class Dialler:
    """Keeps dialling each wanted key for as long as `needed` says that it lacks a working link."""

    def __init__(
        self,
        interface: str | None,
        needed: Callable[[bytes], bool],
        shake_hands: Callable[[bytes, socket.socket], Awaitable[bool]],
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._interface = interface
        self._needed = needed
        self._shake_hands = shake_hands
        self._targets: dict[bytes, _Target] = {}
        self._attempts: set[asyncio.Task[None]] = set()
        self.admitted: set[bytes] = set()
        """The keys that have passed the table's handshake."""
        self.own: tuple[Address, ...] = ()
        """Our own addresses, which are never dialled.

        Another laptop may well advertise one of them, since many have the very same Docker address.
        """
        self.scopes: tuple[int, ...] = ()

    def want(self, key: bytes, addresses: tuple[Address, ...]) -> None:
        target = self._targets.setdefault(key, _Target())
        usable = tuple(a for a in addresses[: limits.ADDRESSES] if may_dial(a, self._interface))
        if not set(usable) <= set(target.addresses):
            target.due, target.pause = 0, _FIRST_PAUSE
        target.addresses = usable
        dialled = scoped(usable, self.scopes)
        target.patience = {a: s for a, s in target.patience.items() if a in dialled}
        if len(self._targets) > TARGETS:
            self.forget(min(self._targets, key=self.admitted.__contains__))
        self.poll_one(key)

    def forget(self, key: bytes) -> None:
        self.admitted.discard(key)
        for attempt in self._targets.pop(key, _Target()).attempts.values():
            attempt.cancel()

    def addresses(self) -> dict[bytes, tuple[Address, ...]]:
        """Return the addresses that we were last given for each admitted laptop."""
        return {key: t.addresses for key, t in self._targets.items() if key in self.admitted}

    def hurry(self) -> None:
        """Dial everything again without a pause, because the network has changed since it
        failed.
        """
        for target in self._targets.values():
            target.due, target.pause = 0, _FIRST_PAUSE

    def poll(self) -> None:
        """Dial the keys that are due, the longest overdue first, so that every key gets
        its turn.
        """
        for key in sorted(self._targets, key=lambda key: self._targets[key].due):
            self.poll_one(key)

    def poll_one(self, key: bytes) -> None:
        target = self._targets.get(key)
        now = self._loop.time()
        if target is None or now < target.due or not self._needed(key):
            return
        is_admitted = key in self.admitted
        if len(self._attempts) >= (_ATTEMPTS if is_admitted else _STRANGER_ATTEMPTS):
            return
        target.due = now + target.pause
        target.pause = min(
            2 * target.pause, _LONGEST_PAUSE if is_admitted else _LONGEST_STRANGER_PAUSE
        )
        known = (target.answered, *target.addresses)
        addresses = scoped((a for a in known if a is not None and a not in self.own), self.scopes)
        both = any(address.host.version == 4 for address in addresses)
        for address in addresses[: limits.ADDRESSES + 1]:
            if address not in target.attempts:
                late = both and address.host.version == 6 and address != target.answered
                attempt = self._loop.create_task(self._attempt(key, target, address, late))
                target.attempts[address] = attempt
                self._attempts.add(attempt)
                attempt.add_done_callback(self._attempts.discard)

    async def close(self) -> None:
        for key in list(self._targets):
            self.forget(key)
        await asyncio.gather(*self._attempts, return_exceptions=True)

    async def _attempt(self, key: bytes, target: _Target, address: Address, late: bool) -> None:
        if late:
            await asyncio.sleep(IPV6_DELAY)
        with suppress(OSError):
            wanted = not late or self._needed(key)
            if wanted and await self._shake_hands(key, await self._connect(target, address)):
                target.answered, target.pause = address, _FIRST_PAUSE
        del target.attempts[address]

    async def _connect(self, target: _Target, address: Address) -> socket.socket:
        seconds = target.patience.get(address, CONNECT_SECONDS)
        began = self._loop.time()
        try:
            outer = await connect(address, self._interface, seconds)
        except TimeoutError:
            again = seconds >= LONGEST_CONNECT_SECONDS
            target.patience[address] = CONNECT_SECONDS if again else _bounded(2 * seconds)
            raise
        target.patience[address] = _bounded(3 * (self._loop.time() - began))
        return outer


def _bounded(seconds: float) -> float:
    return min(max(seconds, CONNECT_SECONDS), LONGEST_CONNECT_SECONDS)
