"""Joins the exchange of records to a peer, and keeps it out of a game's way."""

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
    """What the peer's game needs of the network now."""

    game: bytes | None = None
    """The game that it plays or watches with others, until its verdict."""
    dealing: bool = False
    """The set-up and the shuffles are long messages, and everyone waits for them."""


class Exchange:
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
        """The scorebook now has all stored games but these. Until then nothing is exchanged."""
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
        """The laptops whose links can spare the room. No third laptop has to pass a record on."""
        if self._occupation.dealing:
            return []
        direct = self._mesh.hears()
        if self._occupation.game is None:
            return list(direct)
        trips = ((key, self._context.delays.round_trip(key)) for key in direct)
        return [key for key, trip in trips if trip is not None and trip < limits.FAST_ROUND_TRIP]
