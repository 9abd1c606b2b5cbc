"""The forms that the words for a code can take, and the result: a message with its advice apart."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


@dataclass(frozen=True)
class Advice:
    """What a person can do next. A screen with buttons leaves `text` out, or offers the verb."""

    verb: str
    text: str
    """A sentence that says what to type."""
    argument: str = ""
    """What would follow the verb on the typed line, where that is known."""


@dataclass(frozen=True)
class Worded:
    """Words in the reader's language. `str` gives them all, for a screen where people type."""

    message: str
    advice: Advice | None = None
    in_one: str = ""
    """The message and the advice together, where they read better as one sentence."""

    def __str__(self) -> str:
        return self.in_one or (
            f"{self.message} {self.advice.text}" if self.advice else self.message
        )


@dataclass(frozen=True)
class Advised:
    """The patterns for a message and its advice, not yet translated or filled in."""

    message: str
    advice: str
    verb: str
    argument: str = ""


Wording = str | Advised | Callable[[Mapping[str, Any]], str | Advised | Worded]
"""A pattern, or a function of the details that picks a pattern or puts the words together."""
Wordings = Mapping[StrEnum, Wording]


def either(detail: str, present: str | Advised, absent: str | Advised) -> Wording:
    return lambda details: present if details.get(detail) else absent
