"""Players that get one seat's view and return a move.

A bot keeps no state: its move follows from the view and the random generator
alone. So a seed gives the same game, and a bot can think in any thread.

`levels` names the bots, and `simulate` plays them against each other. `normal` and `hard` build on
`preview` of each move, and `overlooking` makes the weak levels of `normal`.
`advice` and `judge` explain moves to people.

The engine is imported on first use, since the command line needs `LEVELS` to print its help.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from random import Random

    from aquarius_lan.bots.advice import Hint
    from aquarius_lan.engine.moves import Move
    from aquarius_lan.engine.view import View

LEVELS = ("easy", "novice", "casual", "normal", "sharp", "hard")
"""From the weakest to the strongest."""


def choose(level: str, view: View, rng: Random) -> Move:
    """The move of a built-in bot. Raises a `Refusal` unless the view's seat can move."""
    from aquarius_lan.bots.levels import bot_of

    view.check_can_move()
    return bot_of(level)(view, rng)


def hint(view: View, rng: Random) -> Hint:
    """The strongest bot's move, with its reason. Both can give the seat's goal away."""
    from aquarius_lan.bots.advice import explain

    return explain(view, choose("hard", view, rng))
