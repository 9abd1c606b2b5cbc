"""A table has one game at a time, and no game keeps it for ever."""

import pytest
from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import WaitReason
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol import timing
from aquarius_lan.ui.text import events as event_words
from aquarius_lan.ui.text import lobby as lobby_words
from tests.net.protocol.scenes import LONG, gathered, playing, seated, verified, waiting_for

ADVICE = "--table"


def latecomers(sim, **options):
    return [sim.add(name, players=2, **options).start() for name in ("Fay", "Gus")]


def games(laptops):
    return {laptop.peer and laptop.peer.game_id for laptop in laptops}


def outage(sim):
    survivor, *lost = playing(sim, 3)
    for laptop in lost:
        laptop.kill()
    sim.run(3)
    return survivor, lost


def test_latecomers_queue_while_the_game_waits_for_a_majority(sim):
    survivor, lost = outage(sim)
    late = latecomers(sim)
    sim.run(6)
    assert games(late) == games([survivor])
    assert sorted(survivor.status().waiting) == ["Fay", "Gus"]
    for laptop in late:
        wait = laptop.seen(events.Paused)[-1].why
        assert wait == laptop.status().game.waiting
        assert (wait.what, set(wait.players)) == (WaitReason.MAJORITY, {it.name for it in lost})
        for text in str(event_words.waiting(wait)), event_words.waiting(wait).message:
            assert ADVICE in text and "abandon" not in text
    assert ADVICE not in event_words.waiting(survivor.status().game.waiting).message
    verified(sim, [survivor, *(laptop.start() for laptop in lost), *late])


def test_latecomers_can_play_at_once_under_another_table_name(sim):
    outage(sim)
    late = latecomers(sim)
    sim.run(4)
    for laptop in late:
        laptop.kill()
    for laptop in late:
        laptop.start(table="saturday")
    assert sorted(verified(sim, late).players) == ["Fay", "Gus"]


def test_latecomers_get_the_table_once_its_game_is_given_up(sim):
    survivor, _ = outage(sim)
    late = latecomers(sim)
    sim.run(4)
    survivor.command(commands.Abandon())
    sim.until(lambda: all(len(seated(laptop)) == 3 for laptop in late), limit=5)


def test_a_game_that_stands_still_gives_up_the_table(sim, monkeypatch):
    monkeypatch.setattr(timing, "STANDSTILL", 8)
    survivor, _ = outage(sim)
    late = latecomers(sim)
    sim.run(7)
    assert games(late) == games([survivor])
    assert sorted(verified(sim, late).players) == ["Fay", "Gus"]
    assert [len(laptop.seen(NoticeCode.STANDS_STILL)) for laptop in late] == [1, 1]


def test_those_still_in_the_lobby_watch_again_when_the_game_goes_on(sim, monkeypatch):
    monkeypatch.setattr(timing, "STANDSTILL", 8)
    laptops = playing(sim, 2)
    go_on = waiting_for(sim, laptops[0])
    late = gathered(sim, "Fay", "Gus")
    sim.until(lambda: all(len(seated(laptop)) == 2 for laptop in late), limit=10)
    sim.run(4)
    go_on()
    verified(sim, [*laptops, *late])


@pytest.mark.parametrize("typed", [False, True])
def test_latecomers_wait_for_a_slow_deal_and_then_watch(sim, typed):
    ada, bo = gathered(sim, "Ada", "Bo", rules=LONG)
    bo.command(commands.Ready())
    sim.run(0.5)
    bo.freeze()
    ada.command(commands.Ready())
    sim.run(0.1)
    late = gathered(sim, "Fay", "Gus") if typed else latecomers(sim)
    for laptop in late * typed:
        laptop.command(commands.Ready())
    sim.run(2 if typed else 6)
    assert games(late) == {None}
    assert all(ADVICE in lobby_words.promise(laptop.status()).message for laptop in late)
    assert sorted(ada.status().waiting) == ["Fay", "Gus"]
    bo.thaw()
    assert sorted(verified(sim, [ada, bo, *late]).players) == ["Ada", "Bo"]


def test_a_deal_that_is_only_claimed_holds_the_lobby_for_a_while(sim):
    liar = sim.add("Tobin", bots=1, players=2).start()
    sim.until(lambda: liar.peer)
    progress = liar.peer.progress()
    liar.peer.progress = lambda: replace(progress, begun=False, going=True)
    liar.node.lifecycle.step = lambda: None
    liar.honest = False
    late = latecomers(sim)
    assert sim.until(lambda: all(laptop.peer for laptop in late), limit=35) > 20


def test_those_who_missed_the_rematch_watch_it(sim):
    laptops = playing(sim, 4)
    first = verified(sim, laptops)
    sim.run(60)  # So that nobody is new here, even by the measure of a link that was down.
    players, missed = laptops[:2], laptops[2:]
    sim.split(players)
    sim.run(4)
    for laptop in players:
        laptop.command(commands.Ready())
    sim.until(lambda: all(it.peer.game_id.hex() != first.game and it.turn for it in players))
    players[0].command(commands.Pause())
    sim.heal()
    sim.run(3)
    assert games(missed) == games(players)
    assert ADVICE in event_words.waiting(missed[0].status().game.waiting).message


def hand_on(sim, leavers):
    heirs = []
    for leaver in leavers:
        heirs.append(heir := sim.watcher(f"{leaver.name}'s heir"))
        heir.think = 0.3
        sim.until(lambda heir=heir: heir.seen(events.Started))
        sim.run(0.4)
        leaver.command(commands.Leave(heir.name))
        sim.until(lambda leaver=leaver: leaver.node is None)
    return heirs


def test_a_game_that_only_heirs_play_can_be_watched(sim):
    heirs = hand_on(sim, playing(sim, 2))
    late = [sim.watcher("Eve"), *latecomers(sim)]
    sim.until(lambda: all(laptop.seen(events.Started) for laptop in late), limit=3)
    verified(sim, [*heirs, *late])


def test_a_player_returns_to_a_game_in_which_all_others_have_handed_on(sim):
    away, *leavers = playing(sim, 3)
    away.kill()
    sim.run(3)
    heirs = hand_on(sim, leavers)
    away.start()
    sim.until(lambda: away.peer.head.index == heirs[0].peer.head.index, limit=3)
    verified(sim, [away, *heirs])


def test_a_watcher_cannot_pass_itself_off_as_an_heir(sim):
    laptops = playing(sim, 2)
    liar = sim.watcher("Tobin")
    sim.until(lambda: liar.turn)
    for laptop in laptops:
        laptop.kill()
    progress = replace(liar.peer.progress(), going=True, peers=(0, 1))
    liar.peer.progress = lambda: progress
    liar.node.lifecycle.step = lambda: None
    eve = sim.watcher("Eve")
    sim.run(1)
    sim.transmit(liar, eve, wire.encode(m.Chartered(liar.peer.channel.charter)))
    sim.run(4)
    assert eve.peer is None and not eve.seen(events.Started)
