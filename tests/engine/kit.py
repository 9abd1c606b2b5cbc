"""Games to test on: stacked deals, positions laid out by hand, and seeded random play."""

from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import FACES, turned
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.grid import site_of
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.engine.waits import Over

NAMES = ("Ada", "Bo", "Cyril", "Dana", "Emil")


def rule_set(name="rulebook", **house):
    return replace(RULE_SETS[name], **house)


def seeded(name="rulebook", seats=2, seed=0, **house):
    return Dealer(rule_set(name, **house), seats, Random(seed).shuffle)


def stacked(top, name="rulebook", seats=2, goals="EAFWS"):
    """A real deal from a deck that starts with these cards. The others follow in their order."""
    rest = list(RULE_SETS[name].deck)
    for card in top.split():
        rest.remove(card)
    return Dealer(RULE_SETS[name], seats, list.reverse, [*top.split(), *rest], goals)


def scene(table, *hands, pile="", goals="EAFWS", name="rulebook", **house):
    """A position in which seat 0 has drawn and is to move. A shuffle reverses its cards.

    Hands and the pile are cards with spaces between. There are at least two seats. This is the
    one place where tests write to a game, since play cannot reach every position cheaply.
    """
    hands = [hand.split() for hand in (*hands, "", "")][: max(2, len(hands))]
    used = {*table.values(), *pile.split(), *(card for hand in hands for card in hand)}
    deck = (*RULE_SETS[name].deck, *sorted(used & FACES.keys()))
    dealer = Dealer(rule_set(name, deck=deck, **house), len(hands), list.reverse, deck, goals)
    game = dealer.game
    game.table = Board.of(table)
    game._laid = dict(zip(table, dealer._seal([*table.values()]), strict=True))
    game.known = {slot: table[cell] for cell, slot in game._laid.items()}
    game.hands = tuple(tuple(dealer._seal(hand)) for hand in hands)
    game.pile = tuple(dealer._seal(pile.split()))
    game.start = game.position
    return dealer


def lay(*rows):
    """A table from rows of faces, with `.` for an empty cell. The top left is (0, 0)."""
    cells = {(x, y): face for y, row in enumerate(rows) for x, face in enumerate(row.split())}
    return {cell: face for cell, face in cells.items() if face != "."}


def hands(dealer):
    return [" ".join(dealer.faces[slot] for slot in hand) for hand in dealer.game.hands]


def pile(dealer):
    return [dealer.faces[slot] for slot in dealer.game.pile]


def goals(dealer):
    return "".join(dealer.faces[slot] for slot in dealer.game.goals)


def either_way(cards):
    """Cards sorted, and each turned one fixed way, to compare as heaps."""
    return sorted(min(card, turned(card)) for card in cards)


def fits(table, face, at):
    return bool(Board.of(table).fits(face) >> site_of(at) & 1)


def is_over(dealer):
    return isinstance(dealer.game.waiting, Over)


def positions(dealer, seed):
    """Play at random to the end, stopping before each move."""
    random = Random(seed)
    while not is_over(dealer):
        yield dealer.game
        dealer.play_any(random.random())


def finished(dealer, seed=0):
    for _ in positions(dealer, seed):
        pass
    return dealer


def fork(dealer):
    """An independent dealer in the same state. Its shuffles reverse their cards."""
    twin = object.__new__(Dealer)
    vars(twin).update(game=dealer.game.copy(), faces=dict(dealer.faces), _shuffle=list.reverse)
    return twin


def snapshot(game):
    """Every field of a game, the insides of its table too."""
    state = {key: value for key, value in vars(game).items() if key != "_history"}
    copies = {key: value.copy() for key, value in state.items() if isinstance(value, dict | list)}
    insides = deepcopy([getattr(game.table, field) for field in Board.__slots__])
    return {**state, **copies, "insides": insides}


@contextmanager
def refused(code, **details):
    with pytest.raises(Refusal) as caught:
        yield
    assert caught.value.code is code
    assert {key: caught.value.details[key] for key in details} == details


def assert_refuses(dealer, move, code, **details):
    """The view and the game refuse a move alike, it is not listed, and nothing changes."""
    before = snapshot(dealer.game)
    with refused(code, **details):
        dealer.view(dealer.game.turn).check(move)
    with refused(code, **details):
        dealer.play(move)
    assert move not in dealer.view(dealer.game.turn).legal_moves()
    assert snapshot(dealer.game) == before
