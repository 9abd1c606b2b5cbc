"""The `hard` bot: it tries its moves in many guesses at the hidden cards and goals.

It reads the others' goals from their moves (`reading`), deals worlds that fit all that its seat has
seen (`worlds`), and plays the move with the best mean chance of winning in them (`judge`). A few
worlds sort out the bad moves, and the rest go to the best ones. The budget is these counts, never
a clock, so a seed gives the same move on any machine.

Its rivals read goals too, so a move also pays for what it gives away about its own.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import add
from random import Random

from aquarius_lan.bots.goal_inference import Reading, chances, signs
from aquarius_lan.bots.hard.evaluation import Evaluator
from aquarius_lan.bots.hard.perceptron import Perceptron, trained
from aquarius_lan.bots.hard.worlds import Sampler, World
from aquarius_lan.bots.hard.yielding import give_way
from aquarius_lan.bots.preview import outcomes
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.game import goals_after
from aquarius_lan.engine.moves import Move, MoveCard, ShuffleGoals, ShuffleHands, TradeHands, Zap
from aquarius_lan.engine.view import View

_ALIKE = 2
"""Of the ways to play Move that leave the same five lengths, this many are tried."""


@dataclass(frozen=True, slots=True)
class Hard:
    """The bot, with the settings that a tournament can vary."""

    rounds: tuple[tuple[int, int], ...] = ((10, 10), (30, 4), (140, 1))
    """For each round: in how many new worlds the moves are tried, and how many then go on."""
    secrecy: float = 0.3
    """The log odds that it would pay to keep its goal from being read, head to head."""
    reads: bool = True
    network: Perceptron | None = None
    """In place of the trained one."""

    def __call__(self, view: View, rng: Random) -> Move:
        moves = view.legal_moves()
        if len(moves) == 1:
            return moves[0]
        trials, worlds = self.trials(view, moves, rng)
        # At a full table the game is a race, which a bot that holds back loses.
        secrecy = self.secrecy / (view.seats - 1) ** 2
        for count, kept in self.rounds:
            some, worlds = worlds[:count], worlds[count:]
            for trial in trials:
                trial.run(some, secrecy)
            trials = sorted(trials, key=lambda trial: -trial.total)[:kept]
        return trials[0].move

    def trials(
        self, view: View, moves: list[Move], rng: Random
    ) -> tuple[list["Trial"], list[World]]:
        """The moves that are worth trying, and the worlds to try them in."""
        reading = Reading.of(view)
        sampler = Sampler(view)
        rings = reading.rings(view)
        if not self.reads:
            rings = dict.fromkeys(rings, 1 / len(rings))
        worlds = list(sampler.worlds(rings, sum(count for count, _ in self.rounds), rng))
        judge = Evaluator(view, self.network or trained())
        trials = [
            Trial(view, judge, sampler, reading, move, board, bonus)
            for move, board, bonus in distinct(view, rng.sample(moves, len(moves)))
        ]
        return trials, worlds


def distinct(view: View, moves: list[Move]) -> Iterator[tuple[Move, Board, int]]:
    """The `outcomes` that are worth trying."""
    tried = Counter[tuple[int, ...]]()
    for move, board, bonus in outcomes(view.rules, view.table, moves):
        if isinstance(move, MoveCard):
            tried[key := tuple(board.lengths)] += 1
            if tried[key] > _ALIKE:
                continue
        yield move, board, bonus


class Trial:
    """One move, and how it has fared so far."""

    def __init__(
        self,
        view: View,
        judge: Evaluator,
        sampler: Sampler,
        reading: Reading,
        move: Move,
        board: Board,
        bonus: int,
    ) -> None:
        seat = view.turn
        self.move = move
        self.judge = judge
        self.total = 0.0
        slot = view.slot_for(move)
        self._played = 0 if slot is None else sampler.by_slot[slot]
        self._zapped = sampler.by_cell[move.at] if isinstance(move, Zap) else 0
        self._from = goals_after(tuple(range(len(view.goals))), move, seat, view.seats)
        """For each spot in the ring, where its goal comes from."""
        holders = [
            (set() if isinstance(move, ShuffleGoals) else reading.holders[source])
            | ({spot} if spot < view.seats else set())
            for spot, source in enumerate(self._from)
        ]
        self.scene = judge.scene(board, holders, bonus)
        self._betrays = _betrays(view, reading, move, board)

    def run(self, worlds: list[World], secrecy: float) -> None:
        for world in worlds:
            give_way()
            ring, hands = self.apply(world)
            handicap = secrecy * self._betrays[ring[self.judge.seat]]
            self.total += self.judge.chance(self.scene, ring, hands, handicap)

    def apply(self, world: World) -> tuple[list[int], list[int]]:
        """The goals and hands of a world after this move and the next player's draw."""
        move, seat = self.move, self.judge.seat
        ring = world.mixed_ring if isinstance(move, ShuffleGoals) else world.ring
        hands = [*world.hands]
        hands[seat] += self._zapped - self._played
        if isinstance(move, TradeHands):
            hands[seat], hands[move.seat] = hands[move.seat], hands[seat]
        elif isinstance(move, ShuffleHands):
            cards, seats = [card for card in world.mixed_cards if card != self._played], len(hands)
            hands = [sum(cards[(other - seat) % seats :: seats]) for other in range(seats)]
        hands[self.judge.rivals[0]] |= world.draw
        return [ring[source] for source in self._from], hands


def _betrays(view: View, reading: Reading, move: Move, board: Board) -> list[float]:
    """For each element, how much more the move makes the rivals think it is the seat's goal."""
    evidence = reading.evidence[view.turn]
    if board is view.table:
        return [0.0] * len(evidence)
    guessing = 1 - (len(reading.holders[view.turn]) - 1) / (view.seats - 1)
    after = chances([*map(add, evidence, signs(view.table, move, board))])
    return [guessing * (new - old) for old, new in zip(chances(evidence), after, strict=True)]
