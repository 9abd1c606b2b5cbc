"""Decides, as a pure function of the bids, who came first, who gets a seat and who may remove whom.

Nothing proves when a laptop came. So each bid gives the order in which its sender met the others,
and for every pair of laptops we believe the majority. The two laptops of a pair are witnesses
themselves, so if both are honest and agree, they outvote a single liar. The order of the people in
the queue is decided in the same way.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.fair.log.agreement import Delegate, Holder, Owner, Person
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.lobby.queue import ticket
from aquarius_lan.net.protocol.messages import Bid


@dataclass(frozen=True)
class Removal:
    """How much support there is for sending the laptop `target` away."""

    target: bytes
    wanted_by: tuple[bytes, ...]
    needed: int
    by_senior: bool
    """Whether a laptop that may remove the target all by itself wants it gone."""

    @property
    def by_majority(self) -> bool:
        return len(self.wanted_by) >= self.needed


@dataclass(frozen=True)
class Attendee:
    """A person or bot at the table, with a seat or without, under a name that nobody else has."""

    laptop: bytes
    seat: Seat
    """Their unique name, their hair, and whether they are a bot."""
    person: bytes | None = None
    """The person's lasting key. It is None for a bot, and for a laptop that only watches."""
    player: str | None = None
    """The name of the seat that they have. `Company` fills it in, and `Seating` leaves it None."""
    holder: Holder | None = None
    """What the charter would record of them. Only those who come from a bid have this."""
    asleep: bool = False
    spare: Person | None = None

    def holder_in(self, group: bytes) -> Holder | None:
        """Return what a charter of that group records. A delegation serves in its own alone."""
        elsewhere = isinstance(self.holder, Delegate) and self.holder.group not in (None, group)
        return self.spare if elsewhere else self.holder

    @property
    def name(self) -> str:
        return self.seat.name

    @property
    def bot(self) -> bool:
        return self.seat.bot

    @property
    def watches(self) -> bool:
        return self.player is None and not self.bot

    @cached_property
    def ticket(self) -> bytes | None:
        """What stands for this person in the queue. Bots do not queue, so they have none."""
        return ticket(self.laptop, self.person) if self.person else None


class Seating:
    def __init__(self, bids: Mapping[bytes, Bid]) -> None:
        self.bids = bids
        self._positions = {key: _positions(bid) for key, bid in bids.items()}
        self._votes = Counter(
            (first, second)
            for positions in self._positions.values()
            for first, second in permutations(positions.keys() & bids.keys(), 2)
            if positions[first] < positions[second]
        )
        self.laptops = sorted(
            bids, key=lambda key: (sum(self.before(other, key) for other in bids), key)
        )
        """The keys of the laptops that bid, in the order in which they came."""
        self.candidates = self._candidates()
        """Everyone who wants a seat, laptop by laptop in that order."""
        people = self._queue([one for one in self.candidates if one.ticket][: limits.QUEUE])
        awake_first = sorted(people, key=lambda one: one.asleep)
        chosen = [*awake_first, *(one for one in self.candidates if not one.ticket)][:MAX_SEATS]
        self.players = [one for one in self.candidates if one in chosen]
        """The candidates who get a seat. Bots get only the seats that no person wants."""
        self.waiting = [one for one in people if one not in chosen]
        self.seated = list(dict.fromkeys(one.laptop for one in self.players))
        """The keys of the laptops that have at least one of the `players`."""

    @cached_property
    def owners(self) -> dict[bytes, Owner]:
        """Who runs each laptop, under the name that they have at the table."""
        names = {(one.laptop, one.person): one.name for one in self.candidates if one.person}
        taken = {name_key(one.name) for one in self.candidates}
        owners = {}
        for key in self.laptops:
            owner = self.bids[key].owner
            name = owner.person and names.get((key, owner.person.key))
            owners[key] = Owner(name or unique_name(owner.name, taken), owner.person)
            taken.add(name_key(owners[key].name))
        return owners

    def before(self, first: bytes, second: bytes) -> bool:
        """Whether more witnesses say that `first` came before `second` than say the opposite."""
        return self._votes[first, second] > self._votes[second, first]

    def has_say(self, key: bytes) -> bool:
        """Whether that laptop may vote on removals.

        Seated laptops may. One that waits may only if some seated laptop cannot show that it came
        earlier. So a latecomer cannot vote the players out, but nor can a liar silence others by
        taking their seats.
        """
        return key in self.seated or (
            key in self.bids and not all(self.before(other, key) for other in self.seated)
        )

    def removal(self, target: bytes) -> Removal:
        """Count the support for removing a laptop.

        One voter is enough to remove a watcher, or a laptop that came after that voter. Any other
        removal needs a majority of the voters.
        """
        voters = [key for key in self.laptops if key != target and self.has_say(key)]
        if target in self.bids:
            # The target may hide from some laptops, which then cannot vote against it. So only
            # those that have seen it count as voters.
            voters = [key for key in voters if target in self._positions[key]]
        wanted_by = tuple(key for key in voters if target in self.bids[key].removed)
        by_senior = any(
            # A laptop's own claim to have come first is not enough. It needs a second witness.
            target not in self.bids or (self.before(key, target) and self._votes[key, target] > 1)
            for key in wanted_by
        )
        return Removal(target, wanted_by, len(voters) // 2 + 1, by_senior)

    def _candidates(self) -> list[Attendee]:
        """List everyone in the bids. If two laptops bring the same name or key, the earlier keeps
        it.

        The later name gets a number. The later person with the same key is left out, until their
        laptop gives them a spare key.
        """
        candidates = []
        names: set[str] = set()
        people: set[bytes] = set()
        for key in self.laptops:
            for entrant in self.bids[key].entrants:
                seat, holder = entrant.seat, entrant.holder
                person = holder.key if isinstance(holder, Person) else None
                if person is not None:
                    keys = {person, entrant.spare.key if entrant.spare else person}
                    if keys & people:
                        continue
                    people |= keys
                name = unique_name(seat.name, names)
                names.add(name_key(name))
                candidates.append(
                    Attendee(
                        key,
                        Seat(name, seat.hair, seat.bot),
                        person,
                        None,
                        holder,
                        entrant.asleep,
                        entrant.spare,
                    )
                )
        return candidates

    def _queue(self, people: list[Attendee]) -> list[Attendee]:
        """Sort people by how many others most witnesses put ahead of them.

        A person whom a witness has not seen counts as last in that witness's account.
        """
        accounts = []
        for bid in self.bids.values():
            positions = {one: at for at, group in enumerate(bid.queue) for one in group}
            accounts.append([positions.get(one.ticket or b"", len(bid.queue)) for one in people])
        behind = [0] * len(people)
        for first, second in combinations(range(len(people)), 2):
            lead = sum((it[first] < it[second]) - (it[first] > it[second]) for it in accounts)
            behind[second if lead >= 0 else first] += 1
        return [people[at] for at in sorted(range(len(people)), key=behind.__getitem__)]


def _positions(bid: Bid) -> dict[bytes, int]:
    """Return each laptop's position in this bid's order of arrival. Those it sent away
    come last.
    """
    positions = dict.fromkeys(bid.removed, len(bid.arrivals))
    return positions | {key: at for at, group in enumerate(bid.arrivals) for key in group}
