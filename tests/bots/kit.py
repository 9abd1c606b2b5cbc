"""Games of bots, to look at."""

from aquarius_lan.bots.simulate import traced
from aquarius_lan.engine.rules import DEFAULT_RULES


def any_move(view, rng):
    """A player whose games are long, and full of moves that no built-in bot would make."""
    moves = view.legal_moves()
    return moves[int(rng.random() * len(moves))]


def traces(bots, games=100, seed=0, rules=DEFAULT_RULES):
    """The games that `simulate` plays, with all cards open."""
    return (traced(bots, number, seed, rules) for number in range(games))
