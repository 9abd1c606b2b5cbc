"""After a game against bots alone: the level that fits the player's recent results."""

from __future__ import annotations

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from aquarius_lan.bots import LEVELS
from aquarius_lan.league.standings import SoloGame
from aquarius_lan.ui.characters import CHARACTERS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.snapshot import Snapshot

_STEP = 3
"""The odds with which a level beats the one below it."""
_FADING = 0.85
"""What a game counts for beside the next, because people improve."""


class Suggestion(NamedTuple):
    level: str
    is_new: bool
    """Whether the last game had a bot of another level."""
    text: str
    button: str


def fitting_level(games: Sequence[SoloGame]) -> str:
    """The level that would most probably have had these results. The latest game comes last.

    Levels far from the latest opponents' are doubted, so that one lucky game changes nothing.
    """
    latest = sum(map(LEVELS.index, games[-1].levels)) / len(games[-1].levels)

    def plausibility(rung: int) -> float:
        total = -((rung - latest) ** 2) / 2
        for age, game in enumerate(reversed(games)):
            chance = 1 / (1 + sum(_STEP ** (LEVELS.index(one) - rung) for one in game.levels))
            total += _FADING**age * log(chance if game.won else 1 - chance)
        return total

    return LEVELS[max(range(len(LEVELS)), key=plausibility)]


def suggestion(snapshot: Snapshot) -> Suggestion | None:
    """Only for the person who has just played, and once that game is in the standings."""
    game = snapshot.game
    if game is None or not any(it.mine and not (it.bot or it.auto) for it in game.players):
        return None
    for recent in snapshot.standings.solo_games.values():
        games = [one for one in recent if set(one.levels) <= set(LEVELS)]
        if games and games[-1].game.hex() == game.game_id:
            return _worded(fitting_level(games), games)
    return None


def _worded(level: str, games: Sequence[SoloGame]) -> Suggestion:
    is_new, name = set(games[-1].levels) != {level}, CHARACTERS[level].name
    if is_new:
        text = _("Lately you have won {won} of {games}. Try {name} ({level}) next.")
    else:
        text = _("Lately you have won {won} of {games}. {name} ({level}) suits you for now.")
    text = text.format(won=sum(one.won for one in games), games=len(games), name=name, level=level)
    return Suggestion(level, is_new, text, _("Play {name}").format(name=name))
