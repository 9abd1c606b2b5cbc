"""Tells a phone that sleeps from a guest who is gone.

A guest with no page open keeps their seat until the table has waited for them for some time, or
for good if too few would be left to play. A guest who has no seat yet, and no page open, lets those
who are there sit down first. A locked phone cannot signal its turn, so the laptop calls its guest.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from weakref import WeakKeyDictionary, WeakSet

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.status import Availability, WaitReason
from aquarius_lan.ui.snapshot import Snapshot, Stage
from aquarius_lan.ui.text.web_codes import WebNotice
from aquarius_lan.ui.web.live.guests import Guest

GONE_SECONDS = 45.0
CALL_SECONDS = 2.0
"""Long enough for a page to reload."""


class Attendance:
    def __init__(
        self, sat_out: Iterable[str], keep: Callable[[], None], tell: Callable[..., None]
    ) -> None:
        self._keep = keep
        self._tell = tell
        self.sat_out = set(sat_out)
        """The seat ids of guests who sit out only because the table could not wait for them."""
        self._awaited_since: WeakKeyDictionary[Guest, float] = WeakKeyDictionary()
        self._connected: WeakSet[Guest] = WeakSet()
        self._call_at: WeakKeyDictionary[Guest, float] = WeakKeyDictionary()

    def take(self, guests: Iterable[Guest], now: float) -> None:
        """What the table refuses, as during an outage, is tried again the next time."""
        snapshots = {guest: guest.viewer.at_table() for guest in guests}
        asleep = {
            seat.name for guest, s in snapshots.items() if not guest.pages for seat in s.seats
        }
        self.sat_out &= {seat.id for snapshot in snapshots.values() for seat in snapshot.seats}
        for guest, snapshot in snapshots.items():
            self._call(guest, snapshot, now)
            with suppress(Refusal):
                _mark_asleep(guest, snapshot)
                if guest.pages:
                    self._awaited_since.pop(guest, None)
                    self._welcome_back(guest, snapshot)
                    continue
                self._connected.discard(guest)
                if not _awaited(snapshot, asleep):
                    self._awaited_since.pop(guest, None)
                elif now - self._awaited_since.setdefault(guest, now) >= GONE_SECONDS:
                    self._go_on_without(guest, snapshot)

    def _call(self, guest: Guest, snapshot: Snapshot, now: float) -> None:
        """Once, until they have looked at their page or the turn has passed."""
        if guest.looking or snapshot.lobby or not _awaited(snapshot, set()):
            self._call_at.pop(guest, None)
        elif now >= self._call_at.setdefault(guest, now + CALL_SECONDS):
            self._call_at[guest] = math.inf
            self._tell(WebNotice.GUEST_CALLED, player=snapshot.seats[0].name)

    def _go_on_without(self, guest: Guest, snapshot: Snapshot) -> None:
        if snapshot.lobby:
            self.sat_out.add(snapshot.seats[0].id)
            self._keep()  # First, or a crash could make it look like the guest's own wish.
            guest.viewer.command(commands.SitOut())
        elif snapshot.seat is not None:
            guest.viewer.command(commands.Attend(snapshot.seat, here=False))
        del self._awaited_since[guest]

    def _welcome_back(self, guest: Guest, snapshot: Snapshot) -> None:
        if (seat_id := guest.viewer.seat_id) in self.sat_out:
            guest.viewer.command(commands.SitOut(out=False))
            self.sat_out.remove(seat_id)
        game, seat = snapshot.game, snapshot.seat
        # Only on coming back: whoever is skipped with the page open was skipped on purpose.
        if guest not in self._connected and game and seat is not None:
            if snapshot.stage is not Stage.END:
                guest.viewer.command(commands.Attend(seat, here=True))
            self._connected.add(guest)


def _mark_asleep(guest: Guest, snapshot: Snapshot) -> None:
    """A phone that locks in the lobby does not give up a seat that it has."""
    seated = snapshot.lobby is not None and snapshot.lobby.seated
    for seat in snapshot.seats:
        asleep = not guest.pages and (seat.asleep or not seated)
        if asleep != seat.asleep:
            guest.viewer.command(commands.MarkAsleep(seat.id, asleep))


def _awaited(snapshot: Snapshot, asleep: set[str]) -> bool:
    """Whether the table would go on, were it not for guests who have no page open."""
    if lobby := snapshot.lobby:
        people = [player for player in lobby.players if not player.bot]
        awake = [player for player in people if player.name not in asleep]
        unready = any(player.mine and not player.ready for player in people)
        return unready and bool(awake) and all(player.ready for player in awake)
    game, seat = snapshot.game, snapshot.seat
    if game is None or seat is None or game.to_play != seat:
        return False
    here = game.players[seat].presence is Availability.HERE
    return here and game.waiting.what is WaitReason.MOVE
