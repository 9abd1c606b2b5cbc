"""A link's port and secret."""

from __future__ import annotations

import secrets
import socket
from contextlib import suppress

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.reception import Link
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.web.live.server import listen

_PORTS = range(20_000, 30_000)
"""Below those that systems hand to outgoing connections, so it is still free at a restart."""
_TRIES = 20
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""Those that can be read off a screen and typed into a television."""
_LENGTH = 16
"""79 bits. The longest IPv4 link then just fits beside its QR code in 80 columns."""


def new_secret() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


def renewed(port: int | None) -> Link | None:
    """A new night's link has last night's port, for which browsers keep their tokens."""
    return Link(port, new_secret()) if port else None


def url(host: str, link: Link) -> str:
    return f"http://{Address.of(host, link.port)}/{link.secret}/"


def open_link(host: str, last: Link | None, port: int | None) -> tuple[socket.socket, Link]:
    """On `port`, or else where `last` was, or else anywhere. Raises `Refusal`."""
    spares = (secrets.choice(_PORTS) for _ in range(_TRIES))
    *firsts, final = [port] if port else [*([last.port] if last else []), *spares]
    secret = last.secret if last else new_secret()
    for candidate in firsts:
        with suppress(OSError):
            return listen(host, candidate), Link(candidate, secret)
    try:
        return listen(host, final), Link(final, secret)
    except OSError as error:
        reason = error.strerror or str(error)
        raise Refusal(ScreenError.CANNOT_INVITE, port=final, reason=reason) from None
