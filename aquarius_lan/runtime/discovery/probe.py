"""Looking at a laptop without sitting down: its key, and the greeting that it gives to anyone."""

from __future__ import annotations

import asyncio
import errno
import secrets
import socket
import time
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.net.api.address import Address, parse_host, split
from aquarius_lan.net.api.system_codes import StartError
from aquarius_lan.net.protocol.links.greeting import GreetingHeader, read_greeting
from aquarius_lan.runtime.discovery.mdns import not_permitted
from aquarius_lan.runtime.transport.dialler import connect
from aquarius_lan.runtime.transport.interfaces import (
    LOOPBACK,
    interfaces,
    is_loopback,
    may_dial,
    scoped,
    scopes_of,
)
from aquarius_lan.runtime.transport.links import Transport
from aquarius_lan.runtime.transport.listener import ANSWER, QUESTION

ANSWER_SECONDS = 3.0
"""The least that is ever waited for an answer."""
_LONGEST_SECONDS = 60.0
_ANSWER_TRIPS = 20
"""Enough for TCP to send a packet four times, doubling its pause each time."""
_GREETING_ANSWERS = 3
"""A greeting takes six round trips, so it is given the time of several answers."""
_CONNECT_SECONDS = 3.5
"""Long enough to learn the cause: Windows takes 2 s to report a refusal, and ARP 3 s to fail."""
_CONNECT_TRIPS = 12
_LONGEST_CONNECT_SECONDS = 20.0
_UNMEASURED_SECONDS = 0.4
"""The round trip that is allowed for, where nothing has been heard yet."""
ANSWERED = (StartError.JOIN_REFUSED, StartError.JOIN_NOT_A_TABLE)
"""The failures in which the host is there, and no table is."""
_CALLS = 4
_CALL_PAUSE = 1.0
_NO_ROUTE = (errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EHOSTDOWN, errno.ENETDOWN)


@dataclass(frozen=True)
class ReachedLaptop:
    """A laptop that has told its key."""

    key: bytes
    address: Address
    round_trip: float
    """As that exchange went, so lost packets and a busy laptop count too."""

    @property
    def greeting_seconds(self) -> float:
        return _GREETING_ANSWERS * patience(self.round_trip)


def patience(round_trip: float) -> float:
    """How long a link with this round trip may stay silent while an answer is due."""
    return min(ANSWER_SECONDS + _ANSWER_TRIPS * round_trip, _LONGEST_SECONDS)


class Probe:
    """Dials under a key of its own, reads one greeting, and hangs up."""

    def __init__(
        self, interface: str | None, greeted: Callable[[bytes, GreetingHeader, str], None]
    ):
        """`greeted` gets the laptop's key, its greeting and the host that answered."""
        self._greeted = greeted
        self.transport = Transport(Identity(secrets.token_bytes(32)), interface, self)

    def linked(self, link: bytes) -> None:
        pass

    def unlinked(self, link: bytes) -> None:
        pass

    def received(self, link: bytes, data: bytes) -> None:
        host = self.transport.host_of(link)
        self.transport.drop(link)
        with suppress(wire.Malformed):
            self._greeted(link, read_greeting(data), host)


def check_join(address: str, interface: str | None) -> tuple[str, int]:
    parts, numeric = split(address), Address.parse(address)
    named = parts and parts[0].isprintable() and not any(c in parts[0] for c in " /:[]")
    if parts is None or not (numeric or named):
        raise Refusal(StartError.BAD_ADDRESS, address=brief(address))
    host, port = parts
    own = parse_host(interface or LOOPBACK)
    if host.lower() == "localhost":
        host = "::1" if own and own.version == 6 else LOOPBACK
    if interface and own:
        other_kind = numeric is not None and numeric.host.version != own.version
        # Even looking up a name would send something out.
        if other_kind or (own.is_loopback and not is_loopback(host)):
            raise Refusal(StartError.NOT_LOOPBACK, address=brief(address), interface=interface)
    return host, port


async def resolve(typed: str, interface: str | None) -> tuple[Address, ...]:
    """What a `HOST:PORT` that a person typed stands for."""
    host, port = check_join(typed, interface)
    found: list[Address] = []
    with suppress(OSError, ValueError):
        if ":" in host or host.replace(".", "").isdigit():
            found = [Address.of(host, port)]
        else:
            infos = await asyncio.get_running_loop().getaddrinfo(host, 0, type=socket.SOCK_STREAM)
            found = [Address.of(str(info[4][0]), port) for info in infos]
    if not (usable := [address for address in found if may_dial(address, interface)]):
        raise Refusal(StartError.UNKNOWN_HOST, address=brief(typed))
    return tuple(dict.fromkeys(usable))


async def locate(typed: str, interface: str | None) -> ReachedLaptop:
    return await reach(await resolve(typed, interface), interface)


async def reach(
    addresses: Sequence[Address], interface: str | None, round_trip: float | None = None
) -> ReachedLaptop:
    """Whichever address answers first. Raises a `Refusal` that says how the first one failed."""
    trip = _UNMEASURED_SECONDS if round_trip is None else round_trip
    seconds = min(_CONNECT_SECONDS + _CONNECT_TRIPS * trip, _LONGEST_CONNECT_SECONDS)
    scopes = scopes_of(interfaces(interface)) if any(a.needs_scope for a in addresses) else ()

    async def call(address: Address) -> ReachedLaptop:
        if not (ways := scoped([address], scopes)):
            raise Refusal(StartError.JOIN_NO_ROUTE, address=str(address))
        # Once the host has spoken behind one adapter, the silence of the others means nothing.
        return await _first_of(
            (_call_repeatedly(one, interface, seconds) for one in ways), ANSWERED
        )

    return await _first_of(map(call, addresses))


async def ask_key(
    address: Address, interface: str | None, connect_seconds: float = _CONNECT_SECONDS
) -> ReachedLaptop:
    """One call. Raises a `Refusal` that says how the laptop failed to answer."""
    loop = asyncio.get_running_loop()
    answer, began = b"", time.monotonic()
    try:
        with await connect(address, interface, connect_seconds) as caller:
            async with asyncio.timeout(patience(time.monotonic() - began)):
                await loop.sock_sendall(caller, QUESTION)
                while missing := len(ANSWER) + 32 - len(answer):
                    if not (part := await loop.sock_recv(caller, missing)):
                        break
                    answer += part
    except OSError as error:
        if not answer:
            raise Refusal(_cause(error, interface), address=str(address)) from error
    took = time.monotonic() - began
    if len(answer) == len(ANSWER) + 32 and answer.startswith(ANSWER):
        return ReachedLaptop(answer[len(ANSWER) :], address, took / 2)
    # A table, too, hangs up without a word if the question is very late.
    late = not answer and took > ANSWER_SECONDS
    raise Refusal(
        StartError.JOIN_SILENT if late else StartError.JOIN_NOT_A_TABLE, address=str(address)
    )


async def ask_greeting(laptop: ReachedLaptop, interface: str | None) -> GreetingHeader:
    greetings: asyncio.Queue[GreetingHeader] = asyncio.Queue()
    probe = Probe(interface, lambda _key, greeting, _host: greetings.put_nowait(greeting))
    try:
        probe.transport.dial(laptop.key, (laptop.address,))
        async with asyncio.timeout(laptop.greeting_seconds):
            return await greetings.get()
    except TimeoutError as error:
        raise Refusal(StartError.JOIN_SILENT, address=str(laptop.address)) from error
    finally:
        await probe.transport.close()


async def _call_repeatedly(
    address: Address, interface: str | None, seconds: float
) -> ReachedLaptop:
    """A new call does not wait out the back-off of one whose packets were lost."""
    failed = asyncio.Event()

    async def call(delay: float) -> ReachedLaptop:
        with suppress(TimeoutError):
            async with asyncio.timeout(delay):
                await failed.wait()
            raise Refusal(StartError.JOIN_SILENT, address=str(address))
        try:
            return await ask_key(address, interface, seconds - delay)
        except Refusal as refusal:
            # "No route" may only mean that ARP's three packets were lost.
            if refusal.code is not StartError.JOIN_NO_ROUTE:
                failed.set()
            raise

    return await _first_of(call(number * _CALL_PAUSE) for number in range(_CALLS))


async def _first_of(
    calls: Iterable[Coroutine[Any, Any, ReachedLaptop]], final: Sequence[StartError] = ()
) -> ReachedLaptop:
    """The first to succeed or to fail in a `final` way, or else the first in the list."""
    tasks = [asyncio.create_task(call) for call in calls]
    try:
        waiting = set(tasks)
        while waiting:
            done, waiting = await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                try:
                    return task.result()
                except Refusal as refusal:
                    if refusal.code in final:
                        raise
        return tasks[0].result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _cause(error: OSError, interface: str | None) -> StartError:
    if isinstance(error, ConnectionRefusedError):
        return StartError.JOIN_REFUSED
    if error.errno not in _NO_ROUTE:
        return StartError.JOIN_SILENT
    denied = not_permitted(interfaces(interface))
    return StartError.JOIN_NOT_PERMITTED if denied else StartError.JOIN_NO_ROUTE
