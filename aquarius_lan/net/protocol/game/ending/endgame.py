"""The end of a game: the peers reveal their seeds, and this laptop audits and publishes the record.

A peer's seed gives away all its secrets. So it is revealed only once the end is settled, and never
in a game that this laptop gave up by itself.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.statements import Seed
from aquarius_lan.league.results import Result, result_of
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol.context import Gauge
from aquarius_lan.net.protocol.effects import Publish
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.accusations import Accusations
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.game.phase import Phase
from aquarius_lan.net.protocol.late_verdicts import tell_of_change
from aquarius_lan.net.protocol.messages import GameProgress, Seeds

_ID_BYTES = 8


class Endgame:
    """Takes a game from its last entry to its verdict, and is therefore what knows its phase."""

    def __init__(
        self,
        channel: GameChannel,
        ledger: Ledger,
        settling: Settling,
        accusations: Accusations,
        saved: Sequence[Seed],
    ) -> None:
        self._channel = channel
        self._ledger = ledger
        self._settling = settling
        self._accusations = accusations
        self._seeds = list(saved)
        self._settled_at: float | None = None
        self._outage_at = -math.inf
        self._given_up = False
        self._audit_gauge: Gauge | None = None
        self.report: Report | None = None
        self._judged_at = 0.0
        self._retries = channel.context.retries()
        self._audited: tuple[int, int, int] | None = None
        self._heads_saved_at = 0

    @property
    def phase(self) -> Phase:
        if self._given_up:
            return Phase.GIVING_UP if self.report is None else Phase.GIVEN_UP
        if self.report is not None:
            return Phase.JUDGED
        if self._accusations.halted:
            return Phase.HALTED
        if self._settled_at is not None:
            return Phase.REVEAL
        return Phase.PLAY if self._ledger.state.begun else Phase.SET_UP

    @property
    def progress(self) -> float | None:
        """How far the audit has come, from 0 to 1. It is None while no audit runs."""
        return None if self._audit_gauge is None else self._audit_gauge.value

    @property
    def seed_ids(self) -> tuple[bytes, ...]:
        return tuple(seed.signature[:_ID_BYTES] for seed in self._seeds)

    def holdouts(self) -> list[int]:
        """Return the peers whose seeds we are waiting for, and the annexes whose heads we are.

        A peer that is gone for good is left out, and so is an annex that has no seat in play.
        """
        state = self._ledger.state
        spared = {seed.peer for seed in self._seeds} | state.presence.gone
        playing = {one.peer for one in state.holders if one.seat not in state.presence.resigned}
        unsigned = playing - self._settling.signatories(state.end.index if state.end else 0)
        peers = [peer for peer in range(self._channel.body.n) if peer not in spared]
        return [*peers, *unsigned.intersection(self._channel.annexes)]

    def give_up(self) -> None:
        self._given_up = True

    def needed_by_others(self) -> bool:
        """Return whether another laptop may still lack something from us to reach its verdict."""
        channel, present = self._channel, self._ledger.state.present
        lingered = channel.context.now - self._judged_at > channel.context.waits.linger
        if not channel.authors or self._given_up or lingered:
            return False
        for other in channel.others:
            expected = other in present or other in channel.in_touch()
            finished = other in channel.progress_of and channel.progress_of[other].done
            if expected and not finished and not channel.hung_up(other):
                return True
        return any(one.progress and not one.progress.done for one in channel.watchers().values())

    def record(self) -> record.Record:
        return record.Record(
            self._channel.charter,
            tuple(self._ledger.commits),
            tuple(head for _, head in sorted(self._settling.heads.items())),
            tuple(sorted(self._seeds, key=lambda seed: (seed.peer, seed.seed))),
            tuple(self._accusations.evidence),
        )

    def on_seeds(self, reveal: Seeds) -> None:
        for head in reveal.heads:
            self._settling.on_head(head)
        end = self._ledger.state.end
        for seed in reveal.seeds:
            # Two different seeds from one peer prove that it cheats, so we keep both. A third would
            # prove nothing more, and would let that peer fill our disk.
            room = sum(held.peer == seed.peer for held in self._seeds) < 2
            wanted = end is not None and seed.end == end.hash and seed not in self._seeds
            if wanted and room and seed.valid(self._channel.roster):
                self._seeds.append(seed)
                self._channel.save(seed)

    def on_progress(self, key: bytes, progress: GameProgress) -> None:
        wanted = not progress.done or not set(self.seed_ids) <= set(progress.seeds)
        revealed = self._channel.own_peers and self._settled_at is not None
        if revealed and wanted and self._retries.allows(key):
            self._channel.reply(key, self._reveal())

    def step(self) -> None:
        channel, end, settled = self._channel, self._ledger.state.end, self._settling.settled
        if self.phase.running and self._accusations.split:
            channel.context.tell(NoticeCode.SPLIT)
            self.give_up()
        if (
            end
            and settled
            and settled.end
            and self.phase.running
            and not self._accusations.suspects
        ):
            self._settled_at = channel.context.now
            for head in self._settling.heads.values():
                channel.save(head)
            if channel.own_peers:
                self.on_seeds(
                    Seeds(tuple(signer.reveal(end) for signer in channel.active_signers), ())
                )
                channel.broadcast(self._reveal(), public=True)
        self._save_heads_while_split()
        signed = self._settling.signatories(end.index) if end else ()
        material = len(self._seeds), len(signed), len(self._accusations.evidence)
        if self.progress is None and material != self._audited and self._due():
            self._audited = material
            self._audit()

    def _save_heads_while_split(self) -> None:
        """Save the heads of each state that is settled while a peer is absent.

        A cheater may be playing another history with that peer. If our side never finishes, these
        heads are what convicts the cheater when the two records meet.
        """
        settled, channel = self._settling.settled, self._channel
        if settled and settled.index > self._heads_saved_at and not settled.end:
            self._heads_saved_at = settled.index
            if len(settled.present | settled.presence.gone) < channel.body.n:
                for head in self._settling.heads.values():
                    channel.save(head)

    def _reveal(self) -> Seeds:
        """Return all the seeds that we hold, together with everyone's heads.

        The heads let a laptop that comes late see for itself that the end is settled.
        """
        return Seeds(tuple(self._seeds), tuple(self._settling.heads.values()))

    def _due(self) -> bool:
        """Return whether to audit now, because we have all the material or have waited
        long enough.
        """
        channel, now = self._channel, self._channel.context.now
        if self._accusations.halted:
            return now - self._accusations.found_at >= channel.context.waits.gather_evidence
        if self._given_up or self.report is not None:
            return True
        if self._settled_at is None:
            return False
        missing = self.holdouts()
        if not missing:
            # A laptop with other seeds than ours could reach another verdict. So we audit early
            # only when everyone who is still here holds the same seeds.
            ours = set(self.seed_ids)
            if all(set(channel.progress_of[peer].seeds) == ours for peer in self._still_here()):
                return True
        revealed = {seed.peer for seed in self._seeds}
        if len(revealed) < channel.majority and not channel.has_majority():
            self._outage_at = now
        # The short wait starts again after an outage, so that a peer that has just come back has
        # time to send its seed. The long wait ends in any case.
        waited, waits = now - self._settled_at, channel.context.waits
        return waited >= waits.seeds_without_majority or (
            min(waited, now - self._outage_at) >= waits.seeds
        )

    def _still_here(self) -> list[int]:
        return [peer for peer in self._channel.in_touch() if not self._channel.hung_up(peer)]

    def _audit(self) -> None:
        channel, states, finished = self._channel, tuple(self._ledger.states), self.record()

        def judged(result: tuple[Report, bytes]) -> None:
            report, data = result
            self._audit_gauge = None
            if self.report is None or _worse_or_fuller(report, self.report):
                self.report, self._judged_at = report, channel.context.now
                channel.close_file()
                self._publish(data, result_of(finished.charter, report), report)

        self._audit_gauge = gauge = Gauge()
        channel.context.work(
            lambda: (audit([finished], progress=gauge.set, checked=states), record.write(finished)),
            judged,
        )

    def _publish(self, data: bytes, result: Result, report: Report) -> None:
        """Add the result to the scorebook, and ask for the record to be saved.

        The score changes in this very step and does not wait for the disk. Otherwise a rematch
        could be drafted from a score that lacks this game.
        """
        context, book = self._channel.context, self._channel.context.scorebook
        before = book.night_after(result.game).champions
        known = book.results.get(result.game)
        book.add([result])
        context.emit(Publish(result.game, data, report, result, unconfirmed=self._owes(report)))
        tell_of_change(context, known, result)
        if (champions := book.night_after(result.game).champions) and champions != before:
            context.tell(NoticeCode.NIGHT_WON, players=champions)

    def _owes(self, report: Report) -> bool:
        """Return whether the record lacks a seed or signature that we could still give.

        A laptop that has only just restarted may reveal its seed before it is free to sign.
        """
        channel = self._channel
        given = {at for at, peer in enumerate(report.peers) if peer.seed and peer.signed_end}
        given |= set(channel.annexes).difference(self.holdouts())
        lacking = not given.issuperset(channel.authors)
        return lacking and bool(channel.others) and not self._settling.bound_elsewhere


def _worse_or_fuller(late: Report, first: Report) -> bool:
    """Return whether a later audit says enough that is new to replace the first verdict."""
    changed = late.verdict in (Verdict.CHEAT, Verdict.PARTIAL) and late.findings != first.findings
    return changed or late.verdict is not first.verdict
