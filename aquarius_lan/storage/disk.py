"""Writes that survive a power cut, on each platform, to files that only their owner can read."""

from __future__ import annotations

import errno
import io
import itertools
import os
import stat
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

SET_ASIDE = ".damaged"
_DAMAGE = (errno.EISDIR, errno.ENOTDIR, errno.ELOOP, errno.EINVAL, errno.EIO)
_BUSY_SECONDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if sys.platform == "win32" else ()


def sync(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        # There fsync leaves the data in the drive's cache. Not every file system can do better.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        except OSError:
            os.fsync(descriptor)
    elif sys.platform == "linux":
        os.fdatasync(descriptor)
    else:
        os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make its entries durable. Windows cannot open a folder, and NTFS journals them anyway."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            with suppress(OSError):  # Some network file systems refuse.
                os.fsync(descriptor)
        finally:
            os.close(descriptor)


def make_folder(folder: Path) -> None:
    """Windows may ignore the mode, but there the user's profile is private already."""
    if not folder.is_dir():
        if folder.parent != folder:
            make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        sync_folder(folder.parent)


def open_private(path: Path, mode: str) -> io.FileIO:
    return io.FileIO(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def write_all(file: io.FileIO, data: bytes) -> None:
    """A filling disk takes part of a write before it fails."""
    while data:
        data = data[file.write(data) :]


def write_new(path: Path, data: bytes) -> None:
    with open_private(path, "w") as file:
        write_all(file, data)
        sync(file.fileno())


def try_writing(folder: Path) -> None:
    """Raises the `OSError` that saving there would."""
    make_folder(folder)
    probe = folder / f".{os.urandom(4).hex()}.probe"
    try:
        with open_private(probe, "w") as file:
            write_all(file, bytes(4096))
    finally:
        with suppress(OSError):
            probe.unlink()


def move(path: Path, target: Path) -> Path:
    """Windows refuses while another program has either open, as a virus scanner does briefly."""
    for seconds in _BUSY_SECONDS:
        with suppress(PermissionError):
            return path.replace(target)
        time.sleep(seconds)
    return path.replace(target)


def replace(path: Path, data: bytes) -> None:
    """A reader, or a crash, sees the old file or a new one, however many programs write it."""
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        write_new(draft, data)
        move(draft, path)
    except OSError:
        with suppress(OSError):
            draft.unlink()
        raise
    sync_folder(path.parent)


def lock(path: Path, seconds: float = 0) -> AbstractContextManager[object]:
    """Keeps other programs from `path`. Entering raises `TimeoutError` if one of them has it."""
    import filelock  # Slow to import.

    return filelock.FileLock(lock_of(path), timeout=seconds, mode=0o600)


def lock_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.lock")


def is_damage(error: OSError, path: Path) -> bool:
    """Whether the fault lies in what is at `path`, and will not pass by itself.

    Another user's file is not damaged. Nor is one that Windows refuses, as it does while a virus
    scanner looks at it.
    """
    if not isinstance(error, PermissionError):
        return error.errno in _DAMAGE
    if sys.platform == "win32":
        return path.is_dir()
    for each in (path, path.parent):
        with suppress(OSError):
            return each.lstat().st_uid == os.geteuid()
    return False


def set_aside(path: Path) -> Path:
    """Rename it, and never over what was set aside before. Raises `OSError`."""
    numbers = itertools.chain([""], (f".{number}" for number in itertools.count(2)))
    names = (path.with_name(f"{path.name}{number}{SET_ASIDE}") for number in numbers)
    return move(path, next(name for name in names if not os.path.lexists(name)))


def read_or_set_aside(
    path: Path, read: Callable[[Path], T], tell: Callable[[Path, Exception], None]
) -> T | None:
    """None if the file is missing or damaged. `read` raises `ValueError` for damaged content.

    A damaged file is moved out of the way, and `tell` gets its new path and the fault. Raises
    `OSError` if something is there that must not be written over.
    """
    try:
        return read(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and not is_damage(error, path):
            raise
        tell(set_aside(path), error)
        return None


def make_way_for_file(path: Path) -> Path | None:
    """Set aside what is in a file's place and cannot serve as one. Returns where it went."""
    try:
        if path.is_symlink() and not path.exists():
            return set_aside(path)
        if stat.S_ISREG(path.stat().st_mode):
            try:
                path.open("r+b").close()
                return None
            except OSError as error:
                if not is_damage(error, path):
                    return None
        return set_aside(path)
    except OSError:
        return None  # Whoever then uses the file learns why not.


def make_way(folder: Path) -> Path | None:
    """Set aside what is in a folder's place and cannot serve as one. Returns where it went."""
    try:
        if not os.path.lexists(folder):
            return None
        if folder.is_dir():
            usable = os.access(folder, os.R_OK | os.W_OK | os.X_OK)
            if usable or sys.platform == "win32" or not is_damage(PermissionError(), folder):
                return None
        return set_aside(folder)
    except OSError:
        return None  # Whoever then uses the folder learns why not.
