"""The standings, and the latest games' records and replays. Each takes a channel of its own."""

from __future__ import annotations

import asyncio
import base64
import secrets
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.net.api import events
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, language
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.web.live.channel import Channel

_STANDINGS = f"standings-{secrets.token_hex(8)}.html"
"""Like a game's id, it is known only to those who were let in."""
_GAMES_KEPT = 5
_PART_BYTES = 24_000
"""In base64, this just fits one of the sizes to which messages are padded."""


def record_name(report: Report) -> str:
    return f"{report.game}.aquarius"


def replay_name(report: Report) -> str:
    return f"{report.game}.html"


def standings_name() -> str:
    return _STANDINGS


class Files:
    def __init__(self, operator: Viewer) -> None:
        self._operator = operator
        self._games: deque[events.Judged] = deque(maxlen=_GAMES_KEPT)
        """Somebody may still be opening a replay when the others have begun the next game."""
        if judged := operator.snapshot().judged:
            self._games.append(judged)
        operator.listeners.append(self._hear)
        self._made: dict[tuple[str, str], asyncio.Future[bytes | None]] = {}
        """Each is made once, however many ask."""
        self._made_from: tuple[object, ...] = ()

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.Judged):
            self._games.append(event)
            self._made = {}  # A later verdict on a game replaces the earlier one.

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
        snapshot = self._operator.snapshot()
        makers: dict[str, Callable[[], bytes | None]] = {_STANDINGS: partial(_standings, snapshot)}
        for judged in self._games:
            makers[record_name(judged.report)] = partial(_record, judged.record)
            makers[replay_name(judged.report)] = partial(_replay, judged.report)
        if name not in makers:
            return None
        if self._made_from != (sources := (snapshot.standings, snapshot.night)):
            self._made_from, self._made = sources, {}
        key = name, language()
        if key not in self._made:
            self._made[key] = asyncio.ensure_future(asyncio.to_thread(makers[name]))
        return await asyncio.shield(self._made[key])


def _standings(snapshot: Snapshot) -> bytes:
    from aquarius_lan.ui.web.export.standings_page import render_standings

    page = render_standings(snapshot.table, snapshot.standings, snapshot.night, current=True)
    return page.encode()


def _record(path: Path | None) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes() if path else None
    return None


def _replay(report: Report) -> bytes:
    from aquarius_lan.ui.web.export.page import render_page

    return render_page(report).encode()
