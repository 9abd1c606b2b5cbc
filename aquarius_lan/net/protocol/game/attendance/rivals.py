"""Says when a game has too few players awake to go on.

A seat that played on alone would win against nobody, and bots that played on without any person
would give a locked phone a loss. So such a game waits for as long as somebody could return, and no
laptop sets a seat aside if that would make it wait.
"""

from __future__ import annotations

from collections.abc import Iterable

from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.statements import MotionKind


def awaited(state: Match, also_asleep: Iterable[int] = ()) -> list[int]:
    """Return the seats of which one must return before the game goes on. Usually there is none."""
    if not state.begun or state.end:
        return []
    presence = state.presence
    asleep = presence.dormant(state.seat_peers).union(also_asleep)
    if not asleep:
        return []
    could_return = sorted(asleep - presence.resigned)
    could_return = [seat for seat in could_return if state.seat_peers[seat] not in presence.gone]
    people = {holding.seat for holding in state.holders if holding.name is not None}
    absent_people = [seat for seat in could_return if seat in people]
    if people <= asleep and absent_people:
        return absent_people
    return could_return if len(state.players) - len(asleep) <= 1 else []


def needs_seats(state: Match, seats: Iterable[int]) -> bool:
    """Return whether one of these seats is awake, and the game would wait without them."""
    awake = set(seats) - state.presence.dormant(state.seat_peers)
    return bool(awake and awaited(state, awake))


def needs_peers(state: Match, peers: Iterable[int]) -> bool:
    return state.begun and needs_seats(state, (s for peer in peers for s in state.seats_of(peer)))


def would_stop(state: Match, kind: MotionKind, target: int) -> bool:
    """Return whether this motion would set aside a seat that the game needs."""
    if kind is MotionKind.BENCH:
        return needs_seats(state, [target])
    skips = kind in (MotionKind.SKIP, MotionKind.EXPEL)
    return skips and needs_peers(state, state.roster.beside(target))
