"""The things that the laptop's logic asks the outside world to do.

Effects come in batches. Every `Create` and `Append` of a batch must be safely on disk before
anything else in that batch, or in a later one, is carried out. Otherwise a laptop could send a
vote, crash, forget it and vote differently, which could undo a committed move.

A link is named by the CURVE public key of the laptop at its other end.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.league.results import Result
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.events import Event
from aquarius_lan.net.protocol.saved import Saved
from aquarius_lan.net.protocol.saved_lobby import SavedLobby


@dataclass(frozen=True, slots=True)
class Send:
    """Send bytes over a link. Sending never blocks, and the bytes may be lost."""

    link: bytes
    data: bytes
    urgent: bool = False
    """Whether it is worth sending a copy by datagram, which may overtake earlier messages."""


@dataclass(frozen=True, slots=True)
class Dial:
    """Keep trying these addresses whenever there is no link to this key."""

    link: bytes
    addresses: tuple[Address, ...]


@dataclass(frozen=True, slots=True)
class Keep:
    """This link has passed the handshake. Links that have not may be closed to make room."""

    link: bytes


@dataclass(frozen=True, slots=True)
class Drop:
    """Close the link after a short time for sending what is queued, and stop dialling it."""

    link: bytes


@dataclass(frozen=True, slots=True)
class Create:
    """Create this laptop's files for a game, and lock them against other programs."""

    game: bytes
    secrets: bytes
    record: bytes


@dataclass(frozen=True, slots=True)
class Append:
    """Add bytes to the end of a game's journal."""

    game: bytes
    data: bytes


@dataclass(frozen=True, slots=True)
class SaveLobby:
    """Replace the saved lobby. This happens after the batch's other writes and before the rest.

    A lobby that cannot be saved endangers no game, as a lost vote would. So a failure stops
    nothing.
    """

    lobby: SavedLobby = field(repr=False)


@dataclass(frozen=True, slots=True)
class Discard:
    """Delete the files of a game that never began."""

    game: bytes
    unconfirmed: bool = False
    """True if it may have begun without us. Its secrets are then kept, as after a `Publish`."""


@dataclass(frozen=True, slots=True)
class Publish:
    """Save the finished record atomically, delete the game's secrets, and emit `Judged`.

    A watcher publishes a game for which it never asked for a `Create`. A game is published again if
    its verdict changes, and the new record is then merged with the stored one.
    """

    game: bytes
    record: bytes
    report: Report
    result: Result
    unconfirmed: bool = False
    """True if this laptop has not both signed the end and revealed its seed. Its secrets are then
    kept, so that it can still confirm the game.
    """


@dataclass(frozen=True, slots=True)
class Withdraw:
    """This laptop has left a game for good. Keep the record so far, and delete the secrets."""

    game: bytes
    record: bytes


@dataclass(frozen=True, slots=True)
class Held:
    """What the disk holds of one game."""

    records: tuple[bytes, ...] = ()
    """Its finished records. Programs that share a home each have their own."""
    age: float = 0.0
    """The seconds since the game ended."""
    saved: tuple[Saved, ...] = field(default=(), repr=False)
    """Our own saved game with its secrets, if it was asked for. A shared home may have several."""


@dataclass(frozen=True, slots=True)
class ReadRecords:
    """Read a finished game's records.

    The driver passes a call of `then` with the answer to `Node.completed`.
    """

    game: bytes
    then: Callable[[Held], None]
    retire: bool = False
    """Whether to read our saved game as well. It is first put where it can never be resumed, so
    that nothing is signed in it after we have signed its end.
    """


@dataclass(frozen=True, slots=True)
class KeepRecord:
    """Store an audited record in place of the `held` ones, which have been merged into it.

    The answer is whether the disk took the record, and it comes back in the same way as that of
    `ReadRecords`. It is False if the files have changed since they were read.
    """

    record: bytes
    result: Result
    held: Held
    then: Callable[[bool], None]
    confirmed: tuple[bytes, ...] = field(default=(), repr=False)
    """The `Secrets.identity` of each saved game that the record has made needless."""


@dataclass(frozen=True, slots=True)
class Work:
    """Run `job` outside the event loop, and pass its result to `Node.completed`."""

    job: Callable[[], Callable[[], None]]


Effect = (
    Send
    | Dial
    | Keep
    | Drop
    | Create
    | Append
    | SaveLobby
    | Discard
    | Publish
    | Withdraw
    | ReadRecords
    | KeepRecord
    | Work
    | Event
)
