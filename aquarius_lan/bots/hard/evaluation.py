"""A seat's chance of winning after a move, in a world where all cards and goals are known.

A win on the board, or in the next player's hand, is exact. Everything else is described from the
mover's side, and weighed by the network. The description has three goals: the mover's, that of the
*rival* with the longest chain, and the *third*, the longest of the rest, which a trade could get.

The weights belong to these features in this order: change one, and they must be trained again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from math import exp
from operator import or_

from aquarius_lan.bots.hard.perceptron import Block, Perceptron
from aquarius_lan.bots.hard.prospects import Prospect, Prospects
from aquarius_lan.bots.hard.worlds import card_sets
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Action
from aquarius_lan.engine.grid import Memoized
from aquarius_lan.engine.view import View

_SPOTS = range(len(ELEMENTS))
_NEAR = 7
"""A chain is worth breaking once it needs fewer panels than this."""


@dataclass(frozen=True, slots=True)
class Certainties:
    """What is certain after a move, in every world."""

    lengths: Sequence[int]
    prospects: Memoized[int, Prospect]
    holders: Sequence[set[int]]
    """For each spot in the ring, the seats that know its goal."""
    bonus: int
    known_goals: int
    temptations: dict[tuple[int, ...], Block] = field(default_factory=dict)
    """Remembered, since many worlds share a ring."""


class Evaluator:
    """Judges for one search, and remembers the parts that its worlds and moves have in common."""

    def __init__(self, view: View, network: Perceptron) -> None:
        self.seat = seat = view.turn
        others = [(seat + step) % view.seats for step in range(1, view.seats)]
        self.rivals = [other for other in others if other not in view.dormant] or others
        self._pile = view.pile_size
        self._network = network
        sets = card_sets(view.rules.deck)
        self._prospects = Prospects(sets, view.rules.chain)
        self._wild = sets.wild
        self._placeable = reduce(or_, sets.showing)
        actions = sets.actions
        self._zap, self._move = actions[Action.ZAP], actions[Action.MOVE]
        self._trade, self._rotate = actions[Action.TRADE_GOALS], actions[Action.ROTATE_GOALS]
        shuffle = actions[Action.SHUFFLE_HANDS] | actions[Action.SHUFFLE_GOALS]
        trade_hands = actions[Action.TRADE_HANDS]
        self._kinds = (self._zap, self._move, trade_hands, self._trade, shuffle, self._rotate)
        self._hands: dict[tuple[int, int], Block] = {}
        """No `Memoized`, whose way back to this object would keep a whole search in memory."""
        self._weighed: list[Memoized[Block, int]] = []

    def scene(self, board: Board, holders: Sequence[set[int]], bonus: int) -> Certainties:
        prospects = Memoized[int, Prospect](lambda element: self._prospects.of(board, element))
        known_goals = sum(self.seat in seats for seats in holders)
        return Certainties(board.lengths, prospects, holders, min(bonus, self._pile), known_goals)

    def chance(
        self, scene: Certainties, ring: Sequence[int], hands: Sequence[int], handicap: float
    ) -> float:
        """The next player's hand includes its draw. `handicap` is taken off the log odds."""
        outcome = self.outcome(scene, ring, hands)
        if outcome is not None:
            return outcome
        log_odds = self.log_odds(scene, ring, hands) - handicap
        # No guess may rank with a certain win or loss, or overflow.
        return 1 / (1 + exp(-20 if log_odds > 20 else 20 if log_odds < -20 else -log_odds))

    def log_odds(self, scene: Certainties, ring: Sequence[int], hands: Sequence[int]) -> float:
        """The network's guess at a position that has no `outcome`, exactly the same anywhere."""
        blocks = self.describe(scene, ring, hands)
        if not self._weighed:
            self._lay_out(blocks)
        return self._network.log_odds(sum(map(dict.__getitem__, self._weighed, blocks)))

    def outcome(
        self, scene: Certainties, ring: Sequence[int], hands: Sequence[int]
    ) -> float | None:
        """The seat's part of the win, if the game ends now or the next player can end it."""
        prospects = scene.prospects
        winners = [rival for rival in self.rivals if not prospects[ring[rival]].need]
        if not prospects[ring[self.seat]].need:
            return 1 / (1 + len(winners))
        following = self.rivals[0]
        return 0.0 if winners or hands[following] & prospects[ring[following]].wins else None

    def describe(
        self, scene: Certainties, ring: Sequence[int], hands: Sequence[int]
    ) -> list[Block]:
        """The features of a position that has no `outcome` yet."""
        seat, rivals, lengths, prospects = self.seat, self.rivals, scene.lengths, scene.prospects
        rival, threats = rivals[0], 0
        for other in rivals[1:]:
            if lengths[ring[other]] > lengths[ring[rival]]:
                rival = other
            threats += bool(hands[other] & prospects[ring[other]].wins)
        third = longest = -1
        for spot in _SPOTS:
            if lengths[ring[spot]] > longest and spot != seat and spot != rival:
                third, longest = spot, lengths[ring[spot]]

        own, theirs = hands[seat], hands[rival]
        blocks: list[Block] = [(1,)]
        for spot in (seat, rival, third):
            goal = prospects[ring[spot]]
            blocks += goal.features, _cards_for(goal, own), _cards_for(goal, theirs)
        for player, opponent, bonus in ((seat, rival, scene.bonus), (rival, seat, 0)):
            hand = hands[player]
            need = prospects[ring[opponent]].need
            blocks += (
                self._hands.get((hand, bonus)) or self._hand(hand, bonus),
                self._swap(scene, ring, hand, player, opponent),
                self._swap(scene, ring, hand, player, third),
                (
                    max(0, _NEAR - need) if hand & (self._zap | self._move) else 0,
                    hand & self._move != 0 and prospects[ring[player]].need == 1,
                ),
            )
        setting = (
            len(rivals),
            rival != rivals[0],
            third in rivals,
            threats,
            rival in scene.holders[seat],
            seat in scene.holders[rival],
            scene.known_goals,
            self._pile - scene.bonus,
            not any(self._kinds),
        )
        mine, rivals_goal = prospects[ring[seat]], prospects[ring[rival]]
        return [
            *blocks,
            setting,
            self._temptation(scene, ring, own, seat, third),
            self._race(own, mine, rivals_goal),
            self._temptation(scene, ring, theirs, rival, third),
            self._race(theirs, rivals_goal, mine),
        ]

    def _temptation(
        self, scene: Certainties, ring: Sequence[int], hand: int, seat: int, third: int
    ) -> Block:
        """What a change of goals promises a seat, which knows only the goals that it has held."""
        able = hand & (self._trade | self._rotate) != 0
        key = (seat, third, able, *ring)
        if key not in scene.temptations:
            own, known, unknown = scene.lengths[ring[seat]], 0, []
            for spot in _SPOTS:
                gain = scene.lengths[ring[spot]] - own
                if seat in scene.holders[spot]:
                    known = max(known, gain)
                else:
                    unknown.append(gain)
            blind = 4 * sum(unknown) // len(unknown) if unknown else 0  # In quarters of a panel.
            gains = blind, known, able * max(0, blind), able * known
            beside = (third - seat) % 5 in (1, 4)
            scene.temptations[key] = (*gains, seat in scene.holders[third], beside)
        return scene.temptations[key]

    def _race(self, hand: int, goal: Prospect, opposed: Prospect) -> Block:
        """How fast a hand can finish its own chain, and how far it can set another back."""
        moves = (hand & self._move).bit_count()
        spare = (hand & goal.shown_on).bit_count() + moves - goal.need
        return (
            goal.need == 3,
            min(3, (hand & goal.grows).bit_count()),
            hand & goal.jumps != 0,
            moves > 0 and goal.wins != 0,
            moves > 0 and goal.jumps != 0,
            -3 if spare < -3 else 2 if spare > 2 else spare,
            opposed.at_risk if moves or hand & self._zap else 0,
            (hand & self._placeable).bit_count(),
        )

    def _hand(self, hand: int, bonus: int) -> Block:
        counts = [(hand & kind).bit_count() for kind in self._kinds]
        actions = (count > least for count in counts for least in (0, 1))
        self._hands[hand, bonus] = hand.bit_count() + bonus, bool(hand & self._wild), *actions
        return self._hands[hand, bonus]

    def _swap(
        self, scene: Certainties, ring: Sequence[int], hand: int, seat: int, spot: int
    ) -> Block:
        """What a seat could gain by getting the goal in another spot."""
        if hand & self._trade or (hand & self._rotate and (spot - seat) % 5 in (1, 4)):
            gain = scene.lengths[ring[spot]] - scene.lengths[ring[seat]]
            goal = scene.prospects[ring[spot]]
            return max(0, gain), not goal.need, hand & goal.wins != 0
        return 0, 0, 0

    def _lay_out(self, blocks: list[Block]) -> None:
        start = 0
        for block in blocks:
            self._weighed.append(Memoized(partial(self._network.weigh, start)))
            start += len(block)


def _cards_for(goal: Prospect, hand: int) -> Block:
    count = (hand & goal.shown_on).bit_count()
    return hand & goal.grows != 0, hand & goal.wins != 0, count, count >= goal.need
