"""What one move gave away beside the best one, for all that its seat could know.

Only a `View` comes in, so no hidden card can bear on the judgement. A few guesses at the hidden
cards and goals find the best move. Fresh guesses then compare it with the move that was made, since
those that chose it would flatter it.

The chances here are those of `hard`'s network, which has learnt from strong play what a card is
worth if it is kept. Unlike `hard`, the judge charges nothing for giving one's goal away.
"""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import islice
from math import isqrt
from random import Random

from aquarius_lan.bots.advice import Hint, Reason, explain
from aquarius_lan.bots.goal_inference import Reading, Ring
from aquarius_lan.bots.hard.evaluation import Evaluator
from aquarius_lan.bots.hard.perceptron import trained
from aquarius_lan.bots.hard.search import Trial, distinct
from aquarius_lan.bots.hard.worlds import Sampler, World
from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.bots.judge.chances import CERTAIN, odds
from aquarius_lan.bots.preview import outcomes
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.view import View

_ROUNDS = ((6, 8), (16, 3), (30, 1))
"""For each round: in how many new worlds the moves are tried, and how many then go on."""
_COMPARED = 80
"""In how many more worlds the best move is compared with the one that was made."""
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
    return judge_made(view, move)


def judge_made(view: View, move: Move) -> Judgement:
    """For a move of the record, which may be a cheat's false pass."""
    moves = view.legal_moves()
    if len(moves) == 1:
        return Judgement(0.0, None)
    reading, sampler = Reading.of(view), Sampler(view)
    trial_of = partial(Trial, view, Evaluator(view, trained()), sampler, reading)
    count = _COMPARED + sum(count for count, _ in _ROUNDS)
    worlds = sampler.worlds(_rings(view, reading), count, Random(view.number))
    totals = {trial_of(*outcome): 0 for outcome in distinct(view, moves)}
    for count, kept in _ROUNDS:
        some = list(islice(worlds, count))
        for trial in totals:
            totals[trial] += sum(_chance(trial, world) for world in some)
        totals = dict(sorted(totals.items(), key=lambda item: -item[1])[:kept])
    [best] = totals
    if best.move == move:
        return Judgement(0.0, None)

    made = trial_of(*next(outcomes(view.rules, view.table, [move])))
    gaps = [_chance(best, world) - _chance(made, world) for world in worlds]
    lost = max(0, sum(gaps))
    loss = lost // _COMPARED / CERTAIN
    noise = isqrt(sum(gap**2 for gap in gaps) - lost**2 // _COMPARED)
    clear = loss >= _NOTICEABLE and lost > 2 * noise
    return Judgement(loss, _better(view, best, made) if clear else None)


def _chance(trial: Trial, world: World) -> int:
    """In parts of `CERTAIN`."""
    give_way()
    ring, hands = trial.apply(world)
    if (outcome := trial.judge.outcome(trial.scene, ring, hands)) is not None:
        return round(outcome * CERTAIN)
    won = odds(trial.judge.log_odds(trial.scene, ring, hands))
    return won * CERTAIN // (won + odds(0))


def _rings(view: View, reading: Reading) -> dict[Ring, float]:
    """As `Reading.rings`, whose probabilities may differ in their last digit between platforms."""
    tenths = [[round(10 * sign) for sign in signs] for signs in reading.evidence]
    scores = {ring: sum(map(list.__getitem__, tenths, ring)) for ring in reading.rings(view)}
    top = max(scores.values())
    weights = {ring: odds((score - top) / 10) for ring, score in scores.items()}
    total = sum(weights.values())
    return {ring: weight / total for ring, weight in weights.items()}


def _better(view: View, best: Trial, made: Trial) -> Better:
    hint = explain(view, best.move)
    hinders = None
    if hint.reason in (Reason.BREAKS, Reason.BLOCKS):
        hinders = _grower(view, Element(hint.details["element"]))
    rivals = [goal for seat, goal in enumerate(view.goals[: view.seats]) if seat != view.turn]
    helped = [
        (_grower(view, element), length)
        for element, before, length, otherwise in zip(
            ELEMENTS, view.table.lengths, made.scene.lengths, best.scene.lengths, strict=True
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
