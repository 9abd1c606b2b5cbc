"""What a game waits for. Each wait names the one method of `Game` that ends it."""

from dataclasses import dataclass
from enum import StrEnum

from aquarius_lan.engine.cards import Element


class Ending(StrEnum):
    CHAIN = "chain"
    CARDS = "cards"
    RESIGNED = "resigned"
    ABANDONED = "abandoned"


@dataclass(frozen=True, slots=True)
class AwaitFirstCard:
    """`turn_up`: everybody must see this slot. After an action, another follows."""

    slot: int


@dataclass(frozen=True, slots=True)
class AwaitMove:
    """`play`. The seat has drawn its card."""

    seat: int


@dataclass(frozen=True, slots=True)
class AwaitShuffle:
    """`shuffled`: these slots, the five goals or the cards of all hands, must become new ones."""

    slots: tuple[int, ...]
    goals: bool


@dataclass(frozen=True, slots=True)
class AwaitAnswer:
    """`answer`: the seat must claim if its goal, in `slot`, is among `elements`, else decline."""

    seat: int
    slot: int
    elements: tuple[Element, ...]


@dataclass(frozen=True, slots=True)
class AwaitGoals:
    """`open_goals`: the cards have run out, and everybody must see each seat's goal."""

    slots: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class AwaitReturn:
    """`wake`: every seat is dormant."""


@dataclass(frozen=True, slots=True)
class Over:
    """Nothing: the game has ended. The winners are seats, in turn order."""

    winners: tuple[int, ...]
    reason: Ending


Wait = AwaitFirstCard | AwaitMove | AwaitShuffle | AwaitAnswer | AwaitGoals | AwaitReturn | Over
