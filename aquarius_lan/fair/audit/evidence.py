"""What a piece of evidence shows. What proves nothing is dropped, and nobody is blamed for it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from aquarius_lan.fair.audit.findings import Finding, about_refused, turn_of
from aquarius_lan.fair.codes import Invalid, Offence, Remark, Stale
from aquarius_lan.fair.log.charter import CharterBody
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.evidence import BadEntry, BadShares, Evidence, Rival, TwoVotes
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.fair.log.roster import Laptop, Roster
from aquarius_lan.fair.log.statements import Head, Vote

S = TypeVar("S", Vote, Head)


def proves(evidence: Evidence, states: Sequence[Match]) -> bool:
    """Whether it shows a cheat or a fork. `states` are a log's, by index from 0.

    A `BadEntry` that is `slow` takes as long as any other shuffle to check.
    """
    return bool(weigh(evidence, states))


def weigh(evidence: Evidence, states: Sequence[Match]) -> list[Finding]:
    """All that the evidence shows."""
    match evidence:
        case BadEntry(entry):
            return _weigh_entry(entry, states)
        case BadShares(shares):
            return _weigh_shares(shares, states)
        case TwoVotes(first, second):
            if not all(vote.valid(signers_at(states, vote.index)) for vote in (first, second)):
                return []
            return double_votes(attributed(states, [first, second]))
        case Rival(commits, heads):
            if not all(commit.valid(signers_at(states, commit.index)) for commit in commits):
                return []
            if not all(head.valid(signers_at(states, head.index)) for head in heads):
                return []
            own = [(state.index, state.entry) for state in states if state.entry]
            rival = [(commit.index, commit.entry) for commit in commits]
            return contradictions(states[0].charter.body, own + rival, attributed(states, heads))


def state_at(states: Sequence[Match], index: int, hash: bytes) -> Match | None:
    return states[index] if index < len(states) and states[index].hash == hash else None


def signers_at(states: Sequence[Match], index: int) -> Roster:
    """Whose votes and heads count at an index: those of the state before it, or of the last."""
    return states[min(max(index, 1), len(states)) - 1].roster


def attributed(states: Sequence[Match], statements: Iterable[S]) -> list[tuple[Laptop, S]]:
    """Truly signed votes or heads, each with its laptop. None answers for the one before it."""
    return [(signers_at(states, one.index).laptops[one.peer], one) for one in statements]


def signed_end(states: Sequence[Match], heads: Iterable[Head]) -> set[int]:
    """The peers and annexes whose truly signed heads are on this log, at its end or after it."""
    end = states[-1].end
    return {
        head.peer
        for head in heads
        if end and head.index >= end.index and state_at(states, head.index, head.hash)
    }


def end_votes(states: Sequence[Match], heads: Iterable[Head]) -> int:
    """How many peers have signed the end."""
    return sum(peer < states[0].charter.body.n for peer in signed_end(states, heads))


def end_counts(states: Sequence[Match], heads: Iterable[Head]) -> bool:
    body = states[0].charter.body
    return not body.FORMAT.heads_decide or end_votes(states, heads) >= body.quorum


def rank(log: Sequence[Match], heads: Iterable[Head]) -> tuple[bool, bool, int, bytes]:
    """Of several logs of one game, the highest is the one that is judged."""
    ended = log[-1].end is not None
    return ended, ended and end_counts(log, heads), len(log), log[-1].hash


def clashes(votes: Iterable[tuple[Laptop, Vote]]) -> dict[tuple[int, Laptop], TwoVotes]:
    """By peer and laptop, its first two votes for different entries in one term at one index."""
    cast: dict[tuple[Laptop, int, int, int], Vote] = {}
    found: dict[tuple[int, Laptop], TwoVotes] = {}
    for laptop, vote in sorted(votes, key=lambda one: (one[1].index, one[1].term, one[1].hash)):
        first = cast.setdefault((laptop, vote.peer, vote.term, vote.index), vote)
        if first.hash != vote.hash:
            found.setdefault((vote.peer, laptop), TwoVotes(first, vote))
    return found


def double_votes(votes: Iterable[tuple[Laptop, Vote]]) -> list[Finding]:
    return [
        Finding(Offence.TWO_VOTES, laptop.name, both.first.index, signer=laptop)
        for (_, laptop), both in clashes(votes).items()
    ]


def first_fork(
    committed: Sequence[tuple[int, Entry]], heads: Sequence[Head], needed: int
) -> int | None:
    """The first index with a rival entry that so many peers have signed, or signed past.

    The log that is judged comes first in `committed`.
    """
    placed: dict[int, bytes] = {}
    rivals = [(at, e.hash) for at, e in committed if placed.setdefault(at, e.hash) != e.hash]
    backers = _backers(heads, {e.hash: e.previous for _, e in committed}) if rivals else {}
    return min((one[0] for one in rivals if len(backers.get(one, ())) >= needed), default=None)


def contradictions(
    body: CharterBody, committed: Sequence[tuple[int, Entry]], heads: Sequence[tuple[Laptop, Head]]
) -> list[Finding]:
    """The first fork among committed entries, and who signed heads on two histories.

    The log that is judged comes first in `committed`.
    """
    parents = {entry.hash: entry.previous for _, entry in committed}
    # Votes are left over from any proposal that lost, and one more makes them a commit.
    needed = body.majority if body.FORMAT.heads_decide else 0
    fork = first_fork(committed, [head for _, head in heads if head.peer < body.n], needed)
    signed: dict[tuple[int, Laptop], list[Head]] = {}
    for laptop, head in sorted(heads, key=lambda one: one[1].peer):
        signed.setdefault((head.peer, laptop), []).append(head)
    findings = [
        Finding(Offence.TWO_HISTORIES, laptop.name, fork, signer=laptop)
        for (_, laptop), own in signed.items()
        if not _on_one_history(own, parents)
    ]
    return findings + ([] if fork is None else [Finding(Remark.FORKED, entry=fork)])


def _backers(
    heads: Sequence[Head], parents: Mapping[bytes, bytes]
) -> dict[tuple[int, bytes], set[int]]:
    """By index and hash, the peers that signed a head at that entry or after it."""
    backers: dict[tuple[int, bytes], set[int]] = {}
    for head in heads:
        index, hash = head.index, head.hash
        while hash in parents and head.peer not in backers.setdefault((index, hash), set()):
            backers[index, hash].add(head.peer)
            index, hash = index - 1, parents[hash]
    return backers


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
        except Invalid as invalid:
            return [about_refused(before, entry, invalid)]
    return []


def _weigh_shares(shares: Shares, states: Sequence[Match]) -> list[Finding]:
    state = state_at(states, shares.index, shares.hash)
    if state is None or not shares.valid(state.roster):
        return []
    try:
        shares.check(state)
    except Invalid as invalid:
        signer, code = state.roster.laptops[shares.peer], Offence(invalid.code)
        turn = turn_of(state)
        return [Finding(code, signer.name, state.index, turn, invalid.details, signer=signer)]
    return []
