"""What happens at the table, in the order that this peer learns of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.log.match import By
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.net.api.settings import (
    RULES,
    Settings,
)
from aquarius_lan.net.api.status import LobbyStatus, Outcome, Waiting


@dataclass(frozen=True)
class LobbyChanged:
    lobby: LobbyStatus


@dataclass(frozen=True)
class Started:
    """The first card is up, or this peer has returned to the game or begun to watch it."""

    game: str
    settings: Settings
    players: tuple[str, ...]
    you: tuple[str, ...]
    """Every seat at this laptop, bots too."""
    host: str
    public: View

    @property
    def rules(self) -> RuleSet:
        return self.settings[RULES]


@dataclass(frozen=True)
class TurnBegan:
    """For a seat of this laptop this comes once its cards are open, with its own view."""

    number: int
    seat: int
    player: str
    mine: bool
    view: View


@dataclass(frozen=True)
class Moved:
    number: int
    seat: int
    player: str
    move: Move
    before: View
    after: View
    """Both are a spectator's views."""
    by: By | None = None
    """What made the move, if the seat's person did not choose it."""


@dataclass(frozen=True)
class SeatChanged:
    """A seat has changed hands or laptops. Its name stays."""

    holding: Holding
    mine: bool
    """Whether this laptop carries it from now on."""


@dataclass(frozen=True)
class Nudged:
    seat: int
    player: str
    """Whose turn it is."""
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
    """A `BREAK`, or the lack of a `MAJORITY`."""


@dataclass(frozen=True)
class Resumed:
    pass


@dataclass(frozen=True)
class Chatted:
    player: str
    text: str


@dataclass(frozen=True)
class Ended:
    ending: Outcome


@dataclass(frozen=True)
class Judged:
    report: Report
    record: Path | None
    """None if the record could not be written; a `Notice` says why."""


@dataclass(frozen=True)
class Notice:
    code: StrEnum
    details: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Closed:
    """The last event."""

    error: Refusal | None = None


Event = (
    LobbyChanged
    | Started
    | TurnBegan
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
