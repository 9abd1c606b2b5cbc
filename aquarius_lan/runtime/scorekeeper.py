"""Fills the node's scorebook from stored records, and works out the all-time standings.

Reading and auditing a long history is slow, so it is done on a thread of its own. At its start the
node waits only for tonight's games, which are few. The other results reach it as they become ready.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from aquarius_lan import loop
from aquarius_lan.league.results import Result
from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.league.standings import RunningTally, Standings
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.runtime.inputs import Inputs
from aquarius_lan.storage.archive import Archive, Unaudited
from aquarius_lan.storage.history import is_old

_AUDITS_AT_ONCE = 5
_BREATHER_SECONDS = 5.0
"""The pause between audits of old games while a game is being played, to leave it the processor."""
_AGEING_SECONDS = 60.0
_FEW_GAMES = 500
_LULL_SECONDS = 1.0
"""How long no new result must come before more than `_FEW_GAMES` games are rated again.

Records arrive in bursts, and this saves rating a long history once for each of them.
"""


class Scorekeeper:
    archive: Archive

    def __init__(self, inputs: Inputs, playing: Callable[[], bool]) -> None:
        self.standings = Standings()
        self._inputs = inputs
        self._playing = playing
        self._worker = loop.Worker("scores")
        self._edition = 0
        self._results: list[Result] = []
        self._changed = asyncio.Event()

    def open(self, options: Options, node: Node) -> None:
        """Load tonight's results.

        This must happen before the node's first step, because its first bid already says which
        night and serial number the next game should have.
        """
        self.archive = Archive(options.table, private=options.password is not None)
        self.archive.open_tonight()
        node.scorebook.add(*self.archive.known())

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._read())
                tasks.create_task(self._rate())
        finally:
            self._worker.close()

    def follow(self, book: Scorebook) -> None:
        if book.edition != self._edition:
            self._results += book.news[self._edition :]
            self._edition = book.edition
            self._changed.set()

    async def _read(self) -> None:
        left = await self._worker.do(self.archive.open_all)
        while left:
            self._tell(left)
            old = is_old(left[0].copy)
            if old and self._playing():
                await asyncio.sleep(_BREATHER_SECONDS)
            count = _AUDITS_AT_ONCE if old and not self._playing() else 1
            await self._worker.do(self.archive.audit, [one.copy for one in left[:count]])
            left = left[count:]
        self._tell(left)
        await self._worker.do(self.archive.save)
        while True:
            await asyncio.sleep(_AGEING_SECONDS)
            self._tell(left)

    def _tell(self, left: list[Unaudited]) -> None:
        results, old = self.archive.known()
        serial = max((one.serial for one in left), default=-1)
        unaudited = frozenset(one.game for one in left)

        def tell(node: Node, now: float) -> None:
            node.scorebook.add(results, old, serial)
            node.exchange.open(self.archive.shares, unaudited)

        self._inputs.put(tell)

    async def _rate(self) -> None:
        tally = RunningTally()
        while await self._changed.wait():
            self._changed.clear()
            if tally.games_to_rate_again(self._results[-1:]) > _FEW_GAMES:
                await asyncio.sleep(_LULL_SECONDS)
                if self._changed.is_set():
                    continue
            results, self._results = self._results, []
            self.standings = await self._worker.do(tally.add, results)
