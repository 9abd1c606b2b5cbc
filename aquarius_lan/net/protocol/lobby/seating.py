"""Who came before whom, who sits, and who may send whom away: a pure function of the bids.

Nothing proves when a laptop came. So each tells the order in which it met the others, and for
every two laptops the majority is believed. Both are witnesses themselves, which outweighs a liar.
The queue of people is settled in the same way.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.fair.log.agreement import Holder, Person
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.lobby.queue import ticket
from aquarius_lan.net.protocol.messages import Bid


@dataclass(frozen=True)
class Removal:
    target: bytes
    wanted_by: tuple[bytes, ...]
    needed: int
    by_senior: bool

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
        """In the order that they came."""
        self.candidates = self._candidates()
        """Laptop by laptop."""
        people = self._queue([one for one in self.candidates if one.ticket][: limits.QUEUE])
        awake_first = sorted(people, key=lambda one: one.asleep)
        chosen = [*awake_first, *(one for one in self.candidates if not one.ticket)][:MAX_SEATS]
        self.players = [one for one in self.candidates if one in chosen]
        """Bots have only the seats that no person wants."""
        self.waiting = [one for one in people if one not in chosen]
        self.seated = list(dict.fromkeys(one.laptop for one in self.players))
        """The laptops of the `players`."""

    def before(self, first: bytes, second: bytes) -> bool:
        return self._votes[first, second] > self._votes[second, first]

    def has_say(self, key: bytes) -> bool:
        """A laptop that waits has none, unless those who sit cannot show that they came first."""
        return key in self.seated or (
            key in self.bids and not all(self.before(other, key) for other in self.seated)
        )

    def removal(self, target: bytes) -> Removal:
        """One player is enough against a later laptop or a watcher. Otherwise most must agree."""
        voters = [key for key in self.laptops if key != target and self.has_say(key)]
        if target in self.bids:  # It may hide from some, who then cannot name it.
            voters = [key for key in voters if target in self._positions[key]]
        wanted_by = tuple(key for key in voters if target in self.bids[key].removed)
        by_senior = any(
            # Its own word alone does not make a laptop senior.
            target not in self.bids or (self.before(key, target) and self._votes[key, target] > 1)
            for key in wanted_by
        )
        return Removal(target, wanted_by, len(voters) // 2 + 1, by_senior)

    def _candidates(self) -> list[Attendee]:
        """Whoever came first keeps a name, or a person's key, that two laptops bring."""
        candidates = []
        names: set[str] = set()
        people: set[bytes] = set()
        for key in self.laptops:
            for entrant in self.bids[key].entrants:
                seat, holder = entrant.seat, entrant.holder
                person = holder.key if isinstance(holder, Person) else None
                if person is not None:
                    if person in people:
                        continue
                    people.add(person)
                name = unique_name(seat.name, names)
                names.add(name_key(name))
                candidates.append(
                    Attendee(
                        key, Seat(name, seat.hair, seat.bot), person, None, holder, entrant.asleep
                    )
                )
        return candidates

    def _queue(self, people: list[Attendee]) -> list[Attendee]:
        """Someone whom a witness has not seen comes last in its account."""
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
    """Whoever its sender has sent away comes last."""
    positions = dict.fromkeys(bid.removed, len(bid.arrivals))
    return positions | {key: at for at, group in enumerate(bid.arrivals) for key in group}
