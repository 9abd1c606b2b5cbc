"""A group's all-time standings: ratings, wins, and who beats whom."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from aquarius_lan.league.people import Label, labels
from aquarius_lan.league.ratings import PROVISIONAL_GAMES, Skill, after_game
from aquarius_lan.league.results import BY_NAME, VOID, Participant, Result

_GAMES_BETWEEN_COPIES = 500
_SOLO_GAMES_KEPT = 8


class SoloGame(NamedTuple):
    """A game of one person against bots."""

    game: bytes
    levels: tuple[str, ...]
    won: bool


class Player(Participant, frozen=True, kw_only=True):
    """A participant as they last played in the group, with their totals over all its games."""

    rating: int
    won: int
    played: int

    @property
    def provisional(self) -> bool:
        return self.played < PROVISIONAL_GAMES


@dataclass(frozen=True)
class Standings:
    games: int = 0
    """Those that count."""
    players: tuple[Player, ...] = ()
    """Best first."""
    beat: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """By two ids, the games that the first won and the second lost."""
    void: int = 0
    cheats: tuple[Participant, ...] = ()
    walk_outs: Mapping[str, int] = field(default_factory=dict)
    """By id, the games that a person was dealt into and that were never finished."""
    labels: Mapping[str, Label] = field(default_factory=dict)
    """Of every person, by id."""
    ratings: Sequence[Mapping[str, int]] = field(default=(), compare=False)
    """For each game that counts, its players' ratings after it, by id."""
    solo_games: Mapping[str, tuple[SoloGame, ...]] = field(default_factory=dict)
    """By a person's id, their latest few, in order."""

    @property
    def people(self) -> list[Player]:
        return [player for player in self.players if not player.bot]

    @property
    def bots(self) -> list[Player]:
        return [player for player in self.players if player.bot]

    def course(self, player: Player) -> list[tuple[int, int]]:
        """The number of each game played, from 1, and the rating after it."""
        games = enumerate(self.ratings, 1)
        return [(number, after[player.id]) for number, after in games if player.id in after]

    def duel(self, one: Player, other: Player) -> tuple[int, int]:
        return self.beat.get((one.id, other.id), 0), self.beat.get((other.id, one.id), 0)


def places(players: Sequence[Player]) -> list[int]:
    """Number these players, who come best first. Equal ratings share a place."""
    first: dict[int, int] = {}
    return [first.setdefault(one.rating, place) for place, one in enumerate(players, 1)]


class Tally:
    """Adds up one group's results, which must come in order."""

    def __init__(self, against_bots: bool) -> None:
        """People are rated only against each other, unless there is nobody else but bots.

        Otherwise whoever brought the most easy bots would lead the table.
        """
        self.against_bots = against_bots
        self._games = self._void = 0
        self._cheats: dict[str, Participant] = {}
        self._latest: dict[str, Participant] = {}
        self._skills: dict[str, Skill] = {}
        self._won: Counter[str] = Counter()
        self._played: Counter[str] = Counter()
        self._walk_outs: Counter[str] = Counter()
        self._beat: Counter[tuple[str, str]] = Counter()
        self._solo_games: dict[str, tuple[SoloGame, ...]] = {}

    def add(self, result: Result) -> None:
        scored = result.scored
        self._cheats |= {one.id: one for one in result.convicts}
        self._void += result.verdict in VOID and not scored
        if result.walked_out:
            self._walk_outs.update(one.id for one in result.entrants if not one.bot)
        self._games += bool(scored)
        winners = [one for one in scored if result.won(one)]
        losers = [one for one in scored if result.lost(one)]
        for one in scored:
            self._latest[one.id] = one
            self._played[one.id] += 1
        self._won.update(one.id for one in winners)
        self._beat.update((one.id, other.id) for one, other in product(winners, losers))
        rated = self._rated(winners, losers)
        for who in (one.id for one in result.convicts if not one.bot):
            # Losing to an equal costs them something even if nobody has won.
            before = self._skills.get(who, Skill())
            rated[who] = min(rated[who], after_game([before, before], [True, False])[1])
        self._skills |= rated
        self._note_solo_game(result)

    def _note_solo_game(self, result: Result) -> None:
        people = [one for one in result.entrants if not one.bot]
        if len(people) == 1 and (person := people[0]).stayed and person in result.scored:
            levels = tuple(one.level for one in result.entrants if one.bot)
            game = SoloGame(result.game, levels, result.won(person))
            games = (*self._solo_games.get(person.id, ()), game)
            self._solo_games[person.id] = games[-_SOLO_GAMES_KEPT:]

    def _rated(self, winners: list[Participant], losers: list[Participant]) -> dict[str, Skill]:
        everyone = winners + losers
        people = [one for one in everyone if not one.bot]
        if self.against_bots or len(people) == len(everyone):
            return self._after(everyone, len(winners))
        won = sum(not one.bot for one in winners)
        return self._after(everyone, len(winners)) | self._after(people, won)

    def _after(self, players: Sequence[Participant], winners: int) -> dict[str, Skill]:
        """The first so many of the players have won."""
        skills = [self._skills.get(one.id, Skill()) for one in players]
        after = after_game(skills, [at < winners for at in range(len(players))])
        return {one.id: skill for one, skill in zip(players, after, strict=True)}

    def rating(self, who: str) -> int:
        return self._skills.get(who, Skill()).rating

    def standings(self, names: Mapping[str, Label]) -> Standings:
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
        players.sort(key=lambda player: (-player.rating, -player.won, player.name, player.id))
        return Standings(
            self._games,
            tuple(players),
            dict(self._beat),
            self._void,
            tuple(sorted(self._cheats.values(), key=lambda one: (one.name, one.id))),
            dict(self._walk_outs.most_common()),
            names,
            solo_games=dict(self._solo_games),
        )


def _one_person(results: Iterable[Result]) -> bool:
    """Rows that go by name are not counted beside keyed ones, since the two never meet."""
    people = {one.id for result in results for one in result.entrants if not one.bot}
    return len({who for who in people if not who.startswith(BY_NAME)} or people) < 2


class RunningTally:
    """Follows a group's results as they change. A rating depends on all games before it, so a game
    that comes late has the later ones rated again, from the nearest copy of the tally."""

    def __init__(self) -> None:
        self._results: Sequence[Result] = ()
        self._tally = Tally(against_bots=True)
        self._copies = [Tally(against_bots=True)]
        self._ratings: list[Mapping[str, int]] = []
        """One for each result."""

    def games_to_rate_again(self, results: Sequence[Result]) -> int:
        return len(self._results) - self._unchanged(results)

    def follow(self, results: Sequence[Result]) -> Standings:
        """`results` are all of the group's, in order."""
        first, alone = self._unchanged(results), _one_person(results)
        if alone != self._tally.against_bots:
            first, self._tally, self._copies = 0, Tally(alone), [Tally(alone)]
        elif first < len(self._results):
            del self._copies[first // _GAMES_BETWEEN_COPIES + 1 :]
            self._tally = deepcopy(self._copies[-1])
            first -= first % _GAMES_BETWEEN_COPIES
        del self._ratings[first:]
        for count, result in enumerate(results[first:], first + 1):
            self._tally.add(result)
            self._ratings.append({one.id: self._tally.rating(one.id) for one in result.scored})
            if count % _GAMES_BETWEEN_COPIES == 0:
                self._copies.append(deepcopy(self._tally))
        self._results = results
        standings = self._tally.standings(labels(results))
        return replace(standings, ratings=tuple(filter(None, self._ratings)))

    def _unchanged(self, results: Sequence[Result]) -> int:
        pairs = enumerate(zip(self._results, results, strict=False))
        shorter = min(len(results), len(self._results))
        return next((at for at, (old, new) in pairs if old is not new and old != new), shorter)


def standings_of(results: Sequence[Result]) -> Standings:
    return RunningTally().follow(results)
