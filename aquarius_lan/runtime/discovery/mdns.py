"""Advertises this laptop over mDNS, and hears the adverts of others.

An advert is only a hint of where a key may be found. It does not show that the program is still
running, and anyone can forge one. The CURVE handshake is what proves who is there. So an advert
holds no names. It has only the key, a digest of the table's name, and a counter that lets us ignore
an old advert that arrives after a newer one.
"""

from __future__ import annotations

import asyncio
import errno
import logging
import secrets
import socket
import struct
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import zeroconf
from zeroconf import (  # type: ignore[attr-defined]
    DNSOutgoing,
    DNSPointer,
    DNSQuestion,
    DNSRecord,
    DNSText,
    IPVersion,
    RecordUpdate,
)
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.fair.names import name_key
from aquarius_lan.fair.wire import digest
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.links.contacts import in_turns
from aquarius_lan.runtime.transport.interfaces import (
    LOOPBACK,
    MDNS_GROUP,
    Interface,
    family,
    is_loopback,
    may_dial,
)

SERVICE = "_aquarius._tcp.local."
_MEMBERSHIPS = 20
"""Linux lets one socket join a multicast group on at most this many interfaces."""
_CACHED_RECORDS = 1000
_CACHED_TEXT_BYTES = 1024
_RESPONSE_GAP = 1.0
"""RFC 6762, section 6, forbids multicasting the same record again within a second."""
_KNOWN_ANSWERS = 32
_KNOWN_SECONDS = 60
"""For this long after hearing an advert, we tell its laptop that it need not answer us.

That is half the lifetime of the advert's addresses, after which they are worth hearing again.
"""
_POINTER_SECONDS = 4500
_GROUP_V6 = "ff02::fb"
_RESPONSE = 0x8400
_PTR, _IN = 12, 1
_MACOS: bool = sys.platform == "darwin"

# zeroconf logs odd packets with tracebacks, which would otherwise be printed over the game.
logging.getLogger("zeroconf").propagate = False


@dataclass(frozen=True)
class Advert:
    instance: str
    """The advert's mDNS name, which is random and new at each start of the program."""
    key: bytes
    table: bytes
    counter: int
    addresses: tuple[Address, ...]
    """Where the laptop listens. There is at least one address, and all have the same port."""


def table_tag(table: str) -> bytes:
    return digest("table", name_key(table).encode())[:8]


def question(name: str = SERVICE) -> DNSOutgoing:
    """Make a query that asks for multicast answers.

    Its id is random, so that a receiver does not drop it as a repeat of another laptop's query.
    """
    out = DNSOutgoing(0, multicast=False, id_=secrets.randbelow(1 << 16))
    out.add_question(DNSQuestion(name, _PTR, _IN))
    return out


def join_group(ear: socket.socket, interface: Interface) -> None:
    if interface.host.version == 6:
        group = socket.inet_pton(socket.AF_INET6, _GROUP_V6) + struct.pack("@I", interface.index)
        ear.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, group)
    else:
        group = socket.inet_aton(MDNS_GROUP[0]) + interface.host.packed
        ear.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)


def multicast(sender: socket.socket, interface: Interface, packet: bytes) -> None:
    """Send the packet from this interface, even if the default route leads elsewhere."""
    if interface.host.version == 6:
        sender.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_MULTICAST_IF, interface.index)
        sender.sendto(packet, (_GROUP_V6, MDNS_GROUP[1], 0, interface.index))
    else:
        sender.setsockopt(socket.IPPROTO_IP, socket.IP_MULTICAST_IF, interface.host.packed)
        sender.sendto(packet, MDNS_GROUP)


def by_version(found: tuple[Interface, ...]) -> list[tuple[Interface, ...]]:
    """Group the interfaces for mDNS into IPv4 and IPv6, with the likelier version first.

    Each version gets its own sockets, so that a system's trouble with one leaves the other working.
    """
    versions: dict[int, dict[object, Interface]] = {}
    for one in map(for_multicast, found):
        chosen = versions.setdefault(one.host.version, {})
        adapter = one.index if one.host.version == 6 else one.address
        if adapter not in chosen or one.host.is_link_local:
            chosen[adapter] = one
    return [tuple(chosen.values())[:_MEMBERSHIPS] for chosen in versions.values()] or [()]


def for_multicast(interface: Interface) -> Interface:
    """Return the interface to multicast on. IPv6's loopback has no multicast, so IPv4's is used."""
    return Interface(interface.name, LOOPBACK) if interface.address == "::1" else interface


def not_permitted(found: tuple[Interface, ...]) -> bool:
    """Return whether macOS denies this program access to the local network.

    We can tell because even a multicast then fails with "No route to host".
    """
    real = [i for i in found if i.connected and not i.loopback and not i.virtual]
    if _MACOS and real:
        try:
            with socket.socket(family(real[0].host), socket.SOCK_DGRAM) as sender:
                multicast(sender, real[0], question().packets()[0])
        except OSError as error:
            return error.errno == errno.EHOSTUNREACH
    return False


class _Responder(zeroconf.Zeroconf):
    """A zeroconf instance that checks everything it sends, to limit how often and to whom."""

    def __init__(self, found: tuple[Interface, ...], local_only: bool, unicast: bool) -> None:
        self._local_only = local_only
        self._held: dict[DNSRecord, None] = {}
        self._quiet: asyncio.TimerHandle | None = None
        super().__init__([interface.address for interface in found], unicast=unicast)

    def async_send(
        self, out: DNSOutgoing, addr: str | None = None, *rest: Any, **more: Any
    ) -> None:
        if addr is None and out.is_response():
            self._held |= dict.fromkeys([*(record for record, _ in out.answers), *out.additionals])
            if self._quiet is None:
                self._release()
        elif addr is None or self._may_answer(addr):
            super().async_send(out, addr, *rest, **more)

    def withdraw(self, goodbye: bool) -> None:
        if self._quiet is not None:
            self._quiet.cancel()
        # zeroconf would say goodbye three times. Doing it once makes the exit 0.25 s quicker.
        farewell = self.generate_unregister_all_services()
        if farewell is not None and goodbye:
            super().async_send(farewell)

    def _may_answer(self, asker: str) -> bool:
        """Return whether to send a direct answer to this address.

        Even when it is bound to loopback, zeroconf hears questions from the LAN, and its IPv6
        socket also hears IPv4 questions. Neither kind may be answered.
        """
        return not asker.startswith("::ffff:") and (is_loopback(asker) or not self._local_only)

    def _release(self) -> None:
        """Send all held announcements and answers as one packet, and hold further ones for a
        second.
        """
        self._quiet = None
        if self._held:
            out = DNSOutgoing(_RESPONSE)
            for record in self._held:
                out.add_answer_at_time(record, 0)
            self._held.clear()
            super().async_send(out)
            self._quiet = asyncio.get_running_loop().call_later(_RESPONSE_GAP, self._release)


class Discovery(zeroconf.RecordUpdateListener):
    """Runs mDNS on interfaces of one IP version. If they change, close this and open a new one."""

    def __init__(
        self,
        found: tuple[Interface, ...],
        only: str | None,
        heard: Callable[[Advert], None],
        unicast: bool = False,
    ) -> None:
        """Open the sockets. Raises `OSError` or `RuntimeError` if mDNS cannot run here.

        With `unicast`, this asks from a port of its own, and hears only the answers sent to that
        port.
        """
        super().__init__()
        self._only = only
        self._heard = heard
        self._names: set[str] = set()
        self._fresh: list[DNSRecord] = []
        self._cached: deque[DNSRecord] = deque()
        self._own: AsyncServiceInfo | None = None
        self._known: dict[str, float] = {}
        """When each advert was last heard, by its name."""
        self._responder = _Responder(found, only is not None and is_loopback(only), unicast)
        self._responder.async_add_listener(self, None)

    async def start(self, own: Advert | None = None) -> None:
        """Wait until zeroconf is running, and then register our own advert if we have one.

        Raises `TimeoutError` if this laptop stalled for longer than zeroconf is willing to wait.
        """
        try:
            await self._responder.async_wait_for_start()
        except zeroconf.NotRunningException as error:
            raise TimeoutError(errno.ETIMEDOUT, "Timed out") from error
        if own is not None:
            self._own = AsyncServiceInfo(
                SERVICE,
                f"{own.instance}.{SERVICE}",
                port=own.addresses[0].port,
                server=f"{own.instance}.local.",
                parsed_addresses=[str(address.host) for address in own.addresses],
                properties={"key": own.key.hex(), "table": own.table.hex(), "n": str(own.counter)},
            )
            # We add the advert directly. zeroconf's usual way would first probe for a conflict,
            # which takes over a second and is needless for a random name. It would also announce
            # three times within a second.
            self._responder.registry.async_add(self._own)

    def ask(self) -> None:
        """Ask who is there. The query lists those we know, who need not answer (RFC 6762, 7.1)."""
        out, now = question(), time.monotonic()
        names = [name for name, heard in self._known.items() if now - heard < _KNOWN_SECONDS]
        for name in {*names, *([self._own.name] if self._own else [])}:
            out.add_answer_at_time(DNSPointer(SERVICE, _PTR, _IN, _POINTER_SECONDS, name), 0)
        self._responder.async_send(out)

    def announce(self) -> None:
        if self._own is not None:
            self._responder.async_send(self._responder.generate_service_broadcast(self._own, None))

    def lists(self, advert: Advert) -> bool:
        """Return whether this advert is still in force, having neither expired nor been
        withdrawn.
        """
        records = self._responder.cache.entries_with_name(f"{advert.instance}.{SERVICE}")
        return any(isinstance(record, DNSText) for record in records)

    async def close(self, goodbye: bool = True) -> None:
        self._responder.withdraw(goodbye)
        await AsyncZeroconf(zc=self._responder).async_close()

    def async_update_records(
        self, zc: zeroconf.Zeroconf, now: float, records: list[RecordUpdate]
    ) -> None:
        for update in records:
            record = update.new
            if not record.is_expired(now):
                if update.old is None:
                    self._fresh.append(record)
                if isinstance(record, DNSText) and record.key.endswith(f".{SERVICE}"):
                    self._names.add(record.name)

    def async_update_records_complete(self) -> None:
        names, self._names = self._names, set()
        adverts = {name: advert for name in names if (advert := self._read(name))}
        self._trim_cache()
        for name, advert in adverts.items():
            self._known.pop(name, None)
            self._known[name] = time.monotonic()
            forget_oldest(self._known, keep=_KNOWN_ANSWERS)
            self._heard(advert)

    def _read(self, name: str) -> Advert | None:
        with suppress(zeroconf.Error, ValueError, KeyError):
            info = AsyncServiceInfo(SERVICE, name)
            info.load_from_cache(self._responder)
            text = {key: (value or b"").decode() for key, value in info.properties.items()}
            key, table = bytes.fromhex(text[b"key"]), bytes.fromhex(text[b"table"])
            versions = map(info.parsed_addresses, (IPVersion.V4Only, IPVersion.V6Only))
            hosts = in_turns(versions)[: limits.ADDRESSES]
            addresses = (Address.of(host, info.port or 0) for host in hosts)
            usable = tuple(address for address in addresses if may_dial(address, self._only))
            if len(key) == 32 and usable and info.port:
                return Advert(name.partition(".")[0], key, table, int(text[b"n"]), usable)
        return None

    def _trim_cache(self) -> None:
        """Limit zeroconf's cache.

        By itself it keeps every record from every device, for as long as the sender asks it to.
        """
        stale: list[DNSRecord] = []
        for record in self._fresh:
            if isinstance(record, DNSText) and len(record.text) > _CACHED_TEXT_BYTES:
                stale.append(record)
            else:
                self._cached.append(record)
        self._fresh.clear()
        while len(self._cached) > _CACHED_RECORDS:
            stale.append(self._cached.popleft())
        for record in stale:
            with suppress(KeyError):
                self._responder.cache.async_remove_records([record])
