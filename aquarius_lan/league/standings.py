"""A table's all-time standings: ratings, wins, and who beats whom."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product

from aquarius_lan.league.ratings import Skill, after_game
from aquarius_lan.league.results import BY_NAME, VOID, Participant, Result, fuller

_GAMES_BETWEEN_COPIES = 500


class Player(Participant, frozen=True, kw_only=True):
    """A participant as they last played at the table, with their totals over all its games."""

    rating: int
    won: int
    played: int

    @property
    def by_name(self) -> bool:
        return self.id.startswith(BY_NAME)


@dataclass(frozen=True)
class Standings:
    games: int = 0
    """Those that count."""
    players: tuple[Player, ...] = ()
    """Best first."""
    beat: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By two ids, the games that the first won and the second lost."""
    void: int = 0
    cheats: tuple[str, ...] = ()

    @property
    def people(self) -> list[Player]:
        return [player for player in self.players if not player.bot]

    @property
    def bots(self) -> list[Player]:
        return [player for player in self.players if player.bot]

    def duel(self, one: Player, other: Player) -> tuple[int, int]:
        return self.beat.get((one.id, other.id), 0), self.beat.get((other.id, one.id), 0)


class Tally:
    """Adds up one table's results, which must come as `in_order` gives them."""

    def __init__(self, results: Sequence[Result] = ()) -> None:
        self._games = self._void = 0
        self._cheats: set[str] = set()
        self._latest: dict[str, Participant] = {}
        self._skills: dict[str, Skill] = {}
        self._won: Counter[str] = Counter()
        self._played: Counter[str] = Counter()
        self._beat: Counter[tuple[str, str]] = Counter()
        for result in results:
            self.add(result)

    def add(self, result: Result) -> None:
        self._void += result.verdict in VOID
        self._cheats.update(result.cheats)
        if not result.counts:
            return
        self._games += 1
        for entrant in result.entrants:
            self._latest[entrant.id] = entrant
            self._played[entrant.id] += 1
            self._won[entrant.id] += result.won(entrant)
        winners = [entrant.id for entrant in result.entrants if result.won(entrant)]
        losers = [entrant.id for entrant in result.entrants if entrant.name not in result.winners]
        self._beat.update(product(winners, losers))
        rated = winners + losers
        skills = [self._skills.get(who, Skill()) for who in rated]
        after = after_game(skills, [who in winners for who in rated])
        self._skills.update(zip(rated, after, strict=True))

    def rating(self, who: str) -> int:
        return self._skills.get(who, Skill()).rating

    def standings(self) -> Standings:
        players = [
            Player(
                who,
                e.name,
                e.bot,
                e.level,
                rating=self.rating(who),
                won=self._won[who],
                played=self._played[who],
            )
            for who, e in self._latest.items()
        ]
        players.sort(key=lambda player: (-player.rating, -player.won, player.id))
        cheats = tuple(sorted(self._cheats))
        return Standings(self._games, tuple(players), dict(self._beat), self._void, cheats)


class RunningTally:
    """Takes results in any order. A rating depends on all games before it, so a game that comes
    late has the later ones rated again, from the nearest copy of the tally."""

    def __init__(self) -> None:
        self._results: list[Result] = []
        self._tally = Tally()
        self._counted = 0
        self._copies = [Tally()]

    def games_to_rate_again(self, results: Iterable[Result]) -> int:
        return self._counted - min(map(self._place, results), default=self._counted)

    def add(self, results: Iterable[Result]) -> Standings:
        first = self._counted
        for result in sorted(results, key=lambda result: result.order):
            at = self._place(result)
            if at < len(self._results) and self._results[at].game == result.game:
                self._results[at] = fuller(result, self._results[at])
            else:
                self._results.insert(at, result)
            first = min(first, at)
        if first < self._counted:
            del self._copies[first // _GAMES_BETWEEN_COPIES + 1 :]
            self._tally = deepcopy(self._copies[-1])
            self._counted = first - first % _GAMES_BETWEEN_COPIES
        for result in self._results[self._counted :]:
            self._tally.add(result)
            self._counted += 1
            if self._counted % _GAMES_BETWEEN_COPIES == 0:
                self._copies.append(deepcopy(self._tally))
        return self._tally.standings()

    def _place(self, result: Result) -> int:
        return bisect_left(self._results, result.order, key=lambda held: held.order)


RatingHistory = Mapping[str, Sequence[tuple[int, int]]]
"""By id, the number of each game played, from 1, and the rating after it."""


def with_course(results: Sequence[Result]) -> tuple[Standings, RatingHistory]:
    tally, games = Tally(), 0
    course: dict[str, list[tuple[int, int]]] = {}
    for result in results:
        tally.add(result)
        games += result.counts
        for entrant in result.entrants if result.counts else ():
            course.setdefault(entrant.id, []).append((games, tally.rating(entrant.id)))
    return tally.standings(), course
