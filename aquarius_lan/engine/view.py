"""What one seat, or a spectator, may see. Screens and bots get this and never the game.

A view lists what is visible. Slots are public, so a seat can follow a card or a goal that it once
saw through trades, Zap and rotation, until a shuffle makes new slots.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.game import Game, check_turn
from aquarius_lan.engine.history import Position, Turn
from aquarius_lan.engine.legal import carry_out, check_pass, legal_moves, slot_for
from aquarius_lan.engine.moves import Move, MoveCard, Pass, Place
from aquarius_lan.engine.refusal import MoveError, Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.waits import AwaitMove, Wait


@dataclass(frozen=True, slots=True)
class Preview:
    """What a legal move would do."""

    table: Board
    joined: tuple[Element, ...]
    """The elements that the card connects."""
    bonus: int
    """The cards that it draws: no more than the pile has."""

    @property
    def chains(self) -> dict[Element, int]:
        return self.table.longest


@dataclass(frozen=True, slots=True)
class View:
    rules: RuleSet
    seat: int | None
    """`None` for a spectator."""
    position: Position
    discards: tuple[str, ...]
    waiting: Wait
    turn: int
    """Whose turn it is; or whose it was, while its shuffle or its answers are awaited."""
    history: tuple[Turn, ...]
    seen: Mapping[int, str]
    """By slot, the cards and goals that this seat has seen, in public or in its own hand."""
    declined: frozenset[tuple[int, int, Element]]
    """Each seat, goal slot and element of which the seat has said that it is not its goal."""

    @staticmethod
    def of(game: Game, seat: int | None, opened: Mapping[int, str]) -> "View":
        """`opened` gives faces by slot. Only those that the seat has ever held are taken."""
        position = game.position
        seen = dict(game.known)
        if seat is not None:
            seen |= _held(seat, position, game.history, opened)
        return View(
            game.rules,
            seat,
            position,
            game.discards,
            game.waiting,
            game.turn,
            tuple(game.history),
            seen,
            game.declined,
        )

    @staticmethod
    def before(game: Game, number: int, opened: Mapping[int, str]) -> "View":
        """The view from which an earlier turn's move was chosen."""
        history, turn = game.history[: number - 1], game.history[number - 1]
        known, discards, declined = game.told[number - 1]
        seat, position = turn.seat, turn.before
        seen = dict(islice(game.known.items(), known)) | _held(seat, position, history, opened)
        waiting = AwaitMove(seat)
        return View(game.rules, seat, position, discards, waiting, seat, history, seen, declined)

    @property
    def table(self) -> Board:
        return self.position.table

    @property
    def seats(self) -> int:
        return len(self.position.hands)

    @property
    def number(self) -> int:
        """The number that the next move will have."""
        return len(self.history) + 1

    @property
    def hand(self) -> tuple[str, ...]:
        """The seat's open cards, oldest first."""
        return tuple(self.seen[slot] for slot in self._slots if slot in self.seen)

    @property
    def unopened(self) -> int:
        """How many of the seat's cards it cannot see yet."""
        return sum(slot not in self.seen for slot in self._slots)

    @property
    def goal(self) -> Element | None:
        """The seat's goal, once it is open."""
        return None if self.seat is None else self.goals[self.seat]

    @property
    def goals(self) -> tuple[Element | None, ...]:
        """The ring of goals, seats then spares, as far as this seat knows it."""
        slots = self.position.goals
        return tuple(Element(self.seen[slot]) if slot in self.seen else None for slot in slots)

    @property
    def hand_sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.position.hands))

    @property
    def pile_size(self) -> int:
        return len(self.position.pile)

    @property
    def dormant(self) -> frozenset[int]:
        return self.position.dormant

    @property
    def chains(self) -> dict[Element, int]:
        """The length of each element's longest chain."""
        return self.table.longest

    @property
    def can_move(self) -> bool:
        """Whether the game waits for this seat's move, and all its cards are open."""
        waiting = self.waiting
        return isinstance(waiting, AwaitMove) and waiting.seat == self.seat and not self.unopened

    def legal_moves(self) -> list[Move]:
        """Every distinct legal move, a forced pass included. There is none unless `can_move`."""
        if not self.can_move:
            return []
        return legal_moves(self.rules, self.table, self.hand, self.turn, self.seats)

    def check(self, move: Move) -> None:
        """Raise the `Refusal` that says why, unless the seat can make this move now."""
        self.check_can_move()
        self.preview(move)

    def check_can_move(self) -> None:
        """Raise the `Refusal` that says why, unless `can_move`."""
        check_turn(self.waiting, self._seated())
        if self.unopened:
            raise Refusal(MoveError.CARDS_SEALED)

    def preview(self, move: Move) -> Preview:
        """What a move would do, or its `Refusal`. A seat may also ask out of turn."""
        seat = self._seated()
        if isinstance(move, Pass):
            check_pass(legal_moves(self.rules, self.table, self.hand, seat, self.seats))
            return Preview(self.table, (), 0)
        self.slot_for(move)
        after, bonus = carry_out(self.rules, self.table, move, seat, self.seats)
        bits = after.joined if isinstance(move, Place | MoveCard) else 0
        joined = tuple(element for index, element in enumerate(ELEMENTS) if bits >> index & 1)
        return Preview(after, joined, min(bonus, self.pile_size))

    def slot_for(self, move: Move) -> int | None:
        """The slot of the oldest card in the hand that makes this move. A pass has none."""
        return None if isinstance(move, Pass) else slot_for(move, self._slots, self.seen)

    @property
    def _slots(self) -> tuple[int, ...]:
        return () if self.seat is None else self.position.hands[self.seat]

    def _seated(self) -> int:
        if self.seat is None:
            raise Refusal(MoveError.NO_SEAT)
        return self.seat


def _held(
    seat: int, position: Position, history: tuple[Turn, ...], opened: Mapping[int, str]
) -> dict[int, str]:
    """The faces of the cards and goals that a seat has ever held."""
    held = {*position.hands[seat], position.goals[seat]}
    for turn in history:
        held.update(turn.before.hands[seat], turn.after.hands[seat])
        held.add(turn.before.goals[seat])
    return {slot: opened[slot] for slot in sorted(held) if slot in opened}
