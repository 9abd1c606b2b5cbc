import pytest
from msgspec.structs import replace

from aquarius_lan.fair.audit.evidence import proves, weigh
from aquarius_lan.fair.codes import Offence, Remark
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, BadShares, Rival, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.fair.log.statements import Commit, Head
from aquarius_lan.fair.log.versions import V1, V2
from harness.fair_table import SMALL, Table, identity
from tests.cheats.plots import split_table

pytestmark = pytest.mark.usefixtures("toy")


def shown(evidence, table):
    return [(finding.code, finding.player) for finding in weigh(evidence, table.states)]


def test_nothing_that_an_honest_peer_signs_or_that_another_forges_is_evidence():
    ours, theirs = split_table(V2)
    match, entry, rival = ours.match, ours.next_entry(), theirs.commits[-1]
    nonsense = ours.players[0].sign(match, Kind.PLAY, 7)
    vote, other_vote = ours.vote(0, entry), ours.vote(0, nonsense)
    slot = min(match.owed(0))
    shares = Shares.make(identity(1), 1, 0, match, ((slot, ours.players[1]._share(match, slot)),))
    elsewhere = Shares.make(identity(1), 1, 4, theirs.match, ())
    for junk in [
        BadEntry(entry),
        BadEntry(ours.commits[3].entry),
        BadEntry(Entry(nonsense.data, entry.signature)),
        BadEntry(theirs.players[0].sign(theirs.match, Kind.PLAY, 7)),
        BadShares(shares),
        BadShares(replace(shares, to=2)),
        BadShares(elsewhere),
        TwoVotes(vote, vote),
        TwoVotes(vote, ours.vote(0, nonsense, term=1)),
        TwoVotes(vote, ours.vote(0, nonsense, index=99)),
        TwoVotes(vote, ours.vote(1, nonsense)),
        TwoVotes(vote, replace(other_vote, signature=vote.signature)),
        TwoVotes(replace(other_vote, signature=vote.signature), vote),
        Rival((), ()),
        Rival(tuple(ours.commits), tuple(ours.head(0, i) for i in range(match.index + 1))),
        Rival((replace(rival, votes=rival.votes[:1]),), ()),
        Rival((), (ours.head(0), replace(theirs.head(2), peer=0))),
        Rival((), (ours.head(0), theirs.head(2))),
        Rival((), (ours.head(0), Head.make(identity(0), match.charter.game_id, 0, 99, entry.hash))),
    ]:
        assert not proves(junk, ours.states), junk


def test_an_invalid_entry_on_an_old_state_still_convicts():
    table = Table(3, SMALL).finish()
    evidence = BadEntry(table.players[2].sign(table.states[4], Kind.CONFIRM, None))
    [finding] = weigh(evidence, table.states)
    assert (finding.code, finding.player, finding.entry) == (Offence.OUT_OF_PLACE, "Cleo", 5)


def test_two_heads_convict_without_the_other_history():
    ours, theirs = split_table(V2)
    fork = ours.match.index
    for _ in range(2):
        heads = (ours.head(1), theirs.head(1, fork))
        for evidence in (Rival((), heads), Rival((), heads[::-1])):
            assert shown(evidence, ours) == [(Offence.TWO_HISTORIES, "Tobin")]
        ours.finish()


def test_heads_far_down_two_histories_convict_once_the_branch_is_known():
    ours, theirs = split_table(V2)
    branch = slice(ours.match.index - 1, None)
    heads = (ours.head(0), ours.head(1), theirs.finish().head(1), theirs.head(2))
    assert shown(Rival((), heads), ours) == []
    found = shown(Rival(tuple(theirs.commits[branch]), heads), ours)
    assert found == [(Offence.TWO_HISTORIES, "Tobin"), (Remark.FORKED, None)]


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
def test_a_majority_that_lies_about_an_index_cannot_frame_the_third(version):
    table = Table(version=version).until(Step.MOVE)
    entry = table.match.entry
    misplaced = Commit(2, entry, tuple(table.vote(peer, entry, index=2) for peer in (1, 2)))
    heads = tuple(table.head(0, index) for index in (1, 2, -1))
    assert shown(Rival((misplaced,), heads), table) == (
        [] if version.heads_decide else [(Remark.FORKED, None)]
    )
