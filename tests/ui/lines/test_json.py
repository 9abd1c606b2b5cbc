"""The real program, driven as an outside bot would drive it."""

import json
import os
import secrets
import signal
import subprocess

import pytest

from tests.ui.kit import PATIENCE, PROGRAM, run

SOLO = ("play", "--solo", "--json", "--rules", "kids", "--name", "Ann")
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and files")


def mine(event):
    return event["event"] != "turn" or "legal" in event


def test_a_whole_game_by_hand_has_every_field(talk, command):
    program = talk("play", "--solo", "--json", "--rules", "arena", "--name", "Ann", "--hair", 9)
    assert {"name", "players", "host", "address"} <= program.event("lobby").keys()
    start = program.event("start")
    assert (start["rules"], start["players"], start["host"]) == ("arena", ["Ann", "Comet"], "Ann")
    assert "Ann" in start["you"] and start["table"][0]["at"] == [0, 0]

    turn = program.event("turn")
    assert (turn["number"], turn["player"], len(turn["hand"])) == (1, "Ann", 4)
    for line in "nonsense", "{", {"do": "zap", "at": [9, 9]}, "x" * 200_000:
        program.type(line)
        assert len(program.event("error")["message"]) < 200
    for line, code in [
        ("nonsense", "unknown_command"),
        ({"do": "fly"}, "unknown_move"),
        ("trade", "unfinished_move"),
        ("resume", "not_paused"),
        ("give Zed", "nobody_asks"),
    ]:
        program.type(line)
        assert program.event("error")["code"] == code
    program.type("say Hello\x1b[2J")
    assert program.event("chat")["text"] == "Hello"
    program.type("hint")
    assert program.event("hint")["move"] in turn["legal"]
    program.type("goal")
    assert program.event("answer")["message"].startswith("Your goal is")
    program.type("pause")
    assert program.event("paused")["reason"] == "break"
    program.type("resume")
    program.event("resumed")

    while turn["event"] == "turn":
        assert len({json.dumps(move) for move in turn["legal"]}) == len(turn["legal"])
        program.type(turn["legal"][-1])
        moved = program.event("move", "error")
        assert (moved["number"], moved["move"]) == (turn["number"], turn["legal"][-1])
        turn = program.event("turn", "end", having=mine)
    verdict = program.event("verdict")
    assert (verdict["verdict"], verdict["game"]) == ("VERIFIED", start["game"])
    assert verdict["winners"] == turn["winners"]
    assert program.exit_code() == 0

    events = [json.loads(line) for line in program.heard]
    assert all(isinstance(event["time"], float) for event in events)
    assert not any("hand" in event for event in events if event.get("player") == "Comet")
    replay = json.loads(command("replay", verdict["record"], "--json")[1])
    moves = [event["move"] for event in events if event["event"] == "move"]
    assert [turn["move"] for turn in replay["turns"]] == moves
    told = [event | {"time": 0} for event in events if event["event"] in ("played", "move")]
    assert told[::2] == [event | {"event": "played"} for event in told[1::2]]
    assert len(told) == 2 * len(moves)


def test_the_end_of_input_leaves_a_game_that_the_same_command_resumes(talk):
    first = talk(*SOLO, "--hair", 9)
    start, turn = first.event("start"), first.event("turn", having=mine)
    first.type(turn["legal"][0])
    first.process.stdin.close()
    assert first.event("move")["move"] == turn["legal"][0]
    assert first.exit_code() == 0

    # The name is remembered, too.
    again = talk(*SOLO[:-2], "--hair", 9)
    assert again.event("start")["game"] == start["game"]
    later = again.event("turn", having=mine)
    assert (later["number"], later["goal"]) == (3, turn["goal"])
    again.type("quit")
    assert again.exit_code() == 0
    assert talk(*SOLO, "--new").event("start")["game"] != start["game"]


@posix
def test_with_auto_a_closed_input_means_nothing():
    line = [*PROGRAM, *SOLO, "--auto", "easy"]
    done = subprocess.run(["sh", "-c", '"$@" <&-', "sh", *line], capture_output=True, check=True)
    events = [json.loads(text) for text in done.stdout.splitlines()]
    assert events[-1]["verdict"] == "VERIFIED"
    assert not any("hand" in event for event in events)


@posix
def test_ctrl_c_exits_with_130(talk):
    # A shell starts background jobs deaf to Ctrl-C, and this test may be in one.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    program = talk(*SOLO)
    signal.signal(signal.SIGINT, before)
    program.event("turn", having=mine)
    program.process.send_signal(signal.SIGINT)
    assert program.exit_code() == 130


def test_a_game_whose_reader_has_gone_ends_quietly():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, *SOLO], **pipes) as process:
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")


def test_a_reader_that_is_slow_stops_nobody(talk):
    table = ("play", "--json", "--table", secrets.token_hex(4), "--players", "2", "--auto", "easy")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, *table, "--rules", "kids", "--name", "Slow"], **pipes) as slow:
        try:
            slow.stdin.write(b"help\n" * 200)  # Far more output than a pipe holds.
            slow.stdin.flush()
            assert talk(*table, "--name", "Bo").event("verdict")["verdict"] == "VERIFIED"
            assert b'"VERIFIED"' in slow.communicate(timeout=PATIENCE)[0]
        finally:
            slow.kill()


def test_a_table_is_listed_joined_and_watched(talk, command):
    name = secrets.token_hex(4)
    host = talk("play", "--json", "--table", name, "--name", "Ann", "--rules", "kids")
    address = host.event("lobby", having=lambda event: event["address"])["address"]
    for _attempt in range(20):
        listed = [t for t in json.loads(command("list", "--json")[1]) if t["name"] == name]
        if listed:
            break
    assert listed == [{"name": name, "players": ["Ann"], "rules": "kids", "state": "open"}]

    watcher = talk("watch", name, "--json", "--name", "Wren")
    watcher.event("lobby", having=lambda event: event["players"] == ["Ann"])
    guest = talk("--json", "--join", address, "--name", "Bo", "--auto", "easy", "--players", 2)
    host.event("lobby", having=lambda event: event["ready"] == ["Bo"])
    host.type("READY\r")
    game = host.event("start")["game"]
    assert watcher.event("start")["you"] == []
    while (turn := host.event("turn", "end", having=mine))["event"] == "turn":
        host.type(turn["legal"][0])
    for program in host, guest, watcher:
        verdict = program.event("verdict")
        assert (verdict["verdict"], verdict["game"], program.exit_code()) == ("VERIFIED", game, 0)
    assert not any("hand" in json.loads(line) for line in watcher.heard)


def test_a_wrong_password_is_told_so(talk):
    table = ("play", "--json", "--table", secrets.token_hex(4), "--auto", "easy")
    host = talk(*table, "--password", "right")
    address = host.event("lobby", having=lambda event: event["address"])["address"]
    done = run(*table, "--password", "wrong", "--join", address, "--name", "Eve")
    assert done.returncode == 1 and done.stderr.startswith(b"Wrong password")
