"""`review --json`, and the losses that are kept for the history."""

import json

import pytest

from aquarius_lan.storage import catalogue
from aquarius_lan.ui import losses
from tests.ui.cli.kit import CHEAT, store_finished
from tests.ui.kit import RECORDS

SMALL = min((RECORDS / "cheats").glob("VERIFIED-*"))


def test_it_judges_every_turn_of_the_latest_game(command):
    store_finished(SMALL)
    code, text, errors = command("review", "--json")
    review, game = json.loads(text), json.loads(command("replay", "--json")[1])
    assert (code, errors, review["players"]) == (0, "", game["players"])
    assert [turn["move"] for turn in review["turns"]] == [turn["move"] for turn in game["turns"]]
    last = review["turns"][-1]
    assert list(last) == ["number", "player", "move", "chances", "loss", "better"]
    won = [name in game["winners"] for name in game["players"]]
    assert last["chances"] == [share / sum(won) for share in won]


def test_a_false_pass_is_judged_with_a_warning(command):
    code, text, errors = command("review", CHEAT, "--json")
    assert code == 0 and errors.startswith("CHEAT")
    assert {"do": "pass"} in [turn["move"] for turn in json.loads(text)["turns"]]


def test_the_losses_of_a_stored_game_are_worked_out_once(command, monkeypatch):
    store_finished(SMALL)
    review, games = json.loads(command("review", "--json")[1]), catalogue.games()
    assert losses.known_losses(games) == [None]
    [found] = losses.losses(games, lambda _done: None)
    own = [turn["loss"] for turn in review["turns"] if turn["player"] == found.players[0]]
    assert found.per_move(0) == pytest.approx(sum(own) / len(own), abs=1e-4)
    monkeypatch.delattr(losses, "review")
    assert losses.known_losses(games) == losses.losses(games, lambda _done: None) == [found]
    games[0].path.write_bytes(b"damaged")
    assert losses.losses(catalogue.games(), lambda _done: None) == [None]
