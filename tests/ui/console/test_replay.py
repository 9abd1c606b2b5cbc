"""The review, and the replay of a slip and of a cheat, in the real program."""

from harness.terminal import ENTER, ESCAPE, TAB
from tests.ui.kit import RECORDS


def test_tab_shows_a_slip_on_the_position_before_it(terminal):
    screen = terminal("replay", str(RECORDS / "sample.aquarius"))
    screen.see("Robot wins! Goal: Space", "The game was fair.", "Robot bot", "next slip")
    screen.send(TAB)
    screen.see("before turn", "That cost", "Better: ")
    screen.send(ENTER)
    screen.see("of 32")
    screen.enter("review")
    screen.see("chance to win, turn by turn")


def test_a_key_tries_the_costliest_move_again_and_escape_leads_back(terminal):
    screen = terminal("review", str(RECORDS / "sample.aquarius"))
    screen.see("Ada: chance to win", "█", "Ada lost more by", "[1] Turn 31", "It cuts Space")
    screen.send("1")
    screen.see("TRY AGAIN", "Turn 31 again", "Your goal is")
    screen.enter("zap n50")
    screen.see("Well done!")
    screen.send(ESCAPE)
    screen.see("[1] Turn 31")
    screen.send(TAB)
    screen.see("Robot won more by")
    screen.send(ESCAPE)
    assert screen.wait() == 0


def test_a_cheats_replay_opens_at_the_turn_that_stopped_the_game(terminal):
    record = RECORDS / "cheats" / "CHEAT-Tobin-card-shown-as-another.aquarius"
    screen = terminal("replay", str(record))
    screen.see("turn 5 of 5", "What was tried: play Wild at n49.", "The game stopped here.")
    screen.enter("4")
    screen.see("turn 4 of 5")
    screen.enter("quit")
    assert screen.wait() == 1
