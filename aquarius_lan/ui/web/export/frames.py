"""Every picture that the replay can show: the course's steps, and after them its slips.

The page holds all frames at once. Whatever belongs to some only says so in its `data-frames`, and
the script does no more than show and hide those. So the script knows neither rules nor words, and
where scripts do not run (a phone's file preview) the opening frame is on show.
"""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TypeVar

from aquarius_lan.ui.text.course import Course, CourseStep
from aquarius_lan.ui.web.markup import Node

T = TypeVar("T")


class Frames:
    def __init__(self, course: Course) -> None:
        self.course = course
        self.all = (*course.steps, *course.slips.values())
        self.opening = course.final if course.cheat is None else course.cheat

    def changing(
        self, read: Callable[[CourseStep], T | None], draw: Callable[[T], Node]
    ) -> Iterator[Node]:
        """Draw what is read from each frame, once for as long as it lasts. `None` is nothing."""
        values = list(map(read, self.all))
        for value, run in groupby(range(len(values)), values.__getitem__):
            if value is not None:
                frames, node = list(run), draw(value)
                node.set("data-frames", f"{frames[0]} {frames[-1]}")
                if self.opening not in frames:
                    node.set("hidden", "")
                yield node

    def each(self, draw: Callable[[CourseStep], Node]) -> Iterator[Node]:
        return self.changing(lambda step: step, draw)
