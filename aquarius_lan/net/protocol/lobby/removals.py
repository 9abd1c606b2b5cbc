"""Sending a laptop away from the lobby, and being sent away."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Container, Iterable

from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.lobby.seating import Removal, Seating
from aquarius_lan.net.protocol.messages import MAX_LAPTOPS, Bye


class Removals:
    def __init__(
        self, context: Context, mesh: Mesh, me: bytes, name_of: Callable[[bytes], str | None]
    ) -> None:
        self._context = context
        self._mesh = mesh
        self._me = me
        self._name_of = name_of
        self.removed: deque[bytes] = deque(maxlen=limits.NON_PLAYERS)
        self.reopen()

    def restore(self, removed: Iterable[bytes]) -> None:
        for key in removed:
            self.removed.append(key)
            self._mesh.ban(key)

    def reopen(self) -> None:
        self._wishes: dict[bytes, float] = {}
        self._told: set[tuple[bytes, bytes]] = set()
        self._dismissers: set[bytes] = set()
        self._dismissed_at = -math.inf

    @property
    def unwanted(self) -> tuple[bytes, ...]:
        wishes = [key for key, at in self._wishes.items() if self._context.now - at < timing.WISH]
        return (*self.removed, *wishes)[-MAX_LAPTOPS:]

    def wish(self, key: bytes) -> None:
        self._wishes[key] = self._context.now

    def step(self, seating: Seating, regulars: Container[bytes]) -> bool:
        """Carry out one removal, if any is due. The `regulars` played the last game."""
        named = {key for bid in seating.bids.values() for key in bid.removed}
        removals = [
            removal
            for key in sorted(named & self._mesh.remotes.keys())
            if (removal := seating.removal(key)).wanted_by
            and self._ripe(removal, seating, regulars)
        ]
        if carried := [removal for removal in removals if self._carried(removal)]:
            # A senior whom most want gone cannot get in first.
            first = max(carried, key=lambda removal: (removal.by_majority, removal.by_senior))
            if name := self._name_of(first.target):
                by = self._name_of(first.wanted_by[0])
                self._context.tell(NoticeCode.PLAYER_REMOVED, player=name, by=by)
            self._send_away(first.target)
            return True
        for removal in removals:
            self._tell_wishes(removal)
        return False

    def dismissed(self, by: bytes, senior: bool) -> None:
        """A laptop with a bid has sent us away."""
        self._dismissers.add(by)
        if len(self._dismissers) > 1 or senior:
            self._dismissed_at = self._context.now
        elif self._deserted():
            self._send_away(by)  # So that whoever comes next hears our side too.

    @property
    def sent_away(self) -> bool:
        """By the whole table. A goodbye can be lost, so one that falls silent soon after counts."""
        recent = self._context.now - self._dismissed_at < self._context.waits.dismissal
        return recent and self._deserted()

    def _deserted(self) -> bool:
        return not any(heartbeat.bid for _, heartbeat in self._mesh.live())

    def _carried(self, removal: Removal) -> bool:
        """A majority of one may only mean that the other voters are out of our sight."""
        several = len(removal.wanted_by) > 1 or self._me in removal.wanted_by
        return removal.by_senior or (removal.by_majority and several)

    def _ripe(self, removal: Removal, seating: Seating, regulars: Container[bytes]) -> bool:
        """A removal cannot be undone, so we first hear the target and every witness."""
        if self._me in removal.wanted_by:
            return True
        remotes, target = self._mesh.remotes, removal.target
        spectator = remotes[target].heartbeat and not (
            remotes[target].has_bid or target in regulars
        )
        if target not in seating.bids and not spectator:
            return False
        return any(
            self._context.now - remotes[key].met > self._mesh.waits_for(key).look_around
            for key in removal.wanted_by
        )

    def _tell_wishes(self, removal: Removal) -> None:
        target = self._name_of(removal.target)
        for key in removal.wanted_by:
            if target and (key, removal.target) not in self._told and len(self._told) < 256:
                self._told.add((key, removal.target))
                self._context.tell(
                    NoticeCode.WANTS_REMOVE,
                    player=self._name_of(key),
                    target=target,
                    votes=len(removal.wanted_by),
                    needed=removal.needed,
                )

    def _send_away(self, key: bytes) -> None:
        self._wishes.pop(key, None)
        self.removed.append(key)
        self._mesh.send([key], Bye(self._mesh.stamp(), removed=True))
        self._mesh.ban(key)
