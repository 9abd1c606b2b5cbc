"""Joins the exchange of records to the node, and keeps it from slowing a game down."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.league.results import Result
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.audience import Audience
from aquarius_lan.net.protocol.exchange.fetching import Fetching
from aquarius_lan.net.protocol.exchange.intake import Intake
from aquarius_lan.net.protocol.exchange.library import Library
from aquarius_lan.net.protocol.exchange.serving import Serving
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.record_messages import (
    PROVEN_KEYS,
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
    unfinished: frozenset[bytes] = frozenset()
    """The games in which we may still sign something: the present one, and one on hold."""


class Exchange:
    """Routes the exchange's messages, and announces our digests on the links that have room."""

    def __init__(self, context: Context, mesh: Mesh, table: str) -> None:
        self._context = context
        self._mesh = mesh
        self._library = library = Library(context.scorebook, table)
        self._audience = audience = Audience(mesh, library)
        self.intake = Intake(context, library)
        self._serving = Serving(context, mesh, library, audience)
        self._fetching = Fetching(context, mesh, library, audience, self.intake)
        self._open = False
        self._unaudited: frozenset[bytes] = frozenset()
        self._occupation = Occupation()
        self._announced = context.limiter(limits.ANNOUNCE_SECONDS)

    def open(
        self,
        elsewhere: Iterable[Result] = (),
        unaudited: frozenset[bytes] = frozenset(),
        saved: Iterable[bytes] = (),
    ) -> None:
        """Start exchanging records. Until the first call, nothing is sent or answered.

        The caller has put this table's stored games into the scorebook, and gives those of other
        tables as `elsewhere`. We must not fetch the `unaudited` ones, because we have them
        already. `saved` are the games whose secrets are still on the disk.
        """
        self._open, self._unaudited = True, unaudited
        self._library.add(elsewhere)
        self.intake.owe(saved)

    def receive(self, key: bytes, message: ExchangeMessage) -> None:
        match message:
            case Holds(people, digest):
                self._audience.hear(key, people)
                self._fetching.on_holds(key, digest)
            case ListPart():
                self._fetching.on_page(key, message)
            case Piece():
                self._fetching.on_piece(key, message)
            case AskPage() | AskPiece() if self._open and key in self._free():
                self._serving.answer(key, message)

    def step(self, occupation: Occupation, people: tuple[Person, ...]) -> None:
        """Do what is due. `people` are the lasting keys that this laptop holds."""
        self._occupation = occupation
        self.intake.owe(occupation.unfinished)
        if occupation.game is not None:
            self._audience.note_watchers(occupation.game)
        if not self._open:
            return
        free = self._free()
        for key in free:
            holds = Holds(people[:PROVEN_KEYS], self._audience.allowed(key).digest)
            if self._announced.allows((key, holds)):
                self._mesh.send([key], holds)
        if not occupation.dealing:
            self.intake.step(frozenset(one.key for one in people), occupation.unfinished)
        self._fetching.step(free, self._later)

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
