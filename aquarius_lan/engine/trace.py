"""A game with all cards open, for replays, reports and reviews, and its JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.game import Game
from aquarius_lan.engine.history import Position
from aquarius_lan.engine.moves import Move, move_to_json
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.view import View
from aquarius_lan.engine.waits import Ending, Over


@dataclass(frozen=True, slots=True)
class State:
    table: Board
    hands: tuple[tuple[str, ...], ...]
    goals: tuple[Element, ...]
    """The seats, then the spares."""
    pile: tuple[str, ...]
    """From the top."""
    dormant: frozenset[int] = frozenset()

    def to_json(self, players: Sequence[str]) -> dict[str, Any]:
        state = {
            "table": table_to_json(self.table),
            "hands": [list(hand) for hand in self.hands],
            "goals": [goal.value for goal in self.goals],
            "pile": list(self.pile),
        }
        if self.dormant:
            return {**state, "dormant": [players[seat] for seat in sorted(self.dormant)]}
        return state


@dataclass(frozen=True, slots=True)
class TracedTurn:
    number: int
    seat: int
    move: Move
    bonus: int
    before: State
    """After the turn's draw: what the player chose from."""
    after: State
    """After the move and its bonus, before the next draw."""


@dataclass(frozen=True, slots=True)
class Trace:
    rules: RuleSet
    players: tuple[str, ...]
    """In turn order."""
    start: State
    turns: tuple[TracedTurn, ...]
    winners: tuple[int, ...]
    reason: Ending | None
    """`None` if the game has not ended."""
    _game: Game = field(compare=False, repr=False)
    _faces: Mapping[int, str] = field(compare=False, repr=False)

    @staticmethod
    def of(game: Game, players: Sequence[str], faces: Mapping[int, str]) -> "Trace":
        """Open a game's history. `faces` holds every card and goal slot that was ever dealt."""

        def opened(position: Position) -> State:
            return State(
                position.table,
                tuple(tuple(faces[slot] for slot in hand) for hand in position.hands),
                tuple(Element(faces[slot]) for slot in position.goals),
                tuple(faces[slot] for slot in position.pile),
                position.dormant,
            )

        turns = tuple(
            TracedTurn(number, seat, move, bonus, opened(before), opened(after))
            for number, seat, move, bonus, before, after in game.history
        )
        end = game.waiting
        winners, reason = (end.winners, end.reason) if isinstance(end, Over) else ((), None)
        start = opened(game.start)
        return Trace(game.rules, tuple(players), start, turns, winners, reason, game.copy(), faces)

    def view(self, number: int) -> View:
        """What the player of a turn could see when choosing its move. Turns count from 1."""
        return View.before(self._game, number, self._faces)

    def to_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.name,
            "chain": self.rules.chain,
            "move_bonus": self.rules.move_bonus,
            "players": list(self.players),
            "start": self.start.to_json(self.players),
            "turns": [
                {
                    "number": turn.number,
                    "player": self.players[turn.seat],
                    "move": move_to_json(turn.move, self.players),
                    "after": turn.after.to_json(self.players),
                }
                for turn in self.turns
            ],
            "winners": [self.players[seat] for seat in self.winners],
            "reason": self.reason.value if self.reason else None,
        }


def table_to_json(board: Board) -> list[dict[str, Any]]:
    return [{"card": face, "at": list(cell)} for cell, face in board.items()]
