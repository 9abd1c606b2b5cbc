"""One score on every screen, between real processes."""

import json
import subprocess
import sys

import pytest

from tests.lan.kit import QUICK, verified

pytestmark = pytest.mark.extended


def asked(player, *words):
    command = [sys.executable, "-m", "aquarius_lan", *words, "--json"]
    environment = player.laptop.environment() | {"AQUARIUS_HOME": str(player.home)}
    return subprocess.run(command, env=environment, capture_output=True, check=True).stdout


def test_who_left_early_gets_the_result_and_a_stranger_does_not(party_of):
    party = party_of(4)
    stayers = [party.play(at, "--players", "3", *QUICK) for at in range(2)]
    leaver = party.play(2, "--players", "3")
    leaver.wait("start")
    leaver.type("quit")
    leaver.process.wait()
    assert [player.wait("verdict")["missing"] for player in stayers] == [[leaver.name]] * 2
    winners = stayers[0].wait("end")["winners"]
    score = {player.name: int(player.name in winners) for player in (*stayers, leaver)}
    assert json.loads(asked(leaver, "games"))["games"][0]["state"] == "unfinished"

    stayers[0].process.wait()
    stayers[0].start("--players", "5")
    leaver.start("--players", "5")
    members, stranger = [stayers[0], leaver], party.play(3)
    leaver.wait("notice", code="ended_meanwhile")
    for player in members:
        player.wait("lobby", score=score)
    assert len({asked(player, "standings") for player in members}) == 1
    assert stranger.wait("lobby", lambda lobby: len(lobby["players"]) == 3)["score"] == {}
    assert json.loads(asked(stranger, "games"))["games"] == []
    (game,) = json.loads(asked(leaver, "games"))["games"]
    assert (game["state"], game["winners"]) == ("finished", winners)
    assert not list((leaver.home / "unfinished").glob("[!.]*"))


def test_a_restart_keeps_the_score_until_the_night_is_won(party_of):
    players = party_of(2).seat(2, "--first-to", "2", *QUICK)
    score = {}
    while max(score.values(), default=0) < 2:
        assert [player.wait("start")["score"] for player in players] == [score] * 2
        verified(players)
        winners = players[0].wait("end")["winners"]
        score = {one.name: score.get(one.name, 0) + (one.name in winners) for one in players}
        assert [player.process.wait() for player in players] == [0, 0]
        for player in players:
            if max(score.values()) == 2:
                assert "the night" in player.wait("notice", code="night_won")["message"]
            player.start()
    assert [player.wait("start")["score"] for player in players] == [{}] * 2
