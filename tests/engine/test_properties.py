"""What holds in every game: seeded play on each rule set and number of seats, with house rules."""

import json
from itertools import product
from random import Random

import pytest

from aquarius_lan.engine.moves import (
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    ShuffleGoals,
    ShuffleHands,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Way,
    Zap,
    move_from_json,
    move_to_json,
)
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.waits import AwaitMove
from tests.engine.kit import (
    NAMES,
    either_way,
    finished,
    fork,
    goals,
    is_over,
    positions,
    seeded,
    snapshot,
)

HOUSES = [{}, {"chain": 12, "move_bonus": True}, {"chain": 3}, {"chain": 9}, {"move_bonus": True}]

pytestmark = pytest.mark.parametrize(("name", "seats"), [*product(RULE_SETS, range(2, 6))])


def games(name, seats, count):
    """Dealers and their seeds. Which house rules come first depends on the seats."""
    for seed in range(100 * seats, 100 * seats + count):
        yield seeded(name, seats, seed, **HOUSES[(seed + seats) % len(HOUSES)]), seed


def some_positions(name, seats, every):
    for dealer, seed in games(name, seats, 2):
        for game in positions(dealer, seed):
            if game.number % every == seats % every:
                yield dealer


def assert_no_card_is_lost(dealer):
    game = dealer.game
    hidden = [*game.pile, *(slot for hand in game.hands for slot in hand)]
    cards = [*map(dealer.faces.get, hidden), *game.table.values(), *game.discards]
    assert either_way(cards) == either_way(game.rules.deck)
    assert len(set(hidden)) == len(hidden)
    assert sorted(goals(dealer)) == sorted("EAFWS")


def candidates(dealer, random):
    """Every move that is nearly legal, and many that are far from it."""
    game = dealer.game
    near = {(x + dx, y + dy) for x, y in game.table for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    cells = sorted({*near, (0, 0), (40, 0), (999, -999)})
    held = [dealer.faces[slot] for slot in game.hands[game.turn]]
    faces = {*held, *random.sample(game.rules.deck, 2), "*"}
    yield Pass()
    for face, cell in product(faces | {face[::-1] for face in faces}, cells):
        yield Place(face, cell)
    for wild in (False, True):
        yield from (Zap(cell, wild) for cell in cells)
        for kind in (TradeHands, TradeGoals, TradeSpare):
            yield from (kind(number, wild) for number in range(-1, 7))
        yield from (RotateGoals(way, wild) for way in Way)
        yield from (ShuffleGoals(wild), ShuffleHands(wild))
        playable = ("*" if wild else "move") in held
        for source in [*game.table, cells[0]][: None if playable else 1]:
            face = game.table.get(source, "E")
            for way, cell in product({face, face[::-1]}, cells):
                yield MoveCard(source, way, cell, wild)
            yield from (MoveCard(source, "E-A", cell, wild) for cell in random.sample(cells, 3))


def test_no_card_is_ever_lost_or_doubled(name, seats):
    for dealer, seed in games(name, seats, 5):
        for _ in positions(dealer, seed):
            assert_no_card_is_lost(dealer)
        assert_no_card_is_lost(dealer)


def test_the_listed_moves_are_distinct_and_so_is_their_json(name, seats):
    for dealer in some_positions(name, seats, every=5):
        moves = dealer.legal_moves()
        assert moves == dealer.view(dealer.game.turn).legal_moves()
        written = [json.dumps(move_to_json(move, NAMES)) for move in moves]
        assert len(set(written)) == len(set(moves)) == len(moves) > 0
        assert [move_from_json(json.loads(text), NAMES) for text in written] == moves


def test_exactly_the_listed_moves_are_accepted_and_the_others_change_nothing(name, seats):
    random = Random(seats)
    for dealer in some_positions(name, seats, every=11):
        listed, before = set(dealer.legal_moves()), snapshot(dealer.game)
        tried = set(candidates(dealer, random))
        accepted = set()
        for move in tried:
            try:
                (fork(dealer) if move in listed else dealer).play(move)
            except Refusal:
                continue
            accepted.add(move)
        assert accepted == listed
        assert snapshot(dealer.game) == before


def test_play_any_picks_from_exactly_the_listed_moves_in_their_order(name, seats):
    def picked(dealer, fraction):
        twin = fork(dealer)
        twin.play_any(fraction)
        return twin.game.history[-1].move

    for dealer in some_positions(name, seats, every=11):
        moves = dealer.view(dealer.game.turn).legal_moves()
        assert [picked(dealer, (n + 0.5) / len(moves)) for n in range(len(moves))] == moves
        assert [picked(dealer, 0), picked(dealer, 1 - 2**-53)] == [moves[0], moves[-1]]


def test_every_game_ends_since_actions_never_return(name, seats):
    deck = RULE_SETS[name].deck
    # Each card is played once, or once more for a Zap. A pass draws a card, or else it is one of
    # at most a round of passes that follows a play.
    plays = len(deck) + deck.count("zap") + 1
    for dealer, seed in games(name, seats, 20):
        for game in positions(dealer, seed):
            assert game.number <= len(deck) + (plays + 1) * seats
        assert dealer.game.waiting.winners


def test_the_same_seed_gives_the_same_game(name, seats):
    one, other = (finished(seeded(name, seats)).trace(NAMES[:seats]) for _ in range(2))
    assert one == other


def test_seats_that_come_and_go_lose_no_card_and_never_move_while_dormant(name, seats):
    for dealer, seed in games(name, seats, 3):
        game, random = dealer.game, Random(seed)
        for _ in range(2000):
            if is_over(dealer):
                break
            if isinstance(game.waiting, AwaitMove) and random.random() < 0.8:
                assert game.turn not in game.dormant
                dealer.play_any(random.random())
            else:
                random.choice([game.sleep, game.wake])(random.randrange(seats))
                dealer.settle()
            assert_no_card_is_lost(dealer)
        assert game.waiting.winners
        assert not game.dormant & set(game.waiting.winners)
