"""Agreeing on the next entry: one in flight, proposed by the host, and voted on by all.

Three rules here keep a committed entry from ever being undone, and the simulator shows that each
is needed: a vote is saved before it is sent; a peer votes only in the term that it has promised;
and a new host first proposes again whatever a majority's reports say may have been committed.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations

from aquarius_lan.fair.audit.evidence import signers_at
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.evidence import Evidence, TwoVotes
from aquarius_lan.fair.log.statements import Commit, Head, Vote
from aquarius_lan.fair.wire import MAX_PEERS
from aquarius_lan.net.protocol.context import Retries
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.election import Election
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.messages import Accept, GameProgress, Propose, Submit, TermReport
from aquarius_lan.net.protocol.saved import Voted


class Ordering:
    """Proposes, votes and commits. A laptop casts one vote, and signs it for each place."""

    def __init__(
        self,
        channel: GameChannel,
        ledger: Ledger,
        election: Election,
        accuse: Callable[[Evidence], None],
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._election = election
        self._accuse = accuse
        self._voted: Voted | None = None
        self._own: dict[int, Vote] = {}
        self._recalled: Sequence[Vote] = ()
        """Our votes from before a restart, as others held them."""
        self._recalled_head: Head | None = None
        self._voted_at = 0.0
        self._reported_term = 0
        self._blank_term: int | None = 0
        """Nothing can have been committed before a game's first term, so it needs no reports."""
        # Kept by sender and a few deep: a message may run ahead of our log, and no peer's
        # messages may push out another's.
        self._entries: dict[tuple[bytes, bool], Entry] = {}
        self._proposals: dict[int, deque[Propose]] = defaultdict(lambda: deque(maxlen=3))
        self._votes: dict[int, deque[Vote]] = defaultdict(lambda: deque(maxlen=6))
        self._held: tuple[bytes, float] | None = None
        self._pressed = ledger.state.index, ledger.moved_at, False
        """At the last `press`: the index, since when, and whether more than a return waited."""
        self._unfair_term: int | None = None
        self._quiet_term = 0
        self._resends = Retries(channel.context, 2)

    def restore(self, voted: Voted | None) -> None:
        self._blank_term = None
        self._quiet_term = self._election.term
        if voted is not None:
            self._hold_own(voted)

    def keep_to(self, votes: Sequence[Vote], head: Head | None) -> None:
        """We signed these before a restart. Take up the vote that our files may have lost."""
        self._recalled, self._recalled_head = votes, head
        index = self._ledger.state.index + 1
        cast = {(vote.term, vote.hash) for vote in votes if vote.index == index}
        # A head proves that its entry was committed, so the next host must hear of that one.
        committed = head.hash if head and head.index == index else None
        lost = [
            Voted(one.vote.term, index, one.entry, one.vote)
            for one in self._known_proposals()
            if (one.vote.term, one.vote.hash) in cast or one.vote.hash == committed
        ]
        latest, saved = max(lost, key=lambda one: one.term, default=None), self._voted
        if latest and (saved is None or (saved.index, saved.term) < (index, latest.term)):
            self._save_vote(latest)
            self._hold_own(latest)

    def votes_of(self, peers: Collection[int]) -> tuple[Vote, ...]:
        """The latest that we hold of one laptop. It signs each vote for all its places."""
        held = [vote for peer in peers for vote in self._votes[peer]]
        held += [one.vote for one in self._known_proposals()]
        held += [vote for commit in self._ledger.commits[-1:] for vote in commit.votes]
        ballots = {(vote.term, vote.index): vote for vote in held if vote.peer in peers}
        return tuple(ballots[ballot] for ballot in sorted(ballots)[-MAX_PEERS:])

    def proposals_of(self, hashes: Collection[bytes]) -> tuple[Propose, ...]:
        """The two latest for the next entry that have one of these hashes."""
        terms = {one.vote.term: one for one in self._known_proposals() if one.vote.hash in hashes}
        return tuple(terms[term] for term in sorted(terms)[-2:])

    def follow_roster(self) -> None:
        """A place has changed laptops. What the old one said for later entries counts no more."""
        roster = self._channel.roster
        for votes in self._votes.values():
            for void in [vote for vote in votes if not vote.valid(roster)]:
                votes.remove(void)
        self._reported_term = 0
        if self._voted is not None:
            self._hold_own(self._voted)

    @property
    def hosting(self) -> bool:
        return self._election.host in self._channel.own_peers

    @property
    def votes(self) -> tuple[Vote, ...]:
        """Ours, for the next entry in this term."""
        ballot = self._election.term, self._ledger.state.index + 1
        return tuple(vote for vote in self._own.values() if (vote.term, vote.index) == ballot)

    @property
    def own_entry(self) -> Entry | None:
        entry = self._entries.get((self._channel.identity.key, True))
        return entry if entry is not None and entry.previous == self._ledger.state.hash else None

    @property
    def wants_reports(self) -> bool:
        return self.hosting and self._reports() is None

    def candidates(self) -> list[Entry]:
        """All that might come next, unchecked."""
        candidates = [*self._entries.values()]
        candidates += [proposal.entry for some in self._proposals.values() for proposal in some]
        return candidates if self._voted is None else [*candidates, self._voted.entry]

    def holdouts(self) -> list[int]:
        """Whose votes are missing, once the next entry has waited for long."""
        context = self._channel.context
        if self._held is None or context.now - self._held[1] < context.waits.slow:
            return []
        others = self._channel.others
        for ours in self.votes[:1]:
            alike = ours.term, ours.index, ours.hash
            return [
                peer
                for peer in others
                if all((vote.term, vote.index, vote.hash) != alike for vote in self._votes[peer])
            ]
        if self.wants_reports:
            usable = self._usable_reports()
            return [peer for peer in others if peer not in usable]
        return [self._election.host]

    def submit(self, entry: Entry) -> None:
        if entry != self.own_entry and self._ledger.check(entry, trusted=True):
            self._entries[self._channel.identity.key, True] = entry
            if not self.hosting or entry.slow:
                self._channel.broadcast(Submit(entry))

    def on_submit(self, peers: tuple[int, ...], entry: Entry) -> None:
        ledger = self._ledger
        timely = entry.previous == ledger.state.hash or entry.previous not in ledger.hashes
        if timely and entry.signed(self._channel.roster):
            self._entries[self._channel.keys[peers[0]], entry.author in peers] = entry

    def on_propose(self, proposal: Propose) -> None:
        vote, peer = proposal.vote, proposal.vote.peer
        by_host = peer == self._election.host_of(vote.term)
        if not by_host or vote.hash != proposal.entry.hash or proposal in self._proposals[peer]:
            return
        self.on_vote(vote)
        if vote in self._votes[peer] and proposal.entry.signed(self._channel.roster):
            self._proposals[peer].append(proposal)

    def on_vote(self, vote: Vote) -> None:
        held, states = self._votes[vote.peer], self._ledger.states
        earlier = list(held)
        if 0 < vote.index < len(states):
            earlier += self._ledger.commits[vote.index - 1].votes
        ballot = vote.peer, vote.term, vote.index
        twin = next((one for one in earlier if (one.peer, one.term, one.index) == ballot), None)
        if twin is not None:
            if twin.hash != vote.hash and vote.valid(signers_at(states, vote.index)):
                self._accuse(TwoVotes(twin, vote))
        elif vote.index >= len(states) and vote.valid(signers_at(states, vote.index)):
            held.append(vote)

    def on_report(self, peers: Collection[int], report: TermReport) -> None:
        self._election.on_report(peers, report)
        reports = [self._report(), *self._election.reports.values()]
        for first, second in combinations([r.proposal for r in reports if r.proposal], 2):
            same_ballot = (first.term, first.index) == (second.term, second.index)
            if same_ballot and first.hash != second.hash:
                self._accuse(TwoVotes(first, second))

    def on_progress(self, peers: tuple[int, ...], progress: GameProgress) -> None:
        for vote in progress.votes:
            if vote.peer in peers:
                self.on_vote(vote)
        host, context = self._election.host, self._channel.context
        if progress.term != self._election.term or self._channel.recalling:
            return
        if progress.wants_reports and host in peers:
            self._channel.send(host, self._report())
        if self.hosting and self.votes and self._voted and not progress.votes:
            overdue = context.now - self._voted_at > context.waits.retry + self._ledger.transfer
            level = progress.index == self._ledger.state.index
            if overdue and level and self._resends.allows(peers):
                self._channel.send(peers[0], Propose(self._own[host], self._voted.entry))

    def advance(self) -> bool:
        """Vote or commit, if either is possible."""
        if self._reported_term != self._election.term:
            self._reported_term = self._election.term
            self._channel.send(self._election.host, self._report())
        return self._commit() or self._cast()

    def press(self) -> None:
        """See to it that a valid entry is not kept waiting, by a lost message or by the host."""
        channel, state = self._channel, self._ledger.state
        entry = self._first_due()
        if self._crowded_out():
            self._unfair_term = self._election.term
        wanted = entry is not None and not self._ledger.returns_again(entry, state.index)
        self._pressed = state.index, self._ledger.moved_at, wanted
        if entry is None or (self._held and self._held[0] != state.hash):
            self._held = None
            self._quiet_term = self._election.term
        if entry is not None and self._held is None:
            self._held = state.hash, channel.context.now
        waited = self._waited()
        if entry is not None and waited > self._resends.period and self._resends.allows():
            # To all, since a host is only replaced once a majority has seen an entry wait.
            for waiting in dict.fromkeys([self.own_entry or entry, entry]):
                channel.broadcast(Submit(waiting))
        # On a slow network, equal patience for every host would let none of them finish.
        patience = channel.majority_waits.commit * min(
            1 + self._election.term - self._quiet_term, 4
        )
        unfair = self._unfair_term == self._election.term
        self._election.watch_host(stuck=unfair or (waited > patience and channel.has_majority()))

    def _first_due(self) -> Entry | None:
        """A peer that keeps returning goes last, and leaves the log still for the others first.

        Every entry and motion is signed for one head, so each return makes them all void.
        """
        ledger, returning = self._ledger, None
        for entry in self._valid_entries():
            if not ledger.returns_again(entry, ledger.state.index):
                return entry
            returning = entry
        if returning is None:
            return None
        rested = self._channel.context.now - ledger.moved_at >= self._channel.majority_waits.commit
        return returning if rested else None

    def _crowded_out(self) -> bool:
        """Whether the host has just let such a peer in too soon, or ahead of another entry."""
        ledger, (index, since, wanted) = self._ledger, self._pressed
        hasty = (
            wanted or self._channel.context.now - since < self._channel.majority_waits.commit / 2
        )
        return hasty and any(
            ledger.returns_again(commit.entry, commit.index - 1)
            for commit in ledger.commits[index:]
        )

    def _waited(self) -> float:
        if self._held is None:
            return 0.0
        since = max(self._held[1], self._election.opened_at)
        return self._channel.context.now - since - self._ledger.transfer

    def _valid_entries(self) -> Iterator[Entry]:
        return filter(self._ledger.check, self.candidates())

    def _entry_of(self, hash: bytes) -> Entry | None:
        return next((entry for entry in self._valid_entries() if entry.hash == hash), None)

    def _commit(self) -> bool:
        index = self._ledger.state.index + 1
        tallies: dict[tuple[int, bytes], list[Vote]] = {}
        for votes in self._votes.values():
            for vote in votes:
                if vote.index == index:
                    tallies.setdefault((vote.term, vote.hash), []).append(vote)
        for (_, hash), tally in tallies.items():
            if len(tally) < self._channel.majority:
                continue
            entry = self._entry_of(hash)
            if entry is not None and (state := self._ledger.check(entry)):
                self._ledger.commit(
                    Commit(index, entry, tuple(tally[: self._channel.majority])), state
                )
                return True
        return False

    def _cast(self) -> bool:
        if self.votes:
            return False
        choice = self._choose() if self.hosting else self._proposed()
        if choice is None or self._contradicts(choice):
            return False
        self._save_vote(choice)
        self._hold_own(choice)
        # A shuffle is long, and its author has sent it to all. The host's vote alone proposes it.
        sent = choice.entry.slow and choice.entry in self._entries.values()
        for vote in self._own.values():
            proposes = vote.peer == self._election.host and not sent
            self._channel.broadcast(Propose(vote, choice.entry) if proposes else Accept(vote))
        return True

    def _contradicts(self, choice: Voted) -> bool:
        """Whether that vote would go against something that we signed before a restart."""
        head, hash = self._recalled_head, choice.entry.hash
        if head is not None and head.index == choice.index and head.hash != hash:
            return True
        return any(
            vote.term > choice.term
            or ((vote.term, vote.index) == (choice.term, choice.index) and vote.hash != hash)
            for vote in self._recalled
        )

    def _known_proposals(self) -> list[Propose]:
        """For the next entry, with the one that our own vote followed."""
        report, index = self._report(), self._ledger.state.index + 1
        known = [one for some in self._proposals.values() for one in some]
        if report.voted and report.proposal:
            known.append(Propose(report.proposal, report.voted[1]))
        return [one for one in known if one.vote.index == index]

    def _save_vote(self, voted: Voted) -> None:
        self._channel.remember(voted)

    def _hold_own(self, voted: Voted) -> None:
        channel, hash = self._channel, voted.entry.hash
        self._voted, self._voted_at = voted, channel.context.now
        self._own = {
            peer: Vote.make(channel.identity, channel.game_id, peer, voted.term, voted.index, hash)
            for peer in channel.own_peers
            if voted.index > self._ledger.state.index
        }
        for peer, vote in self._own.items():
            if vote not in self._votes[peer]:
                self._votes[peer].append(vote)

    def _proposed(self) -> Voted | None:
        """What the host of our promised term proposes next, once we have checked it."""
        ballot = self._election.term, self._ledger.state.index + 1
        host = self._election.host
        for vote in self._votes[host]:
            entry = self._entry_of(vote.hash) if (vote.term, vote.index) == ballot else None
            if entry and (entry.slow or Propose(vote, entry) in self._proposals[host]):
                return Voted(*ballot, entry, vote)
        return None

    def _choose(self) -> Voted | None:
        reports = self._reports()
        if reports is None:
            return None
        entry = self._inherited(reports) or self._first_due()
        return Voted(self._election.term, self._ledger.state.index + 1, entry) if entry else None

    def _inherited(self, reports: list[TermReport]) -> Entry | None:
        index = self._ledger.state.index
        votes = [report.voted for report in reports if report.voted and report.index == index]
        return max(votes, key=lambda voted: voted[0])[1] if votes else None

    def _reports(self) -> list[TermReport] | None:
        """A majority's reports that we have caught up with and checked, or None."""
        term = self._election.term
        # Reports bear on a term's first proposal alone. Later ones would let a peer pick entries.
        # But an heir has made none of its place's promises, so a handover needs them anew.
        voted, roster = self._voted, self._channel.roster
        if term == self._blank_term or (
            voted and voted.term == term and signers_at(self._ledger.states, voted.index) == roster
        ):
            return []
        usable = self._usable_reports()
        return list(usable.values()) if len(usable) >= self._channel.majority else None

    def _usable_reports(self) -> dict[int, TermReport]:
        """A vote without its proof may be true, but it never overrules one that is proven."""
        index = self._ledger.state.index
        reports = dict.fromkeys(self._channel.own_peers, self._report()) | self._election.reports
        proofs = [r.proposal for r in reports.values() if r.proposal and r.index == index]
        best = max(proofs, key=lambda proof: proof.term, default=None)

        def usable(report: TermReport) -> bool:
            if report.index != index or report.voted is None:
                return report.index <= index
            term, entry = report.voted
            overrules = best is not None and term >= best.term and entry.hash != best.hash
            return not overrules and self._ledger.check(entry) is not None

        return {peer: report for peer, report in reports.items() if usable(report)}

    def _report(self) -> TermReport:
        index, voted = self._ledger.state.index, self._voted
        if voted is None or voted.index != index + 1:
            return TermReport(self._election.term, index, None, None)
        proof = self._own.get(self._election.host_of(voted.term), voted.proposal)
        return TermReport(self._election.term, index, (voted.term, voted.entry), proof)
