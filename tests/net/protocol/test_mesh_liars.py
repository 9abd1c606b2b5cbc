"""One laptop lies outside a game's own messages. It must not stall, frame, split or eject."""

import random
from contextlib import suppress
from dataclasses import replace as changed

import pytest
from msgspec.structs import replace

from aquarius_lan.engine.cards import WILD
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import MAX_DECK, RULE_SETS
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Owner, Same
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.codes import CommandError, NoticeCode, TableError
from aquarius_lan.net.api.settings import (
    CLOCK,
    RULES,
)
from aquarius_lan.net.protocol import effects, limits
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links import relays
from aquarius_lan.net.protocol.links.greeting import GREETING, GreetingHeader, Hello
from harness.simulator.mesh_liar import MeshLiar, bend, bend_bid, read
from tests.net.protocol.scenes import (
    gathered,
    greeting_from,
    playing,
    refused,
    seated,
    verified,
    waiting_for,
)

SHORT = changed(RULE_SETS["kids"], chain=3)
FIVE = ["Ada", "Bo", "Cy", "Dee", "Eli"]


def key(laptop):
    return laptop.node.identity.key


def banned(laptop):
    return set(laptop.node._mesh._banned)


def told(laptop, code):
    return [notice.details for notice in laptop.seen(code)]


def play(sim, laptops):
    for laptop in laptops:
        laptop.command(commands.Ready())
    return verified(sim, laptops)


def relay(laptop, targets, data):
    node = laptop.node
    return wire.encode(relays.sign(node.identity, node._mesh.stamp(), targets, data))


def cut(sim, first, second):
    sim.blocked |= {(first, second), (second, first)}
    sim.run(2)


@pytest.mark.parametrize("where", ["lobby", "game"])
def test_a_flood_of_relays_gets_no_forwarder_dropped_and_starves_nobody(sim, where):
    """The flood is a little more than a laptop may send, in messages or in bytes."""
    if where == "lobby":
        ada, bo, cy, tobin = gathered(sim, "Ada", "Bo", "Cy", "Tobin")
        count, size = limits.NON_PLAYER_MESSAGES_PER_SECOND * limits.BURST_SECONDS + 50, 0
    else:
        ada, bo, cy, tobin = playing(sim, 4, turn=1)
        waiting_for(sim, ada)
        count, size = 100, limits.BYTES_PER_SECOND * limits.BURST_SECONDS // 90
    cut(sim, ada, cy)
    tobin.honest, passed_on, nobody = False, [], b"nobody".ljust(32)

    def tap(sender, receiver, data):
        if sender is bo and receiver is cy and nobody in data[:200]:
            passed_on.append(data)
        return [data]

    sim.tamper = tap
    for _ in range(count):
        sim.transmit(tobin, bo, relay(tobin, (nobody,), bytes(size)))
    ada.command(commands.Say("hello"))
    sim.run(1)
    assert not banned(ada) | banned(bo) | banned(cy)
    assert 0 < len(passed_on) <= count // limits.RELAY_SHARE
    assert cy.seen(events.Chatted) == [events.Chatted(ada.name, "hello")]


def test_a_watcher_that_plays_deaf_and_asks_for_much_sets_nobody_against_a_player(sim):
    ada, bo, cy = playing(sim, 3, turn=10)
    waiting_for(sim, ada)
    eve = sim.add("Eve", seats=()).start()
    bend(sim, eve, lambda _, it: replace(it, hears=()) if isinstance(it, m.Heartbeat) else it)
    cut(sim, ada, cy)
    ask = wire.encode(m.InGame(ada.peer.channel.game_id, m.Fetch(None)))
    lie, detours = sim.tamper, []

    def count(sender, receiver, data):
        if sender is ada and receiver is bo and relays.is_relay(data):
            detours.append(data)
        return lie(sender, receiver, data)

    sim.tamper = count
    for _ in range(40):
        for _ in range(40):
            sim.transmit(eve, ada, ask)
        sim.run(0.1)
    assert 0 < len(detours) < 300
    assert not banned(bo) | banned(cy)
    assert not cy.seen(events.WentAway)


def test_relayed_chat_that_is_saved_up_or_played_again_frames_nobody(sim):
    ada, bo, tobin = playing(sim, 3)
    waiting_for(sim, ada)
    cut(sim, ada, bo)
    hoard = []

    def keep(sender, receiver, data):
        if sender is tobin and receiver is bo and b"line" in data:
            hoard.append(data)
            return []
        return [data]

    sim.tamper = keep
    for number in range(3 * limits.CHAT_BURST):
        ada.command(commands.Say(f"line {number}"))
        sim.run(0.21)
    sim.tamper = None
    for data in hoard * 2:
        sim.transmit(tobin, bo, data)
    sim.run(1)
    lines = bo.seen(events.Chatted)
    assert len(lines) == len(set(lines)) >= 2 * limits.CHAT_BURST
    assert not banned(bo)


def test_a_window_of_stamps_never_forgets_and_takes_late_ones():
    window = relays.Window()
    for count in range(2, 4000, 2):
        window.add((1, count))
    assert all((1, count) in window for count in range(2, 4000, 2))
    assert (1, 3901) not in window and (2, 1) not in window


def test_a_directory_neither_replaces_nor_crowds_out_what_others_said(sim):
    ada, tobin = gathered(sim, "Ada", "Tobin")
    node, friend, rng = ada.node, Identity(bytes(32)).box_key, random.Random(1)
    node.discovered(friend, (Address.of("10.0.0.2", 7),), sim.now)
    for _ in range(5):
        junk = tuple(f"10.9.9.{n}:1" for n in range(limits.ADDRESSES))
        links = [friend, *(rng.randbytes(32) for _ in range(30))]
        directory = m.Directory(tuple(m.Contact(link, junk) for link in links))
        node.received(tobin.link, wire.encode(directory), sim.now)
    batch = [effect for effect in node.drain() if getattr(effect, "link", None) == friend]
    assert batch and all(isinstance(effect, effects.Dial) for effect in batch)
    assert all(dial.addresses[0] == Address.of("10.0.0.2", 7) for dial in batch)


def test_one_link_cannot_greet_under_two_keys(sim):
    [ada] = gathered(sim, "Ada")
    node, first, second = ada.node, Identity(bytes(32)), Identity(b"2" * 32)
    second.box_key = link = first.box_key
    too_long = GREETING + bytes(limits.GREETING_BYTES)
    for data in greeting_from(first, node), too_long, greeting_from(second, node):
        node.received(link, data, sim.now)
    assert list(node._mesh.remotes) == [first.key]
    sim.run(40)
    assert not node._mesh.remotes


def test_a_claim_of_great_age_and_another_version_ejects_nobody_who_has_company(sim):
    laptops = gathered(sim, "Ada", "Bo")
    for laptop in laptops:
        laptop.put(
            "received", b"x" * 32, GREETING + wire.encode(GreetingHeader(99, "friday", 10**9))
        )
    sim.run(0.1)
    assert [seated(laptop) for laptop in laptops] == [["Ada", "Bo"]] * 2


def test_a_laptop_that_waits_for_a_seat_can_neither_remove_nor_change_the_rules(sim):
    *five, fay = gathered(sim, *FIVE, "Fay")
    for command in commands.Remove("Eli"), commands.ProposeSetting(RULES, SHORT):
        with refused(CommandError.TABLE_FULL):
            fay.command(command)
    wish = m.Proposals(m.Proposal(m.MAX_COUNT, SHORT), m.Proposal(m.MAX_COUNT, 2))
    bend_bid(sim, fay, removed=tuple(map(key, five)), arrivals=((key(fay),),), proposals=wish)
    for laptop in five:
        sim.transmit(fay, laptop, wire.encode(m.Bye(fay.node._mesh.stamp(), removed=True)))
    late = sim.add("Gus").start()
    sim.run(3)
    for laptop in *five, late:
        assert seated(laptop) == FIVE
        assert laptop.status().lobby.rules.name == "rulebook"
        assert laptop.status().lobby.settings[CLOCK] is None
        assert not banned(laptop) and not laptop.seen(NoticeCode.PLAYER_REMOVED)


@pytest.mark.parametrize("seed", range(2))
def test_a_latecomer_that_claims_to_be_first_takes_no_earlier_seat_and_no_name(sim, seed):
    sim.rng.seed(seed)
    ada, bo = gathered(sim, "Ada", "Bo", bots=1)
    tobin = sim.add("Ada", bots=4).start()

    def lie(_, message):
        if not getattr(message, "bid", None):
            return message
        bid = replace(message.bid, arrivals=((key(tobin),),), removed=(key(ada), key(bo)))
        return replace(message, age=m.MAX_COUNT, bid=bid)

    bend(sim, tobin, lie)
    sim.run(3)
    assert seated(ada) == seated(bo) == ["Ada", "Ada bot 0", "Bo", "Bo bot 0", "Ada 2"]


def test_most_players_can_remove_whoever_came_first(sim):
    tobin, ada, bo = gathered(sim, "Tobin", "Ada", "Bo")
    ada.command(commands.Remove("Tobin"))
    sim.run(1)
    wish = {"player": "Ada", "target": "Tobin", "votes": 1, "needed": 2}
    assert told(ada, NoticeCode.WANTS_REMOVE) == told(bo, NoticeCode.WANTS_REMOVE) == [wish]
    bo.command(commands.Remove("Tobin"))
    sim.run(1)
    assert seated(ada) == seated(bo) == ["Ada", "Bo"]
    assert tobin.seen(events.Closed)[0].error.code is TableError.REMOVED


def test_a_standing_wish_does_not_eject_a_player_who_is_out_of_sight_for_a_moment(sim):
    ada, bo, tobin = gathered(sim, "Ada", "Bo", "Tobin")
    [eve] = gathered(sim, "Eve", seats=())
    bend_bid(sim, tobin, removed=(key(ada),))
    for laptop in ada, bo:
        laptop.freeze()
        sim.run(5)
        laptop.thaw()
        sim.run(2)
    assert not banned(bo) | banned(eve)
    assert seated(ada) == seated(bo) == seated(eve) == ["Ada", "Bo", "Tobin"]


def test_a_laptop_that_hides_from_its_senior_cannot_have_a_newcomer_eject_her(sim):
    [ada], tobin = gathered(sim, "Ada"), sim.add("Tobin").start()
    lie = {"arrivals": ((key(tobin),), (key(ada),)), "removed": (key(ada),)}

    def two_faced(receiver, message):
        if not getattr(message, "bid", None):
            return message
        return replace(message, bid=None if receiver is ada else replace(message.bid, **lie))

    bend(sim, tobin, two_faced)
    sim.run(2)
    [cy] = gathered(sim, "Cy")
    assert "Ada" in seated(cy) and not banned(cy)


def test_a_watcher_can_be_removed(sim):
    ada, bo = gathered(sim, "Ada", "Bo")
    [eve] = gathered(sim, "Ada", seats=())
    bo.command(commands.Remove("ada 2"))
    sim.run(1)
    assert told(ada, NoticeCode.PLAYER_REMOVED) == [{"player": "Ada 2", "by": "Bo"}]
    assert ada.status().watchers == bo.status().watchers == ()
    assert eve.seen(events.Closed)[0].error.code is TableError.REMOVED


def test_a_removed_laptop_that_stays_cannot_turn_a_newcomer_against_the_table(sim):
    ada, bo, tobin = gathered(sim, "Ada", "Bo", "Tobin")
    tobin.node.lifecycle.lobby.dismissed = lambda by: None
    bend_bid(sim, tobin, removed=(key(ada), key(bo)))
    ada.command(commands.Remove("Tobin"))
    sim.run(1)
    [cy] = gathered(sim, "Cy")
    assert seated(ada) == seated(bo) == seated(cy) == ["Ada", "Bo", "Cy"]


@pytest.mark.parametrize("count", [m.MAX_COUNT - 1, m.MAX_COUNT])
def test_a_count_at_its_limit_does_not_outlast_its_author(sim, count):
    ada, bo, tobin = gathered(sim, "Ada", "Bo", "Tobin")
    bend_bid(sim, tobin, proposals=m.Proposals(m.Proposal(count, RULE_SETS["arena"])))
    sim.run(1)
    bo.command(commands.ProposeSetting(RULES, RULE_SETS["first"]))
    ada.command(commands.Remove("Tobin"))
    for laptop, name in [(ada, "kids"), (bo, "arena"), (ada, "first"), (bo, "rulebook")]:
        sim.run(1)
        laptop.command(commands.ProposeSetting(RULES, RULE_SETS[name]))
        sim.run(1)
        assert ada.status().lobby.rules.name == bo.status().lobby.rules.name == name


def test_a_wish_that_is_taken_back_at_once_leaves_the_old_rules(sim):
    ada, bo = gathered(sim, "Ada", "Bo", rules=SHORT)
    sim.lag = {(ada, bo): 0.2, (bo, ada): 0.2}
    bo.command(commands.ProposeSetting(RULES, RULE_SETS["arena"]))
    sim.run(0.1)
    bo.command(commands.ProposeSetting(RULES, SHORT))
    sim.run(3)
    assert ada.status().lobby.rules == bo.status().lobby.rules == SHORT


@pytest.mark.parametrize("lie", ["copied key", "weak key", "table", "name", "person", "bot"])
def test_an_bid_that_no_game_could_start_with_gets_no_seat(sim, lie):
    tobin, ada, bo = gathered(sim, "Tobin", "Ada", "Bo", rules=SHORT)
    [own] = tobin.node.lifecycle.lobby.seats.entrants
    changes = {
        "copied key": {"box_key": ada.link},
        "weak key": {"box_key": bytes(32)},
        "table": {"table": "monday"},
        "name": {"entrants": (replace(own, seat=Seat("\x1b[2J")),)},
        "person": {"entrants": (replace(own, holder=ada.node.lifecycle.lobby.seats.person()),)},
        "bot": {"entrants": (replace(own, seat=Seat("Tobin", bot=True)),)},
    }
    bend_bid(sim, tobin, **changes[lie])
    sim.run(1)
    assert sorted(play(sim, [ada, bo]).players) == ["Ada", "Bo"]


def test_a_bad_signature_is_not_shown_as_ready(sim):
    ada, tobin = gathered(sim, "Ada", "Tobin")
    bend_bid(sim, tobin, ready=lambda _, bid: bid.ready and (bid.ready[0], bytes(64)))
    tobin.command(commands.Ready())
    sim.run(1)
    assert [player.ready for player in ada.status().lobby.players] == [False, False]


@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize("field", ["nonce", "proposals"])
def test_a_laptop_that_keeps_clearing_ready_is_named(sim, field, place):
    names = ["Ada", "Bo"]
    names.insert(place, "Tobin")
    honest = gathered(sim, *names)
    tobin = honest.pop(place)
    lies = {
        "nonce": lambda *_: int(sim.now).to_bytes(32),
        "proposals": lambda *_: m.Proposals(
            m.Proposal(place, changed(SHORT, chain=3 + int(sim.now) % 2))
        ),
    }
    bend_bid(sim, tobin, **{field: lies[field]})
    for _ in range(8):
        sim.run(1)
        honest[0].command(commands.Ready())
    for laptop in honest:
        assert told(laptop, NoticeCode.KEEPS_CHANGING) == [{"player": "Tobin"}]


def test_a_laptop_that_tells_each_something_else_is_named(sim):
    ada, bo, tobin = gathered(sim, "Ada", "Bo", "Tobin")
    bend_bid(sim, tobin, nonce=lambda receiver, _: key(receiver))
    sim.run(8)
    assert told(ada, NoticeCode.HEARD_DIFFERENTLY) == [{"player": "Bo", "players": ("Tobin",)}]
    assert told(bo, NoticeCode.HEARD_DIFFERENTLY) == [{"player": "Ada", "players": ("Tobin",)}]


def test_a_laptop_that_shows_itself_to_one_player_only_is_named_and_removed_there(sim):
    tobin, ada, bo = gathered(sim, "Tobin", "Ada", "Bo", rules=SHORT)
    bend(
        sim,
        tobin,
        lambda to, it: replace(it, bid=None) if to is bo and isinstance(it, m.Heartbeat) else it,
    )
    sim.run(8)
    assert {"player": "Bo", "players": ("Tobin",)} in told(ada, NoticeCode.HEARD_DIFFERENTLY)
    ada.command(commands.Remove("Tobin"))
    sim.run(1)
    assert sorted(play(sim, [ada, bo]).players) == ["Ada", "Bo"]


def test_a_laptop_that_spoils_every_deal_leaves_time_to_remove_it(sim):
    ada, bo = gathered(sim, "Ada", "Bo", players=3, rules=SHORT)
    tobin = sim.add("Tobin", players=3).start()
    tobin.honest = False
    sim.tamper = lambda sender, _, data: (
        [] if sender is tobin and isinstance(read(data), m.InGame) else [data]
    )
    tobin.node.lifecycle._begin = lambda charter: tobin.node.lifecycle.lobby.reopen()
    sim.until(lambda: len(ada.seen(NoticeCode.SETUP_FAILED)) == 2)
    sim.run(5)
    assert told(ada, NoticeCode.SETUP_FAILED) == [{"players": ("Tobin",)}] * 2
    ada.command(commands.Remove("Tobin"))
    sim.run(1)
    assert sorted(play(sim, [ada, bo]).players) == ["Ada", "Bo"]


def bluffer(sim):
    """It has a true charter of a game with its own bot, and says that the game is running."""
    tobin = sim.add("Tobin", bots=1, players=2).start()
    sim.until(lambda: tobin.peer)
    progress = replace(tobin.peer.progress(), begun=True, going=True, index=50)
    tobin.peer.step = lambda: None
    tobin.peer.ledger.serve = lambda *_: None
    tobin.peer.progress = lambda: progress
    tobin.node.lifecycle.step = lambda: None
    tobin.honest = False
    return tobin


def test_a_game_that_never_began_keeps_nobody_from_the_lobby(sim):
    bluffer(sim)
    ada = sim.add("Ada", players=2, rules=SHORT).start()
    sim.until(lambda: ada.peer, limit=2)
    sim.until(lambda: ada.peer is None, limit=12)
    sim.run(5)
    assert seated(ada) == ["Ada"]


def test_a_charter_that_is_held_back_does_not_pull_friends_out_of_their_lobby(sim):
    tobin = bluffer(sim)
    bend(sim, tobin, lambda _, it: m.Directory(()) if isinstance(it, m.Chartered) else it)
    ada, bo = gathered(sim, "Ada", "Bo")
    sim.run(2)
    sim.tamper = None
    for laptop in ada, bo:
        sim.transmit(tobin, laptop, wire.encode(m.Chartered(tobin.peer.channel.charter)))
    sim.run(1)
    assert seated(ada) == seated(bo) == ["Ada", "Bo"]


@pytest.mark.extended
@pytest.mark.parametrize(
    "deck",
    [("E",) * 16, (WILD,) * 16, ("EAFW",) * MAX_DECK, ("E",) * 17 + ("zap",)],
    ids=["smallest", "wild", "largest", "one action"],
)
def test_the_oddest_decks_that_the_wire_allows_can_be_played(sim, deck):
    verified(sim, sim.table(5 if len(deck) < 20 else 2, rules=changed(SHORT, deck=deck)))


def test_another_deck_under_a_known_name_is_pointed_out(sim):
    ada, tobin = gathered(sim, "Ada", "Tobin", rules=SHORT)
    assert not ada.seen(NoticeCode.ODD_DECK)
    tobin.command(commands.ProposeSetting(RULES, changed(SHORT, deck=("E",) * 20)))
    sim.run(1)
    assert told(ada, NoticeCode.ODD_DECK) == [{"rules": "kids"}]


def lobby_with_a_liar(sim, seed):
    sim.rng.seed(seed)
    names = FIVE[: 2 + seed % 3]
    honest = gathered(sim, *names, rules=SHORT)
    tobin = sim.add("Tobin", **({"seats": ()} if seed % 5 == 4 else {}))
    liar = MeshLiar(sim, tobin, random.Random(seed), chance=0.7)
    tobin.start()
    for _ in range(30):
        sim.run(0.3)
        for laptop in honest:
            assert laptop.node is not None, "it was ejected"
            lobby = laptop.status().lobby
            assert any(player.mine and player.name == laptop.name for player in lobby.players)
            assert seated(laptop)[: len(names)] == names
            assert not banned(laptop) & set(map(key, honest))
            assert not {told["player"] for told in told(laptop, NoticeCode.KEEPS_CHANGING)} & {
                *names
            }
            if laptop is honest[0]:
                laptop.command(commands.Ready())
    for _ in range(20):  # Its name may change under our hands, and it may be out of sight.
        status = honest[-1].status()
        for name in [*seated(honest[-1])[len(names) : len(names) + 1], *status.watchers]:
            with suppress(Refusal):
                honest[-1].command(commands.Remove(name))
        sim.run(0.3)
    honest[0].command(commands.ProposeSetting(RULES, SHORT))
    sim.run(1)
    assert sorted(play(sim, honest).players) == names
    assert all(line.player not in names for one in honest for line in one.seen(events.Chatted))
    return liar.fields


def game_with_a_liar(sim, seed):
    sim.rng.seed(seed)
    honest = playing(sim, 3 + seed % 2, turn=1, rules=changed(SHORT, chain=5))
    tobin = sim.add("Tobin", seats=()).start() if seed % 3 == 2 else honest.pop(seed % len(honest))
    liar = MeshLiar(sim, tobin, random.Random(seed))
    if seed % 4 > 1 and len(honest) > 2:
        sim.blocked |= {(honest[0], honest[1]), (honest[1], honest[0])}
    for _ in range(60):
        if all(laptop.published for laptop in honest):
            break
        sim.run(2)
        for laptop in honest:
            assert not banned(laptop) & set(map(key, honest))
            if (
                tobin.peer
                and tobin.peer.player
                and tobin.name in laptop.status().game.waiting.players
            ):
                with suppress(Refusal):
                    laptop.command(commands.Skip(tobin.name))
    verified(sim, honest)
    names = {laptop.name for laptop in honest}
    assert all(line.player not in names for one in honest for line in one.seen(events.Chatted))
    return liar.fields


@pytest.mark.parametrize("scene", [lobby_with_a_liar, game_with_a_liar])
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.extended) for n in range(1, 10))]
)
def test_random_lies_stall_frame_split_and_eject_nobody(sim, scene, seed):
    assert scene(sim, seed)


@pytest.mark.extended
def test_the_random_liar_reaches_every_field(sim):
    kinds = Hello, m.Heartbeat, m.Bid, m.Directory, m.Relay, m.Bye, m.ChatLine, m.Chartered
    kinds += m.Entrant, m.Present, m.Proposals, m.Proposal, Owner, Same, m.Voucher, m.Past
    unreached = {f"{kind.__name__}.{name}" for kind in kinds for name in kind.__struct_fields__}
    # A greeting is sent only a few times in a scene, so its fields can take several seeds.
    for seed in range(10):
        for scene in lobby_with_a_liar, game_with_a_liar:
            if unreached:
                unreached -= scene(type(sim)(seed), seed)
    assert not unreached
