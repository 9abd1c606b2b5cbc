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
        self._moving: Mapping[bytes, bytes] = {}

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

    def note(
        self,
        people: Mapping[bytes, tuple[bytes, ...]],
        found: Collection[bytes],
        moving: Mapping[bytes, bytes] | None = None,
    ) -> None:
        """Add and remove people, so that the queue holds those who want a seat.

        `people` has their keys, by laptop. `found` are the laptops that were here before us.
        `moving` has the old and the new ticket of each guest who changes laptops. The old one keeps
        its position until the new one comes to take it.
        """
        moving = moving or {}
        if (people, moving) == (self._people, self._moving):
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
        self._people, self._tickets, self._moving = dict(people), tickets, dict(moving)
        wanted = {one for held in tickets.values() for one in held}
        for old, new in moving.items():
            if new in wanted:
                self._pass_on(old, new)
            else:
                wanted.add(old)
        self._groups = [
            [one for one in self._groups[0] if one in wanted],
            *self._only(wanted, self._groups[1:]),
        ]

    def _pass_on(self, old: bytes, new: bytes) -> None:
        """A position is given only if it is the better one, so no laptop can push anyone back."""
        ahead = self.ahead
        if old in ahead and ahead[old] < ahead.get(new, 0):
            self._groups = [
                [new if one == old else one for one in group if one != new]
                for group in self._groups
            ]
        if old in self._sat:
            self._sat |= {new}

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
