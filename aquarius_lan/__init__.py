"""Aquarius for friends on one network.

The names here are the public API for writing a bot in Python, which docs/bots.md describes. Each is
imported on first use, so that the command line starts fast.
"""

from importlib import import_module

TYPE_CHECKING = False  # Importing `typing` for this would slow every start.
if TYPE_CHECKING:
    from aquarius_lan.bots import choose
    from aquarius_lan.bots.simulate import simulate
    from aquarius_lan.engine.cards import Element
    from aquarius_lan.engine.moves import (
        Move,
        MoveCard,
        Pass,
        Place,
        RotateGoals,
        ShuffleGoals,
        ShuffleHands,
        TradeGoals,
        TradeHands,
        TradeSpare,
        Zap,
    )
    from aquarius_lan.engine.refusal import Refusal
    from aquarius_lan.engine.rules import RULE_SETS
    from aquarius_lan.engine.view import View

__all__ = [
    "RULE_SETS",
    "Element",
    "Move",
    "MoveCard",
    "Pass",
    "Place",
    "Refusal",
    "RotateGoals",
    "ShuffleGoals",
    "ShuffleHands",
    "TradeGoals",
    "TradeHands",
    "TradeSpare",
    "View",
    "Zap",
    "choose",
    "simulate",
]

_NOT_MOVES = {
    "RULE_SETS": "engine.rules",
    "Element": "engine.cards",
    "Refusal": "engine.refusal",
    "View": "engine.view",
    "choose": "bots",
    "simulate": "bots.simulate",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_NOT_MOVES.get(name, 'engine.moves')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
