"""Moves, and their JSON. Reading checks the form only: legality is the game's business."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar

from aquarius_lan.engine.cards import FACES, WILD, Action
from aquarius_lan.engine.grid import REACH, Cell
from aquarius_lan.engine.refusal import MoveError, Refusal, brief
from aquarius_lan.engine.rules import MAX_SEATS


class Way(StrEnum):
    LEFT = "left"
    """Each goal goes to the next spot in the ring, in turn order."""
    RIGHT = "right"


@dataclass(frozen=True, slots=True)
class Place:
    """`card` is the face as it will lie."""

    card: str
    at: Cell


@dataclass(frozen=True, slots=True)
class Zap:
    action: ClassVar[Action] = Action.ZAP
    at: Cell
    wild: bool = False


@dataclass(frozen=True, slots=True)
class MoveCard:
    """The Move action: lift the card at `source`, and lay it at `at` with the face `card`."""

    action: ClassVar[Action] = Action.MOVE
    source: Cell
    card: str
    at: Cell
    wild: bool = False


@dataclass(frozen=True, slots=True)
class TradeHands:
    action: ClassVar[Action] = Action.TRADE_HANDS
    seat: int
    wild: bool = False


@dataclass(frozen=True, slots=True)
class TradeGoals:
    action: ClassVar[Action] = Action.TRADE_GOALS
    seat: int
    wild: bool = False


@dataclass(frozen=True, slots=True)
class TradeSpare:
    """Trade Goals with a spare. Spares count from 1."""

    action: ClassVar[Action] = Action.TRADE_GOALS
    spare: int
    wild: bool = False


@dataclass(frozen=True, slots=True)
class RotateGoals:
    action: ClassVar[Action] = Action.ROTATE_GOALS
    way: Way
    wild: bool = False


@dataclass(frozen=True, slots=True)
class ShuffleGoals:
    action: ClassVar[Action] = Action.SHUFFLE_GOALS
    wild: bool = False


@dataclass(frozen=True, slots=True)
class ShuffleHands:
    action: ClassVar[Action] = Action.SHUFFLE_HANDS
    wild: bool = False


@dataclass(frozen=True, slots=True)
class Pass:
    pass


ActionMove = (
    Zap
    | MoveCard
    | TradeHands
    | TradeGoals
    | TradeSpare
    | RotateGoals
    | ShuffleGoals
    | ShuffleHands
)
Move = Place | ActionMove | Pass


def card_for(move: Place | ActionMove) -> str:
    """The card that a move takes from the hand, where it may lie the other way round."""
    if isinstance(move, Place):
        return move.card
    return WILD if move.wild else move.action.value


def move_to_json(move: Move, players: Sequence[str]) -> dict[str, Any]:
    """A move as plain JSON values. `players` are the names, in turn order."""
    fields: dict[str, Any] = {}
    match move:
        case Pass():
            return {"do": "pass"}
        case Place(card, at):
            return {"do": "place", "card": card, "at": list(at)}
        case Zap(at):
            fields = {"at": list(at)}
        case MoveCard(source, card, at):
            fields = {"from": list(source), "card": card, "at": list(at)}
        case TradeHands(seat) | TradeGoals(seat):
            fields = {"with": players[seat]}
        case TradeSpare(spare):
            fields = {"spare": spare}
        case RotateGoals(way):
            fields = {"way": way.value}
    return {"do": move.action.value, **fields, **({"wild": True} if move.wild else {})}


def move_from_json(data: object, players: Sequence[str]) -> Move:
    """Read decoded JSON of any origin, or raise a `Refusal` that says what is wrong with it."""
    if not isinstance(data, Mapping):
        raise Refusal(MoveError.NOT_AN_OBJECT)
    fields = _Fields(dict(data), players)
    move = _read(fields)
    if fields.left:
        raise Refusal(MoveError.EXTRA_FIELD, field=brief(next(iter(fields.left))))
    return move


def _read(fields: "_Fields") -> Move:
    match do := fields.take("do"):
        case "pass":
            return Pass()
        case "place":
            return Place(fields.face(), fields.cell("at"))
        case Action.ZAP:
            return Zap(fields.cell("at"), fields.wild())
        case Action.MOVE:
            return MoveCard(fields.cell("from"), fields.face(), fields.cell("at"), fields.wild())
        case Action.TRADE_HANDS:
            return TradeHands(fields.seat(), fields.wild())
        case Action.TRADE_GOALS if "spare" in fields.left:
            return TradeSpare(fields.spare(), fields.wild())
        case Action.TRADE_GOALS:
            return TradeGoals(fields.seat(), fields.wild())
        case Action.ROTATE_GOALS:
            return RotateGoals(fields.way(), fields.wild())
        case Action.SHUFFLE_GOALS:
            return ShuffleGoals(fields.wild())
        case Action.SHUFFLE_HANDS:
            return ShuffleHands(fields.wild())
    raise Refusal(MoveError.UNKNOWN_MOVE, do=brief(do), known=("place", *map(str, Action), "pass"))


@dataclass(frozen=True, slots=True)
class _Fields:
    """Hands out each field once, so that whatever is left does not belong."""

    left: dict[object, object]
    players: Sequence[str]

    def take(self, field: str) -> object:
        if field not in self.left:
            raise Refusal(MoveError.MISSING_FIELD, field=field)
        return self.left.pop(field)

    def face(self) -> str:
        value = self.take("card")
        if not isinstance(value, str) or value not in FACES:
            raise _bad("card", value)
        return value

    def cell(self, field: str) -> Cell:
        value = self.take(field)
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise _bad(field, value)
        if not all(type(number) is int and abs(number) <= REACH for number in value):
            raise _bad(field, value)
        return value[0], value[1]

    def seat(self) -> int:
        value = self.take("with")
        if not isinstance(value, str):
            raise _bad("with", value)
        if value not in self.players:
            raise Refusal(MoveError.UNKNOWN_PLAYER, name=brief(value), players=tuple(self.players))
        return self.players.index(value)

    def spare(self) -> int:
        value = self.take("spare")
        if type(value) is not int or not 0 <= value <= MAX_SEATS:
            raise _bad("spare", value)
        return value

    def way(self) -> Way:
        value = self.take("way")
        if not isinstance(value, str) or value not in tuple(Way):
            raise _bad("way", value)
        return Way(value)

    def wild(self) -> bool:
        value = self.left.pop("wild", False)
        if not isinstance(value, bool):
            raise _bad("wild", value)
        return value


def _bad(field: str, value: object) -> Refusal:
    return Refusal(MoveError.BAD_FIELD, field=field, value=brief(value))
