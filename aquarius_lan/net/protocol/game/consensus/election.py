"""Agreement and their hosts, after Viewstamped Replication's view change.

A majority's complaints open the next term, so one flapping laptop cannot unseat a host. Each peer
then promises the new term and tells the new host where it stands. A complaint is taken back once
the host does its work again, or on a lossy network each peer's rare false alarm would add up.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from aquarius_lan.fair.log.statements import Complaint
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import MAX_COUNT, GameProgress, NewTerm, TermReport
from aquarius_lan.net.protocol.saved import Promised


class Election:
    """Keeps the term that this laptop has promised, for all its places."""

    def __init__(self, channel: GameChannel, promised: Promised | None) -> None:
        self._channel = channel
        self._promised = promised or Promised(0, ())
        self._complaints: dict[int, Complaint] = {}
        self._doubted_at = 0.0
        self.opened_at = channel.context.now
        self.reports: dict[int, TermReport] = {}
        """What the others have reported to us as this term's host."""

    @property
    def term(self) -> int:
        return self._promised.term

    @property
    def host(self) -> int:
        return self.host_of(self.term)

    @property
    def complaints(self) -> tuple[Complaint, ...]:
        """Ours, about this term."""
        held = self._complaints
        return tuple(held[peer] for peer in self._channel.own_peers if peer in held)

    @property
    def opened_by(self) -> tuple[Complaint, ...]:
        """The majority's complaints that prove this term."""
        return self._promised.complaints

    def save(self) -> None:
        """For a spectator, which has saved nothing so far."""
        self._channel.remember(self._promised)

    def follow_roster(self) -> None:
        """A place has changed laptops, and the old one's word no longer stands for it."""
        roster = self._channel.roster
        self._complaints = {p: one for p, one in self._complaints.items() if one.valid(roster)}
        self.reports = {}

    def host_of(self, term: int) -> int:
        return term % len(self._channel.keys)

    def watch_host(self, stuck: bool) -> None:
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
        channel = self._channel
        if len({complaint.peer for complaint in complaints}) < channel.majority:
            return
        ended = complaints[0].term
        if not self.term <= ended < MAX_COUNT:
            return
        # A term may have been opened by one who has left since.
        if not all(c.term == ended and any(map(c.valid, channel.rosters)) for c in complaints):
            return
        self._promise(Promised(ended + 1, tuple(complaints)))
        self._complaints = {peer: c for peer, c in self._complaints.items() if c.term > ended}
        self.reports = {}
        self.opened_at = channel.context.now
        if channel.first_peer is not None:
            channel.broadcast(NewTerm(self._promised.complaints), public=True)

    def on_report(self, peers: Collection[int], report: TermReport) -> None:
        """Keep a report for this term. One with a false proof is no report."""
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
        # Forgotten in a crash, it would let us vote in an old term after reporting to a new host.
        self._channel.remember(promised)
        self._promised = promised
