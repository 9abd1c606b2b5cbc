"""One person's games in words, and how their play and their rating have gone."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text.phrases import all_of, clean

PLOTTED = 30
"""A plot has this many of the latest games."""


class PastGame(NamedTuple):
    game: str
    time: float
    name: str
    """The name under which the person played it."""
    rivals: tuple[str, ...]
    won: bool | None
    """None if the game did not count for them."""
    rating: int | None
    """After the game. Ratings of two groups do not compare, so only the latest group has them."""
    loss: float | None
    """The chance that their average move gave away. None until the game has been reviewed."""


class Trend(NamedTuple):
    title: str
    values: list[float]
    """The oldest first, as they are shown."""
    low: float
    high: float
    told: str
    """The same in words."""


def trends(games: Sequence[PastGame]) -> list[Trend]:
    """`games` come newest first. One game makes no trend."""
    losses = [round(100 * game.loss, 1) for game in games if game.loss is not None]
    ratings: list[float] = [game.rating for game in games if game.rating is not None]
    found = []
    if len(losses := losses[:PLOTTED][::-1]) > 1:
        title = _("Chance lost per move, in % (lower is better)")
        found.append(_trend(title, losses, 0, int(max(losses)) + 1))
    if len(ratings := ratings[:PLOTTED][::-1]) > 1:
        low, high = (min(ratings) - 10) // 50 * 50, max(ratings) // 50 * 50 + 50
        found.append(_trend(pgettext("page", "Rating"), ratings, low, high))
    return found


def _trend(title: str, values: list[float], low: float, high: float) -> Trend:
    told = _("{title}, oldest game first: {values}.")
    listed = ", ".join(f"{value:g}" for value in values)
    return Trend(title, values, low, high, told.format(title=title, values=listed))


def headline(game: PastGame) -> str:
    text = _("Played against {players}")
    if game.won is not None:
        text = _("Won against {players}") if game.won else _("Lost against {players}")
    return text.format(players=all_of(map(clean, game.rivals)))


def when(game: PastGame) -> str:
    return f"{datetime.fromtimestamp(game.time):%Y-%m-%d %H:%M}"


def loss(share: float) -> str:
    return _("{loss}% lost per move").format(loss=f"{100 * share:.1f}")
