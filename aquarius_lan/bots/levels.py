"""The built-in bots by name."""

from collections.abc import Callable
from random import Random

from aquarius_lan.bots.hard.search import Hard
from aquarius_lan.bots.normal import normal
from aquarius_lan.bots.overlooking import Overlooking
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.view import View

Strategy = Callable[[View, Random], Move]

_BRIEF_SEARCH = Hard(rounds=((6, 1),), secrecy=0)
_THINKS_AHEAD = 0.6


def sharp(view: View, rng: Random) -> Move:
    """In most turns it thinks as `hard` does, briefly. In the rest it looks one step ahead."""
    return (_BRIEF_SEARCH if rng.random() < _THINKS_AHEAD else normal)(view, rng)


_BOTS: dict[str, Strategy] = {
    "easy": Overlooking(cells=0.15, actions=0.1, rivals=0.0),
    "novice": Overlooking(cells=0.34, actions=0.2, rivals=0.3),
    "casual": Overlooking(cells=0.63, actions=0.45, rivals=0.55),
    "normal": normal,
    "sharp": sharp,
    "hard": Hard(),
}


def bot_of(level: str) -> Strategy:
    if level not in _BOTS:
        raise ValueError(f"There is no level {level!r}. The levels are {', '.join(_BOTS)}.")
    return _BOTS[level]
