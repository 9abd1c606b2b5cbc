"""One table's results as a laptop knows them: tonight's score, and the next game's number."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from aquarius_lan.league.night import Night, night_of
from aquarius_lan.league.results import Result, fuller

OPENERS = 10
_LAST_COUNT = (1 << 32) - 1


class NextGame(NamedTuple):
    """What this laptop brings to the next charter's `Agreement`."""

    serial: int = 0
    night: bytes | None = None
    """None asks for a new night."""
    number: int = 0
    opened: tuple[str, ...] = ()
    """Who opened tonight's last games, oldest first."""


class Scorebook:
    def __init__(self) -> None:
        self.results: dict[bytes, Result] = {}
        """By game."""
        self.news: list[Result] = []
        """Each change of `results`, in turn, so that a follower need not go through them all."""
        self._by_night: dict[bytes, list[bytes]] = {}
        self._recent: set[bytes] = set()
        self._old: set[bytes] = set()
        self._serial = -1
        self._nights: dict[bytes | None, tuple[list[Result], Night]] = {}

    @property
    def edition(self) -> int:
        """Rises whenever `results` change."""
        return len(self.news)

    def add(self, results: Iterable[Result], old: Iterable[bytes] = (), serial: int = -1) -> None:
        """`old` are games from before the table's last long rest, by this laptop's clock.

        `serial` is the highest in any stored charter, audited or not.
        """
        before = self.edition, len(self._old)
        for result in results:
            held = self.results.get(result.game)
            if result != held and fuller(result, held) is result:
                self.results[result.game] = result
                self.news.append(result)
                if held is None:
                    self._by_night.setdefault(result.night, []).append(result.game)
                if result.game not in self._old:
                    self._recent.add(result.game)
            serial = max(serial, result.serial)
        self._old.update(aged := set(old))
        self._recent -= aged
        self._serial = max(self._serial, serial)
        if before != (self.edition, len(self._old)):
            self._nights.clear()

    def night(self, night: bytes | None = None) -> Night:
        """With None, the night that is going on, if any."""
        return self._night(night)[1]

    def next_game(self) -> NextGame:
        serial = min(self._serial + 1, _LAST_COUNT)
        games, night = self._night(None)
        if not games or not games[-1].night or night.champions:
            return NextGame(serial)
        opened = tuple(game.entrants[0].name for game in games[-OPENERS:])
        return NextGame(serial, games[-1].night, min(games[-1].number + 1, _LAST_COUNT), opened)

    def _night(self, night: bytes | None) -> tuple[list[Result], Night]:
        if night not in self._nights:
            games = self._select(night)
            self._nights[night] = games, night_of(games)
        return self._nights[night]

    def _select(self, night: bytes | None) -> list[Result]:
        if night is None:
            # A newcomer's old games may come later in the order, and must not end tonight.
            recent = (self.results[game] for game in self._recent)
            if (latest := max(recent, key=lambda result: result.order, default=None)) is None:
                return []
            night = latest.night
        # Games of version 1 name no night, so the recent ones stand for it.
        games = self._by_night.get(night, []) if night else self._recent
        results = (self.results[game] for game in games)
        return sorted((r for r in results if r.night == night), key=lambda r: r.order)
