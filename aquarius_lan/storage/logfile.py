"""The program's log: two files of bounded size, which all programs on one home share.

Whoever logs only queues a line. A thread appends the lines in one write, and holds the file open
for no longer, so that another program can rename it.
"""

from __future__ import annotations

import logging
import os
import threading
import traceback
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from aquarius_lan.storage import catalogue, disk

FILE_BYTES = 256 << 10
"""A file that has grown past this replaces the older one."""
_WAITING_LINES = 500
_LINE_CHARACTERS = 300
_FRAMES = 40
_GATHER_SECONDS = 1.0
_CLOSE_SECONDS = 2.0
_OURS = "aquarius_lan"


def path() -> Path:
    return catalogue.home() / "log" / "aquarius.log"


def recent() -> str:
    """All that is kept, the oldest first."""
    data = b""
    for file in (_older(path()), path()):
        with suppress(OSError):
            data += catalogue.read_bytes(file, 2 * FILE_BYTES)
    return data.decode(errors="replace")


def _older(file: Path) -> Path:
    return file.with_suffix(".old.log")


@contextmanager
def kept(libraries: Sequence[str] = ()) -> Iterator[LogFile]:
    """Log to the file meanwhile: the program's own lines, and these libraries' warnings."""
    handler = LogFile(path())
    loggers = [logging.getLogger(name) for name in (_OURS, *libraries)]
    loggers[0].setLevel(logging.INFO)
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield handler
    finally:
        for logger in loggers:
            logger.removeHandler(handler)
        handler.close()


class LogFile(logging.Handler):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.file = file
        self.written = False
        """Whether the latest write reached the file."""
        self.error: OSError | None = None
        """Why it did not."""
        self.set_aside: deque[tuple[Path, Path]] = deque()
        """What was in the log's way, and where it is now. Whoever tells of one takes it out."""
        self._make_way()
        self._lines: deque[str] = deque(maxlen=_WAITING_LINES)
        self._waiting = threading.Event()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="log", daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        # A library's message, like an exception's, may quote any value, and so a secret.
        ours = record.name.partition(".")[0] == _OURS
        text = record.getMessage() if ours else f"{record.levelname} from {record.name}"
        error = record.exc_info[1] if record.exc_info else None
        start = f"{logging.Formatter().formatTime(record)} [{record.process}]"
        for line in (text, *_places(error)):
            plain = line if line.isprintable() else ascii(line)
            self._lines.append(f"{start} {plain[:_LINE_CHARACTERS]}\n")
        self._waiting.set()

    def close(self) -> None:
        if not self._closing.is_set():
            self._closing.set()
            self._waiting.set()
            self._thread.join(_CLOSE_SECONDS)
        super().close()

    def _serve(self) -> None:
        while self._lines or not self._closing.is_set():
            self._waiting.wait()
            self._closing.wait(_GATHER_SECONDS)
            if not self._closing.is_set():
                self._waiting.clear()
            if lines := [self._lines.popleft() for _ in range(len(self._lines))]:
                self.written, self.error = False, None
                try:
                    self._append("".join(lines).encode())
                except OSError as error:
                    self.error = None if self.written else error

    def _make_way(self) -> None:
        if aside := disk.make_way(self.file.parent):
            self.set_aside.append((self.file.parent, aside))
        for file in (self.file, _older(self.file)):
            if aside := disk.make_way_for_file(file):
                self.set_aside.append((file, aside))

    def _append(self, data: bytes) -> None:
        self._make_way()
        for folder in (self.file.parent.parent, self.file.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with disk.open_private(self.file, "a") as file:
            disk.write_all(file, data)
            ours = os.fstat(file.fileno())
        self.written = True
        # Another program may have begun a new file meanwhile.
        if ours.st_size > FILE_BYTES and os.path.samestat(ours, self.file.stat()):
            self.file.replace(_older(self.file))


def _places(error: BaseException | None) -> Iterator[str]:
    """The kind of the error and of its cause, and where each was raised."""
    for one in filter(None, (error, error and (error.__cause__ or error.__context__))):
        yield f"  {type(one).__name__}"
        for frame, line in list(traceback.walk_tb(one.__traceback__))[-_FRAMES:]:
            yield f"    {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
    if isinstance(error, BaseExceptionGroup):
        yield from _places(error.exceptions[0])
