"""The console of `play` and `watch`: one full screen, from choosing a table to leaving it."""

from __future__ import annotations

import gc
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from aquarius_lan.net.api.tables import WatchTables
from aquarius_lan.ui.console.pages.picker import Picker
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.shell import Shell
from aquarius_lan.ui.control.choosing import OtherTables

if TYPE_CHECKING:
    from aquarius_lan.ui.control.viewer import Viewer


class Console:
    """Use it with `async with`, which takes the terminal and gives it back."""

    def __init__(self, display: Display) -> None:
        self._shell = Shell(display)
        self._stack = AsyncExitStack()
        self._others: OtherTables | None = None

    async def __aenter__(self) -> Console:
        await self._stack.enter_async_context(self._shell.running())
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._stack.aclose()

    async def pick_table(
        self, watch: WatchTables, with_password: bool, unfinished: str | None
    ) -> str | None:
        """None if the player has left instead."""
        self._others = OtherTables(with_password)
        self._stack.push_async_callback(self._others.aclose)
        picker = Picker(self._shell, with_password, unfinished)
        # The first screen does not wait for zeroconf to be imported.
        await self._shell.present(picker)
        picker.watch(await self._others.watch(watch(self._shell.redraw)))
        await self._shell.show(picker)
        return picker.chosen

    async def sit(self, viewer: Viewer) -> str | None:
        """Until the session closes. Returns the name of a table that the player wants to go to."""
        # Not at the top, so that the first screen is up sooner.
        from aquarius_lan.ui.console.pages.game import GamePage

        if self._others:
            self._others.offer_to(viewer)
        page = GamePage(self._shell, viewer)
        # What has been imported stays for good. Searching it for garbage would delay a key press.
        gc.freeze()
        await self._shell.show(page)
        return viewer.next_table
