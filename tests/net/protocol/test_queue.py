"""People, not laptops: who has a seat, who waits, and who says ready."""

from dataclasses import replace as changed

import pytest

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.reception import seat_id_of
from aquarius_lan.net.api.settings import (
    CLOCK,
    FIRST_TO,
    STRICT,
)
from aquarius_lan.net.protocol import limits
from harness.simulator.mesh_liar import bend_bid
from harness.simulator.storm import fast
from tests.net.protocol.scenes import gathered, playing, refused, seated, verified, waiting_for

SHORT = changed(RULE_SETS["kids"], chain=3)


@pytest.fixture(autouse=True)
def _fast():
    with fast():
        yield


def guests(sim, laptop, *names):
    for name in names:
        laptop.command(commands.AddSeat(Seat(name), name, guest=True))
        sim.run(0.5)


def ready(laptop):
    return [player.name for player in laptop.status().lobby.players if player.ready]


def play(sim, laptops):
    """Everyone with a seat says ready. Returns the report, once all are back in the lobby."""
    for laptop in laptops:
        laptop.published.clear()
        if laptop.status().lobby.seated:
            laptop.command(commands.Ready(ids=tuple(one.id for one in laptop.status().seats)))
    report = verified(sim, laptops)
    sim.run(1)
    return report


def test_each_person_says_ready_and_the_peer_signs_after_the_last(sim):
    ada, bo = gathered(sim, "Ada", "Bo", rules=SHORT, players=4)
    guests(sim, ada, "Gil", "Hal")
    assert ready(ada) == ready(bo) == ["Ada", "Bo"]
    ada.command(commands.Ready(ids=("Hal",)))
    sim.run(1)
    assert ready(ada) == ready(bo) == ["Ada", "Hal", "Bo"]
    ada.command(commands.Ready(False, ("Hal",)))
    ada.command(commands.Ready(ids=("Gil",)))
    sim.run(3)
    assert ready(bo) == ["Ada", "Gil", "Bo"] and bo.peer is None
    ada.command(commands.Ready(ids=("Hal",)))
    assert sorted(verified(sim, [ada, bo]).players) == ["Ada", "Bo", "Gil", "Hal"]


def test_people_speak_in_their_own_names_with_a_seat_or_without(sim):
    ada, bo = gathered(sim, "Ada", "Bo", rules=SHORT)
    guests(sim, bo, "Ada", "Gil")
    bo.command(commands.SitOut("Gil"))
    for who in "Ada", "Gil", None:
        sim.run(0.5)
        bo.command(commands.Say("hi", id=who))
    sim.run(1)
    for laptop in ada, bo:
        assert [line.player for line in laptop.seen(events.Chatted)] == ["Ada 2", "Gil", "Bo"]
    assert (ada.status().watchers, ada.status().waiting) == (("Gil",), ())


def test_a_laptop_brings_only_so_many(sim):
    [ada] = gathered(sim, "Ada")
    guests(sim, ada, *(f"G{n}" for n in range(1, limits.SEATS_AT_A_LAPTOP)))
    assert ada.status().waiting == tuple(f"G{n}" for n in range(5, limits.SEATS_AT_A_LAPTOP))
    with refused(CommandError.TOO_MANY_PEOPLE):
        guests(sim, ada, "One more")
    with refused(CommandError.TOO_MANY_SEATS):
        ada.command(commands.AddSeat(Seat("Comet", bot=True), "comet"))
    with refused(CommandError.TABLE_FULL):
        ada.command(commands.Ready(ids=("G5",)))


def test_those_who_waited_come_in_and_those_who_sat_longest_make_room(sim):
    ada, bo = gathered(sim, "Ada", "Bo", rules=SHORT)
    guests(sim, ada, "Cy", "Dee")
    guests(sim, bo, "Eli", "Fay")
    laptops = [ada, bo, *gathered(sim, "Gus")]
    everyone = {"Ada", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus"}
    for waiting in ("Fay", "Gus"), ("Bo", "Ada"), ("Dee", "Cy"), ("Fay", "Eli"):
        assert {laptop.status().waiting for laptop in laptops} == {waiting}
        assert set(play(sim, laptops).players) == everyone - set(waiting)


def test_every_screen_shows_the_queue_during_a_game_and_it_is_kept_to(sim):
    ada, bo = gathered(sim, "Ada", "Bo", bots=1, rules=changed(SHORT, chain=4))
    for laptop in ada, bo:
        laptop.command(commands.Ready())
    sim.until(lambda: ada.turn)
    go_on = waiting_for(sim, ada)
    laptops = [ada, bo, *gathered(sim, "Zed", "Fay")]
    guests(sim, bo, "Gil")
    laptops += gathered(sim, "Eli", "Out")
    laptops[-1].command(commands.SitOut())
    sim.run(1)
    assert {laptop.status().waiting for laptop in laptops} == {("Zed", "Fay", "Gil", "Eli")}
    go_on()
    verified(sim, laptops)
    sim.run(1)
    for laptop in laptops:
        assert sorted(seated(laptop)) == ["Bo", "Eli", "Fay", "Gil", "Zed"]
        assert laptop.status().waiting == ("Ada",)


def test_a_wish_for_a_rematch_stands_while_one_who_waited_comes_in(sim):
    ada, bo = playing(sim, 2, bots=1, players=4, rules=changed(SHORT, chain=5))
    fay = sim.add("Fay", players=2).start()
    sim.until(lambda: fay.seen(events.Started))
    sim.lag = {(fay, ada): 0.5, (fay, bo): 0.5}
    for laptop in ada, bo:
        sim.until(lambda laptop=laptop: laptop.status().lobby)
        laptop.command(commands.Ready())
    sim.until(lambda: len(ada.seen(events.Started)) == 2)
    assert "Fay" in ada.seen(events.Started)[1].players


def test_two_who_wait_watch_the_game_and_start_none_of_their_own(sim):
    [ada] = gathered(sim, "Ada", rules=SHORT)
    guests(sim, ada, "Bo", "Cy", "Dee", "Eli")
    late = gathered(sim, "Fay", "Gus", players=2)
    sim.run(5)
    shown = [len(laptop.seen(events.LobbyChanged)) for laptop in late]
    ada.command(commands.Ready(ids=("0", "Bo", "Cy", "Dee", "Eli")))
    sim.until(lambda: all(laptop.turn for laptop in late))
    for laptop, count in zip(late, shown, strict=True):
        assert not any(it.lobby.seated for it in laptop.seen(events.LobbyChanged)[count:])
    assert len(verified(sim, [ada, *late]).players) == 5


def test_sitting_out_frees_a_seat_and_sitting_in_joins_the_back(sim):
    ada, bo = gathered(sim, "Ada", "Bo")
    guests(sim, bo, "Cy", "Dee", "Eli", "Fay", "Gus")
    ada.command(commands.SitOut())
    sim.run(1)
    assert seated(ada) == ["Bo", "Cy", "Dee", "Eli", "Fay"]
    with refused(CommandError.SITTING_OUT):
        ada.command(commands.Ready())
    ada.command(commands.SitOut(out=False))
    sim.run(1)
    assert ada.status().waiting == bo.status().waiting == ("Gus", "Ada")


def test_bots_start_no_game_among_themselves(sim):
    [ada] = gathered(sim, "Ada", bots=2)
    ada.command(commands.SitOut())
    sim.run(5)
    assert len(seated(ada)) == 2 and ada.peer is None


def test_auto_never_plays_a_guests_seat(sim):
    [ada] = gathered(sim, "Ada", auto=True, rules=SHORT)
    guests(sim, ada, "Bo", "Cy")
    ada.command(commands.SitOut())
    ada.command(commands.Ready(ids=("Bo", "Cy")))
    sim.until(lambda: ada.turn)
    assert not any(player.auto for player in ada.status().game.players)


def test_proposals_on_different_topics_all_stand(sim):
    laptops = gathered(sim, "Ada", rules=SHORT, clock=30)
    laptops += gathered(sim, "Bo", strict=True) + gathered(sim, "Cy", first_to=3, clock=20)

    def shown():
        lobbies = (laptop.status().lobby for laptop in laptops)
        return {
            (it.rules, it.settings[CLOCK], it.settings[STRICT], it.settings[FIRST_TO])
            for it in lobbies
        }

    assert shown() == {(SHORT, 20, True, 3)}
    laptops[0].command(commands.ProposeSetting(CLOCK, None))
    laptops[2].command(commands.ProposeSetting(STRICT, False))
    sim.run(1)
    assert shown() == {(SHORT, None, False, 3)}


def test_two_laptops_with_one_persons_key_both_get_a_seat(sim):
    ada, twin = gathered(sim, "Ada", "Ada", keys={"ada": bytes(range(32))}, rules=SHORT)
    assert len(twin.seen(NoticeCode.KEY_IN_USE)) == 1 and not ada.seen(NoticeCode.KEY_IN_USE)
    assert sorted(play(sim, [ada, twin]).players) == ["Ada", "Ada 2"]


def test_a_laptop_cannot_talk_its_people_to_the_front_of_the_queue(sim):
    ada, bo = gathered(sim, "Ada", "Bo")
    guests(sim, ada, "Cy", "Dee", "Eli", "Fay")
    tobin = sim.add("Tobin").start()
    bend_bid(sim, tobin, queue=lambda _, bid: bid.queue[::-1])
    guests(sim, tobin, "Uma")
    sim.run(2)
    assert ada.status().waiting == bo.status().waiting == ("Fay", "Tobin", "Uma")


def test_a_laptop_that_calls_its_people_ready_and_never_signs_does_not_look_ready(sim):
    ada, tobin = gathered(sim, "Ada", "Tobin")
    draft = ada.node.lifecycle.lobby._draft.game
    bend_bid(sim, tobin, willing=lambda _, bid: (draft, sum(bid.queue, ())))
    sim.run(1)
    assert ready(ada) == []


def terms_of(laptop):
    return laptop.peer.head.charter.body.agreement


def test_the_hair_opens_the_night_and_then_the_start_goes_round(sim):
    laptops = [
        sim.add(name, seats=(Seat(name, hair),), rules=SHORT, clock=30).start()
        for name, hair in [("Ada", 10), ("Bo", 45), ("Cy", None)]
    ]
    sim.run(2)
    games = [(play(sim, laptops).players[0], terms_of(laptops[0])) for _ in range(4)]
    openers = [opener for opener, _ in games]
    assert openers[0] == openers[3] == "Bo" and sorted(openers[:3]) == ["Ada", "Bo", "Cy"]
    assert [(len(it.after), it.clock) for _, it in games] == [(0, 30), (1, 30), (1, 30), (1, 30)]


def test_after_a_restart_with_no_saved_lobby_the_game_tells_who_is_a_guest(sim):
    keys = {"ada": b"a" * 32, "bo": b"b" * 32}
    [ada] = gathered(sim, "Ada", keys=keys, rules=changed(SHORT, chain=4), strict=True)
    gil = commands.AddSeat(Seat("Gil"), "gil", b"g" * 32, guest=True)
    for command in (
        commands.ChangeSeat("0", Seat("Adele")),
        commands.AddSeat(Seat("Bo"), "bo"),
        commands.AddSeat(Seat("Comet", bot=True), "comet", level="hard"),
        gil,
        commands.AddSeat(Seat("Hal"), "hal", b"h" * 32, guest=True),
        commands.Ready(ids=("0", "bo", "gil", "hal")),
    ):
        ada.command(command)
    sim.until(lambda: ada.turn)
    before = terms_of(ada).holders
    ada.kill()
    ada.lobby = None
    seats = ada.start(strict=False).status().seats
    people = [(one.player, one.guest) for one in seats if not one.seat.bot]
    assert people == [("Adele", False), ("Bo", False), ("Gil", True), ("Hal", True)]
    ada.command(commands.RemoveSeat(seat_id_of(b"h" * 32)))
    verified(sim, [ada])
    sim.run(1)
    assert play(sim, [ada]).agreement.holders == before[:4] and terms_of(ada).strict
    assert seated(ada) == ["Adele", "Bo", "Comet", "Gil"]
