"""What `--json` and `--plain` share: lines come in, go to the viewer, and get their answer."""

from __future__ import annotations

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import events
from aquarius_lan.net.api.status import STOPPED
from aquarius_lan.ui.control.tasks import until_first
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import speaking
from aquarius_lan.ui.lines.pipes import Input, Output

_LAST_MOVE_SECONDS = 2.0


class LineMode(ABC):
    def __init__(self, viewer: Viewer, lines: Input, output: Output, solo: bool) -> None:
        self.viewer = viewer
        self.output = output
        self._lines = lines
        self._solo = solo
        self._changed = asyncio.Event()
        viewer.listeners.append(self.show)
        viewer.on_change = self.changed

    @abstractmethod
    def show(self, event: events.Event) -> None: ...

    @abstractmethod
    async def obey(self, line: str) -> None:
        """Raises `Refusal`."""

    @abstractmethod
    def refuse(self, refused: Refusal) -> None: ...

    @abstractmethod
    def keeps_script_in_step(self) -> bool:
        """Whether every line of a solo game waits for the player's turn, not only the first."""

    def changed(self) -> None:
        self._changed.set()

    async def run(self, *others: Coroutine[None, None, None]) -> None:
        with speaking(self.viewer.language):
            await until_first(self._sit(), self._read(), self._close_with_reader(), *others)

    async def _sit(self) -> None:
        await self.viewer.run()

    async def _read(self) -> None:
        # Input from a file is all there before the session is.
        await self._until(self._has_turn if self._solo else self._has_table)
        while (line := await self._lines.line()) is not None:
            try:
                await self.obey(line)
            except Refusal as refused:
                self.refuse(refused)
            if self._solo and self.keeps_script_in_step():
                await self._until(self._has_turn)
        await self._input_ended()
        await asyncio.Future()

    async def _input_ended(self) -> None:
        if self.viewer.autoplay_options.auto:
            await self._until(lambda: self.viewer.snapshot().judged is not None)
        else:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_LAST_MOVE_SECONDS):
                    await self._until(self._nothing_pending)
        await self._until(lambda: not self.viewer.snapshot().leaving)
        self.close()

    def close(self) -> None:
        self.viewer.quit()

    async def _close_with_reader(self) -> None:
        await self.output.stopped.wait()
        self.viewer.quit()
        await asyncio.Future()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _has_table(self) -> bool:
        snapshot = self.viewer.snapshot()
        return bool(snapshot.lobby or snapshot.game or snapshot.address)

    def _has_turn(self) -> bool:
        """Whether the game now waits for the player, or the player need not wait for it."""
        snapshot, autoplay_options = self.viewer.snapshot(), self.viewer.autoplay_options
        game = snapshot.game
        if snapshot.lobby and (snapshot.guests or snapshot.web):
            return True  # A solo table that has invited guests waits in its lobby.
        if game is None or game.public is None:
            return False
        if game.report or game.waiting.what in STOPPED:
            return True
        slow = autoplay_options.pace > 0 and not self.keeps_script_in_step()
        return slow or bool(autoplay_options.auto) or game.to_play in snapshot.people

    def _nothing_pending(self) -> bool:
        """A move just sent is committed, and a game just ended has its verdict."""
        snapshot = self.viewer.snapshot()
        game = snapshot.game
        if game is None or game.report:
            return True
        return not game.ending and not snapshot.move_pending
