"""`pause` and `resume`.

A break is signed by whoever calls it, and anyone may end it. Each peer's latest is kept apart, so
that no peer's numbering can outrun another's, and all of them ride in every heartbeat.
"""

from __future__ import annotations

from collections.abc import Iterable

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import BreakCall, PauseState, after


class Breaks:
    """Each peer's latest break, and whether it is over."""

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._latest: dict[int, PauseState] = {}

    @property
    def latest(self) -> tuple[PauseState, ...]:
        return tuple(self._latest.values())

    @property
    def callers(self) -> list[int]:
        """Whose breaks stand."""
        return sorted(peer for peer, known in self._latest.items() if not known.over)

    def names(self, state: Match) -> tuple[str, ...]:
        """Of those who called them. A laptop can name only a person of its own."""
        names = []
        for peer in self.callers:
            seat, own = self._latest[peer].call.seat, state.roster.beside(peer)
            people = (one.name for one in state.holders if one.seat == seat and one.peer in own)
            names.append(next(people, None) or state.name_of(peer))
        return tuple(names)

    def follow_roster(self) -> None:
        roster = self._channel.roster
        self._latest = {p: one for p, one in self._latest.items() if one.call.valid(roster)}

    def pause(self, me: int, seat: int | None = None) -> None:
        channel = self._channel
        stamp = channel.stamp()
        if known := self._latest.get(me):  # Files from an old copy count our starts too low.
            stamp = max(stamp, (known.call.stamp[0], after(known.call.stamp[1])))
        call = BreakCall.make(channel.identity, channel.game_id, me, stamp, seat)
        self._latest[me] = PauseState(call, over=False)

    def resume(self) -> None:
        if not self.callers:
            raise Refusal(CommandError.NOT_PAUSED)
        self.end(self.callers)

    def end(self, callers: Iterable[int]) -> None:
        for peer in self._latest.keys() & callers:
            self._latest[peer] = PauseState(self._latest[peer].call, over=True)

    def hear(self, breaks: Iterable[PauseState]) -> None:
        for theirs in breaks:
            call, ours = theirs.call, self._latest.get(theirs.call.peer)
            newer = ours is None or (call.stamp, theirs.over) > (ours.call.stamp, ours.over)
            if newer and call.valid(self._channel.roster):
                self._latest[call.peer] = theirs
