"""The terms that every screen must obey, through the real program."""

import secrets


def test_a_game_without_hints_says_so_and_gives_none(talk):
    program = talk("play", "--table", secrets.token_hex(4), "--json", "--also", "Bo", "--no-hints")
    assert program.event("lobby")["hints"] is False
    program.type("hints on")
    while not program.event("lobby")["hints"]:
        pass
    for line in "hints off", "ready":
        program.type(line)
    assert program.event("start")["hints"] is False
    program.event("turn")
    program.type("hint")
    assert program.event("error")["code"] == "hints_off"


def test_the_clock_can_be_set_during_a_game_and_then_moves_for_a_slow_player(talk):
    program = talk("play", "--solo", "--json", "--also", "Bo")
    assert program.event("start")["clock"] is None
    program.type("clock 2")
    program.event("notice", having=lambda notice: notice["code"] == "clock_changed")
    assert program.event("move")["by"] == "clock"
