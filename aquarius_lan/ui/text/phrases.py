"""Small pieces of any sentence: lists, game ids, and text from others made safe to show."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from aquarius_lan.ui.i18n import _

SHOWN_ID_DIGITS = 16
# Whole, or a colour or a paste would leave its "[200~" behind.
_ESCAPE = re.compile(r"\x1b\[[0-?]{0,32}[ -/]?[@-~]")
_UNSAFE = frozenset({"Cc", "Cf", "Cs", "Zl", "Zp"})
# Emoji and several scripts are spelled with the joiners, and some flags with the tags.
_SHAPING = frozenset({"\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))})
_RIGHT_TO_LEFT = r"[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_END_OF_RUN = re.compile(rf"{_RIGHT_TO_LEFT}(?![ '\u200c\u200d-]*{_RIGHT_TO_LEFT})")


def in_order(sentence: str) -> str:
    """Put a left-to-right mark after each stretch of Hebrew or Arabic.

    Otherwise it draws the numbers, punctuation and names that follow into its own direction.
    """
    return _END_OF_RUN.sub("\\g<0>\u200e", sentence)


def clean(text: str) -> str:
    """One line, with nothing that steers a terminal or turns the direction of writing."""
    if text.isprintable():
        return text
    return "".join(
        char if char in _SHAPING or unicodedata.category(char) not in _UNSAFE else ""
        for char in " ".join(_ESCAPE.sub("", text).split())
    )


def quoted(text: str) -> str:
    """What a player typed, short enough to repeat in a refusal."""
    return clean(text[:40]) + "..." * (len(text) > 40)


def short_id(game: str) -> str:
    return game[:SHOWN_ID_DIGITS]


def all_of(items: Iterable[str]) -> str:
    return _listed(_("{others} and {last}"), list(items))


def any_of(items: Iterable[str]) -> str:
    return _listed(_("{others} or {last}"), list(items))


def _listed(pattern: str, items: list[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return pattern.format(others=", ".join(items[:-1]), last=items[-1])
