"""Which games belong together, and who is who in them."""

import random

from aquarius_lan.league.outlook import group_for, outlook, own_groups
from aquarius_lan.league.people import Label
from aquarius_lan.league.results import Alias
from aquarius_lan.league.scorebook import Scorebook
from harness.results import entrant, game_id, key_of, old_result, result, season
from tests.league.kit import book_of, rows, standings

PAIR = ("Ada", "Bo")
FIRST = result(0, PAIR, ["Ada"])


def keys(*names):
    return frozenset(map(key_of, names))


def sorted_into(*games):
    """Each group's games, by their positions among these."""
    groups = book_of(*games).groups.by_key.values()
    return sorted(sorted(map(games.index, group.games.values())) for group in groups)


def test_two_groups_at_one_table_do_not_mix():
    other = result(1, ["Ada", "Bo", "Cy", "Dee", "Eli"], after=(), group=b"other")
    book = book_of(FIRST, other)
    assert book.members(book.group_of(FIRST.game)) == keys(*PAIR)
    assert book.groups_of(key_of("Cy")) == {book.group_of(other.game)}


def test_a_groups_id_and_games_in_a_strangers_charter_make_nobody_a_member():
    forged = result(1, ["Eve", "Zed"], after=[0]), result(2, ["Eve", "Bo"], after=[9])
    assert sorted_into(FIRST, *forged) == [[0], [1], [2]]


def test_a_rematch_stays_in_its_group_but_not_for_one_person_with_bots():
    rematch, alone = result(1, ["Ada", "Cy", "Dee"]), result(2, ["Ada", "Robot"])
    assert sorted_into(FIRST, rematch, alone, result(3, ["Ada", "Robot 2"])) == [[0, 1], [2, 3]]


def test_games_of_version_2_form_groups_by_who_played_and_those_go_on():
    tables = PAIR, ("Cy", "Dee"), ("Ada", "Bo", "Eli"), ("Ada", "Eve"), ("Ada", "Robot")
    old = [old_result(n, players, players[:1], night=n) for n, players in enumerate(tables)]
    new = result(9, ["Bo", "Eli"], ["Bo"], after=[2])
    assert sorted_into(*old, new) == [[0, 2, 5], [1], [3], [4]]
    assert book_of(*old, new).night_after(new.game).wins == {"Ada": 1, "Bo": 1, "Eli": 0}


def test_games_that_come_one_by_one_in_any_order_end_in_the_same_groups():
    games = [*season(30), result(40, ["Ada", "Robot"]), result(41, ["Eve", "Zed"], after=[3])]
    for order in games, games[::-1], random.Random(0).sample(games, len(games)):
        book = Scorebook()
        for game in order:
            book.add([game])
            assert book.group_of(game.game)
        assert list(book.groups.of_game[game_id(0)].games.values()) == games[:30]
        assert len(book.groups.by_key) == 3


def test_the_group_that_goes_on_is_the_nearest_that_has_half_and_then_the_latest():
    trio, twin = (result(n, [*PAIR, "Cy"], after=(), group=bytes([n])) for n in (1, 2))
    book = Scorebook()
    book.add([FIRST, trio, twin], ended={FIRST.game: 3, trio.game: 2, twin.game: 1})

    def chosen(*names):
        group = group_for(own_groups(book, keys("Ada")), keys(*names), ())
        return group and group.last

    assert chosen(*PAIR) == chosen(*PAIR, "Eve", "Fay") == FIRST
    assert chosen(*PAIR, "Cy") == trio
    assert chosen("Ada", "Eve") is chosen(*PAIR, "Eve", "Fay", "Gil") is None


def test_a_game_on_one_members_word_is_neither_taken_nor_named():
    invented = result(1, ["Bo", "Zed"], ["Bo"]), result(2, ["Bo", "Zed"], ["Bo"])
    book = book_of(FIRST)
    assert not book.admits(invented[0], FIRST.game) and book.admits(result(1, PAIR), FIRST.game)
    book.add(invented)
    group = book.groups.of_game[FIRST.game]
    assert outlook(book, group, [keys("Ada"), keys("Bo")], keys("Ada")) == ((FIRST.game,), True)


def test_a_laptop_judges_only_a_night_that_it_played_in():
    last_week, tonight = result(0, [*PAIR, "Cy"]), result(1, PAIR, earlier=[0])

    def seen_by(name, old):
        book = book_of(last_week, tonight, old=old)
        group = book.groups.of_game[tonight.game]
        return outlook(book, group, [keys("Ada"), keys("Cy")], keys(name))

    assert seen_by("Ada", [last_week]) == ((tonight.game,), True)
    assert seen_by("Ada", [last_week, tonight]) == ((tonight.game,), False)
    assert seen_by("Cy", [last_week]) == ((tonight.game,), None)


def people_after(witness, owners=("Ada",), other="Bo"):
    """The rows, once Bo has come back with another key and this witness."""
    first = result(0, [*PAIR, "Cy"], ["Bo"], owners=tuple(keys(*owners)))
    alias = Alias(key_of("new"), key_of(other), key_of(witness))
    second = result(1, ["Ada", "Cy", entrant("Bo", key="new")], ["Bo"], same=(alias,))
    return [(name, won) for name, _, won, _ in rows(standings(first, second)) if name == "Bo"]


def test_two_keys_become_one_row_if_the_older_signs_or_a_member_vouches_for_a_guest():
    assert people_after("Ada") == people_after("Bo", owners=PAIR) == [("Bo", 2)]
    for apart in people_after("Ada", owners=PAIR), people_after("Eve"):
        assert apart == [("Bo", 1), ("Bo", 1)]


def test_a_delegation_counts_only_in_the_night_of_its_first_use():
    lent = {"delegates": ((key_of("Bo"), b"signed"),)}
    games = [result(n, PAIR, ["Ada"], earlier=[1] * (n == 2), **lent) for n in range(3)]
    assert [(one.name, one.played) for one in standings(*games).people] == [("Ada", 3), ("Bo", 2)]


def test_a_new_name_keeps_its_row_and_namesakes_are_told_apart_by_their_company():
    twin = entrant("Bo", key="a stranger")
    games = FIRST, result(1, [entrant("Adele", key="Ada"), "Cy", twin], ["Adele"])
    table, night = standings(*games), book_of(*games).night_after(game_id(1))
    first, second = Label("Bo", ("Adele",)), Label("Bo", ("Adele", "Cy"))
    assert list(table.labels.values()) == [Label("Adele"), first, Label("Cy"), second]
    assert night.wins["Adele"] == 2 and night.labels == {"Bo (2)": first, "Bo": second}
    alike = standings(FIRST, result(1, ["Ada", twin], ["Ada"])).labels
    assert [label.number for label in alike.values()] == [0, 1, 2]
