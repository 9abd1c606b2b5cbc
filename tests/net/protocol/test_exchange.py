"""Members of a group hand each other the records that they lack, and nobody else gets any."""

from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.crypto.shuffle import Sealed, Shuffle
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.versions import V1, V2
from aquarius_lan.league.results import judge
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import record_messages as messages
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.audience import Allowed
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.fair_table import SMALL, Table, lasting
from harness.simulator.invariants import parse
from harness.simulator.sim import Weather
from tests.net.protocol.scenes import LONG, sit


def table(number, names=("Ada", "Bo"), kind=Table, **terms):
    return kind([[name] for name in names], seed=number, **terms).finish()


def game(*arguments, **terms):
    return table(*arguments, **terms).record()


def offer(laptop, claim, data):
    laptop.shelf.put(claim, data)
    laptop.node.scorebook.add([claim])


def ids(*records):
    return {one.charter.game_id for one in records}


def tap(sim):
    """Each message of the exchange from now on, with its receiver."""
    said = []

    def note(_sender, receiver, data):
        if data[:1] != GREETING and isinstance(message := parse(data), messages.ExchangeMessage):
            said.append((receiver, message))
        return [data]

    sim.tamper = note
    return said


def of_kind(said, kind):
    return [message for _, message in said if isinstance(message, kind)]


@pytest.mark.parametrize(
    "weather", [Weather(), Weather(loss=0.2, duplication=0.2, jitter=0.3, delay=0.15)]
)
def test_members_come_to_the_same_records_and_then_only_digests_go_round(sim, weather):
    sim.weather = weather
    first = game(0, ("Ada", "Bo", "Cy"))
    second, third = (game(number, after=(*ids(first),)) for number in (1, 2))
    laptops = sit(sim, "Ada", first, second), sit(sim, "Bo", first, third), sit(sim, "Cy", first)
    ada, bo, cy = (laptop.shelf for laptop in laptops)
    sim.until(lambda: len(ada.files) == len(bo.files) == len(cy.files) == 3)
    sim.run(20)
    assert [len(one.kept) for one in (ada, bo, cy)] == [1, 1, 2]
    assert ada.files == bo.files == cy.files
    said = tap(sim)
    sim.run(20)
    assert {type(message) for _, message in said} == {messages.Holds}


@pytest.mark.parametrize("options", [{}, {"seats": ()}], ids=["seated", "watching"])
def test_a_stranger_gets_no_record_list_digest_or_score(sim, options):
    played = game(0)
    ada, said = sit(sim, "Ada", played), tap(sim)
    eve = sit(sim, "Eve", game(1, ("Eve", "Zed")), **options)
    sim.run(6)
    # Eve shows Bo's key, with the signature that the record has for it, and then simply asks.
    stolen = messages.Holds((played.charter.body.agreement.holders[1],), bytes(32))
    for ask in stolen, messages.AskPage(0), messages.AskPiece(played.charter.game_id, 0):
        ada.put("received", eve.link, wire.encode(ask))
    sim.run(6)
    heard = [(to, message) for to, message in said if to is eve]
    assert {one.digest for one in of_kind(heard, messages.Holds)} == {Allowed().digest}
    assert [one.games for one in of_kind(heard, messages.ListPart)] == [()]
    assert [one.data for one in of_kind(heard, messages.Piece)] == [b""]
    assert not eve.shelf.kept and not ada.shelf.kept and "Ada" not in eve.status().night.wins


def test_a_member_gets_only_the_groups_that_they_were_dealt_into(sim):
    ours = game(0), game(1)
    others = game(2, ("Ada", "Cy"), group=bytes(32)), game(3, ("Ada", "Cy"), version=V2)
    sit(sim, "Ada", *ours, *others)
    bo = sit(sim, "Bo", ours[0])
    sim.run(15)
    assert set(bo.shelf.files) == ids(*ours)


def test_a_member_with_a_new_laptop_gets_the_records_back(sim):
    first = game(0, ("Ada", "Bo", "Cy"), serial=0)
    missed = [game(number, serial=number) for number in range(1, limits.TRIAL_RECORDS + 2)]
    sit(sim, "Ada", first, *missed)
    cy = sit(sim, "Cy")
    sim.run(15)
    assert set(cy.shelf.files) == ids(first, *missed)


def test_a_stranger_cannot_plant_games_and_is_soon_asked_no_more(sim):
    ada, eve, said = sit(sim, "Ada", game(0)), sit(sim, "Eve"), tap(sim)
    for invented in (game(number, ("Eve", "Zed")) for number in range(1, 6)):
        offer(eve, replace(judge(invented), owners=(lasting("Ada").key,)), record.write(invented))
    sim.run(20)
    assert len({ask.game for ask in of_kind(said, messages.AskPiece)}) == limits.TRIAL_RECORDS
    assert not ada.shelf.kept


def test_a_member_cannot_plant_games_that_no_other_member_signed(sim):
    first, invented = game(0), game(1, ("Bo", "Zed"))
    ada, bo = sit(sim, "Ada", first), sit(sim, "Bo", first)
    offer(bo, replace(judge(invented), people=judge(first).people), record.write(invented))
    said = tap(sim)
    sim.run(30)
    assert sum(ask.start == 0 for ask in of_kind(said, messages.AskPiece)) == 1
    assert not ada.shelf.kept


def test_games_of_version_1_stay_at_home_and_those_of_version_2_go_round(sim):
    first, oldest, old = game(0, serial=0), game(1, version=V1), game(2, serial=1)
    sit(sim, "Ada", first, oldest, old)
    bo, said = sit(sim, "Bo", first), tap(sim)
    sim.run(15)
    listed = {game for page in of_kind(said, messages.ListPart) for game, _ in page.games}
    assert set(bo.shelf.files) == listed == ids(first, old)


def test_a_newcomer_catches_up_once_dealt_in_and_a_watcher_gets_only_that_game(sim):
    past = game(0, serial=0), game(1, serial=1)
    players = [sit(sim, name, *past, rules=SMALL) for name in ("Ada", "Bo")]
    cy, eve = sit(sim, "Cy", rules=SMALL), sit(sim, "Eve", seats=())
    sim.run(8)
    assert not cy.shelf.files
    for laptop in *players, cy:
        laptop.command(commands.Ready())
    [report, *_] = sim.finish([*players, cy, eve])
    sim.run(20)
    played = {bytes.fromhex(report.game)}
    assert (set(cy.shelf.files), set(eve.shelf.files)) == (ids(*past) | played, played)


def test_two_copies_that_each_lack_something_make_a_whole_one(sim):
    whole = game(0)
    halves = (changed(whole, seeds=(seed,)) for seed in whole.seeds)
    laptops = [sit(sim, name, half) for name, half in zip(("Ada", "Bo"), halves, strict=True)]
    sim.run(15)
    for laptop in laptops:
        assert [one.verdict for one in laptop.shelf.kept] == [Verdict.VERIFIED]
        assert len(laptop.seen(NoticeCode.GAME_CONFIRMED)) == 1


def test_a_record_that_gains_a_seed_and_stays_partial_is_passed_on(sim):
    whole = game(0, ("Ada", "Bo", "Cy"))
    ada = sit(sim, "Ada", changed(whole, seeds=whole.seeds[:1]))
    bo = sit(sim, "Bo", changed(whole, seeds=whole.seeds[1:2]))
    sim.run(15)
    both = judge(changed(whole, seeds=whole.seeds[:2]))
    assert ada.node.scorebook.results[both.game] == bo.node.scorebook.results[both.game] == both


def test_a_loser_who_convicts_himself_in_a_cut_down_copy_takes_nothing_away(sim):
    played = next(one for one in map(table, range(50)) if one.match.end.winners == ("Ada",))
    votes = TwoVotes(*(played.vote(1, one.entry, index=1) for one in played.commits[:2]))
    ada = sit(sim, "Ada", played.record())
    sit(sim, "Bo", record.Record(played.charter, evidence=(votes,)))
    sim.run(15)
    [result] = ada.shelf.kept
    assert (result.verdict, result.cheats, result.winners) == (Verdict.CHEAT, ("Bo",), ("Ada",))
    assert len(record.read(ada.shelf.files[result.game]).commits) == len(played.commits)
    assert ada.seen(NoticeCode.GAME_CONVICTED)[0].details["players"] == ("Bo",)


class Monday(Table):
    def draft(self, *arguments, **terms):
        return replace(super().draft(*arguments, **terms), table="monday")


def forged(whole):
    last = whole.commits[-1]
    votes = tuple(replace(vote, signature=bytes(64)) for vote in last.votes)
    return record.write(changed(whole, commits=(*whole.commits[:-1], replace(last, votes=votes))))


@pytest.mark.parametrize(
    "lie",
    [
        forged,
        lambda whole: record.write(changed(whole, commits=whole.commits[:-1], heads=(), seeds=())),
        lambda whole: record.write(whole)[:-40],
        lambda whole: record.write(game(2)),
        lambda whole: b"junk",
        lambda whole: bytes(limits.RECORD_BYTES + 1),
    ],
    ids=["forged", "no end", "cut", "another game", "junk", "too large"],
)
def test_nothing_is_kept_that_fails_its_audit(sim, lie, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 100_000)
    first, whole = game(0), game(1)
    liar, honest = sit(sim, "Ada", first), sit(sim, "Bo", first)
    offer(liar, judge(whole), lie(whole))
    said = tap(sim)
    sim.run(8)
    assert of_kind(said, messages.Piece) and not honest.shelf.kept


def garbled(number):
    """One laptop's game, abandoned after a shuffle that has an output which is no card."""
    table = Table([["Eve", "Zed"]], seed=number).until(Step.MIX)
    deck, goals = read_body(table.next_entry(), tuple[Shuffle, ...])
    first, second, *rest = deck.outputs
    deck = replace(deck, outputs=(Sealed(first.a, second.b), second, *rest))
    table.commit(table.actor.sign(table.match, Kind.MIX, [deck, goals]), trusted=True)
    return table.resolve(MotionKind.ABANDON).record()


def offered_by_a_member(sim, records):
    """What Ada keeps of these, and how many of them she asks for."""
    first = game(99)
    ada, bo = sit(sim, "Ada", first), sit(sim, "Bo", first)
    for one in records:
        offer(bo, replace(judge(first), order=one.charter.order), record.write(one))
    said = tap(sim)
    sim.run(15)
    return ada.shelf.kept, len({ask.game for ask in of_kind(said, messages.AskPiece)})


def test_a_garbled_record_counts_as_a_bad_one(sim):
    assert offered_by_a_member(sim, map(garbled, range(5))) == ([], limits.BAD_RECORDS)


def test_so_does_a_record_that_the_audit_itself_trips_over(sim, monkeypatch):
    monkeypatch.setattr("aquarius_lan.net.protocol.exchange.merging.audit", lambda *_: 1 / 0)
    assert offered_by_a_member(sim, map(game, range(5))) == ([], limits.BAD_RECORDS)


def test_a_group_that_meets_at_another_table_keeps_the_scores_apart(sim):
    first, second = game(0, kind=Monday), game(1, kind=Monday)
    sit(sim, "Ada", first, second)
    bo = sit(sim, "Bo", first)
    sim.run(15)
    assert set(bo.shelf.files) == ids(first, second) and not bo.node.scorebook.results


def test_a_liar_is_soon_asked_no_more_and_keeps_nobody_from_the_truth(sim):
    first = game(0, ("Ada", "Bo", "Cy"))
    liar, honest, real = sit(sim, "Ada", first), sit(sim, "Bo", first), judge(first)
    for number in range(500):
        offer(liar, replace(real, order=(*real.order[:3], wire.digest("game", number))), b"junk")
    said = tap(sim)
    sim.run(20)
    assert len(of_kind(said, messages.AskPiece)) == limits.BAD_RECORDS
    sit(sim, "Cy", first, game(1))
    sim.until(lambda: honest.shelf.kept)


def test_answers_are_limited(sim):
    ada, eve = sit(sim, "Ada", game(0)), sit(sim, "Eve")
    sim.run(10)
    said = tap(sim)
    for _ in range(100):
        ada.put("received", eve.link, wire.encode(messages.AskPiece(bytes(32), 0)))
    sim.run(0.5)
    assert len(of_kind(said, messages.Piece)) == limits.ANSWERS_PER_SECOND


def test_one_run_fetches_no_more_than_its_limit_and_the_newest_first(sim, monkeypatch):
    monkeypatch.setattr(limits, "RECORDS_PER_RUN", 2)
    games = [game(number, serial=number) for number in range(4)]
    sit(sim, "Ada", *games)
    bo = sit(sim, "Bo", games[0])
    sim.run(20)
    assert [one.order[0] for one in bo.shelf.kept] == [3, 2]


@pytest.mark.parametrize(("delay", "during"), [(0.002, True), (0.15, False)])
def test_during_a_game_only_a_fast_link_carries_records(sim, delay, during):
    sim.weather = Weather(delay=delay)
    ada, bo = laptops = [sit(sim, name, rules=LONG, players=2) for name in ("Ada", "Bo")]
    for laptop in laptops:
        laptop.think = 4
    sim.until(lambda: ada.turn >= 2 and bo.turn >= 2)
    said, past = tap(sim), game(0)
    offer(ada, judge(past), record.write(past))
    sim.run(12)
    assert not ada.published and bool(said) == bool(bo.shelf.kept) == during
    for laptop in laptops:
        laptop.think = 0
    sim.finish(laptops, limit=600)
    sim.until(lambda: bo.shelf.kept)
    assert len(bo.shelf.kept) == 1
