"""The console of `play` and `watch`: one full screen, from choosing a table to leaving it."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from aquarius_lan.net.api.tables import ListedTable, WatchTables
from aquarius_lan.ui.console.pages.picker import Picker
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.shell import Shell
from aquarius_lan.ui.control.choosing import is_open

if TYPE_CHECKING:
    from aquarius_lan.ui.control.viewer import Viewer


class Console:
    """Use it with `async with`, which takes the terminal and gives it back."""

    def __init__(self, display: Display) -> None:
        self._shell = Shell(display)
        self._stack = AsyncExitStack()
        self._watching = AsyncExitStack()
        self._with_password = False
        self._tables: Callable[[], Sequence[ListedTable]] = tuple

    async def __aenter__(self) -> Console:
        await self._stack.enter_async_context(self._shell.running())
        self._stack.push_async_callback(self._watching.aclose)
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._stack.aclose()

    async def pick_table(
        self, watch: WatchTables, with_password: bool, unfinished: str | None
    ) -> str | None:
        """None if the player has left instead."""
        self._with_password = with_password
        picker = Picker(self._shell, with_password, unfinished)
        # The first screen does not wait for zeroconf to be imported.
        await self._shell.present(picker)
        watcher = await self._watching.enter_async_context(watch(self._shell.redraw))
        self._tables = watcher.tables
        picker.watch(watcher)
        await self._shell.show(picker)
        return picker.chosen

    async def sit(self, viewer: Viewer) -> str | None:
        """Until the session closes. Returns another table's name if the player wants to go there.

        Someone who picked a table and sits alone is told of other tables that appear.
        """
        # Not at the top, so that the first screen is up sooner.
        from aquarius_lan.net.api.events import Event, LobbyChanged, Started
        from aquarius_lan.ui.console.pages.game import GamePage

        def open_tables() -> list[str]:
            return [table.name for table in self._tables() if is_open(table, self._with_password)]

        def stop_watching(event: Event) -> None:
            joined = isinstance(event, LobbyChanged) and not all(
                s.mine for s in event.lobby.players
            )
            if (joined or isinstance(event, Started)) and self._tables is not tuple:
                self._tables = tuple
                self._shell.spawn(self._watching.aclose())

        viewer.listeners.append(stop_watching)
        viewer.open_tables = open_tables
        page = GamePage(self._shell, viewer)
        # What has been imported stays for good. Searching it for garbage would delay a key press.
        gc.freeze()
        await self._shell.show(page)
        return viewer.next_table
