"""Saying no: a code with arguments, which only the user interface puts into words."""

from enum import StrEnum
from typing import Unpack

from aquarius_lan.engine.details import Details


class Refusal(Exception):
    """Something was not allowed, and nothing changed.

    `code` is a member of any `StrEnum`, so that each package can bring its own, and `details`
    holds the plain values that a sentence about it needs.
    """

    def __init__(self, code: StrEnum, /, **details: Unpack[Details]) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def __str__(self) -> str:
        return " ".join([self.code, *(f"{key}={value!r}" for key, value in self.details.items())])


class MoveError(StrEnum):
    """Why the engine refuses. The details follow each code; a cell is `(x, y)`, a seat an index."""

    # A move's JSON is malformed.
    NOT_AN_OBJECT = "not-an-object"
    """The move is some other kind of JSON."""
    UNKNOWN_MOVE = "unknown-move"
    """`do`: the value given, as short text; `known`: the values that exist."""
    MISSING_FIELD = "missing-field"
    """`field`."""
    EXTRA_FIELD = "extra-field"
    """`field`, which this kind of move does not have."""
    BAD_FIELD = "bad-field"
    """`field`; `value`: what it held, as short text."""
    UNKNOWN_PLAYER = "unknown-player"
    """`name`, as short text; `players`: the names at this table."""

    # It is not the time.
    GAME_OVER = "game-over"
    """The game has ended."""
    NOT_YOUR_TURN = "not-your-turn"
    """`seat`: whose turn it is."""
    NOT_NOW = "not-now"
    """The game waits for something else, such as a shuffle or an answer."""
    NO_SEAT = "no-seat"
    """A spectator tried to move."""
    CARDS_SEALED = "cards-sealed"
    """Some of the seat's cards are not open yet."""

    # The move is illegal.
    NOT_IN_HAND = "not-in-hand"
    """`card`: the face, action or `*` that the move needs."""
    WRONG_CARD = "wrong-card"
    """`card`, the one shown, is not `needed`."""
    WILD_IS_NO_ACTION = "wild-is-no-action"
    """These rules let the wild be an element card only."""
    ACTION_NOT_IN_RULES = "action-not-in-rules"
    """`action`."""
    CELL_TAKEN = "cell-taken"
    """`at`."""
    CELL_EMPTY = "cell-empty"
    """`at`: there is no card to zap or lift."""
    NO_NEIGHBOUR = "no-neighbour"
    """`at` shares an edge with no card."""
    NO_MATCH = "no-match"
    """`at`, `card`, its `elements`, and `fits_turned`: whether it would fit the other way round."""
    FIRST_CELL = "first-cell"
    """The board is empty, so the card goes to `at`."""
    OTHER_CARD_THERE = "other-card-there"
    """Move names `card`, but at `at` lies `found`."""
    NOT_MOVED = "not-moved"
    """`at`: neither the cell nor the face would change."""
    ONLY_CARD = "only-card"
    """`at` holds the only card, which can only be turned where it lies."""
    TRADE_WITH_SELF = "trade-with-self"
    """A trade takes another player."""
    NO_SUCH_SEAT = "no-such-seat"
    """`seat`."""
    NO_SUCH_SPARE = "no-such-spare"
    """`spare`; `spares`: how many there are, maybe 0."""
    MUST_PLAY = "must-play"
    """A pass with a legal play; `card` is one that can be played."""

    # What the game was told cannot be so.
    NO_CHAIN = "no-chain"
    """A claim for `element`, whose longest chain has `length` panels of the `needed`."""
    BAD_CARD = "bad-card"
    """`card`, as short text, is no card or goal of this game."""
    BAD_SLOTS = "bad-slots"
    """There must be `count` slots, all different and new."""
    BAD_SEAT_COUNT = "bad-seat-count"
    """`seats` is not from `least` to `most`."""
    BAD_RULES = "bad-rules"
    """`field` of a rule set is unusable."""
    BAD_CHAIN = "bad-chain"
    """The winning length must be from `least` to `most`."""


def brief(value: object) -> str:
    """Quote untrusted input in a refusal: short, printable, and never walked into."""
    if isinstance(value, str):
        return "".join(c if c.isprintable() else "?" for c in value[:40])
    if isinstance(value, bool):
        return str(value).lower()
    if value is None:
        return "null"
    if isinstance(value, int | float):
        return str(value) if abs(value) < 10**20 else "..."
    if isinstance(value, list | tuple):
        items = ["..." if isinstance(item, list | tuple) else brief(item) for item in value[:4]]
        return f"[{', '.join(items + ['...'] * (len(value) > 4))}]"
    return "{...}" if isinstance(value, dict) else "..."
