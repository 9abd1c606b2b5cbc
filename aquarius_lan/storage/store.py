"""One laptop's games on disk: returning to an unfinished one, and saving what the node asks."""

from __future__ import annotations

import os
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from aquarius_lan.engine.details import Details
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log import record
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.system_codes import IoNotice, StartError
from aquarius_lan.net.protocol.effects import Append, Create
from aquarius_lan.net.protocol.saved import (
    Saved,
    SavedContacts,
    Secrets,
    Start,
    bot_levels,
    resumes,
)
from aquarius_lan.storage import catalogue, disk, history, unconfirmed, unfinished
from aquarius_lan.storage.journal import Journal, Taken
from aquarius_lan.storage.lobbies import Lobbies
from aquarius_lan.versioned import Newer


class Store:
    def __init__(self, tell: Callable[[Notice], None]) -> None:
        self._tell = tell
        self._home = catalogue.home()
        self._peer = secrets.token_bytes(3)
        self._journals: dict[bytes, Journal] = {}
        self._stems: dict[bytes, str] = {}
        self._contacts = SavedContacts()
        self._resumed_contacts: dict[bytes, SavedContacts] = {}
        self._options: Options | None = None
        self.lobbies = Lobbies(self._tell_of)

    def resume(self, options: Options) -> Saved | None:
        """Lock and return the latest game that these options lead back to.

        With no table's name, any table will do. Raises a `Refusal` if nothing can be saved, so that
        such a laptop does not sit down and then hold up the table.
        """
        self._options = options
        if not options.seats:  # A watcher can do without a disk, unless it has taken a seat.
            with suppress(OSError):
                return self._take_sought(options)
            return None
        try:
            for name in (catalogue.UNFINISHED, catalogue.FINISHED):
                if aside := disk.make_way(self._home / name):
                    self._tell_of(self._home / name, aside)
            disk.try_writing(self._home / catalogue.UNFINISHED)
            return self._take_sought(options)
        except OSError as error:
            raise Refusal(StartError.HOME_UNUSABLE, **self.describe(error)) from error

    def set_aside(self, game: bytes) -> None:
        """The node could not go on from what `resume` returned."""
        self._set_aside(self._journals.pop(game), game.hex())

    def contacts(self, game: bytes) -> SavedContacts:
        return self._resumed_contacts[game]

    def note_contacts(self, contacts: SavedContacts) -> None:
        if contacts != self._contacts:
            self._contacts = self.lobbies.contacts = contacts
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

    def discard(self, game: bytes, keep_secrets: bool = False) -> None:
        if journal := self._journals.pop(game, None):
            if keep_secrets:
                unconfirmed.retire(journal)
            else:
                journal.delete()

    def retire(self, game: bytes) -> tuple[Saved, ...]:
        """Make sure that a game which is over is never resumed, and return what we saved of it."""
        self.discard(game, keep_secrets=True)
        unconfirmed.retire_all(game)
        return tuple(unconfirmed.read(game).values())

    def publish(self, game: bytes, data: bytes, keep_secrets: bool = False) -> tuple[Path, bool]:
        """Save a finished record, merged with what its file already holds. Raises `OSError`.

        Returns the file, and whether it holds exactly `data`. The secrets go only once the record
        is safe.
        """
        path = self._home / catalogue.FINISHED / f"{self._stem(game)}{record.SUFFIX}"
        if path.is_dir():
            disk.set_aside(path)
        whole = data
        if path.is_file():
            whole = history.merged([catalogue.read_bytes(path), data]) or data
        disk.replace(path, whole)
        self.discard(game, keep_secrets)
        return path, whole == data

    def describe(self, error: OSError) -> Details:
        return {"path": str(self._home), "reason": error.strerror or str(error)}

    def close(self) -> None:
        self.lobbies.close()
        while self._journals:
            self._journals.popitem()[1].close()

    def _stem(self, game: bytes) -> str:
        return self._stems.get(game) or catalogue.stem(game, self._peer)

    def _write(self, write: Create | Append) -> None:
        if isinstance(write, Create):
            if write.game not in self._journals:
                folder = self._home / catalogue.UNFINISHED / self._stem(write.game)
                self._journals[write.game] = Journal(folder, self._set_file_aside)
            start = Start.of(self._options) if self._options else None
            self._journals[write.game].create(write.secrets, write.record, start)
            self._journals[write.game].note_contacts(self._contacts)
        elif journal := self._journals.get(write.game):  # Else it is published already.
            journal.append(write.data)

    def _take_sought(self, options: Options) -> Saved | None:
        for copy, _ in () if options.fresh else unfinished.sought(options):
            with suppress(Taken, Newer):
                if saved := self._take(copy.path.parent, options):
                    return saved
        return None

    def _take(self, folder: Path, options: Options) -> Saved | None:
        journal = Journal(folder, self._set_file_aside)
        try:
            return self._open(journal, options)
        except OSError:
            journal.close()
            raise

    def _open(self, journal: Journal, options: Options) -> Saved | None:
        """All is read anew under the lock: until then its laptop may have been running."""
        folder = journal.folder
        if not os.path.lexists(folder):
            journal.delete()
            return None
        kept, log = unfinished.read_file(folder, Secrets), unfinished.read_record(folder)
        if kept is None or log is None or not journal.writable:
            name = folder.name.partition("-")[0]
            self._set_aside(journal, name if log is None else log.charter.game_id.hex())
            return None
        game, contacts = log.charter.game_id, journal.hint(SavedContacts)
        saved = Saved(kept, log, journal.hint(Start))
        if log.whole < journal.least_length():
            self._set_aside(journal, game.hex())
            return None
        if not resumes(options, saved):
            journal.close()
            return None
        if (folder / catalogue.RECORD).stat().st_size > log.whole:
            self._tell(Notice(IoNotice.SAVE_REPAIRED, {"game": game.hex()}))
        options.levels.update(bot_levels(saved))
        journal.note_start(Start.of(options))
        journal.open(log.whole)
        self._journals[game], self._stems[game] = journal, folder.name
        self._resumed_contacts[game] = contacts or SavedContacts()
        return saved

    def _set_aside(self, journal: Journal, game: str) -> None:
        self._tell(
            Notice(IoNotice.SAVE_SET_ASIDE, {"game": game, "path": str(journal.set_aside())})
        )

    def _set_file_aside(self, path: Path) -> None:
        with suppress(FileNotFoundError):  # Another program has just done so.
            self._tell_of(path, disk.set_aside(path))

    def _tell_of(self, path: Path, aside: Path) -> None:
        self._tell(Notice(IoNotice.FILE_SET_ASIDE, {"file": path.name, "path": str(aside)}))
