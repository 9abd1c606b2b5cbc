"""The three rounds that make the deck's joint key: pledging, dealing and confirming.

In each round every peer signs a part and sends it to all, without waiting for the others. A part is
never proposed as an entry by itself. Any peer that holds all the parts can combine them into one
ROUND entry, so a round needs one vote and not one for each peer.
"""

from __future__ import annotations

from collections.abc import Callable

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Invalid
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, Evidence
from aquarius_lan.fair.log.match import SET_UP, Match
from aquarius_lan.fair.signer import Signer
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import Submit


class Rounds:
    """Collects the parts of the current round.

    A game of record version 1 has no ROUND entries. There, each part is an entry of its own.
    """

    def __init__(self, channel: GameChannel, accuse: Callable[[Evidence], None]) -> None:
        self._channel = channel
        self._accuse = accuse
        self.bad_dealer: int | None = None
        """The peer that dealt us a wrong value, if any.

        The value was encrypted for us alone, so we cannot use it as evidence for the others.
        """
        self._arrived: dict[tuple[int, Kind], Entry] = {}
        """Parts that are not checked yet, because they may belong to a round that we have not
        reached.
        """
        self._parts: dict[tuple[int, bytes], Entry] = {}
        self._complete_at: dict[bytes, float] = {}
        self._resends = channel.context.retries(2)

    def takes(self, entry: Entry) -> bool:
        return self._channel.body.FORMAT.rounds and entry.kind in SET_UP.values()

    def on_part(self, peer: int, entry: Entry) -> None:
        if entry.author == peer:
            self._arrived[peer, entry.kind] = entry

    def holdouts(self, state: Match) -> list[int]:
        """Return the peers that the set-up is waiting for."""
        if state.need.peer is not None:
            return [state.need.peer]
        return [peer for peer in range(state.charter.body.n) if self._part(peer, state) is None]

    def entry(self, state: Match, signer: Signer, hosting: bool) -> Entry | None:
        """Do our part of the set-up, and return an entry to submit if there is one.

        The host combines the parts as soon as it has them all. The others do so only after a wait,
        in case the host does not.
        """
        if state.need.peer is not None:
            return self._duty(state, signer)
        self._send_own(state, signer)
        self._check_arrived(state)
        if self.holdouts(state):
            return None
        context = self._channel.context
        waited = context.now - self._complete_at.setdefault(state.hash, context.now)
        if not hosting and waited < 2 * context.waits.retry:
            return None
        return signer.gather(state, self._parts.values())

    def _part(self, peer: int, state: Match) -> Entry | None:
        return self._parts.get((peer, state.hash))

    def _send_own(self, state: Match, signer: Signer) -> None:
        if part := self._part(signer.peer, state) or self._duty(state, signer):
            self._parts[signer.peer, state.hash] = part
            if self._resends.allows(state.hash):
                self._channel.broadcast(Submit(part))

    def _check_arrived(self, state: Match) -> None:
        for (peer, kind), entry in list(self._arrived.items()):
            if entry.previous != state.hash:
                continue
            del self._arrived[peer, kind]
            try:
                if entry != self._part(peer, state) and state.is_part(entry):
                    self._parts[peer, state.hash] = entry
            except Invalid:
                self._accuse(BadEntry(entry))

    def _duty(self, state: Match, signer: Signer) -> Entry | None:
        try:
            return signer.duty(state)
        except Refusal as refusal:
            dealer = refusal.details.get("dealer")
            self.bad_dealer = dealer if isinstance(dealer, int) else None
            return None
