"""Slow work that screens wait for. It runs in a thread, so the table goes on meanwhile."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
Progress = Callable[[float], None]
"""Is told the part done, from 0 to 1."""

_QUIET_SECONDS = 1.0
_TICK_SECONDS = 0.2


class Job(Generic[T]):
    """Any number of screens can wait for one job, and it goes on when they stop waiting."""

    def __init__(self, work: Callable[[Progress], T], turn: asyncio.Lock) -> None:
        """Jobs that share a `turn` run one at a time."""
        self._share = 0.0
        self._began = time.monotonic()
        self._task = asyncio.create_task(self._run(work, turn))

    @property
    def progress(self) -> float | None:
        """None for the first second, in which a bar would only flicker."""
        return self._share if time.monotonic() - self._began > _QUIET_SECONDS else None

    async def ends_soon(self) -> bool:
        await asyncio.wait([self._task], timeout=_TICK_SECONDS)
        return self._task.done()

    async def result(self, progress: Progress | None = None) -> T:
        while not await self.ends_soon():
            if progress and (share := self.progress) is not None:
                progress(share)
        return self._task.result()

    async def _run(self, work: Callable[[Progress], T], turn: asyncio.Lock) -> T:
        async with turn:
            return await asyncio.to_thread(work, self._note)

    def _note(self, share: float) -> None:
        if self._task.cancelled():
            raise asyncio.CancelledError  # Or the program would wait for this thread to end.
        self._share = share
