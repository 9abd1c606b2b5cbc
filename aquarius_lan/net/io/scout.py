"""Looking at a laptop without sitting down: its key, and the greeting that it gives to anyone."""

from __future__ import annotations

import asyncio
import errno
import secrets
import socket
from collections.abc import Callable
from contextlib import suppress

from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.fair import wire
from aquarius_lan.fair.keys import Identity
from aquarius_lan.net.greeting import Stranger, read_greeting
from aquarius_lan.net.io.addresses import LOOPBACK, interfaces, is_loopback, may_dial, split
from aquarius_lan.net.io.codes import Failed
from aquarius_lan.net.io.dialler import connect
from aquarius_lan.net.io.discovery import not_permitted
from aquarius_lan.net.io.gate import ANSWER, QUESTION
from aquarius_lan.net.io.transport import Transport

ANSWER_SECONDS = 3.0
_CONNECT_SECONDS = 3.5
"""Long enough to learn the cause: Windows takes 2 s to report a refusal, and ARP 3 s to fail."""
_NO_ROUTE = (errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EHOSTDOWN, errno.ENETDOWN)


class Scout:
    """Dials under a key of its own, reads one greeting, and hangs up."""

    def __init__(self, interface: str | None, greeted: Callable[[bytes, Stranger, str], None]):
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
    parts = split(address)
    if parts is None or not parts[0].isprintable() or any(c in parts[0] for c in " /:[]"):
        raise Refusal(Failed.BAD_ADDRESS, address=brief(address))
    host, port = LOOPBACK if parts[0].lower() == "localhost" else parts[0], parts[1]
    # Even looking up a name would send something out.
    if interface and is_loopback(interface) and not may_dial(f"{host}:{port}", interface):
        raise Refusal(Failed.NOT_LOOPBACK, address=brief(address), interface=interface)
    return host, port


async def resolve(address: str, interface: str | None) -> tuple[str, ...]:
    """The numeric forms of a `HOST:PORT` that a person typed."""
    host, port = check_join(address, interface)
    if may_dial(f"{host}:{port}", interface):
        return (f"{host}:{port}",)
    hosts: list[object] = []
    if not host.replace(".", "").isdigit():
        with suppress(OSError, UnicodeError):
            loop = asyncio.get_running_loop()
            hosts = [info[4][0] for info in await loop.getaddrinfo(host, 0, family=socket.AF_INET)]
    usable = [f"{one}:{port}" for one in hosts if may_dial(f"{one}:{port}", interface)]
    if not usable:
        raise Refusal(Failed.UNKNOWN_HOST, address=brief(address))
    return tuple(dict.fromkeys(usable))


async def ask_key(address: str, interface: str | None) -> bytes:
    """Raises a `Refusal` that says how the laptop failed to answer."""
    loop = asyncio.get_running_loop()
    answer = b""
    try:
        with await connect(address, interface, _CONNECT_SECONDS) as caller:
            async with asyncio.timeout(ANSWER_SECONDS):
                await loop.sock_sendall(caller, QUESTION)
                while missing := len(ANSWER) + 32 - len(answer):
                    if not (part := await loop.sock_recv(caller, missing)):
                        break
                    answer += part
    except OSError as error:
        if not answer:
            raise Refusal(_cause(error, interface), address=address) from error
    if len(answer) != len(ANSWER) + 32 or not answer.startswith(ANSWER):
        raise Refusal(Failed.JOIN_NOT_A_TABLE, address=address)
    return answer[len(ANSWER) :]


async def ask_greeting(key: bytes, address: str, interface: str | None) -> Stranger:
    greetings: asyncio.Queue[Stranger] = asyncio.Queue()
    scout = Scout(interface, lambda _key, greeting, _host: greetings.put_nowait(greeting))
    try:
        scout.transport.dial(key, (address,))
        async with asyncio.timeout(ANSWER_SECONDS):
            return await greetings.get()
    except TimeoutError as error:
        raise Refusal(Failed.JOIN_SILENT, address=address) from error
    finally:
        await scout.transport.close()


async def locate(typed: str, interface: str | None) -> tuple[bytes, str]:
    """The key at a typed address, and the numeric address that gave it."""
    *others, last = await resolve(typed, interface)
    for address in others:
        with suppress(Refusal):
            return await ask_key(address, interface), address
    return await ask_key(last, interface), last


def _cause(error: OSError, interface: str | None) -> Failed:
    if isinstance(error, ConnectionRefusedError):
        return Failed.JOIN_REFUSED
    if error.errno not in _NO_ROUTE:
        return Failed.JOIN_SILENT
    denied = not_permitted(interfaces(interface))
    return Failed.JOIN_NOT_PERMITTED if denied else Failed.JOIN_NO_ROUTE
