"""The page itself, with its words and art. These are the same at every table, and go unsealed."""

from __future__ import annotations

import gzip
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import msgspec

from aquarius_lan.ui.i18n import LANGUAGE_NAMES, speaking
from aquarius_lan.ui.web.art import images
from aquarius_lan.ui.web.live.texts import texts

LIBRARY = "vendor/nacl-fast.min.js"
"""A build fetches it. Without it, no page can seal its channel."""
_STATIC = files(__package__).joinpath("static")
_KINDS = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_STYLES = ("base.css", "screens.css", "game.css", "board.css", "large-text.css")
"""Sent as one, since each request costs a phone more than its bytes."""
_FOR_READERS = re.compile(r"^ *(?://.*$|/\*(?:[^*]|\*(?!/))*\*/$)?|/\*\* @.*?\*/ ?", re.MULTILINE)
"""Indentation, comments with lines of their own, and type casts. No string spans lines."""

_NOTHING = "default-src 'none'"
_PAGE = "img-src 'self' data:; base-uri 'none'; form-action 'none'"
_POLICIES = {
    "index.html": f"{_NOTHING}; script-src 'self'; style-src 'self'; "
    # Of other hosts, a page can ask only whether its guest has moved there.
    f"connect-src 'self' http://*:*/onward/; {_PAGE}; frame-ancestors 'none'",
    # The exported page in its frame inherits this, and narrows it to its own script and style.
    "view.html": f"{_NOTHING}; script-src 'self' 'unsafe-inline'; frame-src blob:; "
    f"style-src 'self' 'unsafe-inline'; connect-src 'self'; {_PAGE}; frame-ancestors 'self'",
}


@dataclass(frozen=True)
class Asset:
    kind: str
    packed: bytes
    policy: str | None
    """The Content-Security-Policy of a page."""

    @staticmethod
    def of(kind: str, text: str, policy: str | None = None) -> Asset:
        return Asset(kind, gzip.compress(text.encode(), mtime=0), policy)

    def unpacked(self) -> bytes:
        return gzip.decompress(self.packed)


def has_library() -> bool:
    return _STATIC.joinpath(LIBRARY).is_file()


def lean(source: str) -> str:
    """A script or style sheet without what only its readers need."""
    return "\n".join(filter(None, _FOR_READERS.sub("", source).split("\n"))) + "\n"


def find(path: str, language: str) -> Asset | None:
    return _worded(language) if path == "/texts.json" else _static().get(path)


@cache
def _static() -> dict[str, Asset]:
    """A request only ever picks from these, so no path of its own reaches the disk."""

    def read(name: str) -> str:
        text = _STATIC.joinpath(name).read_text(encoding="utf-8")
        return text if name == LIBRARY else lean(text)

    found = {
        f"/{name}": Asset.of(kind, read(name), _POLICIES.get(name))
        for name in (LIBRARY, *(file.name for file in _STATIC.iterdir()))
        if (kind := _KINDS.get(name.rpartition(".")[2]))
    }
    style = Asset.of(_KINDS["css"], "".join(map(read, _STYLES)))
    return found | {"/": found["/index.html"], "/style.css": style}


@cache
def _worded(language: str) -> Asset:
    """With the art, since action cards bear their names."""
    with speaking(language):
        words = {"language": language, "languages": LANGUAGE_NAMES, "texts": texts()}
        worded = msgspec.json.encode({**words, "art": images.library()}).decode()
    return Asset.of("application/json", worded)
