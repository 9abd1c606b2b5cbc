"""This laptop's IPv4 addresses, and which addresses of others it may dial."""

from __future__ import annotations

from dataclasses import dataclass
from ipaddress import IPv4Address

import ifaddr

from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.net import limits
from aquarius_lan.net.io.codes import Failed

LOOPBACK = "127.0.0.1"

_VIRTUAL_PREFIXES = (
    *("docker", "br-", "veth", "virbr", "lxc", "lxd", "cni", "podman", "flannel", "cali"),
    *("vmnet", "vboxnet", "vnic", "bridge", "tun", "tap", "utun", "wg", "zt", "ppp", "ipsec"),
)
# Windows describes an adapter in words.
_VIRTUAL_WORDS = ("virtual", "vpn", "vmware", "wireguard", "wintun", "tailscale", "zerotier")


@dataclass(frozen=True)
class Interface:
    name: str
    address: str

    @property
    def loopback(self) -> bool:
        return is_loopback(self.address)

    @property
    def virtual(self) -> bool:
        """A guess from the name. It only decides the order: every address is used."""
        name = self.name.lower()
        return name.startswith(_VIRTUAL_PREFIXES) or any(word in name for word in _VIRTUAL_WORDS)


def is_loopback(host: str) -> bool:
    return host.startswith("127.")


def interfaces(only: str | None = None) -> tuple[Interface, ...]:
    """The addresses in use, real networks first. Loopback comes last."""
    if only is not None and is_loopback(only):
        return (Interface("lo", only),)
    found = {
        ip.ip: Interface(adapter.nice_name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and only in (None, ip.ip)
    }
    # An adapter with no network behind it gives itself an address in 169.254.0.0/16.
    return tuple(
        sorted(found.values(), key=lambda i: (i.loopback, i.virtual, i.address[:8] == "169.254."))
    )


def check_interface(address: str | None) -> None:
    if address is not None and not (_is_unicast(address) and interfaces(address)):
        choices = tuple(interface.address for interface in interfaces())
        raise Refusal(Failed.BAD_INTERFACE, address=brief(address), choices=choices)


def advertised(found: tuple[Interface, ...]) -> tuple[str, ...]:
    """What to tell others. Loopback serves only when two programs share an offline laptop."""
    outward = [interface for interface in found if not interface.loopback]
    return tuple(interface.address for interface in outward or found)[: limits.ADDRESSES]


def split(address: str) -> tuple[str, int] | None:
    """The parts of `HOST:PORT`, or None if it is not that."""
    host, _, port = address.strip().rpartition(":")
    if host and port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 1 << 16:
        return host, int(port)
    return None


def may_dial(address: str, interface: str | None) -> bool:
    """Addresses come from strangers. Told to use loopback, nothing may leave this laptop."""
    parts = split(address)
    if parts is None or not _is_unicast(parts[0]):
        return False
    return is_loopback(parts[0]) or interface is None or not is_loopback(interface)


def _is_unicast(host: str) -> bool:
    try:
        address = IPv4Address(host)
    except ValueError:
        return False
    return not (address.is_multicast or address.is_unspecified or address.is_reserved)
