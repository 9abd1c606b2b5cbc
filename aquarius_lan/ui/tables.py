"""Choosing among the tables on a network, so that friends who all press Enter sit together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.ui.i18n import pgettext
from aquarius_lan.ui.words.text import clean

if TYPE_CHECKING:
    from aquarius_lan.net.io.listing import Table

DEFAULT_TABLE = "aquarius"
"""Never translated: laptops in different languages must agree on it."""


def is_open(table: Table, with_password: bool = False) -> bool:
    """Whether a newcomer can simply sit down."""
    closed = table.playing or table.other_version or table.private != with_password
    return not closed and len(table.players) < MAX_SEATS


def default_choice(tables: Sequence[Table], with_password: bool = False) -> str:
    """The only open table, or else the default name."""
    names = [table.name for table in tables if is_open(table, with_password)]
    return names[0] if len(names) == 1 else DEFAULT_TABLE


def state(table: Table) -> str:
    if table.other_version:
        return pgettext("table", "other version")
    if table.private:
        return pgettext("table", "private")
    if table.playing:
        return pgettext("table", "playing")
    return pgettext("table", "open") if is_open(table) else pgettext("table", "full")


def describe(table: Table) -> str:
    """`friday (open, rulebook): Mirabel, Tobin`"""
    text = f"{table.name} ({', '.join(filter(None, [state(table), table.rules]))})"
    return clean(f"{text}: {', '.join(table.players)}" if table.players else text)
