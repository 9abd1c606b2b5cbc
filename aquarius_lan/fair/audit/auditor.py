"""The audit: replay a game's records, open every card, and say who, if anyone, cheated.

A fault in the file itself makes it INVALID and names nobody, since anyone can edit a file. Only
bytes that a player signed can convict them.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.trace import Trace
from aquarius_lan.fair.audit import evidence
from aquarius_lan.fair.audit.findings import (
    Checked,
    Finding,
    PeerReport,
    Report,
    about_entry,
    about_refused,
    turn_of,
)
from aquarius_lan.fair.audit.reveal import Reveal, examine
from aquarius_lan.fair.codes import FileFault, Invalid, Offence, Remark, Stale, Verdict
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import Rival
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.record import Record, read, start_of
from aquarius_lan.fair.log.roster import Laptop
from aquarius_lan.fair.log.statements import Head, Seed, Vote

Progress = Callable[[float], None]
"""Is told how much of the work is done, from 0 to 1."""

_OWED = (Remark.SEED_MISSING, Remark.END_UNSIGNED)


def audit_files(
    files: Iterable[bytes], expect: str | None = None, progress: Progress | None = None
) -> Report:
    """Audit records as bytes. Raises a `Refusal` for what is no record that this program reads."""
    try:
        records = [read(data) for data in files]
    except Refusal as refusal:
        if refusal.code not in (FileFault.DAMAGED, FileFault.CUT_SHORT):
            raise
        return _flawed(refusal)
    return audit(records, expect, progress)


def audit(
    records: Sequence[Record],
    expect: str | None = None,
    progress: Progress | None = None,
    checked: Iterable[Match] = (),
) -> Report:
    """Audit one or more laptops' records of one game together.

    `expect` is a game id in hex, or its start. `checked` are states that this peer has verified
    already, whose proofs are not gone through again.
    """
    game = records[0].charter.game_id.hex()
    try:
        for other in (record.charter.game_id.hex() for record in records):
            if other != game:
                raise Refusal(FileFault.DIFFERENT_GAMES, game=game, other=other)
        if expect and not game.startswith(expect.lower()):
            raise Refusal(FileFault.OTHER_GAME, expected=expect, game=game)
        return _Audit(records, progress, checked).run()
    except Refusal as refusal:
        return replace(_flawed(refusal), game=game)


def _flawed(refusal: Refusal) -> Report:
    details = refusal.details.copy()
    finding = Finding(FileFault(refusal.code), entry=details.pop("entry", None), details=details)
    verdict = Verdict.INCOMPLETE if refusal.code is FileFault.CUT_SHORT else Verdict.INVALID
    return Report(verdict, (finding,))


class _Audit:
    def __init__(
        self, records: Sequence[Record], progress: Progress | None, checked: Iterable[Match]
    ) -> None:
        self._records = records
        self._charter = records[0].charter
        self._known = {state.hash: state for state in checked}
        self._findings: list[Finding] = []
        rivals = [item for r in records for item in r.evidence if isinstance(item, Rival)]
        self._sources: list[Record | Rival] = [*records, *rivals]
        self._heads: list[tuple[Laptop, Head]] = []
        self._votes: list[tuple[Laptop, Vote]] = []
        self._progress = progress
        commits = [commit for record in records for commit in record.commits]
        self._work = sum(2 + len(commit.entry.data) // 200 for commit in commits) + 1
        self._done = 0

    def run(self) -> Report:
        logs = [self._replay(record) for record in self._records]
        states = max(logs, key=lambda log: evidence.rank(log, self._signed))
        self._compare(states)
        last, end = states[-1], states[-1].end
        seeds = [s for r in self._records for s in r.seeds if end and s.end == end.hash]
        reveal = examine(states, seeds, self._step) if end else Reveal()
        self._findings += reveal.findings
        body = self._charter.body
        peers = tuple(self._peer(states, seeds, reveal, j) for j in range(body.n))
        gaps = self._gaps(states, peers, reveal) if end else self._unfinished(states)
        self._findings += gaps
        owing = {
            gap.signer.key: gap.signer.name for gap in gaps if gap.code in _OWED and gap.signer
        }
        if end and not evidence.end_counts(states, self._signed):
            details = {
                "signed": evidence.end_votes(states, self._signed),
                "needed": body.quorum,
            }
            self._findings.append(Finding(Remark.END_UNSETTLED, details=details))
        ended = [record for record, log in zip(self._records, logs, strict=True) if log[-1].end]
        if not any(record.closed for record in ended or self._records):
            self._findings.append(Finding(FileFault.CUT_SHORT))
        self._step(self._work)
        findings = _tidied(_with_turn(found, states) for found in self._findings)
        return Report(
            _verdict({finding.code for finding in findings}),
            findings,
            self._charter.game_id.hex(),
            body.table,
            last.players or tuple(seat.name for seat in body.seats),
            end.winners if end else (),
            end.reason if end else None,
            _checked(states, reveal),
            peers,
            _trace(last, reveal),
            last.game,
            body.agreement,
            last.holdings,
            {len(s.engine.history): s.moved_by for s in states if s.moved_by},
            tuple(owing.values()),
            self._settled_winners(states, set(owing), reveal),
            resigned=_resigned(states),
        )

    def _replay(self, record: Record) -> list[Match]:
        """One record's states, with all in it that can be judged without the others."""
        states = [start_of(record)]
        previous = record.charter.game_id
        for index, commit in enumerate(record.commits, 1):
            if commit.index != index or commit.entry.previous != previous:
                raise Refusal(FileFault.BROKEN_LOG, entry=index)
            if not commit.valid(states[-1].roster):
                raise Refusal(FileFault.BROKEN_LOG, entry=index)
            previous = commit.entry.hash
            if len(states) == index:  # Nothing follows from an invalid entry.
                states += self._after(states[-1], commit.entry)
        if not all(head.valid(evidence.signers_at(states, head.index)) for head in record.heads):
            raise Refusal(FileFault.FORGED_STATEMENT)
        if not all(seed.valid(states[-1].roster) for seed in record.seeds):
            raise Refusal(FileFault.FORGED_STATEMENT)
        self._collect(states, record)
        for item in dict.fromkeys(record.evidence):
            shown = evidence.weigh(item, states)
            if not shown:
                raise Refusal(FileFault.FALSE_EVIDENCE)
            if isinstance(item, Rival):
                self._collect(states, item)
            else:
                self._findings += shown
        return states

    def _after(self, before: Match, entry: Entry) -> list[Match]:
        """The next state, or none if the entry convicts its author."""
        try:
            state = self._known.get(entry.hash) or before.after(entry)
        except Stale as stale:
            raise Refusal(FileFault.BROKEN_LOG, entry=before.index + 1) from stale
        except Invalid as invalid:
            self._findings.append(about_refused(before, entry, invalid))
            return []
        self._known[entry.hash] = state
        self._step(1 + len(entry.data) // 200)
        return [state]

    def _collect(self, states: Sequence[Match], source: Record | Rival) -> None:
        votes = [vote for commit in source.commits for vote in commit.votes]
        self._votes += evidence.attributed(states, votes)
        self._heads += evidence.attributed(states, source.heads)

    @property
    def _signed(self) -> list[Head]:
        return [head for _, head in self._heads]

    def _committed(self, states: Sequence[Match]) -> list[tuple[int, Entry]]:
        judged = [(state.index, state.entry) for state in states if state.entry]
        return judged + [(c.index, c.entry) for source in self._sources for c in source.commits]

    def _compare(self, states: Sequence[Match]) -> None:
        """Hold all that anyone signed, in any record or rival branch, against each other."""
        self._findings += evidence.double_votes(self._votes)
        committed = self._committed(states)
        self._findings += evidence.contradictions(self._charter.body, committed, self._heads)

    def _peer(
        self, states: Sequence[Match], seeds: Sequence[Seed], reveal: Reveal, peer: int
    ) -> PeerReport:
        last, member = states[-1], self._charter.body.members[peer]
        laptop = last.roster.laptops[peer]
        return PeerReport(
            tuple(s.name for s in member.seats) if laptop.key == member.key else (laptop.name,),
            last.pledges[peer].seed.hex() if peer < len(last.pledges) else None,
            min((seed.seed.hex() for seed in seeds if seed.peer == peer), default=None),
            peer in reveal.seeds,
            peer in evidence.signed_end(states, self._signed),
        )

    def _settled_winners(
        self, states: Sequence[Match], owing: set[bytes], reveal: Reveal
    ) -> tuple[str, ...]:
        """`owing` has the keys of the laptops whose signature or seed is missing."""
        last, body = states[-1], self._charter.body
        heads = [head for head in self._signed if head.peer < body.n]
        if last.end is None or not evidence.end_counts(states, heads):
            return ()
        # An end that a quorum signed gives way only to a history that a quorum signed too.
        settled = evidence.end_votes(states, heads) >= body.quorum
        fork = evidence.first_fork(self._committed(states), heads, body.quorum if settled else 0)
        if fork is not None and fork <= last.end.index:
            return ()
        cheats = [found.signer for found in self._findings if found.accuses and found.signer]
        barred = {key for laptop in cheats for key in (laptop.key, laptop.owner)}
        unchecked = set()
        if body.FORMAT.seeds_kept:
            barred |= owing
            # Or a laptop could pass falsely, hand the seat on, and keep its seed back.
            if reveal.faces is None:
                laptops = last.roster.laptops
                unchecked = {one.seat for one in last.holdings if laptops[one.peer].key in owing}
        return tuple(
            one.player
            for one in last.holders
            if one.player in last.end.winners
            and one.seat not in unchecked
            and last.roster.laptops[one.peer].key not in barred
            and not (isinstance(one.holder, Person) and one.holder.key in barred)
        )

    def _gaps(
        self, states: Sequence[Match], peers: Sequence[PeerReport], reveal: Reveal
    ) -> list[Finding]:
        last, signed = states[-1], evidence.signed_end(states, self._signed)
        playing = {one.peer for one in last.holders if one.seat not in last.presence.resigned}
        gaps = [
            Finding(Remark.END_UNSIGNED, last.name_of(number), signer=last.roster.laptops[number])
            for number in sorted(playing - signed)
            if last.roster.is_annex(number)
        ]
        for peer, (report, laptop) in enumerate(zip(peers, last.roster.laptops, strict=False)):
            lacks = {
                Remark.SEED_MISSING: not report.seed,
                Remark.END_UNSIGNED: not report.signed_end,
            }
            if peer in last.presence.gone:
                lacks = {Remark.LEFT_EARLY: True}
            gaps += [Finding(code, laptop.name, signer=laptop) for code in lacks if lacks[code]]
        if reveal.faces is None:
            details = {"seeds": len(reveal.seeds), "needed": self._charter.body.majority}
            gaps.append(Finding(Remark.TOO_FEW_SEEDS, details=details))
        return gaps

    def _unfinished(self, states: Sequence[Match]) -> list[Finding]:
        claims = [
            about_entry(states[state.index - 1], state.entry.author, Remark.CLAIMED)
            for state in states
            if state.entry and state.entry.kind is Kind.CLAIM
        ]
        return [Finding(Remark.NO_END), *claims]

    def _step(self, work: int = 1) -> None:
        self._done = min(self._done + work, self._work)
        if self._progress:
            self._progress(self._done / self._work)


def _with_turn(found: Finding, states: Sequence[Match]) -> Finding:
    """Votes and heads name only an index. Its turn is the one that the log was at just then."""
    if found.code not in (Offence.TWO_VOTES, Offence.TWO_HISTORIES) or not found.entry:
        return found
    return replace(found, turn=turn_of(states[min(found.entry, len(states)) - 1]))


def _resigned(states: Sequence[Match]) -> dict[str, int]:
    return {
        before.holders[seat].name or before.players[seat]: len(before.game.history)
        for before, after in pairwise(states)
        if before.game and not before.end
        for seat in sorted(after.presence.resigned - before.presence.resigned)
    }


def _tidied(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each once, the offences first, in an order that does not depend on whose record this is."""
    unique = {(f.entry or 0, f.code, f.player or ""): f for f in findings}
    order = sorted(unique, key=lambda key: (not isinstance(key[1], Offence), key))
    return tuple(unique[key] for key in order)


def _verdict(codes: set[Offence | Remark | FileFault]) -> Verdict:
    if any(isinstance(code, Offence) for code in codes):
        return Verdict.CHEAT
    if Remark.FORKED in codes:
        return Verdict.FORK
    if codes & {Remark.NO_END, Remark.END_UNSETTLED, FileFault.CUT_SHORT}:
        return Verdict.INCOMPLETE
    if codes & {Remark.TOO_FEW_SEEDS, *_OWED}:
        return Verdict.PARTIAL
    return Verdict.VERIFIED


def _checked(states: Sequence[Match], reveal: Reveal) -> Checked:
    kinds = [state.entry.kind for state in states if state.entry]
    return Checked(
        entries=len(kinds),
        moves=kinds.count(Kind.PLAY),
        shuffles=kinds.count(Kind.MIX),
        shuffles_redone=reveal.shuffles,
        seeds=len(reveal.seeds),
        goals=len(states[-1].players) if reveal.faces else 0,
        passes=reveal.passes,
        declines=reveal.declines,
    )


def _trace(last: Match, reveal: Reveal) -> Trace | None:
    if reveal.faces is None or last.game is None or not (last.game.table or last.game.history):
        return None
    return Trace.of(last.game, last.players, reveal.faces)
