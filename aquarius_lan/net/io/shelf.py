"""Where games are kept, and finding them again. Reading only, and light to import.

    games/GAME-PEER.aquarius     a finished record
    unfinished/GAME-PEER/        a running game's record, and what its peer needs to return

GAME is the start of the game's id. PEER tells apart the players who share one home.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import record

FINISHED = "games"
UNFINISHED = "unfinished"
RECORD = f"record{record.SUFFIX}"
_ID_DIGITS = 16


@dataclass(frozen=True)
class StoredGame:
    game: str
    """Its id, in hex. Of a damaged record, only the start that its file's name gives."""
    path: Path
    finished: bool
    modified: float


def home() -> Path:
    if chosen := os.environ.get("AQUARIUS_HOME"):
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("aquarius-lan", appauthor=False)


def stem(game: bytes, peer: bytes) -> str:
    return f"{game.hex()[:_ID_DIGITS]}-{peer.hex()[:6]}"


def read_bytes(path: Path) -> bytes:
    """Enough of the file for `record.read` to tell that it is too large."""
    with path.open("rb") as file:
        return file.read(min(os.fstat(file.fileno()).st_size, record.MAX_RECORD_BYTES) + 1)


def games() -> list[StoredGame]:
    """Newest first, and each game once: a finished record stands for all of its copies."""
    return find("")


def find(start: str) -> list[StoredGame]:
    """The games whose id starts like this, in either case."""
    start = start.lower()
    best: dict[str, tuple[bool, float, Path]] = {}
    for name, finished, path in _records():
        if name.startswith(start[:_ID_DIGITS]):
            try:
                copy = (finished, path.stat().st_mtime, path)
            except OSError:
                continue  # Its game has just ended, and it has moved.
            best[name] = max(best.get(name, copy), copy)
    found = [
        StoredGame(_game_id(path) or name, path, finished, modified)
        for name, (finished, modified, path) in best.items()
    ]
    matching = [game for game in found if game.game.startswith(start[: len(game.game)])]
    return sorted(matching, key=lambda game: game.modified, reverse=True)


def _records() -> Iterator[tuple[str, bool, Path]]:
    for path in entries(FINISHED):
        if path.suffix == record.SUFFIX:
            yield path.stem.partition("-")[0], True, path
    for folder in entries(UNFINISHED):
        if not folder.name.startswith("."):
            yield folder.name.partition("-")[0], False, folder / RECORD


def entries(folder: str) -> list[Path]:
    try:
        return list((home() / folder).iterdir())
    except OSError:
        return []


def _game_id(path: Path) -> str | None:
    try:
        return record.read(read_bytes(path)).charter.game.hex()
    except (OSError, Refusal):
        return None
