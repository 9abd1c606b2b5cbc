"""What an evening brings to the screen: the queue, calls to move, and each kind of end."""

from dataclasses import replace

import pytest

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.league.night import Night
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.ui.console.terminal.keys import Key
from aquarius_lan.ui.text import seats
from harness.simulator.sim import Sim
from harness.simulator.storm import fast
from harness.stage import LARGE_HAND, staged
from tests.net.protocol.scenes import playing, verified, waiting_for
from tests.ui.console.unplugged import Unplugged

SHORT = replace(RULE_SETS["kids"], chain=5)
HAND = ("F|W", "zap", "move", "E/A")


@pytest.fixture
def sim():
    with fast():
        yield Sim(seed=1)


@pytest.mark.parametrize("size", [(60, 20), (80, 24), (100, 34), (120, 40)])
@pytest.mark.parametrize("hand", [HAND, LARGE_HAND[:10]], ids=len)
def test_a_seated_player_sees_the_queue(size, hand):
    screen = Unplugged.dealt(staged((8, 5), hand, seats=5))
    presenter = screen.page.presenter
    presenter.snapshot = replace(presenter.snapshot, waiting=("Wanda", "Maximilian", "Zoe"))
    text = screen.text(size=size)
    assert "Queue: Wanda +2" in text or "1. Wanda, 2." in text


@pytest.mark.parametrize(("mine", "bells"), [((0,), 1), ((1,), 0), ((), 0)])
def test_a_nudge_and_short_time_ring_only_for_the_player_to_move(mine, bells):
    screen = Unplugged.dealt(staged((3, 2), HAND), mine)
    for call in (
        events.Nudged(0, "Mirabel", "Tobin"),
        events.Notice(NoticeCode.TIME_SHORT, {"player": "Mirabel", "seconds": 5}),
    ):
        screen.bells = 0
        screen.hear(call)
        assert screen.bells == bells


def test_a_break_is_in_the_name_of_the_second_person_who_called_it(sim):
    ada = sim.add("Ada", seats=(Seat("Ada"), Seat("Zoe")), players=3).start()
    bo = sim.add("Bo", players=3).start()
    ada.strategy = bo.strategy = None
    sim.until(lambda: bo.status().game and bo.status().game.public)
    sim.run(1)
    names = [player.name for player in ada.status().game.players]
    ada.command(commands.Pause(names.index("Zoe")))
    sim.until(lambda: bo.seen(events.Paused))
    for laptop in ada, bo:
        assert "Paused by Zoe." in Unplugged.simulated(laptop).text()


def test_the_end_shows_the_win_the_score_and_the_crown_and_keeps_the_checks_for_f3(sim):
    ada, bo = playing(sim, 2, turn=1, rules=SHORT)
    report = verified(sim, [ada, bo])
    winner = report.winners[0]
    screen = Unplugged.simulated(ada, night=Night({winner: 2, "Cy": 1}, 2, (winner,)))
    screen.hear(events.Notice(NoticeCode.NIGHT_WON, {"players": (winner,)}))
    for size in (60, 20), (80, 24), (120, 40):
        text = screen.text(size=size)
        for part in f"★ {winner} wins! ★", "Goal: ", "The game was fair", f"{winner} 2, Cy 1":
            assert part in text
        assert f"★ {winner} wins the night" in text and text.count("the night") == 1
        assert "seed" not in text
    screen.page.press(Key.LOG)
    assert "Each seed matches" in screen.text() and "The winning chain" in screen.text()


def test_a_fair_end_hides_the_id_and_shows_a_long_score_whole_at_80_columns(sim):
    ada, bo = playing(sim, 2, turn=1, rules=SHORT)
    report = verified(sim, [ada, bo])
    wins = {f"Maximiliana-Oberhuber-{letter}": 10 + n for n, letter in enumerate("ABCDE")}
    text = Unplugged.simulated(ada, night=Night(wins, 20)).text(size=(80, 24))
    flowing = " ".join(text.split())
    assert all(f"{name} {won}" in flowing for name, won in wins.items())
    assert report.game[:8] not in text


def test_a_win_is_told_in_the_name_of_whoever_held_the_seat(sim):
    leaver, *rest = playing(sim, 3, turn=1, rules=SHORT)
    waiting_for(sim, leaver)
    leaver.command(commands.Leave())
    report = verified(sim, rest)
    game = rest[0].status().game
    game = replace(game, ending=replace(game.ending, winners=(leaver.name,)))
    text = Unplugged.simulated(rest[0], game=game).text()
    assert f"{leaver.name}'s stand-in wins!" in text and "missing" not in text
    heir = replace(report.holdings[-1], name="Wanda", stand_in=False)
    assert seats.held_by([leaver.name, rest[0].name], [*report.holdings, heir]) == [
        f"Wanda (in {leaver.name}'s seat)",
        rest[0].name,
    ]


def test_an_abandoned_game_is_not_paused_and_offers_only_what_works(sim):
    ada, bo = playing(sim, 2)
    bo.kill()
    sim.until(lambda: ada.seen(events.Paused))
    ada.command(commands.Abandon())
    sim.finish([ada], limit=1)
    screen = Unplugged.simulated(ada)
    text = screen.text().lower()
    assert "paused" not in text and "does not count" in text
    assert "rematch, replay, export, quit" in text
    screen.hear(events.Chatted("Bo", "Sorry!"))
    assert "Sorry!" in screen.text()
    screen.page.enter("replay")
    assert screen.page.front() is not screen.page
