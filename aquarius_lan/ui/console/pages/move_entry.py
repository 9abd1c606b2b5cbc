"""What the command line means for the screen: the marks, the ghost, and where keys lead.

The line is the only draft. Every key and click below is a function from one line to the next,
and what the line means is decided by the same parser that Enter uses.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ACTIONS, WILD, Action, turned
from aquarius_lan.engine.grid import Cell, site_of
from aquarius_lan.engine.moves import (
    Move,
    MoveCard,
    Place,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Zap,
)
from aquarius_lan.engine.moveset import can_play, movable
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.console.terminal.keys import Click, Run, Write
from aquarius_lan.ui.console.widgets.board import Marks, Spot
from aquarius_lan.ui.console.widgets.chrome import Button
from aquarius_lan.ui.console.widgets.hand import Hand
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.parsing.card_words import ACTION_WORDS
from aquarius_lan.ui.parsing.drafts import TypedMove, read_draft
from aquarius_lan.ui.parsing.keyboards import with_digits
from aquarius_lan.ui.parsing.notation import choices, write_move
from aquarius_lan.ui.text.cards import action_name
from aquarius_lan.ui.text.moves import proposal
from aquarius_lan.ui.text.refusals import ScreenError


@dataclass(frozen=True)
class Stop:
    """One place that Tab stops at: a cell, or else a button."""

    line: str
    cell: Cell | None = None
    spot: Spot | None = None
    label: str = ""
    move: Move | None = None


def card_line(view: View, index: int) -> str:
    """The line that chooses a card."""
    card = view.hand[index]
    return f"{ACTION_WORDS[Action(card)]} " if card in ACTIONS else f"{index + 1} "


def expanded(line: str, view: View) -> str:
    """An action card's number becomes its words, once no longer number can be meant."""
    # Without its space, a letter of the Czech top row may be the start of a sentence.
    digits = with_digits(line.strip()) if line.endswith(" ") else line.strip()
    if not (digits.isascii() and digits.isdigit() and 1 <= int(digits[:4]) <= len(view.hand)):
        return line
    number = int(digits[:4])
    final = line.endswith(" ") or number * 10 > len(view.hand)
    return card_line(view, number - 1) if final and view.hand[number - 1] in ACTIONS else line


class MoveEntry:
    def __init__(self, line: str, view: View, players: Sequence[str]) -> None:
        self.line = line
        self.view = view
        self._players = players
        self.draft = draft = read_draft(line, view, players) or TypedMove()
        self._head = self._start_of_line()
        # Tab walks the cards that Move can lift until a space says that this is the one.
        self.lifting = draft.action is Action.MOVE and (
            draft.source is None or not (draft.target or draft.turned or line.endswith(" "))
        )
        self._landings = self._cells(choices(draft, view)) if draft.face else []
        if self.lifting:
            self.stops = self._sources()
        else:
            self.stops = self._landings if draft.face else self._targets(choices(draft, view))
        self.cursor = draft.source if self.lifting else draft.target

    @cached_property
    def stuck(self) -> set[int]:
        """The cards that have no legal play."""
        view = self.view
        return {
            index
            for index, card in enumerate(view.hand)
            if not can_play(view.table, card, view.seats)
        }

    @property
    def hopeless(self) -> Refusal | None:
        """Why the line cannot become a move, however it goes on."""
        if self.draft.needs is None or self.draft.card is None or self.stops:
            return None
        return Refusal(ScreenError.NO_LEGAL_PLAY)

    @property
    def preview(self) -> Board | None:
        return self.view.preview(self.draft.move).table if self.draft.move else None

    def marks(self, last: Move | None) -> Marks:
        draft = self.draft
        clicks: dict[Cell, Click] = {}
        if draft.face:
            # A click on a cell that is not legal is answered with the reason.
            clicks = {cell: Write(self._line_to(cell)) for cell in self.view.table.open_cells}
        if draft.action is Action.MOVE:
            clicks |= {cell: Write(f"{self._head}{cell_name(cell)} ") for cell in self.view.table}
        for stop in self._landings if self.lifting else self.stops:
            if stop.cell:
                clicks[stop.cell] = Write(stop.line)
        if draft.move and draft.target:
            clicks[draft.target] = Run(self.line)
        return Marks(
            spots={stop.cell: stop.spot for stop in self._landings if stop.cell and stop.spot},
            clicks=clicks,
            cursor=self.cursor or draft.source,
            ghost=draft.face if draft.move else None,
            lifted=draft.source if draft.move else None,
            last=last,
        )

    def hand(self) -> Hand:
        view, draft = self.view, self.draft
        cards: list[str | None] = [*view.hand, *[None] * view.unopened]
        clicks: list[Click] = [Write(card_line(view, index)) for index in range(len(view.hand))]
        if draft.card is not None:
            if draft.turned and draft.action is None:
                cards[draft.card] = draft.face
            if draft.move and not draft.target:
                clicks[draft.card] = Run(self.line)
        return Hand(cards, clicks, draft.card, self.stuck)

    def buttons(self) -> list[Button]:
        draft, view = self.draft, self.view
        if draft.face == WILD and draft.action is None and view.rules.wild_as_action:
            return [
                Button(action_name(action), Write(f"wild {ACTION_WORDS[action]} "))
                for action in view.rules.actions
            ]
        return [
            Button(stop.label, Run(self.line) if on else Write(stop.line), on)
            for stop in self.stops
            if stop.label
            for on in [stop.move == draft.move]
        ]

    def stepped(self, step: int) -> str:
        """The line after Tab, or with -1 after Shift-Tab."""
        for index, stop in enumerate(self.stops):
            if stop.cell == self.cursor if stop.cell else stop.move == self.draft.move:
                return self.stops[(index + step) % len(self.stops)].line
        return self.stops[min(0, step)].line

    def walked(self, right: int, down: int) -> str:
        """The line after an arrow: the nearest stop that way."""
        if not self.stops[0].cell:
            return self.stepped(right + down)
        start = self.cursor or self.draft.source or _middle(self.view.table)
        ahead = []
        for stop in self.stops:
            if stop.cell:
                x, y = stop.cell[0] - start[0], stop.cell[1] - start[1]
                along, aside = x * right + y * down, abs(x * down + y * right)
                if along > 0:
                    ahead.append((along + 2 * aside, stop.line))
        return min(ahead)[1] if ahead else self.line if self.cursor else self.stepped(1)

    def advanced(self) -> str | None:
        """The line after Enter, if that is one step nearer to a move and not the move itself."""
        if hopeless := self.hopeless:
            raise hopeless
        if self.draft.needs is None or self.draft.half_a_cell or not self.stops:
            return None
        return f"{self.line} " if self.lifting and self.cursor else self.stepped(1)

    def turned(self) -> str:
        """The line after Ctrl-R."""
        draft = self.draft
        if draft.face is None:
            raise Refusal(ScreenError.NOTHING_TO_TURN)
        if turned(draft.face) == draft.face:
            raise Refusal(ScreenError.SAME_WHEN_TURNED)
        if isinstance(draft.move, Place | MoveCard):
            other = replace(draft.move, card=turned(draft.face))
            if other not in choices(draft, self.view):
                raise Refusal(ScreenError.FITS_ONE_WAY)
            return write_move(other, self.view, self._players, draft.card)
        return self._line_to(draft.target, turn=not draft.turned)

    def _start_of_line(self) -> str:
        if self.draft.action:
            return f"{'wild ' * self.draft.wild}{ACTION_WORDS[self.draft.action]} "
        return "" if self.draft.card is None else str(self.draft.card + 1)

    def _line_to(self, cell: Cell | None, *, turn: bool = False) -> str:
        name = cell_name(cell) if cell else ""
        if self.draft.source:
            words = [cell_name(self.draft.source), name, "r" * turn]
            return self._head + " ".join(filter(None, words)) + " " * (not name)
        return f"{self._head}{'r' * turn} {name}"

    def _cells(self, moves: Sequence[Move]) -> list[Stop]:
        """Of two ways round, a cell takes the one with the larger bonus, or else the one shown."""
        view, draft = self.view, self.draft
        card = view.table[draft.source] if draft.source else view.hand[draft.card or 0]
        shown = turned(card) if draft.turned else card
        under = view.table.lifted(site_of(draft.source)) if draft.source else view.table
        most = view.pile_size if draft.source is None or view.rules.move_bonus else 0
        ways: dict[Cell, dict[str, int]] = {}
        for move in moves:
            if isinstance(move, Place | MoveCard):
                bonus = min(most, under.bonus(move.card, site_of(move.at)))
                ways.setdefault(move.at, {})[move.card] = bonus
        return [self._landing(cell, ways[cell], card, shown) for cell in _reading_order(ways)]

    def _landing(self, cell: Cell, bonuses: Mapping[str, int], card: str, shown: str) -> Stop:
        face = max(bonuses, key=lambda way: (bonuses[way], way == shown))
        # The parser turns a card that fits only turned, so that needs no `r`.
        line = self._line_to(cell, turn=face != card and (card in bonuses or self.draft.turned))
        return Stop(line, cell, Spot(shown not in bonuses, bonuses[face]))

    def _sources(self) -> list[Stop]:
        cells = _reading_order(movable(self.view.table))
        return [Stop(self._head + cell_name(cell), cell) for cell in cells]

    def _targets(self, moves: Sequence[Move]) -> list[Stop]:
        view, players = self.view, self._players
        if self.draft.action is Action.ZAP:
            cells = _reading_order({move.at for move in moves if isinstance(move, Zap)})
            return [Stop(self._head + cell_name(cell), cell) for cell in cells]
        return [Stop(write_move(m, view, players), label=self._label(m), move=m) for m in moves]

    def _label(self, move: Move) -> str:
        match move:
            case TradeHands(seat) | TradeGoals(seat):
                return self._players[seat]
            case TradeSpare(spare):
                return _("spare {spare}").format(spare=spare)
        return proposal(move, self._players, self.view.table)


def _middle(table: Board) -> Cell:
    count = max(1, len(table))
    return round(sum(x for x, _y in table) / count), round(sum(y for _x, y in table) / count)


def _reading_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: cell[::-1])
