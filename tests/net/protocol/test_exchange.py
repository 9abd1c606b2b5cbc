"""Laptops that sit down together hand each other the finished records that they lack."""

from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.crypto.shuffle import Sealed, Shuffle
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.league.results import Weight, judge
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import record_messages as messages
from aquarius_lan.net.protocol.exchange import admission, limits
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.fair_table import Table
from harness.results import result as made_up
from harness.simulator.invariants import parse
from harness.simulator.sim import Weather
from tests.net.protocol.scenes import playing


class Records:
    """A laptop's finished records, in memory."""

    def __init__(self, laptop, *records, withheld=()):
        self.laptop, self.withheld = laptop, withheld
        self.files, self.kept = {}, []
        laptop.open_archive(self)
        for one in records:
            self.offer(judge(one), record.write(one))

    def offer(self, result, data):
        self.files[result.game] = data
        self.laptop.node.scorebook.add([result])

    def shares(self, game):
        return game not in self.withheld

    def read(self, game, most):
        return self.files[game], 60

    def keep(self, data, result, age):
        self.files[result.game] = data
        self.kept.append(result)
        return True


def game(number, kind=Table):
    return kind(2, seed=number, serial=number, number=number).finish().record()


def lobby(sim, *names):
    return [sim.add(name, table="friday").start() for name in names]


def tap(sim):
    """Each message of the exchange from now on, with its sender."""
    said = []

    def note(sender, _receiver, data):
        if data[:1] != GREETING and isinstance(message := parse(data), messages.ExchangeMessage):
            said.append((sender, message))
        return [data]

    sim.tamper = note
    return said


def of_kind(said, kind):
    return [message for _, message in said if isinstance(message, kind)]


@pytest.mark.parametrize(
    "weather", [Weather(), Weather(loss=0.2, duplication=0.2, jitter=0.3, delay=0.15)]
)
def test_all_come_to_one_score_and_then_only_digests_go_round(sim, weather):
    sim.weather = weather
    laptops = lobby(sim, "Ada", "Bo", "Cy")
    held = [
        Records(laptops[0], game(0), game(1)),
        Records(laptops[1], game(2)),
        Records(laptops[2]),
    ]
    sim.until(lambda: all(len(one.files) == 3 for one in held))
    sim.run(1)
    assert [len(one.kept) for one in held] == [1, 2, 3]
    assert held[0].files == held[1].files == held[2].files
    books = [laptop.node.scorebook.results for laptop in laptops]
    assert books[0] == books[1] == books[2] and len(books[0]) >= 3
    sim.run(20)
    said = tap(sim)
    sim.run(20)
    assert {type(message) for _, message in said} == {messages.Holds}


def test_a_fuller_copy_is_taken_and_a_stripped_one_is_not(sim):
    whole = game(0)
    ada, bo = lobby(sim, "Ada", "Bo")
    full, stripped = Records(ada, whole), Records(bo, changed(whole, seeds=()))
    sim.run(15)
    assert not full.kept and [one.verdict for one in stripped.kept] == [Verdict.VERIFIED]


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
        lambda whole: record.write(game(1)),
        lambda whole: b"junk",
        lambda whole: bytes(limits.RECORD_BYTES + 1),
    ],
    ids=["forged", "no end", "cut", "another game", "junk", "too large"],
)
def test_nothing_is_kept_that_fails_its_audit(sim, lie, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_BYTES", 100_000)
    whole = game(0)
    liar, honest = map(Records, lobby(sim, "Ada", "Bo"))
    liar.offer(judge(whole), lie(whole))
    said = tap(sim)
    sim.run(8)
    assert of_kind(said, messages.Piece)
    assert not honest.kept and not honest.laptop.status().night.wins


def garbled(number):
    """One laptop's game, abandoned after a shuffle that has an output which is no card."""
    table = Table([["Eve", "Zed"]], seed=number).until(Step.MIX)
    deck, goals = read_body(table.next_entry(), tuple[Shuffle, ...])
    first, second, *rest = deck.outputs
    deck = replace(deck, outputs=(Sealed(first.a, second.b), second, *rest))
    table.commit(table.actor.sign(table.match, Kind.MIX, [deck, goals]), trusted=True)
    return table.resolve(MotionKind.ABANDON).record()


def offered_by_a_watcher(sim, records):
    """What Ada keeps of these, and how many of them she asks for."""
    ada, eve = sim.add("Ada").start(), sim.watcher("Eve")
    honest, liar = Records(ada), Records(eve)
    for one in records:
        claim = made_up(0, ["Eve", "Zed"], ["Eve"])
        liar.offer(replace(claim, order=one.charter.order), record.write(one))
    said = tap(sim)
    sim.run(15)
    assert ada.status().lobby and not ada.status().night.wins
    return honest.kept, len({ask.game for ask in of_kind(said, messages.AskPiece)})


def test_a_garbled_record_counts_as_a_bad_one(sim):
    assert offered_by_a_watcher(sim, map(garbled, range(5))) == ([], limits.BAD_RECORDS)


def test_so_does_a_record_that_the_audit_itself_trips_over(sim, monkeypatch):
    monkeypatch.setattr("aquarius_lan.fair.audit.auditor.examine", lambda *_: 1 / 0)
    assert offered_by_a_watcher(sim, map(game, range(5))) == ([], limits.BAD_RECORDS)


def test_another_tables_record_is_not_kept(sim):
    ada, bo = lobby(sim, "Ada", "Bo")
    Records(ada, game(0, Monday), game(1))
    other = Records(bo)
    sim.run(15)
    assert [one.table for one in other.kept] == ["friday"]


def test_a_liar_is_soon_asked_no_more_and_keeps_nobody_from_the_truth(sim):
    ada, bo, cy = lobby(sim, "Ada", "Bo", "Cy")
    liar, honest = Records(ada), Records(bo)
    for serial in range(500):
        liar.offer(made_up(serial, ["Ada", "Bo"], ["Ada"]), b"junk")
    said = tap(sim)
    sim.run(20)
    assert len(of_kind(said, messages.AskPiece)) == limits.BAD_RECORDS
    Records(cy, game(0))
    sim.until(lambda: honest.kept)


def test_a_private_game_is_neither_listed_nor_sent_and_answers_are_limited(sim):
    secret = game(0)
    ada, bo = lobby(sim, "Ada", "Bo")
    Records(ada, secret, game(1), withheld=[secret.charter.game_id])
    other = Records(bo)
    sim.run(10)
    assert [one.order[0] for one in other.kept] == [1]
    said = tap(sim)
    for _ in range(100):
        ada.put("received", bo.link, wire.encode(messages.AskPiece(secret.charter.game_id, 0)))
    sim.run(0.5)
    pieces = of_kind(said, messages.Piece)
    assert len(pieces) == limits.ANSWERS_PER_SECOND and not any(piece.data for piece in pieces)


def test_one_run_fetches_no_more_than_its_limit(sim, monkeypatch):
    monkeypatch.setattr(limits, "RECORDS_PER_RUN", 2)
    ada, bo = lobby(sim, "Ada", "Bo")
    Records(ada, *map(game, range(3)))
    other = Records(bo)
    sim.run(20)
    assert [one.order[0] for one in other.kept] == [2, 1]


def test_another_laptops_fork_voids_no_game_of_version_1():
    held = made_up(0, ["Ada", "Bo"], ["Ada"])
    old = replace(held, order=(-1, b"", 0, held.game))
    old = replace(old, version=1)
    assert admission.adds_to(held, Weight.FORK) and admission.adds_to(old, Weight.CHEAT)
    assert not admission.adds_to(old, Weight.FORK)


@pytest.mark.parametrize(("delay", "during"), [(0.002, True), (0.15, False)])
def test_during_a_game_only_a_fast_link_carries_records(sim, delay, during):
    sim.weather = Weather(delay=delay)
    laptops = playing(sim, 2)
    for laptop in laptops:
        laptop.think = 4
    said = tap(sim)
    Records(laptops[0], game(0))
    other = Records(laptops[1])
    sim.run(12)
    assert not laptops[0].published and bool(said) == bool(other.kept) == during
    for laptop in laptops:
        laptop.think = 0
    sim.finish(laptops, limit=600)
    sim.until(lambda: other.kept)
    assert len(other.kept) == 1


def test_whoever_left_early_gets_the_result_and_sits_down_again(sim):
    ada, bo, cy = playing(sim, 3)
    cy.command(commands.Quit())
    sim.finish([ada, bo], limit=600)
    finished = record.read(ada.published[-1].record)
    for laptop in ada, bo:
        laptop.kill()
    Records(ada.start(players=None), finished)
    held = Records(cy.start(players=None))
    assert cy.status().game
    sim.until(lambda: cy.seen(NoticeCode.ENDED_MEANWHILE))
    assert cy.seen(NoticeCode.ENDED_MEANWHILE)[0].details["players"] == ada.report.winners
    sim.run(2)
    assert held.kept and not cy.files and not cy.seen(events.Closed)[1:]
    assert cy.status().night == ada.status().night and len(cy.status().lobby.players) == 2
