"""The help and the rules, laid out for the reader."""

from __future__ import annotations

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.ui.console.widgets.chrome import StyledText, Tone
from aquarius_lan.ui.console.widgets.reader import Reader
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.text import manual
from aquarius_lan.ui.verbs.listing import listing

_KEYS = (
    ("1, 2, 3…", N_("choose a card; its legal cells are marked")),
    ("Tab, ←↑↓→", N_("walk the legal cells, or complete a command")),
    ("Ctrl-R", N_("turn the card (also a right click)")),
    ("Enter", N_("play what the command line says")),
    ("Esc, Ctrl-U", N_("clear the command line")),
    ("Ctrl-P", N_("on an empty line: bring back an earlier one")),
    ("F1 … F5", N_("the same as typing help, goal, log, zoom and hint")),
    ("Shift-←↑↓→, Ctrl-P/N", N_("scroll a large table (also the wheel)")),
)


def listed(title: str, rows: list[tuple[str, str]]) -> list[StyledText]:
    lines = [StyledText(f"  {typed:<24}\t{does}") for typed, does in rows]
    return [StyledText(title, Tone.STRONG), *lines, StyledText("")]


def help_reader(*, in_lobby: bool) -> Reader:
    lines = [
        StyledText(
            _(
                "Lay cards so that panels of one element touch, until your secret goal has a "
                'long enough chain. Type "rules" for all of it. With the mouse: click a card, '
                "click a cell, and click it again."
            )
        ),
        StyledText(""),
    ]
    groups = listing(in_lobby)
    groups.insert(in_lobby, (_("Keys"), [(key, _(does)) for key, does in _KEYS]))
    lines += [line for title, rows in groups for line in listed(title, rows)]
    return Reader(_("Help"), lambda: lines[:-1])


def rules_reader(rules: RuleSet) -> Reader:
    lines = []
    for title, paragraphs in manual.rules(rules):
        lines += [
            StyledText(title, Tone.STRONG),
            *(StyledText(f"- {text}") for text in paragraphs),
            StyledText(""),
        ]
    return Reader(_("Rules"), lambda: lines[:-1])
