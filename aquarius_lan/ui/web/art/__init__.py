"""The cards, in SVG, for the live page and the exported one.

`pictures.svg` has what is drawn by eye, and `drawings` cuts cards from it. Each card is drawn once,
in a sheet, and used by reference wherever it lies. Colour is never the only sign of an element.
"""

import re
from collections.abc import Iterable
from typing import Any
from xml.etree.ElementTree import tostring

from aquarius_lan.engine.cards import ACTIONS, FACES, WILD, Element, panels
from aquarius_lan.ui.web.art.drawings import (
    BACK,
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


def library() -> dict[str, Any]:
    """For JSON: every drawing's markup by its id, and each card's id.

    A drawing holds `{id}` where another belongs. Those are quicker to fill in than `use` is.
    """
    cards = sorted([*FACES, *ACTIONS, BACK])
    return {
        "drawings": {node.attrib["id"]: _with_gaps(node) for node in drawings(cards)},
        "cards": {name: card_id(name) for name in cards},
    }


def _with_gaps(drawing: Node) -> str:
    if drawing.tag != "clipPath":
        del drawing.attrib["id"]
    for use in drawing.iter("use"):
        given = use.attrib
        use.tag, use.text = "g", f"{{{given.pop('href')[1:]}}}"
        if "x" in given or "y" in given:
            shift = f"translate({given.pop('x', 0)} {given.pop('y', 0)})"
            given["transform"] = given.get("transform", "") + shift
    return re.sub("<g>({[^}]*})</g>", r"\1", tostring(drawing, "unicode"))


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
