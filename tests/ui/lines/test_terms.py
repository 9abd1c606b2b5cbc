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
