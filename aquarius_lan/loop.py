"""The event loop that the program needs on each platform, and the ways to it from other threads."""

import asyncio
import queue
import signal
import socket
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


def run(main: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, but always on a selector loop.

    Windows defaults to a loop that has no `add_reader`, through which ZeroMQ is watched.
    """
    # A key press and a move each pass through several threads. By default, a busy one would hold
    # up every such step for 5 ms.
    sys.setswitchinterval(0.001)
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        if threading.current_thread() is not threading.main_thread():
            return runner.run(main)
        with _woken_by_signals(runner.get_loop()):
            return runner.run(main)


@contextmanager
def _woken_by_signals(loop: asyncio.AbstractEventLoop) -> Iterator[None]:
    """Else a loop with nothing to do sleeps through a Ctrl-C that does not interrupt its wait.

    That is one which comes just before the wait or to another thread, and on Windows any.
    """
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        loop.add_reader(reader, reader.recv, 1024)
        before = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
            loop.remove_reader(reader)


def call_on(loop: asyncio.AbstractEventLoop, callback: Callable[[*Ts], object], *args: *Ts) -> None:
    """From any thread."""
    with suppress(RuntimeError):  # The loop has closed: nobody is waiting.
        loop.call_soon_threadsafe(callback, *args)


class Worker:
    """A thread that does jobs in order. Unlike an executor's, a job that hangs lets Python exit."""

    def __init__(self, name: str) -> None:
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)

    def do(self, job: Callable[[*Ts], T], *args: *Ts) -> asyncio.Future[T]:
        return asyncio.wrap_future(self.submit(job, *args))

    def submit(self, job: Callable[[*Ts], T], *args: *Ts) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()  # No job is called off: later ones may build on it.

        def work() -> None:
            try:
                future.set_result(job(*args))
            except Exception as error:  # noqa: BLE001 - raised by the future.
                future.set_exception(error)

        self._jobs.put(work)
        if self._thread.ident is None:
            self._thread.start()
        return future

    def close(self) -> None:
        """The thread ends after the jobs that it has."""
        self._jobs.put(None)

    def _serve(self) -> None:
        while work := self._jobs.get():
            work()
