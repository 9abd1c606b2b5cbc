"""What `--json` and `--plain` share: lines come in, go to the controller, and get their answer."""

from __future__ import annotations

import asyncio
import contextlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine

from aquarius_lan.net import events
from aquarius_lan.net.status import Wait
from aquarius_lan.ui.control.controller import Controller
from aquarius_lan.ui.control.tasks import until_first
from aquarius_lan.ui.errors import Rejected
from aquarius_lan.ui.modes.pipes import Input, Output

_LAST_MOVE_SECONDS = 2.0


class LineMode(ABC):
    def __init__(self, controller: Controller, lines: Input, output: Output, solo: bool) -> None:
        self.controller = controller
        self.output = output
        self._lines = lines
        self._solo = solo
        self._changed = asyncio.Event()
        controller.listeners.append(self.show)
        controller.on_change = self.changed

    @abstractmethod
    def show(self, event: events.Event) -> None: ...

    @abstractmethod
    async def obey(self, line: str) -> None:
        """Raises `Rejected`."""

    @abstractmethod
    def refuse(self, reason: str) -> None: ...

    @abstractmethod
    def keeps_script_in_step(self) -> bool:
        """Whether every line of a solo game waits for the player's turn, not only the first."""

    def changed(self) -> None:
        self._changed.set()

    async def run(self, *others: Coroutine[None, None, None]) -> None:
        await until_first(self.controller.run(), self._read(), self._leave_with_reader(), *others)

    async def _read(self) -> None:
        # Input from a file is all there before the peer is.
        await self._until(self._has_turn if self._solo else self._has_table)
        while (line := await self._lines.line()) is not None:
            try:
                await self.obey(line)
            except Rejected as rejected:
                self.refuse(str(rejected))
            if self._solo and self.keeps_script_in_step():
                await self._until(self._has_turn)
        await self._input_ended()
        await asyncio.Future()

    async def _input_ended(self) -> None:
        controller = self.controller
        if controller.habits.auto:
            await self._until(lambda: controller.judged is not None)
        else:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(_LAST_MOVE_SECONDS):
                    await self._until(self._nothing_pending)
        self.leave()

    def leave(self) -> None:
        self.controller.quit()

    async def _leave_with_reader(self) -> None:
        await self.output.stopped.wait()
        self.controller.quit()
        await asyncio.Future()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _has_table(self) -> bool:
        status = self.controller.status
        return bool(status.lobby or status.game or self.controller.address)

    def _has_turn(self) -> bool:
        """Whether the game now waits for the player, or the player need not wait for it."""
        controller = self.controller
        game = controller.status.game
        if game is None or game.public is None:
            return False
        if game.report or game.waiting.what in (Wait.BREAK, Wait.MAJORITY):
            return True
        slow = controller.habits.pace > 0 and not self.keeps_script_in_step()
        return slow or bool(controller.habits.auto) or game.to_play in controller.people

    def _nothing_pending(self) -> bool:
        """A move just sent is committed, and a game just ended has its verdict."""
        game = self.controller.status.game
        if game is None or game.report:
            return True
        sent = game.to_play is None and any(view.can_move for view in game.views.values())
        return not game.ending and not (sent and game.waiting.what is Wait.MOVE)
