import json

import pytest

from aquarius_lan.engine.rules import RULE_SETS


def test_the_same_seed_gives_the_same_games(command):
    line = ("simulate", "--bots", "easy,Normal,easy", "--games", 4, "--seed", 5, "--rules", "kids")
    traced = command(*line, "--trace")
    assert traced == command(*line, "--trace", "--json")
    games = [json.loads(text) for text in traced[1].splitlines()]
    summary = json.loads(command(*line, "--json")[1])
    assert list(summary) == ["games", "moves", "seconds", "wins"]
    assert summary["moves"] == sum(len(game["turns"]) for game in games)
    assert [game["rules"] for game in games] == ["kids"] * 4
    assert f"normal-2: won {round(summary['wins'][1], 2):g} of 4" in command(*line)[1]


@pytest.mark.parametrize("name", RULE_SETS)
def test_the_rules_tell_only_what_is_in_the_deck(command, name):
    text = " ".join(command("rules", name)[1].split())
    for part, holders in {
        "Rotate Goals:": ["rulebook"],
        "Shuffle Goals:": ["arena", "first"],
        "The wild fits": ["rulebook", "arena"],
        "played as any of these actions": ["arena"],
        "Looney Labs": RULE_SETS,
    }.items():
        assert (part in text) == (name in holders)


def test_doctor_ends_with_what_to_try(command):
    code, text, errors = command("doctor")
    assert code in (0, 1) and errors == ""
    facts, advice = text.split("What to try\n")
    assert "127.0.0.1" in facts and "Terminal" in facts
    for cause in ("firewall was not tested", "mobile data", "keeps its clients apart"):
        assert cause in facts
    assert "--interface" in advice
