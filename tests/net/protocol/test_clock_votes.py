"""A majority sets, changes and stops the clock of a running game."""

from aquarius_lan.fair.log.match import By
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.settings import CLOCK
from tests.net.protocol.scenes import playing, verified


def thinking(sim, size, **options):
    """A game in which nobody moves, and the way to let them play on."""
    table = sorted(playing(sim, size, **options), key=lambda laptop: laptop.name)
    strategy = table[0].strategy
    for laptop in table:
        laptop.strategy = None
    sim.run(1)

    def play_on():
        for laptop in table:
            laptop.strategy = strategy
            laptop.consider_move()

    return table, play_on


def vote(sim, seconds, *laptops):
    for laptop in laptops:
        laptop.command(commands.VoteClock(seconds))
    sim.run(0.5)


def told(laptop, code):
    return [notice.details for notice in laptop.seen(code)]


def clocks(table):
    return {laptop.status().game.settings[CLOCK] for laptop in table}


def test_a_majority_sets_changes_and_stops_the_clock(sim):
    (ada, bo, cy), play_on = thinking(sim, 3)
    table = ada, bo, cy
    vote(sim, 45, ada)
    assert told(cy, NoticeCode.WANTS_CLOCK) == [
        {"player": "Ada", "seconds": 45, "votes": 1, "needed": 2}
    ]
    assert clocks(table) == {None} and cy.status().game.clock_wishes == (45,)
    assert [one.details for one in cy.status().game.open_votes] == told(cy, NoticeCode.WANTS_CLOCK)
    assert ada.status().game.open_votes == ()
    vote(sim, 45, bo)
    assert cy.status().game.open_votes == ()
    assert clocks(table) == {45} and cy.status().game.clock_wishes == ()
    sim.run(20)
    assert cy.status().game.clock.left == 25
    vote(sim, 10, bo, cy)
    assert {laptop.status().game.clock.left for laptop in table} == {10}
    vote(sim, None, ada, cy)
    assert clocks(table) == {None} and bo.status().game.clock is None
    assert [one["seconds"] for one in told(bo, NoticeCode.CLOCK_CHANGED)] == [45, 10, 0]
    play_on()
    verified(sim, table)


def test_a_laptop_has_one_vote_on_the_clock_and_can_take_it_back(sim):
    table, _ = thinking(sim, 3)
    ada, bo, cy = table
    vote(sim, 3, ada)
    vote(sim, 30, ada)
    vote(sim, 3, bo)
    sim.run(6)
    wishes = [(one["player"], one["seconds"]) for one in told(cy, NoticeCode.WANTS_CLOCK)]
    assert sorted(wishes) == [("Ada", 3), ("Ada", 30), ("Bo", 3)]
    vote(sim, None, ada)
    vote(sim, 30, cy)
    assert clocks(table) == {None}


def test_a_move_by_the_clock_is_dropped_if_the_clock_is_stopped_first(sim):
    """Signed again after the vote, it would be an invalid entry, and convict an honest laptop."""
    (ada,), play_on = thinking(sim, 1, bots=1, clock=5, players=2)
    game, moves = ada.status().game, len(ada.seen(events.Moved))
    ada.command(commands.VoteClock(None))
    move = game.views[game.to_play].legal_moves()[0]
    ada.command(commands.Play(game.to_play, move, by_clock=True))
    sim.run(1)
    assert clocks([ada]) == {None} and len(ada.seen(events.Moved)) == moves
    play_on()
    verified(sim, [ada])
    assert By.CLOCK not in ada.report.moved_by.values()


def test_a_restart_and_a_rematch_keep_the_clock_that_was_voted_for(sim):
    table, play_on = thinking(sim, 2, clock=60, stay=True)
    vote(sim, 20, *table)
    table[0].kill()
    table[0].start()
    sim.run(3)
    assert table[0].seen(events.Started)[-1].settings[CLOCK] == 20
    play_on()
    sim.until(lambda: all(laptop.status().lobby for laptop in table))
    sim.run(1)
    assert {laptop.status().lobby.settings[CLOCK] for laptop in table} == {20}
