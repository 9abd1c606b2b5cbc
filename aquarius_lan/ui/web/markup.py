"""Building a page as a tree, so that a string is always text and never markup."""

from xml.etree.ElementTree import Element

from aquarius_lan.ui.text.phrases import in_order

Node = Element
"""A part of a page. The standard library's name for it means something else in this game."""


def tag(name: str, /, *children: Node | str | None, **attributes: str | float) -> Node:
    """`name` may end in classes, as in `p.note.small`. In attributes, `_` stands for `-`."""
    name, *classes = name.split(".")
    node = Node(name, {"class": " ".join(classes)} if classes else {})
    for key, value in attributes.items():
        node.set(key.replace("_", "-"), value if isinstance(value, str) else f"{round(value, 2):g}")
    for given in children:
        child = in_order(given) if isinstance(given, str) and name != "bdi" else given
        if isinstance(child, Node):
            node.append(child)
        elif child and len(node):
            node[-1].tail = (node[-1].tail or "") + child
        elif child:
            node.text = (node.text or "") + child
    return node
