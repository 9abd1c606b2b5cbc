"""What a replica knows beside its log, for those who show it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api.status import ClockStatus, Waiting


@dataclass(frozen=True, slots=True)
class Situation:
    """One moment of a game on this laptop. The numbers are peers, except for `open_turn`."""

    key: bytes
    """This laptop's."""
    own_peers: tuple[int, ...]
    """Those that this laptop acts for."""
    term: int
    host: int
    missing: frozenset[int]
    """Not heard of late, in a game that still runs."""
    autos: frozenset[int]
    """Those whose first seat a bot plays."""
    watchers: Mapping[bytes, str]
    """By their keys, under names that nobody else in the game has."""
    pause: Waiting | None
    on_break: bool
    open_turn: int | None
    """The seat of ours whose move the game waits for, once its cards are open."""
    move_pending: bool
    quit_stops_game: bool
    still_for: float
    """Seconds since the last entry."""
    clock: ClockStatus | None
    audit_progress: float | None
    report: Report | None

    def peers_in(self, state: Match) -> tuple[int, ...]:
        """Those that are this laptop's in a state, also while a seed is still on its way."""
        return state.roster.peers_of(self.key)
