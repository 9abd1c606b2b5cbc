"""What one audited record means for the scores, and which of a game's records speaks for it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.agreement import Agreement, Bot, Delegate, Person
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.fair.log.turn_order import as_chartered
from aquarius_lan.fair.names import likeness
from aquarius_lan.fair.wire import digest, encode

if TYPE_CHECKING:
    from aquarius_lan.fair.audit.findings import Convict, Report

VOID = (Verdict.CHEAT, Verdict.FORK, Verdict.INVALID)
"""The verdicts after which the log's end does not say by itself who has won."""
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
    excused: bool = False
    """Whether the game is neither a win nor a loss for them, as for a guest who was removed."""


class Alias(NamedTuple):
    """A charter's `Same`, whose signatures have been checked."""

    key: bytes
    other: bytes
    witness: bytes


@lru_cache(maxsize=1024)
def _shared(value: Hashable) -> Hashable:
    """The same few people sit in thousands of games, and are held in memory once."""
    return value


class Result(Struct, frozen=True, array_like=True, gc=False):
    order: tuple[int, bytes, int, bytes]
    """`Charter.order`."""
    table: str
    version: int
    entrants: tuple[Participant, ...]
    """In turn order."""
    people: tuple[bytes, ...] = ()
    """The lasting keys that were dealt in."""
    owners: tuple[bytes, ...] = ()
    """The lasting keys of those who ran the charter's laptops, whether or not they played."""
    group: bytes | None = None
    """The id that the charter claims. `Scorebook.group_of` says where the game belongs."""
    after: tuple[bytes, ...] = ()
    earlier: tuple[bytes, ...] = ()
    same: tuple[Alias, ...] = ()
    delegates: tuple[tuple[bytes, bytes], ...] = ()
    """Each key that was not at its laptop, with the signature that let the laptop seat it."""
    first_to: int | None = None
    match: bool = False
    rules: bytes = b""
    """A hash of the rules, which shows when they change."""
    verdict: Verdict = Verdict.INCOMPLETE
    winners: tuple[str, ...] = ()
    """The names of the seats whose win stands."""
    reason: Ending | None = None
    convicts: tuple[Participant, ...] = ()
    """The owners of the laptops that cheated. They need not have had a seat."""
    fingerprint: bytes = b""
    """Differs between two records of a game if one shows more, and is then higher for that one.

    It is empty before the audit.
    """
    heirs: tuple[bytes, ...] = ()
    """The lasting keys of those who took over a seat during the game."""
    missing: tuple[str, ...] = ()
    """The laptops, by name, that have not confirmed the game."""

    def __post_init__(self) -> None:
        force_setattr(self, "entrants", tuple(map(_shared, self.entrants)))
        for field in "table", "people", "owners", "group", "rules":
            force_setattr(self, field, _shared(getattr(self, field)))

    @property
    def game(self) -> bytes:
        return self.order[3]

    @property
    def keys(self) -> frozenset[bytes]:
        """The lasting keys of all who took part: the players, and the owners who sat out."""
        return frozenset(self.people + self.owners)

    @property
    def weight(self) -> Weight:
        return Weight[self.verdict.name]

    @property
    def conclusive(self) -> bool:
        """Whether it proves that the game is over, one way or another."""
        return self.verdict not in (Verdict.INVALID, Verdict.INCOMPLETE)

    @property
    def walked_out(self) -> bool:
        """Whether the game was given up after its deal, with no end that its laptops settled."""
        return self.verdict is Verdict.INCOMPLETE and bool(self.fingerprint)

    @property
    def cheats(self) -> tuple[str, ...]:
        return tuple(one.name for one in self.convicts)

    @property
    def scored(self) -> tuple[Participant, ...]:
        """Those for whom this is a game played. With no winner, that is only the convicts."""
        players = [one for one in self.entrants if self.winners and not one.excused]
        convicts = [one for one in self.convicts if not one.bot]
        return tuple({one.id: one for one in players + convicts}.values())

    @property
    def counts(self) -> bool:
        return bool(self.scored)

    def won(self, entrant: Participant) -> bool:
        return entrant.stayed and not self.lost(entrant)

    def lost(self, entrant: Participant) -> bool:
        return entrant.name not in self.winners or entrant in self.convicts


def judge(record: Record) -> Result:
    """A record's result, by the same whole audit that `verify` makes."""
    from aquarius_lan.fair.audit.auditor import audit  # A full cache does without the auditor.

    return result_of(record.charter, audit([record]))


def rules_id(rules: RuleSet) -> bytes:
    return digest("rules", encode(rules))[:8]


def unaudited(charter: Charter) -> Result:
    """What the charter alone says, which is enough to tell the game's group and its night."""
    body, agreed = charter.body, charter.body.agreement
    try:
        body.check()
    except Refusal:
        # Its lists need not even be of the right lengths, so nothing more can be taken from it.
        seats = tuple(_named(seat.name, seat.bot) for seat in body.seats)
        return Result(charter.order, body.table, body.FORMAT.number, seats, verdict=Verdict.INVALID)
    people = [one for one in agreed.holders if isinstance(one, Person)] if agreed else []
    result = Result(
        charter.order,
        body.table,
        body.FORMAT.number,
        tuple(_entrant(dealt, ()) for dealt in as_chartered(body)),
        tuple(sorted(one.key for one in people)),
        tuple(sorted({key for peer in range(body.n) if (key := body.owner_of(peer).key)})),
        body.group,
        delegates=tuple((one.key, one.signature) for one in people if isinstance(one, Delegate)),
        first_to=agreed.first_to if agreed else None,
        rules=rules_id(body.rules),
    )
    if not isinstance(agreed, Agreement):
        return result
    same = tuple(Alias(one.key, one.other, one.witness) for one in agreed.same)
    return replace(
        result, after=agreed.after, earlier=agreed.earlier, same=same, match=agreed.match
    )


def result_of(charter: Charter, report: Report) -> Result:
    """`report` is the audit of one record of this charter's game, alone."""
    result, seats = unaudited(charter), len(report.players)
    stands = report.verdict not in (Verdict.INVALID, Verdict.INCOMPLETE)
    winners = report.settled_winners if stands and report.reason is not Ending.ABANDONED else ()
    unsettled = set(report.winners) - set(winners)
    dealt = (_entrant(one, report.holdings[seats:]) for one in report.holdings[:seats])
    entrants = tuple(replace(one, excused=True) if one.name in unsettled else one for one in dealt)
    entrants = entrants or result.entrants
    return replace(
        result,
        entrants=entrants,
        verdict=report.verdict,
        winners=winners,
        reason=report.reason,
        convicts=tuple(_convict(one, entrants) for one in report.convicted),
        fingerprint=_fingerprint(report),
        heirs=tuple(key for one in report.holdings[seats:] if (key := _who(one))),
        missing=report.missing,
    )


def _convict(convict: Convict, entrants: Sequence[Participant]) -> Participant:
    """A laptop that is nobody's is named, like a bot, but no row takes its loss."""
    if convict.key is not None:
        return Participant(convict.key.hex(), convict.name, False)
    by_name = _named(convict.name, False)
    seated = any(one.id == by_name.id for one in entrants)
    return by_name if seated else _named(convict.name, True)


def _fingerprint(report: Report) -> bytes:
    peers = [(peer.seed, peer.signed_end) for peer in report.peers]
    findings = sorted({(found.code, found.player or "") for found in report.findings})
    shown = report.verdict, report.checked.entries, report.settled_winners, peers, findings
    signed = sum(bool(peer.seed) + peer.signed_end for peer in report.peers)
    proven = signed + sum(found.accuses for found in report.findings) + report.checked.entries
    return proven.to_bytes(4) + digest("fingerprint", encode(shown))[:12]


def fuller(one: Result, other: Result | None) -> Result:
    """Of two records of one game. The choice does not depend on which came first."""
    if other is None:
        return one
    return max(
        one,
        other,
        key=lambda r: (bool(r.fingerprint), r.weight, len(r.convicts), r.fingerprint, r.winners),
    )


def has_stayed(dealt: Holding, changes: Sequence[Holding]) -> bool:
    """Whether a seat has been with its first holder throughout, so that its win can be theirs."""
    return all(_who(one) == _who(dealt) for one in changes if one.seat == dealt.seat)


def _entrant(dealt: Holding, changes: Sequence[Holding]) -> Participant:
    name, holder = dealt.player, dealt.holder
    later = [one for one in changes if one.seat == dealt.seat]
    stayed = has_stayed(dealt, changes)
    if isinstance(holder, Person):
        removed = next((one.removed for one in later if _who(one) != holder.key), False)
        return Participant(holder.key.hex(), name, False, stayed=stayed, excused=removed)
    if isinstance(holder, Bot):
        return Participant(f"bot:{holder.level}:{likeness(name)}", name, True, holder.level, stayed)
    return _named(name, dealt.name is None)


def _named(name: str, bot: bool) -> Participant:
    return Participant(("bot::" if bot else BY_NAME) + likeness(name), name, bot)


def _who(holding: Holding) -> bytes | None:
    return holding.holder.key if isinstance(holding.holder, Person) else None
