"""The links to a laptop's pages. All that is secret in one stands after its `#`, which a browser
keeps to itself. `static/address.js` reads that part.
"""

from __future__ import annotations

import re
import secrets
from functools import lru_cache
from urllib.parse import unquote

from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.reception import Link

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
"""Those that can be read off a screen and typed into a television."""
_LENGTH = 16
"""79 bits. The longest IPv4 link then just fits beside its QR code in 80 columns."""


def new_secret() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


@lru_cache(maxsize=4)
def url(host: str, link: Link) -> str:
    return f"http://{Address.of(host, link.port)}/#{link.secret}"


def mended(target: str) -> str | None:
    """Where a request leads whose link has lost its `#`, or has gained punctuation before it.

    It tells nothing of whether the secret is right. The page finds that out, as with any link.
    """
    letters = re.sub("[^a-z0-9]", "", unquote(unquote(target)).lower())
    if found := re.match(f"([{_LETTERS}]{{{_LENGTH}}})(table)?", letters):
        return "/#" + "#".join(filter(None, found.groups()))
    return None if letters else "/"
