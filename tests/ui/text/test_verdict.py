"""What a game that still waits for a laptop says."""

from dataclasses import replace

import pytest

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.log.versions import V2, V3
from aquarius_lan.ui.text import verdict
from harness.fair_table import NAMES, Table

MEETING = "  The game is confirmed by itself when the laptops next meet."


def without_a_seed(of_winner, version):
    table = Table(3, version=version).finish()
    [winner] = table.match.end.winners
    peer = next(at for at, name in enumerate(NAMES) if (name == winner) == of_winner)
    whole = table.record()
    seeds = tuple(seed for seed in whole.seeds if seed.peer != peer)
    return NAMES[peer], audit([replace(whole, seeds=seeds)])


@pytest.mark.parametrize(
    ("of_winner", "version", "outlook"),
    [
        (False, V3, ["  The result already counts.", MEETING]),
        (True, V3, ["  The win of {} counts once their laptop has confirmed the game.", MEETING]),
        (True, V2, ["  The result already counts."]),
    ],
)
def test_it_says_who_is_missing_and_what_counts(of_winner, version, outlook):
    name, report = without_a_seed(of_winner, version)
    headline = (
        f"PARTIAL: Nothing was found wrong. The laptop of {name} has not confirmed the game yet."
    )
    assert verdict.summary(report) == [headline, *(line.format(name) for line in outlook)]
    assert verdict.in_brief(report) == headline
    assert f"  The seed of {name} is missing." in verdict.explanation(report)
