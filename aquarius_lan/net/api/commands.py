"""The commands that a front end can give to its laptop.

A command that cannot be carried out raises a `Refusal` and changes nothing. Commands name a seat in
one of two ways. An `id` is that of an `OwnSeat`, and lasts from game to game. A `seat` number is an
index into the present game's players, in turn order.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from aquarius_lan.engine.moves import Move
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.reception import Reception
from aquarius_lan.net.api.settings import (
    Setting,
)


@dataclass(frozen=True)
class Ready:
    """Accept the lobby's players and settings. After a game, this asks for a rematch."""

    ready: bool = True
    ids: tuple[str, ...] | None = None
    """The ids of the seats that say this. None means all this laptop's people except its guests."""


@dataclass(frozen=True)
class AddSeat:
    """Bring one more person or bot to the table. A person who finds no free seat joins
    the queue.
    """

    seat: Seat
    id: str = ""
    """The id that later commands use for this seat. If it is in use, that seat is changed instead.
    """
    secret: bytes | None = field(default=None, repr=False)
    """The secret half of the person's lasting key, by which their rating is kept."""
    level: str | None = None
    """How strongly the bot plays. A person has no level."""
    guest: bool = False
    """Whether the person has a screen of their own. A guest must say ready for themselves."""


@dataclass(frozen=True)
class ChangeSeat:
    """Change a seat's name or hair length. The person keeps their key, and so their rating."""

    id: str
    seat: Seat


@dataclass(frozen=True)
class RenameWatcher:
    """Change the name of a laptop that only watches, and so has no seat to rename."""

    name: str


@dataclass(frozen=True)
class RemoveSeat:
    """Take one of this laptop's people or bots away. If they are playing, a bot plays
    on for them.
    """

    id: str | None = None
    """The seat to remove. None means the first seat of whoever gives the command."""


@dataclass(frozen=True)
class SitOut:
    """Give up a seat in the next game or, with `out` false, queue for one again."""

    id: str | None = None
    """The seat that sits out. None means the laptop's first seat."""
    out: bool = True


@dataclass(frozen=True)
class MarkAsleep:
    """Say whether a guest has closed all their pages.

    A guest who is asleep keeps their position in the queue, but people who are awake get seats
    first.
    """

    id: str
    asleep: bool


@dataclass(frozen=True)
class KeepReception:
    """Store the browsers' links and guests with the lobby.

    The laptop gives the value back in `Status.reception`, even after a restart.
    """

    reception: Reception = field(repr=False)


@dataclass(frozen=True)
class SetDoor:
    """Tell the table where this laptop would serve the guests of a laptop that leaves."""

    address: Address | None
    """None if it cannot serve browsers."""
    open: bool = False
    """Whether the server is running."""


@dataclass(frozen=True)
class ProposeSetting:
    """Propose a value for one setting. The latest proposal at the table stands."""

    setting: Setting[Any]
    value: object
    """It must be of the setting's kind. For `RULES` it is a whole `RuleSet`."""


@dataclass(frozen=True)
class Remove:
    """Ask for the laptop of the named player to be sent away from the lobby."""

    player: str


@dataclass(frozen=True)
class Claim:
    """Say that one of this laptop's people has played here before, with another key."""

    id: str | None
    """The seat that says so. None means the laptop's first seat."""
    name: str
    """The name that they had then."""


@dataclass(frozen=True)
class Vouch:
    """Agree to a `Claim`, in the name of the laptop's owner, who has played with the other key."""

    name: str
    """The name of whoever claims, or the name that they claim."""


@dataclass(frozen=True)
class Play:
    """Make a move for one of this laptop's seats."""

    seat: int
    """The seat that moves, as an index into the players in turn order."""
    move: Move
    by_clock: bool = False
    """Whether the seat's time ran out, so that this laptop chose the move for it."""


@dataclass(frozen=True)
class Say:
    """Send a line of chat to everyone at the table."""

    text: str
    seat: int | None = None
    """The seat that speaks, where people share a laptop. None means the laptop's first person."""
    id: str | None = None
    """Names the speaker by id instead, for a person who has no seat in a game."""


@dataclass(frozen=True)
class TookHint:
    """Tell the table that this seat took a hint."""

    seat: int


@dataclass(frozen=True)
class ChangedDevice:
    """Tell the table that the named guest now plays from another browser."""

    name: str


@dataclass(frozen=True)
class Nudge:
    """Ring a bell for the player whose turn it is."""

    seat: int | None = None
    """The seat that rings, where people share a laptop. None means the laptop's first person."""


@dataclass(frozen=True)
class Pause:
    """Call a break, during which nobody can move and the clock stands still."""

    seat: int | None = None
    """The seat that calls the break. None means the laptop's first person."""


@dataclass(frozen=True)
class Resume:
    """End a break. Any player may do so, whoever called it."""

    pass


@dataclass(frozen=True)
class Skip:
    """Vote to play on without the named player. None means whoever is away.

    If that player's laptop is still present, only their seat is skipped, and the laptop's other
    seats play on. A seat of this laptop is skipped without a vote.
    """

    player: str | None = None


@dataclass(frozen=True)
class Admit:
    """Vote to let a player back who was voted out while they were still connected."""

    player: str


@dataclass(frozen=True)
class Abandon:
    """Vote to end the game. If no majority can be reached, close the game on this laptop alone."""


@dataclass(frozen=True)
class VoteClock:
    """Vote to change the running game's clock. It replaces this laptop's earlier vote on that."""

    seconds: int | None
    """None turns the clock off."""


@dataclass(frozen=True)
class Attend:
    """Say that the person in one of this laptop's seats has gone, or is back.

    The laptop's other seats play on meanwhile.
    """

    seat: int
    here: bool


@dataclass(frozen=True)
class Resign:
    """Take one of this laptop's seats out of the game for good. The laptop stays in the game."""

    seat: int


@dataclass(frozen=True)
class HandSeat:
    """Give one of this laptop's seats to another person or to a bot on the same laptop."""

    seat: int
    name: str | None = None
    """The person who takes the seat. With None, a stand-in bot plays on."""
    person: bytes | None = field(default=None, repr=False)
    """The secret of that person's lasting key. With None, they get a key for this game alone."""
    removed: bool = False
    """Whether the seat's guest was sent away. The log says so, and the game is no loss to them."""


@dataclass(frozen=True)
class TakeSeat:
    """Ask for the seat of a bot or of a player who is away, or for one's own seat back."""

    player: str
    id: str | None = None
    """The person who asks. None means the laptop's first."""


@dataclass(frozen=True)
class GiveSeat:
    """Agree to a `TakeSeat`. Unless the seat stays on this laptop, that is a vote."""

    name: str
    """The request's code, or the name of its seat or of its asker."""


@dataclass(frozen=True)
class Leave:
    """Leave the game for good, and hand this laptop's seats on.

    The laptop emits `Closed` once the others no longer need it.
    """

    watcher: str | None = None
    """The watcher who takes over from this laptop. With None, bots play on in its seats."""
    guests: bool = False
    """Whether this laptop's guests first move to another. That can be done between games too."""


@dataclass(frozen=True)
class Quit:
    """Step away: end the program but keep the seats, so that the game can be resumed.

    The laptop first tells the others that it is going, and then emits `Closed`.
    """


SeatCommand = AddSeat | ChangeSeat | RemoveSeat | SitOut | MarkAsleep
"""These commands concern the next game, so they can also be given while a game is running."""
LobbyCommand = Ready | ProposeSetting | Remove | Claim | Vouch
Command = (
    SeatCommand
    | LobbyCommand
    | RenameWatcher
    | KeepReception
    | SetDoor
    | Play
    | Say
    | TookHint
    | ChangedDevice
    | Nudge
    | Pause
    | Resume
    | Skip
    | Admit
    | Abandon
    | VoteClock
    | Attend
    | Resign
    | HandSeat
    | TakeSeat
    | GiveSeat
    | Leave
    | Quit
)
