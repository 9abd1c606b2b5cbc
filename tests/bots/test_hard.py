"""The parts of the search: reading goals, dealing worlds, and the network."""

from collections import Counter
from itertools import islice
from random import Random

import pytest

from aquarius_lan.bots.goal_inference import Reading
from aquarius_lan.bots.hard.perceptron import SCALE, Perceptron, trained
from aquarius_lan.bots.hard.prospects import Prospects
from aquarius_lan.bots.hard.search import Hard
from aquarius_lan.bots.hard.worlds import Sampler, card_sets
from aquarius_lan.bots.normal import normal
from aquarius_lan.engine.cards import ELEMENTS, FACES
from aquarius_lan.engine.grid import sites_in
from aquarius_lan.engine.moves import Place, TradeHands, Zap
from tests.engine.kit import either_way, is_over, lay, positions, scene, seeded


def guess(view, seat):
    odds = Counter()
    for ring, chance in Reading.of(view).rings(view).items():
        odds[ELEMENTS[ring[seat]]] += chance
    return odds.most_common(1)[0][0]


def read_right(bot, games):
    """In how many games the other seat names this bot's goal after five rounds."""
    right = 0
    for seed in range(games):
        dealer, rng = seeded("kids", seed=seed), Random(seed)
        while dealer.game.number <= 10 and not is_over(dealer):
            dealer.play((bot, normal)[dealer.game.turn](dealer.view(dealer.game.turn), rng))
        right += guess(dealer.view(1), 0) == dealer.view(0).goal
    return right


def test_a_goal_is_read_from_moves():
    assert read_right(normal, 30) >= 24


def test_hard_is_harder_to_read_than_a_copy_that_does_not_hide():
    hiding, open_ = (Hard(rounds=((4, 1),), secrecy=secrecy) for secrecy in (0.7, 0))
    assert read_right(hiding, 20) < read_right(open_, 20)


def cards_in(view, hand):
    return either_way(card for bit, card in enumerate(view.rules.deck) if hand >> bit & 1)


def worlds(view, count=30):
    return list(Sampler(view).worlds(Reading.of(view).rings(view), count, Random(0)))


def test_every_world_fits_what_the_seat_has_seen():
    dealer = seeded(seats=3, seed=2)
    for game in islice(positions(dealer, 0), 0, 60, 7):
        view = dealer.view(game.turn)
        for world in worlds(view, 5):
            assert cards_in(view, world.hands[view.seat]) == either_way(view.hand)
            assert tuple(hand.bit_count() for hand in world.hands) == view.hand_sizes
            held = cards_in(view, sum(world.hands) | world.draw)
            everywhere = Counter(held + either_way([*view.table.values(), *view.discards]))
            assert everywhere <= Counter(either_way(view.rules.deck))
            assert all(
                goal in (None, ELEMENTS[e]) for goal, e in zip(view.goals, world.ring, strict=True)
            )


def test_what_a_trade_and_a_zap_showed_is_in_every_world():
    dealer = scene(lay("E|A A/F"), "trade-hands W-S zap", "E S", pile="F F F")
    dealer.play(TradeHands(1))
    dealer.play(Zap((1, 0)))
    view = dealer.view(0)
    hands = [cards_in(view, world.hands[1]) for world in worlds(view)]
    assert all({*either_way(["W-S", "A/F"])} < {*hand} for hand in hands)
    assert len({tuple(hand) for hand in hands}) > 5


def test_a_rivals_chain_is_cut_just_before_it_wins():
    dealer = scene(lay("W A A A A"), "W W zap E", "A A A", pile="S S S S S S")
    for move in Place("W", (0, 1)), Place("A", (5, 0)), Place("W", (0, 2)), Place("A", (6, 0)):
        dealer.play(move)
    view = dealer.view(0)
    assert view.preview(Hard()(view, Random(0))).chains["A"] < 6


def test_prospects_name_exactly_the_cards_that_grow_or_complete_a_chain():
    dealer = seeded(seed=4, chain=5)
    deck, wins = dealer.game.rules.deck, 0
    for game in islice(positions(dealer, 1), 0, 40, 2):
        table, prospects = game.table, Prospects(card_sets(deck), 5)
        for bit, card in enumerate(deck):
            ways = FACES[card].ways if card in FACES else ()
            after = [
                table.placed(f, site).lengths for f in ways for site in sites_in(table.fits(f))
            ]
            for element, length in enumerate(table.lengths):
                best = max((lengths[element] for lengths in after), default=0)
                if 0 < length < 5:
                    prospect = prospects.of(table, element)
                    assert prospect.grows >> bit & 1 == (best > length)
                    assert prospect.jumps >> bit & 1 == (best > length + 1)
                    assert prospect.wins >> bit & 1 == (best >= 5)
                    wins += best >= 5
    assert wins


def test_the_packed_network_computes_what_its_weights_say():
    network, rng = trained(), Random(0)
    for _ in range(20):
        features = tuple(rng.randrange(4) for _ in network.inputs)
        units = [
            sum(f * w for f, w in zip(features, unit, strict=True))
            for unit in zip(*network.inputs, strict=True)
        ]
        plain = sum(max(0, unit) * w for unit, w in zip(units, network.outputs, strict=True))
        packed = network.weigh(0, features[:9]) + network.weigh(9, features[9:])
        assert network.log_odds(packed) == pytest.approx(plain / SCALE**2)
    assert Perceptron.from_json(network.to_json()).inputs == network.inputs


def test_the_network_has_a_weight_for_each_feature():
    view = seeded().view(0)
    [trial], [world] = Hard(rounds=((1, 1),)).trials(view, view.legal_moves()[:1], Random(0))
    blocks = trial.judge.describe(trial.scene, *trial.apply(world))
    assert sum(map(len, blocks)) == len(trained().inputs)
