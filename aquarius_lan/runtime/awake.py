"""Keeps the laptop from falling asleep while a game or a guest depends on it."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LOOK_SECONDS = 2.0
"""No system sleeps that soon, and the program's start is over by then."""

_log = logging.getLogger(__name__)


@contextmanager
def awake_while(needed: Callable[[], bool]) -> Iterator[None]:
    """`needed` is called on another thread, since the system may take its time to answer."""
    over = threading.Event()
    threading.Thread(target=_watch, args=(needed, over), name="awake", daemon=True).start()
    try:
        yield
    finally:
        over.set()


def _watch(needed: Callable[[], bool], over: threading.Event) -> None:
    try:
        while not over.wait(_LOOK_SECONDS):
            if needed():
                _hold(lambda: not over.wait(_LOOK_SECONDS) and needed())
    except Exception:  # noqa: BLE001 - the game goes on, and a traceback would spoil its screen.
        _log.exception("the system's power manager failed")


def _hold(goes_on: Callable[[], bool]) -> None:
    from wakepy import keep

    with keep.running(on_fail="pass") as mode:
        _log.info("kept awake: %s", mode.active)
        while goes_on():
            pass
