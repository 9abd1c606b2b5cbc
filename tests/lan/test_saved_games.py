"""Returning to a game that an earlier release left unfinished, and to a watcher's new seat."""

import shutil
from pathlib import Path

import pytest

from tests.lan.kit import finish, needs_namespaces, own_turn, under_way

pytestmark = needs_namespaces


@pytest.mark.parametrize(
    ("version", "to_play", "hand", "game"),
    [
        (1, 0, ["F-S", "E|A", "A", "F"], "cc1db47f5a85e3c3"),
        (2, 1, ["F|S", "E-S", "F-S", "S"], "1bfbb604bfdc9e7c"),
    ],
)
def test_a_game_that_an_earlier_release_left_unfinished_is_finished(
    party_of, version, to_play, hand, game
):
    """Each sample has two homes, as that release left them when it was killed at turn 5."""
    party, sample = party_of(2), Path(__file__).with_name(f"left-by-version-{version}")
    for at, name in enumerate(["Ada", "Tobin"]):
        shutil.copytree(sample / name, party.folder / f"home{at}")
    players = party.seat(2)
    turn = own_turn(players[to_play])
    assert (turn["number"], turn["hand"]) == (5, hand)
    assert finish(players).startswith(game)


def test_a_watcher_who_took_a_place_returns_to_it_with_the_same_command(party_of):
    party = party_of(3)
    players = under_way(party, 2, "--rules", "kids")
    other, leaver = sorted(players, key=lambda player: "legal" in player.turn)
    hand = leaver.turn["hand"]
    mira = party.start(2, "watch", party.table, "--json", "--name", "Mira")
    leaver.wait("notice", code="watcher_came")
    leaver.type("leave mira")
    assert leaver.process.wait(60) == 0
    assert not list(leaver.home.glob("unfinished/[0-9a-f]*"))
    for player in mira, other:
        player.kill()
    for player in mira, other:
        player.start()
    assert own_turn(mira)["hand"] == hand
    finish([mira, other])
