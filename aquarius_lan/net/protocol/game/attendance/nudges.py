"""The `nudge` command, which reminds a person that it is their turn.

A nudge is not written to the log. A laptop rings at most once in 10 s, however many people nudge,
so that the command cannot be used to pester a player.
"""

from __future__ import annotations

import math

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.events import Nudged
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import NudgeCall

QUIET_SECONDS = 10


class Nudges:
    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._rings = channel.context.limiter(QUIET_SECONDS)

    def nudge(self, state: Match, seat: int | None) -> None:
        """Nudge the player whose turn it is, in the name of our `seat`, or else of this laptop."""
        channel, target = self._channel, _awaited(state)
        if target is None or target == seat:
            raise Refusal(CommandError.NOBODY_TO_NUDGE)
        if (wait := self._rings.wait()) > 0:
            raise Refusal(CommandError.NUDGE_TOO_SOON, seconds=math.ceil(wait))
        ring = NudgeCall(state.engine.number, seat if seat in range(len(state.players)) else None)
        channel.broadcast(ring, public=True)
        self.hear(state, channel.authors, ring)

    def hear(self, state: Match, peers: tuple[int, ...], ring: NudgeCall) -> None:
        """Ring for a nudge from the laptop that acts for `peers`.

        That laptop can nudge only in the name of one of its own people. If it names any other seat,
        we show the laptop's name.
        """
        context, target = self._channel.context, _awaited(state)
        if target is None or ring.number != state.engine.number or not self._rings.allows():
            return
        people = (one.name for one in state.holders if one.seat == ring.seat and one.peer in peers)
        by = next(people, None) or state.name_of(peers[0])
        context.emit(Nudged(target, state.players[target], by))


def _awaited(state: Match) -> int | None:
    """Return the seat whose move the game waits for, unless a bot holds it."""
    seat = state.need.seat if state.need.step is Step.MOVE else None
    return None if seat is None or state.holders[seat].name is None else seat
