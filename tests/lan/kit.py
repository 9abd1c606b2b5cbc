"""What the tests with real processes share."""

import sys
import time

import pytest

from harness import lan
from harness.players import PATIENCE, advance

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
needs_namespaces = pytest.mark.skipif(not lan.namespaces_allowed(), reason="needs namespaces")
needs_firewall = pytest.mark.skipif(not lan.has_firewall(), reason="needs namespaces and nft")
needs_wifi = pytest.mark.skipif(not lan.has_wifi(), reason="needs namespaces and tap devices")

QUICK = ("--auto", "normal", "--chain", "4")
"""A game that plays itself, and is soon over."""
LONG = ("--chain", "12")
"""A game that the test plays, and that no chance chain ends early."""


def under_way(party, count, *flags):
    players = party.seat(count, *LONG, *flags)
    advance(players, 2)
    return players


def verified(players, missing=()):
    """The game's id, once all have found the same game fair, and lack only these laptops."""
    verdicts = [player.wait("verdict") for player in players]
    for verdict in verdicts:
        assert verdict["verdict"] == ("PARTIAL" if missing else "VERIFIED"), verdict
        assert sorted(verdict["missing"]) == sorted(one.name for one in missing)
    assert len({(verdict["game"], *verdict["winners"]) for verdict in verdicts}) == 1
    return verdicts[0]["game"]


def finish(players, missing=()):
    for player in players:
        player.play()
    return verified(players, missing)


def own_turn(player):
    return player.wait("turn", lambda turn: "legal" in turn)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result
