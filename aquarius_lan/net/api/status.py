"""All that a screen may show of this peer at one moment."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.league.night import Night
from aquarius_lan.league.standings import Standings
from aquarius_lan.net.api.reception import Reception
from aquarius_lan.net.api.settings import (
    RULES,
    Settings,
)


@dataclass(frozen=True)
class LobbySeat:
    """One seat in the lobby."""

    name: str
    """Unique at this table, so it may differ from the name asked for."""
    hair: float | None
    bot: bool
    mine: bool
    ready: bool
    round_trip: float | None = field(default=None, compare=False)
    """Seconds to its laptop and back. None for our own, and until it has been measured."""


@dataclass(frozen=True)
class OwnSeat:
    """A person or bot that this laptop brings, whether or not they are playing."""

    id: str
    seat: Seat
    """As it was asked for."""
    name: str
    """Unique at this table."""
    player: str | None = None
    """The name of this person's seat in `Status.game`."""
    sits_out: bool = False
    guest: bool = False
    """They play on a screen of their own, so the laptop's screen must not show their cards."""
    asleep: bool = False
    level: str | None = None
    """A bot's."""


@dataclass(frozen=True)
class LobbyStatus:
    players: tuple[LobbySeat, ...]
    host: str
    settings: Settings
    own_seats: tuple[OwnSeat, ...]
    seated: bool
    """Whether any of `own_seats` is among the `players`."""
    alone: bool
    """No other laptop has been here for a few seconds: time to show the join line."""
    waiting: tuple[str, ...] = ()
    """The people for whom there is no seat, in the order that they will get one."""
    behind_deal: bool = False
    """Others are dealing a game at this table, so this lobby starts none."""

    @property
    def rules(self) -> RuleSet:
        return self.settings[RULES]


class Availability(StrEnum):
    HERE = auto()
    SILENT = auto()
    """Not heard from, but not yet voted away, as when there is no majority."""
    AWAY = auto()
    DORMANT = auto()
    RESIGNED = auto()
    """Out of the game for good."""


@dataclass(frozen=True)
class PlayerStatus:
    name: str
    bot: bool
    auto: bool
    mine: bool
    presence: Availability
    round_trip: float | None = field(default=None, compare=False)
    holding: Holding | None = None
    """Who holds the seat now, and on which laptop. `name` is the seat's, and never changes.

    None during the set-up. `bot` and `mine` follow it.
    """

    @property
    def person(self) -> str:
        """What to call whoever sits here now."""
        return (self.holding and self.holding.name) or self.name


class WaitReason(StrEnum):
    """What the game is waiting for."""

    SETUP = auto()
    SHUFFLE = auto()
    CARDS = auto()
    """Shares that open a card."""
    MOVE = auto()
    ANSWER = auto()
    """A claim or a decline."""
    VOTES = auto()
    BREAK = auto()
    """Someone typed `pause`."""
    MAJORITY = auto()
    SEEDS = auto()
    AUDIT = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Waiting:
    what: WaitReason
    players: tuple[str, ...] = ()
    """Who it waits for. For a break, who called it."""
    skip_in: int | None = None
    """Seconds until the away player that it waits for is skipped."""
    onlooker: bool = False
    """The game is paused, and this laptop only watches, so it can do nothing about that."""


@dataclass(frozen=True)
class Outcome:
    winners: tuple[str, ...]
    reason: str
    """`chain`, `cards` or `abandoned`."""
    holdings: tuple[Holding, ...] = field(default=(), compare=False)
    """Who held each seat at the end."""


@dataclass(frozen=True)
class ClockStatus:
    """The time that the seat to play has, as this laptop counts it."""

    seat: int
    left: int
    """Seconds, rounded up. At 0 the seat's own laptop plays for it."""
    running: bool
    """False in a break or an outage."""
    short: bool
    """Near the end: time to warn."""


@dataclass(frozen=True)
class LeaveStatus:
    """What `Leave` without a watcher would do now."""

    refusal: NoLeave | None = None
    closes: tuple[str, ...] = ()
    """The skipped players who could never return after it."""


@dataclass(frozen=True)
class GameStatus:
    game_id: str
    """The game id, in hex."""
    settings: Settings
    players: tuple[PlayerStatus, ...]
    """In turn order once `public` is there; a seat is an index into this."""
    host: str
    waiting: Waiting
    public: View | None
    """What a spectator sees. None until the first card lies on the table."""
    views: Mapping[int, View]
    """The view of each seat at this laptop, bots too."""
    to_play: int | None
    """The seat of this laptop that can move now: its cards are open, and no move is pending."""
    quit_stops_game: bool
    ending: Outcome | None
    report: Report | None
    progress: float | None
    """From 0 to 1 through the set-up or the audit."""
    changes: tuple[Holding, ...] = ()
    """Each time that a seat has changed hands or laptops, oldest first."""
    leave: LeaveStatus = LeaveStatus(NoLeave.NOT_PLAYING)
    clock: ClockStatus | None = None
    """None at a table without a clock, and between turns."""

    @property
    def rules(self) -> RuleSet:
        return self.settings[RULES]


@dataclass(frozen=True)
class Status:
    """Both `lobby` and `game` are there after a verdict, while the rematch gathers."""

    table: str
    lobby: LobbyStatus | None
    game: GameStatus | None
    watchers: tuple[str, ...]
    """The people at other laptops who have no seat. Some of them may be `waiting`."""
    night: Night = field(default_factory=Night)
    standings: Standings = field(default_factory=Standings)
    """All-time. They follow the score a moment later."""
    successors: tuple[str, ...] = ()
    """The watchers that `Leave` can name: the first person of each laptop that has not played."""
    seats: tuple[OwnSeat, ...] = ()
    waiting: tuple[str, ...] = ()
    """The queue for a seat, in order."""
    watching_as: str | None = None
    """The name of a laptop that brought no seat, while it has none."""
    reception: Reception | None = field(default=None, repr=False)
    """The last one that was kept. It holds secrets, so no viewer gets it."""
