"""Lists this laptop's own addresses, and decides which addresses of others it may dial."""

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
_ELSEWHERE = ("198.51.100.1", 9)
"""An address that is kept for examples (RFC 5737), so only the default route leads to it."""
_SUGGESTIONS = 3
_SCOPES = 4
_TRANSLATOR = IPv4Network("192.0.0.0/29")
"""The addresses that a laptop on an IPv6-only network may give itself for programs that need IPv4.

No other laptop can reach them.
"""

# We guess an adapter's kind from its name. The patterns have whole words too, because Windows names
# an adapter with a description.
_INTERNAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|cni|podman|flannel|cali|vmnet|vboxnet|vnic|bridge)"
    r"|^(awdl|llw|anpi)|hyper-v virtual|vmware virtual|virtualbox"
)
_HOTSPOT = re.compile(r"wi-fi direct virtual|hosted network virtual|^u?ap\d")
_MAC_SHARING = "192.168.2.1"
"""A Mac's address under Internet Sharing. Its virtual machines use bridges of the same names."""
_TUNNEL = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec)|virtual|vpn|wireguard|wintun|tailscale|zerotier"
)
_WIFI = re.compile(
    r"^wl|wi-?fi|wireless|wlan|802\.11" + ("|^en0$" if sys.platform == "darwin" else "")
)


class Medium(IntEnum):
    """What kind of network an address is on. Other players are likelier to be on the lower ones."""

    HOTSPOT = auto()
    """A network that this laptop has opened itself, which nobody does but for other devices."""
    WIFI = auto()
    CABLE = auto()
    SELF_ASSIGNED = auto()
    """A link-local address. There is no router, as on a cable between two laptops, or no network.
    """
    TUNNEL = auto()
    INTERNAL = auto()
    """The network leads only to containers and virtual machines on this computer."""
    LOOPBACK = auto()


@dataclass(frozen=True)
class Interface:
    """One address of one of this laptop's network adapters."""

    name: str
    address: str
    connected: bool = True
    """False if the adapter is switched off or has no cable. It can keep its address even then."""
    default: bool = False
    """Whether the system's default route leads out of this adapter."""
    index: int = 0
    """The number by which the system knows the adapter."""

    @property
    def host(self) -> Host:
        return ip_address(self.address)

    @property
    def kind(self) -> Medium:
        """Our guess at what this address leads to.

        It may be wrong, so it mainly decides what people are told. Programs try every address.
        """
        name = self.name.lower()
        if self.loopback:
            return Medium.LOOPBACK
        if self.host in _TRANSLATOR:
            return Medium.INTERNAL
        if _HOTSPOT.search(name):
            # Windows lists the adapter also while no hotspot is open.
            return Medium.INTERNAL if self.host.is_link_local else Medium.HOTSPOT
        if self.address == _MAC_SHARING and name.startswith("bridge"):
            return Medium.HOTSPOT
        if _INTERNAL.search(name):
            # A bridge or a virtual switch can contain the real adapter. If it has the default
            # route, we assume that it does.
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
    """Return this laptop's addresses, with the likeliest to reach another player first."""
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
            # Every container and tunnel has a link-local IPv6 address with no player behind it, so
            # we leave those out.
            idle = ":" in address and (local or (scope and one.virtual))
            if (not idle if only is None else one.host == wanted) and _is_ready(one):
                found[address, scope] = one
    return tuple(
        sorted(
            found.values(), key=lambda i: (not i.connected, i.kind, not i.default, ":" in i.address)
        )
    )


def _is_ready(interface: Interface) -> bool:
    """Return whether the address can be used. A new IPv6 address is listed a second or
    two early.
    """
    if ":" in interface.address:
        try:
            with socket.socket(socket.AF_INET6, socket.SOCK_DGRAM) as trial:
                trial.bind(socket_address(_own(interface, 0)))
        except OSError:
            return False
    return True


def _disconnected() -> set[str]:
    """Return the names of the adapters that are down, or none if the system does not tell us."""
    with suppress(OSError):
        return {name for name, state in psutil.net_if_stats().items() if not state.isup}
    return set()


def _default_source() -> str | None:
    """Return the address that the system sends from by default.

    We find it by connecting a UDP socket, which picks a route but sends nothing. Multicast would
    not do, since Windows may route that through a virtual machine's adapter.
    """
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as unsent:
        unsent.connect(_ELSEWHERE)
        return str(unsent.getsockname()[0])
    return None


def check_interface(address: str | None) -> None:
    if address is not None and not interfaces(address):
        choices = tuple(interface.address for interface in interfaces())
        raise Refusal(StartError.BAD_INTERFACE, address=brief(address), choices=choices)


def advertised(found: tuple[Interface, ...]) -> tuple[str, ...]:
    """Return the addresses to tell other programs.

    Loopback is among them only if there is nothing else, so that two programs on one offline
    computer can still meet.
    """
    connected = [interface for interface in found if interface.connected]
    outward = [interface for interface in connected if not interface.loopback]
    # For privacy, an adapter often has several IPv6 addresses in one network. One is enough.
    networks: dict[tuple[int, bytes], str] = {}
    for interface in outward or connected or found:
        networks.setdefault((interface.index, interface.host.packed[:8]), interface.address)
    return tuple(dict.fromkeys(networks.values()))[: limits.ADDRESSES]


def suggested(found: tuple[Interface, ...]) -> tuple[Interface, ...]:
    """Return the few addresses to show to people, for use with `--join`. There may be none."""
    connected = [interface for interface in found if interface.connected]
    ordinary = [interface for interface in connected if interface.kind <= Medium.CABLE]
    unusual = [interface for interface in connected if interface.kind <= Medium.TUNNEL]
    return _shortest(ordinary or unusual)[:_SUGGESTIONS]


def for_browsers(only: str | None = None) -> tuple[str, ...]:
    """Return the addresses that an invitation could hold, the likeliest to reach a phone first.

    No browser opens a link-local IPv6 address, so those are returned only if there is no other.
    """
    found = [i for i in interfaces(only) if only or (i.connected and i.kind <= Medium.TUNNEL)]
    usable = [i for i in found if not Address(i.host, 0).needs_scope]
    return tuple(interface.address for interface in _shortest(usable or found))


def _shortest(found: Iterable[Interface]) -> tuple[Interface, ...]:
    """An IPv6 address is long to type, so we show it only if the adapter has nothing as good."""
    chosen: list[Interface] = []
    for one in found:
        others = (o for o in chosen if o.name == one.name and not o.host.is_link_local)
        if one.host.version == 4 or not any(others):
            chosen.append(one)
    return tuple(chosen)


def may_dial(address: Address, interface: str | None) -> bool:
    """Return whether we may connect to this address, which may have come from a stranger.

    It must name a single host. If we were told to use loopback, nothing may leave this computer.
    """
    host = address.host
    if not host.is_loopback and (host.is_multicast or host.is_unspecified or host.is_reserved):
        return False
    if interface is None:
        return True
    own = parse_host(interface)
    same_kind = own is not None and own.version == host.version
    return same_kind and (host.is_loopback or not is_loopback(interface))


def scopes_of(found: tuple[Interface, ...]) -> tuple[int, ...]:
    """Return the numbers of the adapters through which a link-local IPv6 host might be reached."""
    usable = (i for i in found if i.connected and i.host.version == 6 and not i.loopback)
    return tuple(dict.fromkeys(interface.index for interface in usable))[:_SCOPES]


def scoped(addresses: Iterable[Address], scopes: Sequence[int]) -> list[Address]:
    """Return the addresses to dial, with each link-local one repeated for every adapter.

    A link-local address does not say which adapter leads to it, so we have to try them all.
    """
    return [
        one
        for address in addresses
        for one in ([_within(address, s) for s in scopes] if address.needs_scope else [address])
    ]


def own_address(interface: str, port: int) -> Address:
    """Return the address to bind a socket to, for one of this laptop's interfaces."""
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
