"""Whole games between real processes that are told nothing but the table's name."""

import json

import pytest

from aquarius_lan.engine.rules import RULE_SETS
from tests.lan.kit import QUICK, verified


def test_five_laptops_started_in_one_instant_finish_one_verified_game(party_of):
    party = party_of(5)
    players = party.seat(5, "--auto", "normal")
    game = verified(players)
    assert [player.process.wait() for player in players] == [0] * 5
    records = [player.wait("verdict")["record"] for player in players]
    assert party.run(0, "verify", *records, "--expect", game).returncode == 0


@pytest.mark.parametrize(
    ("count", "rules"),
    [*((2, rules) for rules in RULE_SETS), pytest.param(3, "first", marks=pytest.mark.extended)],
)
def test_two_and_three_laptops_play_every_rule_set(party_of, count, rules):
    players = party_of(count).seat(count, "--auto", "normal", "--rules", rules)
    verified(players)
    assert {player.wait("start")["rules"] for player in players} == {rules}


def test_tables_keep_apart_and_only_those_that_answer_are_listed(party_of):
    party = party_of(4)
    names = [party.table, party.table.upper(), f"{party.table} 2", f"{party.table} 3"]
    players = [
        party.start(
            at, "play", "--json", "--table", name, "--name", "Ada", "--players", "2", *QUICK[2:]
        )
        for at, name in enumerate(names)
    ]
    # Two players with one name are told apart.
    seated = players[0].wait("start")["players"]
    assert len(set(seated)) == 2 and "Ada" in seated
    players[2].wait("lobby")
    players[3].wait("lobby")
    players[3].kill()
    tables = json.loads(party.run(3, "list", "--json", "--wait", "2").stdout)
    ours = [t for t in tables if t["name"].lower().startswith(party.table)]
    assert {(t["name"].lower(), len(t["players"]), t["state"]) for t in ours} == {
        (party.table, 2, "playing"),
        (names[2], 1, "open"),
    }
