"""The public course of a game. It names hidden cards by slot only, so anybody may see it."""

from typing import NamedTuple

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.moves import Move

Layout = tuple[Board, tuple[tuple[int, ...], ...], tuple[int, ...], tuple[int, ...], frozenset[int]]
"""A `Position` as a plain tuple, which is several times cheaper to build."""


class Position(NamedTuple):
    """Where everything lies."""

    table: Board
    hands: tuple[tuple[int, ...], ...]
    """Slots by seat, each hand in the order in which its cards came."""
    goals: tuple[int, ...]
    """Five slots: the seats, then the spares."""
    pile: tuple[int, ...]
    """Slots, from the top."""
    dormant: frozenset[int]


class Turn(NamedTuple):
    number: int
    """From 1."""
    seat: int
    move: Move
    bonus: int
    """How many cards it drew as a bonus."""
    before: Position
    """After the turn's draw."""
    after: Position
    """After the move, with its bonus or shuffle, and before the next draw."""
