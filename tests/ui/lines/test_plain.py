import os
import re
import secrets

import pytest

from aquarius_lan.ui.tutorial import lessons
from tests.ui.kit import PATIENCE, PROGRAM, RECORDS, run

QUICK = ("--plain", "--rules", "kids", "--chain", 3, "--pace", 0)


def play_out(program):
    """As a newcomer might: ask for the moves, and type the first one offered."""
    while "your turn" in program.line("your turn", "VERIFIED"):
        program.type("moves")
        offer = None
        while offer is None:
            offer = re.match(r"(\d+) [\w/]+: ([a-z]+\d+)", program.line(":"))
        program.type(f"{offer[1]} {offer[2]}")


def test_a_game_its_export_and_a_rematch(talk, tmp_path):
    program = talk("play", "--solo", "--name", "Ann", *QUICK)
    first = program.line("Game ")
    program.line("Your goal is")
    play_out(program)
    program.line("The record is saved")
    told = "\n".join(program.heard)
    assert "Goal: " in told and "Each shuffle" not in told
    program.type("log")
    program.line("Each shuffle is proven")
    program.type(f"export {tmp_path / 'my game.html'}")
    program.line("The page is saved")
    assert first[5:21] in (tmp_path / "my game.html").read_text(encoding="utf-8")
    program.type("replay")
    program.line("Ann holds:")
    program.type("rematch")
    assert program.line("Game ") != first
    play_out(program)
    assert sum(map(int, re.findall(r"\d+", program.line("Score:")))) >= 2
    program.type("quit")
    assert program.exit_code() == 0
    assert "\x1b" not in "".join(program.heard)


def test_a_script_from_windows_in_ascii():
    script = "\ufeffTABLE\r\n  hand \r\nhlep\r\nsay Žofie \x1b[31mahoj\r\nplayers\r\nlog"
    done = run("--solo", "--ascii", "--name", "Оля", "--pace", 0, typed=script)
    text = done.stdout.decode("ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    for part in "n50: ", 'Did you mean "help"?', "<Olya> Zofie ahoj", "The game is saved.":
        assert part in text


def test_people_who_share_a_laptop_see_nothing_until_they_have_it(talk):
    program = talk("play", "--solo", "--name", "Ann", "--also", "Bo", "--plain")
    player = re.search(r"to (\w+),", program.line("Pass the laptop"))[1]
    for line in "hand", "goal", "hint", "1 p50":
        program.type(line)
        program.line(f"Pass the laptop to {player}")
    assert not any("Your" in line for line in program.heard)
    program.type("")
    program.line("Your goal is")
    program.line(f"your turn, {player}")


def test_the_lobby_needs_no_flags(talk):
    name = secrets.token_hex(4)
    program = talk("--plain", "--pace", 0)
    program.line("Press Enter")
    program.type(name)
    program.line(f'Table "{name}"')
    for line, shown in [
        ("ready", "A game takes two players"),
        ("name Ann Lee", "Ann Lee (you"),
        ("hair 40", "hair 40 cm"),
        ("bot add easy", "Bubble (bot, easy"),
        ("rules kids", "Rules: Children's game"),
        ("chain 4", "a chain of 4 wins"),
        ("ready", "Turn 1: "),
    ]:
        program.type(line)
        last = program.line(shown)
    assert "Ann Lee" in last
    assert "Ann Lee" in run("--solo", "--rules", "kids").stdout.decode()


def test_the_tutorial_can_be_followed_as_it_is_told(talk):
    program = talk("tutorial")
    for number in range(1, len(lessons.LESSONS) + 1):
        program.line(f"Lesson {number} of")
        program.type(re.search(r'Type "([^"]+)" and press', program.line("and press Enter"))[1])
    program.line("Learner wins!")
    assert program.exit_code() == 0


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_dumb_terminal_steps_through_a_replay():
    import pexpect

    arguments = [*PROGRAM[1:], "replay", str(next((RECORDS / "cheats").glob("VERIFIED-*")))]
    child = pexpect.spawn(
        PROGRAM[0], arguments, env=os.environ | {"TERM": "dumb"}, timeout=PATIENCE
    )
    child.expect("Enter: next turn")
    for line, shown in ("", "Turn 1:"), ("3", "Turn 3:"), ("b", "Turn 2:"), ("table", "holds:"):
        child.sendline(line)
        child.expect(shown)
    child.sendline("quit")
    child.expect(pexpect.EOF)
    assert child.wait() == 0


@pytest.mark.parametrize("blank_lines", range(6))
def test_quit_ends_the_program_wherever_the_input_then_ends(blank_lines):
    assert run("tutorial", "--plain", typed="4 m50\nquit\n" + "\n" * blank_lines).returncode == 0


def test_two_losses_suggest_a_weaker_bot_and_one_line_plays_it(talk):
    program = talk("play", "--solo", "--plain", "--name", "Ann", "--rules", "kids", "--pace", 0)
    for advice, answer in ("Comet (normal) suits", "rematch"), ("Try Luna", "rematch casual"):
        program.line("Your goal is")
        program.type("resign")
        assert advice in program.line("Lately you have won 0 of")
        program.type(answer)
    began = program.line("Game ")
    assert "Luna" in began and "Comet" not in began
