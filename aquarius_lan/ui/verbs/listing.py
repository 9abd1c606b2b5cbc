"""The list that `help` shows: the moves, and then every verb."""

from __future__ import annotations

from itertools import groupby

from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.verbs.catalogue import VERBS
from aquarius_lan.ui.verbs.verb import HelpSection

Rows = list[tuple[str, str]]
"""What to type, and what it does."""

_MOVES = (
    ("2 p49, 2r p49", N_("place card 2 at p49; the same, turned")),
    ("zap k48", N_("take the card at k48")),
    ("move k48 r46 [r]", N_("move a card; r turns it")),
    ("trade hands NAME", N_("swap hands")),
    ("trade goals NAME|spare1", N_("swap goals")),
    ("rotate goals left|right", N_("pass every goal on")),
    ("shuffle hands|goals", N_("deal them again")),
    ("wild zap k48", N_("play the wild as an action (arena only)")),
    ("pass", N_("only when you have no legal play")),
)


def listing(in_lobby: bool) -> list[tuple[str, Rows]]:
    """Return each heading with its rows. What is useful now comes first."""
    sections = [
        (_("Moves"), [(typed, _(does)) for typed, does in _MOVES]),
        (_("Looking"), _rows(HelpSection.LOOKING)),
        (_("At the table"), _rows(HelpSection.COMPANY)),
    ]
    lobby = _("Between games"), _rows(HelpSection.LOBBY)
    return [lobby, *sections] if in_lobby else [*sections, lobby]


def _rows(section: HelpSection) -> Rows:
    verbs = (verb for verb in VERBS if verb.section is section)
    return [
        (", ".join(verb.usage for verb in sharing), _(does))
        for does, sharing in groupby(verbs, lambda verb: verb.help)
    ]
