"""What every bot must do, and what each does in a clear position."""

from random import Random

import pytest

from aquarius_lan.bots import LEVELS, choose, hint
from aquarius_lan.bots.advice import Reason, explain
from aquarius_lan.bots.levels import bot_of
from aquarius_lan.bots.overlooking import Overlooking
from aquarius_lan.bots.simulate import simulate
from aquarius_lan.engine.moves import Place, TradeGoals, TradeHands, TradeSpare, Zap
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from tests.bots.kit import traces
from tests.engine.kit import fork, lay, positions, scene, seeded


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("bots", [["hard", "normal"], [*LEVELS[:5]]])
def test_bots_finish_games_and_a_seed_gives_the_same_ones(rules, bots):
    def played(seed):
        return [trace.to_json() for trace in traces(bots, 1, seed, RULE_SETS[rules])]

    first = played(1)
    assert first[0]["winners"] and first == played(1) and first != played(2)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seats", [2, 4])
def test_changing_the_hidden_cards_never_changes_a_move(level, seats):
    dealer, changes = seeded("arena", seats, seed=seats), 0
    for game in positions(dealer, 0):
        if game.number % 4 == 0 and game.number < 40:
            twin = fork(dealer)
            hidden = dealer.faces.keys() - dealer.view(game.turn).seen.keys()
            for slots in hidden & {*game.goals}, hidden & {*game.pile, *sum(game.hands, ())}:
                faces = [dealer.faces[slot] for slot in slots]
                twin.faces.update(zip(slots, faces[1:] + faces[:1], strict=True))
            changes += twin.faces != dealer.faces
            moves = {choose(level, one.view(game.turn), Random(1)) for one in (dealer, twin)}
            assert len(moves) == 1
    assert changes >= 5


@pytest.mark.parametrize("level", ["normal", "sharp", "hard"])
def test_a_win_is_taken(level):
    dealer = scene(lay("E E E E E E A"), "A F|E zap", "S S S", pile="W W")
    dealer.play(choose(level, dealer.view(0), Random(0)))
    assert dealer.game.waiting.winners == (0,)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_a_spare_that_was_once_held_is_taken_back_when_it_wins(level):
    dealer = scene(lay("E E E E E E A"), "trade-goals trade-goals A", "E", pile="S S S S")
    dealer.play(TradeSpare(2))
    dealer.play(Place("E", (0, 1)))
    assert choose(level, dealer.view(0), Random(0)) == TradeSpare(2)


def test_the_levels_are_far_apart_at_two_steps():
    # Neighbours take hundreds of games to tell apart, which is the tournament's work.
    for pair in ["casual", "easy"], ["normal", "novice"], ["sharp", "casual"]:
        assert simulate(pair, games=24).wins[0] >= 16


def test_a_weak_bot_that_notices_everything_plays_as_well_as_normal():
    view = scene(lay("E E A A A"), "E zap A|E", "S S").view(0)
    watchful = Overlooking(cells=1, actions=1, rivals=1)
    ours, normals = (
        {tuple(view.preview(bot(view, Random(seed))).chains.values()) for seed in range(30)}
        for bot in (watchful, bot_of("normal"))
    )
    assert ours == normals


@pytest.mark.parametrize("level", ["easy", "novice", "casual"])
def test_a_weak_bot_overlooks_cells_but_lays_its_best_card_where_it_looks(level):
    view = scene(lay("E E"), "E|A A-E E", "S S").view(0)
    moves = {choose(level, view, Random(seed)) for seed in range(60)}
    assert all(view.preview(move).chains["E"] == 3 for move in moves)

    view = scene(lay("E E|A A A"), "E A", "S S").view(0)
    grown = [view.preview(choose(level, view, Random(seed))).chains["E"] for seed in range(200)]
    assert set(grown) == {2, 3}


def test_an_overlooked_action_is_played_only_when_nothing_can_be_placed():
    absent = Overlooking(cells=1, actions=0, rivals=1)
    view = scene(lay("E A A A A"), "A zap", "S S").view(0)
    assert isinstance(absent(view, Random(0)), Place)
    view = scene(lay("E A A A A"), "F zap", "S S").view(0)
    assert isinstance(absent(view, Random(0)), Zap)


def test_a_bot_is_not_asked_out_of_turn_and_an_unknown_level_is_named():
    dealer = seeded()
    with pytest.raises(Refusal):
        choose("hard", dealer.view(1), Random(0))
    with pytest.raises(ValueError, match="easy, novice, casual, normal, sharp, hard"):
        choose("expert", dealer.view(0), Random(0))


def test_a_hint_is_hards_move():
    view = seeded(seed=5).view(0)
    assert hint(view, Random(3)).move == choose("hard", view, Random(3))


@pytest.mark.parametrize(
    ("move", "reason", "details"),
    [
        (Place("E", (0, 1)), Reason.GROWS, {"element": "E", "before": 2, "after": 3}),
        (Zap((3, 0)), Reason.BREAKS, {"element": "A", "before": 3, "after": 1}),
        (TradeGoals(1), Reason.NEW_GOAL, {"length": 2}),
        (TradeHands(1), Reason.NEW_HAND, {"cards": 2}),
    ],
)
def test_a_hints_reason_is_what_the_move_does(move, reason, details):
    view = scene(lay("E E A A A"), "E zap trade-goals trade-hands", "S S").view(0)
    assert (explain(view, move).reason, explain(view, move).details) == (reason, details)


def test_a_winning_hint_says_so():
    view = scene(lay("E E"), "E A", chain=3).view(0)
    assert hint(view, Random(0)).reason is Reason.WINS
