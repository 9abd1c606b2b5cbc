"""The real program with its chance fixed, so that no test of one laptop meets a freak deal.

A deal follows from the peer's seed and the game's id, and the id from the keys of all who sit.
Tests of several laptops leave it to chance, and must hold for any deal.
"""

from __future__ import annotations

import secrets
import sys
from collections.abc import Callable
from random import Random
from types import SimpleNamespace

from aquarius_lan.net.protocol.node import Node
from aquarius_lan.runtime import driver
from aquarius_lan.storage import catalogue, keys
from aquarius_lan.ui.cli.main import main
from aquarius_lan.ui.control import autoplay, viewer

Patch = Callable[[object, str, object], None]


def fix_chance(laptop: str = "", patch: Patch = setattr) -> None:
    """Another `laptop`, or a home that has played since, gets other keys."""
    entropy = Random(f"peer {laptop} {len(catalogue.games())}").randbytes
    patch(driver, "Node", lambda options, _urandom, *rest: Node(options, entropy, *rest))
    people = len(list(catalogue.home().glob("people/*.key")))
    patch(keys, "secrets", _secrets(f"person {laptop} {people}"))
    for module in autoplay, viewer:
        patch(module, "Random", lambda: Random(0))


def fix_guests(laptop: str = "", patch: Patch = setattr) -> None:
    """Apart, since a program that invites nobody must not import the server."""
    from aquarius_lan.ui.web.live import guests

    patch(guests, "secrets", _secrets(f"guest {laptop}"))


def _secrets(seed: str) -> SimpleNamespace:
    return SimpleNamespace(token_bytes=Random(seed).randbytes, token_hex=secrets.token_hex)


if __name__ == "__main__":
    fix_chance()
    sys.exit(main())
