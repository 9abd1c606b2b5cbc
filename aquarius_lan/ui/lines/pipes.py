"""Standard input, output and error for a running game, each served by a thread of its own.

Only a thread can wait alike for a file, a pipe and a Windows console. And a reader that is slow to
take our output must not stop this laptop's bots, nor its leaving.
"""

from __future__ import annotations

import asyncio
import codecs
import contextlib
import locale
import os
import re
import signal
import stat
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TextIO, cast

from aquarius_lan.loop import call_on
from aquarius_lan.ui import windows_console
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.outlet import MOST_BYTES, POLL_SECONDS, Outlet, unbuffered
from aquarius_lan.ui.text.phrases import in_order

MAX_LINE = 1 << 16
"""Characters. The rest of a longer line is dropped, so that memory stays flat."""
_LAST_WORDS_SECONDS = 1.0
_LINE_END = re.compile(r"\r\n|\r|\n")
_UNDECODED = re.compile(r"[\udc80-\udcff]")


class Input:
    """Reads a line only when one is wanted, so that a flood waits in its pipe."""

    def __init__(self, output: Output) -> None:
        self._output = output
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
        await self._output.has_room()
        self._wanted.release()
        line = await self._lines.get()
        self._ended = line is None
        return line

    def _serve(self) -> None:
        lines = split_lines(_chunks(), *_encodings())
        while self._wanted.acquire():
            call_on(self._loop, self._lines.put_nowait, next(lines, None))


def _chunks() -> Iterator[bytes]:
    """Input that is closed or unreadable has simply ended."""
    with contextlib.suppress(OSError, ValueError):
        file = unbuffered(sys.stdin, "rb")
        while (chunk := file.read(MAX_LINE)) != b"":
            if chunk is None:  # Another program left the terminal non-blocking.
                time.sleep(POLL_SECONDS)
            else:
                yield chunk


def _encodings() -> tuple[str, str]:
    """A terminal's is known. Programs write UTF-8, but a shell or an editor may not."""
    local = locale.getencoding()
    with contextlib.suppress(OSError, ValueError, LookupError):
        if sys.stdin.isatty():
            return sys.stdin.encoding, local
        if stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode):
            local = codecs.lookup(windows_console.code_page() or local).name
    return "utf-8", local


def split_lines(
    chunks: Iterator[bytes], encoding: str = "utf-8", fallback: str = "utf-8"
) -> Iterator[str]:
    """`fallback` is for a line that is not in `encoding`. PowerShell's UTF-16 is recognised."""
    for line in _split(chunks, encoding):
        if _UNDECODED.search(line):
            yield line.encode(encoding, "surrogateescape").decode(fallback, "replace")
        else:
            yield line


def _split(chunks: Iterator[bytes], encoding: str) -> Iterator[str]:
    decoder: codecs.IncrementalDecoder | None = None
    rest, after_return = "", False
    for chunk in chunks:
        if decoder is None:
            wide = chunk.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            name, errors = ("utf-16", "replace") if wide else (encoding, "surrogateescape")
            decoder = codecs.getincrementaldecoder(name)(errors)
        text = decoder.decode(chunk)
        *lines, rest = _LINE_END.split(rest + (text.removeprefix("\n") if after_return else text))
        rest, after_return = rest[:MAX_LINE], text.endswith("\r")
        yield from (line[:MAX_LINE] for line in lines)
    if rest := rest + (decoder.decode(b"", final=True) if decoder else ""):
        yield rest[:MAX_LINE]


def lines_dropped(count: int) -> str:
    return _("The output was not read for a long time. Lines left out here: {count}.").format(
        count=count
    )


class Output:
    """Writes lines in order, without ever making the caller wait."""

    def __init__(self) -> None:
        self.stopped = asyncio.Event()
        """Set as soon as writing fails."""
        self.gap: Callable[[int], str] = lines_dropped
        """The line that stands for this many, which the reader left waiting for too long."""
        self._outlet = Outlet(sys.stdout, self.stopped.set)
        self._outlet.gap = lambda count: self.gap(count) + "\n"

    def say(self, *lines: str) -> None:
        self._outlet.write("".join(in_order(line) + "\n" for line in lines))

    async def has_room(self) -> None:
        """Wait until an answer would push no line out."""
        await self._outlet.taken(but_for=MOST_BYTES // 4)

    async def close(self, patience: float | None) -> None:
        """Wait for the reader to take the rest. Raises the `OSError` that stopped the writing."""
        await _finish(self._outlet, patience)
        if self._outlet.error:
            raise self._outlet.error


async def _finish(outlet: Outlet, patience: float | None) -> None:
    outlet.close()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(patience):
            await outlet.taken()


@contextlib.asynccontextmanager
async def opened() -> AsyncIterator[tuple[Input, Output]]:
    output, errors = Output(), Outlet(sys.stderr)
    # After Ctrl-C, a reader that is stuck is not waited for.
    patience: float | None = _LAST_WORDS_SECONDS
    try:
        with contextlib.redirect_stderr(cast(TextIO, errors)):
            yield Input(output), output
        patience = None
    finally:
        await _finish(errors, _LAST_WORDS_SECONDS)
        await output.close(patience)
