"""What a laptop keeps on disk about its place at one table, apart from any game.

With it, a program that is started again has the same key, and so the same place in the other
laptops' queues. It also has the same people and bots, and proposes the same settings.

These structs are a stored format. A new field goes at the end and has a default, and any other
change needs a new version with a reader for the old one.
"""

from __future__ import annotations

from msgspec import Struct

from aquarius_lan.fair import wire
from aquarius_lan.fair.log.agreement import Holder, Person
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.fair.wire import Bytes32, Count, Packed
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.reception import Reception
from aquarius_lan.net.protocol.messages import Proposals


class Brought(Struct, array_like=True):
    """A person or bot that this laptop brings to the table."""

    id: str
    seat: Seat
    holder: Holder
    guest: bool = False
    sits_out: bool = False
    asleep: bool = False
    key: Bytes32 | None = None
    """The person's lasting key, even while `holder` has a spare one. None for a bot."""

    def __post_init__(self) -> None:
        self.key = self.key or self.person

    @property
    def person(self) -> bytes | None:
        return self.holder.key if isinstance(self.holder, Person) else None


class SavedSeats(Packed, frozen=True):
    asked: bytes
    """A hash of the flags that ask for seats. If a later command differs, its flags win."""
    seats: tuple[Brought, ...]
    removed: tuple[Bytes32, ...]
    """The keys of people who were removed during a game, whose seats must go to bots."""


class SavedProposals(Packed, frozen=True):
    asked: Proposals
    """What the flags proposed. A flag that a later command changes is a new proposal."""
    standing: Proposals


class SavedQueue(Packed, frozen=True):
    groups: tuple[tuple[bytes, ...], ...]
    people: tuple[tuple[Bytes32, tuple[Bytes32, ...]], ...]
    """Each laptop's key, with the keys of its people who want a seat."""
    sat: tuple[bytes, ...]


class Party(Packed, frozen=True):
    """This laptop and everyone whom it brings, as the other laptops know them."""

    identity: Bytes32
    """The secret of the laptop's key."""
    boots: Count
    game: Bytes32 | None
    """The unfinished game that this key plays in."""
    seats: SavedSeats
    proposals: SavedProposals
    queue: SavedQueue
    regulars: tuple[Bytes32, ...]
    """The laptops that have played here."""
    banned: tuple[Bytes32, ...]
    """The laptops that were removed from the table."""


class SavedLobby(Packed, frozen=True):
    table: str
    solo: bool
    asked_name: str | None
    """The `--name` of the last command, if it gave one."""
    name: str
    """The name that the laptop's own person has at the table."""
    party: Party | None
    """None once there is nothing to go back to but the links."""
    reception: Reception | None

    def answers_to(self, options: Options) -> bool:
        """Whether that command is this player's, at this table. A rename changes nothing here."""
        if (self.solo, name_key(self.table)) != (options.solo, name_key(options.table)):
            return False
        if self.asked_name is None and not options.named:
            return True
        return name_key(options.name) in map(name_key, (self.name, self.asked_name or self.name))

    @property
    def invited(self) -> bool:
        """Whether guests are here, or can come."""
        guests = self.party is not None and any(one.guest for one in self.party.seats.seats)
        return guests or (self.reception is not None and self.reception.open)

    def links_only(self) -> SavedLobby:
        reception = self.reception and self.reception.links_only()
        return SavedLobby(self.table, self.solo, self.asked_name, self.name, None, reception)


def seats_asked_for(options: Options) -> bytes:
    """It leaves out the player's own name, which follows a rename when no flag gives one."""
    first, *others = options.seats
    levels = [options.levels.get(seat.name) for seat in others]
    return wire.digest("seats asked for", wire.encode((first.hair, others, levels)))
