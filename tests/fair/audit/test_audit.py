import dataclasses
from collections import Counter

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.moves import Pass
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.fair.codes import FileFault, Offence, Remark, Verdict
from aquarius_lan.fair.crypto import shuffle
from aquarius_lan.fair.log.bodies import TimedPlay
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import Rival
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.record import VERSION, header, write
from aquarius_lan.fair.log.statements import Commit, Head, MotionKind, Seed
from aquarius_lan.fair.log.versions import V1, V2
from harness.fair_table import SMALL, Table, identity, table_where
from tests.cheats.plots import deal_badly, split_table

pytestmark = pytest.mark.usefixtures("toy")


@pytest.fixture
def table(toy):
    return Table(3, SMALL).finish()


def outcome(*records, **options):
    report = audit(records, **options)
    return report.verdict, [(finding.code, finding.player) for finding in report.findings]


def test_the_report_counts_what_was_checked_and_opens_every_card():
    def passes_at(table):
        return sum(isinstance(turn.move, Pass) for turn in table.match.game.history)

    table = next(filter(passes_at, (Table(3, "first", seed).finish() for seed in range(100))))
    report, turns, passes = audit([table.record()]), table.match.game.history, passes_at(table)
    kinds = Counter(commit.entry.kind for commit in table.commits)
    mixes = kinds[Kind.MIX]
    counts = (kinds.total(), len(turns), mixes, mixes, 3, 3, passes, kinds[Kind.DECLINE])
    assert dataclasses.astuple(report.checked) == counts
    assert [peer.seed for peer in report.peers] == [seed.hex() for seed in table.seeds]
    assert all(peer.seed_fits and peer.signed_end for peer in report.peers)
    start = report.trace.start
    cards = [*start.table.values(), *start.pile, *sum(start.hands, ())]
    assert Counter(cards) == Counter(table.charter.body.rules.deck)
    for state in table.states:
        if state.need.step is Step.MOVE:
            seen = table.players[state.need.peer].view(state, state.need.seat)
            traced = report.trace.turns[seen.number - 1].before
            assert (seen.hand, seen.goal) == (traced.hands[seen.seat], traced.goals[seen.seat])


def test_honest_declines_are_counted():
    table = table_where(lambda t: t.match.entry and t.match.entry.kind is Kind.DECLINE).finish()
    assert audit([table.record()]).checked.declines > 0


def test_a_false_pass_names_the_seat_the_turn_and_a_play_that_was_open():
    table = Table([["Ada", "Bot"], ["Cleo"]], RuleSet("long", SMALL.deck, chain=9))
    bot = table.until(Step.MOVE).match.players.index("Bot")
    table.until(lambda t: t.match.need.seat == bot and Pass() not in t.view.legal_moves())
    view, index = table.view, table.match.index + 1
    table.commit(
        table.actor.sign(table.match, Kind.PLAY, TimedPlay({"do": "pass"}, None, False))
    ).finish()
    [finding] = audit([table.record()]).findings
    assert (finding.code, finding.player) == (Offence.FALSE_PASS, "Bot")
    assert (finding.entry, finding.turn) == (index, view.number)
    assert finding.details["move"] in view.legal_moves()


def test_an_invalid_entry_convicts_its_author_even_if_a_majority_voted_for_it():
    table = Table(3, SMALL).until(Step.MOVE)
    table.commits.append(table.certify(table.players[2].sign(table.match, Kind.CONFIRM, None)))
    assert outcome(table.record()) == (
        Verdict.CHEAT,
        [(Offence.OUT_OF_PLACE, "Cleo"), (Remark.NO_END, None)],
    )


@pytest.mark.parametrize("version", [V1, V2], ids=["v1", "v2"])
def test_a_bad_value_that_was_confirmed_convicts_both_and_the_rest_open_the_cards(version):
    table = Table(version=version).until(Step.DEAL)
    true = table.players[0]._dealer.value(2)
    deal_badly(table, dealer=0, victim=2)
    victim = table.players[2]._dealer
    victim.receive = lambda deal, honest=victim.receive: honest(deal) or true
    record = table.finish().record()
    offences = [(Offence.BAD_DEAL, "Ada"), (Offence.FALSE_CONFIRMATION, "Cleo")]
    assert outcome(record) == (Verdict.CHEAT, offences)
    assert audit([record]).trace


def test_any_missing_seed_is_partial_and_a_majority_of_seeds_opens_the_cards():
    table = Table(5, SMALL).finish()
    whole = table.record()
    report = audit([table.record(seeds=whole.seeds[2:])])
    assert (report.verdict, report.trace) == (Verdict.PARTIAL, audit([whole]).trace)
    assert [finding.player for finding in report.findings] == ["Ada", "Tobin"]
    report = audit([table.record(seeds=whole.seeds[3:] * 2)])
    assert (report.verdict, report.trace) == (Verdict.PARTIAL, None)
    assert report.findings[-1].details == {"seeds": 2, "needed": 3}


def test_a_seed_counts_for_the_end_that_it_names(table):
    seeds = table.record().seeds[:2]
    elsewhere = Seed.make(identity(2), table.charter.game_id, 2, bytes(32), bytes(32))
    record = table.record(seeds=(*seeds, elsewhere))
    assert outcome(record) == (Verdict.PARTIAL, [(Remark.SEED_MISSING, "Cleo")])


@pytest.mark.parametrize(("version", "verdict"), [(V1, Verdict.PARTIAL), (V2, Verdict.INCOMPLETE)])
def test_those_who_did_not_sign_the_end_are_listed(version, verdict):
    table = Table(version=version).finish()
    elsewhere = Head.make(identity(2), table.charter.game_id, 2, table.match.index, bytes(32))
    heads = (table.resolve(MotionKind.AWAY, 1).head(0), table.head(1, -3), elsewhere)
    unsigned = [(Remark.END_UNSIGNED, "Cleo"), (Remark.END_UNSIGNED, "Tobin")]
    unsettled = [(Remark.END_UNSETTLED, None)] * version.heads_decide
    assert outcome(table.record(heads=heads)) == (verdict, unsettled + unsigned)


def test_a_game_that_stops_after_a_claim_reports_the_claim():
    def claimed(table):
        return table.match.entry and table.match.entry.kind is Kind.CLAIM

    table = table_where(claimed)
    name = table.match.players[table.states[-2].need.seat]
    remarks = [(Remark.NO_END, None), (Remark.CLAIMED, name)]
    assert outcome(table.record()) == (Verdict.INCOMPLETE, remarks)


def test_an_ended_game_in_an_unclosed_file_is_incomplete(table):
    cut, early = table.record(closed=False), table.record(commits=tuple(table.commits[:3]))
    assert (
        outcome(cut) == outcome(cut, early) == (Verdict.INCOMPLETE, [(FileFault.CUT_SHORT, None)])
    )
    assert outcome(cut, table.record()) == (Verdict.VERIFIED, [])


def test_an_edited_record_is_invalid_and_names_nobody(table):
    whole, log = table.record(), tuple(table.commits)
    last = log[-1]

    def ending(entry, index=last.index):
        votes = tuple(table.vote(peer, entry, index=index) for peer in (0, 1))
        return {"commits": (*log[:-1], Commit(index, entry, votes))}

    for change, code in [
        ({"charter": replace(whole.charter, signatures=())}, FileFault.BAD_CHARTER),
        ({"commits": log[:5] + log[6:]}, FileFault.BROKEN_LOG),
        ({"commits": (*log[:-1], replace(last, votes=last.votes[:1]))}, FileFault.BROKEN_LOG),
        (ending(last.entry, last.index + 1), FileFault.BROKEN_LOG),
        (ending(log[3].entry), FileFault.BROKEN_LOG),
        (ending(Entry(last.entry.data, bytes(64))), FileFault.BROKEN_LOG),
        ({"heads": (replace(whole.heads[0], index=1),)}, FileFault.FORGED_STATEMENT),
        ({"seeds": (replace(whole.seeds[0], seed=bytes(32)),)}, FileFault.FORGED_STATEMENT),
        ({"evidence": (Rival(log[:2], whole.heads),)}, FileFault.FALSE_EVIDENCE),
    ]:
        assert outcome(table.record(**change)) == (Verdict.INVALID, [(code, None)]), change


def test_the_game_must_be_the_expected_one_and_the_same_in_all_records(table):
    record, game = table.record(), table.charter.game_id.hex()
    assert outcome(record, expect=game[:6].upper()) == (Verdict.VERIFIED, [])
    assert outcome(record, expect=game[1:]) == (Verdict.INVALID, [(FileFault.OTHER_GAME, None)])
    other = Table(3, SMALL, seed=1).record()
    assert outcome(record, other) == (Verdict.INVALID, [(FileFault.DIFFERENT_GAMES, None)])


def test_records_that_each_lack_something_are_whole_together(table):
    seeds = table.record().seeds
    parts = [table.record(seeds=(seed,), heads=(table.head(seed.peer),)) for seed in seeds]
    parts.append(table.record(commits=tuple(table.commits[:4]), seeds=(), heads=()))
    assert outcome(parts[0])[0] is Verdict.INCOMPLETE
    assert audit(parts) == audit(parts[::-1]) == audit([table.record()])


@pytest.mark.parametrize(
    ("version", "terms", "signed", "offences"),
    [
        (V2, (0, 1), True, [Offence.TWO_HISTORIES]),
        (V2, (0, 0), False, [Offence.TWO_VOTES]),
        (V1, (0, 1), False, []),
    ],
)
def test_the_records_of_a_split_table_meet(version, terms, signed, offences):
    records = []
    for side, friend in zip(split_table(version, terms), (0, 2), strict=True):
        heads = [side.head(peer) for peer in (friend, 1)[: 1 + signed]]
        records.append(side.record(heads=tuple(heads)))
    verdict, findings = outcome(*records)
    assert verdict is (Verdict.CHEAT if offences else Verdict.FORK)
    assert [found for found in findings if found[1]] == [(offence, "Tobin") for offence in offences]
    assert audit(records) == audit(records[::-1])


def test_states_that_a_peer_has_checked_are_not_proven_again(table, monkeypatch):
    expected = audit([table.record()])
    monkeypatch.setattr(shuffle, "holds", None)
    assert audit([table.record()], checked=table.states) == expected


def test_progress_rises_to_one(table):
    steps = []
    audit([table.record()], progress=steps.append)
    assert steps == sorted(steps)
    assert steps[0] < 0.1 < 0.9 < steps[-2] <= steps[-1] == 1


def test_files_get_a_verdict_only_if_they_are_records_of_this_version(table):
    data = write(table.record())
    assert audit_files([data[:30]]).verdict is Verdict.INCOMPLETE
    assert audit_files([data + b"\0"]).verdict is Verdict.INVALID
    with pytest.raises(Refusal):
        audit_files([data, header(VERSION + 1)])
