"""The kinds of argument that verbs take.

An argument arrives in one of two ways. A person types it, and `read` turns their words into a
value. Or a button sends the value itself. Either way `accept` checks the value before it is used.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from aquarius_lan.engine.refusal import Refusal, brief
from aquarius_lan.net.api.address import parse_host
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.settings import Setting, Switch, Whole
from aquarius_lan.ui.parsing import values
from aquarius_lan.ui.parsing.names import find_player, find_word, matching, words_of
from aquarius_lan.ui.snapshot import Argument, Snapshot
from aquarius_lan.ui.text.naming import checked_name
from aquarius_lan.ui.text.refusals import ScreenError

T = TypeVar("T")
Names = Callable[[Snapshot], Sequence[str]]
ON_OFF = ("on", "off")


@dataclass(frozen=True)
class Parameter(ABC):
    shown: str
    """How `help` writes it, such as `NAME` or `[LEVEL]`."""
    example: str = field(default="", kw_only=True)
    """A parameter that must be given has an example, for the refusal that says it is missing."""
    completes: Names | None = field(default=None, kw_only=True)
    """What Tab suggests, where that differs from what the kind would suggest."""
    units: tuple[str, ...] = field(default=(), kw_only=True)
    """Words that a person may type beside the value, and that mean nothing."""

    def read(self, text: str, snapshot: Snapshot) -> Argument:
        return self.accept(text, snapshot)

    @abstractmethod
    def accept(self, value: Argument, snapshot: Snapshot) -> Argument: ...

    def suggestions(self, snapshot: Snapshot) -> Sequence[str]:
        return self.completes(snapshot) if self.completes else ()


@dataclass(frozen=True)
class FreeText(Parameter):
    def accept(self, value: Argument, snapshot: Snapshot) -> str:
        if not isinstance(value, str):
            raise _no_choice(value, ())
        return " ".join(words_of(value))


@dataclass(frozen=True)
class NewName(FreeText):
    def accept(self, value: Argument, snapshot: Snapshot) -> str:
        return checked_name(super().accept(value, snapshot))


@dataclass(frozen=True)
class HairLength(Parameter):
    def accept(self, value: Argument, snapshot: Snapshot) -> float | None:
        """The page's form passes on what was typed into it, such as "12,5"."""
        if value is None or str(value).lower() == "off":
            return None
        return _value(values.amount(values.LONGEST_HAIR, *self.units), str(value))


@dataclass(frozen=True)
class OneOf(Parameter):
    """A person may type just the start of an option. A button must send all of it."""

    options: Names

    def read(self, text: str, snapshot: Snapshot) -> str:
        return find_word(text, self.options(snapshot))

    def accept(self, value: Argument, snapshot: Snapshot) -> str:
        if isinstance(value, str) and value in self.options(snapshot):
            return value
        raise self._unknown(brief(value), snapshot)

    def suggestions(self, snapshot: Snapshot) -> Sequence[str]:
        return (self.completes or self.options)(snapshot)

    def _unknown(self, word: str, snapshot: Snapshot) -> Refusal:
        return _no_choice(word, self.options(snapshot))


@dataclass(frozen=True)
class Somebody(OneOf):
    def read(self, text: str, snapshot: Snapshot) -> str:
        names = list(dict.fromkeys(self.options(snapshot)))
        if not matching(text, names):
            raise self._unknown(text, snapshot)
        return find_player(text, names)

    def _unknown(self, word: str, snapshot: Snapshot) -> Refusal:
        known = list(dict.fromkeys(self.options(snapshot)))
        return Refusal(ScreenError.UNKNOWN_PLAYER, word=word, known=known)


@dataclass(frozen=True)
class Successor(Somebody):
    def _unknown(self, word: str, snapshot: Snapshot) -> Refusal:
        return Refusal(CommandError.NO_SUCH_WATCHER, player=word)


@dataclass(frozen=True)
class OnOrOff(Parameter):
    def read(self, text: str, snapshot: Snapshot) -> bool:
        return find_word(text, ON_OFF) == "on"

    def accept(self, value: Argument, snapshot: Snapshot) -> bool:
        if not isinstance(value, bool):
            raise _no_choice(value, ON_OFF)
        return value

    def suggestions(self, snapshot: Snapshot) -> Sequence[str]:
        return ON_OFF


@dataclass(frozen=True)
class OnOffOrHost(Parameter):
    """Whether the address is one of this laptop's is checked when it is used."""

    def read(self, text: str, snapshot: Snapshot) -> bool | str:
        word = text if parse_host(text) else find_word(text, self.suggestions(snapshot))
        return word == "on" if word in ON_OFF else word

    def accept(self, value: Argument, snapshot: Snapshot) -> bool | str:
        if isinstance(value, bool):
            return value
        if not isinstance(value, str) or not (host := parse_host(value)):
            raise _no_choice(value, self.suggestions(snapshot))
        return str(host)

    def suggestions(self, snapshot: Snapshot) -> Sequence[str]:
        return (*ON_OFF, *snapshot.other_hosts)


@dataclass(frozen=True)
class WholeNumber(Parameter):
    kind: Whole

    def read(self, text: str, snapshot: Snapshot) -> int | None:
        off = self.kind.off and text.lower() == "off"
        return None if off else _value(values.of_kind(self.kind), text)

    def accept(self, value: Argument, snapshot: Snapshot) -> Argument:
        least, most = self.kind.least, self.kind.most
        if (value is None and self.kind.off) or (type(value) is int and least <= value <= most):
            return value
        raise Refusal(ScreenError.BAD_WHOLE_NUMBER, text=brief(value), least=least, most=most)

    def suggestions(self, snapshot: Snapshot) -> Sequence[str]:
        return ["off"] * self.kind.off


def for_setting(setting: Setting[Any], example: str) -> Parameter:
    match setting.kind:
        case Whole(off=off) as kind:
            return WholeNumber("N|off" if off else "N", kind, example=example)
        case Switch():
            return OnOrOff("on|off" if example else "[on|off]", example=example)
    names = [str(choice) for choice in setting.choices]
    return OneOf("NAME", lambda _snapshot: names, example=example)


def written(value: Argument) -> str:
    """Return the value as a person would type it."""
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def _no_choice(value: Argument, known: Sequence[str]) -> Refusal:
    return Refusal(ScreenError.UNKNOWN_CHOICE, word=brief(value), known=known)


def _value(read: Callable[[str], T], text: str) -> T:
    try:
        return read(text)
    except values.BadValue as error:
        raise error.why from None
