"""The address at which a laptop listens. People, messages and files write it as `HOST:PORT`.

An IPv6 link-local host can be dialled only with a scope, which is the number of one of this
computer's network adapters. That number means nothing on another computer, or after a restart. So a
scope is never written as text, and never read from it.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

Host = IPv4Address | IPv6Address


@dataclass(frozen=True, slots=True)
class Address:
    host: Host
    port: int

    @classmethod
    def of(cls, host: str, port: int) -> Address:
        """Build an address from its parts. Raises `ValueError` unless the host is numeric."""
        if (numeric := parse_host(host)) is None:
            raise ValueError(f"{host!r} is no IP address")
        return cls(numeric, port)

    @classmethod
    def parse(cls, text: str) -> Address | None:
        """Read a numeric host and a port, or return None for any other text.

        An IPv6 host must stand in brackets, as in `[fe80::1]:4000`.
        """
        if (parts := split(text)) and (host := parse_host(parts[0])):
            return cls(host, parts[1]) if parts[0].startswith("[") == (":" in parts[0]) else None
        return None

    @property
    def needs_scope(self) -> bool:
        """Whether the address cannot be dialled until an adapter has been chosen for it."""
        host = self.host
        return isinstance(host, IPv6Address) and host.is_link_local and host.scope_id is None

    def __str__(self) -> str:
        host = ip_address(self.host.packed)
        return f"[{host}]:{self.port}" if host.version == 6 else f"{host}:{self.port}"


def parse_host(text: str) -> Host | None:
    """Read a numeric host and drop its brackets and scope, or return None if it is not one.

    An IPv4 host in IPv6 form, such as `::ffff:10.0.0.1`, is returned as the IPv4 host, so that one
    computer does not look like two.
    """
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    try:
        host = ip_address(ip_address(text).packed)
    except ValueError:
        return None
    return host.ipv4_mapped or host if isinstance(host, IPv6Address) else host


def to_texts(addresses: Iterable[Address]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, addresses)))


def from_texts(texts: Iterable[str]) -> tuple[Address, ...]:
    """Read a list of addresses. Other laptops may send anything, so bad ones are left out."""
    return tuple(address for text in texts if (address := Address.parse(text)))


def split(text: str) -> tuple[str, int] | None:
    """Split `HOST:PORT`, where the host may be a name. Return None if the text has another form."""
    host, _, port = text.strip().rpartition(":")
    if host and port.isascii() and port.isdigit() and len(port) <= 5 and 0 < int(port) < 1 << 16:
        return host, int(port)
    return None
