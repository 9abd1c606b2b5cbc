"""Choosing a table without a screen."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence

from aquarius_lan.fair.names import clean_name
from aquarius_lan.net.io.listing import Table, TableWatcher, list_tables
from aquarius_lan.net.io.network import Network
from aquarius_lan.ui import tables
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.modes.pipes import Input, Output

_LISTEN_SECONDS = 1.5


Choice = Callable[[Sequence[Table]], str]
"""Which of the tables in sight Enter takes."""


async def take_obvious(network: Network, obvious: Choice) -> str:
    return obvious(await list_tables(network))


async def ask(network: Network, obvious: Choice, lines: Input, output: Output) -> str:
    """The list stays live while the player thinks, so Enter finds a table opened meanwhile."""
    output.say(_("Looking for tables on this network."))
    async with TableWatcher(network, lambda: None) as watcher:
        await asyncio.sleep(_LISTEN_SECONDS)
        shown = watcher.tables()
        output.say(*(f"{n}: {tables.describe(table)}" for n, table in enumerate(shown, 1)))
        question = _('Press Enter to sit at "{table}", or type a table\'s number or a new name.')
        output.say(question.format(table=obvious(shown)))
        typed = clean_name(await lines.line() or "")
        numbered = {str(number): table.name for number, table in enumerate(shown, 1)}
        return numbered.get(typed, typed) or obvious(watcher.tables())
