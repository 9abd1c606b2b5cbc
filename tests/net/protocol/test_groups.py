"""How the lobby agrees on a game's group and night, and who is shown the score."""

from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.league.people import Label
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.settings import FIRST_TO, RULES
from aquarius_lan.net.api.status import GroupStatus
from aquarius_lan.net.protocol.lobby.continuity import PATIENCE
from aquarius_lan.net.protocol.messages import Past
from harness.simulator.mesh_liar import bend_bid
from harness.simulator.storm import fast
from tests.net.protocol.scenes import gathered, verified

SHORT = changed(RULE_SETS["kids"], chain=3)
INVENTED = (b"x" * 32,)


@pytest.fixture(autouse=True)
def _fast():
    with fast():
        yield


def ready(*laptops):
    for laptop in laptops:
        laptop.published.clear()
        laptop.command(commands.Ready())


def play(sim, *laptops):
    sim.run(1)
    ready(*laptops)
    report = verified(sim, laptops)
    sim.run(1)
    return report


def game_of(report):
    return bytes.fromhex(report.game)


def bid_of(laptop):
    return laptop.node.lifecycle.lobby.bid()


def played(sim, *names, **options):
    laptops = gathered(sim, *names, rules=SHORT, **options)
    return play(sim, *laptops), *laptops


def invent_a_game(book):
    [real] = book.results.values()
    book.add([replace(real, order=(*real.order[:3], *INVENTED), after=(real.game,))])


def a_week_passes(*laptops):
    for book in (laptop.node.scorebook for laptop in laptops):
        book.add([], old=book.results)


def test_a_newcomer_is_told_of_the_records_and_sees_no_score_or_name_before_the_deal(sim):
    first, ada, bo, dee = played(sim, "Ada", "Bo", "Dee")
    dee.command(commands.Quit())
    [cy] = gathered(sim, "Cy")
    group = ada.status().group
    assert set(group.members) == {Label("Ada"), Label("Bo"), Label("Dee")}
    assert group.newcomers == ("Cy",) and ada.status().night.wins
    assert cy.status().group == GroupStatus() and not cy.status().night.wins
    assert b"Dee" not in wire.encode(bid_of(ada))
    second = play(sim, ada, bo, cy).agreement
    assert (second.group, second.after) == (first.agreement.group, (game_of(first),))
    assert ada.status().group.newcomers == ()


def test_a_stranger_who_meets_one_member_hears_nothing_and_cannot_claim_the_group(sim):
    first, ada, bo = played(sim, "Ada", "Bo")
    bo.command(commands.Quit())
    a_week_passes(ada)
    [eve] = gathered(sim, "Eve")
    assert bid_of(ada).past is None and ada.status().group == GroupStatus(new=True)
    claim = Past(first.agreement.group, True, (game_of(first),), True, None)
    bend_bid(sim, eve, past=claim)
    sim.run(2)
    draft = ada.node.lifecycle.lobby._draft.body.agreement
    assert draft.group != claim.group and draft.after == draft.earlier == ()


def test_a_rematch_against_bots_changes_no_groups_score(sim):
    first, ada, bo = played(sim, "Ada", "Bo")
    bo.command(commands.Quit())
    ada.command(commands.AddSeat(Seat("Comet", bot=True), "comet"))
    sim.run(5)
    alone = play(sim, ada)
    assert alone.agreement.group != first.agreement.group
    assert set(ada.status().night.wins) == {"Ada", "Comet"} and bid_of(ada).past is None


@pytest.mark.parametrize(
    ("names", "right_clocks", "goes_on"),
    [("ABC", 2, False), ("ABC", 1, True), ("AB", 1, False)],
    ids=["most say over", "most say on", "a tie"],
)
def test_the_night_goes_on_only_if_most_laptops_say_so(sim, names, right_clocks, goes_on):
    first, *laptops = played(sim, *names)
    a_week_passes(*laptops[:right_clocks])
    sim.run(1)
    assert {bool(laptop.status().night.wins) for laptop in laptops} == {goes_on}
    second = play(sim, *laptops).agreement
    assert (second.after if goes_on else second.earlier) == (game_of(first),)


def test_one_laptop_cannot_move_two_into_another_night_or_group(sim):
    first, ada, _bo, eve = played(sim, "Ada", "Bo", "Eve")
    group = first.agreement.group
    for lie in Past(group, True, INVENTED, True, 0), Past(b"g" * 32, True, INVENTED, True, 0):
        bend_bid(sim, eve, past=lie, declines=(group,))
        sim.run(2)
        draft = ada.node.lifecycle.lobby._draft.body.agreement
        assert (draft.group, draft.after) == (group, (game_of(first),))


def test_a_member_signs_no_list_of_games_that_it_has_not_audited(sim):
    _, ada, *liars = played(sim, "Ada", "Eve", "Zed")
    for book in (liar.node.scorebook for liar in liars):
        invent_a_game(book)
    sim.run(1)
    ready(ada)
    sim.run(PATIENCE + 1)
    assert bid_of(ada).ready is None and ada.seen(NoticeCode.PAST_UNCHECKED)


def test_two_laptops_that_never_agree_on_the_games_begin_a_new_night(sim):
    first, ada, bo = played(sim, "Ada", "Bo")
    invent_a_game(bo.node.scorebook)
    second = play(sim, ada, bo).agreement
    assert (second.group, second.after) == (first.agreement.group, ())
    assert ada.seen(NoticeCode.NIGHT_DISPUTED) and not ada.seen(NoticeCode.READY_CLEARED)


def test_a_match_starts_from_nothing_and_a_change_of_its_rules_is_pointed_out(sim):
    _, ada, bo = played(sim, "Ada", "Bo")
    ada.command(commands.ProposeSetting(FIRST_TO, 2))
    winners = play(sim, ada, bo).winners
    night = bo.status().night
    assert sum(night.wins.values()) == len(winners) and not night.champions
    assert not bo.status().group.rules_differ
    ada.command(commands.ProposeSetting(RULES, changed(SHORT, chain=4)))
    sim.run(1)
    assert bo.status().group.rules_differ


def test_a_laptop_that_keeps_changing_what_it_says_of_the_past_is_named(sim):
    ada, tobin = gathered(sim, "Ada", "Tobin")
    bend_bid(sim, tobin, past=lambda *_: Past(wire.digest("g", int(sim.now)), True, (), None, None))
    ada.command(commands.Ready())
    sim.run(8)
    assert [it.details for it in ada.seen(NoticeCode.KEEPS_CHANGING)] == [{"player": "Tobin"}]


def test_no_game_starts_before_the_stored_games_are_in(sim):
    ada, bo = gathered(sim, "Ada", "Bo", rules=SHORT)
    ada.node.scorebook.loading = True
    ready(ada, bo)
    sim.run(3)
    assert ada.status().game is None
    ada.node.scorebook.loading = False
    verified(sim, [ada, bo])


@pytest.mark.parametrize("with_a_member", [True, False], ids=["with a member", "with a stranger"])
def test_one_who_comes_back_counts_a_missed_game_only_if_two_members_saw_it(sim, with_a_member):
    keys = {name: name.encode().ljust(32) for name in ("ada", "bo", "cy")}
    laptops = gathered(sim, "Ada", "Bo", "Cy", rules=SHORT, keys=keys)
    ada, bo, cy = (laptop.open_shelf() for laptop in laptops)
    first = play(sim, *laptops)
    bo.kill()
    if not with_a_member:
        cy.kill()
        cy = sim.add("Zed").start().open_shelf()
    sim.run(10)
    missed = play(sim, ada, cy)
    cy.kill()
    bo.start()
    sim.run(10)
    assert play(sim, ada, bo).agreement.after == (game_of(missed if with_a_member else first),)
    assert ada.status().night == bo.status().night
