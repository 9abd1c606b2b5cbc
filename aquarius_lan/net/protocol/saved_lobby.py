"""What a laptop keeps on disk about one table's lobby, separately from any game.

With it, a program that is started again has the same key, and so the same position in the other
laptops' queues. It also has the same people and bots, and proposes the same settings.

These structs are a stored format. A new field goes at the end and has a default, and any other
change needs a new version with a reader for the old one. A new setting needs neither, because
`Proposals` are stored by name.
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
from aquarius_lan.net.protocol.messages import Delegations, Proposals


class Carried(Packed, frozen=True):
    """What a laptop keeps of a guest whom another has handed to it, without their lasting key."""

    giver: Bytes32
    secret: Bytes32
    """Of the key that we made for the guest, which serves wherever no delegation does."""
    spare: Person
    """That key, signed for this laptop."""
    token: Bytes32
    delegations: Delegations


class Brought(Struct, array_like=True):
    """A person or bot that this laptop brings to the table, as the laptop itself keeps them.

    Other laptops are told only the part that is in an `Entrant`.
    """

    id: str
    seat: Seat
    holder: Holder
    guest: bool = False
    sits_out: bool = False
    asleep: bool = False
    key: Bytes32 | None = None
    """The person's lasting key, which stays here even while `holder` has a spare. A bot has none.
    """
    carried: Carried | None = None
    going_to: Bytes32 | None = None
    """The laptop that we have asked to take this guest."""

    def __post_init__(self) -> None:
        self.key = self.key or self.person

    @property
    def person(self) -> bytes | None:
        return self.holder.key if isinstance(self.holder, Person) else None


class SavedSeats(Packed, frozen=True):
    asked: bytes
    """A hash of the flags that asked for seats. If the next run's flags differ, they win."""
    seats: tuple[Brought, ...]
    removed: tuple[Bytes32, ...]
    """The keys of people who were removed during a game, whose seats must go to bots."""
    expected: tuple[Brought, ...] = ()
    """The guests whom we have agreed to take, and whom their laptop has not let go yet."""


class SavedProposals(Packed, frozen=True):
    asked: Proposals
    """What the flags proposed. If the next run changes one of the flags, that is a new proposal."""
    standing: Proposals
    """What the laptop was proposing in the end, including what was typed in the lobby."""


class SavedQueue(Packed, frozen=True):
    groups: tuple[tuple[bytes, ...], ...]
    """The tickets in the order of the queue. Those whose order is unknown share a group."""
    people: tuple[tuple[Bytes32, tuple[Bytes32, ...]], ...]
    """Each laptop's key, with the keys of its people who want a seat."""
    sat: tuple[bytes, ...]
    """The tickets of the people who played the last game."""


class Party(Packed, frozen=True):
    """This laptop and everyone whom it brings, as the other laptops know them."""

    identity: Bytes32
    """The secret of the laptop's key."""
    boots: Count
    """How often this laptop has been started, which is the first half of its stamps."""
    game: Bytes32 | None
    """The id of the unfinished game in which this laptop plays, if there is one."""
    seats: SavedSeats
    proposals: SavedProposals
    queue: SavedQueue
    regulars: tuple[Bytes32, ...]
    """The keys of the laptops that have played at this table."""
    banned: tuple[Bytes32, ...]
    """The keys of the laptops that were sent away from the table."""


class SavedLobby(Packed, frozen=True):
    table: str
    solo: bool
    asked_name: str | None
    """The `--name` of the last run, if it had that flag."""
    name: str
    """The name that the laptop's own person has at the table."""
    party: Party | None
    """It is None once only the browsers' links are worth keeping, as after being sent away."""
    reception: Reception | None

    def answers_to(self, options: Options) -> bool:
        """Whether a run with these options is by the same player at the same table.

        A player who started as Ines and renamed herself to Ada is recognised under both names.
        """
        if (self.solo, name_key(self.table)) != (options.solo, name_key(options.table)):
            return False
        if self.asked_name is None and not options.named:
            return True
        return name_key(options.name) in map(name_key, (self.name, self.asked_name or self.name))

    @property
    def invited(self) -> bool:
        """Whether this laptop has guests, or its link admits new ones."""
        guests = self.party is not None and any(one.guest for one in self.party.seats.seats)
        return guests or (self.reception is not None and self.reception.open)

    def links_only(self) -> SavedLobby:
        reception = self.reception and self.reception.links_only()
        return SavedLobby(self.table, self.solo, self.asked_name, self.name, None, reception)


def seats_asked_for(options: Options) -> bytes:
    """Hash the flags that ask for seats, so that a later run can tell whether they have changed.

    The operator's own name is left out. Without `--name` it is the name that was last used, so a
    rename would look like a changed flag.
    """
    first, *others = options.seats
    levels = [options.levels.get(seat.name) for seat in others]
    return wire.digest("seats asked for", wire.encode((first.hair, others, levels)))
