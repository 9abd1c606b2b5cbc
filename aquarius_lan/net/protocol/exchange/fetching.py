"""Goes through one laptop's list of games at a time, and fetches the records that we lack.

We ask the next question only once the last one is answered or overdue. The exchange therefore
cannot fill a link, however slow that link is.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from aquarius_lan.bounds import Allowance
from aquarius_lan.league.night import REST_SECONDS
from aquarius_lan.league.results import Result
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import KeepRecord
from aquarius_lan.net.protocol.exchange import admission, limits
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.record_messages import (
    PAGE_GAMES,
    PIECE_BYTES,
    AskPage,
    AskPiece,
    Listed,
    ListPart,
    Piece,
)


@dataclass
class _Turn:
    """How far we have come with the one laptop that we are fetching from."""

    key: bytes
    digest: bytes
    began: float
    next_page: int | None = 0
    games: deque[Listed] = field(default_factory=deque)
    data: bytearray = field(default_factory=bytearray)
    """The pieces that have arrived so far of the first record in `games`."""
    asked: AskPage | AskPiece | None = None
    asked_at: float = 0.0
    tries: int = 0
    whole: bool = True
    """False once we have put off or missed a game, so that this list must be gone through again."""


class Fetching:
    """Gives each laptop whose digest differs from ours a turn, and audits what it sends."""

    def __init__(self, context: Context, mesh: Mesh, table: str) -> None:
        self._context = context
        self._mesh = mesh
        self._table = table
        self._digests: dict[bytes, bytes] = {}
        """The digest of each laptop that waits for a turn, in the order in which they will get one.
        """
        self._done: dict[bytes, bytes] = {}
        self._bad: Counter[bytes] = Counter()
        self._turn: _Turn | None = None
        self._auditing = False
        self._records = self._bytes = 0
        self._questions = Allowance(limits.PIECES_PER_SECOND, limits.PIECES_PER_SECOND)

    def on_holds(self, key: bytes, digest: bytes) -> None:
        for gone in self._done.keys() - self._mesh.remotes.keys():
            del self._done[gone]
        self._digests = {k: d for k, d in self._digests.items() if k in self._mesh.remotes}
        if self._done.get(key) != digest and self._bad[key] < limits.BAD_RECORDS:
            self._digests[key] = digest

    def on_page(self, key: bytes, page: ListPart) -> None:
        if turn := self._answered(key, AskPage(page.start)):
            turn.games.extend(page.games)
            end = page.start + PAGE_GAMES
            more = len(page.games) == PAGE_GAMES and end < limits.LISTED_GAMES
            turn.next_page = end if more else None

    def on_piece(self, key: bytes, piece: Piece) -> None:
        turn = self._answered(key, AskPiece(piece.game, piece.start))
        if turn is None:
            return
        turn.data += piece.data
        self._bytes += len(piece.data)
        if len(piece.data) == PIECE_BYTES and len(turn.data) <= limits.RECORD_BYTES:
            return
        data, turn.data = bytes(turn.data), bytearray()
        turn.games.popleft()
        if len(data) > limits.RECORD_BYTES:
            self._bad[key] += 1
        elif data:
            self._audit(key, piece, data)
        else:
            turn.whole = False

    def step(self, own: bytes, free: Collection[bytes], later: Callable[[bytes], bool]) -> None:
        """Ask the next question, or repeat one that is overdue.

        `own` is our digest, and `free` lists the laptops whose links have room. `later` returns
        True for a game that need not be fetched now, because we will soon have our own result for
        it.
        """
        spent = self._records >= limits.RECORDS_PER_RUN or self._bytes >= limits.BYTES_PER_RUN
        if self._auditing or spent:
            return
        now, turn = self._context.now, self._turn
        if turn and (
            turn.digest == own
            or now - turn.began > limits.TURN_SECONDS
            or self._bad[turn.key] >= limits.BAD_RECORDS
            or turn.key not in free
        ):
            turn = self._turn = None
        if turn is None:
            key = next(
                (k for k, digest in self._digests.items() if k in free and digest != own), b""
            )
            if not key:
                return
            turn = self._turn = _Turn(key, self._digests.pop(key), now)
        if turn.asked is None:
            self._ask(turn, self._next_question(turn, later))
        elif now - turn.asked_at > self._mesh.waits_for(turn.key).retry * 2**turn.tries:
            self._ask(turn, turn.asked if turn.tries < limits.TRIES else None)

    def _next_question(
        self, turn: _Turn, later: Callable[[bytes], bool]
    ) -> AskPage | AskPiece | None:
        while turn.games:
            game, weight = turn.games[0]
            if admission.adds_to(self._context.scorebook.results.get(game), weight):
                if not later(game):
                    return AskPiece(game, len(turn.data))
                turn.whole = False
            turn.games.popleft()
            turn.data.clear()
        if turn.next_page is not None:
            return AskPage(turn.next_page)
        if turn.whole:
            self._done[turn.key] = turn.digest
            if self._digests.get(turn.key) == turn.digest:
                del self._digests[turn.key]
        return None

    def _ask(self, turn: _Turn, question: AskPage | AskPiece | None) -> None:
        """Send the question, or end the turn if there is none.

        A laptop that we have not finished with gets another turn when it next sends its digest.
        """
        if question is None:
            self._turn = None
        elif self._questions.take(self._context.now):
            turn.asked, turn.asked_at, turn.tries = question, self._context.now, turn.tries + 1
            self._mesh.send([turn.key], question)

    def _answered(self, key: bytes, question: AskPage | AskPiece) -> _Turn | None:
        turn = self._turn
        if turn is None or (turn.key, turn.asked) != (key, question):
            return None
        turn.asked, turn.tries = None, 0
        return turn

    def _audit(self, key: bytes, last: Piece, data: bytes) -> None:
        book = self._context.scorebook

        def examined(found: tuple[bytes, Result] | None) -> None:
            if found is None:
                self._bad[key] += 1
            elif admission.adds_to(held := book.results.get(last.game), found[1].weight):
                checked, result = found
                self._context.emit(
                    KeepRecord(
                        checked, result, last.age, lambda kept: stored(result, kept, held is None)
                    )
                )
                return
            self._auditing = False

        def stored(result: Result, kept: bool, new: bool) -> None:
            self._auditing = False
            if kept:
                book.add([result], [result.game] if new and last.age > REST_SECONDS else [])

        self._auditing = True
        self._records += 1
        self._context.work(lambda: admission.examine(data, last.game, self._table), examined)
