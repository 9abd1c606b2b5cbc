"""Decides which entry this laptop signs next.

An entry names the hash of the entry before it, so it becomes worthless as soon as another entry is
committed first. The other parts therefore keep wishes and not entries. At each step, `Authoring`
turns the most urgent wish into an entry for the current head of the log.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from aquarius_lan.engine.moves import Move
from aquarius_lan.fair.log.agreement import Holder
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.attendance.absence import Absence
from aquarius_lan.net.protocol.game.attendance.leaving import Leaving
from aquarius_lan.net.protocol.game.attendance.seat_wishes import SeatWishes
from aquarius_lan.net.protocol.game.attendance.taking import Taking
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.consensus.ordering import Ordering
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.game.dealing.rounds import Rounds


@dataclass(frozen=True)
class Intent:
    """A move that a player has chosen, but that is not committed yet.

    If another entry gets into the log first, the move is signed again for the new head.
    """

    number: int
    seat: int
    move: Move
    ran_out: int | None
    """The clock's seconds, if a bot chose the move because they were up."""
    holder: Holder | None
    """Who held the seat when the move was chosen."""


class Authoring:
    """Ranks everything that this laptop wishes or owes, and submits the first of it.

    Stepping away comes first, and then the set-up and our own return after an absence. After those
    come motions that a majority has carried, wishes about our seats, and leaving for good. Last is
    whatever the game itself needs from us, such as a shuffle or a move.
    """

    def __init__(
        self,
        channel: GameChannel,
        ledger: Ledger,
        ordering: Ordering,
        settling: Settling,
        rounds: Rounds,
        absence: Absence,
        leaving: Leaving,
        seat_wishes: SeatWishes,
        taking: Taking,
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._ordering = ordering
        self._settling = settling
        self._rounds = rounds
        self._absence = absence
        self._leaving = leaving
        self._seat_wishes = seat_wishes
        self._taking = taking
        self._mixing = Mixing(channel)
        self.intent: Intent | None = None
        self._signed: Entry | None = None
        self.quitting = False

    def play(self, intent: Intent) -> None:
        self.intent, self._signed = intent, None

    def quit(self) -> None:
        """Ask for our seats to be made dormant until this laptop returns."""
        self.quitting = True

    def open_turn(self) -> int | None:
        """Return our seat if the game waits for its move and we can read its hand and goal."""
        state = self._ledger.state
        need = state.need
        if (
            need.step is not Step.MOVE
            or need.peer is None
            or need.peer not in self._channel.authors
        ):
            return None
        if self.quitting or self._ledger.catching_up or self._channel.recalling:
            return None
        if rivals.awaited(state):
            return None
        game = state.engine
        needed = {*game.hands[game.turn], game.goals[game.turn]}
        return None if needed & self._channel.signers[need.peer].lacking(state) else need.seat

    def signed_move(self) -> Entry | None:
        """Return the entry for the move that our player has chosen, if it could come next.

        It may be shown on this laptop at once, but must not be sent before the state is settled.
        """
        state, intent = self._ledger.state, self.intent
        if intent is None or (need := state.need).step is not Step.MOVE or rivals.awaited(state):
            return None
        if need.peer is None or need.peer not in self._channel.authors:
            return None
        if self._signed is None or self._signed.previous != state.hash:
            signer, by_clock = self._channel.signers[need.peer], intent.ran_out is not None
            self._signed = signer.play(state, intent.move, by_clock=by_clock)
        return self._signed

    def advance(self) -> bool:
        """Submit our next entry, and return whether there was a new one to submit."""
        self._review_intent()
        if not self._channel.authors or self._ledger.catching_up:
            return False
        pending = self._ordering.own_entry
        entry = self._next_entry(self._ledger.state, pending)
        if entry is None or entry == pending:
            return False
        self._ordering.submit(entry)
        return self._ordering.own_entry == entry

    def _next_entry(self, state: Match, pending: Entry | None) -> Entry | None:
        acting = self._channel.active_signers
        if self.quitting:
            if pending and pending.kind is Kind.LEAVE:
                return pending
            return next(filter(None, (signer.step_away(state) for signer in acting)), None)
        if pending is not None:
            return None
        if not state.begun:
            return self._rounds.entry(state, acting[0], self._ordering.hosting)
        for signer in acting:
            if signer.peer not in state.present | state.expelled:
                return signer.back(state)
        return (
            self._taking.entry(state)
            or self._absence.entry(state)
            or self._seat_wishes.entry(state)
            or self._leaving.entry(state)
            or self._needed(state)
        )

    def _needed(self, state: Match) -> Entry | None:
        channel, need = self._channel, state.need
        if need.step is Step.MIX:
            return self._mixing.entry(state, self._ordering.candidates())
        # The remaining entries reveal something about cards. Like a share, that cannot be taken
        # back, so they wait until the current state is settled.
        if self._settling.settled is not state:
            return None
        if need.step is Step.OPEN and channel.own_peers:
            patient = channel.context.now - self._ledger.moved_at < channel.context.waits.retry
            return (
                None
                if patient and not self._ordering.hosting
                else channel.active_signers[0].opening(state)
            )
        if need.peer is None or need.peer not in channel.authors:
            return None
        if need.step is Step.ANSWER:
            return channel.signers[need.peer].duty(state)
        return self.signed_move()

    def _review_intent(self) -> None:
        intent, state = self.intent, self._ledger.state
        if intent is None or (game := state.game) is None:
            return
        moved = state.seat_peers[intent.seat] not in self._channel.authors
        if game.number > intent.number:
            turn = game.history[intent.number - 1]
            dropped = (turn.seat, turn.move) != (intent.seat, intent.move)
        elif state.end or game.turn != intent.seat or intent.seat in game.dormant or moved:
            dropped = True
        elif intent.holder != state.holders[intent.seat].holder:
            dropped = False  # The log would credit the move to the new holder, who chooses anew.
        elif intent.ran_out not in (None, state.clock):
            dropped = False  # The clock has changed, so the person may choose after all.
        else:
            return
        if dropped:
            self._channel.context.tell(NoticeCode.MOVE_DROPPED)
        self.intent = None


class Mixing:
    """Makes our shuffles of the sealed deck, one at a time, in a worker because they are slow.

    Peers shuffle in turn. To save time, the next peer in line starts on its own shuffle as soon as
    it has received the previous one, while that one's proof is still being checked.
    """

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._busy = False
        self._made: Entry | None = None
        self._ahead_of: bytes | None = None

    def entry(self, state: Match, candidates: Iterable[Entry]) -> Entry | None:
        """Return our MIX entry for exactly this state if it is ready, or else start making it.

        A shuffle that was made ahead of time stays here until the log reaches the state that it is
        for.
        """
        channel, mixer = self._channel, state.need.peer
        if self._made is not None and self._made.previous == state.hash:
            return self._made
        if self._busy or mixer is None:
            return None
        if mixer in channel.own_peers:
            signer = channel.signers[mixer]
            self._start(lambda: signer.duty(state))
            return None
        following = min(state.present - state.mixed - {mixer}, default=None)
        if (
            following is not None
            and following in channel.own_peers
            and self._ahead_of != state.hash
        ):
            theirs = (one for one in candidates if one.slow and one.previous == state.hash)
            if before := next((one for one in theirs if one.author == mixer), None):
                self._ahead_of, signer = state.hash, channel.signers[following]
                self._start(lambda: signer.mix_ahead(state, before))
        return None

    def _start(self, job: Callable[[], Entry | None]) -> None:
        def made(entry: Entry | None) -> None:
            self._made, self._busy = entry, False

        self._busy = True
        self._channel.context.work(job, made)
