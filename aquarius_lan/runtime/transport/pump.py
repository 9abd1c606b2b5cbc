"""Moves bytes from one socket to another, and holds no more than one read in between."""

from __future__ import annotations

import asyncio
import socket
from collections.abc import Callable

_CHUNK = 64 * 1024


class Pump:
    """Copies from `source` to `sink`.

    It reads only while the sink accepts what it is given, and only as many bytes as `room` allows.
    The caller adds room with `allow`, and so decides how much the other end can make us hold.
    """

    def __init__(
        self,
        source: socket.socket,
        sink: socket.socket,
        room: int,
        moved: Callable[[int], None],
        ended: Callable[[], None],
    ) -> None:
        self._loop = asyncio.get_running_loop()
        self._source = source
        self._sink = sink
        self._moved = moved
        self._ended = ended
        self._held = b""
        self._reading = False
        self._stopped = False
        self.room = 0
        self.allow(room)

    def allow(self, count: int) -> None:
        self.room += count
        if not self._reading:
            self._watch()

    def stop(self) -> None:
        if self._held:
            self._loop.remove_writer(self._sink.fileno())
            self._held = b""
        self._stopped = True
        self._watch()

    def _watch(self) -> None:
        wanted = self.room > 0 and not self._held and not self._stopped
        if wanted and not self._reading:
            self._loop.add_reader(self._source.fileno(), self._read)
        elif self._reading and not wanted:
            self._loop.remove_reader(self._source.fileno())
        self._reading = wanted

    def _read(self) -> None:
        try:
            data = self._source.recv(min(self.room, _CHUNK))
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if data:
            self.room -= len(data)
            self._write(data)
        else:
            self._end()

    def _write(self, data: bytes) -> None:
        try:
            count = self._sink.send(data)
        except BlockingIOError:
            count = 0
        except OSError:
            self._end()
            return
        self._held = data[count:]
        if self._held:
            self._loop.add_writer(self._sink.fileno(), self._write_held)
        self._watch()
        self._moved(count)

    def _write_held(self) -> None:
        self._loop.remove_writer(self._sink.fileno())
        data, self._held = self._held, b""
        self._write(data)

    def _end(self) -> None:
        self.stop()
        self._ended()
