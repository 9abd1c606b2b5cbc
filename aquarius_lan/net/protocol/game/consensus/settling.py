"""Finds the latest settled state, which is the one that secrets may be sent for.

After it commits an entry, each peer signs a head, which says "my log ends with this entry". A state
is settled once a quorum has signed a head for it or for a later state, and so has every peer that
is present in it.

Votes are not enough for this purpose. A lying host could collect two majorities for two histories.
If the same card went to Ada in one history and to Bo in the other, both would be sent its shares,
and a share or a seed that has been sent cannot be taken back.
"""

from __future__ import annotations

from collections.abc import Callable, Collection

from aquarius_lan.fair.audit.evidence import signers_at, state_at
from aquarius_lan.fair.log.evidence import Evidence, Rival
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.statements import Head
from aquarius_lan.fair.wire import MAX_PEERS
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.messages import GameProgress, Reached


class Settling:
    """Signs our own heads, collects those of the other peers, and works out what is settled."""

    def __init__(
        self, channel: GameChannel, ledger: Ledger, accuse: Callable[[Evidence], None]
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._accuse = accuse
        self.heads: dict[int, Head] = {}
        """Each peer's latest head that lies on our own log."""
        self.settled: Match | None = None
        self._settled_at = channel.context.now
        self._ahead: dict[int, Head] = {}
        """Heads for an index that our log has not reached. They are looked at again once it has."""
        self._stray: dict[int, Head] = {}
        """Heads that name another entry than our log has at their index."""
        self._saved_index = ledger.state.index
        self._recalled: Head | None = None
        """The latest head that we signed before a restart, as the other laptops have shown it to
        us.
        """
        self._stale = True

    @property
    def own(self) -> tuple[Head, ...]:
        return tuple(head for head in self.heads.values() if self._ours(head.peer, head.index))

    @property
    def index(self) -> int:
        return self.settled.index if self.settled else 0

    def holdouts(self) -> list[int]:
        state = self._ledger.state
        return [peer for peer in state.present if self._index(peer) < state.index]

    def backers(self, index: int) -> set[int]:
        """Return the peers that have signed our log at least as far as this index."""
        return {peer for peer in self.signatories(index) if peer < self._channel.body.n}

    def signatories(self, index: int) -> set[int]:
        """Like `backers`, but with the annexes."""
        return {number for number, head in self.heads.items() if head.index >= index}

    def heads_of(self, peers: Collection[int]) -> tuple[Head, ...]:
        """Return the latest heads that we hold of one laptop's peers, on whichever history they
        lie.
        """
        held = [*self.heads.values(), *self._ahead.values(), *self._stray.values()]
        theirs = [head for head in held if head.peer in peers]
        return tuple(sorted(theirs, key=lambda head: head.index)[-MAX_PEERS:])

    def keep_to(self, head: Head) -> None:
        """Bind ourselves to a head from before a restart, so that we sign for no other history."""
        if self._recalled is None or head.index > self._recalled.index:
            self._recalled = head

    @property
    def bound_elsewhere(self) -> bool:
        """Whether we signed another history before a restart, and so must never sign this one."""
        head, states = self._recalled, self._ledger.states
        return bool(head and head.index < len(states) and states[head.index].hash != head.hash)

    def on_head(self, head: Head) -> None:
        if not self._ours(head.peer, head.index):
            self.take(head)

    def take(self, head: Head) -> None:
        """Like `on_head`, but also for a head of our own that a stored record holds."""
        peer, states = head.peer, self._ledger.states
        if head in (self.heads.get(peer), self._ahead.get(peer)):
            return
        ours = state_at(states, head.index, head.hash) is not None
        if ours and head.index <= self._index(peer):
            return
        # An heir's head fails this check if we have not committed the handover yet. That does no
        # harm, because the heir repeats its head in every heartbeat.
        if not head.valid(signers_at(states, head.index)):
            return
        if ours:
            self.heads[peer] = head
            self._stale = True
            if self._signing_key(peer, head.index) != self._channel.keys[peer]:
                # The laptop that signed this head has left and will not repeat it, so we must keep
                # it.
                self._channel.save(head)
            if peer in self._stray:
                self._confront(self._stray[peer])
        elif head.index >= len(states):
            self._ahead[peer] = head
            self._ledger.note_claim(peer, head.index)
        else:
            self._stray[peer] = head
            self._confront(head)

    def on_progress(self, peer: int, progress: GameProgress) -> None:
        """Pass other peers' heads to a peer that has not settled what we have.

        A liar could send its head to everyone except that peer, and so make an honest peer look
        like the one that holds up the game.
        """
        overdue = self._channel.context.now - self._settled_at > self._channel.context.waits.retry
        if (
            overdue
            and self._channel.first_peer is not None
            and progress.settled < self.index <= progress.index
        ):
            theirs_or_ours = self._channel.keys[peer], self._channel.identity.key
            for head in self.heads.values():
                if self._signing_key(head.peer, head.index) not in theirs_or_ours:
                    self._channel.send(peer, Reached(head))

    def step(self) -> None:
        channel, last = self._channel, self._ledger.state
        final = self._last_to_sign()
        for peer in channel.signers:
            if self._index(peer) < final.index and self._ours(peer, final.index):
                own = Head.make(channel.identity, channel.game_id, peer, final.index, final.hash)
                self.heads[peer] = own
                channel.broadcast(Reached(own), public=True)
                self._stale = True
        for head in [head for head in self._ahead.values() if head.index <= last.index]:
            del self._ahead[head.peer]
            self.on_head(head)
        if self._stale:
            self._stale = False
            newer = self._ledger.states[self.settled.index + 1 if self.settled else 0 :]
            if settled := next(filter(self._is_settled, reversed(newer)), None):
                self.settled, self._settled_at = settled, channel.context.now

    def _last_to_sign(self) -> Match:
        channel, states, recalled = self._channel, self._ledger.states, self._recalled
        # A leaver signs the head for its own handover, and nothing later. Its heir signs from the
        # next entry on.
        last = len(states) - 1 if channel.parted_at is None else channel.parted_at
        signed = self._saved_index
        if self.bound_elsewhere:
            return states[min(last, signed)]
        if recalled is not None and recalled.index < len(states):
            signed = max(signed, recalled.index)
        return states[min(last, signed) if channel.recalling else last]

    def _is_settled(self, state: Match) -> bool:
        return state.settled_by(self.backers(state.index))

    def _ours(self, peer: int, index: int) -> bool:
        """Return whether this laptop is the one that signs for that peer at that index."""
        channel = self._channel
        return peer in channel.signers and self._signing_key(peer, index) == channel.identity.key

    def _signing_key(self, peer: int, index: int) -> bytes | None:
        """An annex has none up to the entry that brought it into the game."""
        laptops = signers_at(self._ledger.states, index).laptops
        return laptops[peer].key if peer < len(laptops) else None

    def _index(self, peer: int) -> int:
        return self.heads[peer].index if peer in self.heads else -1

    def _confront(self, stray: Head) -> None:
        """Accuse a peer that has signed both histories, and look for where the other one begins."""
        if self._index(stray.peer) >= stray.index:
            self._accuse(Rival((), (self.heads[stray.peer], stray)))
        self._ledger.look_for_fork(stray.peer, stray.index)
