"""`--json`: one event a line out, one command a line in. docs/json.md is the contract."""

from __future__ import annotations

import asyncio
import json
import time
from contextlib import suppress
from typing import Any

from aquarius_lan.engine.moves import move_to_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.trace import table_to_json
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.settings import SETTINGS, Plain
from aquarius_lan.net.api.status import LobbyStatus
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.lines.line_mode import LineMode
from aquarius_lan.ui.lines.pipes import Input, Output, lines_dropped
from aquarius_lan.ui.snapshot import Stage
from aquarius_lan.ui.streams import warn
from aquarius_lan.ui.text import codes, seats, verdict
from aquarius_lan.ui.text import lobby as lobby_words
from aquarius_lan.ui.text.events import waiting
from aquarius_lan.ui.text.phrases import clean
from aquarius_lan.ui.verbs.verb import Topic

_LAST_CALL_SECONDS = 0.2
_OF_REQUEST = ("name", "laptop", "digits")
_DISK_TROUBLE = (IoNotice.CANNOT_SAVE, IoNotice.RECORD_NOT_SAVED)


def _line(event: str, **fields: object) -> str:
    return json.dumps({"event": event, "time": time.time(), **fields})


def _settings(settings: Settings) -> dict[str, Plain]:
    return {setting.name: settings.plain(setting) for setting in SETTINGS}


def gap_notice(lines: int) -> str:
    return _line("notice", code="output_dropped", player=None, message=lines_dropped(lines))


class JsonMode(LineMode):
    def __init__(self, viewer: Viewer, lines: Input, output: Output, solo: bool) -> None:
        super().__init__(viewer, lines, output, solo)
        output.gap = gap_notice
        self._closed = False
        self._last_line_read, self._answering = asyncio.Event(), asyncio.Lock()
        self._lobby: dict[str, Any] | None = None
        """The latest `lobby` event, for as long as this laptop is in the lobby."""

    def show(self, event: events.Event) -> None:
        players = self.viewer.player_names()
        match event:
            case events.LobbyChanged(lobby):
                self._show_lobby(self._lobby_fields(lobby))
            case events.Started():
                self._lobby = None
                self._emit(
                    "start",
                    game=event.game,
                    score=dict(self.viewer.snapshot().score),
                    players=event.players,
                    you=event.you,
                    host=event.host,
                    table=table_to_json(event.public.table),
                    web=self.viewer.snapshot().web,
                    seats=self._seats(),
                    **_settings(event.settings),
                )
            case events.TurnBegan():
                self._emit("turn", number=event.number, player=event.player, **self._sight(event))
            case events.Played() | events.Moved():
                move = move_to_json(event.move, players)
                by = {"by": event.by} if event.by else {}
                kind = "played" if isinstance(event, events.Played) else "move"
                self._emit(kind, number=event.number, player=event.player, move=move, **by)
            case events.SeatChanged(holding, mine):
                self._emit("seat", **seats.to_json(holding), mine=mine)
            case events.Nudged():
                self._emit("nudge", player=event.player, by=event.by)
            case events.HostChanged(host):
                self._emit("host", host=host)
            case events.WentAway(player):
                self._emit("away", player=player)
            case events.CameBack(player):
                self._emit("back", player=player)
            case events.Paused(why):
                self._emit(
                    "paused", reason=why.what, players=why.players, message=str(waiting(why))
                )
            case events.Resumed():
                self._emit("resumed")
            case events.Chatted(player, text):
                self._emit("chat", player=player, text=clean(text))
            case events.Ended(ending):
                self._emit("end", winners=ending.winners, reason=ending.reason)
            case events.Judged(report, record):
                self._emit("verdict", **verdict.to_json(report), record=record and str(record))
            case events.Notice(code, details):
                message = codes.sentence(code, details, players)
                more = {key: details[key] for key in _OF_REQUEST if code is NoticeCode.SEAT_ASKED}
                about = details.get("player")
                self._emit("notice", code=code, player=about, message=message, **more)
                if code in _DISK_TROUBLE:
                    # The game stands still until a person acts, so tell that person too.
                    warn(message)

    async def _sit(self) -> None:
        """The session closes with its verdict, which is just when a review is asked for."""
        await super()._sit()
        self._closed = True
        self.changed()
        if self.viewer.has_review:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LAST_CALL_SECONDS):
                    await self._last_line_read.wait()
            async with self._answering:
                pass

    async def _input_ended(self) -> None:
        self._last_line_read.set()
        await super()._input_ended()

    async def obey(self, line: str) -> None:
        reviews = line.lower().split()[:1] == [Topic.REVIEW]
        if self._closed and not reviews:
            return
        async with self._answering:
            if reviews and self.viewer.at_table().stage is Stage.END:
                await self._until(lambda: self._closed or self.viewer.has_review)
            await self._obey(line)

    async def _obey(self, line: str) -> None:
        viewer = self.viewer
        ask = viewer.submit(line, sure=True)
        if ask is None:
            return
        if ask.topic is Topic.HINT:
            advice = await viewer.hint()
            move = move_to_json(advice.move, viewer.player_names())
            self._emit("hint", move=move, message=advice.text)
        else:
            lines = await answer(viewer, ask)
            self._emit("answer", to=ask.topic, message="\n".join(lines))

    def refuse(self, refused: Refusal) -> None:
        message = codes.refusal(refused, self.viewer.player_names())
        self._emit("error", code=codes.public_code(refused), message=message)

    def keeps_script_in_step(self) -> bool:
        return False

    def close(self) -> None:
        # After its verdict the session closes by itself, once the others have all that they need.
        if self.viewer.snapshot().judged is None:
            super().close()

    def changed(self) -> None:
        if self._lobby:
            snapshot = self.viewer.snapshot()
            news: dict[str, Any] = {"address": snapshot.address, "web": snapshot.web}
            if snapshot.lobby:  # Else the score may be a new night's already.
                news["score"] = dict(snapshot.score)
            self._show_lobby(self._lobby | news)
        super().changed()

    def _seats(self) -> list[dict[str, Any]]:
        game = self.viewer.snapshot().game
        return [seats.to_json(p.holding) for p in game.players if p.holding] if game else []

    def _lobby_fields(self, lobby: LobbyStatus) -> dict[str, Any]:
        return {
            "name": self.viewer.snapshot().table,
            "players": [player.name for player in lobby.players],
            "host": lobby.host,
            "score": dict(self.viewer.snapshot().score),
            "address": self.viewer.snapshot().address,
            "web": self.viewer.snapshot().web,
            **_settings(lobby.settings),
            "ready": [player.name for player in lobby.players if player.ready],
            "waiting": lobby.waiting,
            "held": lobby_words.behind_deal(lobby) or None,
        }

    def _show_lobby(self, fields: dict[str, Any]) -> None:
        if fields != self._lobby and self.viewer.snapshot().judged is None:
            self._lobby = fields
            self._emit("lobby", **fields)

    def _sight(self, turn: events.TurnBegan) -> dict[str, Any]:
        view = turn.view
        public = {"table": table_to_json(view.table)}
        if not turn.mine or not self.viewer.snapshot().plays_by_hand(turn.seat):
            return public
        players = self.viewer.player_names()
        legal = [move_to_json(move, players) for move in view.legal_moves()]
        return {**public, "hand": view.hand, "goal": view.goal, "legal": legal}

    def _emit(self, event: str, **fields: object) -> None:
        self.output.say(_line(event, **fields))
