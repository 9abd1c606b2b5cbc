"""`nudge`. It stays outside the log, and rings on a laptop at most once in 10 s, whoever asks."""

from __future__ import annotations

import math

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.events import Nudged
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import Ring

QUIET_SECONDS = 10


class Nudges:
    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._quiet_until = 0.0

    def nudge(self, state: Match, seat: int | None) -> None:
        """For the person in a seat of ours, or else for this laptop."""
        channel, target = self._channel, _awaited(state)
        if target is None or target == seat:
            raise Refusal(CommandError.NOBODY_TO_NUDGE)
        if (wait := self._quiet_until - channel.context.now) > 0:
            raise Refusal(CommandError.NUDGE_TOO_SOON, seconds=math.ceil(wait))
        ring = Ring(state.engine.number, seat if seat in range(len(state.players)) else None)
        channel.broadcast(ring, public=True)
        self.hear(state, channel.own_peers, ring)

    def hear(self, state: Match, peers: tuple[int, ...], ring: Ring) -> None:
        """`peers` are the sender's. It can ring only in the name of a person of its own."""
        context, target = self._channel.context, _awaited(state)
        if target is None or ring.number != state.engine.number or context.now < self._quiet_until:
            return
        self._quiet_until = context.now + QUIET_SECONDS
        people = (one.name for one in state.holders if one.seat == ring.seat and one.peer in peers)
        by = next(people, None) or state.name_of(peers[0])
        context.emit(Nudged(target, state.players[target], by))


def _awaited(state: Match) -> int | None:
    """The seat to play, if a person holds it."""
    seat = state.need.seat if state.need.step is Step.MOVE else None
    return None if seat is None or state.holders[seat].name is None else seat
