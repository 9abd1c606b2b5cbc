"""This laptop's own account of whose turn it is to have a seat. `seating` weighs all such accounts.

People join at the back. After a game, those who did not play it move to the front. Its players
follow them, and whoever has sat the longest comes last. The people who were already here when we
came form one group, because we cannot tell in which order they came.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from aquarius_lan.fair import wire
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.messages import TICKET_BYTES
from aquarius_lan.net.protocol.saved_lobby import SavedQueue


def ticket(laptop: bytes, person: bytes) -> bytes:
    """Return the short id that stands for a person in a queue.

    It includes the laptop's key, so a laptop that claims another's person does not get their
    position.
    """
    return wire.digest("ticket", laptop, person)[:TICKET_BYTES]


class Queue:
    def __init__(self) -> None:
        self._groups: list[list[bytes]] = [[]]
        """The tickets in order. The first group is for the people who were here before us."""
        self._tickets: dict[bytes, tuple[bytes, ...]] = {}
        """The tickets of each laptop's people, by the laptop's key."""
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
        """For each ticket, how many people are certainly ahead of it. Those in its own group are
        not.
        """
        ahead: dict[bytes, int] = {}
        for group in self._groups:
            ahead |= dict.fromkeys(group, len(ahead))
        return ahead

    def note(self, people: Mapping[bytes, tuple[bytes, ...]], found: Collection[bytes]) -> None:
        """Add and remove people, so that the queue holds exactly those who want a seat.

        `people` has their keys, by laptop. `found` are the laptops that were here before us.
        """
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
        """Reorder the queue after a game, which the people with the tickets `sat` have played."""
        waited = self._only(self.ahead.keys() - sat, self._groups)
        came_in = self._only(sat - self._sat, self._groups)
        stayed = self._only(sat & self._sat, self._groups)
        self._groups, self._sat = [[], *waited, *reversed(came_in), *stayed], sat

    @staticmethod
    def _only(tickets: Iterable[bytes], groups: list[list[bytes]]) -> list[list[bytes]]:
        wanted = set(tickets)
        return [kept for group in groups if (kept := [one for one in group if one in wanted])]
