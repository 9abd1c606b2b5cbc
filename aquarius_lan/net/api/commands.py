"""What a player can tell this laptop's peer. A refused command raises and changes nothing."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from aquarius_lan.engine.moves import Move
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.reception import Reception
from aquarius_lan.net.api.settings import (
    Setting,
)


@dataclass(frozen=True)
class Ready:
    """Accept the lobby's roster and rules. After a game, this asks for the rematch."""

    ready: bool = True
    ids: tuple[str, ...] | None = None
    """Whose word it is. None is all this laptop's people but its guests."""


@dataclass(frozen=True)
class AddSeat:
    """One more person or bot at this laptop. Someone who finds no seat free joins the queue."""

    seat: Seat
    id: str = ""
    """Lasts as long as the seat. A known one changes that seat."""
    secret: bytes | None = field(default=None, repr=False)
    """Of the person's lasting key."""
    level: str | None = None
    """A bot's."""
    guest: bool = False
    """They have a screen of their own, and nobody says ready for them."""


@dataclass(frozen=True)
class ChangeSeat:
    """A new name or hair. The person stays the same."""

    id: str
    seat: Seat


@dataclass(frozen=True)
class RenameWatcher:
    """For a laptop that brought no seat."""

    name: str


@dataclass(frozen=True)
class RemoveSeat:
    """If that person is playing, a bot plays on for them."""

    id: str | None = None
    """None is the first seat of whoever asks."""


@dataclass(frozen=True)
class SitOut:
    """Give up a seat in the next game, or queue for one again."""

    id: str | None = None
    """None is the laptop's first player."""
    out: bool = True


@dataclass(frozen=True)
class MarkAsleep:
    """A guest has no page open. They keep their place in the queue, but others sit before them."""

    id: str
    asleep: bool


@dataclass(frozen=True)
class KeepReception:
    """Save this with the lobby, and give it back in the status, also after a restart."""

    reception: Reception = field(repr=False)


@dataclass(frozen=True)
class ProposeSetting:
    """Propose a value for one setting. The latest proposal at the table stands."""

    setting: Setting[Any]
    value: object
    """It must be of the setting's kind. For `RULES` it is a whole `RuleSet`."""


@dataclass(frozen=True)
class Remove:
    """Send a stranger away from the lobby."""

    player: str


@dataclass(frozen=True)
class Play:
    seat: int
    """An index into the players in turn order."""
    move: Move
    by_clock: bool = False
    """The seat's time is up, and this laptop has chosen for it."""


@dataclass(frozen=True)
class Say:
    text: str
    seat: int | None = None
    """Who speaks, where people share a laptop. None is its first player."""
    id: str | None = None
    """The same, for someone who has no seat in a game."""


@dataclass(frozen=True)
class TookHint:
    """Tell the table that this seat took a hint."""

    seat: int


@dataclass(frozen=True)
class ChangedDevice:
    """Tell the table that this laptop has given a guest's place to another browser."""

    name: str


@dataclass(frozen=True)
class Nudge:
    """Ring for the player whose turn it is."""

    seat: int | None = None
    """Who rings, where people share a laptop. None is its first player."""


@dataclass(frozen=True)
class Pause:
    seat: int | None = None
    """Who calls the break, where people share a laptop. None is its first player."""


@dataclass(frozen=True)
class Resume:
    pass


@dataclass(frozen=True)
class Skip:
    """Vote to play on without someone. None means whoever is away.

    It takes one seat if that seat's laptop is present, and no vote if the laptop is this one.
    """

    player: str | None = None


@dataclass(frozen=True)
class Admit:
    """Vote to let back a player who was voted out while connected."""

    player: str


@dataclass(frozen=True)
class Abandon:
    """Vote to end the game. Without a majority in reach, close it on this laptop."""


@dataclass(frozen=True)
class Attend:
    """The person in a seat of this laptop is gone, or back. Its other seats play on."""

    seat: int
    here: bool


@dataclass(frozen=True)
class Resign:
    """Take a seat of this laptop out of the game for good. The laptop stays."""

    seat: int


@dataclass(frozen=True)
class HandSeat:
    """A seat of this laptop changes hands, and stays on this laptop."""

    seat: int
    name: str | None = None
    """The person who takes it. With None, a stand-in bot plays on."""
    person: bytes | None = field(default=None, repr=False)
    """The secret of that person's lasting key. With None, they get a key for this game alone."""


@dataclass(frozen=True)
class Leave:
    """This laptop leaves for good. The peer emits `Closed` once the others no longer need it."""

    watcher: str | None = None
    """Who takes its place. With None, bots play on."""


@dataclass(frozen=True)
class Quit:
    """Leave. The peer says its last words and then emits `Closed`. The game can be resumed."""


SeatCommand = AddSeat | ChangeSeat | RemoveSeat | SitOut | MarkAsleep
"""These bear on the next game, and can be given during another."""
LobbyCommand = Ready | ProposeSetting | Remove
Command = (
    SeatCommand
    | LobbyCommand
    | RenameWatcher
    | KeepReception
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
    | Attend
    | Resign
    | HandSeat
    | Leave
    | Quit
)
