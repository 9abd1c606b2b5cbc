"""Fills the node's scorebook from stored records, and works out the all-time standings.

Reading and auditing a long history is slow, so it is done on a thread of its own. The lobby signs
nothing until it knows the groups, which the charters alone tell, and the latest games' results.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from aquarius_lan import loop
from aquarius_lan.league.groups import Group
from aquarius_lan.league.results import Result
from aquarius_lan.league.standings import RunningTally, Standings
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.runtime.inputs import Inputs
from aquarius_lan.storage import unconfirmed
from aquarius_lan.storage.archive import Archive, Unaudited
from aquarius_lan.storage.history import is_old

_NO_STANDINGS = Standings()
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
        self._inputs = inputs
        self._playing = playing
        self._worker = loop.Worker("scores")
        self._followed: tuple[Group | None, int] = None, 0
        self._to_rate: tuple[bytes, list[Result]] = b"", []
        self._rated = b"", _NO_STANDINGS
        """The key of a group, and its standings."""
        self._changed = asyncio.Event()
        self._saved: set[bytes] = set()
        """The games whose secrets are on the disk, until the node has been told of them."""

    def open(self, options: Options, node: Node) -> None:
        """This must happen before the node's first step, or it could begin a second group."""
        self.archive = Archive(options.table)
        node.scorebook.loading = True
        if node.lifecycle.playing:
            # A resumed game tells its score at once.
            self.archive.open_all()
            node.scorebook.add(*self.archive.known())

    def standings(self, node: Node) -> Standings:
        """Return those of the group that the node shows, once they have been worked out."""
        group, (key, standings) = node.lifecycle.group(), self._rated
        return standings if group and key in group.games else _NO_STANDINGS

    async def run(self) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._read())
                tasks.create_task(self._rate())
        finally:
            self._worker.close()

    def follow(self, node: Node) -> None:
        group, book = node.lifecycle.group(), node.scorebook
        if group and (group, book.edition) != self._followed:
            self._followed = group, book.edition
            self._to_rate = group.key, book.people(group)[0].counted(group.games.values())
            self._changed.set()

    async def _read(self) -> None:
        left = await self._worker.do(self.archive.open_all)
        self._saved = await self._worker.do(unconfirmed.games)
        here = [one for one in left if self.archive.is_here(one.result)]
        latest = here[:1] + [one for one in here[1:] if not is_old(one.copy)]
        await self._worker.do(self.archive.audit, [one.copy for one in latest[:_AUDITS_AT_ONCE]])
        left = left[len(latest[:_AUDITS_AT_ONCE]) :]
        while left:
            self._tell(left)
            old = is_old(left[0].copy)
            if old and self._playing():
                await asyncio.sleep(_BREATHER_SECONDS)
            count = _AUDITS_AT_ONCE if old and not self._playing() else 1
            await self._worker.do(self.archive.audit, [one.copy for one in left[:count]])
            left = left[count:]
        self._tell(left)
        while True:
            await asyncio.sleep(_AGEING_SECONDS)
            self._tell(left)

    def _tell(self, left: list[Unaudited]) -> None:
        known, elsewhere = self.archive.known(left), self.archive.elsewhere(left)
        saved, self._saved = self._saved, set()
        unaudited = frozenset(one.result.game for one in left)

        def tell(node: Node, now: float) -> None:
            node.scorebook.add(*known)
            node.scorebook.loading = False
            node.exchange.open(elsewhere, unaudited, saved)

        self._inputs.put(tell)

    async def _rate(self) -> None:
        tally = RunningTally()
        while await self._changed.wait():
            self._changed.clear()
            if tally.games_to_rate_again(self._to_rate[1]) > _FEW_GAMES:
                await asyncio.sleep(_LULL_SECONDS)
                if self._changed.is_set():
                    continue
            key, results = self._to_rate
            self._rated = key, await self._worker.do(tally.follow, results)
