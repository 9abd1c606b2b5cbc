"""Thinking in a worker thread without holding up the screen or the heartbeats.

The event loop must win the interpreter back after each system call, and Python takes it from a
busy thread only after a millisecond or more. So a search lets go of it more often. No move depends
on this.
"""

import threading
import time

_SLICE_SECONDS = 0.0003
_due = 0.0


def give_way() -> None:
    global _due
    if time.perf_counter() > _due:
        if threading.current_thread() is not threading.main_thread():
            time.sleep(0)
        _due = time.perf_counter() + _SLICE_SECONDS
