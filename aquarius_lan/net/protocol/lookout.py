"""Watches for other games at this table, which a laptop in the lobby should wait for or go and see.

Without this, people who arrive during a game would start a second game under the same table name.
"""

from __future__ import annotations

from collections import deque

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.game.replica import Replica
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.lobby.lobby import Holdback, Lobby

_SCOUTED = 4


class Lookout:
    """Weighs what other laptops claim about their games.

    Any laptop can claim to be in a game, so a claim holds up our lobby only for a limited time. We
    leave the lobby to watch a game only on the word of a laptop that the game's own charter or log
    names.
    """

    def __init__(self, context: Context, mesh: Mesh, lobby: Lobby, wants_seats: bool) -> None:
        self._context = context
        self._mesh = mesh
        self._lobby = lobby
        self._wants_seats = wants_seats
        self.bluffers: deque[bytes] = deque(maxlen=m.MAX_LAPTOPS)
        """The laptops that claimed a running game which had never begun. We ignore their claims."""
        self.scouted: dict[bytes, Replica] = {}
        """The games whose logs we follow from the lobby without showing them, by game id."""
        self._awaited: dict[bytes, float] = {}
        """The time until which each game in sight holds up the lobby, by game id."""
        self._held_since: float | None = None

    def draws(self, key: bytes, progress: m.GameProgress) -> bool:
        """Whether we should wait for that laptop's game, or watch it, instead of
        starting our own.
        """
        if key in self.bluffers:
            return False
        if not self._wants_seats:
            return progress.begun and not progress.done and bool(progress.peers)
        now, lobby, game = self._context.now, self._lobby, progress.game
        # Once we sit with other laptops, a stranger's bare claim must not pull us away. So we heed
        # a claim only if we have just come, are alone, or have another reason to believe it.
        return progress.going and (
            now < self._context.waits.alone
            or not lobby.has_company
            or lobby.waited_for(game)
            or lobby.is_regular(key)
            or game in self.scouted
            or (now < self._awaited.get(game, 0.0) and self._patient)
        )

    def claims(self, game: bytes) -> dict[bytes, int]:
        """Return the index that each laptop claims to have reached in this game, once
        it has begun.
        """
        return {key: it.index for key, it in self._in_sight() if it.game == game and it.begun}

    def scout(self, replica: Replica) -> None:
        self.scouted[replica.game_id] = replica
        forget_oldest(self.scouted, keep=_SCOUTED)

    def game_to_watch(self) -> tuple[Replica, int] | None:
        """Return a scouted game that one of its own laptops vouches for, if there is one.

        The index that comes with it is where the game stands now. Earlier entries are not told as
        events.
        """
        for game, replica in list(self.scouted.items()):
            if not (claims := self.claims(game)):
                del self.scouted[game]
                continue
            replica.follow_log()
            vouched = [index for key, index in claims.items() if key in replica.laptops]
            if vouched and not replica.stands_still:
                return replica, min(vouched)
        return None

    def hold(self) -> Holdback | None:
        """Return why the lobby should start no game now, or None if it may start one."""
        now, sight = self._context.now, [progress for _, progress in self._in_sight()]
        awaited = {game: until for game, until in self._awaited.items() if now < until}
        for progress in sight:
            game, scouted = progress.game, self.scouted.get(progress.game)
            pending = not progress.begun or (scouted is not None and not scouted.stands_still)
            renewed = now + self._context.waits.alone
            awaited[game] = renewed if pending else self._awaited.get(game, renewed)
        self._awaited = awaited
        holding = [progress for progress in sight if now < awaited[progress.game]]
        if not holding:
            self._held_since = None
            return None
        if self._held_since is None:
            self._held_since = now
        if not self._patient:
            return None
        # A deal whose draft we signed is our own game, and only its charter has yet to reach us.
        # The screen should not say that others are dealing.
        dealing = any(not (one.begun or self._lobby.accepted(one.game)) for one in holding)
        return Holdback.DEAL if dealing else Holdback.LOOKING

    def reset(self) -> None:
        """Forget all games in sight, because we have left the lobby."""
        self.scouted, self._awaited, self._held_since = {}, {}, None

    @property
    def _patient(self) -> bool:
        """Whether the lobby has so far been held up for less time than an honest deal can take."""
        since = self._held_since
        return since is None or self._context.now - since < self._context.waits.whole_deal

    def _in_sight(self) -> list[tuple[bytes, m.GameProgress]]:
        return [
            (remote.key, heartbeat.progress)
            for remote, heartbeat in self._mesh.live()
            if heartbeat.progress and self.draws(remote.key, heartbeat.progress)
        ]
