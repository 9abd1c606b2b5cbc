"""The links to a laptop's pages. All that is secret in one stands after its `#`, which a browser
keeps to itself. `static/address.js` reads that part.
"""

from __future__ import annotations

import secrets

from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.reception import Link

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""Those that can be read off a screen and typed into a television."""
_LENGTH = 16
"""79 bits. The longest IPv4 link then just fits beside its QR code in 80 columns."""


def new_secret() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


def url(host: str, link: Link) -> str:
    return f"http://{Address.of(host, link.port)}/#{link.secret}"
