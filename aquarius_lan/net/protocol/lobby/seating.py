"""Who came before whom, who sits, and who may send whom away: a pure function of the offers.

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
from aquarius_lan.net.protocol.messages import Offer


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
class Candidate:
    """A person or bot that some laptop offers, under a name that nobody else has."""

    laptop: bytes
    seat: Seat
    holder: Holder
    asleep: bool = False

    @cached_property
    def ticket(self) -> bytes | None:
        """None for a bot."""
        return ticket(self.laptop, self.holder.key) if isinstance(self.holder, Person) else None


class Seating:
    def __init__(self, offers: Mapping[bytes, Offer]) -> None:
        self.offers = offers
        self._places = {key: _places(offer) for key, offer in offers.items()}
        self._votes = Counter(
            (first, second)
            for places in self._places.values()
            for first, second in permutations(places.keys() & offers.keys(), 2)
            if places[first] < places[second]
        )
        self.laptops = sorted(
            offers, key=lambda key: (sum(self.before(other, key) for other in offers), key)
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
            key in self.offers and not all(self.before(other, key) for other in self.seated)
        )

    def removal(self, target: bytes) -> Removal:
        """One player is enough against a later laptop or a watcher. Otherwise most must agree."""
        voters = [key for key in self.laptops if key != target and self.has_say(key)]
        if target in self.offers:  # It may hide from some, who then cannot name it.
            voters = [key for key in voters if target in self._places[key]]
        wanted_by = tuple(key for key in voters if target in self.offers[key].removed)
        by_senior = any(
            # Its own word alone does not make a laptop senior.
            target not in self.offers or (self.before(key, target) and self._votes[key, target] > 1)
            for key in wanted_by
        )
        return Removal(target, wanted_by, len(voters) // 2 + 1, by_senior)

    def _candidates(self) -> list[Candidate]:
        """Whoever came first keeps a name, or a person's key, that two laptops bring."""
        candidates = []
        names: set[str] = set()
        people: set[bytes] = set()
        for key in self.laptops:
            for entrant in self.offers[key].entrants:
                seat, holder = entrant.seat, entrant.holder
                if isinstance(holder, Person):
                    if holder.key in people:
                        continue
                    people.add(holder.key)
                name = unique_name(seat.name, names)
                names.add(name_key(name))
                candidates.append(
                    Candidate(key, Seat(name, seat.hair, seat.bot), holder, entrant.asleep)
                )
        return candidates

    def _queue(self, people: list[Candidate]) -> list[Candidate]:
        """Someone whom a witness has not seen comes last in its account."""
        accounts = []
        for offer in self.offers.values():
            places = {one: at for at, group in enumerate(offer.queue) for one in group}
            accounts.append([places.get(one.ticket or b"", len(offer.queue)) for one in people])
        behind = [0] * len(people)
        for first, second in combinations(range(len(people)), 2):
            lead = sum((it[first] < it[second]) - (it[first] > it[second]) for it in accounts)
            behind[second if lead >= 0 else first] += 1
        return [people[at] for at in sorted(range(len(people)), key=behind.__getitem__)]


def _places(offer: Offer) -> dict[bytes, int]:
    """Whoever its sender has sent away comes last."""
    places = dict.fromkeys(offer.removed, len(offer.arrivals))
    return places | {key: at for at, group in enumerate(offer.arrivals) for key in group}
