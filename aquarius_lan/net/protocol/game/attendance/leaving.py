"""Leaving a game for good, and taking over from a laptop that does.

A handover has two halves. First, an entry in the log moves the peer to the heir's laptop. Once that
entry is settled, the leaver sends the peer's secret seed outside the log, encrypted for the heir.
It keeps sending the seed until the heir's heartbeat shows that the seed is saved.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.log import handover
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.bodies import Hold, Succession
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.leaving import Departure
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.names import name_key
from aquarius_lan.fair.signer import Signer
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import LeaveStatus
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.messages import Acceptance, Bequest, Invitation
from aquarius_lan.net.protocol.saved import Inherited


@dataclass(frozen=True)
class _ToBots:
    """The wish behind a plain `leave`, which gives our seats to bots."""


@dataclass(frozen=True)
class _ToWatcher:
    """The wish behind `leave NAME`. It has a `succession` once the watcher has agreed."""

    key: bytes
    name: str
    seat: int
    asked_at: float
    succession: Succession | None = None


class Leaving:
    """The leaver's side, from the command until the others no longer need this laptop."""

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._wish: _ToBots | _ToWatcher | None = None
        self._delivered_at: float | None = None
        self._resends = channel.context.retries()

    @property
    def under_way(self) -> bool:
        return self._wish is not None or self._channel.parted_at is not None

    def status(self, state: Match) -> LeaveStatus:
        try:
            closed = self._departure(state).closed
        except Refusal as refusal:
            return LeaveStatus(NoLeave(refusal.code))
        return LeaveStatus(closes=tuple(state.players[seat] for seat in sorted(closed)))

    def to_bots(self, state: Match) -> None:
        self._departure(state)
        self._wish = _ToBots()

    def to_watcher(self, state: Match, key: bytes, name: str) -> None:
        """Wish to hand over to a watcher, who gets the seat of our first person who still plays."""
        if (refusal := self.status(state).refusal) in (NoLeave.OLD_GAME, NoLeave.NOT_PLAYING):
            raise Refusal(refusal)
        self._check_quorum()
        own = [
            holding
            for holding in state.holders
            if holding.peer in self._channel.authors and holding.seat not in state.presence.resigned
        ]
        if not own:
            raise Refusal(NoLeave.NOT_YOUR_SEAT)
        first = min(own, key=lambda one: (one.name != one.laptop, one.name is None))
        self._wish = _ToWatcher(key, name, first.seat, self._channel.context.now)

    def on_acceptance(self, key: bytes, succession: Succession) -> None:
        wish = self._wish
        if isinstance(wish, _ToWatcher) and (wish.key, wish.seat) == (key, succession.hold.seat):
            self._wish = replace(
                wish, succession=succession if succession.key == key else wish.succession
            )

    def entry(self, state: Match) -> Entry | None:
        signers = self._channel.signers
        try:
            match self._wish:
                case _ToBots():
                    return signers[self._leaver(state)].depart(state)
                case _ToWatcher(seat=seat, succession=Succession() as succession):
                    return signers[state.seat_peers[seat]].hand_peer(state, succession)
                case _ToWatcher() as wish:
                    self._invite(wish)
        except Refusal as refusal:
            self._wish = None
            self._channel.context.tell(NoticeCode.NOT_LEFT, refusal=refusal)
        return None

    def step(self, settled: Match | None) -> None:
        """Once our handover is settled, send each heir the seed that it still lacks."""
        channel, parted_at = self._channel, self._channel.parted_at
        if parted_at is None or settled is None or settled.index < parted_at:
            return
        owed = [
            signer
            for peer, signer in channel.signers.items()
            if peer in channel.others
            and not (peer in channel.progress_of and peer in channel.progress_of[peer].peers)
        ]
        for signer in owed:
            if self._resends.allows(signer.peer) and (sealed := signer.bequest(settled)):
                channel.send(signer.peer, Bequest(signer.peer, sealed))
        if not owed and self._delivered_at is None:
            self._delivered_at = channel.context.now

    @property
    def finished(self) -> bool:
        """Whether we have left and may exit.

        Delivering the seeds is not enough. The others cannot settle the handover without our signed
        head, so we stay until they have settled it, or have had a limited time to do so.
        """
        channel, parted_at = self._channel, self._channel.parted_at
        if self._delivered_at is None or parted_at is None:
            return False
        return channel.context.now - self._delivered_at > channel.context.waits.linger or all(
            channel.progress_of[peer].settled >= parted_at for peer in channel.in_touch()
        )

    def _departure(self, state: Match) -> Departure:
        departure = handover.departure(state, self._leaver(state))
        self._check_quorum()
        return departure

    def _leaver(self, state: Match) -> int:
        present = [one for one in self._channel.authors if handover.takes_part(state, one)]
        if not present:
            raise Refusal(NoLeave.NOT_PLAYING)
        return min(present)

    def _check_quorum(self) -> None:
        if not self._channel.has_quorum():
            raise Refusal(NoLeave.TOO_FEW_STAY)

    def _invite(self, wish: _ToWatcher) -> None:
        context = self._channel.context
        if context.now - wish.asked_at > context.waits.invitation:
            raise Refusal(CommandError.NO_SUCH_WATCHER, player=wish.name)
        if self._resends.allows(wish.key):
            self._channel.reply(wish.key, Invitation(wish.seat))


class Inheriting:
    """The heir's side: it agrees to take over a peer, and then receives that peer's seed."""

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self.accepted_at: float | None = None
        self._answers = channel.context.retries()

    def may_accept(self, state: Match, key: bytes, seat: int) -> bool:
        """Return whether to accept an invitation to this seat from the laptop with this key.

        We accept only if we have never played in this game, and only from the seat's own laptop.
        """
        channel = self._channel
        return (
            channel.identity.key not in channel.player_keys
            and state.charter.body.agreement is not None
            and seat < len(state.players)
            and state.seat_peers[seat] in channel.numbers_of(key)
            and self._answers.allows(key)
        )

    def accept(self, state: Match, key: bytes, seat: int, name: str, person: Person) -> None:
        channel = self._channel
        hold = Hold(seat, unique_name(name, taken_names(state)), person)
        channel.reply(key, Acceptance(Succession.make(channel.identity, channel.game_id, hold)))
        self.accepted_at = channel.context.now

    def on_bequest(self, state: Match, bequest: Bequest) -> None:
        """Check the seed of a peer that the log has given us, save it, and act for that peer."""
        channel, peer = self._channel, bequest.peer
        awaited = peer in channel.peers_of.get(channel.identity.key, ())
        if not awaited or peer in channel.own_peers:
            return
        if signer := Signer.inherit(channel.identity, state, peer, bequest.sealed):
            channel.remember(Inherited(state.index, peer, bequest.sealed))
            channel.add_signer(signer)


def taken_names(state: Match) -> set[str]:
    """Return the `name_key` of every name that a seat or a person has had in this game."""
    names = [*(one.player for one in state.lineup), *(one.name for one in state.holdings)]
    return {name_key(name) for name in names if name}
