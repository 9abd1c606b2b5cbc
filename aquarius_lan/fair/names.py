"""Names of players and tables: safe to print, and compared as people would compare them."""

import unicodedata
from functools import lru_cache

MAX_NAME_BYTES = 96

# Control characters, lone surrogates, and the line and paragraph separators.
_UNPRINTABLE = frozenset({"Cc", "Cs", "Zl", "Zp"})
# Listed, not taken from a category: laptops with different Unicode tables must agree.
_INVISIBLE = frozenset(
    chr(code)
    for first, last in [
        (0x00AD, 0x00AD),  # soft hyphen
        (0x061C, 0x061C),  # Arabic letter mark
        (0x115F, 0x1160),  # Hangul fillers
        (0x180E, 0x180E),  # Mongolian vowel separator
        (0x200B, 0x200B),  # zero-width space
        (0x200E, 0x200F),  # direction marks
        (0x202A, 0x202E),  # embeddings and overrides
        (0x2060, 0x206F),  # word joiner, invisible operators, isolates
        (0x3164, 0x3164),  # Hangul filler
        (0xFEFF, 0xFEFF),  # byte-order mark
        (0xFFA0, 0xFFA0),  # Hangul filler
        (0xFFF9, 0xFFFB),  # annotation marks
    ]
    for code in range(first, last + 1)
)
_JOINERS = "\u200c\u200d"
# These shape emoji and some scripts, so they stay in a name, but they do not tell two apart.
_SHAPING = dict.fromkeys([*map(ord, _JOINERS), 0x034F, *range(0xFE00, 0xFE10)])
_APOSTROPHES = dict.fromkeys(map(ord, "`\u02b9\u02bb\u02bc\u2018\u2019\u201b\u2032"), "'")
_SPACING_ACUTE = " \u0301"
"""What NFKC makes of U+00B4, which Czech keyboards offer for an apostrophe."""


def clean_name(text: str) -> str:
    """The text as a name: NFC, single spaces, nothing that steers a terminal. May be empty."""
    name = _visible(text).encode()[:MAX_NAME_BYTES].decode(errors="ignore").rstrip(_JOINERS + " ")
    return name if name.translate(_SHAPING).strip() else ""


def is_too_long(text: str) -> bool:
    """Whether `clean_name` would cut it."""
    return len(_visible(text).encode()) > MAX_NAME_BYTES


def _visible(text: str) -> str:
    spaced = " ".join(text[: 8 * MAX_NAME_BYTES].split())
    kept = "".join(
        char
        for char in spaced
        if char not in _INVISIBLE and unicodedata.category(char) not in _UNPRINTABLE
    )
    return unicodedata.normalize("NFC", " ".join(kept.split())).lstrip(_JOINERS + " ")


@lru_cache(maxsize=128)  # Every status compares all names at the table.
def name_key(text: str) -> str:
    """Equal for names that people take for one: those that are alike but for their apostrophes."""
    return likeness(text).replace(_SPACING_ACUTE, "'").translate(_APOSTROPHES)


@lru_cache(maxsize=128)
def likeness(text: str) -> str:
    """Equal for names that differ only in case, Unicode form or what cannot be seen.

    Records are judged by this, so it can never change.
    """
    plain = unicodedata.normalize("NFKD", clean_name(text).translate(_SHAPING))
    return unicodedata.normalize("NFKC", plain.casefold())
