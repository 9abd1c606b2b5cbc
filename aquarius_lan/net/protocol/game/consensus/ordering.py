"""Agrees on the next entry of the log. Only one entry is decided at a time.

An author sends its entry to all. The host picks a valid entry and proposes it, every peer sends its
signed vote to all, and the votes of a majority in one term commit the entry.

Three rules keep a committed entry from ever being undone, and the simulator shows that each of them
is needed:

- A vote is saved before it is sent, so that a crash cannot make a peer vote twice.
- A peer votes only in the term that it has promised.
- A new host first proposes again whatever a majority's reports say may have been committed.

For example, Ada hosts Bo and Cy. She proposes a move, receives Bo's vote, commits the move and
loses power. The next host needs reports from two peers, so Bo's is among them. It names that move,
which is therefore proposed again, and Ada's log still fits when she returns.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations

from aquarius_lan.fair.audit.evidence import signers_at
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import Evidence, TwoVotes
from aquarius_lan.fair.log.statements import Commit, Head, Vote
from aquarius_lan.fair.wire import MAX_PEERS
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.election import Election
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.messages import Accept, GameProgress, Propose, Submit, TermReport
from aquarius_lan.net.protocol.saved import Voted


class Ordering:
    """Proposes, votes and commits. A laptop makes one choice, and signs it for each of
    its peers.
    """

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
        """The votes that we cast before a restart, as the other laptops have shown them to us."""
        self._recalled_head: Head | None = None
        self._voted_at = 0.0
        self._reported_term = 0
        self._blank_term: int | None = 0
        """The term whose host needs no reports, because nothing can have been committed before it.

        That is the game's first term. After a restart there is none, since our files may be old.
        """
        # A message may arrive before our log is ready for it, so we keep a few of each kind. They
        # are kept by sender, so that a flood from one peer cannot push out another's messages.
        self._entries: dict[tuple[bytes, bool], Entry] = {}
        self._proposals: dict[int, deque[Propose]] = defaultdict(lambda: deque(maxlen=3))
        self._votes: dict[int, deque[Vote]] = defaultdict(lambda: deque(maxlen=6))
        self._held: tuple[bytes, float] | None = None
        self._pressed = ledger.state.index, ledger.moved_at, False
        """What the last call of `press` saw.

        That is the log's index, when the log reached it, and whether an entry other than a repeated
        return was waiting.
        """
        self._unfair_term: int | None = None
        self._quiet_term = 0
        self._resends = channel.context.retries(2)

    def restore(self, voted: Voted | None) -> None:
        """Continue after a restart, with the last vote that our files hold."""
        self._blank_term = None
        self._quiet_term = self._election.term
        if voted is not None:
            self._hold_own(voted)

    def keep_to(self, votes: Sequence[Vote], head: Head | None) -> None:
        """Bind ourselves to the votes and the head that we signed before a restart.

        If our files have lost our vote for the next entry, we save it again, so that we will report
        it to the next host.
        """
        self._recalled, self._recalled_head = votes, head
        index = self._ledger.state.index + 1
        cast = {(vote.term, vote.hash) for vote in votes if vote.index == index}
        # We sign a head only for a committed entry. So the next host must hear of that entry, even
        # if nobody can show us our vote for it.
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
        """Return the latest votes that we hold of the laptop that acts for these peers.

        A laptop signs the same vote for all its peers, so one copy for each term and index is
        enough.
        """
        held = [vote for peer in peers for vote in self._votes[peer]]
        held += [one.vote for one in self._known_proposals()]
        held += [vote for commit in self._ledger.commits[-1:] for vote in commit.votes]
        ballots = {(vote.term, vote.index): vote for vote in held if vote.peer in peers}
        return tuple(ballots[ballot] for ballot in sorted(ballots)[-MAX_PEERS:])

    def proposals_of(self, hashes: Collection[bytes]) -> tuple[Propose, ...]:
        """Return the two latest proposals for the next entry that have one of these hashes."""
        terms = {one.vote.term: one for one in self._known_proposals() if one.vote.hash in hashes}
        return tuple(terms[term] for term in sorted(terms)[-2:])

    def follow_roster(self) -> None:
        """After a handover, drop the old laptop's votes for later entries, and report again."""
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
        """Our votes for the next entry in the current term. It is empty until we have voted."""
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
        """Return every entry that we know of and that might come next. They may not be valid."""
        candidates = [*self._entries.values()]
        candidates += [proposal.entry for some in self._proposals.values() for proposal in some]
        return candidates if self._voted is None else [*candidates, self._voted.entry]

    def holdouts(self) -> list[int]:
        """Return the peers that hold up the next entry, once it has waited for a long time.

        These are the peers whose votes or reports are missing, or else the host.
        """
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
            if entry.kind is Kind.PLAY:
                self._channel.tell_watchers(Submit(entry))

    def resubmit(self) -> None:
        """An annex has no say over the host, so all that it can do is to send its entry again."""
        waited = self._channel.context.now - self._ledger.moved_at
        if (entry := self.own_entry) and waited > self._resends.period and self._resends.allows():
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
        """Commit or vote if either is possible, and return whether we did."""
        if self._reported_term != self._election.term:
            self._reported_term = self._election.term
            self._channel.send(self._election.host, self._report())
        return self._commit() or self._cast()

    def press(self) -> None:
        """Make sure that neither a lost message nor the host keeps a valid entry waiting.

        A waiting entry is first sent again. If it still waits, we complain about the host.
        """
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
            # The entry goes to all and not only to the host, because a host is replaced only once a
            # majority has seen an entry wait.
            for waiting in dict.fromkeys([self.own_entry or entry, entry]):
                channel.broadcast(Submit(waiting))
        # Each new host that inherits a waiting entry gets more time, up to four times as much. With
        # a fixed limit on a slow network, every host would be replaced before it could finish.
        patience = channel.majority_waits.commit * min(
            1 + self._election.term - self._quiet_term, 4
        )
        unfair = self._unfair_term == self._election.term
        self._election.watch_host(stuck=unfair or (waited > patience and channel.has_majority()))

    def _first_due(self) -> Entry | None:
        """Return the valid entry that should be committed next, if there is one.

        Every entry and motion is signed for one head, so each new entry voids all that are waiting.
        A peer could block the game by leaving and returning over and over. So a repeated return
        goes after every other entry, and only once the log has stood still for long enough that the
        others could have had theirs committed.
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
        """Return whether the host just let a repeated return in too soon, or before
        another entry.
        """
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
        # A shuffle is long, and its author has already sent it to all. So the host does not repeat
        # it, and its vote alone serves as the proposal.
        sent = choice.entry.slow and choice.entry in self._entries.values()
        for vote in self._own.values():
            proposes = vote.peer == self._election.host and not sent
            self._channel.broadcast(Propose(vote, choice.entry) if proposes else Accept(vote))
        return True

    def _contradicts(self, choice: Voted) -> bool:
        """Return whether this vote would conflict with anything that we signed before a restart."""
        head, hash = self._recalled_head, choice.entry.hash
        if head is not None and head.index == choice.index and head.hash != hash:
            return True
        return any(
            vote.term > choice.term
            or ((vote.term, vote.index) == (choice.term, choice.index) and vote.hash != hash)
            for vote in self._recalled
        )

    def _known_proposals(self) -> list[Propose]:
        """Return the proposals for the next entry, including the one that our own vote followed."""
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
        """Return what the host of our promised term proposes next, once we have found it valid."""
        ballot = self._election.term, self._ledger.state.index + 1
        host = self._election.host
        for vote in self._votes[host]:
            entry = self._entry_of(vote.hash) if (vote.term, vote.index) == ballot else None
            if entry and (entry.slow or Propose(vote, entry) in self._proposals[host]):
                return Voted(*ballot, entry, vote)
        return None

    def _choose(self) -> Voted | None:
        """As the host, pick the entry to propose. One that may be committed already comes first."""
        reports = self._reports()
        if reports is None:
            return None
        entry = self._inherited(reports) or self._first_due()
        return Voted(self._election.term, self._ledger.state.index + 1, entry) if entry else None

    def _inherited(self, reports: list[TermReport]) -> Entry | None:
        """Return the next entry that was voted for in the highest term, according to the
        reports.
        """
        index = self._ledger.state.index
        votes = [report.voted for report in reports if report.voted and report.index == index]
        return max(votes, key=lambda voted: voted[0])[1] if votes else None

    def _reports(self) -> list[TermReport] | None:
        """Return the reports that the host must respect, or None while it has too few to propose.

        It needs those of a majority, and counts only the ones that it has caught up with and
        checked. The list is empty when no reports are needed.
        """
        term = self._election.term
        # Reports matter only for a term's first proposal. If later ones counted, a peer could
        # choose the next entry by claiming to have voted for it. A handover is the exception: the
        # heir never made the leaver's promises, so the host needs a majority's reports again.
        voted, roster = self._voted, self._channel.roster
        if term == self._blank_term or (
            voted and voted.term == term and signers_at(self._ledger.states, voted.index) == roster
        ):
            return []
        usable = self._usable_reports()
        return list(usable.values()) if len(usable) >= self._channel.majority else None

    def _usable_reports(self) -> dict[int, TermReport]:
        """Return the reports that the host may count, by peer.

        A report of a vote should come with the signed proposal that the vote followed. A report
        without that proof may still be true, so it counts, unless it would overrule a proven vote
        for another entry. A report from a peer that is ahead counts once we have caught up.
        """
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
