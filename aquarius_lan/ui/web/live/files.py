"""The standings, and the latest game's record and replay. Each takes a channel of its own."""

from __future__ import annotations

import asyncio
import base64
import secrets
from collections.abc import Callable
from functools import partial

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, language
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.web.live.channel import Channel

_STANDINGS = f"standings-{secrets.token_hex(8)}.html"
"""Like a game's id, it is known only to those who were let in."""
_PART_BYTES = 24_000
"""In base64, this just fits one of the sizes to which messages are padded."""


def record_name(report: Report) -> str:
    return f"{report.game}.aquarius"


def replay_name(report: Report) -> str:
    return f"{report.game}.html"


def standings_name() -> str:
    return _STANDINGS


class Files:
    def __init__(self, spectator: Viewer) -> None:
        self._spectator = spectator
        self._made: dict[tuple[str, str], asyncio.Future[bytes | None]] = {}
        """Each is made once, however many ask."""
        self._made_from: tuple[object, ...] = ()

    async def send(self, name: str, channel: Channel) -> None:
        """In parts, so that a slow link never looks like a dead one."""
        if not (content := await self._content(name)):
            why = _("There is no such page at this table.")
            await channel.send({"type": "bye", "code": "no_such_file", "message": why})
            return
        for at in range(0, len(content), _PART_BYTES):
            part = base64.b64encode(content[at : at + _PART_BYTES]).decode()
            last = at + _PART_BYTES >= len(content)
            await channel.send({"type": "part", "data": part, "last": last})

    async def _content(self, name: str) -> bytes | None:
        snapshot = self._spectator.snapshot()
        makers: dict[str, Callable[[], bytes | None]] = {_STANDINGS: partial(_standings, snapshot)}
        if report := snapshot.judged and snapshot.judged.report:
            makers[record_name(report)] = self._spectator.record
            makers[replay_name(report)] = partial(_replay, report)
        if name not in makers:
            return None
        if self._made_from != (sources := (*makers, snapshot.standings, snapshot.night)):
            self._made_from, self._made = sources, {}
        key = name, language()
        if key not in self._made:
            self._made[key] = asyncio.ensure_future(asyncio.to_thread(makers[name]))
        return await asyncio.shield(self._made[key])


def _standings(snapshot: Snapshot) -> bytes:
    from aquarius_lan.ui.web.export.standings_page import render_standings

    page = render_standings(snapshot.table, snapshot.standings, None, snapshot.night, current=True)
    return page.encode()


def _replay(report: Report) -> bytes:
    from aquarius_lan.ui.web.export.page import render_page

    return render_page(report).encode()
