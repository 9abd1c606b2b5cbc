"""Decides the current term, and with it the host, like Viewstamped Replication's view change.

Peers take turns as host, one term each. A peer that finds the host silent or stuck signs a
complaint. Only the complaints of a majority open the next term, so one laptop with a bad link
cannot unseat a host. Each peer then promises not to vote in any earlier term, and reports to the
new host where it stands.

A peer takes its complaint back once the host works again. Otherwise, on a lossy network, a false
alarm at one peer now and at another a minute later would add up to a majority.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from aquarius_lan.fair.log.statements import Complaint
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import MAX_COUNT, GameProgress, NewTerm, TermReport
from aquarius_lan.net.protocol.saved import Promised


class Election:
    """Keeps the term that this laptop has promised. One promise covers all its peers."""

    def __init__(self, channel: GameChannel, promised: Promised | None) -> None:
        self._channel = channel
        self._promised = promised or Promised(0, ())
        self._complaints: dict[int, Complaint] = {}
        self._doubted_at = 0.0
        self.opened_at = channel.context.now
        self.reports: dict[int, TermReport] = {}
        """The reports that other peers have sent to us as the host of this term, by peer."""

    @property
    def term(self) -> int:
        return self._promised.term

    @property
    def host(self) -> int:
        return self.host_of(self.term)

    @property
    def complaints(self) -> tuple[Complaint, ...]:
        """Our own complaints about the host of this term, one for each of our peers."""
        held = self._complaints
        return tuple(held[peer] for peer in self._channel.own_peers if peer in held)

    @property
    def opened_by(self) -> tuple[Complaint, ...]:
        """The complaints of a majority about the previous term, which prove that this one
        is open.
        """
        return self._promised.complaints

    def save(self) -> None:
        """Save the current promise. A watcher that becomes an heir has not saved any so far."""
        self._channel.remember(self._promised)

    def follow_roster(self) -> None:
        """Forget all reports, and the complaints of laptops that have handed their peers on."""
        roster = self._channel.roster
        self._complaints = {p: one for p, one in self._complaints.items() if one.valid(roster)}
        self.reports = {}

    def host_of(self, term: int) -> int:
        return term % self._channel.body.n

    def watch_host(self, stuck: bool) -> None:
        """Complain if the host is stuck, gone or silent, and take that back once it recovers."""
        channel, host = self._channel, self.host
        if (
            stuck
            or channel.hung_up(host)
            or channel.silence(host) > channel.waits_for(host).host_silence
        ):
            self._doubted_at, term = channel.context.now, self.term
            for peer in channel.own_peers:
                if peer not in self._complaints:
                    self._on_complaint(
                        Complaint.make(channel.identity, channel.game_id, peer, term)
                    )
        elif channel.context.now - self._doubted_at > timing.COMPLAINT:
            for peer in channel.own_peers:
                self._complaints.pop(peer, None)

    def on_progress(self, peers: Collection[int], progress: GameProgress) -> None:
        standing = {complaint.peer: complaint for complaint in progress.complaints}
        for peer in peers:
            if peer in standing:
                self._on_complaint(standing[peer])
            else:
                self._complaints.pop(peer, None)

    def _on_complaint(self, complaint: Complaint) -> None:
        held = self._complaints.get(complaint.peer)
        if complaint.term < self.term or (held is not None and held.term >= complaint.term):
            return
        if complaint.valid(self._channel.roster):
            self._complaints[complaint.peer] = complaint
            self.on_new_term([c for c in self._complaints.values() if c.term == complaint.term])

    def on_new_term(self, complaints: Sequence[Complaint]) -> None:
        """Open the next term, if these are a majority's valid complaints about the same term."""
        channel = self._channel
        if len({complaint.peer for complaint in complaints}) < channel.majority:
            return
        ended = complaints[0].term
        if not self.term <= ended < MAX_COUNT:
            return
        # We accept signatures from any past roster, because a laptop that helped to open this term
        # may have left since.
        if not all(c.term == ended and any(map(c.valid, channel.rosters)) for c in complaints):
            return
        self._promise(Promised(ended + 1, tuple(complaints)))
        self._complaints = {peer: c for peer, c in self._complaints.items() if c.term > ended}
        self.reports = {}
        self.opened_at = channel.context.now
        if channel.first_peer is not None:
            channel.broadcast(NewTerm(self._promised.complaints), public=True)

    def on_report(self, peers: Collection[int], report: TermReport) -> None:
        """Keep a report if it is for this term. A report with a false proof is ignored."""
        if report.term == self.term and self._holds(report):
            self.reports |= dict.fromkeys(peers, report)

    def bring_up_to_date(self, key: bytes, their_term: int) -> None:
        if their_term < self.term and self._channel.first_peer is not None:
            self._channel.reply(key, NewTerm(self._promised.complaints))

    def _holds(self, report: TermReport) -> bool:
        if report.voted is None:
            return report.proposal is None
        (term, entry), proof, roster = report.voted, report.proposal, self._channel.roster
        if term > report.term or not entry.signed(roster):
            return False
        claimed = self.host_of(term), term, report.index + 1, entry.hash
        return proof is None or (
            (proof.peer, proof.term, proof.index, proof.hash) == claimed and proof.valid(roster)
        )

    def _promise(self, promised: Promised) -> None:
        # The promise must survive a crash. If we forgot it, we could vote in an old term after
        # telling the new host that we had not, and that host could then undo a committed entry.
        self._channel.remember(promised)
        self._promised = promised
