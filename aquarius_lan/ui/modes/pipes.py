"""Standard input and output for a running game, each served by a thread of its own.

Only a thread can wait alike for a file, a pipe and a Windows console. And a reader that is slow to
take our output must not stop the heartbeats. Both threads use unbuffered files, since Python
cannot exit while a thread holds a buffer's lock.
"""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import io
import queue
import re
import signal
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TextIO

MAX_LINE = 1 << 16
"""Characters. The rest of a longer line is dropped, so that memory stays flat."""
_POLL_SECONDS = 0.02
_LINE_END = re.compile(r"\r\n|\r|\n")


def _raw(stream: TextIO, mode: str) -> io.RawIOBase:
    file: io.RawIOBase = open(stream.fileno(), mode, buffering=0, closefd=False)  # type: ignore[assignment]  # noqa: SIM115
    return file


def _call_on(loop: asyncio.AbstractEventLoop, callback: Callable[[], object]) -> None:
    with contextlib.suppress(RuntimeError):  # The loop has closed: nobody is waiting.
        loop.call_soon_threadsafe(callback)


class Input:
    """Reads a line only when one is wanted, so that a flood waits in its pipe."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[str | None] = asyncio.Queue()
        self._wanted = threading.Semaphore(0)
        self._ended = False
        if sys.platform != "win32":
            # A game started with `&` would be frozen for reading its terminal. Now its input ends.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)
        threading.Thread(target=self._serve, name="input", daemon=True).start()

    async def line(self) -> str | None:
        """None at the end of input, and ever after."""
        if self._ended:
            return None
        self._wanted.release()
        line = await self._lines.get()
        self._ended = line is None
        return line

    def _serve(self) -> None:
        lines = split_lines(_chunks())
        while self._wanted.acquire():
            self._hand_over(next(lines, None))

    def _hand_over(self, line: str | None) -> None:
        _call_on(self._loop, lambda: self._lines.put_nowait(line))


def _chunks() -> Iterator[bytes]:
    """Input that is closed or unreadable has simply ended."""
    with contextlib.suppress(OSError, ValueError):
        file = _raw(sys.stdin, "rb")
        while (chunk := file.read(MAX_LINE)) != b"":
            if chunk is None:  # Another program left the terminal non-blocking.
                time.sleep(_POLL_SECONDS)
            else:
                yield chunk


def split_lines(chunks: Iterator[bytes]) -> Iterator[str]:
    """UTF-8, or the UTF-16 that PowerShell writes, with any system's line endings."""
    decoder: codecs.IncrementalDecoder | None = None
    rest, after_return = "", False
    for chunk in chunks:
        if decoder is None:
            wide = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            decoder = codecs.getincrementaldecoder("utf-16" if wide else "utf-8")("replace")
        text = decoder.decode(chunk)
        *lines, rest = _LINE_END.split(rest + (text.removeprefix("\n") if after_return else text))
        rest, after_return = rest[:MAX_LINE], text.endswith("\r")
        yield from (line[:MAX_LINE] for line in lines)
    if rest:
        yield rest


class Output:
    """Writes lines in order, without ever making the caller wait."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._queue: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._error: OSError | None = None
        self.stopped = asyncio.Event()
        """Set once all is written after `close`, or as soon as writing fails."""
        threading.Thread(target=self._serve, name="output", daemon=True).start()

    def say(self, *lines: str) -> None:
        text = "".join(line + "\n" for line in lines)
        self._queue.put(text.encode(sys.stdout.encoding, sys.stdout.errors or "strict"))

    async def close(self, patience: float | None) -> None:
        """Wait for the reader to take the rest. Raises the `OSError` that stopped the writing."""
        self._queue.put(None)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self.stopped.wait()
        if self._error:
            raise self._error

    def _serve(self) -> None:
        try:
            file = _raw(sys.stdout, "wb")
            while (data := self._queue.get()) is not None:
                while data := data[(file.write(data) or 0) :]:
                    time.sleep(_POLL_SECONDS)
        except OSError as error:
            self._error = error
        _call_on(self._loop, self.stopped.set)


@contextlib.asynccontextmanager
async def opened() -> AsyncIterator[tuple[Input, Output]]:
    output = Output()
    patience: float | None = 1.0  # After Ctrl-C, a reader that is stuck is not waited for.
    try:
        yield Input(), output
        patience = None
    finally:
        await output.close(patience)
