"""From peers to seats: the order of turns, and which seats are dormant."""

from aquarius_lan.engine.game import Game
from aquarius_lan.engine.waits import AwaitAnswer, AwaitMove
from aquarius_lan.fair.genesis import Genesis
from aquarius_lan.fair.wire import digest


def draw_lot(genesis: Genesis, key: bytes) -> list[tuple[str, int]]:
    """Each seat's name and peer, in turn order. No peer can steer the joint key."""
    seats = [(seat, peer) for peer, member in enumerate(genesis.members) for seat in member.seats]
    order = sorted(range(len(seats)), key=lambda number: digest("lot", key, number))
    hairs = [-1 if seat.hair is None else seat.hair for seat, _ in seats]
    first = max(order, key=hairs.__getitem__)
    order.sort(key=lambda number: number != first)
    return [(seats[number][0].name, seats[number][1]) for number in order]


def rest_seats(game: Game, dormant: set[int]) -> None:
    """Make exactly these seats dormant. A peer's seats go and return as one."""
    waiting = game.waiting
    awaited = waiting.seat if isinstance(waiting, AwaitMove | AwaitAnswer) else None
    # The awaited seat goes last, or the turn, and a draw, could pass to one that is about to go.
    for seat in sorted(dormant - game.dormant, key=lambda seat: (seat == awaited, seat)):
        game.sleep(seat)
    for seat in sorted(game.dormant - dormant, key=lambda seat: (seat <= game.turn, seat)):
        game.wake(seat)
