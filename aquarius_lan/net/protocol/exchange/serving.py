"""Answers other laptops' questions about the records that we hold."""

from __future__ import annotations

from collections.abc import Callable

from aquarius_lan.bounds import Allowance, forget_oldest
from aquarius_lan.fair import wire
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import ReadRecord
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.messages import MAX_COUNT
from aquarius_lan.net.protocol.record_messages import (
    PAGE_GAMES,
    PIECE_BYTES,
    AskPage,
    AskPiece,
    Listed,
    ListPart,
    Piece,
)


def _per_second(rate: int) -> Allowance:
    return Allowance(rate, rate)


def _digest(listed: tuple[Listed, ...]) -> bytes:
    return wire.digest("records", wire.encode(listed))


class Serving:
    """Keeps the list of games that we pass on, and sends pages of it and pieces of records."""

    def __init__(self, context: Context, mesh: Mesh, shares: Callable[[bytes], bool]) -> None:
        self._context = context
        self._mesh = mesh
        self._shares = shares
        self.listed: tuple[Listed, ...] = ()
        self.digest = _digest(self.listed)
        self._edition = 0
        self._open: dict[bytes, tuple[bytes, float] | None] = {}
        """The records in memory with their ages, by game. The value is None while one is being
        read.
        """
        self._answers: dict[bytes, Allowance] = {}
        self._all_answers = _per_second(limits.ALL_ANSWERS_PER_SECOND)
        self._reads = _per_second(limits.READS_PER_SECOND)

    def refresh(self) -> None:
        """Bring the list and its digest up to date with the scorebook."""
        book = self._context.scorebook
        if book.edition != self._edition:
            self._edition = book.edition
            shared = [one for one in book.in_order() if one.conclusive and self._shares(one.game)]
            newest = reversed(shared[-limits.LISTED_GAMES :])
            self.listed = tuple((one.game, int(one.weight)) for one in newest)
            self.digest = _digest(self.listed)
            self._open.clear()

    def answer(self, key: bytes, ask: AskPage | AskPiece) -> None:
        """Answer within the rate limits. An empty piece says that we do not have that record."""
        now = self._context.now
        self._answers = {k: one for k, one in self._answers.items() if k in self._mesh.remotes}
        own = self._answers.setdefault(key, _per_second(limits.ANSWERS_PER_SECOND))
        if not (own.take(now) and self._all_answers.take(now)):
            return
        if isinstance(ask, AskPage):
            games = self.listed[ask.start : ask.start + PAGE_GAMES]
            self._mesh.send([key], ListPart(ask.start, games))
        elif held := self._open.get(ask.game):
            self._send(key, ask, *held)
        elif not any(game == ask.game for game, _ in self.listed):
            self._send(key, ask, b"", 0)
        elif ask.game not in self._open and self._reads.take(now):
            self._read(key, ask)

    def _read(self, key: bytes, ask: AskPiece) -> None:
        def then(held: tuple[bytes, float] | None) -> None:
            if held is None:
                self._open.pop(ask.game, None)
            elif ask.game in self._open:
                self._open[ask.game] = held
            self._send(key, ask, *held or (b"", 0))

        self._open[ask.game] = None
        forget_oldest(self._open, keep=limits.OPEN_RECORDS)
        self._context.emit(ReadRecord(ask.game, limits.RECORD_BYTES, then))

    def _send(self, key: bytes, ask: AskPiece, data: bytes, age: float) -> None:
        piece = data[ask.start : ask.start + PIECE_BYTES]
        self._mesh.send([key], Piece(ask.game, ask.start, piece, min(int(age), MAX_COUNT)))
