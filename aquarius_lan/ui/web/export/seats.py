"""Who holds what at each step: the hands, the goals, the spares and the pile."""

from functools import partial
from typing import NamedTuple

from aquarius_lan.engine.cards import Element
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text.cards import card_shape, element_name
from aquarius_lan.ui.text.course import Card, Course, CourseStep
from aquarius_lan.ui.web import art
from aquarius_lan.ui.web.art.drawings import BACK, HEIGHT, WIDTH
from aquarius_lan.ui.web.export.frames import Frames
from aquarius_lan.ui.web.markup import Node, tag


class _Seat(NamedTuple):
    hand: tuple[Card, ...]
    goal: Element | None
    holder: str | None
    moved: bool
    chosen: int | None
    dormant: bool
    won: bool


def seats(frames: Frames) -> Node:
    course = frames.course
    rows = (
        tag("div.steady", *frames.changing(partial(_state, course, seat), partial(_seat, name)))
        for seat, name in enumerate(course.players)
    )
    spares = frames.changing(lambda step: step.layout.goals[len(course.players) :], _spares)
    return tag(
        "section.box",
        *rows,
        tag("div.steady", *spares) if course.steps[0].layout.goals[len(course.players) :] else None,
        id="seats",
        aria_label=_("Hands and goals"),
    )


def card(face: Card, chosen: bool = False) -> Node:
    return tag(
        "svg.card" + ".sealed" * (face is None) + ".chosen" * chosen,
        art.card(face or BACK),
        viewBox=f"0 0 {WIDTH} {HEIGHT}",
        role="img",
        aria_label=card_shape(face) if face else _("A card that lies face down"),
    )


def _state(course: Course, seat: int, step: CourseStep) -> _Seat:
    return _Seat(
        step.layout.hands[seat],
        step.layout.goals[seat],
        course.holder(seat, step),
        moved=step.seat == seat,
        chosen=step.chosen if step.seat == seat else None,
        dormant=seat in step.layout.dormant,
        won=step is course.steps[-1] and seat in course.winners,
    )


def _seat(name: str, seat: _Seat) -> Node:
    cards = [card(face, number == seat.chosen) for number, face in enumerate(seat.hand)]
    winner = pgettext("player", "winner")
    return tag(
        "div.seat" + ".moved" * seat.moved + ".dormant" * seat.dormant,
        tag(
            "div.who",
            tag("bdi", name),
            tag("span.won", "★", role="img", title=winner, aria_label=winner) if seat.won else None,
            tag("span.holder", seat.holder) if seat.holder else None,
        ),
        _goal(seat.goal),
        tag("div.hand", *cards or [tag("span.soft", _("No cards"))]),
        tag("span.skipped", _("skipped")) if seat.dormant else None,
    )


def _goal(goal: Element | None) -> Node:
    if goal is None:
        return tag("span.chip", pgettext("goal", "sealed"))
    return art.chip(goal, element_name(goal))


def _spares(goals: tuple[Element | None, ...]) -> Node:
    spares = (tag("span.spare", f"{n} ", _goal(goal)) for n, goal in enumerate(goals, 1))
    return tag("div", tag("p.row.spares", pgettext("goals", "Spares"), *spares))
