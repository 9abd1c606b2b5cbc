"""Where games are kept, and finding them again. Reading only, and light to import.

    games/GAME-PEER.aquarius     the finished record of a game that was played or watched here
    games/GAME-copy.aquarius     that of a game which another laptop handed over
    unfinished/GAME-PEER/        a running game's record, and what its laptop needs to return
    unconfirmed/GAME-PEER/       the same, of a game that is over but still lacks our seed
    cache/                       what has been worked out from those: see `cache.py`

GAME is the start of the game's id. PEER tells apart the players who share one home.
"""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import platformdirs

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import FileFault
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.storage.disk import SET_ASIDE

FINISHED = "games"
UNFINISHED = "unfinished"
UNCONFIRMED = "unconfirmed"
RECORD = f"record{record.SUFFIX}"
_HANDED_OVER = f"-copy{record.SUFFIX}"
_ID_DIGITS = 16
_USUAL_CHARTER_BYTES = 4096


class StoredGame(NamedTuple):
    """One copy of a game, as far as the folder tells without opening it."""

    folder: str
    name: str
    status: os.stat_result | None
    """Of its record. None if that is missing or out of reach."""

    @property
    def finished(self) -> bool:
        return self.folder == FINISHED

    @property
    def fetched(self) -> bool:
        """Whether another laptop handed it over, so that it was not played or watched here."""
        return self.name.endswith(_HANDED_OVER)

    @property
    def set_aside(self) -> bool:
        return self.name.endswith(SET_ASIDE)

    @property
    def modified(self) -> float:
        return self.status.st_mtime if self.status else 0.0

    @property
    def path(self) -> Path:
        return Path(record_of(str(home()), self.folder, self.name))

    @property
    def short_id(self) -> str:
        return self.name.partition("-")[0].removesuffix(record.SUFFIX)

    @property
    def game(self) -> str:
        """Its id, in hex, which takes a read. Of a damaged record, only `short_id`."""
        try:
            return read_charter(self.path).game_id.hex()
        except (OSError, Refusal):
            return self.short_id


def home() -> Path:
    if chosen := os.environ.get("AQUARIUS_HOME"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("aquarius-lan", appauthor=False)


def stem(game: bytes, peer: bytes) -> str:
    return f"{short_id(game)}-{peer.hex()[:6]}"


def short_id(game: bytes) -> str:
    return game.hex()[:_ID_DIGITS]


def handed_over(short: str) -> Path:
    """Where another laptop's record of this game is kept."""
    return home() / FINISHED / f"{short}{_HANDED_OVER}"


def record_of(home: str, folder: str, name: str) -> str:
    """As text, since thousands of `Path`s would take longer than all else in a listing."""
    entry = f"{home}{os.sep}{folder}{os.sep}{name}"
    return entry if folder == FINISHED else f"{entry}{os.sep}{RECORD}"


def read_bytes(path: Path, most: int = record.MAX_RECORD_BYTES) -> bytes:
    """One byte more than `most` at most, which tells that a file is too large."""
    if not stat.S_ISREG(path.stat().st_mode):  # Opening a pipe would wait for ever.
        raise OSError(errno.EINVAL, "Not a file", str(path))
    with path.open("rb") as file:
        # We ask the open file for its size. Another program may just have put a longer one at this
        # path, and a part of that would look like damage.
        return file.read(min(os.fstat(file.fileno()).st_size, most) + 1)


def read_charter(path: Path) -> Charter:
    """From the record's first bytes, where they are enough. Raises `OSError` or a `Refusal`."""
    try:
        return record.read(read_bytes(path, _USUAL_CHARTER_BYTES)).charter
    except Refusal as refusal:
        if refusal.code is not FileFault.CUT_SHORT:
            raise
    return record.read(read_bytes(path)).charter


def games(start: str = "") -> list[StoredGame]:
    """Newest first, and each game once: a finished record stands for all of its copies.

    No record is opened. Raises `OSError` if a folder may not be read.
    """
    best: dict[str, StoredGame] = {}
    found = [copy for folder in (UNFINISHED, FINISHED) for copy in copies(folder, start)]
    for copy in sorted(found, key=lambda copy: (copy.finished, not copy.set_aside, copy.modified)):
        if copy.status:  # Else its game may just have ended, and it has moved.
            best[copy.short_id] = copy
    return sorted(best.values(), key=lambda game: game.modified, reverse=True)


def find(start: str) -> list[StoredGame]:
    """The games whose id starts like this, in either case."""
    start = start.lower()
    found = games(start[:_ID_DIGITS])
    if len(start) <= _ID_DIGITS:
        return found
    return [game for game in found if start.startswith(game.game[: len(start)])]


def copies(folder: str, start: str = "") -> Iterator[StoredGame]:
    """A name that starts with a dot is a lock or a draft."""
    root = str(home())
    try:
        names = os.listdir(f"{root}{os.sep}{folder}")  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return
    end = record.SUFFIX if folder == FINISHED else ""
    for name in names:
        if name.startswith(start) and name.endswith(end) and not name.startswith("."):
            yield _look_at(root, folder, name)


def finished(name: str) -> StoredGame:
    return _look_at(str(home()), FINISHED, name)


def _look_at(root: str, folder: str, name: str) -> StoredGame:
    try:
        status = os.stat(record_of(root, folder, name))  # noqa: PTH116
    except OSError:
        status = None
    return StoredGame(folder, name, status)
