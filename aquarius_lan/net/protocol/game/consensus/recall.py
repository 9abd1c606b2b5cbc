"""After a restart, learns from the other laptops what this laptop has already signed.

Our files may have been restored from an old backup, and nothing in them would show that. We might
then vote for one entry where we had already voted for another, and two such votes convict us of
cheating. So every laptop that resumes a game asks the others first, and signs nothing new until it
has been answered.

An answer may be a lie. We believe only our own signatures in it, and a majority's complaints.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from aquarius_lan.fair.log.statements import Head, Vote
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.election import Election
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.consensus.ordering import Ordering
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.messages import Reminder

S = TypeVar("S", Vote, Head)


class Recall:
    """Asks the others after our own restart, and answers another laptop after its restart."""

    def __init__(
        self,
        channel: GameChannel,
        ledger: Ledger,
        election: Election,
        ordering: Ordering,
        settling: Settling,
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._election = election
        self._ordering = ordering
        self._settling = settling
        self.nonce: bytes | None = None
        """A random value that our heartbeat carries while we ask.

        Answers repeat it, so that we cannot mistake an answer to an earlier start for a fresh one.
        """
        self._reminders: dict[bytes, Reminder] = {}
        self._majority_at: float | None = None
        self._answers = channel.context.retries()

    def begin(self) -> None:
        self.nonce = self._channel.context.entropy(32)
        self._channel.recalling = True

    def answer(self, key: bytes, nonce: bytes) -> None:
        """Send a restarted laptop the latest things that we have seen it sign.

        We answer even while we are asking ourselves. Otherwise, if all laptops restarted together,
        each would wait for the others for ever.
        """
        channel = self._channel
        if not channel.signers or not self._answers.allows(key):
            return
        peers = {peer for roster in channel.rosters for peer in roster.peers_of(key)}
        votes, heads = self._ordering.votes_of(peers), self._settling.heads_of(peers)
        hashes = {vote.hash for vote in votes} | {head.hash for head in heads}
        proposals = self._ordering.proposals_of(hashes)
        index, complaints = self._ledger.state.index, self._election.opened_by
        channel.reply(key, Reminder(nonce, index, complaints, votes, heads, proposals))

    def on_reminder(self, key: bytes, reminder: Reminder) -> None:
        if reminder.nonce != self.nonce:
            return
        self._election.on_new_term(reminder.complaints)
        # An answer counts once we have caught up with its index, so we keep the lowest one.
        # Whatever that laptop has committed since its first answer, it committed without us.
        first = self._reminders.get(key, reminder)
        self._reminders[key] = replace(reminder, index=min(first.index, reminder.index))

    def step(self) -> None:
        if self.nonce is None:
            return
        channel, ledger, reminders = self._channel, self._ledger, self._reminders.values()
        votes = self._own(vote for one in reminders for vote in one.votes)
        heads = self._own(head for one in reminders for head in one.heads)
        head = max(heads, key=lambda one: one.index, default=None)
        if head is not None:
            self._settling.keep_to(head)
        if ledger.catching_up or not self._heard_enough():
            return
        for reminder in reminders:
            for proposal in reminder.proposals:
                self._ordering.on_propose(proposal)
        if not self._can_follow(votes, head):
            still_for = channel.context.now - max(ledger.moved_at, self._majority_at or 0.0)
            channel.stranded = still_for > channel.context.waits.away_silence
            return
        self._ordering.keep_to(votes, head)
        self.nonce, self._reminders = None, {}
        channel.recalling = channel.stranded = False

    def _heard_enough(self) -> bool:
        """Return whether enough laptops have answered.

        We always need a majority. We then wait a limited time for the other peers that are present
        or in touch, since any of them may be the only one that saw our last vote.
        """
        channel, state, now = self._channel, self._ledger.state, self._channel.context.now
        heard = {peer for peer, signer in channel.signers.items() if signer.is_peer}
        heard.update(channel.peers_of.get(channel.identity.key, ()))
        for key, reminder in self._reminders.items():
            if reminder.index <= state.index:
                heard.update(channel.peers_of.get(key, ()))
        if len(heard) < channel.majority:
            return False
        if self._majority_at is None:
            self._majority_at = now
        awaited = state.present.union(channel.in_touch()) - heard
        return not awaited or now - self._majority_at >= channel.context.waits.away_silence

    def _can_follow(self, votes: Iterable[Vote], head: Head | None) -> bool:
        """Return whether our log reaches far enough to account for all that we have signed.

        It may be one entry short. We may have been the only laptop to commit our last entry, but in
        that case a peer that voted for it still has the proposal.
        """
        index = self._ledger.state.index
        if any(vote.index > index + 2 for vote in votes):
            return False
        return head is None or head.index <= index or bool(self._ordering.proposals_of({head.hash}))

    def _own(self, statements: Iterable[S]) -> list[S]:
        """Keep only the statements that really carry this laptop's signature."""
        key, rosters = self._channel.identity.key, self._channel.rosters
        return [
            one
            for one in statements
            if any(one.peer in roster.peers_of(key) and one.valid(roster) for roster in rosters)
        ]
