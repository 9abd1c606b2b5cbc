"""The engine's bitboards, held against the plain model in `reference`."""

from itertools import product
from random import Random

import pytest

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, FACES
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.grid import CELLS, site_of, sites_in
from aquarius_lan.engine.moves import MoveCard, Pass, Place
from aquarius_lan.engine.rules import RULE_SETS
from tests.engine import reference
from tests.engine.kit import either_way, goals, hands, is_over, pile, rule_set

HOUSES = [{}, {"chain": 12, "move_bonus": True}, {"chain": 4}]


def choose(moves, table, random):
    # By kind first, or Move's hundreds of targets would crowd out the other actions.
    kind = random.choice([*dict.fromkeys(map(type, moves))])
    moves = [move for move in moves if type(move) is kind]
    random.shuffle(moves)
    if kind in (Place, MoveCard) and random.random() < 0.5:
        # Chance alone seldom finds a large bonus.
        return max(moves, key=lambda move: reference.bonus(table, move.card, move.at))
    return moves[0]


def play_both(rules, seats, seed):
    """Play one game in the engine and in the model, and compare them at every turn."""
    random, shuffles = Random(seed), []

    def shuffle(cards):
        random.shuffle(cards)
        shuffles.append(list(cards))

    dealer = Dealer(rules, seats, shuffle)
    game, model = dealer.game, reference.Model(rules, seats, *shuffles)
    while not model.end:
        assert not is_over(dealer)
        moves = dealer.legal_moves()
        assert (game.turn, set(moves)) == (model.seat, model.legal_moves())
        move = choose(moves, model.table, random)
        preview = dealer.view(game.turn).preview(move)
        shuffles.clear()
        dealer.play(move)
        bonus = model.play(move, shuffles[0] if shuffles else [])

        assert game.history[-1].bonus == preview.bonus == bonus
        assert dict(game.table) == dict(preview.table) == model.table
        assert game.table.longest == reference.longest(model.table)
        assert [either_way(h.split()) for h in hands(dealer)] == [*map(either_way, model.hands)]
        assert (pile(dealer), list(goals(dealer))) == (model.pile, model.goals)
        assert list(game.discards) == model.discards
    assert (list(game.waiting.winners), game.waiting.reason) == model.end
    return game


@pytest.mark.parametrize("name", RULE_SETS)
def test_legal_moves_bonuses_chains_and_winners_agree_with_the_model(name):
    tables = enumerate(product(range(2, 6), HOUSES))
    games = [play_both(rule_set(name, **house), seats, seed) for seed, (seats, house) in tables]

    # The seeds must reach what is worth comparing.
    turns = [turn for game in games for turn in game.history]
    assert {game.waiting.reason for game in games} == {"chain", "cards"}
    assert {turn.bonus for turn in turns} >= {0, 1, 2}
    assert any(turn.move == Pass() for turn in turns)
    actions = [turn.move for turn in turns if hasattr(turn.move, "action")]
    assert {move.action for move in actions} == set(RULE_SETS[name].actions)
    assert any(move.wild for move in actions) == (name == "arena")


@pytest.mark.parametrize("face", ["E", "E|A", "E-A", "E/A", "E\\A", "EAFW", "*"])
def test_every_face_connects_on_every_side_as_in_the_model(face):
    table = Board.of({(0, 0): face})
    for other, step in product(FACES, reference.STEPS):
        shared = reference.shared(face, other, step)
        joined = table.placed(other, site_of(step)).joined
        assert {element for n, element in enumerate(ELEMENTS) if joined >> n & 1} == shared
        assert table.fits(other) >> site_of(step) & 1 == bool(shared)


@pytest.mark.parametrize("seed", range(4))
def test_every_chain_agrees_with_the_model_as_cards_come_and_go(seed):
    # Few elements on a small board make loops and forks, which games seldom do.
    random = Random(seed)
    faces = [face for face in FACES if not set(face) & set("FWS")] + ["EAFW", "WEAS", "E", "A"]
    table, cards = Board.of({}), {}
    for _ in range(200):
        cell = random.randrange(-2, 2), random.randrange(-2, 2)
        if cell in cards:
            del cards[cell]
            table = table.lifted(site_of(cell))
            if random.random() < 0.3:
                cell = None
        if cell:
            cards[cell] = face = random.choice(faces)
            assert table.bonus(face, site_of(cell)) == reference.bonus(cards, face, cell)
            table = table.placed(face, site_of(cell))
        assert table.longest == reference.longest(cards)
        assert set(table.open_cells) == set(reference.cells_for(cards, "*"))
        for index, element in enumerate(ELEMENTS):
            found = [sorted(CELLS[site] for site in sites_in(c)) for c in table.chains(index)]
            assert sorted(found) == sorted(map(sorted, reference.chains(cards, element)))
