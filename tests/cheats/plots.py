"""Cheats that take more than one peer's entries: accomplices, split tables, edited files.

Each returns the bytes of a record in the version that it is given, and is named for the verdict and
the player that it must give.
"""

from dataclasses import replace

from msgspec import structs

from aquarius_lan.fair.crypto import group
from aquarius_lan.fair.crypto.keys import seal
from aquarius_lan.fair.log.bodies import PlayBody
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, Rival, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.record import write
from aquarius_lan.fair.log.statements import MotionKind
from harness.fair_table import SMALL, Table

PLOTS = {}
ONLY_IN_VERSION_1 = {"FORK-nobody-two-histories-unsigned"}


def plot(name):
    return lambda function: PLOTS.setdefault(name, function)


def bad_deal(player, match, victim):
    """A DEAL with a wrong value for one peer."""
    deal = player._dealer.deal(match.pledges)
    values = list(deal.values)
    values[victim] = seal(match.pledges[victim].mailbox, group.pack(1), b"")
    return player.sign(match, Kind.DEAL, structs.replace(deal, values=tuple(values)))


def deal_badly(table, dealer, victim):
    """Play the round of deals as far as this dealer's, which has a wrong value for the victim."""
    if table.match.version.rounds:
        parts = [*table.parts(), bad_deal(table.players[dealer], table.match, victim)]
        return table.commit(table.actor.gather(table.match, parts))
    table.until(lambda table: table.match.need.peer == dealer)
    return table.commit(bad_deal(table.actor, table.match, victim))


def split_table(version, terms=(0, 1), seed=0):
    """Tobin votes Cleo away with Ada, and Ada away with Cleo. Ada's side and Cleo's side."""
    sides = [Table(3, SMALL, seed, version=version).until(Step.MOVE) for _ in terms]
    for side, term, friend, other in zip(sides, terms, (0, 2), (2, 0), strict=True):
        motions = side.motions(MotionKind.AWAY, other, (friend, 1))
        side.commit(side.players[1].enact(side.match, motions), (friend, 1), term)
    return sides


def meeting(ours, theirs, heads):
    return write(ours.record(heads=(), evidence=(Rival((theirs.commits[-1],), heads),)))


@plot("CHEAT-Tobin-two-histories")
def two_histories(version):
    ours, theirs = split_table(version)
    return meeting(ours, theirs, (ours.head(0), ours.head(1), theirs.head(1), theirs.head(2)))


@plot("FORK-nobody-two-histories-unsigned")
def two_histories_unsigned(version):
    """Tobin signs a head on neither side, so he cannot be told from a peer that changed terms."""
    ours, theirs = split_table(version)
    return meeting(ours, theirs, (ours.head(0), theirs.head(2)))


@plot("CHEAT-Tobin-two-votes")
def two_votes(version):
    table = Table(version=version).until(Step.MOVE)
    entries = table.next_entry(), table.players[1].step_away(table.match)
    return write(table.record(evidence=(TwoVotes(*(table.vote(1, entry) for entry in entries)),)))


@plot("CHEAT-Tobin-bad-value-for-himself")
def bad_value_for_himself(version):
    """His seed would then open nothing, though he seems to reveal it like everyone else."""
    table = Table(version=version).until(Step.DEAL)
    dealer = table.players[1]._dealer
    dealer.receive = lambda deal, honest=dealer.receive: honest(deal) or dealer.value(1)
    return write(deal_badly(table, 1, 1).finish().record())


@plot("VERIFIED-nobody-no-cheat")
def no_cheat(version):
    return write(Table(version=version).finish().record())


@plot("PARTIAL-Tobin-withheld-seed")
def withheld_seed(version, peers=3):
    record = Table(peers, version=version).finish().record()
    return write(replace(record, seeds=tuple(seed for seed in record.seeds if seed.peer != 1)))


@plot("PARTIAL-Tobin-withheld-seed-at-a-table-of-two")
def withheld_seed_of_two(version):
    return withheld_seed(version, 2)


@plot("INVALID-nobody-framed-by-an-edit")
def framed_by_an_edit(version):
    """Ada's move is turned into a pass, and the file's checksums are made anew."""
    table = Table(version=version).finish()
    at = next(s.index for s in table.states if s.moved and s.entry.author == 0) - 1
    passed = table.players[0].sign(table.states[at], Kind.PLAY, PlayBody({"do": "pass"}, None))
    commit = table.commits[at]
    table.commits[at] = structs.replace(commit, entry=Entry(passed.data, commit.entry.signature))
    return write(table.record())


@plot("INVALID-nobody-framed-by-false-evidence")
def framed_by_false_evidence(version):
    table = Table(version=version).finish()
    return write(table.record(evidence=(BadEntry(table.commits[-1].entry),)))


@plot("INCOMPLETE-nobody-cut-short")
def cut_short(version):
    data = write(Table(version=version).finish().record())
    return data[: len(data) * 9 // 10]
