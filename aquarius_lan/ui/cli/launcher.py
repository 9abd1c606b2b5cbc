"""Seats this laptop at a table behind one of the three front ends, for `play` and `watch`.

Most is imported only where it is used, so that the list of tables is up without waiting for it.
"""

from __future__ import annotations

import asyncio
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, aclosing, closing
from functools import cached_property, partial
from typing import TYPE_CHECKING

from aquarius_lan import loop
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.tables import TablesInSight
from aquarius_lan.runtime.awake import awake_while
from aquarius_lan.ui.cli.importing import uncollected
from aquarius_lan.ui.cli.network import network_of
from aquarius_lan.ui.cli.screen import display_of
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.control import choosing
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.errors import ANSWER_IS_NO, SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import say

if TYPE_CHECKING:
    from aquarius_lan.ui.cli.people import StoredPeople
    from aquarius_lan.ui.control.hub import Hub
    from aquarius_lan.ui.control.viewer import Viewer


class Launcher:
    def __init__(
        self, args: Namespace, options: Options, autoplay_options: AutoplayOptions
    ) -> None:
        self._args = args
        self._options = options
        self._autoplay_options = autoplay_options
        self._network = network_of(args)
        self._must_choose = not options.table and not self._network.join
        self._at_once = options.solo and not options.invites
        self._private = options.password is not None
        self._hub: Hub | None = None
        returning = self._must_choose and not options.fresh
        self._unfinished = (
            choosing.unfinished_table(options.name, options.named) if returning else None
        )
        self._obvious = partial(
            choosing.default_choice, with_password=self._private, unfinished=self._unfinished
        )

    @cached_property
    def _people(self) -> StoredPeople:
        from aquarius_lan.ui.cli.people import StoredPeople

        return StoredPeople(self._options)

    def run(self) -> int:
        """The exit code is 1 after a game that did not verify."""
        viewer: Viewer | None
        with closing(self._people), awake_while(self._is_needed):
            if self._args.json:
                viewer = loop.run(self._with_json())
            elif getattr(self._args, "browser", False):
                viewer = loop.run(self._with_browser())
            elif display := display_of(self._args):
                viewer = loop.run(self._with_console(display))
            else:
                viewer = loop.run(self._with_plain())
        if viewer is None or self._hub is None:
            return SUCCESS
        if self._hub.error:
            raise self._hub.error
        snapshot = viewer.at_table()
        judged = snapshot.judged
        if not self._args.json and judged is None and snapshot.people:
            from aquarius_lan.ui.cli.returning import advice

            say(advice(self._options, snapshot, self._must_choose))
        elif not self._args.json and snapshot.leaving and snapshot.lobby:
            say(_("You have left, and your guests stay at the table."))
        elif not self._args.json and snapshot.leaving:
            say(_("You have left, and the game goes on."))
        return ANSWER_IS_NO if judged and judged.report.verdict != Verdict.VERIFIED else SUCCESS

    def _is_needed(self) -> bool:
        """Whether a game is running here, or guests have their seats here."""
        if self._hub is None:
            return False
        status = self._hub.status
        running = status.game is not None and status.game.report is None
        return running or any(seat.guest for seat in status.seats)

    async def _with_json(self) -> Viewer:
        from aquarius_lan.ui.lines import pipes
        from aquarius_lan.ui.lines.json_mode import JsonMode

        table = self._options.table
        if self._must_choose:
            from aquarius_lan.ui.lines.choosing import take_obvious

            table = await take_obvious(self._watch, self._obvious)
        async with pipes.opened() as (lines, output):
            viewer = self._sit(table)
            await JsonMode(viewer, lines, output, self._at_once).run()
        return viewer

    async def _with_browser(self) -> Viewer:
        """The terminal asks nothing. The page's menu offers the other open tables."""
        from aquarius_lan.ui.lines import pipes
        from aquarius_lan.ui.lines.browser_log import BrowserLog

        table, others = self._options.table, choosing.OtherTables(self._private)
        async with pipes.opened() as (lines, output), aclosing(others):
            if self._must_choose:
                watcher = await others.watch(self._watch())
                await watcher.settled()
                table = self._obvious(watcher.tables())
            while True:
                viewer = self._sit(table)
                others.offer_to(viewer)
                await BrowserLog(viewer, lines, output, solo=False).play()
                if viewer.next_table is None:
                    return viewer
                table = viewer.next_table

    async def _with_plain(self) -> Viewer:
        from aquarius_lan.ui.lines import pipes
        from aquarius_lan.ui.lines.plain import PlainMode

        options, table = self._options, self._options.table
        async with pipes.opened() as (lines, output):
            if self._must_choose:
                from aquarius_lan.ui.lines.choosing import ask

                table = await ask(self._watch, self._obvious, lines, output)
            viewer = self._sit(table)
            await PlainMode(viewer, lines, output, self._at_once, bool(options.seats)).play()
        return viewer

    async def _with_console(self, display: Display) -> Viewer | None:
        with uncollected():
            from aquarius_lan.ui.console.play import Console

        viewer = None
        async with Console(display) as console:
            table: str | None = self._options.table
            if self._must_choose:
                table = await console.pick_table(self._watch, self._private, self._unfinished)
            while table is not None:
                viewer = self._sit(table)
                table = await console.sit(viewer)
        # The full screen is gone, and with it the verdict.
        if viewer and (judged := viewer.at_table().judged):
            from aquarius_lan.ui.text import verdict

            say(*filter(None, [verdict.outcome(judged.report)]), verdict.headline(judged.report))
            if judged.record:
                say(verdict.record_line(judged.record))
        return viewer

    def _watch(
        self, on_change: Callable[[], None] | None = None, listen: float | None = None
    ) -> AbstractAsyncContextManager[TablesInSight]:
        from aquarius_lan.runtime.discovery.listing import TableFinder  # It imports zeroconf.

        return TableFinder(self._network, on_change, listen)

    def _sit(self, table: str) -> Viewer:
        with uncollected():
            from aquarius_lan.runtime.session import Session
            from aquarius_lan.ui.cli import browsers
            from aquarius_lan.ui.control.hub import Hub
            from aquarius_lan.ui.control.viewer import Viewer

        options = self._people.options_for(table)
        network = None if options.solo else self._network
        self._hub = Hub(
            lambda listener: Session(options, network, listener),
            self._autoplay_options,
            self._people,
        )
        # A program that plays several seats has no laptop to pass on.
        viewer = Viewer(self._hub, operator=True, hands_over=not self._args.json)
        # The front end has yet to start listening to the viewer.
        asyncio.get_running_loop().call_soon(self._people.tell_at, self._hub.tell)
        if options.seats:
            browsers.offer(self._hub, viewer, self._args, options, self._network)
        return viewer
