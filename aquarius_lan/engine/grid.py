"""The grid, numbered so that a set of cells is one integer.

A cell's number is its *site*. Sites grow outwards from the first card in square shells, so the
bitboard of a real board is a few machine words long, though the grid has no edge to run into.
"""

from collections.abc import Callable, Iterator
from math import isqrt
from typing import TypeVar

from aquarius_lan.engine.rules import MAX_DECK

Cell = tuple[int, int]
"""`(x, y)`: x to the right, y down."""

ORIGIN: Cell = (0, 0)
REACH = MAX_DECK
"""No game gets further from the origin, since each step outwards takes a card."""
NOWHERE = (2 * REACH + 1) ** 2
"""The one site of all cells beyond `REACH`, so that no input can ask for a huge bitboard."""

K = TypeVar("K")
V = TypeVar("V")


class Memoized(dict[K, V]):
    """A pure function as a dictionary that fills itself: a hit costs no call."""

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        value = self[key] = self._function(key)
        return value


def site_of(cell: Cell) -> int:
    """Fold each coordinate onto 0, 1, 2, ..., and pair the two by Szudzik's function."""
    x, y = cell
    a = 2 * x if x >= 0 else -2 * x - 1
    b = 2 * y if y >= 0 else -2 * y - 1
    if a > 2 * REACH or b > 2 * REACH:
        return NOWHERE
    return a * a + a + b if a >= b else b * b + a


def _cell_of(site: int) -> Cell:
    shell = isqrt(site)
    rest = site - shell * shell
    a, b = (rest, shell) if rest < shell else (shell, rest - shell)
    return (~(a // 2) if a % 2 else a // 2), (~(b // 2) if b % 2 else b // 2)


def _around(site: int) -> tuple[int, ...]:
    x, y = CELLS[site]
    return tuple(map(site_of, ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y))))


CELLS = Memoized(_cell_of)
AROUND = Memoized(_around)
"""A site's neighbours: above, right, below, left."""
AROUND_BITS = Memoized[int, tuple[int, ...]](lambda site: tuple(1 << near for near in AROUND[site]))
RING = Memoized[int, int](lambda site: sum(AROUND_BITS[site]))


def sites_in(board: int) -> Iterator[int]:
    """The sites of a bitboard, lowest first."""
    while board:
        lowest = board & -board
        board ^= lowest
        yield lowest.bit_length() - 1
