"""The words for each setting, in every place that shows it.

`--help` imports this module, so it must import nothing heavy.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from aquarius_lan.net.api import settings
from aquarius_lan.ui.i18n import N_, _, ngettext, pgettext


class SettingWords(NamedTuple):
    """The strings are not yet translated. The functions give the current language."""

    help: str
    """What `help` says of the setting's verb."""
    flag_help: str
    example: str
    """A value to show when none was typed. A switch that has none flips when it is typed alone."""
    title: Callable[[], str]
    """The heading in the page's sheet of settings."""
    metavar: str = "N"
    """What `--help` calls the flag's value."""
    button: str = ""
    """The label in the console's lobby. For a number that is never off, `{length}` is its value."""
    note: str = ""
    """An explanation under the buttons of that sheet."""
    told: Callable[[Any], str] | None = None
    """A sentence for the lobby, which is shown while the value is not the default."""
    value: Callable[[str], str] = str
    """What a button of that sheet calls a value, given how it is typed."""


def _rule_set(word: str) -> str:
    from aquarius_lan.ui.text.cards import rule_set_name  # It imports the engine.

    return rule_set_name(word)


def first_to(wins: int) -> str:
    return ngettext(
        "The first to {count} win takes the night.",
        "The first to {count} wins takes the night.",
        wins,
    ).format(count=wins)


def _clock(seconds: int) -> str:
    text = ngettext("{count} second for a turn.", "{count} seconds for a turn.", seconds)
    return text.format(count=seconds)


_CHAIN = N_("the chain that wins: 3 to 12 (default: 7)")
_MOVE_BONUS = N_("let the Move action earn a bonus")
_STRICT = N_("safer, but three or four laptops wait for a dropout")

SETTING_WORDS: Mapping[settings.Setting[Any], SettingWords] = {
    settings.RULES: SettingWords(
        help=N_("propose rulebook, arena, first or kids"),
        flag_help=N_("rulebook (default), arena, first or kids"),
        metavar="NAME",
        example="arena",
        title=lambda: pgettext("page", "Rule set"),
        value=_rule_set,
    ),
    settings.CHAIN: SettingWords(
        help=_CHAIN,
        flag_help=_CHAIN,
        example="5",
        button=N_("Chain of {length}"),
        title=lambda: _("The chain that wins"),
    ),
    settings.MOVE_BONUS: SettingWords(
        help=_MOVE_BONUS,
        flag_help=_MOVE_BONUS,
        example="",
        button=N_("Move earns a bonus"),
        title=lambda: _("Move earns a bonus"),
    ),
    settings.CLOCK: SettingWords(
        help=N_("propose N seconds for a turn; in a game, vote for that"),
        flag_help=N_("a time for each turn: 2 to 3600"),
        metavar="SECONDS",
        example="30",
        button=N_("Clock…"),
        title=lambda: _("Seconds for a turn"),
        told=_clock,
    ),
    settings.FIRST_TO: SettingWords(
        help=N_("propose that N wins take the night"),
        flag_help=N_("play a match: N wins take the night"),
        example="3",
        button=N_("First to…"),
        title=lambda: _("Wins that take the night"),
        told=first_to,
    ),
    settings.STRICT: SettingWords(
        help=_STRICT,
        flag_help=_STRICT,
        example="on",
        button=N_("Strict"),
        title=lambda: pgettext("page", "Strict table"),
        note=N_("Harder to cheat at, but three or four laptops wait for any one that drops out."),
        told=lambda _on: _(
            "Strict: tables of three and four laptops wait for anyone who drops out."
        ),
    ),
    settings.HINTS: SettingWords(
        help=N_("propose a game with hints, or without"),
        flag_help=N_("propose a game without hints"),
        example="off",
        button=N_("Hints"),
        title=lambda: _("Hints"),
        told=lambda _on: _("Hints are off at this table."),
    ),
}
