"""What the hub needs of a session. The tutorial supplies a scripted one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from aquarius_lan.net.api.commands import Command
from aquarius_lan.net.api.events import Event
from aquarius_lan.net.api.status import Status


class SessionLike(Protocol):
    on_change: Callable[[], None] | None

    @property
    def address(self) -> str | None: ...

    @property
    def join_addresses(self) -> tuple[str, ...] | None: ...

    def status(self) -> Status: ...

    def command(self, command: Command) -> None: ...

    async def run(self) -> None: ...


Connect = Callable[[Callable[[Event], None]], SessionLike]
"""Makes a session that reports to the given listener."""
