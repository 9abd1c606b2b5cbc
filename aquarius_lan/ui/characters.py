"""Who a bot is to the players: each level has a name and a face of its own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key


class Character(NamedTuple):
    name: str
    face: str
    """For the console: five ASCII characters."""
    drawing: str
    """For a page: the strokes of an SVG path, in a square of 24."""


CHARACTERS = {
    "easy": Character(
        "Bubble",
        "(o.o)",
        "M11 5a8.5 8.5 0 1 0 .01 0M8 12v.5M14 12v.5M11 16a1 1 0 1 0 .01 0M20 2a2 2 0 1 0 .01 0",
    ),
    "novice": Character(
        "Twinkle",
        "<^.^>",
        "M12 1l4 6 7 2-4 6v7l-7-2-7 2v-7L1 9l7-2zM9.5 11v.5M14.5 11v.5M10 15q2 1.5 4 0",
    ),
    "casual": Character(
        "Luna",
        "(-u-)",
        "M3 3l5 4h8l5-4v11c0 10-18 10-18 0zM7 12q1.5 2 3 0M14 12q1.5 2 3 0M11 17h2",
    ),
    "normal": Character(
        "Comet",
        "[o_o]",
        "M6 7h12q3 0 3 3v8q0 3-3 3H6q-3 0-3-3v-8q0-3 3-3M12 7l4-5M9 12v1M15 12v1M9 17h6",
    ),
    "sharp": Character(
        "Flint",
        "/>v<\\",
        "M2 2l7 5h6l7-5v11l-10 9-10-9zM7 11l3 2M17 11l-3 2M12 17v.1",
    ),
    "hard": Character(
        "Zenith",
        "{O,O}",
        "M3 2l5 3 4-3 4 3 5-3v13c0 9-18 9-18 0zv8h18M6 10c0 5 5 5 5 0M13 10c0 5 5 5 5 0M11 18h3",
    ),
}
"""By level."""
_SPARE_NAMES = ("Nova", "Orbit", "Pulsar", "Vega", "Halley", "Draco", "Ursa")
"""For a bot whose level's name is taken. All first letters differ, so that one key names each."""


def new_bot(level: str, taken: Iterable[str]) -> Seat:
    keys, own = set(map(name_key, taken)), CHARACTERS[level].name
    free = (name for name in (own, *_SPARE_NAMES) if name_key(name) not in keys)
    return Seat(next(free, own), bot=True)


def face(level: str | None) -> str:
    """Empty for a person, and for a level that only another program knows."""
    return CHARACTERS[level].face if level in CHARACTERS else ""


def drawing(level: str | None) -> str:
    """As `face`, for a page."""
    return CHARACTERS[level].drawing if level in CHARACTERS else ""
