"""The review: for each player the graph of their chances, luck and skill, and their slips."""

from collections.abc import Iterator

from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.coach import Coach
from aquarius_lan.ui.text.course import Course
from aquarius_lan.ui.web.markup import Node, tag

_WIDTH, _HEIGHT = 380, 116
_LEFT, _RIGHT, _TOP, _BOTTOM = 40, 368, 12, 104


def review(course: Course) -> Node | None:
    if (coach := course.coach) is None or not coach.turns:
        return None
    players = (_player(course, coach, seat) for seat in range(len(course.players)))
    return tag("section.box", tag("h2", _("Review")), tag("div.reviews", *players), id="review")


def _player(course: Course, coach: Coach, seat: int) -> Node:
    frames = {number: frame for frame, number in enumerate(course.slips, course.final + 1)}
    slips = [
        tag(
            "li",
            tag(
                "button",
                tag("b", f"{rank}. {coach.played(slip)}"),
                f" {coach.advice(slip)}",
                type="button",
                data_go=frames[slip.number],
            ),
        )
        for rank, slip in enumerate(coach.slips(seat), 1)
    ]
    graph = tag(
        "svg.chances",
        *_graph(coach, seat),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=coach.graph_in_words(seat),
    )
    return tag(
        "div.stack",
        tag("h3", coach.title(seat)),
        graph,
        tag("p", coach.summary(seat)),
        tag("ol", *slips) if slips else tag("p.soft", coach.faultless()),
    )


def _graph(coach: Coach, seat: int) -> Iterator[Node]:
    def y(chance: float) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * chance

    step = (_RIGHT - _LEFT) / coach.turns
    points = [(_LEFT + step * at, y(chance)) for at, chance in enumerate(coach.course_of(seat))]
    for level in 0, 0.5, 1:
        yield tag("line.grid", x1=_LEFT, x2=_RIGHT, y1=y(level), y2=y(level))
        yield tag("text.tick", f"{level:.0%}", x=_LEFT / 2, y=y(level), dy="0.36em")
    yield tag("polyline", points=" ".join(f"{x:.1f},{down:.1f}" for x, down in points))
    for rank, slip in reversed([*enumerate(coach.slips(seat), 1)]):
        x, down = points[slip.number]
        yield tag("circle", cx=x, cy=down, r=8)
        yield tag("text.rank", str(rank), x=x, y=down, dy="0.36em")
