"""A game's review in words. Every screen, the replay and the exported page tell it by these.

A slip is one of the three moves that cost a player most.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from aquarius_lan.bots.judge.moves import Better, judge
from aquarius_lan.bots.judge.review import Cause, Review, review
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.trace import Trace
from aquarius_lan.engine.view import View
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.ui.i18n import N_, _
from aquarius_lan.ui.text import moves, overview
from aquarius_lan.ui.text.phrases import clean
from aquarius_lan.ui.text.reasons import why_better
from aquarius_lan.ui.text.refusals import ScreenError

_CAUSES = {
    Cause.WON_BY_SKILL: N_("{player} won more by skill than by luck."),
    Cause.WON_BY_LUCK: N_("{player} won more by luck than by skill."),
    Cause.LOST_BY_SKILL: N_("{player} lost more by mistakes than by bad luck."),
    Cause.LOST_BY_LUCK: N_("{player} lost more by bad luck than by mistakes."),
    None: N_("The game was not played out, so neither luck nor skill decided it."),
}
_FAIR_LUCK = 0.1
_PROGRESS = 0.02
"""A move that is tried is called better only if it saves this much."""
_READ_OUT = 6
"""The graph is read out at this many turns."""


class Slip(NamedTuple):
    number: int
    seat: int
    move: Move
    loss: float
    better: Better


@dataclass(frozen=True, eq=False)
class Coach:
    report: Report
    trace: Trace
    review: Review
    players: tuple[str, ...]

    @staticmethod
    def of(report: Report, progress: Callable[[float], None] | None = None) -> Coach:
        """This can take seconds. Raises `Refusal` unless the game's cards are open."""
        if (trace := report.trace) is None:
            raise Refusal(ScreenError.NO_OPEN_GAME)
        return Coach(report, trace, review(trace, progress), tuple(map(clean, trace.players)))

    @property
    def turns(self) -> int:
        return len(self.review.turns)

    def view(self, number: int) -> View:
        return self.trace.view(number)

    def seat_of(self, keys: Container[bytes | None]) -> int:
        """The seat of a person with one of these lasting keys, or else of the first person."""
        people = [one for one in self.report.holdings if one.name]
        own = (one for one in people if isinstance(one.holder, Person) and one.holder.key in keys)
        return next((one.seat for one in (*own, *people)), 0)

    def slips(self, seat: int) -> list[Slip]:
        """The worst first. A move that the clock or a stand-in chose is nobody's slip."""
        turns = self.review.costliest(seat, skip=self.report.moved_by)
        return [Slip(it.number, seat, it.move, it.loss, it.better) for it in turns if it.better]

    def course_of(self, seat: int) -> list[float]:
        """The seat's chance to win after the deal, and then after each turn."""
        return [self.review.start[seat], *(turn.chances[seat] for turn in self.review.turns)]

    def title(self, seat: int) -> str:
        return _("{player}: chance to win, turn by turn").format(player=self.players[seat])

    def graph_in_words(self, seat: int) -> str:
        chances, last = self.course_of(seat), self.turns
        peak = max(range(max(1, last)), key=chances.__getitem__)
        numbers = {peak, *(last * step // _READ_OUT for step in range(1, _READ_OUT + 1))}
        points = (
            _("{chance} after turn {number}").format(chance=f"{chances[it]:.0%}", number=it)
            for it in sorted(numbers - {0})
        )
        dealt = _("{chance} after the deal").format(chance=f"{chances[0]:.0%}")
        return f"{self.title(seat)}: {', '.join([dealt, *points])}."

    def summary(self, seat: int) -> str:
        """The sentence on luck and skill, and one on what it rests on."""
        account, turns = self.review.account(seat), self.review.turns
        cause = _(_CAUSES[account.cause]).format(player=self.players[seat])
        own = self.review.loss_per_move(seat, skip=self.report.moved_by)
        others = [turn.loss for turn in turns if turn.seat != seat]
        if own is None or not others:
            return cause
        cards = _("The cards were kind") if account.luck > 0 else _("The cards were unkind")
        if abs(account.luck) < _FAIR_LUCK:
            cards = _("The cards were even")
        text = _("{cards}, and a move gave away {own} on average, against {others} for the others.")
        figures = text.format(cards=cards, own=f"{own:.1%}", others=f"{fmean(others):.1%}")
        return f"{cause} {figures}"

    def faultless(self) -> str:
        return _("No move gave much away.")

    def played(self, slip: Slip) -> str:
        before = self.trace.turns[slip.number - 1].before.table
        played = moves.played(slip.move, slip.seat, self.players, before)
        told = _("Turn {number}: {text}").format(number=slip.number, text=played)
        return f"{told} {self.cost(slip.loss)}"

    def cost(self, loss: float) -> str:
        return _("That cost {loss}.").format(loss=f"{loss:.0%}")

    def advice(self, slip: Slip) -> str:
        """The better move and its reason."""
        view = self.view(slip.number)
        move = moves.exactly(slip.better.move, self.players, view.table)
        reason = why_better(view, slip.better, slip.move, self.players)
        better = _("Better: {move}.").format(move=move)
        return f"{better} {reason}"

    def lines(self, seat: int) -> list[str]:
        """All of it, to be read out."""
        lines = [self.graph_in_words(seat), self.summary(seat)]
        for slip in self.slips(seat):
            lines += [self.played(slip), f"  {self.advice(slip)}"]
        return lines if self.slips(seat) else [*lines, self.faultless()]

    # Trying a turn again.

    def task(self, number: int) -> str:
        view, turn = self.view(number), self.review.turns[number - 1]
        text = _("Turn {number} again. Find a better move than: {move}.")
        if turn.better is None:
            text = _("Turn {number} again. This move was good: {move}.")
        played = moves.proposal(turn.move, self.players, view.table)
        return f"{text.format(number=number, move=played)} {overview.goal(view)}"

    def attempt(self, number: int, move: Move) -> str:
        """Judge a move as the review would have. It does not give the better one away."""
        turn, found = self.review.turns[number - 1], judge(self.view(number), move)
        if found.better is None:
            text = _("Well done! No move is clearly better.")
        elif move == turn.move:
            text = _("That is the move that was played. It costs {loss}. Try another.")
        elif found.loss <= turn.loss - _PROGRESS:
            text = _("Better: it costs {loss} instead of {before}. There is a better one still.")
        else:
            text = _("No better: it costs {loss}, and the move played cost {before}. Try another.")
        return text.format(loss=f"{found.loss:.0%}", before=f"{turn.loss:.0%}")

    def answer(self, number: int) -> tuple[Move, str, str]:
        """The move to find, that move with its reason in words, and the reason alone."""
        view, turn = self.view(number), self.review.turns[number - 1]
        move, reason = turn.move, _("No move is clearly better than the one played.")
        if turn.better:
            move, reason = turn.better.move, why_better(view, turn.better, move, self.players)
        hint = _("Hint: {move}.").format(move=moves.exactly(move, self.players, view.table))
        return move, f"{hint} {reason}", reason
