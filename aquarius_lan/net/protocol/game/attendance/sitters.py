"""Which person at this laptop plays a seat that a TAKE has brought here.

Someone who takes up their own seat on another device plays on under the key that was dealt in. This
laptop knows them by another key, and the log does not connect the two. So that is saved with the
game before the request leaves, and no restart can show the cards to somebody else.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.bodies import Grant, Request, read_body
from aquarius_lan.fair.log.entries import Kind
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
            if state.entry and state.entry.kind is Kind.TAKE:
                request = read_body(state.entry, Grant).request
                holder = state.holders[request.seat].holder
                if (person := self._askers.get(request.signature)) and isinstance(holder, Person):
                    others = {k: v for k, v in self._dealt_keys.items() if v != holder.key}
                    self._dealt_keys = others | {person: holder.key}
        self._read = len(states)
        return self._dealt_keys
