"""One game, from the deal to its end.

Hidden cards and goals are *slots*: numbers that mean nothing here. The game learns what a slot
holds only when told, and whenever it needs something, a move or a shuffle or an answer, it says so
in `waiting` and stops. So the same code serves a sealed deck, a simulation and the audit.

Every method either advances the game, or raises a `Refusal` and changes nothing. Whether a pass or
a decline was honest takes hidden faces to tell: that is for a `View` that has them.
"""

import copy
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeVar

from aquarius_lan.engine.board import EMPTY_TABLE
from aquarius_lan.engine.cards import ACTIONS, ELEMENTS, WILD, Element, turned
from aquarius_lan.engine.grid import ORIGIN, Cell, site_of
from aquarius_lan.engine.history import Layout, Position, Turn
from aquarius_lan.engine.legal import carry_out
from aquarius_lan.engine.moves import (
    ActionMove,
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
    Way,
    Zap,
    card_for,
)
from aquarius_lan.engine.refusal import MoveError, Refusal, brief
from aquarius_lan.engine.rules import HAND_SIZE, MAX_SEATS, MIN_SEATS, RuleSet
from aquarius_lan.engine.waits import (
    AwaitAnswer,
    AwaitFirstCard,
    AwaitGoals,
    AwaitMove,
    AwaitReturn,
    AwaitShuffle,
    Ending,
    Over,
    Wait,
)

T = TypeVar("T")
_NOBODY: frozenset[int] = frozenset()
_MOVE_OF = tuple(map(AwaitMove, range(MAX_SEATS)))


class Game:
    """Seats are numbered in turn order, and seat 0 starts. The attributes are for reading only."""

    def __init__(
        self,
        rules: RuleSet,
        seats: int,
        deck: Sequence[int],
        goals: Sequence[int],
        *,
        one_draw: bool = True,
    ) -> None:
        """Deal from the slots of the shuffled deck, top first, and of the five shuffled goals.

        With `one_draw`, a seat that was skipped after its draw does not draw again when it returns.
        """
        if not MIN_SEATS <= seats <= MAX_SEATS:
            raise Refusal(MoveError.BAD_SEAT_COUNT, seats=seats, least=MIN_SEATS, most=MAX_SEATS)
        self._slots: frozenset[int] = frozenset()
        self._admit(deck, len(rules.deck))
        self._admit(goals, len(ELEMENTS))
        dealt = seats * HAND_SIZE
        self.rules = rules
        self._cards = _either_way(rules.deck)
        self.seats = seats
        self.table = EMPTY_TABLE
        self.hands = _deal(deck[:dealt], seats, 0)
        self.goals = tuple(goals)
        self.pile = tuple(deck[dealt:])
        self.dormant = _NOBODY
        self.discards: tuple[str, ...] = ()
        self.known: dict[int, str] = {}
        """What everybody has seen: the cards and goals, by slot."""
        self.declined: frozenset[tuple[int, int, Element]] = frozenset()
        """Each seat, goal slot and element of which the seat has said that it is not its goal."""
        self._log: list[tuple[int, Move, int, Layout, Layout]] = []
        self._history: tuple[Turn, ...] = ()
        self.told: list[tuple[int, tuple[str, ...], frozenset[tuple[int, int, Element]]]] = []
        """Before each turn's move: how many of `known` there were, `discards` and `declined`."""
        self.start = self.position
        """Before the first draw."""
        self.waiting: Wait = AwaitFirstCard(self.pile[0])
        self.turn = 0
        """Whose turn it is; or whose it was, while its shuffle or its answers are awaited."""
        self._drawn = False
        self._one_draw = one_draw
        self._interrupted = _NOBODY
        """The seats that were skipped after their draw, and have not had a turn since."""
        self._laid: dict[Cell, int] = {}
        self._passed = _NOBODY
        self._claims: tuple[int, ...] = ()
        self._answered: object = None
        """What stood when the last round of answers ended, so as not to go through it again."""

    def copy(self) -> "Game":
        """An independent game in the same state."""
        twin = copy.copy(self)
        twin.known = self.known.copy()
        twin._log = self._log.copy()
        twin.told = self.told.copy()
        twin._laid = self._laid.copy()
        return twin

    @property
    def position(self) -> Position:
        return Position(self.table, self.hands, self.goals, self.pile, self.dormant)

    @property
    def history(self) -> tuple[Turn, ...]:
        """The turns so far. They are dressed up on demand, since most simulations never look."""
        history = self._history
        for seat, move, bonus, before, after in self._log[len(history) :]:
            number = len(history) + 1
            history += (Turn(number, seat, move, bonus, Position(*before), Position(*after)),)
        self._history = history
        return history

    @property
    def number(self) -> int:
        """The number that the next move will have."""
        return len(self._log) + 1

    @property
    def started(self) -> bool:
        """Whether any seat has begun a turn."""
        return bool(self._log) or self._drawn

    def turn_up(self, card: str) -> None:
        """Show the top card of the pile, to start the board with."""
        slot = self._expect(AwaitFirstCard).slot
        self._check_face(slot, card)
        self.known[slot] = card
        rest = self.pile[1:]
        if card in ACTIONS:
            self.pile = (*rest[: len(rest) // 2], slot, *rest[len(rest) // 2 :])
            self.waiting = AwaitFirstCard(self.pile[0])
            return
        self.pile = rest
        self.table = self.table.placed(card, site_of(ORIGIN))
        self._laid[ORIGIN] = slot
        self.start = self.position
        self._advance()

    def play(self, seat: int, move: Move, slot: int | None = None, card: str | None = None) -> None:
        """Make a move with the card in a slot, which is `card`. A pass has neither."""
        check_turn(self.waiting, seat)
        before = (self.table, self.hands, self.goals, self.pile, self.dormant)
        told = (len(self.known), self.discards, self.declined)
        bonus = 0
        shuffle = None
        if isinstance(move, Pass):
            if not self.pile:
                self._passed |= {seat}
        else:
            needed = card_for(move)
            hand = self.hands[seat]
            if slot is None or card is None or slot not in hand:
                raise Refusal(MoveError.NOT_IN_HAND, card=brief(needed))
            self._check_face(slot, card)
            if card != needed and card != turned(needed):
                raise Refusal(MoveError.WRONG_CARD, card=card, needed=brief(needed))
            self.table, bonus = carry_out(self.rules, self.table, move, seat, self.seats)

            self.known[slot] = card
            self._passed = _NOBODY
            index = hand.index(slot)
            hand = hand[:index] + hand[index + 1 :]
            if bonus:
                bonus = min(bonus, len(self.pile))
                hand += self.pile[:bonus]
                self.pile = self.pile[bonus:]
            self._give(seat, hand)
            if isinstance(move, Place):
                self._laid[move.at] = slot
            else:
                shuffle = self._act(seat, move)
        after = (self.table, self.hands, self.goals, self.pile, self.dormant)
        self._log.append((seat, move, bonus, before, after))
        self.told.append(told)
        self._drawn = False
        if shuffle:
            self.waiting = shuffle
        else:
            self._advance()

    def shuffled(self, slots: Sequence[int]) -> None:
        """Deal the outcome of a shuffle: as many slots as went in, none of them used before."""
        shuffle = self._expect(AwaitShuffle)
        self._admit(slots, len(shuffle.slots))
        if shuffle.goals:
            self.goals = tuple(slots)
        else:
            self.hands = _deal(slots, self.seats, self.turn)
        self._log[-1] = (*self._log[-1][:4], self.position)
        self._history = self._history[: len(self._log) - 1]
        self._advance()

    def answer(self, seat: int, goal: str | None) -> None:
        """Claim the win by showing the seat's goal, or decline with `None`."""
        asked = self._expect(AwaitAnswer)
        if seat != asked.seat:
            raise Refusal(MoveError.NOT_YOUR_TURN, seat=asked.seat)
        if goal is None:
            self.declined |= {(seat, asked.slot, element) for element in asked.elements}
        else:
            length = self._length(goal)
            if length < self.rules.chain:
                raise Refusal(
                    MoveError.NO_CHAIN, element=goal, length=length, needed=self.rules.chain
                )
            self.known[asked.slot] = goal
            self._claims += (seat,)
        self._advance()

    def open_goals(self, goals: Sequence[str], *, passed_only: bool = True) -> None:
        """Show each seat's goal when the cards have run out. The longest chains win.

        With `passed_only`, a seat that was dormant instead of passing has no chain that counts.
        """
        slots = self._expect(AwaitGoals).slots
        if len(goals) != len(slots):
            raise Refusal(MoveError.BAD_SLOTS, count=len(slots))
        lengths = [self._length(goal) for goal in goals]
        self.known.update(zip(slots, goals, strict=True))
        seats = sorted(self._passed) if passed_only else range(self.seats)
        awake = [seat for seat in seats if seat not in self.dormant]
        best = max((lengths[seat] for seat in awake), default=0)
        self.waiting = Over(tuple(seat for seat in awake if lengths[seat] == best), Ending.CARDS)

    def sleep(self, seat: int) -> None:
        """Make a seat dormant: it is skipped and cannot win, but a claim that it made stands."""
        self._set_dormant(seat, self.dormant | {seat})

    def wake(self, seat: int) -> None:
        """Bring a seat back. It answers at once to any chain that stands."""
        self._set_dormant(seat, self.dormant - {seat})

    def concede(self, seat: int) -> None:
        """Give the game to the only seat that has not resigned, unless a seat has claimed it."""
        if not self._claims and not isinstance(self.waiting, Over):
            self.waiting = Over((seat,), Ending.RESIGNED)

    def abandon(self) -> None:
        """End the game with no winner."""
        if isinstance(self.waiting, Over):
            raise Refusal(MoveError.GAME_OVER)
        self.waiting = Over((), Ending.ABANDONED)

    def _set_dormant(self, seat: int, dormant: frozenset[int]) -> None:
        if not 0 <= seat < self.seats:
            raise Refusal(MoveError.NO_SUCH_SEAT, seat=seat)
        self.dormant = dormant
        # The other waits need no seat, and goals once asked for cannot be hidden again.
        if isinstance(self.waiting, AwaitMove | AwaitAnswer | AwaitReturn):
            self._advance()

    def _act(self, seat: int, move: ActionMove) -> AwaitShuffle | None:
        """Do what an action does beyond the board."""
        self.discards += (WILD if move.wild else move.action.value,)
        match move:
            case Zap(at):
                self._give(seat, (*self.hands[seat], self._laid.pop(at)))
            case MoveCard(source, _, at):
                self._laid[at] = self._laid.pop(source)
            case TradeHands(other):
                self.hands = _swapped(self.hands, seat, other)
            case TradeGoals() | TradeSpare() | RotateGoals():
                self.goals = goals_after(self.goals, move, seat, self.seats)
            case ShuffleGoals():
                return AwaitShuffle(self.goals, goals=True)
            case ShuffleHands() if any(self.hands):
                return AwaitShuffle(sum(self.hands, ()), goals=False)
        return None

    def _advance(self) -> None:
        """Work out the next wait from the state alone, so that it can be asked at any moment."""
        if max(self.table.lengths) >= self.rules.chain and (question := self._question()):
            self.waiting = question
        elif self._claims:
            self.waiting = Over(tuple(sorted(self._claims)), Ending.CHAIN)
        elif len(self.dormant) == self.seats:
            self.waiting = AwaitReturn()
        elif self._passed and len(self._passed | self.dormant) == self.seats:
            self.waiting = AwaitGoals(self.goals[: self.seats])
        else:
            if not self._drawn or self.turn in self.dormant:
                self._begin_turn()
            self.waiting = _MOVE_OF[self.turn]

    def _begin_turn(self) -> None:
        seat = (self.turn + 1) % self.seats if self.started else 0
        while seat in self.dormant:
            seat = (seat + 1) % self.seats
        if self._drawn and self._one_draw:
            self._interrupted |= {self.turn}
        self.turn = seat
        self._drawn = True
        if seat in self._interrupted:
            self._interrupted -= {seat}
        elif self.pile:
            self._give(seat, self.hands[seat] + self.pile[:1])
            self.pile = self.pile[1:]

    def _question(self) -> AwaitAnswer | None:
        chain, lengths = self.rules.chain, self.table.lengths
        standing = [ELEMENTS[index] for index in range(5) if lengths[index] >= chain]
        if (asked := (standing, self.goals, self.dormant)) == self._answered:
            return None
        for step in range(self.seats):
            seat = (self.turn + step) % self.seats
            slot = self.goals[seat]
            unanswered = any((seat, slot, element) not in self.declined for element in standing)
            if unanswered and seat not in self.dormant and seat not in self._claims:
                return AwaitAnswer(seat, slot, tuple(standing))
        self._answered = asked
        return None

    def _give(self, seat: int, hand: tuple[int, ...]) -> None:
        hands = [*self.hands]
        hands[seat] = hand
        self.hands = tuple(hands)

    def _expect(self, kind: type[T]) -> T:
        if not isinstance(self.waiting, kind):
            raise Refusal(
                MoveError.GAME_OVER if isinstance(self.waiting, Over) else MoveError.NOT_NOW
            )
        return self.waiting

    def _admit(self, slots: Sequence[int], count: int) -> None:
        # A slot that came back would carry its known face into a shuffled hand.
        admitted = self._slots.union(slots)
        if len(slots) != count or len(admitted) != len(self._slots) + count:
            raise Refusal(MoveError.BAD_SLOTS, count=count)
        self._slots = admitted

    def _check_face(self, slot: int, card: str) -> None:
        if card not in self._cards:
            raise Refusal(MoveError.BAD_CARD, card=brief(card))
        known = self.known.get(slot, card)
        if known != card and known != turned(card):
            raise Refusal(MoveError.WRONG_CARD, card=card, needed=known)

    def _length(self, goal: str) -> int:
        if goal not in ELEMENTS:
            raise Refusal(MoveError.BAD_CARD, card=brief(goal))
        return self.table.longest[Element(goal)]


def check_turn(waiting: Wait, seat: int) -> None:
    """Refuse unless the game waits for this seat's move."""
    if not isinstance(waiting, AwaitMove):
        raise Refusal(MoveError.GAME_OVER if isinstance(waiting, Over) else MoveError.NOT_NOW)
    if waiting.seat != seat:
        raise Refusal(MoveError.NOT_YOUR_TURN, seat=waiting.seat)


def goals_after(goals: tuple[T, ...], move: Move, seat: int, seats: int) -> tuple[T, ...]:
    """The ring of goals after a seat's trade or rotation. Any other move leaves it as it is."""
    match move:
        case TradeGoals(other):
            return _swapped(goals, seat, other)
        case TradeSpare(spare):
            return _swapped(goals, seat, seats + spare - 1)
        case RotateGoals(way):
            cut = -1 if way == Way.LEFT else 1
            return goals[cut:] + goals[:cut]
    return goals


@lru_cache(maxsize=8)
def _either_way(deck: tuple[str, ...]) -> frozenset[str]:
    return frozenset((*deck, *map(turned, deck)))


def _swapped(items: tuple[T, ...], one: int, other: int) -> tuple[T, ...]:
    swapped = list(items)
    swapped[one], swapped[other] = items[other], items[one]
    return tuple(swapped)


def _deal(slots: Sequence[int], seats: int, first: int) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(slots[(seat - first) % seats :: seats]) for seat in range(seats))
