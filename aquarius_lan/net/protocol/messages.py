"""Every message that laptops send to each other once they have passed the handshake.

Any message may be lost, repeated or late. So facts that last are carried in the heartbeat, which is
sent again and again. A game's other messages are sent again when the receiver's heartbeat shows
that it lacks them. The types bound every length and number, because the sender may be lying.
"""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, Self, TypeVar

from msgspec import Meta, Struct, defstruct
from msgspec.structs import replace

from aquarius_lan.engine.rules import MAX_SEATS, RuleSet
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import (
    MAX_SAME,
    Delegate,
    Games,
    Holder,
    Name,
    Owner,
    Person,
    Same,
    SeatNumber,
)
from aquarius_lan.fair.log.bodies import Request, Succession
from aquarius_lan.fair.log.charter import Charter, Seat
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.evidence import Evidence
from aquarius_lan.fair.log.parcels import Parcel
from aquarius_lan.fair.log.statements import Commit, Complaint, Head, Motion, Seed, Statement, Vote
from aquarius_lan.fair.wire import (
    MAX_AUTHORS,
    MAX_PEERS,
    Bytes32,
    Count,
    Packed,
    PeerIndex,
    Signature,
)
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
"""Orders one laptop's messages without a clock.

The first number counts how often the laptop has been started, and the second counts the messages
since that start.
"""


def after(count: int) -> int:
    """Add one to a counter, but stay within its limit, to which another laptop may have
    pushed it.
    """
    return min(count + 1, MAX_COUNT)


class Proposal(Packed, Generic[T], frozen=True):
    """One laptop's value for one setting. `lobby.proposals` explains which value wins."""

    count: Count
    """Above 0, the sender itself wishes for the value. At 0, it only repeats what the table plays.
    """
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
    """A person or bot for whom a laptop wants a seat in the next game."""

    seat: Seat
    holder: Holder
    asleep: bool = False
    """Whether this is a guest with no page open, who gets a seat only if nobody awake wants it."""
    claims: Name = ""
    """The name under which this person says that they have played before, with another key."""
    spare: Person | None = None
    """The key under which a `Delegate` plays in a game of another group than it was signed for."""


class Voucher(Packed, frozen=True):
    """The witness's half of a `Same`. The laptop that holds `key` signs the other half."""

    key: Bytes32
    other: Bytes32
    witnessed: Signature
    """By the owner of the laptop in whose bid this stands."""


class Past(Packed, frozen=True):
    """What a member's laptop says that the next game goes on from. See `lobby.continuity`.

    Strangers hear bids too. So this has only what the charter would have, and none of it names a
    past game's players, or says how many games there were or when.
    """

    group: Bytes32
    wished: bool
    """Whether the sender chose this group itself. Otherwise it goes along with the others."""
    games: Games
    """The last games of the group's latest night."""
    goes_on: bool | None
    """Whether that night goes on. None if the sender had no part in it."""
    opener: SeatNumber | None
    """The seat of the next game whose turn it would be to open, in the roster's order."""


class Bid(Packed, frozen=True):
    """What one laptop in the lobby brings and proposes. The draft is computed from all the bids."""

    table: Name
    box_key: Bytes32
    entrants: Annotated[tuple[Entrant, ...], Meta(max_length=limits.SEATS_AT_A_LAPTOP)]
    owner: Owner
    """Who runs the laptop. They are named here even while they sit out."""
    vouchers: Annotated[tuple[Voucher, ...], Meta(max_length=MAX_SAME)]
    same: Annotated[tuple[Same, ...], Meta(max_length=MAX_SAME)]
    """The statements that one of the sender's people also has another key."""
    nonce: Bytes32
    """Random bytes that go into the game's id, so that no earlier id can come up again."""
    past: Past | None
    declines: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_PEERS)]
    """The groups that others name, and that the sender knows may not go on with these people."""
    arrivals: Annotated[tuple[Keys, ...], Meta(max_length=MAX_LAPTOPS)]
    """The order in which the sender saw the laptops come, itself included.

    Laptops whose order it cannot tell are in one group.
    """
    queue: Annotated[tuple[Tickets, ...], Meta(max_length=limits.QUEUE)]
    """The order in which the sender thinks that people are due a seat, in groups of the same kind.
    """
    proposals: Proposals
    removed: Keys
    """The laptops that the sender has sent away, or would like to send away."""
    sees: Annotated[
        tuple[tuple[Bytes32, Annotated[bytes, Meta(max_length=BID_ID_BYTES)]], ...],
        Meta(max_length=MAX_LAPTOPS),
    ]
    """The id of each other laptop's bid as the sender heard it, which shows up any differences."""
    willing: tuple[Bytes32, Tickets] | None = None
    """The id of a draft, and the tickets of those of the sender's people who accept it.

    It is sent only until all of them do, and `ready` takes over.
    """
    ready: tuple[Bytes32, Signature] | None = None
    """The id of the draft that the sender accepts, and its signature on that draft."""


class BreakCall(Statement, frozen=True):
    """A peer's signed statement that one of its people has paused the game."""

    LABEL = "break"

    stamp: Stamp
    seat: SeatNumber | None
    """The seat of the person who paused, for a laptop that several people share."""

    @classmethod
    def make(
        cls, identity: Identity, game: bytes, peer: int, stamp: Stamp, seat: int | None = None
    ) -> Self:
        return cls._signed(identity, game, peer, stamp, seat)


class PauseState(Packed, frozen=True):
    call: BreakCall
    over: bool
    """Whether the break has ended. That needs no signature, since any player may end a break."""


class TimeUsed(Packed, frozen=True):
    """How long the present turn has lasted on the sender's clock."""

    number: Count
    seat: SeatNumber
    holders: Count
    """How many holders the seat has had, which tells a new holder's time from the last one's."""
    seconds: Count


class SeatAsk(Packed, frozen=True):
    """A request for a seat that waits for the voters' word."""

    request: Request
    nonce: Annotated[bytes, Meta(max_length=8)]
    """Gives each time of asking a code of its own, and votes of its own."""


class GameProgress(Packed, frozen=True, tag=1):
    """Where a player or watcher stands in one game. Others see from it what they must
    send again.
    """

    game: Bytes32
    index: Count
    term: Count
    begun: bool
    going: bool
    """Whether the game is being dealt or played, or waits for its players. Latecomers then queue.
    """
    done: bool
    seeds: Annotated[tuple[bytes, ...], Meta(max_length=2 * MAX_PEERS)]
    """The first bytes of the signature of each revealed seed that the sender holds."""
    peers: Annotated[tuple[PeerIndex, ...], Meta(max_length=MAX_PEERS)] = ()
    """The peers for which the sender acts and whose seeds it has saved. It signs once for each."""
    heads: Annotated[tuple[Head, ...], Meta(max_length=MAX_AUTHORS)] = ()
    votes: Annotated[tuple[Vote, ...], Meta(max_length=MAX_PEERS)] = ()
    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_PEERS)] = ()
    wants_reports: bool = False
    """Whether the sender is a new host that still waits for the others' `TermReport`s."""
    motions: Annotated[tuple[Motion, ...], Meta(max_length=MAX_MOTIONS)] = ()
    lacks: Annotated[tuple[Count, ...], Meta(max_length=256)] = ()
    """The slots of the cards that the sender cannot open until it gets more shares."""
    breaks: Annotated[tuple[PauseState, ...], Meta(max_length=MAX_PEERS)] = ()
    auto: bool = False
    settled: Count = 0
    """The index of the latest state that the sender knows to be settled."""
    time_used: TimeUsed | None = None
    recall: Bytes32 | None = None
    """A nonce with which a laptop that has restarted asks the others for a `Reminder`."""
    asks: Annotated[tuple[SeatAsk, ...], Meta(max_length=MAX_PEERS)] = ()
    grants: Annotated[tuple[Motion, ...], Meta(max_length=MAX_PEERS * MAX_PEERS)] = ()
    """The sender's motions for the requests that it has agreed to."""


class Echo(Packed, frozen=True):
    """Names the last heartbeat heard from one laptop, which can then work out the round trip."""

    key: Annotated[bytes, Meta(min_length=ECHO_KEY_BYTES, max_length=ECHO_KEY_BYTES)]
    """The first bytes of that laptop's key."""
    stamp: Stamp
    held: Count
    """The milliseconds between that heartbeat's arrival and the sending of this echo."""


class Present(Packed, frozen=True):
    """A person at the sender's laptop, whether or not they have a seat."""

    name: Name
    key: Bytes32
    position: Count | None
    """How many people the sender counts ahead of them in the queue. It is None if they sit out."""
    guest: bool = False
    dealt_key: Bytes32 | None = None
    """The key under which they play, if they have taken up their seat from another device."""


class DoorState(Packed, frozen=True):
    """Where the sender serves browsers, or would if it were handed guests."""

    address: Annotated[str, Meta(max_length=64)]
    open: bool
    stays: bool
    """Whether the sender stays for a rematch, which a script's program may not."""


class Heartbeat(Packed, frozen=True, tag=2):
    """The message that each laptop sends to all others a few times a second."""

    stamp: Stamp
    name: Name
    age: Count
    """For how many milliseconds the sender has been at this table."""
    hears: Keys
    """The laptops whose messages reach the sender directly. Any other must use a relay."""
    bid: Bid | None
    progress: GameProgress | None
    echoes: Annotated[tuple[Echo, ...], Meta(max_length=MAX_LAPTOPS)] = ()
    people: Annotated[tuple[Present, ...], Meta(max_length=limits.SEATS_AT_A_LAPTOP)] = ()
    door: DoorState | None = None
    carrier: Bytes32 | None = None
    """The laptop to which the sender is handing its guests, and their positions in the queue."""

    def repeats(self, earlier: Heartbeat) -> bool:
        """Whether this heartbeat has no news since the earlier one, except that its sender is
        alive.
        """
        return earlier == replace(self, stamp=earlier.stamp, age=earlier.age, echoes=earlier.echoes)

    def repeats_but_for_log(self, earlier: Heartbeat) -> bool:
        """Like `repeats`, except that its sender may have come further in the game."""
        now, then = self.progress, earlier.progress
        if now is None or then is None:
            return False
        progress = replace(
            now,
            index=then.index,
            heads=then.heads,
            votes=then.votes,
            lacks=then.lacks,
            settled=then.settled,
        )
        return replace(self, progress=progress).repeats(earlier)


class Contact(Packed, frozen=True):
    link: Bytes32
    addresses: Annotated[
        tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=limits.ADDRESSES)
    ]


class Directory(Packed, frozen=True, tag=3):
    """Where the sender and its neighbours listen. A newcomer thus needs to reach only
    one laptop.
    """

    contacts: Annotated[tuple[Contact, ...], Meta(max_length=MAX_LAPTOPS + 1)]


class Relay(Packed, frozen=True, tag=4):
    """A signed message that other laptops forward, for targets that its origin cannot reach."""

    origin: Bytes32
    stamp: Stamp
    targets: Keys
    message: bytes
    signature: Signature


class Bye(Packed, frozen=True, tag=5):
    """The sender is closing, so the others need not wait for its silence to know that
    it has gone.
    """

    stamp: Stamp
    removed: bool = False
    """If this is set, the sender stays, and it is telling the receiver to go away."""


class Announcement(IntEnum):
    """News about a player, sent as a number so that each screen can say it in its own language."""

    TOOK_HINT = 0
    CHANGED_DEVICE = 1


class ChatLine(Packed, frozen=True, tag=6):
    stamp: Stamp
    name: Name
    text: Annotated[str, Meta(max_length=limits.CHAT_CHARACTERS)] | Announcement


Delegations = Annotated[tuple[tuple[Bytes32, Delegate], ...], Meta(max_length=limits.DELEGATIONS)]
"""One guest's delegations, each with the key of the laptop that it is for."""


class Traveller(Packed, frozen=True):
    """A guest whom a leaving laptop hands on."""

    seat: Seat
    holder: Person | Delegate
    """The guest's key as the sender has it, which proves that they are the sender's."""
    delegations: Delegations
    """For the receiver, and for the laptops to which it might in turn hand the guest."""
    token: Bytes32
    """The SHA-256 of the referral with which the guest's page will come."""
    sits_out: bool
    asleep: bool


class Entrust(Packed, frozen=True, tag=30):
    """A laptop that is leaving asks another to take its guests. It is repeated until it is done."""

    guests: Annotated[tuple[Traveller, ...], Meta(max_length=limits.SEATS_AT_A_LAPTOP)]


class Welcome(Packed, frozen=True, tag=31):
    """Answers an `Entrust` once the guests are saved and the sender's server is running."""

    guests: Annotated[tuple[Bytes32, ...], Meta(max_length=limits.SEATS_AT_A_LAPTOP)]
    requests: Annotated[tuple[Request, ...], Meta(max_length=MAX_SEATS)]
    """One for each of their seats in the running game."""


class Submit(Packed, frozen=True, tag=10):
    """Asks the host to put this entry into the log."""

    entry: Entry


class Propose(Packed, frozen=True, tag=11):
    """The host proposes the next entry, and sends its own vote for it along."""

    vote: Vote
    entry: Entry


class Accept(Packed, frozen=True, tag=12):
    """A peer's vote for the entry that the host has proposed."""

    vote: Vote


class Reached(Packed, frozen=True, tag=13):
    """A peer's signed statement of how far it has committed the log."""

    head: Head


class NewTerm(Packed, frozen=True, tag=14):
    """The complaints that ended a host's term, as proof that the next term has begun."""

    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_PEERS)]


class TermReport(Packed, frozen=True, tag=15):
    """A peer tells a new host how far its log goes, and which next entry it has voted
    for, if any.
    """

    term: Count
    index: Count
    voted: tuple[Count, Entry] | None
    proposal: Vote | None
    """The earlier host's vote for the entry in `voted`, which proves that it was really proposed.
    """


class Fetch(Packed, frozen=True, tag=16):
    """Asks for the part of the log that the sender lacks."""

    after: Count | None
    """The index of the last entry that the sender has. None asks for the charter instead."""


class Log(Packed, frozen=True, tag=17):
    commits: tuple[Commit, ...]


class SealedShares(Packed, frozen=True, tag=18):
    parcel: Parcel


class Seeds(Packed, frozen=True, tag=19):
    seeds: Annotated[tuple[Seed, ...], Meta(max_length=2 * MAX_PEERS)]
    heads: Annotated[tuple[Head, ...], Meta(max_length=MAX_AUTHORS)]


class Accuse(Packed, frozen=True, tag=20):
    evidence: Evidence


class Invitation(Packed, frozen=True, tag=21):
    """A player who is leaving asks a watcher to take over their peers and this seat."""

    seat: SeatNumber


class Acceptance(Packed, frozen=True, tag=22):
    """The watcher's signed agreement to an `Invitation`."""

    succession: Succession


class Bequest(Packed, frozen=True, tag=23):
    """The seed of a peer that has been handed on, sealed so that only its heir can read it."""

    peer: PeerIndex
    sealed: Annotated[bytes, Meta(max_length=256)]


class NudgeCall(Packed, frozen=True, tag=24):
    """Rings for the player who must make the move with this number."""

    number: Count
    seat: SeatNumber | None
    """The seat of the person who rings."""


class Reminder(Packed, frozen=True, tag=25):
    """Tells a restarted laptop the latest statements that it signed, as far as the sender has them.

    The laptop's own files may be an old backup, and it must not sign anything that contradicts
    these.
    """

    nonce: Bytes32
    index: Count
    """The index that the sender's own log has reached."""
    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_PEERS)]
    """The complaints that opened the term which the sender is in."""
    votes: Annotated[tuple[Vote, ...], Meta(max_length=MAX_PEERS)]
    heads: Annotated[tuple[Head, ...], Meta(max_length=MAX_PEERS)]
    proposals: Annotated[tuple[Propose, ...], Meta(max_length=2)]
    """The proposals, not yet committed, to which these votes and heads refer."""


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
    """Wraps a message that belongs to one game, since a table can have several games in sight."""

    game: Bytes32
    body: GameMessage


class Chartered(Packed, frozen=True, tag=8):
    charter: Charter


Message = (
    Heartbeat
    | Directory
    | Relay
    | Bye
    | ChatLine
    | InGame
    | Chartered
    | Entrust
    | Welcome
    | ExchangeMessage
)


def parse(data: bytes) -> Message:
    """Decode a message. Whatever the bytes are, the only exception that it raises is
    `Malformed`.
    """
    message: Message = wire.decode(data, Message)
    return message
