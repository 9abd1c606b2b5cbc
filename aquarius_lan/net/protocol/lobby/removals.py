"""Sends an unwanted laptop away from the lobby, and notices when this laptop is sent away.

Each bid lists the laptops that its sender wants gone, and `Seating.removal` says whether that is
enough. Every laptop then bans the target for itself.
"""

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
        """The laptops that we have sent away or have lately asked to remove, for our bid."""
        wishes = [key for key, at in self._wishes.items() if self._context.now - at < timing.WISH]
        return (*self.removed, *wishes)[-MAX_LAPTOPS:]

    def wish(self, key: bytes) -> None:
        self._wishes[key] = self._context.now

    def step(self, seating: Seating, regulars: Container[bytes]) -> bool:
        """Carry out at most one removal that is due, and return whether there was one.

        `regulars` are the laptops that have played at this table.
        """
        named = {key for bid in seating.bids.values() for key in bid.removed}
        removals = [
            removal
            for key in sorted(named & self._mesh.remotes.keys())
            if (removal := seating.removal(key)).wanted_by
            and self._ripe(removal, seating, regulars)
        ]
        if carried := [removal for removal in removals if self._carried(removal)]:
            # A removal that a majority wants goes first. Otherwise an early laptop that most want
            # gone could use its seniority to remove them before they removed it.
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
        """Note that a laptop with a bid has sent us away. It is `senior` if it came before us.

        We accept that from a senior or from two laptops. A single later laptop cannot drive us off.
        """
        self._dismissers.add(by)
        if len(self._dismissers) > 1 or senior:
            self._dismissed_at = self._context.now
        elif self._deserted():
            # We remove that laptop in turn, so that a newcomer hears our side as well as its.
            self._send_away(by)

    @property
    def sent_away(self) -> bool:
        """Whether the whole table has sent us away.

        A laptop's goodbye can be lost. So it is enough that we were dismissed a moment ago, and
        that no laptop with a bid is heard any more.
        """
        recent = self._context.now - self._dismissed_at < self._context.waits.dismissal
        return recent and self._deserted()

    def _deserted(self) -> bool:
        return not any(heartbeat.bid for _, heartbeat in self._mesh.live())

    def _carried(self, removal: Removal) -> bool:
        """Whether enough laptops want this removal.

        One other laptop is never a majority by itself, since we may simply not hear the other
        voters.
        """
        several = len(removal.wanted_by) > 1 or self._me in removal.wanted_by
        return removal.by_senior or (removal.by_majority and several)

    def _ripe(self, removal: Removal, seating: Seating, regulars: Container[bytes]) -> bool:
        """Whether we know enough to act on another laptop's wish for a removal.

        A removal cannot be undone. So we first need the target's own bid, unless it only watches.
        We also wait a moment after meeting the wisher, in which to hear the other witnesses.
        """
        if self._me in removal.wanted_by:
            return True
        remotes, target = self._mesh.remotes, removal.target
        only_watches = remotes[target].heartbeat and not (
            remotes[target].has_bid or target in regulars
        )
        if target not in seating.bids and not only_watches:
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
