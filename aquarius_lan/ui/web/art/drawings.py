"""Cutting cards from the pictures: a panel is a window onto its element's scene."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from xml.etree.ElementTree import fromstring

from aquarius_lan.engine.cards import ACTIONS, ELEMENTS, FACES, WILD, Panel, panels
from aquarius_lan.ui.text.cards import action_name
from aquarius_lan.ui.web.markup import Node, tag

WIDTH, HEIGHT = 90, 64
BACK = "back"
CORNER = 6
_PAPER, _INK = "#fff8e7", "#2a1d4e"
_LETTERS_THAT_FIT = 11
_SUBJECT = 46
"""How much of a scene a window must show, across and down."""
_WEDGES = (
    ((0.5, 0.5), (0.22, 0), (0.78, 0)),
    ((0.5, 0.5), (0.78, 0), (1, 0), (1, 0.68)),
    ((0.5, 0.5), (1, 0.68), (1, 1), (0.5, 1)),
    ((0.5, 0.5), (0.5, 1), (0, 1), (0, 0.68)),
    ((0.5, 0.5), (0, 0.68), (0, 0), (0.22, 0)),
)
"""The wild has a wedge of every element, round a star."""
_WEDGE_SUBJECTS = ((45, 10.5), (75, 22), (64, 51), (26, 51), (15, 22))


def drawings(cards: Sequence[str]) -> Iterator[Node]:
    """These cards, the goals, and all that they refer to."""
    pictures = fromstring(files(__package__).joinpath("pictures.svg").read_text(encoding="utf-8"))
    for node in pictures.iter():
        node.text = node.tail = None
    yield from pictures
    yield tag("clipPath", outline("rect"), id="corners")
    yield tag("clipPath", tag("circle", cx=24, cy=24, r=23), id="round")
    yield outline("rect", id="edge", fill="none", stroke=_PAPER, stroke_width=3)
    yield from map(_goal, (*ELEMENTS, BACK))
    parts = dict.fromkeys(p for card in cards if card in FACES for p in panels(card) if p.element)
    yield from _clips([*parts, *_wedges()])
    for part in parts:
        yield _window(part, *framing(part))
    yield from map(_card, cards)


def card_id(card: str) -> str:
    return "card-" + (card.translate(str.maketrans("|-/\\*", "vhudx")) if card in FACES else card)


def panel_id(part: Panel) -> str:
    return f"panel-{part.element}-{shape_id(part)}"


def outline(name: str, x: float = 0, y: float = 0, **attributes: str | float) -> Node:
    """A `rect` of a card's shape."""
    return tag(name, x=x, y=y, width=WIDTH, height=HEIGHT, rx=CORNER, **attributes)


def points(part: Panel) -> str:
    return " ".join(f"{x * WIDTH:g},{y * HEIGHT:g}" for x, y in part.corners)


def shape_id(part: Panel) -> str:
    return "".join(f"{round(8 * x)}{round(8 * y)}" for x, y in part.corners)


def _wedges() -> list[Panel]:
    return list(map(Panel, ELEMENTS, _WEDGES))


def _clips(parts: Sequence[Panel]) -> Iterator[Node]:
    for shape, part in {shape_id(part): part for part in parts}.items():
        yield tag("clipPath", tag("polygon", points=points(part)), id=f"shape-{shape}")


def framing(part: Panel) -> tuple[float, float, float]:
    """Where in a panel its scene's subject goes, and at what scale."""
    x, y = part.centre
    if len(part.corners) == 3:
        # A triangle has more room toward its right angle than at its centre.
        return WIDTH * (0.5 + (x - 0.5) * 1.35), HEIGHT * (0.5 + (y - 0.5) * 1.15), 0.8
    (left, top), _, (right, bottom), _ = part.corners
    room = min((right - left) * WIDTH, (bottom - top) * HEIGHT)
    return WIDTH * x, HEIGHT * y, min(room / _SUBJECT, 1.25)


def _scene(name: object, x: float, y: float, scale: float) -> Node:
    return tag("use", href=f"#scene-{name}", transform=f"translate({x:g} {y:g})scale({scale:.2f})")


def seam(part: Panel) -> Node:
    return tag("polygon", points=points(part), fill="none", stroke=_PAPER, stroke_width=0.9)


def _window(part: Panel, x: float, y: float, scale: float) -> Node:
    scene = _scene(part.element, x, y, scale)
    return tag("g", scene, seam(part), id=panel_id(part), clip_path=f"url(#shape-{shape_id(part)})")


def _card(card: str) -> Node:
    if card == BACK:
        drawing = [_scene(BACK, WIDTH / 2, HEIGHT / 2, 1)]
    elif card in ACTIONS:
        drawing = _action(card)
    elif card == WILD:
        wedges = zip(_wedges(), _WEDGE_SUBJECTS, strict=True)
        drawing = [_window(wedge, x, y, 0.5) for wedge, (x, y) in wedges]
        drawing.append(tag("use", href="#star", x=WIDTH / 2, y=HEIGHT / 2))
    else:
        drawing = [tag("use", href=f"#{panel_id(part)}") for part in panels(card)]
    edge = tag("use", href="#edge")
    return tag("g", *drawing, edge, id=card_id(card), clip_path="url(#corners)")


def _action(action: str) -> list[Node]:
    name = action_name(action)
    label = tag(
        "text",
        name,
        x=WIDTH / 2,
        y=HEIGHT - 6.5,
        fill=_PAPER,
        font_size=12,
        font_weight=700,
        text_anchor="middle",
    )
    if len(name) > _LETTERS_THAT_FIT:
        label.attrib |= {"textLength": str(WIDTH - 12), "lengthAdjust": "spacingAndGlyphs"}
    return [
        outline("rect", fill=_PAPER),
        tag("circle", cx=WIDTH / 2, cy=24, r=30, fill="#ffedc2"),
        tag("use", href=f"#picture-{action}", x=WIDTH / 2, y=23.5),
        tag("rect", y=HEIGHT - 19, width=WIDTH, height=19, fill=_INK),
        label,
    ]


def _goal(name: str) -> Node:
    """A goal is round, in a square of 48."""
    rim = tag("circle", cx=24, cy=24, r=23, fill="none", stroke=_PAPER, stroke_width=3)
    scene = _scene(name, 24, 24, 0.62 if name == BACK else 0.88)
    return tag("g", scene, rim, id=f"goal-{name}", clip_path="url(#round)")
