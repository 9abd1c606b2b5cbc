"""This laptop's addresses, and which addresses of others it may dial."""

from __future__ import annotations

import re
import socket
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum, auto
from ipaddress import IPv4Network, IPv6Address, ip_address

import ifaddr
import psutil

from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.net.api.address import Address, Host, parse_host
from aquarius_lan.net.api.system_codes import StartError
from aquarius_lan.net.protocol import limits

LOOPBACK = "127.0.0.1"
MDNS_GROUP = ("224.0.0.251", 5353)
_OFFERS = 3
_SCOPES = 4
_TRANSLATOR = IPv4Network("192.0.0.0/29")
"""On a network with IPv6 alone, a laptop may give itself such an address for its old programs."""

# An adapter's kind is guessed from its name. Windows describes an adapter in words.
_INTERNAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|cni|podman|flannel|cali|vmnet|vboxnet|vnic|bridge)"
    r"|^(awdl|llw|anpi)|hyper-v virtual|vmware virtual|virtualbox"
)
_TUNNEL = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec)|virtual|vpn|wireguard|wintun|tailscale|zerotier"
)
_WIFI = re.compile(
    r"^wl|wi-?fi|wireless|wlan|802\.11" + ("|^en0$" if sys.platform == "darwin" else "")
)


class Medium(IntEnum):
    """What an address leads to. The lower, the likelier that friends with laptops are there."""

    WIFI = auto()
    CABLE = auto()
    SELF_ASSIGNED = auto()
    """Link-local: a network with no router, such as a cable between two laptops, or none."""
    TUNNEL = auto()
    INTERNAL = auto()
    """To containers and virtual machines."""
    LOOPBACK = auto()


@dataclass(frozen=True)
class Interface:
    name: str
    address: str
    connected: bool = True
    """An adapter can keep its address while it is switched off or has no cable."""
    default: bool = False
    """The default route leads out of it."""
    index: int = 0
    """The system's number for the adapter."""

    @property
    def host(self) -> Host:
        return ip_address(self.address)

    @property
    def kind(self) -> Medium:
        """A guess, so it decides only what people are told. The program tries every address."""
        name = self.name.lower()
        if self.loopback:
            return Medium.LOOPBACK
        if self.host in _TRANSLATOR:
            return Medium.INTERNAL
        if _INTERNAL.search(name):
            # A bridge or a virtual switch can have the real adapter in it.
            return Medium.CABLE if self.default else Medium.INTERNAL
        if _TUNNEL.search(name):
            return Medium.TUNNEL
        if self.host.is_link_local:
            return Medium.SELF_ASSIGNED
        return Medium.WIFI if _WIFI.search(name) else Medium.CABLE

    @property
    def loopback(self) -> bool:
        return is_loopback(self.address)

    @property
    def virtual(self) -> bool:
        return self.kind in (Medium.TUNNEL, Medium.INTERNAL)


def is_loopback(text: str) -> bool:
    return (host := parse_host(text)) is not None and host.is_loopback


def family(host: Host) -> socket.AddressFamily:
    return socket.AF_INET6 if host.version == 6 else socket.AF_INET


def interfaces(only: str | None = None) -> tuple[Interface, ...]:
    """This laptop's addresses, the likeliest to reach a friend first."""
    wanted = None if only is None else parse_host(only)
    if wanted is not None and wanted.is_loopback:
        return (Interface("lo", str(wanted)),)
    down, default = _disconnected(), _default_source()
    found: dict[tuple[str, int], Interface] = {}
    for adapter in ifaddr.get_adapters():
        routed = any(ip.ip == default for ip in adapter.ips)
        local = any(ip.ip == LOOPBACK for ip in adapter.ips)
        for ip in adapter.ips:
            address, scope = (ip.ip, 0) if isinstance(ip.ip, str) else (ip.ip[0], ip.ip[2])
            index = scope or adapter.index or 0
            one = Interface(adapter.nice_name, address, ip.nice_name not in down, routed, index)
            # Every container and tunnel has a link-local address, and no friend behind it.
            idle = ":" in address and (local or (scope and one.virtual))
            if (not idle if only is None else one.host == wanted) and _is_ready(one):
                found[address, scope] = one
    return tuple(
        sorted(
            found.values(), key=lambda i: (not i.connected, i.kind, not i.default, ":" in i.address)
        )
    )


def _is_ready(interface: Interface) -> bool:
    """A new IPv6 address is listed a second or two before it can be used."""
    if ":" in interface.address:
        try:
            with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as trial:
                trial.bind(socket_address(_own(interface, 0)))
        except OSError:
            return False
    return True


def _disconnected() -> set[str]:
    """The names of the adapters that are down, where the system tells."""
    with suppress(OSError):
        return {name for name, state in psutil.net_if_stats().items() if not state.isup}
    return set()


def _default_source() -> str | None:
    """The address that the system sends from by default. Connecting over UDP sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as unsent:
        unsent.connect(MDNS_GROUP)
        return str(unsent.getsockname()[0])
    return None


def check_interface(address: str | None) -> None:
    if address is not None and not interfaces(address):
        choices = tuple(interface.address for interface in interfaces())
        raise Refusal(StartError.BAD_INTERFACE, address=brief(address), choices=choices)


def advertised(found: tuple[Interface, ...]) -> tuple[str, ...]:
    """What to tell other programs. Loopback serves only when two share an offline laptop."""
    connected = [interface for interface in found if interface.connected]
    outward = [interface for interface in connected if not interface.loopback]
    # An adapter has several IPv6 addresses in one network, for privacy. One of them will do.
    networks: dict[tuple[int, bytes], str] = {}
    for interface in outward or connected or found:
        networks.setdefault((interface.index, interface.host.packed[:8]), interface.address)
    return tuple(dict.fromkeys(networks.values()))[: limits.ADDRESSES]


def offered(found: tuple[Interface, ...]) -> tuple[Interface, ...]:
    """What to tell people: the few that a friend could use. There may be none."""
    connected = [interface for interface in found if interface.connected]
    ordinary = [interface for interface in connected if interface.kind <= Medium.CABLE]
    unusual = [interface for interface in connected if interface.kind <= Medium.TUNNEL]
    offers: list[Interface] = []
    for one in ordinary or unusual:
        # IPv6 is long to type, so it is offered only where the adapter has nothing as good.
        others = (o for o in offers if o.name == one.name and not o.host.is_link_local)
        if one.host.version == 4 or not any(others):
            offers.append(one)
    return tuple(offers[:_OFFERS])


def may_dial(address: Address, interface: str | None) -> bool:
    """Addresses come from strangers. Told to use loopback, nothing may leave this laptop."""
    host = address.host
    if not host.is_loopback and (host.is_multicast or host.is_unspecified or host.is_reserved):
        return False
    if interface is None:
        return True
    own = parse_host(interface)
    same_kind = own is not None and own.version == host.version
    return same_kind and (host.is_loopback or not is_loopback(interface))


def scopes_of(found: tuple[Interface, ...]) -> tuple[int, ...]:
    """The adapters behind which a link-local address may be."""
    usable = (i for i in found if i.connected and i.host.version == 6 and not i.loopback)
    return tuple(dict.fromkeys(interface.index for interface in usable))[:_SCOPES]


def scoped(addresses: Iterable[Address], scopes: Sequence[int]) -> list[Address]:
    """What to dial. Nobody can say which adapter leads to a link-local host: all are tried."""
    return [
        one
        for address in addresses
        for one in ([_within(address, s) for s in scopes] if address.needs_scope else [address])
    ]


def own_address(interface: str, port: int) -> Address:
    """What to bind to, for one of this laptop's addresses."""
    address = Address.of(interface, port)
    found = interfaces(interface) if address.needs_scope else ()
    return _own(found[0], port) if found else address


def socket_address(address: Address) -> tuple[str, int] | tuple[str, int, int, int]:
    host, _, scope = str(address.host).partition("%")
    return (host, address.port, 0, int(scope)) if scope else (host, address.port)


def _own(interface: Interface, port: int) -> Address:
    return scoped([Address(interface.host, port)], [interface.index])[0]


def _within(address: Address, scope: int) -> Address:
    return Address(IPv6Address(f"{address.host}%{scope}"), address.port)
