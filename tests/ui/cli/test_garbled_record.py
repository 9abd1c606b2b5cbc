"""Every command that reads records copes with one whose shuffle holds something that is no card."""

import json
from pathlib import Path

import pytest

from tests.ui.cli.kit import store_finished

GARBLED = Path(__file__).with_name("garbled.aquarius")
"""Eve's laptop made up this game, with true signatures, and abandoned it after the shuffle."""


@pytest.fixture(autouse=True)
def _stored():
    store_finished(GARBLED)


def test_games_names_the_cheat(command):
    code, output, _ = command("games")
    assert code == 0 and "Caught cheating: Eve." in output


def test_standings_give_nobody_a_win_for_it(command):
    code, output, _ = command("standings", "--json")
    players = json.loads(output)["players"]
    assert code == 0 and [(one["player"], one["won"]) for one in players] == [("Eve", 0)]
    assert "Eve" in command("standings")[1]


@pytest.mark.parametrize("name", ["verify", "replay"])
def test_verify_and_replay_name_the_cheat(command, name):
    code, output, errors = command(name)
    assert code == 1 and "CHEAT" in output + errors and "Eve" in output + errors


def test_export_writes_a_page_that_names_the_cheat(command, tmp_path):
    code, output, _ = command("export", "--output", tmp_path / "game.html")
    assert code == 0 and "CHEAT" in output
    assert "CHEAT" in (tmp_path / "game.html").read_text(encoding="utf-8")
