"""Which person at this laptop plays a seat that a TAKE has brought here.

Someone who takes up their own seat on another device plays on under the key that was dealt in. This
laptop knows them by another key, and the log does not connect the two. So that is saved with the
game before the request leaves, and no restart can show the cards to somebody else.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.bodies import Grant, Request, read_body
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.saved import Asked


class Sitters:
    def __init__(self, channel: GameChannel, saved: Iterable[Asked]) -> None:
        self._channel = channel
        self._askers = {note.request: note.person for note in saved}
        self._read = 0
        self._dealt_keys: dict[bytes, bytes] = {}

    def note(self, request: Request, person: bytes) -> None:
        if self._askers.get(request.signature) != person:
            self._askers[request.signature] = person
            self._channel.remember(Asked(request.signature, person))

    def dealt_keys(self, states: Sequence[Match]) -> Mapping[bytes, bytes]:
        """By the key that this laptop knows a person by, the key under which they have a seat."""
        for state in states[self._read :] if self._askers else ():
            if state.entry and state.entry.kind in (Kind.TAKE, Kind.CARRY):
                self._follow(state, state.entry)
        self._read = len(states)
        return self._dealt_keys

    def _follow(self, state: Match, entry: Entry) -> None:
        """A seat that comes here belongs to whoever it came for, and no longer to anyone else."""
        holding = state.holdings[-1]
        here = state.roster.laptops[holding.peer].key == self._channel.identity.key
        if here and isinstance(holder := holding.holder, Person):
            keys = {own: dealt for own, dealt in self._dealt_keys.items() if dealt != holder.key}
            taken = read_body(entry, Grant).request.signature if entry.kind is Kind.TAKE else b""
            if person := self._askers.get(taken):
                keys[person] = holder.key
            self._dealt_keys = keys
