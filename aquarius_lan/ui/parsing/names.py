"""Finding the player, or the word, that someone has typed the start of."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import name_key
from aquarius_lan.ui.streams import to_ascii
from aquarius_lan.ui.text.phrases import clean
from aquarius_lan.ui.text.refusals import ScreenError


def words_of(line: str) -> list[str]:
    """A line's words, without a byte-order mark, a line ending or anything else unseen."""
    return clean(line).split()


def matching(typed: str, names: Sequence[str]) -> list[str]:
    """The names that the text is, or else starts.

    Not every keyboard has every script, so a name also answers to its spelling in ASCII.
    """
    for attempt in dict.fromkeys([typed, typed.strip("\"'")]):
        for key in (name_key, ascii_key):
            if found := _by_key(attempt, names, key):
                return found
    return []


def _by_key(typed: str, names: Sequence[str], key: Callable[[str], str]) -> list[str]:
    start = key(typed)
    if not start:
        return []
    same = [name for name in names if key(name) == start]
    return same or [name for name in names if key(name).startswith(start)]


def ascii_key(text: str) -> str:
    return "".join(filter(str.isalnum, to_ascii(text).lower()))


def find_player(typed: str, names: Sequence[str]) -> str:
    return _find(typed, names, Refusal(ScreenError.UNKNOWN_PLAYER, word=typed, known=names))


def find_word(typed: str, choices: Sequence[str]) -> str:
    return _find(typed, choices, Refusal(ScreenError.UNKNOWN_CHOICE, word=typed, known=choices))


def _find(typed: str, names: Sequence[str], unknown: Refusal) -> str:
    found = matching(typed, names)
    if len(found) == 1:
        return found[0]
    raise Refusal(ScreenError.AMBIGUOUS, word=typed, choices=found) if found else unknown
