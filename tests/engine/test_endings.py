"""Chains, the two endings, and house rules."""

import pytest

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.moves import (
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    ShuffleGoals,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Way,
    Zap,
)
from aquarius_lan.engine.refusal import MoveError
from aquarius_lan.engine.waits import AwaitMove, Ending, Over
from tests.engine.kit import assert_refuses, hands, lay, pile, refused, rule_set, scene


def lengths(*rows):
    return {element: n for element, n in Board.of(lay(*rows)).longest.items() if n}


def after(dealer, *moves):
    for move in moves:
        dealer.play(move)
    return dealer.game.waiting


def test_a_chain_is_panels_of_one_element_connected_by_shared_edges():
    assert lengths("E E E|A A F") == {"E": 3, "A": 2, "F": 1}


def test_a_corner_joins_no_chain():
    assert lengths("E .", ". E") == {"E": 1}
    assert lengths("E-A A-E") == {"E": 1, "A": 1}


def test_a_chain_may_branch():
    assert lengths(". E .", "E E E", ". E .") == {"E": 5}


def test_a_chain_that_loops_counts_each_panel_once():
    assert lengths("E E", "E E") == {"E": 4}


def test_panels_count_not_cards():
    # All four cards show Earth and hold together, but two Air panels cut its chain.
    assert lengths("E E|A A|E E") == {"E": 2, "A": 2}
    assert lengths("E EAFW") == {"E": 2, "A": 1, "F": 1, "W": 1}


def test_the_wild_counts_as_one_panel_in_each_elements_chain():
    assert lengths("E * A A") == {"E": 2, "A": 3, "F": 1, "W": 1, "S": 1}


def test_the_wild_joins_chains_of_the_same_element():
    table = Board.of(lay("E E * E", ". . A ."))
    assert table.chain("E") == set(lay("E E * E"))
    assert table.chain("A") == {(2, 0), (2, 1)}


def test_taking_a_card_away_breaks_its_chain():
    dealer = scene(lay("E E E E E E"), "zap")
    dealer.play(Zap((2, 0)))
    assert dealer.game.table.chain("E") == set(lay(". . . E E E"))


def test_a_chain_of_6_does_not_win():
    assert after(scene(lay("E " * 5), "E"), Place("E", (5, 0))) == AwaitMove(1)


@pytest.mark.parametrize("row", ["E E E . E E E", "E E E . E E E E E"])
def test_a_chain_of_7_or_more_wins(row):
    assert after(scene(lay(row), "E"), Place("E", (3, 0))) == Over((0,), Ending.CHAIN)


def test_a_chain_wins_whoever_made_the_move():
    assert after(scene(lay("A " * 6), "A"), Place("A", (6, 0))) == Over((1,), Ending.CHAIN)


def test_move_can_complete_a_chain():
    dealer = scene(lay("E E E E E E A E"), "move")
    assert after(dealer, MoveCard((7, 0), "E", (0, 1))) == Over((0,), Ending.CHAIN)


def test_several_can_win_together_even_with_chains_of_different_lengths():
    dealer = scene(lay("E " * 6 + ". " + "F " * 8), "*", "", "")
    assert after(dealer, Place("*", (6, 0))) == Over((0, 2), Ending.CHAIN)


def test_a_spares_chain_wins_nothing():
    dealer = scene(lay("S " * 6), "S S", "S")
    assert after(dealer, *(Place("S", (x, 0)) for x in (6, 7, 8))) == AwaitMove(1)


@pytest.mark.parametrize(
    ("name", "ring", "move", "winner"),
    [
        ("rulebook", "EAFWS", TradeSpare(3), 1),
        ("rulebook", "EAFWS", RotateGoals(Way.LEFT), 0),
        ("rulebook", "EASFW", RotateGoals(Way.RIGHT), 1),
        ("arena", "EAFWS", ShuffleGoals(), 0),
    ],
)
def test_a_spares_chain_wins_once_a_player_holds_the_goal_however_it_came(name, ring, move, winner):
    dealer = scene(lay("S " * 6), "S", move.action.value, goals=ring, name=name)
    assert after(dealer, Place("S", (6, 0)), move) == Over((winner,), Ending.CHAIN)


def test_a_goal_that_was_traded_wins_for_its_new_holder():
    dealer = scene(lay("E " * 6), "trade-goals", "E")
    assert after(dealer, TradeGoals(1), Place("E", (6, 0))) == Over((1,), Ending.CHAIN)


def test_a_spares_chain_that_was_broken_wins_nothing():
    dealer = scene(lay("S " * 6), "S trade-goals", "zap")
    assert after(dealer, Place("S", (6, 0)), Zap((3, 0)), TradeSpare(3)) == AwaitMove(1)


def test_after_the_win_nobody_draws_or_moves():
    dealer = scene(lay("E " * 6), "E E", "E", pile="A")
    dealer.play(Place("E", (6, 0)))
    assert pile(dealer) == ["A"]
    assert_refuses(dealer, Place("E", (7, 0)), MoveError.GAME_OVER)


def test_the_discards_are_never_reshuffled():
    dealer = scene(lay("E"), "trade-hands", pile="A")
    assert after(dealer, TradeHands(1), Pass(), Pass()).reason is Ending.CARDS
    assert (dealer.game.discards, pile(dealer)) == (("trade-hands",), [])


def test_when_every_player_has_passed_on_an_empty_pile_the_longest_chain_wins():
    dealer = scene(lay("E E A A A F"), "", "", "")
    assert after(dealer, Pass(), Pass()) == AwaitMove(2)
    assert after(dealer, Pass()) == Over((1,), Ending.CARDS)


def test_an_empty_pile_alone_ends_nothing_and_the_passes_must_be_in_a_row():
    dealer = scene(lay("E"), "F", "E|F")
    assert after(dealer, Pass(), Place("E|F", (1, 0)), Place("F", (2, 0)), Pass()) == AwaitMove(0)
    assert after(dealer, Pass()) == Over((0,), Ending.CARDS)


def test_only_a_pass_that_leaves_the_pile_empty_counts():
    dealer = scene(lay("E"), "", "", pile="W")
    # The second player draws the last card, and so makes the first pass that counts.
    assert after(dealer, Pass(), Pass()) == AwaitMove(0)
    assert after(dealer, Pass()) == Over((0,), Ending.CARDS)


@pytest.mark.parametrize(("row", "winners"), [("E E A F F", (0, 2)), ("S", (0, 1, 2))])
def test_equal_chains_share_the_win_when_the_cards_run_out(row, winners):
    dealer = scene(lay(row), "", "", "")
    assert after(dealer, Pass(), Pass(), Pass()) == Over(winners, Ending.CARDS)


def test_a_spares_longer_chain_does_not_count_when_the_cards_run_out():
    assert after(scene(lay("A" + " S" * 8)), Pass(), Pass()) == Over((1,), Ending.CARDS)


@pytest.mark.parametrize("chain", [3, 8, 12])
def test_a_table_can_change_the_chain_length_that_wins(chain):
    dealer = scene(lay("E " * (chain - 2)), "E", "E", chain=chain)
    assert after(dealer, Place("E", (-1, 0))) == AwaitMove(1)
    assert after(dealer, Place("E", (-2, 0))) == Over((0,), Ending.CHAIN)


@pytest.mark.parametrize("chain", [2, 13, 7.0, "7", True])
def test_the_chain_length_is_from_3_to_12(chain):
    with refused(MoveError.BAD_CHAIN, least=3, most=12):
        rule_set(chain=chain)


@pytest.mark.parametrize(
    ("row", "move", "drawn"),
    [
        pytest.param("E-A E-A", MoveCard((1, 0), "E-A", (-1, 0)), "F", id="two elements"),
        pytest.param("E-A E-A", MoveCard((1, 0), "A-E", (0, 1)), "", id="one element"),
        pytest.param("* E-A", MoveCard((1, 0), "A-E", (1, 0)), "F", id="turned in place"),
        pytest.param("E-A *", MoveCard((1, 0), "*", (-1, 0)), "", id="the wild"),
        pytest.param("E-A", MoveCard((0, 0), "A-E", (0, 0)), "", id="the only card"),
    ],
)
def test_a_table_can_let_move_earn_a_bonus(row, move, drawn):
    dealer = scene(lay(row), "move", pile="F W S", move_bonus=True)
    dealer.play(move)
    assert hands(dealer)[0] == drawn
