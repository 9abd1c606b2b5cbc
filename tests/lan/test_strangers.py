"""Private tables, and strangers at open ones."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from harness.players import advance, megabytes
from tests.lan.kit import LONG, finish, needs_namespaces, needs_proc, under_way


@pytest.mark.extended
def test_a_wrong_password_is_told_so_and_sees_nothing(party_of):
    party = party_of(3)
    players = under_way(party, 2, "--password", "open sesame")
    play = ["play", "--table", party.table, "--json", "--auto", "easy", "--name", "Eve"]
    wrong = party.run(2, *play, "--password", "open barley")
    listed = party.run(2, "list", "--json")
    assert wrong.returncode and "password" in wrong.stderr
    assert party.table in listed.stdout
    shown = [json.loads(line) for line in wrong.stdout.splitlines()]
    assert {name for event in shown for name in event["players"]} <= {"Eve"}
    assert [t["players"] for t in json.loads(listed.stdout) if t["name"] == party.table] == [[]]
    finish(players)


def test_players_remove_a_stranger_from_an_open_lobby(party_of):
    party = party_of(3)
    ada, tobin = party.play(0), party.play(1)
    ada.wait("lobby", lambda lobby: len(lobby["players"]) == 2)
    eve = party.play(2, name="Eve")
    for player in eve, tobin, ada:
        seated = player.wait("lobby", lambda lobby: len(lobby["players"]) == 3)
    tobin.type("remove Eve")
    ada.wait("lobby", lambda lobby: "Eve" not in lobby["players"], since=seated["time"])
    assert eve.process.wait(60) and eve.errors


@needs_namespaces
@needs_proc
@pytest.mark.extended
def test_a_game_goes_on_in_flat_memory_while_a_stranger_passes_every_limit(party_of):
    party = party_of(3)
    players = party.seat(2, *LONG)
    advance(players, 2)
    address = players[0].all("lobby")[-1]["address"]
    before = megabytes(players[0].process.pid, "VmHWM")
    script = Path(__file__).with_name("stranger.py")
    command = [*party.lan[2].enter, sys.executable, script, address, party.table]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as stranger:
        steps = []
        for step in stranger.stdout:
            steps.append(step.strip())
            advance(players, 2)
    assert stranger.returncode == 0 and len(steps) == 6
    assert megabytes(players[0].process.pid, "VmHWM") - before < 20
    finish(players)
