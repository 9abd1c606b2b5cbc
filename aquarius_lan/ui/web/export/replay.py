"""The replay: the table, the hands, the controls, and each turn in words."""

from collections.abc import Iterator
from dataclasses import dataclass

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.moves import MoveCard, Place
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.text.cards import element_name
from aquarius_lan.ui.text.course import Course, CourseStep
from aquarius_lan.ui.web import art
from aquarius_lan.ui.web.art.drawings import BACK
from aquarius_lan.ui.web.export.board import BoardPicture, legend
from aquarius_lan.ui.web.export.chart import chart
from aquarius_lan.ui.web.export.frames import Frames
from aquarius_lan.ui.web.export.review import review
from aquarius_lan.ui.web.export.seats import card, seats
from aquarius_lan.ui.web.markup import Node, tag


@dataclass(frozen=True, slots=True)
class Replay:
    course: Course
    frames: Frames
    board: BoardPicture

    def draw(self) -> Node:
        signs = self.frames.each(lambda step: tag("div", tag("p.row", *legend(step))))
        legends = tag("div.steady", *signs, id="legend", aria_hidden="true")
        captions = self.frames.each(self._caption)
        caption = tag("div.box.steady", *captions, id="caption", aria_live="polite")
        unscripted = tag(
            "noscript", _("To step through the game, open this page in a web browser.")
        )
        stage = tag(
            "div",
            tag("div", tag("div.table", self.board.draw(), legends), self._controls(), unscripted),
            tag("div", seats(self.frames), caption),
            id="stage",
        )
        return tag(
            "div.stack",
            art.sheet(self._cards()),
            stage,
            review(self.course),
            self._turns(),
            self._chains() if self.course.final else None,
            id="replay",
            data_slips=" ".join(map(str, self.course.slips)),
        )

    def _cards(self) -> set[str]:
        cards: set[str | None] = set()
        for step in self.frames.all:
            cards.update(step.layout.table.values(), step.drawn, *step.layout.hands)
            ghosts = step.tried, step.better
            cards.update(move.card for move in ghosts if isinstance(move, Place | MoveCard))
        return {face or BACK for face in cards}

    def _controls(self) -> Node:
        icons = tag("path.paused", d="M8 5l11 7-11 7z"), tag("path.playing", d="M8 5v14M16 5v14")
        play = _button("play", _("Play the game through"), *icons)
        play.set("aria-pressed", "false")
        slider = tag("input", id="slider", type="range", aria_label=_("Turns"))
        slider.attrib |= {"max": str(self.course.final), "value": str(self.frames.opening)}
        slip = tag("button.slip", pgettext("key", "next slip"), id="next-slip", type="button")
        return tag(
            "div.controls.needs-script",
            tag(
                "div.buttons",
                _button("first", _("To the deal"), tag("path", d="M6 5v14M18 5l-7 7 7 7")),
                _button("back", _("One turn back"), tag("path", d="M15 5l-7 7 7 7")),
                play,
                _button("next", _("One turn on"), tag("path", d="M9 5l7 7-7 7")),
                _button("last", _("To the end"), tag("path", d="M18 5v14M6 5l7 7-7 7")),
            ),
            tag("div.seek", slider, slip if self.course.slips else None),
        )

    def _turns(self) -> Node:
        course = self.course
        keys = _("The left and right arrow keys step through the game. Home and End jump.")
        sealed = _("The cards cannot be opened. Those that the game never showed lie face down.")
        slips = _("Marks each player's costliest moves, judged by what they could know then.")
        return tag(
            "section.box",
            tag("h2", _("Turns")),
            tag("ol", *map(_line, course.steps), id="log"),
            None if course.opened else tag("p.soft", sealed),
            tag("p.soft.slip", slips) if course.slips else tag("p.soft", course.no_slips()),
            tag("p.soft.keys.needs-script", keys),
            id="turns",
        )

    def _chains(self) -> Node:
        lengths = self.frames.changing(lambda step: step.layout.table.longest, _lengths)
        return tag(
            "section.box",
            tag("h2", _("Longest chains")),
            chart(self.course),
            tag("div.steady", *lengths, id="lengths"),
            tag("p.soft", _("Turns run from left to right. A chain wins at the dashed line.")),
        )

    def _caption(self, step: CourseStep) -> Node:
        count = _("Turn {number} of {total}") if step.number else pgettext("replay", "The deal")
        if step is self.course.slips.get(step.number):
            count = _("Before the move of turn {number}")
        facts = tag(
            "p.soft",
            tag("b.count", count.format(number=step.number, total=self.course.final)),
            " · " + _("pile {count}").format(count=step.layout.pile),
        )
        drawn = tag("div.drawn", pgettext("card", "drawn"), tag("div", *map(card, step.drawn)))
        return tag("div", drawn if step.drawn else None, facts, tag("p", *_story(step)))


def _line(step: CourseStep) -> Node:
    parts = tag("span.number", str(step.number)), tag("span", *_story(step))
    return tag("li", tag("button", *parts, type="button", data_go=step.number))


def _story(step: CourseStep) -> Iterator[Node]:
    return (tag(f"span.{voice}", text) for voice, text in step.lines)


def _lengths(longest: dict[Element, int]) -> Node:
    chips = (art.chip(element, f"{element_name(element)} {n}") for element, n in longest.items())
    return tag("div", tag("p.row", *chips))


def _button(name: str, label: str, *paths: Node) -> Node:
    icon = tag("svg", *paths, viewBox="0 0 24 24", aria_hidden="true")
    return tag("button", icon, id=name, type="button", title=label, aria_label=label)
