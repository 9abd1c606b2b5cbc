"""Values that flags and lobby commands take. A bad one is refused with what would do."""

from __future__ import annotations

import math
from argparse import ArgumentTypeError
from collections.abc import Callable, Sequence

from aquarius_lan.bots import LEVELS
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.settings import Whole
from aquarius_lan.ui.errors import did_you_mean
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.parsing.keyboards import with_digits
from aquarius_lan.ui.streams import warn

# Spelled out, since `--help` has no time to import the engine. A test keeps it in step.
SEATS = (2, 5)
LONGEST_HAIR = 1000
CENTIMETRES = ("cm", "см")


class BadValue(ArgumentTypeError):
    """argparse prints it. The lobby raises `why`, which keeps its code."""

    def __init__(self, why: Refusal) -> None:
        from aquarius_lan.ui.text import codes  # It imports the engine.

        super().__init__(codes.refusal(why))
        self.why = why


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    def choice(text: str) -> str:
        word = text.strip().lower()
        if word in choices:
            return word
        advice = _("Choose from: {choices}.").format(choices=", ".join(choices))
        problem = _('"{word}" is not a choice here.').format(word=text)
        raise ArgumentTypeError(f"{problem} {did_you_mean(word, choices, advice)}")

    return choice


def whole(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        try:
            value = int(with_digits(text))
        except ValueError:
            value = least - 1
        if not least <= value <= most:
            from aquarius_lan.ui.text.refusals import ScreenError  # It imports the engine.

            raise BadValue(Refusal(ScreenError.BAD_WHOLE_NUMBER, text=text, least=least, most=most))
        return value

    return number


def of_kind(kind: Whole) -> Callable[[str], int]:
    """Read the number of a setting, with or without its unit."""

    def number(text: str) -> int:
        bare = with_digits(text.strip().removesuffix(kind.unit).strip())
        return whole(kind.least, kind.most)(bare if bare.isdigit() else text)

    return number


def amount(most: int, *units: str) -> Callable[[str], float]:
    """A number from 0 up, with a decimal point or comma, and with or without its unit."""

    def number(text: str) -> float:
        bare = text.strip().lower()
        for unit in units:
            bare = bare.removesuffix(unit)
        try:
            value = float(with_digits(bare).replace(",", "."))
        except ValueError:
            value = math.nan
        if not 0 <= value <= most:
            from aquarius_lan.ui.text.refusals import ScreenError  # It imports the engine.

            raise BadValue(Refusal(ScreenError.BAD_NUMBER, text=text, most=most))
        return value

    return number


def name(text: str) -> str:
    """A script cannot be asked again, so a name that is too long is cut, and that is said."""
    from aquarius_lan.fair.names import clean_name, is_too_long

    if not (kept := clean_name(text)):
        from aquarius_lan.ui.text.refusals import ScreenError  # It imports the engine.

        raise BadValue(Refusal(ScreenError.BAD_NAME))
    if is_too_long(text):
        warn(_('That name is too long, and was cut to "{name}".').format(name=kept))
    return kept


def password(text: str) -> str:
    if not text:
        raise ArgumentTypeError(_("The password is empty. Leave the flag out for an open table."))
    # A shell in another encoding hands over bytes that are no text.
    return text.encode(errors="backslashreplace").decode()


def levels(text: str) -> list[str]:
    chosen = [one_of(LEVELS)(word) for word in text.replace(",", " ").split()]
    if not SEATS[0] <= len(chosen) <= SEATS[1]:
        raise ArgumentTypeError(_("Name 2 to 5 bots, as in easy,normal."))
    return chosen


def game_id(text: str) -> str:
    digits = "".join(text.lower().replace("-", " ").split())
    if not digits or digits.strip("0123456789abcdef"):
        raise ArgumentTypeError(
            _('"{text}" is not the start of a game id, which has only 0-9 and a-f.').format(
                text=text
            )
        )
    return digits
