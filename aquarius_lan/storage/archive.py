"""The finished records, as the laptop at one table uses them. Any thread may call it.

Only `open_all`, `known` and `elsewhere` go through all results. Taking in a record does not.
"""

from __future__ import annotations

import logging
import os
import shutil
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log import record
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Result, fuller, unaudited
from aquarius_lan.net.protocol.effects import Held, KeepRecord
from aquarius_lan.storage import catalogue, disk, history, unconfirmed
from aquarius_lan.storage.cache import Cache
from aquarius_lan.storage.catalogue import StoredGame
from aquarius_lan.storage.history import Audited, Known

_log = logging.getLogger(__name__)


class Unaudited(NamedTuple):
    copy: StoredGame
    result: Result
    """What its charter says, which tells its group."""


class Archive:
    def __init__(self, table: str) -> None:
        self._table = name_key(table)
        self._lock = threading.Lock()
        """Never held during an audit."""
        self._best: dict[bytes, Audited] = {}

    @cached_property
    def _all(self) -> Cache[Result]:
        return history.results_cache()

    def is_here(self, result: Result) -> bool:
        return name_key(result.table) == self._table

    def known(self, left: Iterable[Unaudited] = ()) -> Known:
        """This table's results, and what the charters say of those that are `left` to audit."""
        with self._lock:
            return Known.of([one for one in (*self._best.values(), *left) if self.is_here(one[1])])

    def elsewhere(self, left: Iterable[Unaudited] = ()) -> list[Result]:
        """Like `known`, for all other tables."""
        with self._lock:
            return [one for _, one in (*self._best.values(), *left) if not self.is_here(one)]

    def open_all(self) -> list[Unaudited]:
        """Returns what is still to be audited: this table's first, and the newest first."""
        try:
            copies = list(catalogue.copies(catalogue.FINISHED))
        except OSError:
            return []
        with self._lock:
            looked = [(copy, self._all.peek(copy)) for copy in copies]
        cached = [(copy, result) for copy, result in looked if result]
        self._learn([*cached, *history.united(cached)])
        left = []
        for copy in (copy for copy, result in looked if result is None):
            with suppress(OSError, Refusal):
                left.append(Unaudited(copy, unaudited(catalogue.read_charter(copy.path))))
        return sorted(left, key=lambda one: (not self.is_here(one.result), -one.copy.modified))

    def audit(self, copies: Iterable[StoredGame]) -> None:
        for copy in copies:
            with suppress(OSError, Refusal):
                self._note(copy, history.audit(copy))

    def saved(self, path: Path, result: Result | None) -> None:
        """This record has just been saved. It is audited here, unless its `result` is given."""
        copy = catalogue.finished(path.name)
        if result is None:
            self.audit([copy])
        else:
            self._note(copy, result)

    def read(self, game: bytes) -> Held:
        """Return the game's finished records, for the exchange with other laptops."""
        files = _files_of(game)
        ended = min((copy.modified for copy in files), default=time.time())
        return Held(tuple(files.values()), max(0.0, time.time() - ended))

    def keep(self, merged: KeepRecord) -> bool:
        """Write a merged record over those that it was made from, or else as a fetched one.

        Each file keeps its date. Secrets whose seeds are now safe in the record are deleted.
        Returns False if the disk refuses, or if a file has changed since it was read.
        """
        game = merged.result.game
        files = _files_of(game)
        if tuple(files.values()) != merged.held.records:
            return False
        dates = {copy.path: copy.modified for copy in files}
        fetched = catalogue.handed_over(catalogue.short_id(game))
        folders = unconfirmed.confirmed(game, merged.confirmed)
        try:
            if not dates:
                if os.path.lexists(fetched):
                    disk.set_aside(fetched)
                dates[fetched] = max(time.time() - merged.held.age, 0)
            for path, date in dates.items():
                disk.replace(path, merged.record)
                os.utime(path, (date, date))
            if folders and list(dates) == [fetched]:
                # The game was played here, and its file's name is what will show that from now on.
                own = disk.move(fetched, fetched.with_stem(folders[0].name))
                disk.sync_folder(own.parent)
                dates = {own: dates[fetched]}
        except OSError as error:
            _log.info("fetched record not saved: %s", error.strerror)
            return False
        for folder in folders:
            shutil.rmtree(folder, ignore_errors=True)
        with self._lock:
            self._best.pop(game, None)
        self._learn((catalogue.finished(path.name), merged.result) for path in dates)
        return True

    def _note(self, copy: StoredGame, result: Result) -> None:
        held = self._best.get(result.game)
        other = [held] if held and held[0].name != copy.name else []
        self._learn([(copy, result), *history.united([*other, (copy, result)])])

    def _learn(self, audited: Iterable[Audited]) -> None:
        with self._lock:
            for copy, result in audited:
                self._all.put(copy, result)
                held = self._best.get(result.game)
                if held is None or fuller(result, held[1]) is result:
                    self._best[result.game] = copy, result
            self._all.save()


def _files_of(game: bytes) -> dict[StoredGame, bytes]:
    """Return the game's records with their contents. One that cannot be read is left alone."""
    files = {}
    with suppress(OSError):
        copies = catalogue.copies(catalogue.FINISHED, catalogue.short_id(game))
        for copy in sorted(copies, key=lambda copy: copy.name):
            with suppress(OSError, Refusal):
                data = catalogue.read_bytes(copy.path)
                read = record.read(data)
                if read.charter.game_id == game and read.whole == len(data):
                    files[copy] = data
    return files
