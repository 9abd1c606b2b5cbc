"""This laptop's own account of whose turn it is to have a seat. `seating` weighs all accounts.

People join at the back. After a game, those who did not play it move to the front, and its players
follow, with whoever has sat longest last. Those whom we found here when we came are one group,
since we cannot tell them apart.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from aquarius_lan.fair import wire
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.messages import TICKET_BYTES
from aquarius_lan.net.protocol.saved_lobby import SavedQueue


def ticket(laptop: bytes, person: bytes) -> bytes:
    """Stands for a person in a queue. No other laptop can make one that it holds too."""
    return wire.digest("ticket", laptop, person)[:TICKET_BYTES]


class Queue:
    def __init__(self) -> None:
        self._groups: list[list[bytes]] = [[]]
        self._tickets: dict[bytes, tuple[bytes, ...]] = {}
        """By laptop."""
        self._people: dict[bytes, tuple[bytes, ...]] = {}
        self._sat: frozenset[bytes] = frozenset()

    def saved(self) -> SavedQueue:
        groups = tuple(map(tuple, self._groups))
        return SavedQueue(groups, tuple(self._people.items()), tuple(sorted(self._sat)))

    def restore(self, saved: SavedQueue) -> None:
        self.note(dict(saved.people), ())
        self._groups = [list(group) for group in saved.groups] or [[]]
        self._sat = frozenset(saved.sat)

    @property
    def groups(self) -> tuple[tuple[bytes, ...], ...]:
        room, groups = limits.QUEUE, []
        for group in self._groups:
            if part := tuple(group[:room]):
                groups.append(part)
                room -= len(part)
        return tuple(groups)

    @property
    def ahead(self) -> dict[bytes, int]:
        """How many are surely before each ticket."""
        ahead: dict[bytes, int] = {}
        for group in self._groups:
            ahead |= dict.fromkeys(group, len(ahead))
        return ahead

    def note(self, people: Mapping[bytes, tuple[bytes, ...]], found: Collection[bytes]) -> None:
        """`people` want a seat, by laptop. The laptops `found` were here before us."""
        if people == self._people:
            return
        tickets = {
            laptop: tuple(dict.fromkeys(ticket(laptop, person) for person in keys))
            for laptop, keys in people.items()
        }
        for laptop, held in tickets.items():
            if laptop in found and laptop not in self._tickets:
                self._groups[0] += held
            else:
                self._groups += [[one] for one in held if one not in self._tickets.get(laptop, ())]
        self._people, self._tickets = dict(people), tickets
        self._groups = [
            [one for one in self._groups[0] if any(one in held for held in tickets.values())],
            *self._only((one for held in tickets.values() for one in held), self._groups[1:]),
        ]

    def played(self, sat: frozenset[bytes]) -> None:
        waited = self._only(self.ahead.keys() - sat, self._groups)
        came_in = self._only(sat - self._sat, self._groups)
        stayed = self._only(sat & self._sat, self._groups)
        self._groups, self._sat = [[], *waited, *reversed(came_in), *stayed], sat

    @staticmethod
    def _only(tickets: Iterable[bytes], groups: list[list[bytes]]) -> list[list[bytes]]:
        wanted = set(tickets)
        return [kept for group in groups if (kept := [one for one in group if one in wanted])]
