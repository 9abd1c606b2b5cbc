"""The reviews that a laptop's screens have asked for. Each is worked out once for all of them."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.ui.control import past
from aquarius_lan.ui.control.jobs import Job, Progress
from aquarius_lan.ui.text.coach import Coach
from aquarius_lan.ui.text.past import PastGame

T = TypeVar("T")
_KEPT = 24


class Reviews:
    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._turn, self._lists_turn = asyncio.Lock(), asyncio.Lock()

    def of_report(self, report: Report) -> Job[Coach]:
        return self._job(report.game, partial(Coach.of, report), self._turn)

    def of_stored(self, game: str) -> Job[Coach]:
        return self._job(game, partial(past.coach_of, game), self._turn)

    def games_of(self, ids: frozenset[str], latest: object) -> Job[list[PastGame]]:
        """The list is made anew when `latest` changes. It never holds up a single review."""
        return self._job((ids, latest), partial(past.games_of, ids), self._lists_turn)

    def _job(self, key: Hashable, work: Callable[[Progress], T], turn: asyncio.Lock) -> Job[T]:
        job = self._jobs.pop(key) if key in self._jobs else Job(work, turn)
        self._jobs[key] = job
        if len(self._jobs) > _KEPT:
            del self._jobs[next(iter(self._jobs))]
        return job
