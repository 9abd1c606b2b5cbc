"""Whole games in the real program: the lobby, company, the end, the replay and the tutorial."""

import re
import secrets

import pytest
from wcwidth import wcswidth

from aquarius_lan.ui.tutorial.lessons import LESSONS
from harness.terminal import CTRL_R, END, ENTER, ESCAPE, F2, F3, HOME, LEFT, RIGHT, TAB
from tests.ui.console.kit import SOLO, over, take_turn, typed
from tests.ui.kit import SAMPLE


@pytest.fixture
def sit(terminal):
    """Seats a player at a table of this test's own."""
    table = secrets.token_hex(4)

    def start(name, *flags, **options):
        return terminal("play", "--table", table, "--name", name, "--pace", "0", *flags, **options)

    start.table = table
    return start


def play_out(*screens):
    def due():
        return [screen for screen in screens if "YOUR TURN" in screen.lines[0]]

    while True:
        screens[0].until(lambda: due() or all(map(over, screens)))
        if all(map(over, screens)):
            return
        for screen in due():
            take_turn(screen)


def game_id(screen):
    return re.search("[0-9a-f]{16}", screen.lines[0])[0]


def test_two_friends_play_a_game_and_a_rematch_with_a_latecomer(sit, size):
    ada, bo = sit("Ada", "--chain", "4", size=size), sit("Bo", size=size)
    for screen in ada, bo:
        screen.see("Ada", "Bo", "of 4 wins")
    for screen in ada, bo:
        screen.send(ENTER)
    ada.see("Chains")
    late = sit("Cy", size=size)
    late.see("watching", "Chains")
    assert "Your hand" not in late.text and "Your goal" not in late.text
    first = game_id(ada)
    play_out(ada, bo, late)
    for screen in ada, bo, late:
        screen.see("The game was fair", "Goal: ", "Rematch")
    bo.send(F3)
    bo.see("Each seed matches", "Record: ")
    bo.send(ESCAPE)
    bo.lose("Each seed matches")
    ada.see("Score: ")
    ada.send(ESCAPE)
    ada.until(lambda: ada.text.count("not ready") == 3)
    for screen in ada, bo, late:
        screen.enter("rematch")
    late.see("Your hand")
    assert game_id(late) != first


def test_the_lobby_needs_no_flags(sit, size):
    screen = sit("Ada", size=size)
    screen.see("Hard bot", "more options")
    assert "Chain of 6" not in screen.text
    screen.click(*screen.find("more options"))
    screen.see("Chain of 6")
    for button, result in [
        ("Hard bot", "Zenith"),
        ("( ) Children's game", "(x) Children's game"),
        ("Chain of 6", "of 5"),
    ]:
        screen.click_again(*screen.find(button))
        screen.see(result)
    screen.click(*screen.find("Hair…"))
    screen.see("> hair")
    screen.send("42" + ENTER)
    screen.see("hair 42 cm")
    screen.click(*screen.find("Remove"))
    screen.lose("Zenith")
    screen.enter("name Žofie Nová")
    screen.enter("bot easy")
    screen.see("Žofie Nová", "Bubble", "(o.o) Easy bot")
    typed(screen, TAB, "ready")
    screen.send(ENTER)
    screen.see("YOUR TURN", "Chains, 6 wins")
    screen.send(ESCAPE)
    screen.lose("Your goal is")
    screen.send("\x03")
    screen.see("Leave…", "quit: End the program", "You are out of this game")
    typed(screen, TAB, "sit out")
    screen.click(*screen.find("resign: Resign"))
    screen.see("> resign")
    screen.send(ENTER)
    screen.see("Bubble wins", "Bubble (easy) suits you")


def test_the_picker_lists_tables_and_takes_the_start_of_a_name(sit, terminal):
    ada = sit("Ada")
    ada.see("LOBBY")
    bo = terminal("--name", "Bo")
    bo.see(f"{sit.table} ", "rulebook: Ada")
    typed(bo, sit.table[:6] + TAB, sit.table)
    bo.send(ENTER)
    ada.see("Bo ")


def test_enter_in_the_picker_returns_to_an_unfinished_game(sit, terminal):
    ada, bo = sit("Ada", "--players", "2"), sit("Bo", "--players", "2")
    ada.see("Chains")
    bo.see("Chains")
    bo.child.close(force=True)
    ada.see("PAUSED", "Missing: Bo")
    again = terminal("--name", "Bo")
    again.see(f'return to your game at "{sit.table}"')
    again.send(ENTER)
    again.see("Your hand", game_id(ada))
    ada.see("The game goes on")


def test_names_line_up_and_escape_codes_never_reach_the_terminal(sit, talk):
    ada = sit("Ada", "--players", "4", "--also", "王小明", "--also", "Оля 🌊")
    name = "Eve\x1b[2J\x1b]0;owned\x07\u202e"
    eve = talk("play", "--table", sit.table, "--json", "--players", "4", "--name", name)
    ada.see("Chains")
    eve.type("say \x1b[41m<b>red</b>\x9b2J")
    ada.see("<b>red</b>", "Chains")
    assert not re.search(rb"\x1b\[41m|\x1b\]0;owned|\xc2\x9b|\xe2\x80\xae", ada.output)
    rows = [line for line in ada.lines[2:6] if re.search(" [34] (you|ok) *$", line)]
    assert len(rows) == 4
    assert len({wcswidth(re.match("(.*) [34] ", row)[1]) for row in rows}) == 1


def test_people_who_share_a_laptop_see_no_hand_until_they_take_it(terminal):
    screen = terminal(*SOLO, "--also", "Bo", "--rules", "kids")
    for name in "Ada", "Bo":
        screen.see(f"Pass the laptop to {name}", f"{name}, press Enter")
        hand = "".join(line[64:] for line in screen.lines[12:20])
        assert hand.count("?") == 4 and not re.search(r"\b[EAFWS]\b", hand)
        screen.send(ENTER)
        screen.see("Your goal is")
        screen.enter("hint")
        screen.see("Hint:")
        screen.send(ENTER + ENTER)


def test_a_shared_hand_and_its_goal_are_covered_once_their_owner_has_moved(terminal):
    screen = terminal(*SOLO, "--also", "Bo", "--bots", "1", "--rules", "kids", "--pace", "60")
    while "Turn: Comet" not in screen.lines[0]:
        screen.see("press Enter")
        screen.send(ENTER)
        screen.see("Your goal is")
        take_turn(screen)
        screen.until(lambda: "Turn: Comet" in screen.lines[0] or "press Enter" in screen.text)
    screen.send(F2)
    screen.see("The cards are covered")
    hand = "".join(line[64:] for line in screen.lines[12:20])
    assert "Your goal" not in screen.text and not re.search(r"\b[EAFWS]\b", hand)


def test_a_spectator_sees_the_table_and_can_only_talk(sit, terminal):
    ada = sit("Ada", "--bots", "1", "--players", "2", "--hair", "9")
    ada.see("YOUR TURN")
    watcher = terminal("watch", sit.table, "--name", "Wren")
    watcher.see("watching", "Turn: Ada")
    watcher.enter("1 m50")
    watcher.see("You are watching this game")
    watcher.enter("say good luck")
    ada.see("<Wren> good luck")


def test_the_end_offers_replay_and_export(terminal, tmp_path):
    screen = terminal(*SOLO, "--auto", "normal", "--chain", "4")
    screen.see("VERIFIED", "★", "Export")
    screen.click(*screen.find("Replay"))
    screen.see("REPLAY", "turn 0 of")
    screen.send(ESCAPE)
    screen.see("VERIFIED")
    screen.enter(f"export {tmp_path}/g.html")
    screen.see("saved as")
    screen.send(F3)
    screen.see("Record: ")
    game = re.search("[0-9a-f]{16}", screen.text)
    assert game[0] in (tmp_path / "g.html").read_text()
    screen.enter("quit")
    assert screen.wait() == 0
    assert "The game was fair" in screen.text


def test_a_replay_goes_forwards_and_back_with_all_cards_open(terminal, size):
    screen = terminal("replay", SAMPLE, size=size)
    screen.see("turn 0 of", "Spares")
    start = screen.lines[:-3]
    screen.send(RIGHT * 3 + LEFT)
    screen.see("turn 2 of", "Turn 2: ")
    screen.send(END)
    screen.see("★")
    screen.send(HOME)
    screen.see("turn 0 of")
    assert screen.lines[:-3] == start
    screen.send(ESCAPE)
    assert screen.wait() == 0


def test_the_tutorial_can_be_finished_by_doing_what_it_says(terminal):
    screen = terminal("tutorial")
    keys = {1: "4" + TAB * 2, 2: "4 m49" + CTRL_R}
    for number, lesson in enumerate(LESSONS, 1):
        screen.see(f"{lesson.title} ─", f" {number}/{len(LESSONS)}", "YOUR TURN")
        if number in keys:
            screen.send(keys[number] + ENTER)
        else:
            screen.enter("hint")
            screen.until(lambda: re.search('Type "(.*)" and', "".join(screen.lines[-3:])))
            screen.enter(re.search('Type "(.*)" and', "".join(screen.lines[-3:]))[1])
    screen.see("That is all of it")
    screen.send(ENTER)
    assert screen.wait() == 0


@pytest.mark.parametrize(
    ("variables", "turn"),
    [
        ({"LANGUAGE": "cs"}, "Hráči"),
        ({"LANGUAGE": "", "LC_ALL": "", "LANG": "uk_UA.UTF-8", "PYTHONUTF8": "1"}, "Гравці"),
    ],
)
def test_the_screen_follows_the_language_and_commands_stay_english(terminal, variables, turn):
    screen = terminal(*SOLO, env=variables)
    screen.see(turn, "F2")
    assert not re.search("Your|Players|Chains|help", screen.text)
    screen.enter("say ahoj")
    screen.see("<Ada> ahoj")
