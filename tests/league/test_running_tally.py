import random

import pytest

from aquarius_lan.league import standings
from aquarius_lan.league.results import in_order
from aquarius_lan.league.standings import RunningTally, Tally
from harness.results import season


@pytest.fixture
def games(monkeypatch):
    monkeypatch.setattr(standings, "_GAMES_BETWEEN_COPIES", 5)
    return in_order(season(40))


def test_results_in_any_order_give_the_standings_of_the_sorted_ones(games):
    tally, so_far = RunningTally(), []
    for result in random.Random(0).sample(games + games[:5], len(games) + 5):
        so_far.append(result)
        assert tally.add([result]) == Tally(in_order(so_far)).standings()


def test_a_result_has_only_the_games_near_and_after_it_rated(games, monkeypatch):
    tally, rated, add = RunningTally(), [], Tally.add
    tally.add(games[:36] + games[37:39])
    monkeypatch.setattr(Tally, "add", lambda self, one: (rated.append(one), add(self, one)))
    tally.add(games[39:])
    assert rated == games[39:] and tally.games_to_rate_again([games[36]]) == 3
    tally.add([games[36]])
    assert rated[1:] == games[35:]
