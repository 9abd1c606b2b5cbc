"""Audits of games that were really played, one for each thing that a page must cope with."""

import random
from dataclasses import replace
from functools import cache

from aquarius_lan import bots
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.bodies import TimedPlay
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import Seed
from aquarius_lan.fair.log.versions import V1, V2
from harness.fair_table import Table, identity
from harness.toy_crypto import toy_crypto
from tests.bots.kit import any_move, traces

HOSTILE_NAMES = (
    "<script>window.hit=1</script>",
    '"><img src=x onerror=window.hit=1>',
    "</style></title><!-- &amp; {player}",
    "שרה Žofie Оксана 🦊",
    "W" * 96,
)


def _table(seats=3, seed=1, version=V2):
    rng = random.Random(seed)
    return Table(
        seats,
        "rulebook",
        seed,
        choose=lambda view: bots.choose("normal", view, rng),
        version=version,
    )


def _after(turns, version=V2):
    return _table(version=version).until(
        lambda t: t.match.need.step is Step.MOVE and t.view.number > turns
    )


def _false_pass():
    table = _after(3)
    entry = table.actor.sign(table.match, Kind.PLAY, TimedPlay({"do": "pass"}, None, False))
    return [table.commit(entry).finish().record()]


def _wrong_seed():
    table = _table().finish()
    wrong = Seed.make(identity(1), table.charter.game_id, 1, table.match.end.hash, bytes(32))
    first, _, third = table.record().seeds
    return [table.record(seeds=(first, wrong, third))]


def _fork():
    """In version 1 votes alone prove a fork, so that nobody is named for it."""
    sides = _after(3, V1), _after(3, V1)
    for term, side in enumerate(sides):
        side.commit(side.actor.play(side.match, side.view.legal_moves()[term]), term=term)
    return [side.record(heads=()) for side in sides]


def _one_seed():
    whole = _table().finish().record()
    return [replace(whole, seeds=whole.seeds[:1])]


_RECORDS = {
    "fair": lambda: [_table().finish().record()],
    "hostile names": lambda: [_table([HOSTILE_NAMES[:2], HOSTILE_NAMES[2:]]).finish().record()],
    "solo": lambda: [_table([["Ada", Seat("Robot", bot=True)]]).finish().record()],
    "one seed": _one_seed,
    "running": lambda: [_after(5).record(closed=False)],
    "just dealt": lambda: [_after(0).record(closed=False)],
    "not dealt": lambda: [_table().record(closed=False)],
    "false pass": _false_pass,
    "wrong seed": _wrong_seed,
    "fork": _fork,
}
VERDICTS = {
    "fair": Verdict.VERIFIED,
    "hostile names": Verdict.VERIFIED,
    "solo": Verdict.VERIFIED,
    "one seed": Verdict.PARTIAL,
    "running": Verdict.INCOMPLETE,
    "just dealt": Verdict.INCOMPLETE,
    "not dealt": Verdict.INCOMPLETE,
    "false pass": Verdict.CHEAT,
    "wrong seed": Verdict.CHEAT,
    "fork": Verdict.FORK,
    "damaged": Verdict.INVALID,
}


@cache
def audited(case):
    with toy_crypto():
        if case != "damaged":
            return audit(_RECORDS[case]())
        data = bytearray(record.write(_after(0).record()))
        data[len(data) // 2] ^= 1
        return audit_files([bytes(data)])


def report_of(trace):
    """For a game that only the engine has played."""
    winners = tuple(trace.players[seat] for seat in trace.winners)
    return Report(
        Verdict.VERIFIED, players=trace.players, winners=winners, reason=trace.reason, trace=trace
    )


def random_game(wanted=None, rules="rulebook", seats=3, chain=7):
    """The first of a seeded series that is `wanted`, so no test hangs on what one seed deals."""
    series = traces([any_move] * seats, 1000, 0, replace(RULE_SETS[rules], chain=chain))
    return next(filter(wanted, series))
