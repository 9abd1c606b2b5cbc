"""The messages with which laptops exchange the records of finished games.

A laptop repeats each question until it is answered, so any of these messages may be lost.
"""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.wire import Bytes32, Count, Packed

PIECE_BYTES = 8 << 10
PAGE_GAMES = 200

PROVEN_KEYS = 16

Listed = tuple[Bytes32, Annotated[bytes, Meta(max_length=32)]]
"""A game's id, and the fingerprint that the sender claims for its record of that game."""


class Holds(Packed, frozen=True, tag=40):
    """Says who the sender is, and lets the receiver tell whether its own records differ.

    Every laptop sends this to every other one, whether or not it has any records.
    """

    people: Annotated[tuple[Person, ...], Meta(max_length=PROVEN_KEYS)]
    """The lasting keys that the sender holds, each signed for the sender's own key."""
    digest: Bytes32
    """A hash of the list of those games of the sender that the receiver may have."""


class AskPage(Packed, frozen=True, tag=41):
    """Asks for one page of the list of games that the sender may have."""

    start: Count


class ListPart(Packed, frozen=True, tag=42):
    """One page of the sender's list of games, newest first. A page that is not full is the last."""

    start: Count
    games: Annotated[tuple[Listed, ...], Meta(max_length=PAGE_GAMES)]


class AskPiece(Packed, frozen=True, tag=43):
    """Asks for the piece of a record that begins at the byte `start`."""

    game: Bytes32
    start: Count


class Piece(Packed, frozen=True, tag=44):
    """One piece of a record. A piece that is not full is the last.

    An empty record means that the sender does not have the game.
    """

    game: Bytes32
    start: Count
    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]
    age: Count
    """The seconds since the game ended. It cannot be checked, and only tells tonight from last
    week.
    """


ExchangeMessage = Holds | AskPage | ListPart | AskPiece | Piece
