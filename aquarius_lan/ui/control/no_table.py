"""A viewer at no table, with which the command `review` lets a turn be tried again."""

from __future__ import annotations

import asyncio
from collections.abc import Callable

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.status import Status
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.text.coach import Coach


def viewer_of(coach: Coach, seat: int) -> Viewer:
    hub = Hub(lambda _listener: _NoSession(coach.report.table), AutoplayOptions())
    viewer = Viewer(hub, operator=True)
    viewer.open_review(coach, seat)
    return viewer


class _NoSession:
    address = None
    join_addresses = None

    def __init__(self, table: str) -> None:
        self.on_change: Callable[[], None] | None = None
        self._status = Status(table, None, None, ())
        self._closed = asyncio.Event()

    def status(self) -> Status:
        return self._status

    def command(self, command: commands.Command) -> None:
        if not isinstance(command, commands.Quit):
            raise Refusal(CommandError.GAME_OVER)
        self._closed.set()

    async def run(self) -> None:
        await self._closed.wait()
