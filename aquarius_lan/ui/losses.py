"""What the moves of the stored games gave away, kept in the cache so that a history is quick."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from math import fsum

from msgspec import Struct

from aquarius_lan.bots.judge.review import VERSION, review
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.storage import catalogue
from aquarius_lan.storage.cache import Cache
from aquarius_lan.storage.catalogue import StoredGame


class Losses(Struct, frozen=True, array_like=True):
    """Empty for a game whose cards are sealed."""

    players: tuple[str, ...] = ()
    moves: tuple[tuple[int, int, float], ...] = ()
    """The turn's number, the seat and the loss. Moves made in a person's place are left out."""

    def per_move(self, seat: int, turns: Container[int] | None = None) -> float | None:
        """Of all the seat's moves, or of those in `turns`. None if there is none."""
        own = [
            loss
            for number, mover, loss in self.moves
            if mover == seat and (turns is None or number in turns)
        ]
        return fsum(own) / len(own) if own else None


def known_losses(games: Sequence[StoredGame]) -> list[Losses | None]:
    """None for a game that has not been reviewed yet. This reads no record."""
    return [*map(_cache().peek, games)]


def losses(games: Sequence[StoredGame], progress: Callable[[float], None]) -> list[Losses | None]:
    """Audits and reviews the games that are not known yet. None for an unreadable record."""
    cache = _cache()
    found: list[Losses | None] = [None] * len(games)
    for index, game in enumerate(games):
        # A failure is not remembered: a later version may be able to read the record.
        with suppress(OSError, Refusal):
            found[index] = cache.get(game)
        cache.save()
        progress((index + 1) / len(games))
    return found


def _cache() -> Cache[Losses]:
    return Cache(f"losses-{VERSION}", Losses, _work_out)


def _work_out(game: StoredGame) -> Losses:
    report = audit_files([catalogue.read_bytes(game.path)])
    if report.trace is None:
        return Losses()
    chosen = (turn for turn in review(report.trace).turns if turn.number not in report.moved_by)
    return Losses(report.players, tuple((turn.number, turn.seat, turn.loss) for turn in chosen))
