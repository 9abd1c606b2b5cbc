"""The saved games that are over, but whose end this laptop has not yet signed and revealed.

Such a game's folder is moved from `unfinished/` to `unconfirmed/` before anything is signed for
it. It can then never be resumed, so its key cannot be led to sign a second history.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.protocol.saved import Saved, Secrets
from aquarius_lan.storage import catalogue, disk, unfinished
from aquarius_lan.storage.journal import Journal, Taken, least_length
from aquarius_lan.versioned import Newer


def games() -> set[bytes]:
    """Return the games whose secrets are on the disk, whether they are over or not."""
    found = set()
    for kind in catalogue.UNFINISHED, catalogue.UNCONFIRMED:
        for folder in _folders(kind):
            with suppress(OSError, Refusal):
                found.add(catalogue.read_charter(folder / catalogue.RECORD).game_id)
    return found


def retire(journal: Journal) -> None:
    """Keep a game's secrets for confirming it. If the disk refuses, they stay where they are."""
    with suppress(OSError):
        journal.retire(catalogue.home() / catalogue.UNCONFIRMED / journal.folder.name)


def retire_all(game: bytes) -> None:
    """Retire each saved copy of this game that no running program holds."""
    for folder in _folders(catalogue.UNFINISHED, game):
        with suppress(OSError, Taken):
            retire(Journal(folder, _set_aside))


def read(game: bytes) -> dict[Path, Saved]:
    """Return the retired copies of this game that are whole, by folder."""
    found = {}
    for folder in _folders(catalogue.UNCONFIRMED, game):
        with suppress(OSError, Newer):
            secrets, log = unfinished.read_file(folder, Secrets), unfinished.read_record(folder)
            # A record that has lost its tail no longer shows everything that we signed.
            whole = log and log.whole >= least_length(folder)
            if secrets and log and whole and log.charter.game_id == game:
                found[folder] = Saved(secrets, log)
    return found


def confirmed(game: bytes, identities: Collection[bytes]) -> list[Path]:
    """Return the game's folders that have these `Secrets.identity`s."""
    saved = read(game) if identities else {}
    return [folder for folder, one in saved.items() if one.secrets.identity in identities]


def _folders(kind: str, game: bytes = b"") -> Iterator[Path]:
    with suppress(OSError):
        for copy in catalogue.copies(kind, catalogue.short_id(game)):
            if "." not in copy.name:
                yield copy.path.parent


def _set_aside(path: Path) -> None:
    disk.set_aside(path)
