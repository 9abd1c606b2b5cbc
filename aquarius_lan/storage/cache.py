"""What has been worked out from each stored game, so that its record need not be read again.

Each kind of fact has a file in `cache/`, and any of them may be deleted at any time. An entry
counts only while its record is unchanged, and a file only if it is of this edition.

A file is a row of batches. Each is a checksum and a msgpack map from records' names to entries, in
which nil drops an entry. A save appends one batch, so its cost does not depend on the history. A
file that is found damaged or wasteful is swapped for a new one, once, at the first save.
Programs that share a home take no lock, since the worst of a race is work done twice.
"""

from __future__ import annotations

import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgpack
import msgspec

from aquarius_lan.storage import catalogue, disk
from aquarius_lan.storage.catalogue import StoredGame

FOLDER = "cache"
_MOST_BYTES = 1 << 28
_SPARE_WASTE = 32

T = TypeVar("T")
_Stamp = tuple[int, int, int]


class Cache(Generic[T]):
    def __init__(self, name: str, kind: Any, work_out: Callable[[StoredGame], T]) -> None:
        """`name` ends in an edition, to be raised whenever `work_out` would answer otherwise.

        `kind` is `T`, for msgspec. What `work_out` raises is passed on, and is not remembered.
        """
        self._path = catalogue.home() / FOLDER / name
        self._work_out = work_out
        self._entries: dict[str, tuple[_Stamp, T]] = {}
        self._changes: dict[str, tuple[_Stamp, T] | None] = {}
        self._rewrite = False
        try:
            self._read(msgspec.msgpack.Decoder(dict[str, tuple[_Stamp, kind] | None]))
        except FileNotFoundError:
            pass
        except (OSError, ValueError, msgspec.DecodeError, msgpack.UnpackException):
            self._rewrite = True  # The batches before the fault still count.

    def _read(self, decoder: msgspec.msgpack.Decoder[Any]) -> None:
        parts = 0
        for batch in map(decoder.decode, _batches(catalogue.read_bytes(self._path, _MOST_BYTES))):
            parts += 1 + len(batch)
            for name, entry in batch.items():
                if entry is None:
                    self._entries.pop(name, None)
                else:
                    self._entries[name] = entry
        # Each batch, and each entry that no longer counts, slows every later reading.
        self._rewrite = parts - len(self._entries) > _SPARE_WASTE + len(self._entries) // 4

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def get(self, game: StoredGame) -> T:
        known = self.peek(game)
        return self.put(game, self._work_out(game)) if known is None else known

    def peek(self, game: StoredGame) -> T | None:
        """Without working anything out."""
        entry = self._entries.get(game.name)
        return entry[1] if entry and entry[0] == _stamp(game) else None

    def put(self, game: StoredGame, value: T) -> T:
        if (stamp := _stamp(game)) and self._entries.get(game.name) != (stamp, value):
            self._entries[game.name] = self._changes[game.name] = stamp, value
        return value

    def keep_only(self, games: Iterable[StoredGame]) -> None:
        for gone in self._entries.keys() - {game.name for game in games}:
            self.drop(gone)

    def drop(self, name: str) -> None:
        if self._entries.pop(name, None):
            self._changes[name] = None

    def save(self) -> None:
        """If it cannot be saved, it is worked out again next time."""
        if not (self._changes or self._rewrite):
            return
        with suppress(OSError, UnicodeError):
            if self._path.is_file() and not self._rewrite and self._append():
                self._changes.clear()
                return
            if self._path.is_dir():
                disk.set_aside(self._path)
            disk.make_way(self._path.parent)
            disk.replace(self._path, _batch(self._entries))
            self._changes.clear()
            self._rewrite = False

    def _append(self) -> bool:
        """False if the file is read-only. There is no flush, since a torn batch is only dropped."""
        try:
            file = disk.open_private(self._path, "a")
        except PermissionError:
            return False
        with file:
            disk.write_all(file, _batch(self._changes))
        return True


def _batch(entries: object) -> bytes:
    data = msgspec.msgpack.encode(entries)
    return _checksum(data) + data


def _batches(data: bytes) -> Iterator[memoryview]:
    """Raises `ValueError` or `UnpackException` at the first one that is not whole."""
    reader = msgpack.Unpacker(io.BytesIO(data), max_buffer_size=_MOST_BYTES)
    while reader.tell() < len(data):
        checksum, start = reader.read_bytes(4), reader.tell()
        reader.skip()
        batch = memoryview(data)[start : reader.tell()]
        if checksum != _checksum(batch):
            raise ValueError("wrong checksum")
        yield batch


def _stamp(game: StoredGame) -> _Stamp | None:
    status = game.status
    return status and (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
