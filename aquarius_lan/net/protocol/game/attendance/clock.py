"""Counts the time for a turn on this laptop. No entry of the log is ever judged by time.

Each laptop counts for itself, so that none can hurry another. The exception is a laptop that comes
in during a turn, for example after a restart, which reads from the others' heartbeats how much time
is used. It believes the smallest figure, and always leaves the player at least the length of the
warning. So if Bo says 20 s and Cy says 59 s, it takes 20 s to be used.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from aquarius_lan.fair.log.handover import takes_part
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import ClockStatus
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import TimeUsed

_LONGEST_WARNING = 10

Turn = tuple[int, int, int]
"""A turn's number, its seat, and how many holders that seat has had.

A change of holder thus counts as a new turn, and the new holder gets the whole time.
"""


class Clock:
    """The turn clock. Its `status` is None between turns, and while the game has no clock."""

    def __init__(self, channel: GameChannel) -> None:
        self.status: ClockStatus | None = None
        self._channel = channel
        self._seconds = 0
        self._in_step = False
        """Whether our count can be used, because we saw the game begin or have asked the others."""
        self._turn: Turn | None = None
        self._left = 0.0
        self._warned = False
        self._ran_at: float | None = None
        """When the clock was last seen running. It is None while the clock is stopped."""

    @property
    def _warning(self) -> int:
        return min(_LONGEST_WARNING, math.ceil(self._seconds / 3))

    @property
    def used(self) -> TimeUsed | None:
        """How much of the current turn's time we count as used, for our heartbeat."""
        if self._turn is None or not self._in_step:
            return None
        return TimeUsed(*self._turn, int(self._seconds - self._left))

    def step(self, state: Match, held_up: Callable[[], bool]) -> None:
        """Count the time since the last step, and warn when little is left.

        `held_up` stops the clock. It is true during a break or an outage, and while we cannot read
        our own cards yet.
        """
        channel, need, now = self._channel, state.need, self._channel.context.now
        if self._ran_at is not None:
            self._left = max(0.0, self._left - (now - self._ran_at))
        self._ran_at = self.status = None
        self._in_step |= bool(channel.own_peers) and not state.begun
        if self._seconds != (state.clock or 0):
            # The present turn gets the whole of a new time, so that no vote can end it at once.
            self._seconds, self._turn = state.clock or 0, None
        if (
            not self._seconds
            or need.step is not Step.MOVE
            or need.seat is None
            or need.peer is None
        ):
            return
        holders = sum(holding.seat == need.seat for holding in state.holdings)
        if (turn := (state.engine.number, need.seat, holders)) != self._turn:
            self._turn, self._left, self._warned = turn, self._seconds, False
        there = takes_part(state, need.peer) and not channel.is_missing(need.peer)
        running = there and not held_up() and (self._in_step or self._fall_in())
        self._ran_at = now if running else None
        left = math.ceil(self._left)
        self.status = ClockStatus(need.seat, left, running, short=left <= self._warning)
        if running and self.status.short and not self._warned:
            self._warned, holding = True, state.holders[need.seat]
            if holding.name is not None:
                channel.context.tell(NoticeCode.TIME_SHORT, player=holding.player, seconds=left)

    def _fall_in(self) -> bool:
        """Adopt the others' count of this turn. Returns False until one of them has been heard."""
        channel = self._channel
        if channel.others and not channel.in_touch():
            return False
        counts = (channel.progress_of[peer].time_used for peer in channel.in_touch())
        said = [c.seconds for c in counts if c and (c.number, c.seat, c.holders) == self._turn]
        self._left = max(self._seconds - min(said, default=0), self._warning)
        self._in_step = True
        return True
