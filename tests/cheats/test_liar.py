"""Seeded games with a peer that lies at random, and proof that they notice a missing check."""

from collections import Counter
from itertools import islice

import pytest

from aquarius_lan.fair.log.statements import Head
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from harness.simulator.invariants import Violation
from harness.simulator.liar import KINDS, HeadKeeper, LiarsGame, outlast, seeds_for
from harness.simulator.storm import fast


@pytest.mark.parametrize("seed", range(12))
def test_a_table_outlasts_a_liar(seed):
    assert outlast(seed)


@pytest.mark.extended
@pytest.mark.parametrize("kind", KINDS)
def test_a_table_outlasts_lies_in_every_field(kind):
    parts = (kind, m.PauseState, m.BreakCall) if kind is m.GameProgress else (kind,)
    play_until(
        {f"lie in {part.__name__}.{field}" for part in parts for field in part.__struct_fields__},
        seeds_for(kind, laptops=3),
    )


@pytest.mark.extended
def test_a_liar_is_voted_out_or_convicted_or_does_no_harm():
    play_until({"liars voted out", "games CHEAT", "games VERIFIED"}, seeds_for(m.Reached, 3))


@pytest.mark.extended
def test_a_liar_neither_sets_the_clock_nor_removes_itself():
    play_until({"false CLOCK", "false REMOVE"}, seeds_for(m.Submit, 3))


def play_until(wanted, seeds):
    counts = Counter()
    for seed in islice(seeds, 30):
        counts += outlast(seed)
        if wanted <= counts.keys():
            break
    assert wanted - counts.keys() == set()


@pytest.mark.extended
def test_the_liar_finds_that_heads_are_believed(monkeypatch):
    monkeypatch.setattr(Head, "valid", lambda self, signers: self.peer < signers.body.n)
    with pytest.raises(Violation, match=r"accused|settled"):
        for seed in islice(seeds_for(m.Reached, laptops=3), 30):
            outlast(seed)


@pytest.mark.extended
def test_the_liar_finds_that_heads_are_not_passed_on(monkeypatch):
    with fast():
        assert LiarsGame(1, HeadKeeper).play()["games VERIFIED"]
        monkeypatch.setattr(Settling, "on_progress", lambda *arguments: None)
        with pytest.raises(Violation, match="not named"):
            LiarsGame(1, HeadKeeper).play()
