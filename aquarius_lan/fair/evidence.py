"""Proof that a game has gone wrong, in a form that travels in messages and records.

Evidence is nothing but bytes that the accused signed, so it does not matter who brings it. What
proves nothing is dropped, and nobody is blamed for it.
"""

from collections.abc import Iterable, Mapping, Sequence

from aquarius_lan.fair.codes import Deed, Invalid, Remark, Stale
from aquarius_lan.fair.entries import Entry
from aquarius_lan.fair.findings import Finding, about_entry, turn_of
from aquarius_lan.fair.genesis import Charter
from aquarius_lan.fair.match import Match
from aquarius_lan.fair.parcels import Shares
from aquarius_lan.fair.statements import Commit, Head, Vote
from aquarius_lan.fair.wire import Packed


class BadEntry(Packed, frozen=True, tag=0):
    """An entry that is invalid on the state that it names."""

    entry: Entry


class BadShares(Packed, frozen=True, tag=1):
    shares: Shares


class TwoVotes(Packed, frozen=True, tag=2):
    first: Vote
    second: Vote


class Rival(Packed, frozen=True, tag=3):
    """Another history: its commits from the fork on, and heads from both sides.

    Either part may be empty: two heads of one peer that are not on one history are enough.
    """

    commits: tuple[Commit, ...]
    heads: tuple[Head, ...]


Evidence = BadEntry | BadShares | TwoVotes | Rival


def proves(evidence: Evidence, states: Sequence[Match]) -> bool:
    """Whether it shows a cheat or a fork. `states` are a log's, by index from 0.

    A `BadEntry` that is `slow` takes as long as any other shuffle to check.
    """
    return bool(weigh(evidence, states))


def weigh(evidence: Evidence, states: Sequence[Match]) -> list[Finding]:
    """All that the evidence shows."""
    charter = states[0].charter
    match evidence:
        case BadEntry(entry):
            return _weigh_entry(entry, states)
        case BadShares(shares):
            return _weigh_shares(shares, states)
        case TwoVotes(first, second):
            if not first.valid(charter) or not second.valid(charter):
                return []
            return double_votes(charter, [first, second])
        case Rival(commits, heads):
            if not all(commit.valid(charter) for commit in commits):
                return []
            if not all(head.valid(charter) for head in heads):
                return []
            own = [(state.index, state.entry) for state in states if state.entry]
            rival = [(commit.index, commit.entry) for commit in commits]
            return contradictions(charter, own + rival, heads)


def state_at(states: Sequence[Match], index: int, hash: bytes) -> Match | None:
    return states[index] if index < len(states) and states[index].hash == hash else None


def double_votes(charter: Charter, votes: Iterable[Vote]) -> list[Finding]:
    """Who, among truly signed votes, voted for two entries in one term at one index."""
    cast: dict[tuple[int, int, int], bytes] = {}
    guilty: dict[int, int] = {}
    for vote in sorted(votes, key=lambda vote: vote.index):
        if cast.setdefault((vote.peer, vote.term, vote.index), vote.hash) != vote.hash:
            guilty.setdefault(vote.peer, vote.index)
    name_of = charter.genesis.name_of
    return [Finding(Deed.TWO_VOTES, name_of(peer), guilty[peer]) for peer in sorted(guilty)]


def contradictions(
    charter: Charter, committed: Sequence[tuple[int, Entry]], heads: Sequence[Head]
) -> list[Finding]:
    """The first fork among committed entries, and who signed heads on two histories."""
    placed: dict[int, bytes] = {}
    forks = [at for at, entry in committed if placed.setdefault(at, entry.hash) != entry.hash]
    fork = min(forks, default=None)
    parents = {entry.hash: entry.previous for _, entry in committed}
    findings = [
        Finding(Deed.TWO_HISTORIES, charter.genesis.name_of(peer), fork)
        for peer in range(charter.genesis.n)
        if not _on_one_history([head for head in heads if head.peer == peer], parents)
    ]
    return findings + ([] if fork is None else [Finding(Remark.FORKED, entry=fork)])


def _on_one_history(heads: Sequence[Head], parents: Mapping[bytes, bytes]) -> bool:
    """False only when the hashes alone rule it out. No index but the signer's own is believed."""
    line: dict[int, bytes] = {}
    for head in heads:
        index, hash = head.index, head.hash
        while index not in line:
            line[index] = hash
            if hash in parents:
                index, hash = index - 1, parents[hash]
        if line[index] != hash:
            return False
    return True


def _weigh_entry(entry: Entry, states: Sequence[Match]) -> list[Finding]:
    for before in states:
        try:
            before.after(entry)
        except Stale:
            continue
        except Invalid as deed:
            return [about_entry(before, entry.author, Deed(deed.code), deed.details)]
    return []


def _weigh_shares(shares: Shares, states: Sequence[Match]) -> list[Finding]:
    state = state_at(states, shares.index, shares.hash)
    if state is None or not shares.valid(state.charter):
        return []
    try:
        shares.check(state)
    except Invalid as deed:
        name = state.charter.genesis.name_of(shares.peer)
        return [Finding(Deed(deed.code), name, state.index, turn_of(state), deed.details)]
    return []
