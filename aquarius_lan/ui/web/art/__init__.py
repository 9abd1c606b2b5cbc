"""The cards, in SVG, for the live page and the exported one.

`pictures.svg` has what is drawn by eye, and `drawings` cuts cards from it. Each card is drawn once,
in a sheet, and used by reference wherever it lies. The live page has them from `images` instead.
Colour is never the only sign of an element.
"""

from collections.abc import Iterable

from aquarius_lan.engine.cards import WILD, Element, panels
from aquarius_lan.ui.web.art.drawings import (
    card_id,
    drawings,
    panel_id,
    points,
)
from aquarius_lan.ui.web.markup import Node, tag

_COLOURS = {
    Element.EARTH: "#55c47c",
    Element.AIR: "#ffe283",
    Element.FIRE: "#ff7a45",
    Element.WATER: "#4db5f5",
    Element.SPACE: "#c79bf2",
}
"""Light enough for words and lines on a dark ground."""


def palette() -> str:
    """CSS that gives each element's colour to whatever has the element's letter as a class."""
    return "".join(f".{element}{{--element:{colour}}}" for element, colour in _COLOURS.items())


def sheet(cards: Iterable[str]) -> Node:
    """The drawings that `card` and `panel` refer to. Actions are named in the current language."""
    return tag("svg.sheet", tag("defs", *drawings(sorted(cards))), aria_hidden="true")


def card(name: str, x: float = 0, y: float = 0) -> Node:
    """A face, an action or the `BACK`."""
    return tag("use", href=f"#{card_id(name)}", x=x, y=y)


def chip(element: Element, words: str) -> Node:
    """Words in an element's colour, after its picture."""
    picture = tag("svg", tag("use", href=f"#goal-{element}"), viewBox="0 0 48 48")
    picture.set("aria-hidden", "true")
    return tag(f"span.chip.{element}", picture, words, data_element=element)


def panel(face: str, element: Element, x: float, y: float) -> Node:
    """One element's panel alone, framed. The wild is one panel, of every element."""
    own = next(each for each in panels(face) if each.element in (element, None))
    drawing = tag("use", href=f"#{panel_id(own)}") if own.element else card(WILD)
    frame = tag("polygon.frame", points=points(own))
    return tag("g.link", drawing, frame, transform=f"translate({x:g} {y:g})")
