"""Spreads numbered pieces of work over the standard library's pool of processes."""

from __future__ import annotations

import os
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Executor

Work = Callable[[int], Any]
"""Its result depends on the number alone. Both it and its result can be sent to another process."""

_TRIAL_SECONDS = 0.1
_WORTH_A_WORKER_SECONDS = 0.6
"""Several times what it takes to start one."""
_BATCH_SECONDS = 0.15
_BATCHES_AHEAD = 4
"""For each worker. It bounds the memory when the results are read slowly."""


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def spread(work: Work, count: int, jobs: int | None) -> Generator[Any, None, None]:
    """The results for 0 to `count` - 1, in order. Close it, to end the workers.

    This process works alone until it has seen that the rest is worth starting others. It also
    does whatever the workers fail to do, as on a system that cannot start them.
    """
    jobs, spent, done = jobs or cores(), 0.0, 0
    while done < count and (spent <= _TRIAL_SECONDS):
        began = time.process_time()  # Not the clock, which a busy moment would inflate.
        result = work(done)
        spent += time.process_time() - began
        done += 1
        yield result
    each = spent / max(1, done)
    workers = min(jobs, count - done, int((count - done) * each / _WORTH_A_WORKER_SECONDS))
    if workers > 1:
        for results in _in_pool(work, range(done, count), int(_BATCH_SECONDS / each) or 1, workers):
            done += len(results)
            yield from results
    yield from map(work, range(done, count))


def _in_pool(work: Work, numbers: range, size: int, workers: int) -> Iterator[list[Any]]:
    """The results of each batch of `size` numbers. It stops early if the pool breaks."""
    import multiprocessing  # A small run starts sooner without these.
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    if unpacked := getattr(sys, "_MEIPASS", None):  # Where PyInstaller put the libraries.
        os.environ["LD_LIBRARY_PATH"] = unpacked
    if sys.platform == "win32":
        workers = min(workers, 61)  # The pool refuses more there.
    asked: deque[Future[list[Any]]] = deque()
    with suppress(BrokenExecutor, NotImplementedError, OSError):
        # Only "spawn" exists on every system, so all of them use it.
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker)
        with _shut_down_afterwards(pool):
            for start in range(0, len(numbers), size):
                with _starting_workers():
                    asked.append(pool.submit(_do_batch, work, numbers[start : start + size]))
                if len(asked) == workers * _BATCHES_AHEAD:
                    yield asked.popleft().result()
            while asked:
                yield asked.popleft().result()


@contextmanager
def _shut_down_afterwards(pool: Executor) -> Iterator[None]:
    """A Ctrl-C that interrupts the shutdown would leave the program hanging, so it is ignored.

    A second one is usual: the one-file program passes on the Ctrl-C that it gets itself.
    """

    def interrupt_once(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    before = signal.getsignal(signal.SIGINT)
    try:
        if before is signal.default_int_handler:
            signal.signal(signal.SIGINT, interrupt_once)
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        pool.shutdown(cancel_futures=True)
        signal.signal(signal.SIGINT, before)


@contextmanager
def _starting_workers() -> Iterator[None]:
    """Holds Ctrl-C back. A worker that starts meanwhile inherits that, and so prints no traceback.

    The variable keeps a new worker from importing files of the current folder.
    """
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    _mask_ctrl_c(True)
    try:
        yield
    finally:
        _mask_ctrl_c(False)


def _mask_ctrl_c(masked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if masked else signal.SIG_UNBLOCK, [signal.SIGINT])


class _Worker:
    """The state of this process, if it is a worker."""

    busy = False
    interrupted = False


def _start_worker() -> None:
    """Ctrl-C reaches the workers too. It may stop a batch, but never the sending of a result."""
    import multiprocessing
    import threading

    def interrupt(*_: object) -> None:
        _Worker.interrupted = True
        if _Worker.busy:
            _Worker.busy = False
            raise KeyboardInterrupt

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
    _mask_ctrl_c(False)


def _do_batch(work: Work, batch: range) -> list[Any]:
    try:
        _Worker.busy = True
        if _Worker.interrupted:
            raise KeyboardInterrupt
        return [work(number) for number in batch]
    finally:
        _Worker.busy = False
