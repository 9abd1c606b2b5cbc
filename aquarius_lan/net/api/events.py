"""The events that tell a front end what happens, in the order in which this laptop learns of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.log.match import By
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.settings import RULES
from aquarius_lan.net.api.status import LobbyStatus, Outcome, Waiting


@dataclass(frozen=True)
class LobbyChanged:
    """Something that the lobby shows has changed. The event carries the whole new status."""

    lobby: LobbyStatus


@dataclass(frozen=True)
class Started:
    """The first card is on the board, or this laptop has returned to a game or begun to
    watch it.
    """

    game: str
    settings: Settings
    players: tuple[str, ...]
    you: tuple[str, ...]
    """The names of all the seats that this laptop plays, including its bots."""
    host: str
    public: View

    @property
    def rules(self) -> RuleSet:
        return self.settings[RULES]


@dataclass(frozen=True)
class TurnBegan:
    """A seat's turn has begun.

    For a seat of this laptop, the event comes only once the seat's cards can be read, and `view`
    shows them. For any other seat, `view` is what a watcher sees.
    """

    number: int
    seat: int
    player: str
    mine: bool
    view: View


@dataclass(frozen=True)
class MoveEvent:
    """What `Played` and `Moved` both tell."""

    number: int
    seat: int
    player: str
    move: Move
    before: View
    after: View
    """Both `before` and `after` are a watcher's views, so they give no hand away."""
    by: By | None = None
    """What made the move, such as the clock, if the seat's person did not choose it."""


@dataclass(frozen=True)
class Played(MoveEvent):
    """A move has arrived and passed its check, and is not committed yet.

    Either its `Moved` follows, or the notice `MOVE_WITHDRAWN`. In `after` it is still that seat's
    turn, and the next seat has not drawn.
    """


class Withdrawal(StrEnum):
    """Why a move that was shown has been taken back."""

    REPLACED = auto()
    """Another move of the same seat was committed."""
    TURN_OVER = auto()
    SEAT_CHANGED = auto()
    GAME_OVER = auto()
    LOST = auto()
    """Another entry was committed first, and the move's author has not signed it again."""


@dataclass(frozen=True)
class Moved(MoveEvent):
    """A move has been committed to the log."""

    shown: bool = False
    """Whether a `Played` has told of it already. None does on a laptop that is catching up."""


@dataclass(frozen=True)
class SeatChanged:
    """A seat has passed to another holder or to another laptop. The seat keeps its name."""

    holding: Holding
    mine: bool
    """Whether this laptop plays the seat from now on."""


@dataclass(frozen=True)
class Nudged:
    """Somebody has rung for the player whose turn it is."""

    seat: int
    player: str
    """The player whose turn it is. `by` is the person who rang."""
    by: str


@dataclass(frozen=True)
class HostChanged:
    host: str


@dataclass(frozen=True)
class WentAway:
    player: str


@dataclass(frozen=True)
class CameBack:
    player: str


@dataclass(frozen=True)
class Paused:
    why: Waiting
    """The reason is a `BREAK` that a player called, or the lack of a `MAJORITY` or of `PLAYERS`."""


@dataclass(frozen=True)
class Resumed:
    pass


@dataclass(frozen=True)
class Chatted:
    player: str
    text: str


@dataclass(frozen=True)
class Ended:
    """Play is over. The audit follows, and `Judged` brings its verdict."""

    ending: Outcome


@dataclass(frozen=True)
class Judged:
    """The audit of the finished game has reached a verdict."""

    report: Report
    record: Path | None
    """Where the record was saved. It is None if saving failed, and a `Notice` then says why."""


@dataclass(frozen=True)
class Notice:
    """A piece of news that the front end puts into words from its code and details."""

    code: StrEnum
    details: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Closed:
    """The laptop has stopped, and no event follows. `error` says why, if it did not choose to."""

    error: Refusal | None = None


Event = (
    LobbyChanged
    | Started
    | TurnBegan
    | Played
    | Moved
    | SeatChanged
    | Nudged
    | HostChanged
    | WentAway
    | CameBack
    | Paused
    | Resumed
    | Chatted
    | Ended
    | Judged
    | Notice
    | Closed
)
