"""What one move gave away beside the best one, for all that its seat could know.

Only a `View` comes in, so no hidden card can bear on the judgement. A few guesses at the hidden
cards and goals find the best move. Fresh guesses then compare it with the move that was made, since
those that chose it would flatter it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isqrt
from random import Random

from aquarius_lan.bots.advice import Hint, Reason, explain
from aquarius_lan.bots.goal_inference import Reading, Ring
from aquarius_lan.bots.hard.worlds import Sampler, World
from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.bots.judge.chances import CERTAIN, Model, odds
from aquarius_lan.bots.preview import outcomes
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.game import goals_after
from aquarius_lan.engine.moves import Move, MoveCard, ShuffleGoals, ShuffleHands, TradeHands, Zap
from aquarius_lan.engine.view import View

_ROUNDS = ((3, 8), (8, 3), (16, 1))
"""For each round: in how many new worlds the moves are tried, and how many then go on."""
_COMPARED = 40
"""In how many more worlds the best move is compared with the one that was made."""
_ALIKE = 2
"""Of the ways to play Move that leave the same five lengths, this many are tried."""
_TRUST = 0.6
"""The part of the evidence about goals that counts. People are harder to read than `normal`."""
_NOTICEABLE = 0.02
"""A smaller loss names no better move. Nor does one within two standard errors of nothing."""


@dataclass(frozen=True, slots=True)
class Grower:
    """The rival who had most often lengthened an element's chain with the goal that they hold."""

    element: Element
    seat: int | None
    """None if no rival had."""
    times: int


@dataclass(frozen=True, slots=True)
class Better:
    """The best move, and why. All of it could be seen from the seat."""

    hint: Hint
    hinders: Grower | None
    """If the hint's reason is `BREAKS` or `BLOCKS`: who had grown that chain."""
    helped: Grower | None
    """A chain that may be a rival's, which the move made lengthened further than this one would."""

    @property
    def move(self) -> Move:
        return self.hint.move


@dataclass(frozen=True, slots=True)
class Judgement:
    loss: float
    """From 0 to 1: the chance of winning that the move gave away."""
    better: Better | None
    """None if the loss is too small to tell from noise."""


def judge(view: View, move: Move) -> Judgement:
    """Raises a `Refusal` unless the view's seat can make the move."""
    view.check(move)
    return judge_made(view, move, Model(view.rules, view.seats))


def judge_made(view: View, move: Move, model: Model) -> Judgement:
    """For a move of the record, which may be a cheat's false pass."""
    moves = view.legal_moves()
    if len(moves) == 1:
        return Judgement(0.0, None)
    sampler = Sampler(view)
    count = _COMPARED + sum(count for count, _ in _ROUNDS)
    worlds = sampler.worlds(_rings(view), count, Random(view.number))
    options = [_Option(view, model, sampler, *found) for found in _distinct(view, moves)]
    for count, kept in _ROUNDS:
        some = list(islice(worlds, count))
        for option in options:
            option.total += sum(map(option.chance, some))
        options = sorted(options, key=lambda option: -option.total)[:kept]
    best = options[0]
    if best.move == move:
        return Judgement(0.0, None)

    made = _Option(view, model, sampler, *next(outcomes(view.rules, view.table, [move])))
    gaps = [best.chance(world) - made.chance(world) for world in worlds]
    lost = max(0, sum(gaps))
    loss = lost // _COMPARED / CERTAIN
    noise = isqrt(sum(gap**2 for gap in gaps) - lost**2 // _COMPARED)
    clear = loss >= _NOTICEABLE and lost > 2 * noise
    return Judgement(loss, _better(view, best, made) if clear else None)


class _Option:
    """One move, and how it has fared so far."""

    def __init__(
        self, view: View, model: Model, sampler: Sampler, move: Move, board: Board, bonus: int
    ) -> None:
        self.move, self.total = move, 0
        self._model, self._seat, self._bonus = model, view.turn, min(bonus, view.pile_size)
        self.after = model.after(board, view.pile_size - self._bonus, view.turn, view.dormant)
        slot = view.slot_for(move)
        self._played = 0 if slot is None else sampler.by_slot[slot]
        self._zapped = sampler.by_cell[move.at] if isinstance(move, Zap) else 0
        self._sources = goals_after(tuple(range(len(ELEMENTS))), move, view.turn, view.seats)
        # A world has only the pile's top card. Bits beyond the deck stand for further ones.
        self._blanks = (1 << max(0, self._bonus - 1)) - 1 << len(view.rules.deck)

    def chance(self, world: World) -> int:
        give_way()
        move, seat, hands = self.move, self._seat, [*world.hands]
        hands[seat] += self._zapped - self._played
        if self._bonus:
            hands[seat] += world.draw + self._blanks
        elif isinstance(move, TradeHands):
            hands[seat], hands[move.seat] = hands[move.seat], hands[seat]
        elif isinstance(move, ShuffleHands):
            cards, seats = [card for card in world.mixed_cards if card != self._played], len(hands)
            hands = [sum(cards[(other - seat) % seats :: seats]) for other in range(seats)]
        ring = world.mixed_ring if isinstance(move, ShuffleGoals) else world.ring
        return self._model.chances(self.after, [ring[spot] for spot in self._sources], hands)[seat]


def _distinct(view: View, moves: Sequence[Move]) -> Iterator[tuple[Move, Board, int]]:
    tried = Counter[tuple[int, ...]]()
    for move, board, bonus in outcomes(view.rules, view.table, moves):
        if isinstance(move, MoveCard):
            tried[key := tuple(board.lengths)] += 1
            if tried[key] > _ALIKE:
                continue
        yield move, board, bonus


def _rings(view: View) -> dict[Ring, float]:
    """Every ring of goals that fits the view, with its probability."""
    reading = Reading.of(view)
    tenths = [[round(10 * sign) for sign in signs] for signs in reading.evidence]
    scores = {ring: sum(map(list.__getitem__, tenths, ring)) for ring in reading.rings(view)}
    top = max(scores.values())
    weights = {ring: odds((score - top) * _TRUST / 10) for ring, score in scores.items()}
    total = sum(weights.values())
    return {ring: weight / total for ring, weight in weights.items()}


def _better(view: View, best: _Option, made: _Option) -> Better:
    hint = explain(view, best.move)
    hinders = None
    if hint.reason in (Reason.BREAKS, Reason.BLOCKS):
        hinders = _grower(view, Element(hint.details["element"]))
    rivals = [goal for seat, goal in enumerate(view.goals[: view.seats]) if seat != view.turn]
    helped = [
        (_grower(view, element), length)
        for element, before, length, otherwise in zip(
            ELEMENTS, view.table.lengths, made.after.lengths, best.after.lengths, strict=True
        )
        if length > max(before, otherwise)
        and (element in rivals or (None in rivals and element not in view.goals))
    ]
    worst = max(helped, key=lambda found: found[0].times + found[1], default=None)
    return Better(hint, hinders, worst[0] if worst else None)


def _grower(view: View, element: Element) -> Grower:
    index, slots = ELEMENTS.index(element), view.position.goals
    grown = Counter(
        turn.seat
        for turn in view.history
        if turn.seat != view.turn
        and view.goals[turn.seat] in (None, element)
        and turn.before.goals[turn.seat] == slots[turn.seat]
        and turn.after.table.lengths[index] > turn.before.table.lengths[index]
    )
    seat = max(sorted(grown), key=grown.__getitem__, default=None)
    return Grower(element, seat, 0 if seat is None else grown[seat])
