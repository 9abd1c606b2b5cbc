"""Choosing a table without a screen."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from aquarius_lan.fair.names import clean_name
from aquarius_lan.net.api.tables import ListedTable, WatchTables
from aquarius_lan.ui.control import choosing
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.lines.pipes import Input, Output
from aquarius_lan.ui.text.naming import too_long

_LISTEN_SECONDS = 1.5


Choice = Callable[[Sequence[ListedTable]], str]
"""Which of the tables in sight Enter takes."""


async def take_obvious(watch: WatchTables, obvious: Choice) -> str:
    async with watch() as watcher:
        await watcher.settled()
        return obvious(watcher.tables())


async def ask(watch: WatchTables, obvious: Choice, lines: Input, output: Output) -> str:
    """The list stays live while the player thinks, so Enter finds a table opened meanwhile."""
    output.say(_("Looking for tables on this network."))
    async with watch(listen=_LISTEN_SECONDS) as watcher:
        await watcher.settled()
        shown = watcher.tables()
        output.say(*(f"{n}: {choosing.describe(table)}" for n, table in enumerate(shown, 1)))
        if watcher.unanswered():
            output.say(choosing.unanswered())
        question = _('Press Enter to sit at "{table}", or type a table\'s number or a new name.')
        output.say(question.format(table=obvious(shown)))
        while refused := too_long(line := await lines.line() or ""):
            output.say(refused)
        typed = clean_name(line)
        numbered = {str(number): table.name for number, table in enumerate(shown, 1)}
        if typed:
            return numbered.get(typed, typed)
        await watcher.settled()
        return obvious(watcher.tables())
