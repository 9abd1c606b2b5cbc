"""Each element's longest chain over the turns. A click on the plot goes to that turn."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.course import Course
from aquarius_lan.ui.web.markup import Node, tag

_WIDTH, _HEIGHT = 380, 190
_LEFT, _TOP, _BOTTOM = 24, 24, 168
_LABEL = 18
_STRAND = 2.4
"""Equal chains run side by side, this far apart, so that none hides another."""


def chart(course: Course) -> Node:
    longest = max(course.rules.chain, *(max(step.layout.table.lengths) for step in course.steps))
    ties = max(Counter(course.steps[-1].layout.table.lengths).values())
    plot = _Plot(course, longest, right=_WIDTH - 8 - ties * _LABEL)
    return tag(
        "svg",
        *plot.axes(),
        *map(plot.line, ELEMENTS),
        *plot.goals(),
        *plot.flags(),
        *plot.columns(),
        id="chart",
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label=_("The longest chain of each element, turn by turn"),
    )


@dataclass(frozen=True, slots=True)
class _Plot:
    course: Course
    longest: int
    right: int

    def x(self, step: float) -> float:
        """The middle of a step's column."""
        return _LEFT + (self.right - _LEFT) * (step + 0.5) / len(self.course.steps)

    def y(self, length: int) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * length / self.longest

    def axes(self) -> Iterator[Node]:
        wins = self.course.rules.chain
        for length in range(self.longest + 1):
            y, kind = self.y(length), ".wins" if length == wins else ""
            yield tag(f"line.level{kind}", x1=_LEFT, x2=self.right, y1=y, y2=y)
            if self.longest <= 12 or (length - wins) % 2 == 0:
                yield tag(f"text.tick{kind}", str(length), x=_LEFT / 2, y=y, dy="0.36em")
        stride = next(n for n in count(5, 5) if self.course.final <= 10 * n)
        for step in range(0, self.course.final + 1, stride if self.course.final > 10 else 1):
            yield tag("text.tick", str(step), x=self.x(step), y=_HEIGHT - 5)

    def line(self, element: Element) -> Node:
        shift = (ELEMENTS.index(element) - 2) * min(_STRAND, (self.y(0) - self.y(1)) / 7)
        points = (
            f"{self.x(number):.1f},{self.y(step.layout.table.longest[element]) + shift:.1f}"
            for number, step in enumerate(self.course.steps)
        )
        return tag(f"polyline.strand.{element}", points=" ".join(points))

    def goals(self) -> Iterator[Node]:
        beside: Counter[int] = Counter()
        for element, length in self.course.steps[-1].layout.table.longest.items():
            x = self.right + 10 + beside[length] * _LABEL
            beside[length] += 1
            place = f"translate({x - 8} {self.y(length) - 8:.1f})scale({16 / 48:.3f})"
            yield tag("use", href=f"#goal-{element}", transform=place)

    def flags(self) -> Iterator[Node]:
        for number in self.course.slips:
            yield tag("path.flag", d=f"M{self.x(number):.1f} 14l-4.5-9h9z")

    def columns(self) -> Iterator[Node]:
        for step in range(len(self.course.steps)):
            x, width = self.x(step - 0.5), self.x(1) - self.x(0)
            yield tag("rect.column", x=x, y=0, width=width, height=_BOTTOM + 7, data_go=step)
