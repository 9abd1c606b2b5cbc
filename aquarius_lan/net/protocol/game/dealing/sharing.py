"""Sends each peer the shares that open its own cards.

To read a sealed card, its owner needs a share from a majority of the peers. Our own settled state
alone decides who may have which share. A peer can ask again for shares that it lacks, but a request
never gets it more than that state allows.
"""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from aquarius_lan.fair.log.evidence import Evidence
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.parcels import Parcel
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.messages import SealedShares


class Sharing:
    """Gives out the shares of all our peers, and takes in the shares that are meant for them.

    If this laptop acts for several peers, they also give each other shares, without a message.
    """

    def __init__(
        self, channel: GameChannel, ledger: Ledger, accuse: Callable[[Evidence], None]
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._accuse = accuse
        self._released: Match | None = None
        self._given: dict[int, frozenset[int]] = defaultdict(frozenset)
        self._early: dict[int, deque[Parcel]] = defaultdict(lambda: deque(maxlen=4))
        """By sender, the parcels for a state that our log has yet to reach."""
        self._retries = channel.context.retries()

    def follow_roster(self) -> None:
        """Forget what we have given out, because an heir has none of the shares that the leaver
        got.
        """
        self._released = None
        self._given.clear()

    def release(self, settled: Match) -> None:
        """Send every share that this settled state owes, unless it has been sent already."""
        channel = self._channel
        if settled is self._released or settled.game is None or not channel.own_peers:
            return
        # A handover is committed but not settled yet. Shares for the older state would be from, or
        # encrypted for, a laptop that has left.
        if settled.roster != channel.roster:
            return
        # Shares are not saved to disk, and a peer that has come back may have restarted. So it is
        # sent all its shares again.
        for peer in settled.present - (self._released or settled).present:
            self._given.pop(peer, None)
        self._released = settled
        for peer in (*channel.others, *channel.own_peers, *channel.annexes):
            owed = settled.owed(peer)
            if fresh := owed - self._given[peer]:
                self._retries.note(peer)
                self._give(peer, fresh)
            self._given[peer] |= owed
        for signer in channel.active_signers:
            signer.open_own(settled)

    def on_request(self, peers: Iterable[int], slots: Iterable[int]) -> None:
        wanted = frozenset(slots)
        for peer in peers:
            if wanted and self._retries.allows(peer):
                self._give(peer, wanted)

    def on_parcel(self, sender: int, parcel: Parcel) -> None:
        """An annex fetches each entry after it has been settled, so its shares come first."""
        if parcel.index > self._ledger.state.index:
            self._early[sender].append(parcel)
        else:
            self._open(parcel)

    def open_early(self) -> None:
        for parcels in self._early.values():
            for parcel in [one for one in parcels if one.index <= self._ledger.state.index]:
                parcels.remove(parcel)
                self._open(parcel)

    def _open(self, parcel: Parcel) -> None:
        channel = self._channel
        if not channel.authors:
            return
        signer = channel.signers[parcel.to if parcel.to in channel.authors else channel.authors[0]]
        if evidence := signer.accept(parcel, self._ledger.states):
            self._accuse(evidence)

    def _give(self, peer: int, slots: frozenset[int]) -> None:
        channel, settled = self._channel, self._released
        for signer in channel.active_signers:
            if settled is None or signer.peer == peer:
                continue
            if (parcel := signer.shares_for(settled, peer, slots)) and peer in channel.authors:
                self._open(parcel)
            elif parcel:
                channel.send(peer, SealedShares(parcel))
