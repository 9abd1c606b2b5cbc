"""Seeded games under random faults, and proof that the simulator notices a missing rule."""

from collections import Counter
from types import SimpleNamespace

import pytest

from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.protocol.game.attendance.leaving import Leaving
from aquarius_lan.net.protocol.game.consensus.election import Election
from aquarius_lan.net.protocol.game.consensus.ordering import Ordering
from aquarius_lan.net.protocol.game.consensus.recall import Recall
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.saved import Voted
from harness.simulator.invariants import Violation
from harness.simulator.storm import survive

GAMES = 20


def test_games_survive_random_faults():
    counts = sum(map(survive, range(GAMES)), Counter())
    assert counts["moves"] >= GAMES
    assert counts.keys() >= {"owners who sat out", "keys joined", "games without hints"}
    assert counts.keys() >= {"nights that went on", "new nights of a group"}


@pytest.mark.parametrize("seed", [60, 61])
def test_games_survive_with_the_real_cryptography(seed):
    assert survive(seed, real_crypto=True)["moves"]


@pytest.mark.parametrize(
    ("fault", "result"),
    [
        ("clock_vote", "clocks changed"),
        ("removed_guest", "guests removed"),
        ("taken_seat", "seats moved"),
        ("leave_with_guests", "guests carried"),
    ],
)
def test_the_storm_gets_these_entries_into_a_log(fault, result):
    assert any(survive(seed, faults=[fault])[result] for seed in range(6))


def test_a_seed_gives_the_same_run_again():
    assert survive(3) == survive(3)


def follow_any_host(self):
    index = self._ledger.state.index + 1
    cast = {(vote.term, vote.index) for vote in self._votes[self._channel.first_peer]}
    for proposals in self._proposals.values():
        for proposal in proposals:
            place = proposal.vote.term, proposal.vote.index
            if place[1] == index and place not in cast and self._ledger.check(proposal.entry):
                return Voted(*place, proposal.entry)
    return None


def owe_the_next_card_too(self, peer, owed=Match.owed):
    return owed(self, peer) | frozenset(self.game.pile[:1] if self.game else ())


def bequeath_unsettled(self, settled, step=Leaving.step):
    if self._channel.parted_at:
        step(self, SimpleNamespace(index=self._channel.parted_at, roster=self._channel.roster))


SABOTAGE = {
    "a vote is not saved": (Ordering, "_save_vote", lambda self, voted: None, "voted twice"),
    "a promise is not saved": (
        Election,
        "_promise",
        lambda self, promised: setattr(self, "_promised", promised),
        "promise was broken|voted twice",
    ),
    "votes go to any term": (Ordering, "_proposed", follow_any_host, "promise was broken"),
    "a new host starts afresh": (
        Ordering,
        "_inherited",
        lambda self, reports: None,
        "was undone|different entries",
    ),
    "votes settle a state": (Settling, "_is_settled", lambda self, state: True, "was settled"),
    "the next card is shared": (Match, "owed", owe_the_next_card_too, "wrong peer"),
    "a seed is handed on at once": (Leaving, "step", bequeath_unsettled, "handed on before"),
    "a restart asks nobody": (Recall, "begin", lambda self: None, "voted twice|promise was broken"),
}
REVEALED_BY = {
    "a vote is not saved": ["lost_proposal"],
    "a promise is not saved": ["stale_proposal"],
    "votes go to any term": ["stale_proposal"],
    "a new host starts afresh": ["ambush"],
    "a seed is handed on at once": ["leave_to_a_watcher"],
    "a restart asks nobody": ["restored_backup"],
}
"""The faults that bring out a rule's absence soonest."""


@pytest.mark.parametrize("sabotage", SABOTAGE)
def test_the_simulator_catches_a_missing_safety_rule(monkeypatch, sabotage):
    *target, caught = SABOTAGE[sabotage]
    monkeypatch.setattr(*target)
    # What the others tell a peer after its restart nearly always makes up for a promise it lost.
    if REVEALED_BY.get(sabotage) == ["stale_proposal"]:
        monkeypatch.setattr(*SABOTAGE["a restart asks nobody"][:3])
    with pytest.raises(Violation, match=caught) as failure:
        for seed in range(3, 1000, 4):  # Tables of five, where a vote can be known to few.
            survive(seed, faults=REVEALED_BY.get(sabotage))
    assert f"Seed {seed}." in failure.value.__notes__[0]
