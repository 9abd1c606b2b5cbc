"""Plays this laptop's bots, a seat with `--auto`, forced passes, and a seat whose time is up.

A bot is handed its own seat's view and nothing else. It thinks in a worker thread, so that the
screen and the heartbeats go on.
"""

from __future__ import annotations

import asyncio
import contextlib
import math
import time
from collections.abc import Callable
from random import Random

from aquarius_lan import bots
from aquarius_lan.engine.moves import Pass
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.fair.log.agreement import Bot
from aquarius_lan.net.api.commands import Play
from aquarius_lan.net.api.status import GameStatus, LobbyStatus, PlayerStatus
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.session import SessionLike

_RETRY_SECONDS = 0.5
_CLOCK_LEVEL = "normal"


class Autoplay:
    def __init__(
        self,
        session: SessionLike,
        autoplay_options: AutoplayOptions,
        is_guest: Callable[[str], bool] = lambda _name: False,
    ) -> None:
        self._session = session
        self._is_guest = is_guest
        self._autoplay_options = autoplay_options
        self._asked = autoplay_options.levels
        self._levels: dict[str, str] = {}
        self._changed = asyncio.Event()
        self._rng = Random()

    def level_of(self, name: str) -> str:
        """By the name that the table calls the bot."""
        level = self._levels.get(name) or self._asked.get(name)
        return level if level in bots.LEVELS else self._autoplay_options.level

    def seated(self, lobby: LobbyStatus) -> None:
        """Follow each bot's level to its name at the table, which renames namesakes."""
        for one in lobby.own_seats:
            if one.level:
                self._levels[one.name] = one.level

    def wake(self) -> None:
        self._changed.set()

    async def run(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            game = self._session.status().game
            if game and game.to_play is not None:
                await self._take_turn(game, game.to_play)

    async def _take_turn(self, game: GameStatus, seat: int) -> None:
        began, clock = time.monotonic(), game.clock
        play = await self._choose(game, seat)
        if play is None:
            return
        pace = min(self._autoplay_options.pace, clock.left if clock else math.inf)
        await asyncio.sleep(began + pace - time.monotonic())
        # The turn can go by meanwhile. A break or a full disk refuses the move for a while.
        while self._is_turn(game, seat, play.by_clock):
            with contextlib.suppress(Refusal):
                self._session.command(play)
                return
            await asyncio.sleep(_RETRY_SECONDS)

    async def _choose(self, game: GameStatus, seat: int) -> Play | None:
        view, level = game.views[seat], self._level_for(game.players[seat])
        passes = self._autoplay_options.passes or self._is_guest(game.players[seat].name)
        if not level and passes and must_pass(view):
            return Play(seat, Pass())
        if not level and not (game.clock and game.clock.running and game.clock.left == 0):
            return None
        move = await asyncio.to_thread(bots.choose, level or _CLOCK_LEVEL, view, self._rng)
        return Play(seat, move, by_clock=not level)

    def _level_for(self, player: PlayerStatus) -> str | None:
        """None for a person who plays by hand. A bot from another laptop keeps its level."""
        if not player.bot:
            return self._autoplay_options.auto if player.auto else None
        holder = player.holding and player.holding.holder
        signed = holder.level if isinstance(holder, Bot) else None
        return signed if signed in bots.LEVELS else self.level_of(player.name)

    def _is_turn(self, then: GameStatus, seat: int, by_clock: bool) -> bool:
        game = self._session.status().game
        if game is None or game.game_id != then.game_id or game.to_play != seat:
            return False
        if by_clock and game.settings != then.settings:
            return False
        same_holder = game.players[seat].holding == then.players[seat].holding
        return same_holder and game.views[seat].number == then.views[seat].number


def must_pass(view: View) -> bool:
    return view.legal_moves() == [Pass()]
