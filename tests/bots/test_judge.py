"""The review: what it may know, what it finds, and that it is the same everywhere."""

import hashlib
import json
from dataclasses import replace
from random import Random

import pytest

from aquarius_lan.bots.advice import Reason
from aquarius_lan.bots.judge.moves import Grower, judge
from aquarius_lan.bots.judge.review import VERSION, Cause, review
from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.moves import Pass, Place, Zap
from aquarius_lan.engine.refusal import MoveError
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.trace import Trace
from harness.mixed_games import mixed_game
from scripts.benchmarks.review import brier, forecasts
from tests.engine.kit import finished, lay, positions, refused, scene, seeded

NAMES = ["Ada", "Bo", "Cleo", "Dev", "Eve"]


def trace_of(dealer):
    return dealer.trace(NAMES[: dealer.game.seats])


@pytest.fixture(scope="module")
def game():
    trace = trace_of(finished(seeded(seats=3, seed=2, chain=5)))
    return trace, review(trace)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_trace_gives_back_the_view_that_each_player_had(rules):
    for seed in range(8):
        dealer = seeded(rules, 2 + seed % 4, seed)
        views = [dealer.view(game.turn) for game in positions(dealer, seed)]
        trace = trace_of(dealer)
        assert [trace.view(turn.number) for turn in trace.turns] == views


def test_other_hidden_cards_change_the_chances_and_not_the_judgement():
    dealer, rng, compared = seeded(seats=3, seed=5), Random(0), []
    for game in positions(dealer, 5):
        if game.number > 9:
            break
    for number in range(5, 10):
        seen, faces = trace_of(dealer).view(number).seen, dict(dealer.faces)
        for goals in True, False:
            slots = [s for s in faces if s not in seen and (s in dealer.game.goals) == goals]
            faces |= zip(slots, rng.sample([faces[s] for s in slots], len(slots)), strict=True)
        other = Trace.of(dealer.game, NAMES[:3], faces)
        true, changed = (
            review(replace(trace, turns=trace.turns[number - 1 : number])).turns[0]
            for trace in (trace_of(dealer), other)
        )
        assert true.chances != changed.chances
        assert replace(changed, chances=true.chances) == true
        compared.append(true.better)
    assert any(compared)


def test_a_missed_win_is_a_loss_and_the_win_is_the_better_move():
    view = scene(lay("E E A"), "E A", "S W", pile="F F F", chain=3).view(0)
    found = judge(view, Place("A", (3, 0)))
    assert found.loss > 0.1 and found.better.hint.reason is Reason.WINS
    assert judge(view, found.better.move).loss == 0
    with refused(MoveError.MUST_PLAY):
        judge(view, Pass())


def test_the_reason_names_the_rival_who_had_grown_the_chain():
    pile = "S S S S S S W W W W W W"
    dealer = scene(lay("E F F F"), "E E E E zap", "F F F F", pile=pile, goals="EFAWS")
    for step in range(3):
        dealer.play(Place("E", (0, step + 1)))
        dealer.play(Place("F", (step + 4, 0)))
    found = judge(dealer.view(0), Place("E", (0, 4)))
    assert isinstance(found.better.move, Zap) and found.better.hint.reason is Reason.BREAKS
    assert found.better.hinders == Grower(Element.FIRE, 1, 3)


def test_the_chances_add_up_and_end_in_the_result(game):
    trace, reviewed = game
    for turn in reviewed.turns:
        assert sum(turn.chances) == pytest.approx(1) and min(turn.chances) >= 0
        assert 0 <= turn.loss <= 1 and (turn.better is None or turn.loss >= 0.02)
    assert [seat for seat, won in enumerate(turn.chances) if won] == list(trace.winners)


def test_trying_the_same_move_again_gets_the_same_judgement(game):
    trace, reviewed = game
    turns = reviewed.costliest(0)
    assert turns[0].loss == max(t.loss for t in reviewed.turns if t.seat == 0 and t.better)
    for turn in turns:
        again = judge(trace.view(turn.number), turn.move)
        assert (again.loss, again.better) == (turn.loss, turn.better)


def test_a_win_that_the_rival_threw_away_is_lost_by_skill_and_one_dealt_is_luck():
    dealt = scene(lay("E E A A"), "E W", "A", pile="S S S", chain=3)
    dealt.play(Place("E", (0, 1)))
    assert [review(trace_of(dealt)).account(seat).cause for seat in (0, 1)] == [
        Cause.WON_BY_LUCK,
        Cause.LOST_BY_LUCK,
    ]
    thrown = scene(lay("W E E A A"), "E W", "A", pile="S S S", chain=3)
    thrown.play(Place("W", (0, 1)))
    thrown.play(Place("A", (5, 0)))
    loser, winner = map(review(trace_of(thrown)).account, (0, 1))
    assert (loser.cause, winner.cause) == (Cause.LOST_BY_SKILL, Cause.WON_BY_SKILL)
    assert loser.skill + loser.luck == pytest.approx(-0.5)


def test_a_game_that_nobody_won_has_chances_and_no_cause():
    dealer = seeded(seats=3)
    dealer.game.sleep(2)
    dealer.play_any(0)
    dealer.game.abandon()
    reviewed = review(trace_of(dealer))
    first, second, away = reviewed.turns[-1].chances
    assert first + second == pytest.approx(1) and away == 0 < min(first, second)
    assert reviewed.account(0).cause is None and reviewed.loss_per_move(1) is None


def test_the_same_game_has_the_same_review_on_every_platform(game):
    """If this changes on purpose, raise `VERSION`, so that stored losses are worked out again."""
    digest = hashlib.sha256(json.dumps(game[1].to_json()).encode()).hexdigest()[:16]
    assert (VERSION, digest) == (3, "cdd698c2af2a2c2b")


def test_the_chances_know_more_than_an_even_share():
    """The benchmark measures them properly, on many more games."""
    games = [mixed_game(-2, number) for number in range(80)]
    made = [(len(game.players), *pair) for game in games for pair in forecasts(game)]
    even = brier((1 / seats, won) for seats, _, won in made)
    assert brier((chance, won) for _, chance, won in made) < even
