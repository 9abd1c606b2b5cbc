"""argparse, made to speak the player's language and to refuse in one or two sentences."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from aquarius_lan.ui.errors import Failure, did_you_mean
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.parsing import values


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, _("Usage:") + " " if prefix is None else prefix)


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=_Formatter, add_help=False, allow_abbrev=False, **settings)
        self.flags: list[str] = []
        self.section(_("Options"))

    def section(self, title: str) -> None:
        """Flags that are added from now on stand under this heading."""
        self._section = self.add_argument_group(title)

    def switch(self, flag: str, meaning: str) -> None:
        self.add(flag, meaning, action="store_true")

    def value(
        self, flag: str, shown: str, read: Callable[[str], object], meaning: str, **settings: Any
    ) -> argparse.Action:
        return self.add(flag, meaning, metavar=shown, type=read, **settings)

    def choice(
        self, flag: str, shown: str, choices: Sequence[str], meaning: str, **settings: Any
    ) -> None:
        self.value(flag, shown, values.one_of(choices), meaning, choices=choices, **settings)

    def add(self, flags: str, meaning: str, **settings: Any) -> argparse.Action:
        self.flags += [flag for flag in flags.split() if flag.startswith("--")]
        return self._section.add_argument(*flags.split(), help=meaning, **settings)

    def read(self, words: Sequence[str]) -> argparse.Namespace:
        # Intermixed, so that `verify A --json B` takes both records.
        mixed = "--" not in words
        args, rest = (self.parse_known_intermixed_args if mixed else self.parse_known_args)(words)
        if rest:
            problem = _('"{command}" does not take "{word}".').format(
                command=self.prog, word=rest[0]
            )
            advice = did_you_mean(rest[0].partition("=")[0], self.flags, self._see_help())
            raise Failure(f"{problem} {advice}")
        return args

    def error(self, message: str) -> NoReturn:
        if match := re.fullmatch(r"argument (\S+): expected one argument", message):
            message = _("{flag} needs a value.").format(flag=match[1])
        elif match := re.fullmatch(r"the following arguments are required: (.*)", message):
            message = _('"{command}" needs {what}.').format(command=self.prog, what=match[1])
        elif match := re.fullmatch(r"argument (\S+): ignored explicit argument .*", message):
            message = _("{flag} takes no value.").format(flag=match[1])
        else:
            raise Failure(message.removeprefix("argument "))
        raise Failure(f"{message} {self._see_help()}")

    def _see_help(self) -> str:
        return _('See "{command} --help".').format(command=self.prog)
