"""Choosing among the tables on a network, so that friends who all press Enter sit together."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.tables import ListedTable, TablesInSight
from aquarius_lan.storage import catalogue
from aquarius_lan.storage.unfinished import sought
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.text.phrases import clean

if TYPE_CHECKING:
    from aquarius_lan.net.api.events import Event
    from aquarius_lan.ui.control.viewer import Viewer

DEFAULT_TABLE = "aquarius"
"""Never translated: laptops in different languages must agree on it."""
SOLO_TABLE = "solo"
_RECENT_SECONDS = 6 * 60 * 60


def is_open(table: ListedTable, with_password: bool = False) -> bool:
    """Whether a newcomer can simply sit down."""
    closed = table.playing or table.other_version or table.private != with_password
    return not closed and len(table.players) < MAX_SEATS


def default_choice(
    tables: Sequence[ListedTable], with_password: bool = False, unfinished: str | None = None
) -> str:
    """The only open table, or else the default name.

    The table of the player's `unfinished` game comes first if that game still runs. It also
    stands in for the default where no table is open, as after every laptop was off.
    """
    names = [table.name for table in tables if is_open(table, with_password)]
    running = {name_key(table.name) for table in tables if table.playing}
    if unfinished and (name_key(unfinished) in running or not names):
        return unfinished
    return names[0] if len(names) == 1 else DEFAULT_TABLE


class OtherTables:
    """Someone who has not named a table is told of others that appear, until they have company."""

    def __init__(self, with_password: bool) -> None:
        self._with_password = with_password
        self._watching = contextlib.AsyncExitStack()
        self._watcher: TablesInSight | None = None
        self._closing: asyncio.Task[None] | None = None

    async def watch(
        self, finder: contextlib.AbstractAsyncContextManager[TablesInSight]
    ) -> TablesInSight:
        self._watcher = await self._watching.enter_async_context(finder)
        return self._watcher

    def offer_to(self, viewer: Viewer) -> None:
        viewer.open_tables = self._open
        viewer.listeners.append(self._hear)

    async def aclose(self) -> None:
        await (self._closing or self._watching.aclose())

    def _open(self) -> list[str]:
        tables = self._watcher.tables() if self._watcher else ()
        return [table.name for table in tables if is_open(table, self._with_password)]

    def _hear(self, event: Event) -> None:
        # Not at the top, so that the first screen is up sooner.
        from aquarius_lan.net.api.events import LobbyChanged, Started

        joined = isinstance(event, LobbyChanged) and not all(s.mine for s in event.lobby.players)
        if (joined or isinstance(event, Started)) and self._watcher:
            self._watcher, self._closing = None, asyncio.create_task(self._watching.aclose())


def unfinished_table(player: str, named: bool = True) -> str | None:
    """Where this player left a game with others unfinished, in the last hours."""
    since = time.time() - _RECENT_SECONDS
    with contextlib.suppress(OSError):
        for copy, claim in sought(Options("", (Seat(player),), player, named=named)):
            recent = copy.modified >= since and claim.table not in (None, SOLO_TABLE)
            # Another player in this home may have seen the game to its end.
            if recent and not any(catalogue.copies(catalogue.FINISHED, copy.short_id)):
                return claim.table
    return None


def state(table: ListedTable) -> str:
    if table.other_version:
        return pgettext("table", "other version")
    if table.private:
        return pgettext("table", "private")
    if table.playing:
        return pgettext("table", "playing")
    return pgettext("table", "open") if is_open(table) else pgettext("table", "full")


def unanswered() -> str:
    return _('A table is in sight, but has not answered. "{program} doctor" tells why.').format(
        program=program()
    )


def describe(table: ListedTable) -> str:
    """`friday (open, rulebook): Mirabel, Tobin`"""
    text = f"{table.name} ({', '.join(filter(None, [state(table), table.rules]))})"
    return clean(f"{text}: {', '.join(table.players)}" if table.players else text)
