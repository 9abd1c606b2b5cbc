"""Finding out why laptops do not see each other, by trying each thing that a game needs."""

from __future__ import annotations

import asyncio
import math
import socket
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import clean_name
from aquarius_lan.net.api.address import Address, Host
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.system_codes import Diagnosis, Remedy, StartError
from aquarius_lan.net.protocol.links.greeting import PROTOCOL_VERSION
from aquarius_lan.runtime.discovery import probe
from aquarius_lan.runtime.discovery.link_test import try_link
from aquarius_lan.runtime.discovery.listing import SeenLaptop, TableFinder
from aquarius_lan.runtime.discovery.mdns import (
    for_multicast,
    join_group,
    multicast,
    not_permitted,
    question,
)
from aquarius_lan.runtime.transport import listener
from aquarius_lan.runtime.transport.dialler import connect
from aquarius_lan.runtime.transport.interfaces import (
    MDNS_GROUP,
    Interface,
    advertised,
    check_interface,
    family,
    interfaces,
    own_address,
    suggested,
)

LISTEN_SECONDS = 2.0
_MOST_LAPTOPS = 24

_CURES: dict[Diagnosis, tuple[Remedy, ...]] = {
    Diagnosis.NOT_PERMITTED: (Remedy.GRANT_ACCESS,),
    Diagnosis.NO_NETWORK: (Remedy.CONNECT,),
    Diagnosis.CLIENTS_ISOLATED: (Remedy.USE_HOTSPOT, Remedy.OPEN_FIREWALL),
    Diagnosis.TABLE_OTHER_VERSION: (Remedy.UPGRADE,),
    Diagnosis.CANNOT_LISTEN: (Remedy.OPEN_FIREWALL,),
    Diagnosis.MDNS_PORT_HELD: (Remedy.USE_JOIN,),
    Diagnosis.MULTICAST_NOT_SENT: (Remedy.USE_JOIN, Remedy.OPEN_FIREWALL),
    Diagnosis.MULTICAST_NOT_RECEIVED: (Remedy.USE_JOIN, Remedy.OPEN_FIREWALL),
    Diagnosis.LINK_DROPS_LARGE: (Remedy.DROP_VPN, Remedy.USE_HOTSPOT),
    Diagnosis.LINK_BREAKS: (Remedy.MOVE_CLOSER, Remedy.USE_HOTSPOT),
    Diagnosis.TABLE_SILENT: (Remedy.OPEN_FIREWALL, Remedy.USE_HOTSPOT),
    Diagnosis.TABLE_GONE: (Remedy.OPEN_TABLE,),
}
"""The findings that are problems, the gravest first."""
_HINTS: dict[Diagnosis, tuple[Remedy, ...]] = {
    Diagnosis.ONLY_LOOPBACK: (Remedy.DROP_INTERFACE,),
    Diagnosis.LINK_SLOW: (Remedy.MOVE_CLOSER,),
    Diagnosis.NO_TABLES: (Remedy.OPEN_TABLE, Remedy.USE_JOIN, Remedy.USE_HOTSPOT),
}


@dataclass(frozen=True)
class Observation:
    code: Diagnosis
    details: Mapping[str, object] = field(default_factory=dict)

    @property
    def problem(self) -> bool:
        return self.code in _CURES


@dataclass(frozen=True)
class Checkup:
    findings: tuple[Observation, ...]

    @property
    def healthy(self) -> bool:
        return not any(finding.problem for finding in self.findings)

    @property
    def advice(self) -> tuple[Remedy, ...]:
        found = {finding.code for finding in self.findings}
        cures = [advice for code, advice in (_CURES | _HINTS).items() if code in found]
        return tuple(dict.fromkeys(one for advice in cures for one in advice))


async def examine(network: Network) -> Checkup:
    """Raises a `Refusal` only for an interface or an address that is no such thing."""
    only = network.interface
    check_interface(only)
    typed = await probe.resolve(network.join, only) if network.join is not None else ()
    found = tuple(interface for interface in interfaces(only) if interface.connected)
    outward = [interface for interface in found if not interface.loopback]
    findings = [
        Observation(
            Diagnosis.INTERFACE, {"name": i.name, "address": i.address, "virtual": i.virtual}
        )
        for i in found
        if i.address in advertised(found)
    ]
    if only and found and not outward:
        findings.append(Observation(Diagnosis.ONLY_LOOPBACK, {"address": only}))
    elif not suggested(found):
        findings.append(Observation(Diagnosis.NO_NETWORK))
    if not_permitted(found):
        return Checkup((*findings, Observation(Diagnosis.NOT_PERMITTED)))
    # An adapter that leads to no friend may fail every test, and that matters to nobody.
    tested = list(suggested(found)) or [interface for interface in found if interface.loopback]
    own = {interface.host for interface in found}
    if tested:
        findings.append(await _try_listening(network, tested[0].address))
    async with TableFinder(replace(network, join=None)) as watcher:
        findings += await _try_multicast(tested, own)
    seen_laptops = list(watcher.seen_laptops.values())[:_MOST_LAPTOPS]
    if typed and not any(set(typed) & set(seen_laptop.addresses) for seen_laptop in seen_laptops):
        seen_laptops.append(SeenLaptop(typed))
    tables = await _try_tables(seen_laptops, only, own, watcher.round_trip)
    return Checkup((*findings, *tables))


async def _try_listening(network: Network, host: str) -> Observation:
    try:
        with listener.listen(network.interface, network.port) as listening:
            address = own_address(host, listening.getsockname()[1])
            (await connect(address, network.interface, probe.ANSWER_SECONDS)).close()
    except Refusal as refusal:
        if refusal.code is StartError.BAD_PORT:
            raise
        return _failure(Diagnosis.CANNOT_LISTEN, refusal.__cause__)
    except OSError as error:
        return _failure(Diagnosis.CANNOT_LISTEN, error)
    return Observation(Diagnosis.CAN_LISTEN)


async def _try_multicast(tested: list[Interface], own: set[Host]) -> list[Observation]:
    """Send a question from each interface, and listen for it and for anyone else."""
    tested = list(map(for_multicast, tested))
    findings = []
    questions: dict[str, bytes] = {}
    with ExitStack() as stack:
        try:
            families = {family(interface.host) for interface in tested}
            ears = {one: stack.enter_context(_open_ear(one)) for one in families}
        except OSError as error:
            await asyncio.sleep(LISTEN_SECONDS)
            return [_failure(Diagnosis.MDNS_PORT_HELD, error)]
        for interface in tested:
            host = interface.address
            try:
                questions[host] = _send_question(ears[family(interface.host)], interface)
            except OSError as error:
                findings.append(_failure(Diagnosis.MULTICAST_NOT_SENT, error, address=host))
        echoed, senders = await _listen(list(ears.values()), set(questions.values()))
    for host, asked in questions.items():
        code = Diagnosis.MULTICAST_WORKS if asked in echoed else Diagnosis.MULTICAST_NOT_RECEIVED
        findings.append(Observation(code, {"address": host}))
    if others := {host for host in senders - own if not host.is_loopback}:
        findings.append(Observation(Diagnosis.MULTICAST_HEARD, {"count": len(others)}))
    elif not all(interface.loopback for interface in tested):
        findings.append(Observation(Diagnosis.MULTICAST_QUIET))
    return findings


def _open_ear(kind: socket.AddressFamily) -> socket.socket:
    ear = socket.socket(kind, socket.SOCK_DGRAM)
    try:
        ear.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if sys.platform != "win32":
            ear.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        ear.bind(("", MDNS_GROUP[1]))
    except OSError:
        ear.close()
        raise
    ear.setblocking(False)
    return ear


def _send_question(ear: socket.socket, interface: Interface) -> bytes:
    """Asks which services there are, which printers and phones answer too."""
    asked = question("_services._dns-sd._udp.local.").packets()[0]
    with suppress(OSError):  # Another address of the same interface has joined already.
        join_group(ear, interface)
    # From port 5353 itself, so that the answers come by multicast.
    multicast(ear, interface, asked)
    return asked


async def _listen(ears: list[socket.socket], questions: set[bytes]) -> tuple[set[bytes], set[Host]]:
    loop = asyncio.get_running_loop()
    echoed: set[bytes] = set()
    senders: set[Host] = set()

    def hear(ear: socket.socket) -> None:
        with suppress(OSError):
            data, sender = ear.recvfrom(9000)
            echoed.update(questions & {data})
            senders.add(Address.of(*sender[:2]).host)

    for ear in ears:
        loop.add_reader(ear.fileno(), hear, ear)
    try:
        await asyncio.sleep(LISTEN_SECONDS)
    finally:
        for ear in ears:
            loop.remove_reader(ear.fileno())
    return echoed, senders


async def _try_tables(
    seen_laptops: list[SeenLaptop], only: str | None, own: set[Host], round_trip: float | None
) -> list[Observation]:
    if not seen_laptops:
        return [Observation(Diagnosis.NO_TABLES)]
    # An address that we have too, such as Docker's, says nothing about that laptop.
    afar = [
        [a for a in seen_laptop.addresses if not _is_own(a, own)] for seen_laptop in seen_laptops
    ]
    laptops = await asyncio.gather(
        *(
            _try_laptop(seen_laptop, (addresses or seen_laptop.addresses)[:4], only, round_trip)
            for seen_laptop, addresses in zip(seen_laptops, afar, strict=True)
        )
    )
    findings = [finding for laptop in laptops for finding in laptop]
    answers = {laptop[0].code for laptop, far in zip(laptops, afar, strict=True) if far}
    if answers == {Diagnosis.TABLE_SILENT}:
        findings.append(Observation(Diagnosis.CLIENTS_ISOLATED))
    return findings


async def _try_laptop(
    seen_laptop: SeenLaptop,
    addresses: Sequence[Address],
    only: str | None,
    round_trip: float | None,
) -> list[Observation]:
    """Whether it answers, and then whether a game could be played with it."""
    greeting, address = seen_laptop.answer or (None, None)
    try:
        laptop = await probe.reach([address] if address else addresses, only, round_trip)
        greeting = greeting or await probe.ask_greeting(laptop, only)
    except Refusal as refusal:
        gone = refusal.code in probe.ANSWERED
        code = Diagnosis.TABLE_GONE if gone else Diagnosis.TABLE_SILENT
        return [Observation(code, {"address": refusal.details["address"]})]
    where = {"address": str(laptop.address)}
    table = {**where, "table": clean_name(greeting.table)}
    if greeting.version != PROTOCOL_VERSION:
        newer = greeting.version > PROTOCOL_VERSION
        return [Observation(Diagnosis.TABLE_OTHER_VERSION, {**table, "newer": newer})]
    link = await try_link(laptop.address, only, laptop.round_trip)
    return [
        Observation(Diagnosis.TABLE_ANSWERS, table),
        Observation(link.code, {**where, "milliseconds": math.ceil(link.round_trip * 1000)}),
    ]


def _is_own(address: Address, own: set[Host]) -> bool:
    return address.host in own or address.host.is_loopback


def _failure(code: Diagnosis, error: BaseException | None, **details: object) -> Observation:
    reason = getattr(error, "strerror", None) or str(error) or "timed out"
    return Observation(code, {**details, "reason": reason.partition(" (while")[0]})
