"""Works out what a game is waiting for, and for whom, so that screens can say so."""

from __future__ import annotations

import math
from dataclasses import dataclass

from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api.status import Waiting, WaitReason
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.attendance.absence import Absence
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.consensus.ordering import Ordering
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.game.dealing.rounds import Rounds
from aquarius_lan.net.protocol.game.ending.endgame import Endgame
from aquarius_lan.net.protocol.game.phase import Phase


@dataclass(frozen=True)
class WaitFinder:
    """Asks each part of a replica whom it is waiting for. It only reads, and changes nothing."""

    channel: GameChannel
    ledger: Ledger
    ordering: Ordering
    settling: Settling
    rounds: Rounds
    absence: Absence
    endgame: Endgame

    def pause(self) -> Waiting | None:
        """Return why play has stopped, if it has: a lost quorum, a break, or too few players."""
        channel, state = self.channel, self.ledger.state
        if self.endgame.phase is not Phase.PLAY:
            return None
        onlooker = channel.identity.key not in channel.player_keys
        if not channel.has_quorum():
            return Waiting(WaitReason.MAJORITY, channel.names(channel.missing()), onlooker=onlooker)
        if not state.end and (callers := self.absence.breaks.names(state)):
            return Waiting(WaitReason.BREAK, callers, onlooker=onlooker)
        if awaited := rivals.awaited(state):
            players = tuple(state.players[seat] for seat in awaited)
            return Waiting(WaitReason.PLAYERS, players, onlooker=onlooker)
        return None

    def waiting(self) -> Waiting:
        channel, phase = self.channel, self.endgame.phase
        if phase.done:
            return Waiting(WaitReason.NOTHING)
        if self.endgame.progress is not None or phase in (Phase.HALTED, Phase.GIVING_UP):
            return Waiting(WaitReason.AUDIT)
        if phase is Phase.REVEAL:
            return Waiting(WaitReason.SEEDS, channel.names(self.endgame.holdouts()))
        if paused := self.pause():
            return paused
        slow = channel.context.now - self.ledger.moved_at > channel.context.waits.slow
        if slow and (holdouts := self.ordering.holdouts() or self.settling.holdouts()):
            return Waiting(WaitReason.VOTES, channel.names(holdouts))
        return self._needed(self.ledger.state)

    def _needed(self, state: Match) -> Waiting:
        channel, need = self.channel, state.need
        if not state.begun:
            return Waiting(WaitReason.SETUP, channel.names(self.rounds.holdouts(state)))
        if need.step is Step.NOTHING:
            return Waiting(WaitReason.SEEDS)
        if need.step is Step.RETURN:
            return Waiting(WaitReason.PLAYERS)
        ours = need.peer in channel.authors and need.seat is not None
        if need.peer is None or (ours and channel.signers[need.peer].lacking(state)):
            return Waiting(WaitReason.CARDS, channel.names(self._withholding(state)))
        if need.seat is None:
            return Waiting(WaitReason.SHUFFLE, channel.names([need.peer]))
        skip_in = self.absence.skip_in(state)
        return Waiting(
            WaitReason.MOVE if need.step is Step.MOVE else WaitReason.ANSWER,
            (state.players[need.seat],),
            None if skip_in is None else math.ceil(round(skip_in, 3)),
        )

    def _withholding(self, state: Match) -> set[int]:
        """Return the peers whose shares we still lack, once the wait has become long."""
        channel = self.channel
        if channel.context.now - self.ledger.played_at <= channel.context.waits.slow:
            return set()
        late = {peer for signer in channel.author_signers for peer in signer.withholding(state)}
        return late.intersection(channel.others)
