"""Goes through one laptop's list of games at a time, and fetches the records that are new to us.

We ask the next question only once the last one is answered or overdue. The exchange therefore
cannot fill a link, however slow that link is.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from aquarius_lan.bounds import Allowance
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.audience import Audience
from aquarius_lan.net.protocol.exchange.intake import Arrival, Fate, Intake
from aquarius_lan.net.protocol.exchange.library import Library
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
    edition: int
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
    """Gives each laptop whose digest differs from ours a turn, and passes on what it sends."""

    def __init__(
        self, context: Context, mesh: Mesh, library: Library, audience: Audience, intake: Intake
    ) -> None:
        self._context = context
        self._mesh = mesh
        self._library = library
        self._audience = audience
        self._intake = intake
        self._digests: dict[bytes, bytes] = {}
        """The digest of each laptop that waits for a turn, in the order in which they will get one.
        """
        self._done: dict[bytes, tuple[bytes, int]] = {}
        """Each laptop's digest, and our library's edition when we began its list for the last time.
        """
        self._seen: set[tuple[bytes, Listed]] = set()
        """The records that each laptop has sent, so that one which adds nothing is fetched once."""
        self._bad: Counter[bytes] = Counter()
        self._trials: Counter[bytes] = Counter()
        self._turn: _Turn | None = None
        self._records = self._bytes = 0
        self._questions = Allowance(limits.PIECES_PER_SECOND, limits.PIECES_PER_SECOND)

    def on_holds(self, key: bytes, digest: bytes) -> None:
        for gone in self._done.keys() - self._mesh.remotes.keys():
            del self._done[gone]
        self._digests = {k: d for k, d in self._digests.items() if k in self._mesh.remotes}
        news = self._done.get(key) != (digest, self._library.edition)
        if news and self._bad[key] < limits.BAD_RECORDS:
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
        listed = turn.games.popleft()
        if len(data) > limits.RECORD_BYTES:
            self._bad[key] += 1
        elif data:
            self._hand_in(
                turn, listed, Arrival(piece.game, data, piece.age, self._audience.keys(key))
            )
        else:
            turn.whole = False

    def step(self, free: Collection[bytes], later: Callable[[bytes], bool]) -> None:
        """Ask the next question, or repeat one that is overdue.

        `free` lists the laptops whose links have room. `later` returns True for a game that need
        not be fetched now, because we will soon have our own result for it.
        """
        spent = self._records >= limits.RECORDS_PER_RUN or self._bytes >= limits.BYTES_PER_RUN
        if self._intake.busy or spent:
            return
        now, turn = self._context.now, self._turn
        if turn and (
            turn.digest == self._own(turn.key)
            or now - turn.began > limits.TURN_SECONDS
            or self._bad[turn.key] >= limits.BAD_RECORDS
            or turn.key not in free
        ):
            turn = self._turn = None
        if turn is None:
            waiting = (k for k in self._digests if k in free and self._digests[k] != self._own(k))
            key = next(waiting, b"")
            if not key:
                return
            turn = self._turn = _Turn(key, self._digests.pop(key), self._library.edition, now)
        if turn.asked is None:
            self._ask(turn, self._next_question(turn, later))
        elif now - turn.asked_at > self._mesh.waits_for(turn.key).retry * 2**turn.tries:
            self._ask(turn, turn.asked if turn.tries < limits.TRIES else None)

    def _next_question(
        self, turn: _Turn, later: Callable[[bytes], bool]
    ) -> AskPage | AskPiece | None:
        keys, allowed = self._audience.keys(turn.key), self._audience.allowed(turn.key)
        while turn.games:
            game, fingerprint = listed = turn.games[0]
            new = (turn.key, listed) not in self._seen
            wanted = self._intake.wants(game, fingerprint, keys, game in allowed.games) or (
                self._trials[turn.key] < limits.TRIAL_RECORDS
                and self._intake.would_try(game, fingerprint, keys)
            )
            if new and wanted:
                if not later(game):
                    return AskPiece(game, len(turn.data))
                turn.whole = False
            turn.games.popleft()
            turn.data.clear()
        if turn.next_page is not None:
            return AskPage(turn.next_page)
        if turn.whole:
            self._done[turn.key] = turn.digest, turn.edition
            if turn.edition != self._library.edition:
                # What we have fetched may give a place to a game that we passed over.
                self._digests.setdefault(turn.key, turn.digest)
            elif self._digests.get(turn.key) == turn.digest:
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

    def _own(self, key: bytes) -> bytes:
        return self._audience.allowed(key).digest

    def _hand_in(self, turn: _Turn, listed: Listed, arrival: Arrival) -> None:
        def then(fate: Fate) -> None:
            if fate is Fate.BAD:
                self._bad[turn.key] += 1
            elif fate is Fate.TRY_AGAIN:
                turn.whole = False
            elif fate is Fate.DONE:
                self._seen.add((turn.key, listed))

        self._records += 1
        self._trials[turn.key] += self._intake.would_try(*listed, arrival.keys)
        self._intake.take(arrival, then)
