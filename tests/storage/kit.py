"""A finished game, and ways to damage a file."""

import errno
import shutil
from pathlib import Path


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def folder(path, _patch):
    remove(path)
    (path / "inside").mkdir(parents=True)


def junk(path, _patch):
    remove(path)
    path.write_bytes(b"\xc1 not what it should be")


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


FINISHED_SAMPLE = Path(__file__).parents[1] / "records" / "sample.aquarius"
