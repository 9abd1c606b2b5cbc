"""A game's course as lines of text."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import moves, overview, verdict
from aquarius_lan.ui.text.cards import card_name, rules_name
from aquarius_lan.ui.text.course import Course, Layout


def summary(course: Course) -> str:
    """Who won, with which goal, and whether the game was fair."""
    report = course.report
    parts = verdict.outcome(report), *course.won_with(), verdict.sentence(report)
    return " ".join(filter(None, parts))


def story(course: Course) -> list[list[str]]:
    """The lines for the deal, and then for each turn. The last turn's tell the end too."""
    players, deal = course.players, course.steps[0]
    opening = [
        summary(course),
        _("Rules: {rules}.").format(rules=rules_name(course.rules)),
        *[course.no_slips()] * (not course.slips),
        *(line.text for line in deal.lines),
        *open_cards(deal.layout, players),
    ]
    steps = [opening]
    for previous, step in zip(course.steps, course.steps[1:], strict=False):
        before, after = previous.layout, step.layout
        first, *rest = (line.text for line in step.lines)
        changes = [
            moves.chain_changes(before.table, after.table),
            overview.goals(players, after.goals) if _news(before, after) else "",
        ]
        end = [rest.pop()] if step.number == course.final else []
        steps.append(
            [
                _("Turn {number}: {text}").format(number=step.number, text=first),
                *(f"  {line}" for line in (*rest, *changes) if line),
                *end,
            ]
        )
    if coach := course.coach:
        for seat in range(len(players)):
            steps[-1][-1:-1] = [coach.graph_in_words(seat), coach.summary(seat)]
    return steps


def open_cards(layout: Layout, players: Sequence[str]) -> list[str]:
    hands = [
        _("{player} holds: {cards}.").format(
            player=name,
            cards=", ".join(card_name(card) if card else "?" for card in hand) or _("nothing"),
        )
        for name, hand in zip(players, layout.hands, strict=True)
    ]
    goals = [overview.goals(players, layout.goals)] * any(layout.goals[: len(players)])
    return [*goals, *hands, *overview.table(layout.table)]


def _news(before: Layout, after: Layout) -> bool:
    """Whether the goals have changed, and there is one to tell."""
    return after.goals != before.goals and any(after.goals[: len(after.hands)])
