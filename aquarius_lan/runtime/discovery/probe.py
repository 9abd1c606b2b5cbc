"""Looks at another laptop without joining its table.

Anyone may ask a laptop for its key, and with that key read the greeting that describes its table.
"""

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
"""The shortest time that we ever wait for an answer."""
_LONGEST_SECONDS = 60.0
_ANSWER_TRIPS = 20
"""The round trips added to that wait: enough for TCP to send a packet four times.

TCP doubles its pause before each new try.
"""
_GREETING_ANSWERS = 3
"""A greeting takes six round trips, so it is given as much time as this many plain answers."""
_CONNECT_SECONDS = 3.5
"""How long we try to connect, which must be long enough to learn why it fails.

Windows takes 2 s to report a refusal, and ARP takes 3 s to find that no host has the address.
"""
_CONNECT_TRIPS = 12
_LONGEST_CONNECT_SECONDS = 20.0
_UNMEASURED_SECONDS = 0.4
"""The round trip that we assume before we have measured one."""
ANSWERED = (StartError.JOIN_REFUSED, StartError.JOIN_NOT_A_TABLE)
"""The failures which show that a computer is at the address, but that no table is."""
_CALLS = 4
_CALL_PAUSE = 1.0
_NO_ROUTE = (errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EHOSTDOWN, errno.ENETDOWN)


@dataclass(frozen=True)
class ReachedLaptop:
    """A laptop that has told us its key."""

    key: bytes
    address: Address
    round_trip: float
    """The round trip of that exchange, including any delay from lost packets or a busy laptop."""

    @property
    def greeting_seconds(self) -> float:
        return _GREETING_ANSWERS * patience(self.round_trip)


def patience(round_trip: float) -> float:
    """Return how long to wait for an answer on a link with this round trip."""
    return min(ANSWER_SECONDS + _ANSWER_TRIPS * round_trip, _LONGEST_SECONDS)


class Probe:
    """Dials laptops under a throwaway key, reads one greeting from each, and hangs up."""

    def __init__(
        self, interface: str | None, greeted: Callable[[bytes, GreetingHeader, str], None]
    ):
        """`greeted` is called with a laptop's key, its greeting and the IP address that
        answered.
        """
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
        # With a loopback interface a host name is refused too, because even looking it up would
        # send a packet out of this computer.
        if other_kind or (own.is_loopback and not is_loopback(host)):
            raise Refusal(StartError.NOT_LOOPBACK, address=brief(address), interface=interface)
    return host, port


async def resolve(typed: str, interface: str | None) -> tuple[Address, ...]:
    """Return the addresses that a typed `HOST:PORT` stands for, or raise a `Refusal`."""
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
    """Ask all these addresses for a key, and return the first laptop that answers.

    If none does, this raises a `Refusal` that says how the first address failed.
    """
    trip = _UNMEASURED_SECONDS if round_trip is None else round_trip
    seconds = min(_CONNECT_SECONDS + _CONNECT_TRIPS * trip, _LONGEST_CONNECT_SECONDS)
    scopes = scopes_of(interfaces(interface)) if any(a.needs_scope for a in addresses) else ()

    async def call(address: Address) -> ReachedLaptop:
        if not (ways := scoped([address], scopes)):
            raise Refusal(StartError.JOIN_NO_ROUTE, address=str(address))
        # A link-local address is tried through every adapter. Once the host has answered through
        # one, even with a refusal, there is no point in waiting for the others.
        return await _first_of(
            (_call_repeatedly(one, interface, seconds) for one in ways), ANSWERED
        )

    return await _first_of(map(call, addresses))


async def ask_key(
    address: Address, interface: str | None, connect_seconds: float = _CONNECT_SECONDS
) -> ReachedLaptop:
    """Ask for the key once. Raises a `Refusal` that says in what way the laptop failed to
    answer.
    """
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
    # Our own program also hangs up without a word if the question reaches it very late. So a late
    # hang-up does not show that something else is listening there.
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
    """Ask for the key several times, starting a new call each second while the others still run.

    If a call's packets are lost, TCP waits ever longer to resend them, and a new call is quicker.
    """
    failed = asyncio.Event()

    async def call(delay: float) -> ReachedLaptop:
        with suppress(TimeoutError):
            async with asyncio.timeout(delay):
                await failed.wait()
            raise Refusal(StartError.JOIN_SILENT, address=str(address))
        try:
            return await ask_key(address, interface, seconds - delay)
        except Refusal as refusal:
            # "No route" may only mean that ARP's three packets were lost, so later calls still try.
            if refusal.code is not StartError.JOIN_NO_ROUTE:
                failed.set()
            raise

    return await _first_of(call(number * _CALL_PAUSE) for number in range(_CALLS))


async def _first_of(
    calls: Iterable[Coroutine[Any, Any, ReachedLaptop]], final: Sequence[StartError] = ()
) -> ReachedLaptop:
    """Run the calls together, and return the first laptop that is reached.

    A failure with a `final` code is raised at once. If all calls fail in other ways, the failure of
    the first in the list is raised.
    """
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
