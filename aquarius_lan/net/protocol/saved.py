"""What a laptop keeps on disk, beside the record, to return to its seat."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, cast

from msgspec import Meta, Struct

from aquarius_lan import versioned
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.crypto.threshold import KeyDealer
from aquarius_lan.fair.log.charter import Charter, Seat
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.log.statements import Complaint, Vote
from aquarius_lan.fair.names import name_key
from aquarius_lan.fair.signer import Signer
from aquarius_lan.net.api.codes import TableError
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol.saved_lobby import SavedLobby

Secret = Annotated[bytes, Meta(min_length=32, max_length=32)]
T = TypeVar("T")


class Secrets(Struct, frozen=True):
    """The file that only its owner may read. It is deleted once its seed has been revealed."""

    version: Literal[1, 2, 3]
    """Version 2 has notes of inherited peers, and may lack a seed. Version 3 adds `own`."""
    identity: Secret
    seed: Secret | None
    """None for a watcher who has agreed to take a player's seat."""
    name: str
    solo: bool
    own: tuple[wire.Bytes32, ...] | None = None
    """The keys of the people at the laptop's own screen, its owner's first. Others are guests."""
    invited: bool = False
    """Whether guests had been invited when the game began."""


class SavedContacts(wire.Packed, frozen=True):
    """Only hints. With them a table finds itself again where there is no mDNS."""

    version: Literal[1] = 1
    port: Annotated[int, Meta(ge=0, lt=1 << 16)] = 0
    links: tuple[tuple[wire.Bytes32, tuple[str, ...]], ...] = ()


class LobbyFile(wire.Packed, frozen=True):
    version: Literal[1]
    lobby: SavedLobby
    contacts: SavedContacts


class GameChoice(wire.Packed, frozen=True):
    """Which kind of game is asked for, or was got."""

    seats: int
    rules: bytes | None
    """Their hash."""

    @classmethod
    def of(cls, seats: tuple[Seat, ...], rules: RuleSet | None) -> GameChoice:
        return cls(len(seats), None if rules is None else wire.digest("rules", wire.encode(rules)))


class Start(wire.Packed, frozen=True):
    """The command that last sat down at this game, and the levels that its bots had by then."""

    version: Literal[1]
    name: str | None
    """None if the command gave none."""
    wish: GameChoice
    levels: dict[str, str]

    @classmethod
    def of(cls, options: Options) -> Start:
        name = options.name if options.named else None
        return cls(1, name, GameChoice.of(options.seats, options.rules), dict(options.levels))


READERS: dict[type, dict[int, Callable[[bytes], Any]]] = {
    Secrets: dict.fromkeys((1, 2, 3), lambda data: wire.decode(data, Secrets)),
    SavedContacts: {1: lambda data: wire.decode(data, SavedContacts)},
    LobbyFile: {1: lambda data: wire.decode(data, LobbyFile)},
    Start: {1: lambda data: wire.decode(data, Start)},
}
"""All that differs between the versions of a saved game's files. Each reader gives today's type.

For a new version, keep the old struct under another name, and let its reader convert it. The
notes in the record are tagged, so a new kind of them joins `NoteBody`, and raises the version of
`Secrets`: that keeps older programs away from the game.
"""


def read(data: bytes, kind: type[T]) -> T:
    """One of a saved game's files, of any version so far. Raises `Newer` or `wire.Malformed`."""
    try:
        return cast(T, versioned.read(data, lambda data: wire.decode(data, Any), READERS[kind]))
    except ValueError as error:
        raise wire.Malformed(str(error)) from error


class Booted(Struct, frozen=True, array_like=True, tag="booted"):
    """Counts this identity's starts, so that others can tell its new heartbeats from old."""

    count: int


class Promised(Struct, frozen=True, array_like=True, tag="promised"):
    term: int
    complaints: tuple[Complaint, ...]


class Voted(Struct, frozen=True, array_like=True, tag="voted"):
    term: int
    index: int
    entry: Entry
    proposal: Vote | None = None
    """The host's vote that ours followed. Absent from a host's own, and from version 1's notes."""


class Inherited(Struct, frozen=True, array_like=True, tag="inherited"):
    """A leaver's seed as it came at this index, sealed for our key."""

    index: int
    peer: int
    bequest: bytes


class Asked(Struct, frozen=True, array_like=True, tag="asked"):
    """Who at this laptop asked for a seat, by their key here, and the request's signature."""

    request: bytes
    person: bytes


NoteBody = Booted | Promised | Voted | Inherited | Asked
"""What the notes in a running game's record hold. A promise or vote is for all our peers."""


@dataclass(frozen=True)
class Notes:
    """What still counts of a record's notes."""

    boots: int = 0
    promised: Promised | None = None
    voted: Voted | None = None
    inherited: tuple[Inherited, ...] = ()
    asked: tuple[Asked, ...] = ()

    @classmethod
    def of(cls, record: Record) -> Notes:
        """Raises `wire.Malformed`."""
        bodies = [wire.decode(note.data, NoteBody) for note in reversed(record.notes)]
        return cls(
            max((body.count for body in bodies if isinstance(body, Booted)), default=0),
            next((body for body in bodies if isinstance(body, Promised)), None),
            next((body for body in bodies if isinstance(body, Voted)), None),
            tuple(body for body in bodies if isinstance(body, Inherited)),
            tuple(body for body in reversed(bodies) if isinstance(body, Asked)),
        )


@dataclass(frozen=True)
class Saved:
    secrets: Secrets
    record: Record
    start: Start | None = None
    """The first release kept none."""


def next_boot(saved: Saved | None) -> int:
    """A record without any count has lost its notes, and the votes with them."""
    if saved is None:
        return 1
    try:
        boots = Notes.of(saved.record).boots
    except wire.Malformed:
        boots = 0
    if not boots:
        raise Refusal(TableError.SAVE_DAMAGED, game=saved.record.charter.game_id.hex())
    return boots + 1


def signers_of(secrets: Secrets, notes: Notes, states: Sequence[Match]) -> list[Signer]:
    """One for each place that this laptop has had. Raises `wire.Malformed` if a seed is wrong.

    With a damaged seed, an honest player would open no card, and be found a cheat.
    """
    identity, charter, pledges = Identity(secrets.identity), states[0].charter, states[-1].pledges
    own = states[0].roster.peers_of(identity.key)
    if bool(own) != (secrets.seed is not None):
        raise wire.Malformed("the key is not that of this seed's player")
    holders = []
    if secrets.seed is not None:
        [peer] = own
        dealer = KeyDealer(secrets.seed, charter.game_id, peer, charter.body.majority)
        if peer < len(pledges) and pledges[peer] != dealer.pledge:
            raise wire.Malformed("the seed is not the pledged one")
        holders.append(Signer(identity, secrets.seed, charter, peer))
    for note in notes.inherited:
        state = states[min(note.index, len(states) - 1)]
        if (holder := Signer.inherit(identity, state, note.peer, note.bequest)) is None:
            raise wire.Malformed("the seed is not the inherited one")
        holders.append(holder)
    return holders


class WayBack(Struct, frozen=True, array_like=True):
    """Which commands lead back to a saved game. None is what damage has made unknown."""

    table: str | None
    solo: bool | None
    seat: str | None
    """The name at the table of the person who runs the laptop, even if they sit out."""
    names: tuple[str, ...] | None
    """The keys of all names that this player went by."""
    unnamed: bool
    asked: GameChoice | None
    got: GameChoice | None
    heir: bool = False
    """Whether it came to watch, and so returns with that command too."""
    invited: bool = False

    @classmethod
    def of(cls, secrets: Secrets | None, charter: Charter | None, start: Start | None) -> WayBack:
        seats = own_seats(secrets, charter) if secrets and charter else ()
        owner = _owner(secrets, charter) if secrets and charter else None
        names = [owner] if owner else []
        unnamed = start is not None and start.name is None
        if secrets and not unnamed:  # Else that may only be who last played in this home.
            names.append(secrets.name)
        elif charter and not seats:
            names += [seat.name for seat in charter.body.seats]
        if start and start.name:
            names.append(start.name)
        return cls(
            table=charter.body.table if charter else None,
            solo=secrets.solo if secrets else None,
            seat=owner,
            names=tuple(map(name_key, names)) or None,
            unnamed=unnamed,
            asked=start.wish if start else None,
            got=GameChoice.of(seats, charter.body.rules) if charter and seats else None,
            heir=secrets is not None and secrets.seed is None,
            invited=secrets is not None and secrets.invited,
        )


def own_seats(secrets: Secrets, charter: Charter) -> tuple[Seat, ...]:
    key = Identity(secrets.identity).key
    return next((member.seats for member in charter.body.members if member.key == key), ())


def _owner(secrets: Secrets, charter: Charter) -> str | None:
    key, body = Identity(secrets.identity).key, charter.body
    return next((body.name_of(at) for at, one in enumerate(body.members) if one.key == key), None)


def seeks(options: Options) -> Callable[[WayBack], bool]:
    """Tells whether starting with these options means "take me back to that game".

    With no table's name, any table will do.
    """
    name, table = name_key(options.name), name_key(options.table)
    wish = GameChoice.of(options.seats, options.rules)

    def fits(claim: WayBack) -> bool:
        if options.fresh or claim.solo not in (None, options.solo):
            return False
        if not options.seats and not claim.heir:
            return False
        if claim.names and name not in claim.names and (options.named or not claim.unnamed):
            return False
        if not options.solo:
            return not table or claim.table is None or name_key(claim.table) == table
        # Only guests can be waiting for a solo game. Otherwise, asking for another one starts it.
        got = claim.got
        if got is None or claim.invited or wish == claim.asked:
            return True
        return wish.seats == got.seats and wish.rules in (None, got.rules)

    return fits


def resumes(options: Options, saved: Saved) -> bool:
    return seeks(options)(WayBack.of(saved.secrets, saved.record.charter, saved.start))


def bot_levels(saved: Saved) -> dict[str, str]:
    """By their names at the table, where a second Comet is "Comet 2"."""
    levels = saved.start.levels if saved.start else {}
    return {
        seat.name: level
        for seat in own_seats(saved.secrets, saved.record.charter)
        if seat.bot and (level := levels.get(seat.name) or levels.get(seat.name.split(" ")[0]))
    }
