"""Running several jobs for as long as the first of them takes."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine


async def until_first(*jobs: Coroutine[None, None, None]) -> None:
    """Cancels the others when one ends, and raises what it raised.

    Not a `TaskGroup`, which would wrap a refusal in an exception group.
    """
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in done:
        task.result()
