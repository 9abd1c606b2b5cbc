"""Everything that admitted laptops say to each other.

Any message may be lost, repeated or late. So lasting facts ride in the heartbeat, which is sent
again and again, and every other message is sent again when a heartbeat shows that it is missing.
"""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, Self, TypeVar

from msgspec import Meta, Struct, defstruct
from msgspec.structs import replace

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Holder, SeatNumber
from aquarius_lan.fair.log.bodies import Succession
from aquarius_lan.fair.log.charter import Charter, Name, Seat
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.evidence import Evidence
from aquarius_lan.fair.log.parcels import Parcel
from aquarius_lan.fair.log.statements import Commit, Complaint, Head, Motion, Seed, Statement, Vote
from aquarius_lan.fair.wire import MAX_PEERS, Bytes32, Count, Packed, PeerIndex, Signature
from aquarius_lan.league.scorebook import OPENERS
from aquarius_lan.net.api.settings import (
    PROPOSED,
    NamedRules,
    Setting,
    Switch,
    Whole,
)
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.record_messages import ExchangeMessage

MAX_COUNT = (1 << 32) - 1
MAX_LAPTOPS = limits.NON_PLAYERS + 2 * MAX_PEERS
MAX_MOTIONS = 12 * MAX_PEERS
ECHO_KEY_BYTES = 8
BID_ID_BYTES = 8
TICKET_BYTES = 12

T = TypeVar("T")
Tickets = Annotated[
    tuple[Annotated[bytes, Meta(min_length=TICKET_BYTES, max_length=TICKET_BYTES)], ...],
    Meta(max_length=limits.QUEUE),
]
Keys = Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_LAPTOPS)]
Stamp = tuple[Count, Count]
"""Which start of its sender this is, and which message of that start. No clock is involved."""


def after(count: int) -> int:
    """The next value of a counter that someone else may have pushed to its limit."""
    return min(count + 1, MAX_COUNT)


class Proposal(Packed, Generic[T], frozen=True):
    count: Count
    """Above 0, this is its sender's own wish. At 0 it only repeats what the table plays."""
    value: T


def _type_of(setting: Setting[Any]) -> Any:
    """Return the type that a setting's value must have in a message, with its range."""
    match setting.kind:
        case Whole(least, most, off=off):
            number: Any = Annotated[int, Meta(ge=least, le=most)]
            return number | None if off else number
        case Switch():
            return bool
        case NamedRules():
            return RuleSet


if TYPE_CHECKING:

    class Proposals(Struct, frozen=True):
        """One laptop's proposals. The type checker cannot see the fields that are made below."""

        def __init__(self, **by_name: Proposal[Any] | None) -> None: ...

else:
    # The struct has one optional field for each row of the table, so a value outside the row's
    # range makes the whole message malformed. Unlike other messages it is encoded as a map by
    # name. The saved lobby stores it too, and must still open after a setting has been added.
    Proposals = defstruct(
        "Proposals",
        [(setting.name, Proposal[_type_of(setting)] | None, None) for setting in PROPOSED],
        module=__name__,
        frozen=True,
        omit_defaults=True,
    )


class Entrant(Packed, frozen=True):
    """A person or bot that wants a seat."""

    seat: Seat
    holder: Holder
    asleep: bool = False
    """A guest with no page open, who gets a seat only if nobody who is there wants it."""


class NightSoFar(Packed, frozen=True):
    id: Bytes32
    games: Count
    openers: Annotated[tuple[Name, ...], Meta(max_length=OPENERS)]
    """Of the last games, oldest first."""


class Bid(Packed, frozen=True):
    """A laptop's part of the next game's draft."""

    table: Name
    box_key: Bytes32
    entrants: Annotated[tuple[Entrant, ...], Meta(max_length=limits.SEATS_AT_A_LAPTOP)]
    nonce: Bytes32
    serial: Count
    """More than that of any game of this table that it knows."""
    night: NightSoFar | None
    arrivals: Annotated[tuple[Keys, ...], Meta(max_length=MAX_LAPTOPS)]
    """The order in which it saw laptops come, itself too, in groups that it cannot tell apart."""
    queue: Annotated[tuple[Tickets, ...], Meta(max_length=limits.QUEUE)]
    """Likewise, the order in which people are due a seat."""
    proposals: Proposals
    removed: Keys
    """Whom it has sent away, or would like to."""
    sees: Annotated[
        tuple[tuple[Bytes32, Annotated[bytes, Meta(max_length=BID_ID_BYTES)]], ...],
        Meta(max_length=MAX_LAPTOPS),
    ]
    """The id of each other laptop's bid, as it has heard it."""
    willing: tuple[Bytes32, Tickets] | None = None
    """The id of a draft, and those of its people who are ready while others are not."""
    ready: tuple[Bytes32, Signature] | None = None
    """The id of the draft that it accepts, and its signature on that draft."""


class BreakCall(Statement, frozen=True):
    """I have typed `pause`."""

    LABEL = "break"

    stamp: Stamp
    seat: SeatNumber | None
    """Whose person typed it, where several share the laptop."""

    @classmethod
    def make(
        cls, identity: Identity, game: bytes, peer: int, stamp: Stamp, seat: int | None = None
    ) -> Self:
        return cls._signed(identity, game, peer, stamp, seat)


class PauseState(Packed, frozen=True):
    call: BreakCall
    over: bool
    """Needs no proof, since any player may type `resume`."""


class TimeUsed(Packed, frozen=True):
    """How long a turn has lasted on the sender's clock."""

    number: Count
    seat: SeatNumber
    holders: Count
    """How many have held that seat."""
    seconds: Count


class GameProgress(Packed, frozen=True, tag=1):
    """Where a player or spectator stands in one game."""

    game: Bytes32
    index: Count
    term: Count
    begun: bool
    going: bool
    """It is being dealt or played, or waits for its players, so latecomers should queue."""
    done: bool
    seeds: Annotated[tuple[bytes, ...], Meta(max_length=2 * MAX_PEERS)]
    """The start of the signature of each seed that it holds."""
    peers: Annotated[tuple[PeerIndex, ...], Meta(max_length=MAX_PEERS)] = ()
    """The peers that it acts for, and whose seeds it has saved. It signs once for each."""
    heads: Annotated[tuple[Head, ...], Meta(max_length=MAX_PEERS)] = ()
    votes: Annotated[tuple[Vote, ...], Meta(max_length=MAX_PEERS)] = ()
    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_PEERS)] = ()
    wants_reports: bool = False
    motions: Annotated[tuple[Motion, ...], Meta(max_length=MAX_MOTIONS)] = ()
    lacks: Annotated[tuple[Count, ...], Meta(max_length=256)] = ()
    breaks: Annotated[tuple[PauseState, ...], Meta(max_length=MAX_PEERS)] = ()
    auto: bool = False
    settled: Count = 0
    """The index of the latest state that it knows to be settled."""
    time_used: TimeUsed | None = None
    recall: Bytes32 | None = None
    """It has restarted, and asks for a `Reminder` with this nonce."""


class Echo(Packed, frozen=True):
    """The last heartbeat heard from one laptop, from which it can work out the round trip."""

    key: Annotated[bytes, Meta(min_length=ECHO_KEY_BYTES, max_length=ECHO_KEY_BYTES)]
    """The start of its key."""
    stamp: Stamp
    held: Count
    """Milliseconds since it came."""


class Present(Packed, frozen=True):
    """A person at the sender's laptop, with a seat or without."""

    name: Name
    key: Bytes32
    position: Count | None
    """How many are before them in the queue, as the sender has it. None if they sit out."""


class Heartbeat(Packed, frozen=True, tag=2):
    stamp: Stamp
    name: Name
    age: Count
    """Milliseconds at this table."""
    hears: Keys
    """Whose messages reach it directly."""
    bid: Bid | None
    progress: GameProgress | None
    echoes: Annotated[tuple[Echo, ...], Meta(max_length=MAX_LAPTOPS)] = ()
    people: Annotated[tuple[Present, ...], Meta(max_length=limits.SEATS_AT_A_LAPTOP)] = ()

    def repeats(self, earlier: Heartbeat) -> bool:
        """Whether it tells only that its sender is still there."""
        return earlier == replace(self, stamp=earlier.stamp, age=earlier.age, echoes=earlier.echoes)


class Contact(Packed, frozen=True):
    link: Bytes32
    addresses: Annotated[
        tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=limits.ADDRESSES)
    ]


class Directory(Packed, frozen=True, tag=3):
    """Where the sender and its neighbours listen, so that reaching one laptop is enough."""

    contacts: Annotated[tuple[Contact, ...], Meta(max_length=MAX_LAPTOPS + 1)]


class Relay(Packed, frozen=True, tag=4):
    """A message for laptops that its sender cannot reach directly."""

    origin: Bytes32
    stamp: Stamp
    targets: Keys
    message: bytes
    signature: Signature


class Bye(Packed, frozen=True, tag=5):
    stamp: Stamp
    removed: bool = False
    """The sender stays, and it is the receiver that has to go."""


class Announcement(IntEnum):
    """News of a player, which each screen puts into its own language."""

    TOOK_HINT = 0
    CHANGED_DEVICE = 1


class ChatLine(Packed, frozen=True, tag=6):
    stamp: Stamp
    name: Name
    text: Annotated[str, Meta(max_length=limits.CHAT_CHARACTERS)] | Announcement


class Submit(Packed, frozen=True, tag=10):
    entry: Entry


class Propose(Packed, frozen=True, tag=11):
    vote: Vote
    entry: Entry


class Accept(Packed, frozen=True, tag=12):
    vote: Vote


class Reached(Packed, frozen=True, tag=13):
    head: Head


class NewTerm(Packed, frozen=True, tag=14):
    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_PEERS)]


class TermReport(Packed, frozen=True, tag=15):
    """A peer's report to a new host: its head, and its vote for the entry after that."""

    term: Count
    index: Count
    voted: tuple[Count, Entry] | None
    proposal: Vote | None
    """The proof of `voted`: the vote of that term's host for the same entry."""


class Fetch(Packed, frozen=True, tag=16):
    after: Count | None
    """None asks for the charter."""


class Log(Packed, frozen=True, tag=17):
    commits: tuple[Commit, ...]


class SealedShares(Packed, frozen=True, tag=18):
    parcel: Parcel


class Seeds(Packed, frozen=True, tag=19):
    seeds: Annotated[tuple[Seed, ...], Meta(max_length=2 * MAX_PEERS)]
    heads: Annotated[tuple[Head, ...], Meta(max_length=MAX_PEERS)]


class Accuse(Packed, frozen=True, tag=20):
    evidence: Evidence


class Invitation(Packed, frozen=True, tag=21):
    """From a player who is leaving, to a watcher: take my place, and this seat."""

    seat: SeatNumber


class Acceptance(Packed, frozen=True, tag=22):
    succession: Succession


class Bequest(Packed, frozen=True, tag=23):
    """The seed of a place that has been handed on, which only its heir can unseal."""

    peer: PeerIndex
    sealed: Annotated[bytes, Meta(max_length=256)]


class NudgeCall(Packed, frozen=True, tag=24):
    """`nudge`, for the turn with this number."""

    number: Count
    seat: SeatNumber | None
    """Who rings."""


class Reminder(Packed, frozen=True, tag=25):
    """For a laptop that has restarted: the latest that the sender holds of what it has signed."""

    nonce: Bytes32
    index: Count
    """The sender's own."""
    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_PEERS)]
    """Those that opened the sender's term."""
    votes: Annotated[tuple[Vote, ...], Meta(max_length=MAX_PEERS)]
    heads: Annotated[tuple[Head, ...], Meta(max_length=MAX_PEERS)]
    proposals: Annotated[tuple[Propose, ...], Meta(max_length=2)]
    """The uncommitted ones that these votes and heads are for."""


GameMessage = (
    GameProgress
    | Submit
    | Propose
    | Accept
    | Reached
    | NewTerm
    | TermReport
    | Fetch
    | Log
    | SealedShares
    | Seeds
    | Accuse
    | Invitation
    | Acceptance
    | Bequest
    | NudgeCall
    | Reminder
)


class InGame(Packed, frozen=True, tag=7):
    game: Bytes32
    body: GameMessage


class Chartered(Packed, frozen=True, tag=8):
    charter: Charter


Message = Heartbeat | Directory | Relay | Bye | ChatLine | InGame | Chartered | ExchangeMessage


def parse(data: bytes) -> Message:
    """Raises `Malformed`, and nothing else, whatever the bytes."""
    message: Message = wire.decode(data, Message)
    return message
