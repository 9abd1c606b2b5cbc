"""The versions of the record, and all in which a reader must treat them differently.

A game keeps the version of its charter for good, so an old record keeps its verdict and an old
game can be played to its end. Other modules ask for one of these fields, never for a number.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Version:
    number: int
    kinds: int
    """How many kinds of entry it has, from 0."""
    rounds: bool
    """All peers pledge, deal and confirm at once, and one ROUND enters each of the three."""
    timed_moves: bool
    """A PLAY says whether the clock made it."""
    heads_decide: bool
    """Votes alone prove neither a fork nor an end: either takes signed heads."""
    winners_have_passed: bool
    """When the cards run out, a seat that was dormant instead of passing cannot win."""
    opener_returns_first: bool
    """Before the first turn, seats that return together do so from the one that opens."""
    seeds_kept: bool = False
    """A laptop keeps its seed until it has revealed it, so its win can wait for that."""
    one_draw: bool = False
    """A seat that was skipped after its draw does not draw again when it returns."""
    last_seat_wins: bool = False
    """The game ends once all seats but one have resigned."""


V1 = Version(
    number=1,
    kinds=14,
    rounds=False,
    timed_moves=False,
    heads_decide=False,
    winners_have_passed=False,
    opener_returns_first=False,
)
V2 = Version(
    number=2,
    kinds=21,
    rounds=True,
    timed_moves=True,
    heads_decide=True,
    winners_have_passed=True,
    opener_returns_first=True,
)
V3 = replace(V2, number=3, kinds=25, seeds_kept=True, one_draw=True, last_seat_wins=True)

VERSIONS = {version.number: version for version in (V1, V2, V3)}
