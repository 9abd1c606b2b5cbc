"""The folder of one laptop's unfinished game, locked while that laptop runs.

    record.aquarius   the log, this peer's votes and the seeds that it inherits, as they come
    secrets           its keys, and its seed unless it came as a watcher
    length            how long the record was before its last append
    contacts          its port, and where the others were
    start             the command that leads back to it, and its bots' levels

A crash can tear only the last append. A record shorter than `length` has lost votes that were
sent, and a peer that went on from it could sign against itself.
"""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeVar

from aquarius_lan.fair import wire
from aquarius_lan.net.protocol.saved import SavedContacts, Secrets, Start
from aquarius_lan.storage import disk
from aquarius_lan.storage.catalogue import RECORD, read_bytes
from aquarius_lan.storage.unfinished import FILES, read_file

T = TypeVar("T")

_LENGTH = "length"


class Taken(Exception):
    """Another running program has this game."""


class Journal:
    def __init__(self, folder: Path, on_damage: Callable[[Path], None]) -> None:
        """Locks the folder, which need not exist yet. Raises `Taken` or `OSError`.

        `on_damage` sets aside a file that the game can do without.
        """
        self.folder = folder
        self._on_damage = on_damage
        self._files: tuple[io.FileIO, io.FileIO] | None = None
        self._length = 0
        self._torn = False
        disk.make_folder(folder.parent)
        # Beside the folder, because Windows cannot rename or delete one with an open file in it.
        self._lock_file = disk.lock_of(folder)
        if _unwritable(self._lock_file):
            on_damage(self._lock_file)
        self._lock = ExitStack()
        try:
            self._lock.enter_context(disk.lock(folder))
        except TimeoutError as error:
            raise Taken from error

    def create(self, secrets: bytes, record: bytes, start: Start | None) -> None:
        """The folder appears whole or not at all. After an `OSError`, this may be tried again."""
        draft = self.folder.with_name(f".{self.folder.name}.part")
        if not self.folder.exists():
            draft.mkdir(mode=0o700, exist_ok=True)
            try:
                disk.write_new(draft / FILES[Secrets], secrets)
                if start:
                    disk.write_new(draft / FILES[Start], wire.encode(start))
                disk.write_new(draft / RECORD, record)
                disk.sync_folder(draft)
                disk.move(draft, self.folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
        disk.sync_folder(self.folder.parent)
        self.open(len(record))

    def open(self, length: int) -> None:
        """Go on from the record's first `length` bytes."""
        record = disk.open_private(self.folder / RECORD, "r+")
        try:
            self._files = record, disk.open_private(self.folder / _LENGTH, "w")
        except OSError:
            record.close()
            raise
        self._length, self._torn = length, True

    def append(self, data: bytes) -> None:
        """Durably. After an `OSError` the same data may be appended again, and is written anew:
        a failed flush leaves no telling what reached the disk."""
        if self._files is None:
            raise ValueError("the journal is not open")
        record, length = self._files
        if self._torn:
            record.truncate(self._length)
            record.seek(self._length)
        self._torn = True
        disk.write_all(record, data)
        disk.sync(record.fileno())
        with suppress(OSError):
            length.seek(0)
            length.write(self._length.to_bytes(8) * 2)
        self._length += len(data)
        self._torn = False

    def least_length(self) -> int:
        """Never flushed, so it may lag or be missing, and is written twice to show damage."""
        path = self.folder / _LENGTH
        length = _read_length(path)
        if length is None and os.path.lexists(path):
            self._on_damage(path)
        return length or 0

    def hint(self, kind: type[T]) -> T | None:
        """One of the files that the game can do without. Raises `Newer` or `OSError`."""
        path, hint = self.folder / FILES[kind], read_file(self.folder, kind)
        # A crash can leave it empty.
        if _unwritable(path) or (hint is None and path.exists() and path.stat().st_size):
            self._on_damage(path)
        return hint

    def note_contacts(self, contacts: SavedContacts) -> None:
        with suppress(OSError), disk.open_private(self.folder / FILES[SavedContacts], "w") as file:
            file.write(wire.encode(contacts))

    def note_start(self, start: Start) -> None:
        with suppress(OSError):
            disk.replace(self.folder / FILES[Start], wire.encode(start))

    @property
    def writable(self) -> bool:
        return os.access(self.folder, os.W_OK) and not _unwritable(self.folder / RECORD)

    def set_aside(self) -> Path:
        """Keep the files, but never offer them for resuming again."""
        self._close_files()
        with suppress(OSError):
            self.folder = disk.set_aside(self.folder)
        self.close()
        return self.folder

    def retire(self, folder: Path) -> None:
        """Move the files to a folder from which no game is resumed. Raises `OSError`."""
        self._close_files()
        try:
            disk.make_folder(folder.parent)
            before, self.folder = self.folder, disk.move(self.folder, folder)
            disk.sync_folder(folder.parent)
            disk.sync_folder(before.parent)
        finally:
            self.close()
        with suppress(OSError):
            self._lock_file.unlink()

    def delete(self) -> None:
        self._close_files()
        # Out of sight first, so that a crash half-way does not leave what looks like damage.
        with suppress(OSError):
            self.folder = disk.move(self.folder, self.folder.with_name(f".{self.folder.name}.gone"))
        shutil.rmtree(self.folder, ignore_errors=True)
        self.close()
        with suppress(OSError):
            self._lock_file.unlink()

    def close(self) -> None:
        self._close_files()
        self._lock.close()

    def _close_files(self) -> None:
        for file in self._files or ():
            with suppress(OSError):
                file.close()
        self._files = None


def least_length(folder: Path) -> int:
    """Like `Journal.least_length`, for a folder that is only read."""
    return _read_length(folder / _LENGTH) or 0


def _read_length(path: Path) -> int | None:
    with suppress(OSError):
        if not _unwritable(path) and (data := read_bytes(path))[:8] == data[8:]:
            return int.from_bytes(data[:8])
    return None


def _unwritable(path: Path) -> bool:
    """Whether something is there that cannot serve as a file of ours."""
    return os.path.lexists(path) and not (path.is_file() and os.access(path, os.R_OK | os.W_OK))
