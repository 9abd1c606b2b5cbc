"""Decides what a laptop writes to its log file: links, elections, refusals and timings.

Players may send that file to others, so each line is built from fields that are named here. An
event, effect or refusal is never written whole, because some of them hold a hand, a goal or a key.
Chat is left out too.
"""

from __future__ import annotations

import hashlib
import logging
import time

from aquarius_lan.net.api import events
from aquarius_lan.net.protocol import effects

SLOW_SECONDS = 0.1
_DETAILS = ("player", "players", "target", "by", "votes", "needed", "address", "reason", "newer")
_ID_DIGITS = 8

_log = logging.getLogger(__name__)


def link(key: bytes, news: str) -> None:
    _log.info("link %s %s", hashlib.sha256(key).hexdigest()[:_ID_DIGITS], news)


def took(what: str, began: float) -> None:
    if (seconds := time.monotonic() - began) >= SLOW_SECONDS:
        _log.info("%s took %.2f s", what, seconds)


def effect(effect: effects.Effect) -> None:
    match effect:
        case effects.Dial():
            link(effect.link, f"dialled at {', '.join(map(str, effect.addresses))}")
        case effects.Keep():
            link(effect.link, "admitted")
        case effects.Drop():
            link(effect.link, "dropped")


def event(event: events.Event) -> None:
    match event:
        case events.LobbyChanged(lobby):
            ready = sum(player.ready for player in lobby.players)
            _log.info("lobby: %d of %d ready, host %s", ready, len(lobby.players), lobby.host)
        case events.Started():
            game = event.game[:_ID_DIGITS]
            _log.info("game %s: players %s, host %s", game, event.players, event.host)
        case events.Moved():
            _log.info("turn %d played by %s", event.number, event.player)
        case events.HostChanged(host):
            _log.info("new host %s", host)
        case events.WentAway(player):
            _log.info("%s is away", player)
        case events.CameBack(player):
            _log.info("%s is back", player)
        case events.Paused(why):
            _log.info("paused: %s %s", why.what, why.players)
        case events.Resumed():
            _log.info("resumed")
        case events.Ended(ending):
            _log.info("game over: %s", ending.reason)
        case events.Judged(report):
            _log.info("verdict %s", report.verdict)
        case events.Notice(code, details):
            told = {name: details[name] for name in _DETAILS if name in details}
            _log.info("notice %s %s", code, told)
        case events.Closed(error):
            _log.info("closed: %s", error.code if error else "no error")
