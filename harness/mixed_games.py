"""Games between bots of mixed levels, on which the review's chances are trained and measured."""

from random import Random

from aquarius_lan.bots import LEVELS
from aquarius_lan.bots.simulate import traced
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.trace import Trace

_RULES = ("rulebook",) * 7 + ("arena", "first", "kids")
_SHARES = {"easy": 4, "novice": 10, "casual": 20, "normal": 63, "sharp": 2, "hard": 1}
"""How often each level gets a seat. The two that search are rare, because they are slow."""


def mixed_game(seed: int, number: int) -> Trace:
    """One game of a series, which goes round two to five players."""
    rng = Random(f"mixed {seed} {number}")
    bots = rng.choices(LEVELS, [_SHARES[level] for level in LEVELS], k=2 + number % 4)
    return traced(bots, number, seed, RULE_SETS[rng.choice(_RULES)])
