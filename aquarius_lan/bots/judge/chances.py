"""Each seat's chance to win, between two turns, with all cards and goals open.

One small network scores each seat, and the chances are in proportion to e to the power of the
scores. A chain that stands is exact. The weights belong to these features in this order: change
one, and `scripts/train_judge.py` must train them again.
"""

from decimal import Context
from functools import cache
from importlib.resources import files

from aquarius_lan.bots.hard.perceptron import Block, Perceptron
from aquarius_lan.bots.hard.prospects import Prospects
from aquarius_lan.bots.hard.worlds import card_sets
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


class Model:
    """Judges the positions of one game, each after a move by the seat `mover`."""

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

    def chances(self, state: State, mover: int) -> list[int]:
        """By seat, in parts of `CERTAIN`, rounded down."""
        network, lengths = trained(), state.table.longest
        described = self.describe(state, mover)
        winners = [seat for seat in described if lengths[state.goals[seat]] >= self._rules.chain]
        shares = dict.fromkeys(winners, 1) or {
            seat: odds(network.log_odds(network.weigh(0, features)))
            for seat, features in described.items()
        }
        total = sum(shares.values())
        return [shares.get(seat, 0) * CERTAIN // total for seat in range(self._seats)]

    def describe(self, state: State, mover: int) -> dict[int, Block]:
        """The features of each seat that is not dormant."""
        seats = [(mover + step + 1) % self._seats for step in range(self._seats)]
        order = [seat for seat in seats if seat not in state.dormant] or seats
        hands, pile = self._hands(state), len(state.pile)
        goals = [self._prospects.of(state.table, ELEMENTS.index(goal)) for goal in state.goals]
        lengths = [state.table.longest[goal] for goal in state.goals]
        ranked = sorted(_SPOTS, key=lengths.__getitem__, reverse=True)
        actions, earlier = sum(hands) & self._actions, 0
        described = {}
        for wait, seat in enumerate(order):
            hand, length, goal = hands[seat], lengths[seat], goals[seat]
            count, wins = (hand & goal.shown_on).bit_count(), hand & goal.wins != 0
            last_panel = goal.need == 1 and hand & self._move != 0
            longest = next(spot for spot in ranked if spot != seat)
            rival = max((lengths[other] for other in order if other != seat), default=length)
            swap: Block = (0, 0, 0, 0, 0, 0)
            if hand & (self._trade | self._rotate):
                left, right = (seat + 1) % 5, (seat - 1) % 5
                near = left if lengths[left] > lengths[right] else right
                spot = longest if hand & self._trade else near
                gain, stands = max(0, lengths[spot] - length), not goals[spot].need
                ready, close = hand & goals[spot].wins != 0, max(0, 4 - goals[spot].need)
                swap = gain, stands, stands and not wait, ready, close, spot in order
            described[seat] = (
                *(1, len(order), len(order) == 2, pile // 4, max(0, 8 - pile)),
                *goal.features,
                *(wait, not wait, wins, wins and not wait, last_panel, last_panel and not wait),
                *(hand & goal.grows != 0, count, count >= goal.need, min(goal.need - count, 4)),
                *(hand.bit_count(), hand & self._wild != 0, not self._actions),
                *((hand & kind).bit_count() for kind in self._kinds),
                *swap,
                *self._threats(actions & ~hand),
                *self._threats(earlier),
                *(max(0, self._rules.chain - rival), max(0, length - rival)),
                lengths[longest] - length,
            )
            earlier |= hand & actions
        return described

    def _hands(self, state: State) -> list[int]:
        """Each with a bit for each card of the deck that it holds."""
        copies: dict[str, list[int]] = {}
        for index, card in enumerate(self._rules.deck):
            copies.setdefault(max(card, turned(card)), []).append(1 << index)
        # A stacked deck, as in a tutorial, may show a card more often than the rules have it.
        return [
            sum((copies.get(max(card, turned(card))) or [0]).pop() for card in hand)
            for hand in state.hands
        ]

    def _threats(self, cards: int) -> Block:
        """The actions in all the rivals' hands, or in those that play before a seat does."""
        kinds = self._zap, self._move, self._trade, self._rotate, self._actions
        return tuple(min((cards & kind).bit_count(), 4) for kind in kinds)
