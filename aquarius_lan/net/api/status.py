"""A picture of this laptop at one moment, which holds everything that a screen may show."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from aquarius_lan.engine.details import Details
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.log.agreement import Bot
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.night import Night
from aquarius_lan.league.people import Label
from aquarius_lan.league.standings import Standings
from aquarius_lan.net.api.carrying import Carrying
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.reception import Reception
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.settings import RULES


@dataclass(frozen=True)
class LobbySeat:
    """One seat of the game that the lobby is about to start, on any laptop."""

    name: str
    """The name is unique at this table, so it may differ from the one that was asked for."""
    hair: float | None
    bot: bool
    mine: bool
    ready: bool
    round_trip: float | None = field(default=None, compare=False)
    """The seconds that a message takes to reach the seat's laptop and come back.

    It is None for this laptop's own seats, and until it has been measured.
    """
    level: str | None = None
    """How strongly the bot plays. A person has no level."""


@dataclass(frozen=True)
class OwnSeat:
    """A person or bot that this laptop brings, whether or not they are playing."""

    id: str
    seat: Seat
    """The name and hair length as they were asked for."""
    name: str
    """The name that the table uses. It differs from `seat.name` if somebody else had that first."""
    player: str | None = None
    """The name of this person's seat in `Status.game`, or None if they have no seat there."""
    sits_out: bool = False
    guest: bool = False
    """Whether they play on a screen of their own. The laptop's screen must not show their cards."""
    asleep: bool = False
    level: str | None = None
    """How strongly the bot plays. A person has no level."""
    member: bool = False
    """Whether they have been dealt into a game of the group whose score this laptop shows."""
    key: bytes | None = None
    """The person's lasting key. A bot has none."""


@dataclass(frozen=True)
class GroupStatus:
    """Whose history the game that the lobby is about to start will belong to."""

    new: bool = False
    members: tuple[Label, ...] = ()
    """The members of the group that goes on. Only a member is told them, or what follows."""
    newcomers: tuple[str, ...] = ()
    """The seated people who will get the group's records once they are dealt in."""
    rules_differ: bool = False
    """Whether a match goes on, with other rules than its last game had."""


@dataclass(frozen=True)
class LobbyStatus:
    players: tuple[LobbySeat, ...]
    host: str
    settings: Settings
    own_seats: tuple[OwnSeat, ...]
    seated: bool
    """Whether any of `own_seats` is among the `players`."""
    alone: bool
    """Whether no other laptop has bid for some seconds. A screen then shows how others can join."""
    waiting: tuple[str, ...] = ()
    """The people for whom there is no seat, in the order in which they will get one."""
    behind_deal: bool = False
    """Whether other laptops are dealing a game at this table, so that this lobby starts none."""
    claims: tuple[tuple[str, str], ...] = ()
    """Each player who says that they have played before, and under which name."""
    vouched: tuple[str, ...] = ()
    """The players whose claims have been agreed to, and will be in the next charter."""

    @property
    def rules(self) -> RuleSet:
        return self.settings[RULES]


class Availability(StrEnum):
    """Whether a seat takes part in the game just now."""

    HERE = auto()
    SILENT = auto()
    """The seat's laptop is not heard, but the log does not say so yet, as when there is no
    majority.
    """
    AWAY = auto()
    """The other laptops have agreed that the seat's laptop is away."""
    DORMANT = auto()
    """The game goes on without the seat, whose player may still come back."""
    RESIGNED = auto()
    """The seat is out of the game for good."""


@dataclass(frozen=True)
class PlayerStatus:
    """One seat of a game that is being dealt or played, or has ended."""

    name: str
    bot: bool
    auto: bool
    mine: bool
    presence: Availability
    round_trip: float | None = field(default=None, compare=False)
    holding: Holding | None = None
    """Who holds the seat now, and on which laptop. It is None while the game is being dealt.

    `bot` and `mine` change with the holder, but `name` belongs to the seat and never changes.
    """
    needed: bool = False
    """Whether too few would be left without this seat, so that it cannot be skipped."""

    @property
    def person(self) -> str:
        """The name of whoever sits here now. If that is a bot, it is the seat's name."""
        return (self.holding and self.holding.name) or self.name

    @property
    def level(self) -> str | None:
        """Of the bot that holds the seat, once the game has been dealt."""
        holder = self.holding and self.holding.holder
        return holder.level if isinstance(holder, Bot) else None


class WaitReason(StrEnum):
    """What the game is waiting for."""

    SETUP = auto()
    SHUFFLE = auto()
    CARDS = auto()
    """The game waits for the shares of the deck's key that open a card."""
    MOVE = auto()
    ANSWER = auto()
    """The game waits for a seat to claim the win or to decline it."""
    VOTES = auto()
    BREAK = auto()
    """A player has paused the game."""
    MAJORITY = auto()
    PLAYERS = auto()
    """Only one seat is awake, or only bots are, so one of the skipped players must return."""
    SEEDS = auto()
    AUDIT = auto()
    NOTHING = auto()


STOPPED = (WaitReason.BREAK, WaitReason.MAJORITY, WaitReason.PLAYERS)
"""The reasons for which a game is paused, so that nobody can move."""


@dataclass(frozen=True)
class Waiting:
    what: WaitReason
    players: tuple[str, ...] = ()
    """The players for whom the game waits. For a break, it is the player who called it."""
    skip_in: int | None = None
    """If the game waits for a player who is away, the seconds until that player is skipped."""
    onlooker: bool = False
    """Whether the game is paused and this laptop only watches, so that it can do nothing about it.
    """


@dataclass(frozen=True)
class Outcome:
    winners: tuple[str, ...]
    reason: str
    """Why the game ended: `chain`, `cards` or `abandoned`."""
    holdings: tuple[Holding, ...] = field(default=(), compare=False)
    """Who held each seat at the end."""


@dataclass(frozen=True)
class ClockStatus:
    """The time that is left for the present turn, as this laptop counts it."""

    seat: int
    left: int
    """The seconds left, rounded up. At 0, the seat's own laptop makes a move for it."""
    running: bool
    """The clock stands still during a break, and while the game has no majority."""
    short: bool
    """Whether so little time is left that a screen should warn the player."""


@dataclass(frozen=True)
class LeaveStatus:
    """What would happen if this laptop gave the command `Leave` now, without naming a watcher."""

    refusal: NoLeave | None = None
    """Why the command would be refused, or None if it would be carried out."""
    closes: tuple[str, ...] = ()
    """The skipped players who could never return once this laptop had left."""


@dataclass(frozen=True)
class SeatRequest:
    """Somebody has asked for a seat with `TakeSeat`, and waits for `GiveSeat`."""

    seat: int
    holder: str
    """The seat's person, or its own name if a bot has it."""
    asker: str
    returns: bool
    """Whether the asker says that they are the seat's own person, on another device."""
    laptop: str
    """The laptop that would see the seat's cards."""
    keeper: str | None
    """For a bot's seat, its laptop while that is here and has not agreed, as it must."""
    digits: str
    """The short code that is on the asker's screen too."""
    votes: int
    needed: int
    """It is 0 for a bot's seat on the asker's own laptop, where the operator decides alone."""
    mine: bool
    seat_id: str | None
    """The asker's `OwnSeat`, if they are at this laptop and it has any."""
    given: bool
    """Whether this laptop has voted for it."""

    def answers_to(self, word: str) -> bool:
        return name_key(word) in (self.digits, name_key(self.holder), name_key(self.asker))


@dataclass(frozen=True)
class OpenVote:
    """Something that another laptop votes for, and that needs more votes."""

    code: NoticeCode
    """Of the notice that told of it."""
    player: str
    votes: int
    needed: int
    target: str | None = None
    """Who is to be skipped or let back."""
    seconds: int | None = None
    """The clock that is wanted, where 0 stands for none."""

    @property
    def details(self) -> Details:
        """As that notice has them."""
        details: Details = {"player": self.player, "votes": self.votes, "needed": self.needed}
        if self.target is not None:
            details["target"] = self.target
        if self.seconds is not None:
            details["seconds"] = self.seconds
        return details


@dataclass(frozen=True)
class GameStatus:
    game_id: str
    """The game's id, in hex."""
    settings: Settings
    players: tuple[PlayerStatus, ...]
    """The seats. Once `public` is there they are in turn order, and seat numbers index them."""
    host: str
    waiting: Waiting
    public: View | None
    """What a watcher sees. It is None until the first card lies on the board."""
    views: Mapping[int, View]
    """What each of this laptop's seats sees, by seat number. Its bots are included."""
    to_play: int | None
    """The seat of this laptop that can move now, if there is one.

    A seat can move when it is its turn, its cards can be read, and it has no move on its way.
    """
    quit_stops_game: bool
    """Whether the others could not play on if this laptop stepped away."""
    ending: Outcome | None
    report: Report | None
    progress: float | None
    """How far the deal or the audit has come, from 0 to 1."""
    changes: tuple[Holding, ...] = ()
    """Every change of a seat's holder or laptop so far, oldest first."""
    leave: LeaveStatus = LeaveStatus(NoLeave.NOT_PLAYING)
    clock: ClockStatus | None = None
    """The turn's clock. It is None at a table without a clock, and between turns."""
    clock_wishes: tuple[int | None, ...] = ()
    """The clocks that laptops are voting for. `settings` has the one that is in force."""
    votes: bool = False
    """Whether this laptop has a vote. That stays when its seats move, and an annex has none."""
    requests: tuple[SeatRequest, ...] = ()
    open_votes: tuple[OpenVote, ...] = ()
    """Those in which this laptop has not voted."""
    played: View | None = None
    """What a watcher sees after a move that has passed its check, and is not committed yet."""

    @property
    def rules(self) -> RuleSet:
        return self.settings[RULES]


@dataclass(frozen=True)
class Status:
    """The whole picture. Usually only one of `lobby` and `game` is set.

    After a verdict both are, because the finished game is still shown while the rematch gathers.
    """

    table: str
    lobby: LobbyStatus | None
    game: GameStatus | None
    watchers: tuple[str, ...]
    """The people at other laptops who have no seat. Some of them may also be in `waiting`."""
    night: Night = field(default_factory=Night)
    standings: Standings = field(default_factory=Standings)
    """The group's all-time standings. They are updated a moment later than the night's score."""
    group: GroupStatus | None = None
    """It is set in the lobby, once two people are seated."""
    successors: tuple[str, ...] = ()
    """The watchers that `Leave` can name: the first person of each laptop that has not played in
    this game.
    """
    seats: tuple[OwnSeat, ...] = ()
    waiting: tuple[str, ...] = ()
    """The names of the people who queue for a seat, in order."""
    watching_as: str | None = None
    """The name under which this laptop watches, if it brought no seat and has not been given one.
    """
    reception: Reception | None = field(default=None, repr=False)
    """The value of the last `KeepReception`. It holds secrets, so no viewer is given it."""

    def goes_by(self, name: str) -> bool:
        """Whether one of the people in `seats` gave this name, whatever the table calls them."""
        return any(name_key(one.seat.name) == name_key(name) for one in self.seats)

    carrying: Carrying = field(default=Carrying(), repr=False)
    """It holds secrets too."""
