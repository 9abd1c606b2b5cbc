"""A game as every replay shows it: step 0 is the deal, and step n is what turn n left behind.

A turn that a cheat broke off is a step too. Without enough seeds the cards cannot be opened. The
moves are public all the same, so the game is shown with every card that it never turned up face
down.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import Element, turned
from aquarius_lan.engine.game import Game
from aquarius_lan.engine.grid import ORIGIN, Cell
from aquarius_lan.engine.history import Position, Turn
from aquarius_lan.engine.moves import Move, MoveCard, Pass, Place, Zap, card_for
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.trace import State, Trace, TracedTurn
from aquarius_lan.fair.audit.findings import Finding, Report
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import codes, moves, overview, seats, verdict
from aquarius_lan.ui.text.cards import card_name
from aquarius_lan.ui.text.phrases import all_of, clean
from aquarius_lan.ui.text.refusals import ScreenError

if TYPE_CHECKING:
    from aquarius_lan.ui.text.coach import Coach, Slip

Card = str | None
"""None if nobody can open it."""

_NEAR = 12
"""A cheat's move is drawn only this far from the cards, or it could make the table any size."""


class Voice(StrEnum):
    """What kind of thing a line tells."""

    MOVE = auto()
    NOTE = auto()
    SLIP = auto()
    OFFENCE = auto()
    OUTCOME = auto()


class Caption(NamedTuple):
    voice: Voice
    text: str


@dataclass(frozen=True, slots=True)
class Layout:
    table: Board
    hands: tuple[tuple[Card, ...], ...]
    goals: tuple[Element | None, ...]
    pile: int
    dormant: frozenset[int]


@dataclass(frozen=True, slots=True)
class CourseStep:
    number: int
    layout: Layout
    lines: tuple[Caption, ...]
    seat: int | None = None
    """Whose turn it is."""
    drawn: tuple[Card, ...] = ()
    """What that seat took from the pile, its bonus included."""
    move: Move | None = None
    """What was played. It is on the table, except in a step that shows a `better` one."""
    tried: Move | None = None
    """A cheat's move, which was refused."""
    better: Move | None = None
    """A move that was possible here. The layout is the one that the player chose from."""
    chains: Mapping[Element, Mapping[Cell, str]] = field(default_factory=dict)
    """The cards of the chain that won."""

    @property
    def chosen(self) -> int | None:
        """Which card of the seat's hand makes the `better` move."""
        if self.seat is None or self.better is None or isinstance(self.better, Pass):
            return None
        card, hand = card_for(self.better), self.layout.hands[self.seat]
        return next((n for n, held in enumerate(hand) if held in (card, turned(card))), None)


@dataclass(frozen=True, slots=True)
class Course:
    report: Report
    rules: RuleSet
    players: tuple[str, ...]
    steps: tuple[CourseStep, ...]
    winners: tuple[int, ...]
    """Nobody is crowned for a game whose end does not stand."""
    slips: Mapping[int, CourseStep] = field(default_factory=dict)
    """By turn, for each player's costliest moves: the position before the move."""
    coach: Coach | None = None

    @staticmethod
    def of(report: Report) -> Course | None:
        """None if the record does not get as far as the first card. It has no slips yet."""
        game = report.trace or report.played
        if game is None or not replayable(report):
            return None
        winners = tuple(map(report.players.index, verdict.winners(report)))
        course = Course(report, game.rules, tuple(map(clean, report.players)), (), winners)
        return replace(course, steps=_Telling(course).steps(game))

    def reviewed(self, progress: Callable[[float], None] | None = None) -> Course:
        """With its review, if the cards are open. That can take seconds."""
        from aquarius_lan.ui.text.coach import Coach

        return self.with_review(Coach.of(self.report, progress)) if self.opened else self

    def with_review(self, coach: Coach) -> Course:
        steps, slips = list(self.steps), {}
        found = (slip for seat in range(len(self.players)) for slip in coach.slips(seat))
        for slip in sorted(found, key=lambda slip: slip.number):
            step = steps[slip.number]
            line = Caption(Voice.SLIP, f"{coach.cost(slip.loss)} {coach.advice(slip)}")
            told = sum(each.voice in (Voice.MOVE, Voice.NOTE) for each in step.lines)
            steps[slip.number] = replace(step, lines=(*step.lines[:told], line, *step.lines[told:]))
            slips[slip.number] = self._slip(slip, coach.trace.turns[slip.number - 1], line)
        return replace(self, steps=tuple(steps), slips=slips, coach=coach)

    def _slip(self, slip: Slip, turn: TracedTurn, line: Caption) -> CourseStep:
        played = moves.played(turn.move, turn.seat, self.players, turn.before.table)
        lines, before = (Caption(Voice.MOVE, played), line), _open(turn.before)
        return CourseStep(
            slip.number, before, lines, turn.seat, move=turn.move, better=slip.better.move
        )

    @property
    def final(self) -> int:
        return len(self.steps) - 1

    @property
    def opened(self) -> bool:
        return self.report.trace is not None

    @property
    def cheats(self) -> list[int]:
        """The steps that tell of an offence."""
        return sorted(set(map(self.step_of, offences(self.report))))

    @property
    def cheat(self) -> int | None:
        """Where a cheat's replay opens: at the offence that the verdict names first."""
        return next(map(self.step_of, offences(self.report)), None)

    def step_of(self, offence: Finding) -> int:
        return _step_of(offence, self.final)

    @property
    def cells(self) -> list[Cell]:
        """Wherever a card has ever lain, or a step points."""
        cells = {cell for step in self.steps for cell in step.layout.table}
        for step in (*self.steps, *self.slips.values()):
            cells.update(*map(touched, (step.tried, step.better)))
        return sorted(cells)

    def holder(self, seat: int, step: CourseStep) -> str | None:
        """Who plays a seat, unless it is the person that it is named for: `bot`, `→ Wanda`."""
        holdings, dealt = self.report.holdings, len(self.players)
        changes = (one for one in holdings[dealt:] if min(one.turn, self.final) <= step.number)
        own = [one for one in (*holdings[:dealt], *changes) if one.seat == seat]
        if not own or own[-1].name == own[-1].player:
            return None
        name = own[-1].name
        return f"→ {clean(name)}" if name else _("bot")

    def no_slips(self) -> str:
        """Why no turn is marked."""
        if self.opened:
            return codes.sentence(ScreenError.NO_MARKED_TURN)
        return _("No turn is marked: moves can be judged only with the cards open.")

    def won_with(self) -> list[str]:
        """`Goal: Fire, with a chain of 7.` for each winner."""
        last = self.steps[-1]
        return [overview.winning_chain(last.layout.table, goal) for goal in last.chains]


def replayable(report: Report) -> bool:
    """Whether the record gets as far as the first card."""
    game = report.trace or report.played
    return game is not None and bool(game.start.table)


def offences(report: Report) -> list[Finding]:
    """The findings that convict somebody."""
    return [finding for finding in report.findings if isinstance(finding.code, Offence)]


def _step_of(offence: Finding, final: int) -> int:
    return final if verdict.after_the_end(offence) else min(offence.turn or 0, final)


def touched(move: Move | None) -> list[Cell]:
    if isinstance(move, MoveCard):
        return [move.source, move.at]
    return [move.at] if isinstance(move, Place | Zap) else []


class _Telling:
    """Makes the steps."""

    def __init__(self, course: Course) -> None:
        self._course, self._report, self._players = course, course.report, course.players
        self._notes = seats.by_turn(course.report)
        trace, game = course.report.trace, course.report.played
        self._faces = game.known if game else {}
        if game and trace:  # Only a turn that was broken off is missing from the trace.
            last = game.history[-1].after if game.history else game.start
            self._faces = _faces_of(last, trace.turns[-1].after if trace.turns else trace.start)

    def steps(self, source: Trace | Game) -> tuple[CourseStep, ...]:
        game = self._report.played
        turns = source.turns if isinstance(source, Trace) else source.history
        dealt = _("The cards are dealt, and {player} starts.")
        first = self._players[turns[0].seat if turns else 0]
        steps = [
            CourseStep(
                0, self._layout(source.start), (Caption(Voice.MOVE, dealt.format(player=first)),)
            )
        ]
        for turn in turns:
            steps.append(self._turn(steps[-1], turn))
        if game and any(found.turn == len(steps) for found in offences(self._report)):
            steps.append(self._broken_off(steps[-1], self._layout(game.position), game.turn))
        *earlier, last = (self._remarked(step, len(steps) - 1) for step in steps)
        goals = [goal for seat in self._course.winners if (goal := last.layout.goals[seat])]
        chains = _chains(last.layout.table, goals)
        return (*earlier, replace(last, lines=(*last.lines, self._end()), chains=chains))

    def _layout(self, position: State | Position) -> Layout:
        if isinstance(position, State):
            return _open(position)
        face = self._faces.get
        hands = tuple(tuple(map(face, hand)) for hand in position.hands)
        goals = tuple(Element(goal) if goal else None for goal in map(face, position.goals))
        return Layout(position.table, hands, goals, len(position.pile), position.dormant)

    def _turn(self, previous: CourseStep, turn: Turn | TracedTurn) -> CourseStep:
        before, after, seat = self._layout(turn.before), self._layout(turn.after), turn.seat
        draws = _draws(previous.layout, before)
        bonus = after.hands[seat][-turn.bonus :] if turn.bonus else ()
        shown = [card_name(card) for card in bonus if card]
        hidden = turn.bonus * (len(shown) < turn.bonus)
        told = [
            *self._drew(draws),
            moves.played(turn.move, seat, self._players, before.table, hidden),
        ]
        if bonus and not hidden:
            told.append(_("Bonus: {cards}.").format(cards=all_of(shown)))
        line = Caption(Voice.MOVE, " ".join(told))
        return CourseStep(turn.number, after, (line,), seat, draws[seat] + bonus, turn.move)

    def _broken_off(self, previous: CourseStep, layout: Layout, seat: int) -> CourseStep:
        draws = _draws(previous.layout, layout)
        told = " ".join(self._drew(draws))
        lines = (Caption(Voice.MOVE, told),) if told else ()
        return CourseStep(previous.number + 1, layout, lines, seat, draws[seat])

    def _drew(self, draws: Sequence[Sequence[Card]]) -> Iterator[str]:
        """A seat that drew and was then skipped has no turn of its own to be told in."""
        for name, cards in zip(self._players, draws, strict=True):
            for card in cards:
                text = _("{player} drew {card}.") if card else _("{player} drew a card.")
                yield text.format(player=name, card=card and card_name(card))

    def _remarked(self, step: CourseStep, final: int) -> CourseStep:
        """With who took over a seat, who chose the move, and who cheated."""
        lines = [Caption(Voice.NOTE, note) for note in self._notes.get(step.number, ())]
        for found in offences(self._report):
            if _step_of(found, final) != step.number:
                continue
            words = (verdict.deed if found.turn else verdict.finding)(found, self._report)
            told = filter(None, [self._attempt(found, step.layout.table), words])
            lines.append(Caption(Voice.OFFENCE, " ".join(told)))
            if found.code is Offence.FALSE_PASS:
                step = replace(step, better=found.details["move"])
            elif found.tried and _near(found.tried, step.layout.table):
                step = replace(step, tried=found.tried)
        return replace(step, lines=(*step.lines, *lines))

    def _attempt(self, found: Finding, table: Board) -> str | None:
        if found.tried:
            move = moves.exactly(found.tried, self._players, table)
            return _("What was tried: {move}.").format(move=move)
        if found.claimed:
            return _("What was tried: to win with {goal}.").format(goal=card_name(found.claimed))
        return None

    def _end(self) -> Caption:
        if won := verdict.outcome(self._report):
            return Caption(Voice.OUTCOME, won)
        if self._report.reason:
            return Caption(Voice.NOTE, _("The game ended here, but its result does not count."))
        if self._report.verdict is Verdict.CHEAT:
            return Caption(Voice.OFFENCE, _("The game stopped here."))
        return Caption(Voice.NOTE, _("The record stops here."))


def _open(state: State) -> Layout:
    return Layout(state.table, state.hands, state.goals, len(state.pile), state.dormant)


def _faces_of(position: Position, state: State) -> dict[int, str]:
    """What the slots hold, given the same moment with its cards open."""
    slots = (*sum(position.hands, ()), *position.goals, *position.pile)
    return dict(zip(slots, (*sum(state.hands, ()), *state.goals, *state.pile), strict=True))


def _draws(earlier: Layout, later: Layout) -> list[tuple[Card, ...]]:
    """By seat. Between two moves, hands change only by cards that are added at their end."""
    return [new[len(old) :] for old, new in zip(earlier.hands, later.hands, strict=True)]


def _chains(table: Board, goals: Sequence[Element]) -> dict[Element, dict[Cell, str]]:
    return {goal: {cell: table[cell] for cell in sorted(table.chain(goal))} for goal in goals}


def _near(move: Move, table: Board) -> bool:
    return all(
        any(max(abs(x - a), abs(y - b)) <= _NEAR for a, b in table or [ORIGIN])
        for x, y in touched(move)
    )
