"""A dormant seat is skipped, draws nothing and cannot win, but its cards stay in play."""

import pytest

from aquarius_lan.engine.moves import Pass, Place, ShuffleHands, TradeGoals, TradeHands
from aquarius_lan.engine.refusal import MoveError
from aquarius_lan.engine.waits import AwaitMove, AwaitReturn, Ending, Over
from tests.engine.kit import assert_refuses, goals, hands, lay, pile, refused, scene


def test_a_dormant_seat_is_skipped_and_draws_nothing():
    dealer = scene(lay("E"), "A", "F", "W", pile="S A")
    dealer.game.sleep(1)
    assert dealer.game.waiting == AwaitMove(0)
    dealer.play(Pass())
    assert (dealer.game.waiting, hands(dealer)) == (AwaitMove(2), ["A", "F", "W S"])


def test_a_seat_that_goes_dormant_in_its_turn_keeps_the_card_that_it_drew():
    dealer = scene(lay("E"), "A", "F", "W", pile="S A")
    dealer.play(Pass())
    dealer.game.sleep(1)
    assert (dealer.game.waiting, hands(dealer)) == (AwaitMove(2), ["A", "F S", "W A"])
    assert dealer.game.number == 2


def test_it_does_not_draw_again_until_it_has_had_that_turn():
    dealer = scene(lay("E"), "A", "F", pile="S A W F")
    dealer.play(Pass())
    dealer.game.sleep(1)
    dealer.game.wake(1)
    dealer.play(Pass())
    assert (dealer.game.waiting, hands(dealer)) == (AwaitMove(1), ["A A", "F S"])
    dealer.play(Pass())
    dealer.play(Pass())
    assert hands(dealer) == ["A A W", "F S F"]


def test_a_seat_that_wakes_waits_for_its_next_turn():
    dealer = scene(lay("E"), pile="A A A")
    dealer.game.sleep(0)
    dealer.game.wake(0)
    assert dealer.game.waiting == AwaitMove(1)
    dealer.play(Pass())
    assert dealer.game.waiting == AwaitMove(0)


def test_the_last_seat_awake_takes_turn_after_turn():
    dealer = scene(lay("E"), pile="A F W")
    dealer.game.sleep(1)
    dealer.play(Pass())
    dealer.play(Pass())
    assert hands(dealer) == ["A F", ""]


def test_with_every_seat_dormant_the_game_waits_and_nobody_draws_twice():
    dealer = scene(lay("E"), "E", pile="A F")
    dealer.game.sleep(1)
    dealer.game.sleep(0)
    assert dealer.game.waiting == AwaitReturn()
    assert_refuses(dealer, Place("E", (1, 0)), MoveError.NOT_NOW)
    dealer.game.wake(0)
    assert (dealer.game.waiting, pile(dealer)) == (AwaitMove(0), ["A", "F"])


@pytest.mark.parametrize(
    ("move", "held", "ring"),
    [
        (TradeHands(1), ["A F W", ""], "EAFWS"),
        (ShuffleHands(), ["W A", "F"], "EAFWS"),
        (TradeGoals(1), ["", "A F W"], "AEFWS"),
    ],
)
def test_a_dormant_seats_cards_are_open_to_trades_and_shuffles(move, held, ring):
    dealer = scene(lay("E"), move.action.value, "A F W")
    dealer.game.sleep(1)
    dealer.play(move)
    assert (hands(dealer), goals(dealer)) == (held, ring)


def asleep_on_a_chain():
    dealer = scene(lay("A " * 6), "A trade-goals", "", "")
    dealer.game.sleep(1)
    dealer.play(Place("A", (6, 0)))
    return dealer


def test_a_dormant_seat_cannot_win_by_a_chain():
    assert asleep_on_a_chain().game.waiting == AwaitMove(2)


def test_a_seat_that_wakes_to_its_chain_wins_at_once():
    dealer = asleep_on_a_chain()
    dealer.game.wake(1)
    dealer.settle()
    assert dealer.game.waiting == Over((1,), Ending.CHAIN)


def test_a_dormant_seats_chain_wins_for_whoever_takes_the_goal():
    dealer = asleep_on_a_chain()
    dealer.play(Pass())
    dealer.play(TradeGoals(1))
    assert dealer.game.waiting == Over((0,), Ending.CHAIN)


def test_the_cards_run_out_without_a_dormant_seats_pass_and_it_cannot_win():
    dealer = scene(lay("E A A A F F"), "", "A", "")
    dealer.game.sleep(1)
    dealer.play(Pass())
    dealer.play(Pass())
    assert dealer.game.waiting == Over((2,), Ending.CARDS)


def test_the_game_ends_when_the_only_seat_yet_to_pass_goes_dormant():
    dealer = scene(lay("E A A"), "", "A")
    dealer.play(Pass())
    dealer.game.sleep(1)
    dealer.settle()
    assert dealer.game.waiting == Over((0,), Ending.CARDS)


def test_going_dormant_after_the_end_changes_no_result():
    dealer = scene(lay("E " * 6), "E")
    dealer.play(Place("E", (6, 0)))
    dealer.game.sleep(0)
    assert dealer.game.waiting == Over((0,), Ending.CHAIN)


@pytest.mark.parametrize("seat", [-1, 2])
def test_only_a_seat_at_the_table_sleeps_or_wakes(seat):
    game = scene(lay("E")).game
    for change in (game.sleep, game.wake):
        with refused(MoveError.NO_SUCH_SEAT, seat=seat):
            change(seat)
    assert not game.dormant
