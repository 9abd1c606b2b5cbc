"""Where a guest's seat is. While a game runs, its log alone decides which laptop has the guest."""

from __future__ import annotations

from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.protocol.lifecycle import Lifecycle


def running(lifecycle: Lifecycle) -> Match | None:
    """Return the state of the game that is being dealt or played at this table."""
    replica = lifecycle.playing
    return replica.state if replica and replica.phase.running and not replica.state.end else None


def seat_of(state: Match | None, person: bytes | None) -> tuple[int, bytes] | None:
    """Return the seat that this person still plays, and the key of the laptop that has it."""
    if state is None:
        return None
    for one in state.holders:
        held = isinstance(one.holder, Person) and one.holder.key == person
        if held and one.seat not in state.presence.resigned:
            return one.seat, state.roster.laptops[one.peer].key
    return None
