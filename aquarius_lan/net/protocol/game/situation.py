"""What a replica knows besides its log, gathered for the code that shows a game."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api.status import ClockStatus, OpenVote, SeatRequest, Waiting


@dataclass(frozen=True, slots=True)
class Situation:
    """A game on this laptop at one moment.

    The numbers in `own_peers`, `host`, `missing` and `autos` are peers, while `open_turn` is a
    seat.
    """

    key: bytes
    """The key of this laptop."""
    own_peers: tuple[int, ...]
    """The peers that this laptop acts for, and its number if it is an annex."""
    term: int
    host: int
    missing: frozenset[int]
    """The peers and annexes not heard lately. It is empty once the game has stopped running."""
    autos: frozenset[int]
    """The peers whose laptops let a bot play their first seat."""
    watchers: Mapping[bytes, str]
    """A name for each watcher, by its key. Nobody else in the game has the same name."""
    pause: Waiting | None
    on_break: bool
    open_turn: int | None
    """Our seat, if the game waits for its move and we can read its hand and goal."""
    move_pending: bool
    quit_stops_game: bool
    still_for: float
    """The seconds since the last entry was committed."""
    clock: ClockStatus | None
    open_votes: tuple[OpenVote, ...]
    clock_wishes: frozenset[int]
    """The seconds for a turn that some peer votes for. 0 stands for no clock."""
    requests: tuple[SeatRequest, ...]
    audit_progress: float | None
    report: Report | None

    def peers_in(self, state: Match) -> tuple[int, ...]:
        """Return the peers that the log gives to this laptop in that state.

        Unlike `own_peers`, this includes an inherited peer whose seed has not arrived yet.
        """
        return state.roster.peers_of(self.key)
