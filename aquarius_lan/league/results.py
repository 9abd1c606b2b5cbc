"""What one audited record means for the scores, and which of a game's records speaks for it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import force_setattr

from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.log.agreement import Bot, Person
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.fair.names import name_key

if TYPE_CHECKING:
    from aquarius_lan.fair.audit.findings import Report

VOID = (Verdict.CHEAT, Verdict.FORK, Verdict.INVALID)
"""The verdicts after which nobody has won."""
BY_NAME = "name:"
"""Starts the id of a person in a game of version 1, which has no lasting keys."""


class Weight(IntEnum):
    """How much a record proves. Anyone can take things out of a record, but only a signer can put
    things in. So the heavier of two records is the fuller, and no stripped copy outweighs one."""

    INVALID = 0
    INCOMPLETE = 1
    PARTIAL = 2
    VERIFIED = 3
    FORK = 4
    CHEAT = 5


class Participant(Struct, frozen=True, array_like=True, gc=False):
    """Whoever a seat was dealt to. Its result is theirs, so leaving dodges no loss."""

    id: str
    name: str
    bot: bool
    level: str = ""
    stayed: bool = True
    """False if the seat changed hands. Then its win is nobody's."""


@lru_cache(maxsize=256)
def _shared(participant: Participant) -> Participant:
    """The same few people sit in thousands of games, and are held in memory once."""
    return participant


class Result(Struct, frozen=True, array_like=True, gc=False):
    order: tuple[int, bytes, int, bytes]
    """`Charter.order`."""
    table: str
    first_to: int | None
    verdict: Verdict
    entrants: tuple[Participant, ...]
    """In turn order."""
    winners: tuple[str, ...]
    """Seats' names. None have won unless the game counts."""
    reason: Ending | None
    cheats: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        force_setattr(self, "entrants", tuple(map(_shared, self.entrants)))

    @property
    def serial(self) -> int:
        """-1 in version 1."""
        return self.order[0]

    @property
    def night(self) -> bytes:
        """Empty in version 1."""
        return self.order[1]

    @property
    def number(self) -> int:
        return self.order[2]

    @property
    def game(self) -> bytes:
        return self.order[3]

    @property
    def weight(self) -> Weight:
        return Weight[self.verdict.name]

    @property
    def conclusive(self) -> bool:
        """Whether it proves that the game is over, one way or another."""
        return self.weight >= Weight.PARTIAL

    @property
    def counts(self) -> bool:
        return bool(self.winners)

    def won(self, entrant: Participant) -> bool:
        return entrant.stayed and entrant.name in self.winners


def judge(record: Record) -> Result:
    """A record's result, by the same whole audit that `verify` makes."""
    from aquarius_lan.fair.audit.auditor import audit  # A full cache does without the auditor.

    return result_of(record.charter, audit([record]))


def result_of(charter: Charter, report: Report) -> Result:
    """`report` is the audit of one record of this charter's game, alone."""
    body, seats = charter.body, len(report.players)
    changes = report.holdings[seats:]
    entrants = [_entrant(dealt, changes) for dealt in report.holdings[:seats]]
    stands = report.verdict in (Verdict.VERIFIED, Verdict.PARTIAL)
    cheats = (f.player for f in report.findings if f.player and isinstance(f.code, Offence))
    return Result(
        charter.order,
        body.table,
        body.agreement.first_to if body.agreement else None,
        report.verdict,
        tuple(entrants or (_named(seat.name, seat.bot) for seat in body.seats)),
        report.winners if stands and report.reason is not Ending.ABANDONED else (),
        report.reason,
        tuple(dict.fromkeys(cheats)),
    )


def fuller(one: Result, other: Result | None) -> Result:
    """Of two records of one game. The choice does not depend on which came first."""
    if other is None:
        return one
    return max(one, other, key=lambda r: (r.weight, r.winners, r.cheats, r.reason or ""))


def in_order(results: Iterable[Result]) -> list[Result]:
    """Each game once, by its fullest record, oldest first."""
    best: dict[bytes, Result] = {}
    for result in results:
        best[result.game] = fuller(result, best.get(result.game))
    return sorted(best.values(), key=lambda result: result.order)


def _entrant(dealt: Holding, changes: Sequence[Holding]) -> Participant:
    name, holder = dealt.player, dealt.holder
    stayed = all(_who(later) == _who(dealt) for later in changes if later.seat == dealt.seat)
    if isinstance(holder, Person):
        return Participant(holder.key.hex(), name, False, stayed=stayed)
    if isinstance(holder, Bot):
        return Participant(f"bot:{holder.level}:{name_key(name)}", name, True, holder.level, stayed)
    return _named(name, dealt.name is None)


def _named(name: str, bot: bool) -> Participant:
    return Participant(("bot::" if bot else BY_NAME) + name_key(name), name, bot)


def _who(holding: Holding) -> bytes | None:
    return holding.holder.key if isinstance(holding.holder, Person) else None
