"""Reading the unfinished games, and finding those that a command leads back to."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import FileFault
from aquarius_lan.fair.log import record
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol import saved
from aquarius_lan.net.protocol.saved import SavedContacts, Secrets, Start, WayBack
from aquarius_lan.storage import catalogue, disk
from aquarius_lan.storage.cache import Cache
from aquarius_lan.storage.catalogue import StoredGame
from aquarius_lan.versioned import Newer

T = TypeVar("T")

FILES: dict[type, str] = {Secrets: "secrets", SavedContacts: "contacts", Start: "start"}


def sought(options: Options) -> list[tuple[StoredGame, WayBack]]:
    """The latest game first. Of its seats in a shared home, the one of that very name first.

    A damaged game is among them if what can still be read fits. Raises `OSError`.
    """
    copies = [copy for copy in catalogue.copies(catalogue.UNFINISHED) if "." not in copy.name]
    cache, fits, found = Cache("claims-2", WayBack, _claim), saved.seeks(options), []
    for copy in copies:
        with suppress(OSError):  # Another user's, or another version's.
            # Another laptop may have handed over the proof that the game has ended.
            if fits(claim := cache.get(copy)) and not catalogue.handed_over(copy.short_id).exists():
                found.append((copy, claim))
    cache.keep_only(copies)
    cache.save()
    found.sort(key=lambda each: each[0].modified if each[0].status else float("inf"))
    rank = {copy.short_id: at for at, (copy, _) in enumerate(found)}
    name = name_key(options.name)
    found.sort(key=lambda each: (rank[each[0].short_id], name_key(each[1].seat or "") == name))
    return found[::-1]


def read_file(folder: Path, kind: type[T]) -> T | None:
    """None if it is missing or damaged. Raises `Newer`, or an `OSError` that is no damage."""
    return _unless_damaged(
        folder / FILES[kind], lambda at: saved.read(catalogue.read_bytes(at), kind)
    )


def read_record(folder: Path) -> record.Record | None:
    """Like `read_file`."""
    return _unless_damaged(
        folder / catalogue.RECORD, lambda at: record.read(catalogue.read_bytes(at))
    )


def _claim(copy: StoredGame) -> WayBack:
    folder = copy.path.parent
    charter = _unless_damaged(copy.path, catalogue.read_charter)
    return WayBack.of(read_file(folder, Secrets), charter, read_file(folder, Start))


def _unless_damaged(path: Path, read: Callable[[Path], T]) -> T | None:
    try:
        return read(path)
    except (FileNotFoundError, wire.Malformed):
        pass
    except OSError as error:
        if not disk.is_damage(error, path):
            raise
    except Refusal as refusal:
        if refusal.code is FileFault.NEWER_RECORD:
            raise Newer from refusal
    return None
