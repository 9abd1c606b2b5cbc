"""One peer's games on disk: returning to an unfinished one, and saving what the node asks."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import record, wire
from aquarius_lan.fair.codes import Flaw
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.effects import Append, Create
from aquarius_lan.net.events import Notice
from aquarius_lan.net.io import disk, shelf
from aquarius_lan.net.io.codes import Failed, Trouble
from aquarius_lan.net.io.journal import SECRETS, Contacts, Journal, Taken
from aquarius_lan.net.options import Options
from aquarius_lan.net.saved import Saved, Secrets, resumes


class _Versioned(Struct):
    version: int


class _Newer(Exception):
    """A later version of the program wrote this, and can still use it."""


class Store:
    def __init__(self, tell: Callable[[Notice], None]) -> None:
        self._tell = tell
        self._home = shelf.home()
        self._peer = secrets.token_bytes(3)
        self._journals: dict[bytes, Journal] = {}
        self._stems: dict[bytes, str] = {}
        self._contacts = Contacts()

    def resume(self, options: Options) -> Saved | None:
        """Lock and return the latest game that these options lead back to.

        With no table's name, any table will do. Raises a `Refusal` if nothing can be saved, so that
        such a laptop does not sit down and then hold up the table.
        """
        if not options.seats:
            return None
        try:
            disk.try_writing(self._home / shelf.UNFINISHED)
            for folder in () if options.fresh else _unfinished():
                with suppress(Taken, _Newer):
                    if _may_be_mine(options, folder) and (saved := self._take(folder)):
                        return saved
        except OSError as error:
            raise Refusal(Failed.HOME_UNUSABLE, **self.describe(error)) from error
        return None

    def set_aside(self, game: bytes) -> None:
        """The node could not go on from what `resume` returned."""
        self._set_aside(self._journals.pop(game), game.hex())

    def contacts(self, game: bytes) -> Contacts:
        return self._journals[game].contacts()

    def note_contacts(self, contacts: Contacts) -> None:
        if contacts != self._contacts:
            self._contacts = contacts
            for journal in self._journals.values():
                journal.note_contacts(contacts)

    def save(self, writes: deque[Create | Append]) -> None:
        """Durably, with one flush for a run of appends. What an `OSError` held up stays queued."""
        while writes:
            write = writes.popleft()
            while isinstance(write, Append) and writes and isinstance(writes[0], Append):
                if writes[0].game != write.game:
                    break
                write = Append(write.game, write.data + writes[0].data)
                writes.popleft()
            try:
                self._write(write)
            except OSError:
                writes.appendleft(write)
                raise

    def discard(self, game: bytes) -> None:
        if journal := self._journals.pop(game, None):
            journal.delete()

    def publish(self, game: bytes, data: bytes) -> Path:
        """The secrets go only once the record is safe. Raises `OSError`."""
        path = self._home / shelf.FINISHED / f"{self._stem(game)}{record.SUFFIX}"
        disk.replace(path, data)
        self.discard(game)
        return path

    def describe(self, error: OSError) -> dict[str, object]:
        return {"path": str(self._home), "reason": error.strerror or str(error)}

    def close(self) -> None:
        while self._journals:
            self._journals.popitem()[1].close()

    def _stem(self, game: bytes) -> str:
        return self._stems.get(game) or shelf.stem(game, self._peer)

    def _write(self, write: Create | Append) -> None:
        if isinstance(write, Create):
            if write.game not in self._journals:
                folder = self._home / shelf.UNFINISHED / self._stem(write.game)
                self._journals[write.game] = Journal(folder)
            self._journals[write.game].create(write.secrets, write.record)
            self._journals[write.game].note_contacts(self._contacts)
        elif journal := self._journals.get(write.game):  # Else it is published already.
            journal.append(write.data)

    def _take(self, folder: Path) -> Saved | None:
        journal = Journal(folder)
        try:
            # Read under the lock: until then its peer may have been running.
            kept, log = _secrets(folder), _record(folder)
            if not folder.exists():
                journal.delete()
            elif kept is None or log is None or log.whole < journal.least_length():
                name = folder.name.partition("-")[0]
                self._set_aside(journal, name if log is None else log.charter.game.hex())
            else:
                game = log.charter.game
                if (folder / shelf.RECORD).stat().st_size > log.whole:
                    self._tell(Notice(Trouble.SAVE_REPAIRED, {"game": game.hex()}))
                journal.open(log.whole)
                self._journals[game], self._stems[game] = journal, folder.name
                return Saved(kept, log)
        except (OSError, _Newer):
            journal.close()
            raise
        return None

    def _set_aside(self, journal: Journal, game: str) -> None:
        self._tell(Notice(Trouble.SAVE_SET_ASIDE, {"game": game, "path": str(journal.set_aside())}))


def _unfinished() -> list[Path]:
    """The latest first. A name with a dot is a lock, a draft, or a game that was set aside."""

    def modified(folder: Path) -> float:
        try:
            return (folder / shelf.RECORD).stat().st_mtime
        except OSError:
            return float("inf")

    folders = [f for f in shelf.entries(shelf.UNFINISHED) if "." not in f.name and f.is_dir()]
    return sorted(folders, key=modified, reverse=True)


def _may_be_mine(options: Options, folder: Path) -> bool:
    """Of a damaged game, whether what can still be read fits these options."""
    try:
        kept = _secrets(folder)
        if kept and (kept.solo != options.solo or name_key(kept.name) != name_key(options.name)):
            return False
        log = _record(folder)
    except PermissionError:
        return False  # Another user's, in a home that they share.
    if log is None:
        return True
    options = replace(options, table=options.table or log.charter.genesis.table)
    kept = kept or Secrets(1, bytes(32), bytes(32), options.name, options.solo)
    return resumes(options, Saved(kept, log))


def _secrets(folder: Path) -> Secrets | None:
    try:
        data = shelf.read_bytes(folder / SECRETS)
        if wire.decode(data, _Versioned).version > 1:
            raise _Newer
        return wire.decode(data, Secrets)
    except (FileNotFoundError, wire.Malformed):
        return None


def _record(folder: Path) -> record.Record | None:
    try:
        return record.read(shelf.read_bytes(folder / shelf.RECORD))
    except FileNotFoundError:
        return None
    except Refusal as refusal:
        if refusal.code is Flaw.NEWER_RECORD:
            raise _Newer from refusal
        return None
