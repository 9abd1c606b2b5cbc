"""Each seat's chance to win, between two turns, with all cards and goals open.

One small network scores each seat, and the chances are in proportion to e to the power of the
scores. A chain that stands is exact. The weights belong to these features in this order: change
one, and `scripts/train_judge.py` must train them again.
"""

from collections.abc import Sequence
from decimal import Context
from functools import cache, partial
from importlib.resources import files

from aquarius_lan.bots.hard.perceptron import Block, Perceptron
from aquarius_lan.bots.hard.prospects import Prospect, Prospects
from aquarius_lan.bots.hard.worlds import card_sets
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Action, turned
from aquarius_lan.engine.grid import Memoized
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.trace import State

CERTAIN = 60_000
"""The whole number that stands for a chance of 1. Up to five winners can share it evenly."""

_STEPS = 128
_LIMIT = 20 * _STEPS
_EXACT = Context(prec=30)
# The platform's own `exp` may differ in its last digit, and `decimal` may not.
_ODDS = Memoized[int, int](
    lambda steps: int(
        _EXACT.scaleb(_EXACT.exp(_EXACT.divide(max(-_LIMIT, min(steps, _LIMIT)), _STEPS)), 12)
    )
)
_SPOTS = range(len(ELEMENTS))


def odds(logarithm: float) -> int:
    """A whole number in proportion to e to this power, and the same on any machine."""
    return _ODDS[round(logarithm * _STEPS)]


@cache
def trained() -> Perceptron:
    """The weights that come with the package."""
    return Perceptron.from_json(files(__package__).joinpath("weights.json").read_text("ascii"))


class Aftermath:
    """The public part of a position: the board, the pile's size, and the order of play."""

    def __init__(
        self, prospects: Memoized[int, Prospect], board: Board, pile: int, order: Sequence[int]
    ) -> None:
        self.prospects = prospects
        self.lengths = board.lengths
        self.pile = pile
        self.order = order
        """The seats that can win, from the next to move."""


class Model:
    """Judges the positions of one game, and remembers the parts that they have in common.

    A ring has the index of each goal's element, and a hand has a bit for each card of the deck.
    """

    def __init__(self, rules: RuleSet, seats: int) -> None:
        self._rules, self._seats = rules, seats
        sets = card_sets(rules.deck)
        self._prospects = Prospects(sets, rules.chain)
        self._wild = sets.wild
        either = sets.wild if rules.wild_as_action else 0
        kinds = {kind: cards and cards | either for kind, cards in sets.actions.items()}
        self._zap, self._move = kinds[Action.ZAP], kinds[Action.MOVE]
        self._trade, self._rotate = kinds[Action.TRADE_GOALS], kinds[Action.ROTATE_GOALS]
        self._kinds = tuple(kinds.values())
        self._actions = sum(sets.actions.values()) | either
        self._held, self._threats = Memoized(self._count_held), Memoized(self._count_threats)
        self._weighed: list[Memoized[Block, int]] = []

    def after(self, board: Board, pile: int, mover: int, dormant: frozenset[int]) -> Aftermath:
        """The position after a move."""
        seats = [(mover + step + 1) % self._seats for step in range(self._seats)]
        prospects = Memoized[int, Prospect](partial(self._prospects.of, board))
        return Aftermath(prospects, board, pile, [s for s in seats if s not in dormant] or seats)

    def opened(self, state: State, mover: int) -> tuple[Aftermath, list[int], list[int]]:
        """A state as the arguments of `chances`."""
        copies: dict[str, list[int]] = {}
        for index, card in enumerate(self._rules.deck):
            copies.setdefault(max(card, turned(card)), []).append(1 << index)
        # A stacked deck, as in a tutorial, may show a card more often than the rules have it.
        hands = [
            sum((copies.get(max(card, turned(card))) or [0]).pop() for card in hand)
            for hand in state.hands
        ]
        after = self.after(state.table, len(state.pile), mover, state.dormant)
        return after, [*map(ELEMENTS.index, state.goals)], hands

    def chances(self, after: Aftermath, ring: Sequence[int], hands: Sequence[int]) -> list[int]:
        """By seat, in parts of `CERTAIN`, rounded down."""
        shares = [0] * self._seats
        if winners := self.winners(after, ring):
            for seat in winners:
                shares[seat] = CERTAIN // len(winners)
            return shares
        for seat, blocks in zip(after.order, self.describe(after, ring, hands), strict=True):
            if not self._weighed:
                self._lay_out(blocks)
            weighed = sum(map(dict.__getitem__, self._weighed, blocks))
            shares[seat] = odds(trained().log_odds(weighed))
        total = sum(shares)
        return [share * CERTAIN // total for share in shares]

    def winners(self, after: Aftermath, ring: Sequence[int]) -> list[int]:
        return [seat for seat in after.order if after.lengths[ring[seat]] >= self._rules.chain]

    def describe(
        self, after: Aftermath, ring: Sequence[int], hands: Sequence[int]
    ) -> list[tuple[Block, ...]]:
        """The features of each seat, in the order of play."""
        order, chain = after.order, self._rules.chain
        lengths = [after.lengths[element] for element in ring]
        ranked = sorted(_SPOTS, key=lengths.__getitem__, reverse=True)
        leaders = [spot for spot in ranked if spot in order] * 2
        actions, earlier = sum(hands) & self._actions, 0
        setting = (1, len(order), len(order) == 2, after.pile // 4, max(0, 8 - after.pile))
        described: list[tuple[Block, ...]] = []
        for wait, seat in enumerate(order):
            hand, length, goal = hands[seat], lengths[seat], after.prospects[ring[seat]]
            count, wins = (hand & goal.shown_on).bit_count(), hand & goal.wins != 0
            last_panel = goal.need == 1 and hand & self._move != 0
            longest, rival = ranked[ranked[0] == seat], lengths[leaders[leaders[0] == seat]]
            swap: Block = (0, 0, 0, 0, 0, 0)
            if hand & (self._trade | self._rotate):
                left, right = (seat + 1) % 5, (seat - 1) % 5
                near = left if lengths[left] > lengths[right] else right
                spot = longest if hand & self._trade else near
                other = after.prospects[ring[spot]]
                gain, stands = max(0, lengths[spot] - length), not other.need
                ready, close = hand & other.wins != 0, max(0, 4 - other.need)
                swap = gain, stands, stands and not wait, ready, close, spot in order
            blocks = (
                setting,
                goal.features,
                (wait, not wait, wins, wins and not wait, last_panel, last_panel and not wait),
                (hand & goal.grows != 0, count, count >= goal.need, min(goal.need - count, 4)),
                (hand.bit_count(), hand & self._wild != 0, not self._actions),
                self._held[hand & actions],
                swap,
                self._threats[actions & ~hand],
                self._threats[earlier],
                (max(0, chain - rival), max(0, length - rival), lengths[longest] - length),
            )
            described.append(blocks)
            earlier |= hand & actions
        return described

    def _count_held(self, cards: int) -> Block:
        return tuple([(cards & kind).bit_count() for kind in self._kinds])

    def _count_threats(self, cards: int) -> Block:
        """Of the actions in all the rivals' hands, or in those that play before a seat does."""
        kinds = self._zap, self._move, self._trade, self._rotate, self._actions
        return tuple([min((cards & kind).bit_count(), 4) for kind in kinds])

    def _lay_out(self, blocks: Sequence[Block]) -> None:
        start = 0
        for block in blocks:
            self._weighed.append(Memoized(partial(trained().weigh, start)))
            start += len(block)
