"""One person's stored games, with what their moves gave away and the rating after each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.results import Participant, Result
from aquarius_lan.league.scorebook import Scorebook
from aquarius_lan.league.standings import standings_of
from aquarius_lan.storage import catalogue, history
from aquarius_lan.storage.catalogue import StoredGame
from aquarius_lan.ui.control.jobs import Progress
from aquarius_lan.ui.losses import Losses, known_losses, losses
from aquarius_lan.ui.text.coach import Coach
from aquarius_lan.ui.text.past import PastGame
from aquarius_lan.ui.text.refusals import ScreenError

REVIEWED = 10
"""A list reviews this many of the latest games. Older ones show a loss if they once had it."""


class _Played(NamedTuple):
    result: Result
    own: Participant
    group: bytes
    rating: int | None


def games_of(
    keys: Set[str], progress: Progress, audited: Sequence[history.Audited] | None = None
) -> list[PastGame]:
    """The games that a person with these lasting keys, in hex, was dealt into. The newest first."""
    if not keys:
        return []
    if audited is None:
        audited = history.results(lambda _share: progress(0))
    copies = {game: copy for game, (copy, _result) in history.fullest(audited).items()}
    played = sorted(_played(keys, audited), key=lambda one: copies[one.result.game].modified)[::-1]
    stored = [copies[one.result.game] for one in played]
    lost = [*losses(stored[:REVIEWED], progress), *known_losses(stored[REVIEWED:])]
    return [_past(*game, played[0].group) for game in zip(played, stored, lost, strict=True)]


def coach_of(game: str, progress: Progress) -> Coach:
    try:
        copies = catalogue.copies(catalogue.FINISHED, catalogue.short_id(bytes.fromhex(game)))
        record = history.merged([catalogue.read_bytes(copy.path) for copy in copies])
    except OSError:
        record = None
    if record is None:
        raise Refusal(ScreenError.NOT_YOUR_GAME)
    return Coach.of(audit_files([record]), progress)


def _played(keys: Set[str], audited: Sequence[history.Audited]) -> Iterator[_Played]:
    books: defaultdict[str, Scorebook] = defaultdict(Scorebook)
    for _copy, result in audited:
        books[name_key(result.table)].add([result])
    for book in books.values():
        for group in book.groups.by_key.values():
            if keys.isdisjoint(key.hex() for key in group.members):
                continue
            people, _labels = book.people(group)
            ids = {people.ids.get(key, key) for key in keys}
            results = people.counted(group.games.values())
            ratings = iter(standings_of(results).ratings)
            for result in results:
                rated = next(ratings) if result.counts else {}
                for own in [one for one in result.entrants if one.id in ids][:1]:
                    yield _Played(result, own, group.key, rated.get(own.id))


def _past(played: _Played, copy: StoredGame, lost: Losses | None, latest: bytes) -> PastGame:
    result, own, group, rating = played
    reviewed = lost and own.name in lost.players and own.stayed
    return PastGame(
        result.game.hex(),
        copy.modified,
        own.name,
        tuple(one.name for one in result.entrants if one is not own),
        result.won(own) if own in result.scored else None,
        rating if group == latest else None,
        lost.per_move(lost.players.index(own.name)) if lost and reviewed else None,
    )
