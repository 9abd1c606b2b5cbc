"""The games at this table that a laptop in the lobby should wait for, or go and watch."""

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
    """Anyone can claim a game, so a claim holds up the lobby only for a while.

    We go to watch only on the word of a laptop that the game's own charter or log names.
    """

    def __init__(self, context: Context, mesh: Mesh, lobby: Lobby, wants_seats: bool) -> None:
        self._context = context
        self._mesh = mesh
        self._lobby = lobby
        self._wants_seats = wants_seats
        self.bluffers: deque[bytes] = deque(maxlen=m.MAX_LAPTOPS)
        """Players of games that were said to be running, and had never begun."""
        self.scouted: dict[bytes, Replica] = {}
        """By id, the games whose logs we follow from the lobby, without showing them."""
        self._awaited: dict[bytes, float] = {}
        """By id, until when each game in sight holds up the lobby."""
        self._held_since: float | None = None

    def draws(self, key: bytes, progress: m.GameProgress) -> bool:
        """Whether that laptop's game comes before one of our own."""
        if key in self.bluffers:
            return False
        if not self._wants_seats:
            return progress.begun and not progress.done and bool(progress.peers)
        now, lobby, game = self._context.now, self._lobby, progress.game
        # Friends who have sat down together are not pulled away by a stranger's claim of a game.
        return progress.going and (
            now < self._context.waits.alone
            or not lobby.has_company
            or lobby.waited_for(game)
            or lobby.is_regular(key)
            or game in self.scouted
            or (now < self._awaited.get(game, 0.0) and self._patient)
        )

    def claims(self, game: bytes) -> dict[bytes, int]:
        """By laptop, the index that this game is said to have reached since it began."""
        return {key: it.index for key, it in self._in_sight() if it.game == game and it.begun}

    def scout(self, replica: Replica) -> None:
        self.scouted[replica.game_id] = replica
        forget_oldest(self.scouted, keep=_SCOUTED)

    def game_to_watch(self) -> tuple[Replica, int] | None:
        """A scouted game that has proven itself, and the index from which it is news."""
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
        """Why the lobby should start no game now."""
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
        # A deal that we have signed for is our own, and its charter is on the way.
        dealing = any(not (one.begun or self._lobby.accepted(one.game)) for one in holding)
        return Holdback.DEAL if dealing else Holdback.LOOKING

    def reset(self) -> None:
        """We have left the lobby."""
        self.scouted, self._awaited, self._held_since = {}, {}, None

    @property
    def _patient(self) -> bool:
        since = self._held_since
        return since is None or self._context.now - since < self._context.waits.whole_deal

    def _in_sight(self) -> list[tuple[bytes, m.GameProgress]]:
        return [
            (remote.key, heartbeat.progress)
            for remote, heartbeat in self._mesh.live()
            if heartbeat.progress and self.draws(remote.key, heartbeat.progress)
        ]
