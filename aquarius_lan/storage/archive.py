"""One table's finished records, as a laptop uses them. Any thread may call it.

Only `open_all` and `known` go through the whole history. Taking in a record does not.
"""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Result, fuller, unaudited
from aquarius_lan.storage import catalogue, disk, history
from aquarius_lan.storage.cache import Cache
from aquarius_lan.storage.catalogue import StoredGame
from aquarius_lan.storage.history import Audited, Known

_log = logging.getLogger(__name__)


class Unaudited(NamedTuple):
    copy: StoredGame
    result: Result
    """What its charter says, which tells its group."""


class Archive:
    def __init__(self, table: str, private: bool) -> None:
        self._table = name_key(table)
        self._private = private
        self._lock = threading.Lock()
        """Never held during an audit."""
        self._best: dict[bytes, Audited] = {}
        self._withheld: set[str] = set()

    @cached_property
    def _all(self) -> Cache[Result]:
        return history.results_cache()

    def known(self, left: Iterable[Unaudited] = ()) -> Known:
        """The results so far, and what the charters say of those that are `left` to audit."""
        with self._lock:
            return Known.of([*self._best.values(), *left])

    def open_all(self) -> list[Unaudited]:
        """Returns what is still to be audited, newest first."""
        try:
            copies = list(catalogue.copies(catalogue.FINISHED))
            if not self._private and (marks := catalogue.home() / catalogue.PRIVATE).exists():
                self._withheld = {mark.name for mark in marks.iterdir()}
        except OSError:
            return []
        with self._lock:
            looked = [(copy, self._all.peek(copy)) for copy in copies]
            self._learn((c, r) for c, r in looked if r and name_key(r.table) == self._table)
        left = []
        for copy in (copy for copy, result in looked if result is None):
            with suppress(OSError, Refusal):
                charter = catalogue.read_charter(copy.path)
                if name_key(charter.body.table) == self._table:
                    left.append(Unaudited(copy, unaudited(charter)))
        return sorted(left, key=lambda one: one.copy.modified, reverse=True)

    def audit(self, copies: Iterable[StoredGame]) -> None:
        for copy in copies:
            with suppress(OSError, Refusal):
                self._note(copy, history.audit(copy))
        self._save_changes()

    def mark(self, game: bytes) -> None:
        """Before a record is saved: it does not tell by itself that its table had a password."""
        if self._private:
            disk.replace(catalogue.home() / catalogue.PRIVATE / catalogue.short_id(game), b"")

    def saved(self, path: Path, result: Result) -> None:
        """This record has just been audited and saved."""
        self._note(catalogue.finished(path.name), result)
        self._save_changes()

    # For the exchange with other laptops.

    def shares(self, game: bytes) -> bool:
        return catalogue.short_id(game) not in self._withheld

    def read(self, game: bytes, most: int) -> tuple[bytes, float] | None:
        """The fullest record, and its age in seconds. None if it is gone, or too large."""
        with suppress(KeyError, OSError):
            copy = self._best[game][0]
            if len(data := catalogue.read_bytes(copy.path, most)) <= most:
                return data, max(0.0, time.time() - copy.modified)
        return None

    def keep(self, data: bytes, result: Result, age: float) -> bool:
        """Store another laptop's record beside our own. False if the disk refuses."""
        path, held = catalogue.handed_over(catalogue.short_id(result.game)), self._best
        # Just after the copy that it outweighs, since commands take a game's newest.
        when = held[result.game][0].modified + 2 if result.game in held else time.time() - age
        try:
            self.mark(result.game)
            disk.replace(path, data)
            os.utime(path, (max(when, 0),) * 2)
        except OSError as error:
            _log.info("fetched record not saved: %s", error.strerror)
            return False
        self.saved(path, result)
        return True

    def _save_changes(self) -> None:
        with self._lock:
            self._all.save()

    def _note(self, copy: StoredGame, result: Result) -> None:
        with self._lock:
            self._learn([(copy, self._all.put(copy, result))])

    def _learn(self, audited: Iterable[Audited]) -> None:
        for copy, result in audited:
            held = self._best.get(result.game)
            if held is None or fuller(result, held[1]) is result:
                self._best[result.game] = copy, result
