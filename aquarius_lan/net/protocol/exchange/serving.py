"""Answers other laptops' questions about the records that they may have."""

from __future__ import annotations

from aquarius_lan.bounds import Allowance, forget_oldest
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Held, ReadRecords
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.audience import Audience
from aquarius_lan.net.protocol.exchange.library import Library
from aquarius_lan.net.protocol.exchange.merging import examine
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.messages import MAX_COUNT
from aquarius_lan.net.protocol.record_messages import (
    PAGE_GAMES,
    PIECE_BYTES,
    AskPage,
    AskPiece,
    ListPart,
    Piece,
)


def _per_second(rate: int) -> Allowance:
    return Allowance(rate, rate)


class Serving:
    """Sends each laptop pages of the games that it may have, and pieces of those records."""

    def __init__(self, context: Context, mesh: Mesh, library: Library, audience: Audience) -> None:
        self._context = context
        self._mesh = mesh
        self._library = library
        self._audience = audience
        self._open: dict[tuple[bytes, bytes], tuple[bytes, float] | None] = {}
        """The records in memory with their ages, by game and fingerprint. The value is None while
        one is being read.
        """
        self._sending: dict[bytes, tuple[bytes, bytes]] = {}
        """The record that each laptop is fetching. It stays the same to its last piece, even if we
        complete our own meanwhile.
        """
        self._answers: dict[bytes, Allowance] = {}
        self._all_answers = _per_second(limits.ALL_ANSWERS_PER_SECOND)
        self._reads = _per_second(limits.READS_PER_SECOND)

    def answer(self, key: bytes, ask: AskPage | AskPiece) -> None:
        """Answer within the rate limits.

        An empty piece says that we do not have that record. A game that it may not have gets
        the same answer, so that asking for it tells nothing.
        """
        now, known = self._context.now, self._mesh.remotes
        self._answers = {k: one for k, one in self._answers.items() if k in known}
        self._sending = {k: one for k, one in self._sending.items() if k in known}
        own = self._answers.setdefault(key, _per_second(limits.ANSWERS_PER_SECOND))
        if not (own.take(now) and self._all_answers.take(now)):
            return
        allowed = self._audience.allowed(key)
        if isinstance(ask, AskPage):
            games = allowed.listed[ask.start : ask.start + PAGE_GAMES]
            self._mesh.send([key], ListPart(ask.start, games))
            return
        result = self._library.get(ask.game)
        if result is None or ask.game not in allowed.games:
            self._send(key, ask, b"", 0)
            return
        latest = ask.game, result.fingerprint
        wanted = self._sending.get(key, latest) if ask.start else latest
        self._sending[key] = wanted
        if wanted[0] == ask.game and (held := self._open.get(wanted)):
            self._send(key, ask, *held)
        elif wanted != latest:
            self._send(key, ask, b"", 0)
        elif wanted not in self._open and self._reads.take(now):
            self._read(key, ask, wanted)

    def _read(self, key: bytes, ask: AskPiece, wanted: tuple[bytes, bytes]) -> None:
        def send(data: bytes, age: float) -> None:
            if not 0 < len(data) <= limits.RECORD_BYTES:
                data = b""
                self._open.pop(wanted, None)
            elif wanted in self._open:
                self._open[wanted] = data, age
            self._send(key, ask, data, age)

        def then(held: Held) -> None:
            if len(set(held.records)) > 1:
                self._context.work(
                    lambda: examine(ask.game, held),
                    lambda it: send(it.data if it else b"", held.age),
                )
            else:
                send(held.records[0] if held.records else b"", held.age)

        self._open[wanted] = None
        forget_oldest(self._open, keep=limits.OPEN_RECORDS)
        self._context.emit(ReadRecords(ask.game, then))

    def _send(self, key: bytes, ask: AskPiece, data: bytes, age: float) -> None:
        piece = data[ask.start : ask.start + PIECE_BYTES]
        self._mesh.send([key], Piece(ask.game, ask.start, piece, min(int(age), MAX_COUNT)))
