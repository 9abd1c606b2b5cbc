"""The error that ends a command, the program's exit codes, and guesses at a mistyped word."""

from __future__ import annotations

from collections.abc import Iterable

from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import to_ascii

SUCCESS = 0
ANSWER_IS_NO = 1
UNUSABLE = 2
INTERRUPTED = 130


class Failure(Exception):
    """Ends the command. The message says what happened, and what to try."""

    def __init__(self, message: str, exit_code: int = UNUSABLE) -> None:
        super().__init__(message)
        self.exit_code = exit_code


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that a slip of the fingers would turn into this one."""
    import difflib

    folded = {to_ascii(name).lower(): name for name in known}
    matches = difflib.get_close_matches(to_ascii(word[:100]).lower(), folded, n=1, cutoff=0.65)
    return folded[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    guess = nearest(word, known)
    return otherwise if guess is None else _('Did you mean "{guess}"?').format(guess=guess)
