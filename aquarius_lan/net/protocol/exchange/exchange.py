"""Joins the exchange of records to the node, and keeps it from slowing a game down."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.fetching import Fetching
from aquarius_lan.net.protocol.exchange.serving import Serving
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.record_messages import (
    AskPage,
    AskPiece,
    ExchangeMessage,
    Holds,
    ListPart,
    Piece,
)


class Occupation(NamedTuple):
    """What this laptop's current game needs of the network just now."""

    game: bytes | None = None
    """The id of the game that we play or watch with others, until it has its verdict."""
    dealing: bool = False
    """True during the set-up and the shuffles, whose long messages everyone is waiting for."""


class Exchange:
    """Routes the exchange's messages, and announces our digest on the links that have room."""

    def __init__(self, context: Context, mesh: Mesh, table: str) -> None:
        self._context = context
        self._mesh = mesh
        self._table = table
        self._parts: tuple[Serving, Fetching] | None = None
        self._unaudited: frozenset[bytes] = frozenset()
        self._occupation = Occupation()
        self._announced = context.limiter(limits.ANNOUNCE_SECONDS)

    def open(
        self, shares: Callable[[bytes], bool], unaudited: frozenset[bytes] = frozenset()
    ) -> None:
        """Start exchanging records. Until the first call, nothing is sent or answered.

        The caller has put every stored game into the scorebook, except for the `unaudited` ones,
        which we must not fetch because we have them already. `shares` says whether a game may be
        passed on: one from a private table may not, at a table without a password. It must answer
        from memory.
        """
        self._unaudited = unaudited
        if self._parts is None:
            context, mesh = self._context, self._mesh
            self._parts = Serving(context, mesh, shares), Fetching(context, mesh, self._table)

    def receive(self, key: bytes, message: ExchangeMessage) -> None:
        if self._parts is None:
            return
        serving, fetching = self._parts
        match message:
            case Holds(digest):
                fetching.on_holds(key, digest)
            case ListPart():
                fetching.on_page(key, message)
            case Piece():
                fetching.on_piece(key, message)
            case AskPage() | AskPiece() if key in self._free():
                serving.answer(key, message)

    def step(self, occupation: Occupation) -> None:
        self._occupation = occupation
        if self._parts is None:
            return
        serving, fetching = self._parts
        serving.refresh()
        free = self._free()
        if serving.listed and (
            due := [key for key in free if self._announced.allows((key, serving.digest))]
        ):
            self._mesh.send(due, Holds(serving.digest))
        fetching.step(serving.digest, free, self._later)

    def _later(self, game: bytes) -> bool:
        return game in self._unaudited or game == self._occupation.game

    def _free(self) -> list[bytes]:
        """Return the laptops whose links have room for the exchange.

        Only direct links count, so that no third laptop has to relay a record. During a deal no
        link has room, and during the rest of a game only the fast ones have.
        """
        if self._occupation.dealing:
            return []
        direct = self._mesh.hears()
        if self._occupation.game is None:
            return list(direct)
        trips = ((key, self._context.delays.round_trip(key)) for key in direct)
        return [key for key, trip in trips if trip is not None and trip < limits.FAST_ROUND_TRIP]
