"""The art as the live page takes it. `static/art.js` is the other half.

Each image costs a browser a document of its own, so a face is no image. It is a box for each
panel, with the element's scene as its background, under a frame that many faces share. A goal
is a round window onto the same scene.
"""

import re
from typing import Any
from xml.etree.ElementTree import tostring

from aquarius_lan.engine.cards import ACTIONS, FACES, WILD, Panel, panels
from aquarius_lan.ui.web.art.drawings import (
    BACK,
    CORNER,
    HEIGHT,
    WIDTH,
    card_id,
    drawings,
    framing,
    points,
    seam,
    shape_id,
)
from aquarius_lan.ui.web.markup import Node, tag

_SCENE = 168, 120
"""The size of a scene, whose subject is in its middle."""


def library() -> dict[str, Any]:
    """For JSON. A drawing holds `{id}` where another belongs, which is quicker than `use`."""
    whole = sorted([WILD, *ACTIONS, BACK])
    faces = {face: panels(face) for face in sorted(FACES) if face != WILD}
    layouts = {tuple(map(shape_id, parts)): parts for parts in faces.values()}
    frames = [
        tag("g", *map(seam, parts), tag("use", href="#edge"), id=f"frame-{number}")
        for number, parts in enumerate(layouts.values())
    ]
    numbers = {layout: number for number, layout in enumerate(layouts)}
    drawn = {node.attrib["id"]: node for node in (*drawings(whole), *frames)}
    return {
        "drawings": {name: _with_gaps(node) for name, node in drawn.items() if "goal-" not in name},
        "whole": {name: card_id(name) for name in whole},
        "layouts": [
            [{"points": points(part), "style": _style(part)} for part in parts]
            for parts in layouts.values()
        ],
        "faces": {
            face: (numbers[tuple(map(shape_id, parts))], "".join(str(p.element) for p in parts))
            for face, parts in faces.items()
        },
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


def _style(part: Panel) -> str:
    """The CSS of a panel's box, for a card of any size."""
    xs, ys = zip(*part.corners, strict=True)
    left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
    x, y, scale = framing(part)
    width, height = (right - left) * WIDTH, (bottom - top) * HEIGHT
    across, down = (scale * size for size in _SCENE)
    position = _shares(
        (x - left * WIDTH - across / 2) / (width - across),
        (y - top * HEIGHT - down / 2) / (height - down),
    )
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    outer = [{*corner} <= {0, 1} for corner in corners]
    radii = (_shares(*(CORNER / side * each for each in outer)) for side in (width, height))
    style = (
        f"inset:{_shares(top, 1 - right, 1 - bottom, left)};border-radius:{'/'.join(radii)};"
        f"background-position:{position};background-size:{_shares(across / width, down / height)};"
    )
    if len(part.corners) == 3:
        style += f"clip-path:polygon({','.join(_shares(*corner) for corner in part.corners)});"
    return style


def _shares(*values: float) -> str:
    return " ".join(f"{round(100 * value, 2):g}%" for value in values)
