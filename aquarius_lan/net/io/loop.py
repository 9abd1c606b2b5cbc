"""The event loop that this layer needs on each platform."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run(main: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but always on a selector loop.

    Windows defaults to a loop that has no `add_reader`, through which ZeroMQ is watched.
    """
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        return runner.run(main)
