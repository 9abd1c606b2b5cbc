"""From peers to seats: the order of turns, and which seats are dormant."""

from collections.abc import Sequence
from dataclasses import replace

from aquarius_lan.engine.game import Game
from aquarius_lan.engine.waits import AwaitAnswer, AwaitMove
from aquarius_lan.fair.log.charter import CharterBody
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.fair.log.versions import Version
from aquarius_lan.fair.names import name_key
from aquarius_lan.fair.wire import digest


def as_chartered(body: CharterBody) -> tuple[Holding, ...]:
    """The seats in the roster's order."""
    seats = [(seat, peer) for peer, member in enumerate(body.members) for seat in member.seats]
    holders = body.agreement.holders if body.agreement else (None,) * len(seats)
    return tuple(
        Holding(at, seat.name, 1, peer, body.name_of(peer), None if seat.bot else seat.name, holder)
        for at, ((seat, peer), holder) in enumerate(zip(seats, holders, strict=True))
    )


def draw_lot(body: CharterBody, key: bytes) -> tuple[Holding, ...]:
    """The seats as the charter has them, in turn order. No peer can steer the joint key."""
    holdings = as_chartered(body)
    order = sorted(range(len(holdings)), key=lambda number: digest("lot", key, number))
    hairs = [-1 if seat.hair is None else seat.hair for seat in body.seats]
    agreement = body.agreement
    first = max(order, key=hairs.__getitem__)
    if agreement and agreement.opener is not None:
        first = agreement.opener
    order.sort(key=lambda number: number != first)
    return tuple(replace(holdings[number], seat=place) for place, number in enumerate(order))


def next_opener(names: Sequence[str], opened: Sequence[str]) -> int | None:
    """The opener among seats with these names, given who opened tonight's games, oldest first.

    It is whoever has gone longest without opening. The night's first game is left to the hair.
    """
    last = {name_key(name): game for game, name in enumerate(opened)}
    waits = [last.get(name_key(name), -1) for name in names]
    return waits.index(min(waits)) if opened else None


def rest_seats(game: Game, dormant: frozenset[int], version: Version) -> None:
    """Make exactly these seats dormant. A peer's seats go and return as one."""
    waiting = game.waiting
    awaited = waiting.seat if isinstance(waiting, AwaitMove | AwaitAnswer) else None
    # The awaited seat goes last, or the turn, and a draw, could pass to one that is about to go.
    for seat in sorted(dormant - game.dormant, key=lambda seat: (seat == awaited, seat)):
        game.sleep(seat)
    last = -1 if version.opener_returns_first and not game.started else game.turn
    for seat in sorted(game.dormant - dormant, key=lambda seat: (seat <= last, seat)):
        game.wake(seat)
