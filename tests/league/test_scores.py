import random

from msgspec.structs import replace

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.league import standings as tallies
from aquarius_lan.league.night import Night, night_of
from aquarius_lan.league.ratings import START
from aquarius_lan.league.results import Participant
from aquarius_lan.league.standings import RunningTally, Tally, places, standings_of
from aquarius_lan.ui.text.standings import score
from harness.results import entrant, result, season
from tests.league.kit import book_of, rows, standings

PAIR = ("Ada", "Bo")


def night(*games):
    return book_of(*games).night_after(games[-1].game)


def test_a_first_win_gives_the_ratings_of_the_model():
    """openskill's own figures for this game are 27.635 and 22.365."""
    table = standings(result(0, PAIR, ["Ada"]))
    assert rows(table) == [("Ada", 1105, 1, 1), ("Bo", 895, 0, 1)]
    assert table.duel(*table.players) == (1, 0) and all(one.provisional for one in table.players)


def test_a_fixed_history_keeps_its_figures():
    """If this fails after an upgrade of openskill, laptops would disagree about the ratings."""
    assert rows(standings(*season(60))) == [
        ("Оля", 1220, 15, 35),
        ("Tobin", 1130, 13, 35),
        ("Ada", 1069, 13, 30),
        ("Žofie", 1019, 7, 30),
        ("Mirabel", 824, 8, 37),
        ("Robot", 699, 2, 36),
        ("Wren", 692, 2, 37),
    ]


def test_a_loss_never_raises_a_rating_and_a_win_never_lowers_one():
    losing = [result(n, [*PAIR, "Cy"], [PAIR[n % 2]]) for n in range(60)]
    for games in losing, list(season(300)):
        tally = Tally(against_bots=False)
        for game in games:
            before = [tally.rating(one.id) for one in game.entrants]
            tally.add(game)
            for one, old in zip(game.entrants, before, strict=True):
                change = tally.rating(one.id) - old
                assert change >= 0 if game.won(one) else change <= 0
    assert rows(standings(*losing))[-1][1] < START


def test_equal_ratings_share_a_place():
    assert places(standings(result(0, [*PAIR, "Cy", "Dee"], PAIR)).players) == [1, 1, 3, 3]


def test_beating_bots_moves_a_rating_only_for_one_who_plays_alone():
    bots = ["Robot 1", "Robot 2", "Robot 3"]
    winners = ["Ada", "Bo", "Bo"] * 5
    plain = standings(*(result(n, PAIR, [who]) for n, who in enumerate(winners)))
    farmed = (result(n, [*PAIR, *bots * (who == "Ada")], [who]) for n, who in enumerate(winners))
    assert standings(*farmed).people == plain.people
    assert standings(result(0, ["Ada", *bots], ["Ada"])).people[0].rating > START


def test_neither_the_order_of_arrival_nor_a_second_copy_matters():
    games = list(season(60))
    mixed = [*games, *(replace(it, verdict=Verdict.INCOMPLETE, winners=()) for it in games), *games]
    random.Random(0).shuffle(mixed)
    assert standings(*mixed) == standings(*games) and standings(*games).games == 60
    assert standings_of(games[::-1]).players != standings(*games).players


def test_a_convict_takes_a_loss_even_if_nobody_has_won():
    clean = result(0, PAIR, ["Ada"])
    proof = replace(clean, verdict=Verdict.CHEAT, winners=(), convicts=(entrant("Ada"),))
    for table in standings(clean, proof), standings(proof, clean):
        assert (rows(table), table.cheats) == ([("Ada", 895, 0, 1)], (entrant("Ada"),))


def test_leaving_dodges_no_loss_and_gains_no_win():
    players = [entrant("Ada", stayed=False), "Bo"]
    assert standings(result(0, players, ["Bo"])) == standings(result(0, PAIR, ["Bo"]))
    assert {row[1:] for row in rows(standings(result(0, players, ["Ada"])))} == {(1000, 0, 1)}


def test_a_game_that_was_given_up_is_counted_as_that_and_a_running_one_is_not():
    left = result(0, PAIR, verdict=Verdict.INCOMPLETE)
    assert list(standings(left).walk_outs.values()) == [1, 1]
    assert not standings(replace(left, fingerprint=b"")).walk_outs


def test_bots_stand_apart_and_a_course_ends_at_the_rating():
    table = standings_of(list(season(30)))
    assert [one.name for one in table.bots] == ["Robot"] and len(table.people) == 6
    for one in table.players:
        assert (len(table.course(one)), table.course(one)[-1][1]) == (one.played, one.rating)


def test_a_running_tally_rates_again_only_from_near_a_change(monkeypatch):
    monkeypatch.setattr(tallies, "_GAMES_BETWEEN_COPIES", 5)
    games, tally, rated, add = list(season(40)), RunningTally(), [], Tally.add
    whole = standings_of(games)
    tally.follow(games[:36] + games[37:39])
    monkeypatch.setattr(Tally, "add", lambda self, one: (rated.append(one), add(self, one)))
    tally.follow(games[:36] + games[37:])
    assert rated == games[39:] and tally.games_to_rate_again(games) == 3
    assert tally.follow(games) == whole and rated[1:] == games[35:]


def test_the_first_to_the_target_wins_the_night_and_a_shared_win_can_crown_two():
    games = [result(n, PAIR, [who], first_to=2) for n, who in enumerate(["Ada", "Bo", "Bo"])]
    assert night(*games[:2]) == Night({"Ada": 1, "Bo": 1}, 2)
    assert night(*games) == Night({"Bo": 2, "Ada": 1}, 2, ("Bo",))
    assert night(result(0, PAIR, PAIR, first_to=1)).champions == PAIR


def test_a_match_counts_from_its_first_game_and_notes_a_change_of_rules():
    games = [result(n, PAIR, ["Ada"], first_to=2 if n > 2 else None) for n in range(4)]
    assert night(*games) == Night({"Ada": 1, "Bo": 0}, 2)
    assert night(*games, result(4, PAIR, ["Bo"], first_to=2, match=True)).wins["Ada"] == 0
    assert night(*games, result(4, PAIR, ["Bo"], first_to=2, rules=b"other")).rules_changed


def test_a_night_has_only_the_games_that_its_last_one_leads_back_to():
    last_week, aside = result(0, PAIR, ["Bo"]), result(5, PAIR, ["Bo"], after=[1])
    games = result(1, PAIR, ["Ada"], earlier=[0]), result(2, PAIR, ["Ada"])
    assert night(last_week, aside, *games).wins == {"Ada": 2, "Bo": 0}


def test_bots_of_one_name_are_told_apart_by_level_and_not_by_a_number():
    def against(number, level):
        bot = Participant(f"bot:{level}", "Comet", True, level)
        return replace(result(number, PAIR, ["Ada"]), entrants=(entrant("Ada"), bot))

    tonight = night_of([against(0, "easy"), against(1, "hard")], {})
    assert score(tonight) == "Score: Ada 2, Comet (hard bot) 0, Comet (easy bot) 0."
