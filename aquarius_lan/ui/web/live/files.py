"""What a page can fetch: itself, its words and art, the standings, and the latest game."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Callable
from functools import cache, partial
from http import HTTPStatus
from importlib.resources import files

import msgspec
from websockets.http11 import Response

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import LANGUAGE_NAMES, _, speaking
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.text.phrases import short_id
from aquarius_lan.ui.web import art
from aquarius_lan.ui.web.live.responses import Document, refused
from aquarius_lan.ui.web.live.server import Visit
from aquarius_lan.ui.web.live.texts import texts

_KINDS = {"html": "text/html", "js": "text/javascript", "svg": "image/svg+xml"}
_STYLES = ("base.css", "screens.css", "game.css", "board.css")
"""Sent as one, since each request costs a phone more than its bytes."""
_STANDINGS = f"standings-{secrets.token_hex(8)}.html"
"""Like a game's id, it is known only to those who were let in."""


def record_link(report: Report) -> str:
    return f"{report.game}.aquarius"


def replay_link(report: Report, language: str) -> str:
    return f"{report.game}.html?lang={language}"


def standings_link(language: str) -> str:
    return f"{_STANDINGS}?lang={language}"


class Files:
    def __init__(self, spectator: Viewer) -> None:
        self._spectator = spectator
        self._made: dict[tuple[str, str], asyncio.Future[Document | None]] = {}
        """Each is made once, however many ask."""
        self._made_from: tuple[object, ...] = ()

    async def answer(self, visit: Visit) -> Response:
        document = _fixed(visit.name, visit.language) or await self._of_table(visit)
        if document is None:
            return refused(HTTPStatus.NOT_FOUND, _("There is no such page at this table."))
        return document.answer(visit.request)

    async def _of_table(self, visit: Visit) -> Document | None:
        snapshot = self._spectator.snapshot()
        makers: dict[str, Callable[[], Document | None]] = {
            _STANDINGS: partial(_standings, snapshot)
        }
        if report := snapshot.judged and snapshot.judged.report:
            makers[record_link(report)] = partial(self._record, report)
            makers[f"{report.game}.html"] = partial(_replay, report)
        if visit.name not in makers:
            return None
        if self._made_from != (sources := (*makers, snapshot.standings, snapshot.night)):
            self._made_from, self._made = sources, {}
        key = visit.name, visit.language
        if key not in self._made:
            self._made[key] = asyncio.ensure_future(asyncio.to_thread(makers[visit.name]))
        return await asyncio.shield(self._made[key])

    def _record(self, report: Report) -> Document | None:
        name = f"aquarius-{short_id(report.game or '')}.aquarius"
        record = self._spectator.record()
        return Document.of("application/octet-stream", record, saved_as=name) if record else None


def _standings(snapshot: Snapshot) -> Document:
    from aquarius_lan.ui.web.export.standings_page import render_standings

    page = render_standings(snapshot.table, snapshot.standings, None, snapshot.night, current=True)
    return Document.of("text/html", page, own_policy=True)


def _replay(report: Report) -> Document:
    from aquarius_lan.ui.web.export.page import render_page

    return Document.of("text/html", render_page(report), own_policy=True)


def _fixed(name: str, language: str) -> Document | None:
    return _worded(language) if name == "texts.json" else _static().get(name or "index.html")


@cache
def _static() -> dict[str, Document]:
    """A request only ever picks from these, so no path of its own reaches the disk."""
    folder = files(__package__).joinpath("static")
    style = "".join(folder.joinpath(name).read_text(encoding="utf-8") for name in _STYLES)
    return {"style.css": Document.of("text/css", style)} | {
        file.name: Document.of(kind, file.read_text(encoding="utf-8"))
        for file in folder.iterdir()
        if (kind := _KINDS.get(file.name.rpartition(".")[2]))
    }


@cache
def _worded(language: str) -> Document:
    """With the art, since action cards bear their names."""
    with speaking(language):
        words = {"language": language, "languages": LANGUAGE_NAMES, "texts": texts()}
        worded = msgspec.json.encode({**words, "art": art.library()}).decode()
    return Document.of("application/json", worded)
