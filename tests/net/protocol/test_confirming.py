"""A game that lacks a laptop's signature and seed is completed when that laptop is next met."""

from dataclasses import replace

import pytest

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Remark, Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.league.results import judge
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol.exchange.confirming import confirm
from aquarius_lan.net.protocol.messages import Reminder, Seeds
from harness.fair_table import NAMES, SMALL, lasting
from tests.cheats.live import body_of
from tests.cheats.scenes import split_in_two
from tests.net.protocol.scenes import sit

NO_CHAIN = replace(SMALL, chain=12)
"""A short game that no chance chain ends early."""


def ended_without_cy(sim):
    laptops = [sit(sim, name, rules=NO_CHAIN, players=3) for name in ("Ada", "Bo", "Cy")]
    ada, bo, cy = laptops
    for laptop in laptops:
        laptop.think = 0.1
    sim.until(lambda: all(laptop.turn >= 3 for laptop in laptops))
    cy.kill()
    ada.think = bo.think = 0
    report, _ = sim.finish([ada, bo], limit=600)
    assert (report.verdict, report.missing) == (Verdict.PARTIAL, ("Cy",))
    return ada, bo, cy, bytes.fromhex(report.game)


def verdict_on(laptop, game):
    return game in laptop.shelf.results and laptop.shelf.results[game].verdict


@pytest.mark.parametrize(
    "options", [{}, {"fresh": True}, {"table": "monday"}], ids=["resumed", "new", "another table"]
)
def test_the_missing_laptop_confirms_on_another_day(sim, options):
    ada, bo, cy, game = ended_without_cy(sim)
    ada.kill(), bo.kill()
    for laptop in ada, cy:
        laptop.start(players=None, **options)
    sim.until(lambda: ada.seen(NoticeCode.GAME_CONFIRMED))
    assert verdict_on(ada, game) is verdict_on(cy, game) is Verdict.VERIFIED
    assert audit_files([ada.shelf.files[game]]).verdict is Verdict.VERIFIED
    assert not cy.files and not cy.shelf.unconfirmed
    assert bool(cy.seen(NoticeCode.ENDED_MEANWHILE)) == (not options)
    sim.run(2)
    assert cy.status().night == ada.status().night and len(cy.status().lobby.players) == 2
    cy.kill()
    bo.start(players=None, **options)
    sim.until(lambda: verdict_on(bo, game) is Verdict.VERIFIED)


@pytest.mark.parametrize("fresh", [False, True])
def test_the_verdict_changes_on_a_screen_that_still_shows_it(sim, fresh):
    ada, bo, cy, game = ended_without_cy(sim)
    cy.start(players=None, fresh=fresh)
    sim.until(lambda: ada.report.verdict is bo.report.verdict is Verdict.VERIFIED)
    sim.run(10)
    assert verdict_on(ada, game) is verdict_on(cy, game) is Verdict.VERIFIED
    assert len(ada.seen(NoticeCode.GAME_CONFIRMED)) == 1 and not ada.seen(events.Closed)


def test_a_winner_whose_seed_never_arrived_wins_once_it_does(sim):
    laptops = [sit(sim, name, rules=SMALL, players=2) for name in ("Ada", "Bo")]
    sim.tamper = lambda _from, _to, data: [] if isinstance(body_of(data), Seeds) else [data]
    report, _ = sim.finish(laptops)
    [loser] = [laptop for laptop in laptops if laptop.name not in report.winners]
    first = loser.published[0].result
    assert (first.verdict, first.winners) == (Verdict.PARTIAL, ())
    sim.until(lambda: loser.status().night.wins.get(report.winners[0]) == 1)


def test_a_laptop_that_gave_the_game_up_alone_has_kept_its_seed(sim):
    laptops = [sit(sim, name, rules=NO_CHAIN, players=3) for name in ("Ada", "Bo", "Cy")]
    ada, bo, cy = laptops
    for laptop in laptops:
        laptop.think = 0.1
    sim.until(lambda: all(laptop.turn >= 3 for laptop in laptops))
    sim.split([cy])
    sim.run(15)
    cy.command(commands.Abandon())
    report, *_, alone = sim.finish(laptops, limit=600)
    assert (report.verdict, alone.verdict) == (Verdict.PARTIAL, Verdict.INCOMPLETE)
    sim.heal()
    sim.until(lambda: verdict_on(ada, bytes.fromhex(report.game)) is Verdict.VERIFIED)
    assert bo.node and not cy.shelf.unconfirmed


def test_a_laptop_that_revealed_its_seed_before_it_was_free_to_sign_signs_afterwards(sim):
    ada, bo, cy, game = ended_without_cy(sim)
    sim.tamper = lambda _from, _to, data: [] if isinstance(body_of(data), Reminder) else [data]
    cy.start(players=None)
    sim.until(lambda: verdict_on(ada, game) is verdict_on(bo, game) is Verdict.VERIFIED)
    sim.until(lambda: cy.report.verdict is Verdict.VERIFIED)
    first = cy.published[0]
    assert [found.code for found in first.report.findings] == [Remark.END_UNSIGNED]
    assert first.unconfirmed and not cy.shelf.unconfirmed


def test_nothing_is_signed_or_revealed_for_an_end_that_is_not_settled(sim):
    ada, _, cy, game = ended_without_cy(sim)
    cy.shelf.unconfirmed[game] = cy.files[game]
    [saved] = cy.shelf.read(game, with_secrets=True).saved
    whole = record.read(ada.shelf.files[game])
    assert judge(confirm(whole, saved)).verdict is Verdict.VERIFIED
    assert confirm(record.Record(whole.charter, whole.commits), saved) is None
    assert confirm(record.Record(whole.charter, whole.commits[:-1], whole.heads), saved) is None


@pytest.mark.parametrize("finished", [True, False], ids=["both ended", "one side did not"])
def test_another_history_convicts_whoever_signed_both(sim, finished):
    sim, ada, cleo, twin = split_in_two(keys={n.lower(): lasting(n).secret for n in NAMES})
    sim.play_on()
    if not finished:
        start = cleo.turn
        sim.until(lambda: cleo.turn >= start + 2, limit=300)
        twin.kill()
    [report, *_] = sim.finish([ada, cleo][: 1 + finished], limit=300)
    game = bytes.fromhex(report.game)
    for laptop in sim.laptops:
        laptop.kill()
    sim.heal()
    for laptop in ada, cleo:
        laptop.start(players=None, fresh=True).open_shelf()
    sim.until(lambda: verdict_on(ada, game) is verdict_on(cleo, game) is Verdict.CHEAT)
    assert ada.shelf.results[game].cheats == cleo.shelf.results[game].cheats == ("Tobin",)
