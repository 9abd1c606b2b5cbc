"""The time for a turn, as this laptop counts it. The log never judges time.

Each laptop counts for itself, so none can hurry another. Only one that comes in during a turn, as
after a restart, asks the others how far they are. It takes the least that any of them says, and
keeps the time of the warning at least.
"""

from __future__ import annotations

import math

from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import ClockStatus
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import TimeUsed

_LONGEST_WARNING = 10

Turn = tuple[int, int, int]
"""Its number, its seat, and how many have held that seat: a new holder gets the whole time."""


class Clock:
    """It has a `status` from its first `step`, which only a table with a clock takes."""

    def __init__(self, channel: GameChannel) -> None:
        self.status: ClockStatus | None = None
        self._channel = channel
        self._seconds = channel.body.clock or 0
        self._warning = min(_LONGEST_WARNING, math.ceil(self._seconds / 3))
        self._in_step = False
        """Whether we have been here since this turn began, or have asked the others."""
        self._turn: Turn | None = None
        self._left = 0.0
        self._warned = False
        self._ran_at: float | None = None
        """When it was last seen to run. None while it stands."""

    @property
    def used(self) -> TimeUsed | None:
        """For the heartbeat."""
        if self._turn is None or not self._in_step:
            return None
        return TimeUsed(*self._turn, int(self._seconds - self._left))

    def step(self, state: Match, held_up: bool) -> None:
        """`held_up` tells of a break, an outage, or cards of ours that are not open yet."""
        channel, need, now = self._channel, state.need, self._channel.context.now
        if self._ran_at is not None:
            self._left = max(0.0, self._left - (now - self._ran_at))
        self._ran_at = self.status = None
        self._in_step |= bool(channel.own_peers) and not state.begun
        if need.step is not Step.MOVE or need.seat is None or need.peer is None:
            return
        holders = sum(holding.seat == need.seat for holding in state.holdings)
        if (turn := (state.engine.number, need.seat, holders)) != self._turn:
            self._turn, self._left, self._warned = turn, self._seconds, False
        there = need.peer in state.present and not channel.is_missing(need.peer)
        running = there and not held_up and (self._in_step or self._fall_in())
        self._ran_at = now if running else None
        left = math.ceil(self._left)
        self.status = ClockStatus(need.seat, left, running, short=left <= self._warning)
        if running and self.status.short and not self._warned:
            self._warned, holding = True, state.holders[need.seat]
            if holding.name is not None:
                channel.context.tell(NoticeCode.TIME_SHORT, player=holding.player, seconds=left)

    def _fall_in(self) -> bool:
        """Take up the others' count. False until one of them has been heard."""
        channel = self._channel
        if channel.others and not channel.in_touch():
            return False
        counts = (channel.progress_of[peer].time_used for peer in channel.in_touch())
        said = [c.seconds for c in counts if c and (c.number, c.seat, c.holders) == self._turn]
        self._left = max(self._seconds - min(said, default=0), self._warning)
        self._in_step = True
        return True
