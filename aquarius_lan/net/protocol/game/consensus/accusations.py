"""Checks evidence of a cheat or a fork, halts the game on it, and shows it to everyone.

Evidence consists of signed statements, such as two conflicting votes by one peer, so any laptop can
check it without trusting the sender. A check can be slow, so it runs in a worker.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from aquarius_lan.fair.audit.evidence import proves, signers_at, state_at
from aquarius_lan.fair.log.evidence import Evidence, Rival
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.messages import Accuse, GameProgress


class Accusations:
    """Weighs the evidence that other peers send, and that our own parts add to `suspicions`."""

    def __init__(
        self,
        channel: GameChannel,
        ledger: Ledger,
        settling: Settling,
        suspicions: list[Evidence],
        saved: Sequence[Evidence],
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._settling = settling
        self._suspicions = suspicions
        self.evidence = list(saved)
        self.found_at = channel.context.now
        """When the first piece of evidence was proven.

        The audit starts a limited time after this. If later pieces moved it, a cheat could put off
        its verdict by supplying more evidence.
        """
        self._split_since: float | None = None
        self._weighing: set[int | None] = set()
        self._queue: dict[int | None, list[Evidence]] = {}
        self._resends = channel.context.retries(2)

    @property
    def halted(self) -> bool:
        return bool(self.evidence)

    @property
    def suspects(self) -> bool:
        """Whether we are still checking something that one of our own parts noticed.

        We cast no vote and send no share meanwhile. Another peer's accusation does not have that
        effect, or anyone could stall the game with false ones.
        """
        return bool(self._suspicions) or None in self._weighing

    @property
    def split(self) -> bool:
        """Whether our history has long had a rival, and has too few peers behind it to go on."""
        context = self._channel.context
        return self._split_since is not None and (
            context.now - self._split_since > context.waits.linger
        )

    def step(self) -> None:
        while self._suspicions:
            self.consider(self._suspicions.pop(0))
        channel, forks = self._channel, self._ledger.forks
        # Votes alone do not prove a fork, because any lost proposal leaves some over. So we send
        # our history with its signed heads, from which the other side can prove the fork.
        for peer, index in forks.items():
            strayed = peer not in self._settling.backers(index)
            if strayed and channel.own_peers and self._resends.allows(peer):
                channel.send(peer, Accuse(self._own_history(index)))
        backed = all(len(self._settling.backers(at)) >= channel.majority for at in forks.values())
        if backed or not channel.has_majority():
            self._split_since = None
        elif self._split_since is None:
            self._split_since = channel.context.now

    def consider(self, evidence: Evidence, source: int | None = None) -> None:
        """Queue a piece of evidence to be checked.

        `source` is the peer that sent it, or None for our own. Each source has its own queue, so
        junk from one peer cannot delay real evidence from another.
        """
        queue = self._queue.setdefault(source, [])
        if evidence in self.evidence or evidence in queue or len(queue) >= limits.EVIDENCE:
            return
        queue.append(evidence)
        if source not in self._weighing:
            self._weigh(source)

    def on_progress(self, key: bytes, progress: GameProgress) -> None:
        """Send our evidence again to a laptop that may not have it yet."""
        channel = self._channel
        wanted = not progress.done or (
            channel.context.now - self.found_at < channel.context.waits.linger
        )
        if wanted and channel.own_peers and self.evidence and self._resends.allows(key):
            for evidence in self._outgoing():
                channel.reply(key, Accuse(evidence))

    def _weigh(self, source: int | None) -> None:
        evidence, states = self._queue[source][0], tuple(self._ledger.states)
        self._weighing.add(source)

        def weighed(proven: bool) -> None:
            self._weighing.remove(source)
            del self._queue[source][0]
            if proven:
                self._keep(evidence)
            if self._queue[source]:
                self._weigh(source)

        self._channel.context.work(lambda: proves(evidence, states), weighed)

    def _keep(self, evidence: Evidence) -> None:
        channel = self._channel
        if evidence in self.evidence or len(self.evidence) >= limits.EVIDENCE:
            return
        if not self.evidence:
            channel.context.tell(NoticeCode.HALTED)
            self.found_at = channel.context.now
        self.evidence.append(evidence)
        channel.save(evidence)
        if channel.first_peer is not None:
            for item in self._outgoing():
                channel.broadcast(Accuse(item), public=True)

    def _outgoing(self) -> list[Evidence]:
        """Return the evidence to send, with our own history added if there is a fork.

        Our proof of a fork is the other side's history. That proves nothing to the other side,
        which needs to see ours.
        """
        forks = [
            commit.index
            for evidence in self.evidence
            if isinstance(evidence, Rival)
            for commit in evidence.commits
            if state_at(self._ledger.states, commit.index, commit.entry.hash) is None
        ]
        return [*self.evidence, self._own_history(min(forks))] if forks else self.evidence

    def _own_history(self, fork: int) -> Rival:
        """Return our commits and heads from the fork on, as evidence for the other side.

        Whatever an heir has signed since the fork is left out. The other side never saw that
        handover, so it could not check the heir's signatures.
        """
        roster = signers_at(self._ledger.states, fork)

        def checkable(index: int) -> bool:
            return index < fork or signers_at(self._ledger.states, index) == roster

        commits = self._ledger.since(fork - 1, limits.MESSAGE_BYTES // 2)
        heads = (head for _, head in sorted(self._settling.heads.items()))
        return Rival(
            tuple(takewhile(lambda commit: checkable(commit.index), commits)),
            tuple(head for head in heads if checkable(head.index)),
        )
