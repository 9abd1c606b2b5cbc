"""A record whose log holds what no honest laptop would have accepted is bad everywhere."""

from collections import Counter

from msgspec.structs import replace

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.crypto import group
from aquarius_lan.fair.crypto.shuffle import Shuffle
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Step
from aquarius_lan.league.results import judge
from harness.fair_table import Table
from harness.fuzz_targets import GameTarget
from harness.toy_crypto import toy_crypto


@toy_crypto()
def test_a_right_shuffle_with_a_wrong_proof_counts_no_more_than_it_verifies():
    table = Table(2).until(Step.MIX)
    deck, goals = read_body(table.next_entry(), tuple[Shuffle, ...])
    unproved = table.actor.sign(table.match, Kind.MIX, [replace(deck, e=group.pack(1)), goals])
    whole = table.commit(unproved, trusted=True).finish().record()
    result = judge(whole)
    assert result.verdict is audit([whole]).verdict is Verdict.CHEAT
    assert (result.winners, result.cheats) == ((), ("Ada",))


@toy_crypto()
def test_a_sample_of_garbled_games_is_judged_scored_and_shown():
    """`python -m scripts.fuzz game` goes on from here."""
    verdicts = Counter(map(GameTarget(), range(50)))
    reached = Verdict.VERIFIED, Verdict.CHEAT, Verdict.INCOMPLETE, Verdict.INVALID
    assert all(verdicts[verdict] >= 3 for verdict in reached), verdicts
