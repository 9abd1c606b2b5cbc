"""Who the other laptops have proven to be, and which of our games each of them may have."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

from aquarius_lan.fair import wire
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.net.protocol.exchange import limits
from aquarius_lan.net.protocol.exchange.library import Library
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.record_messages import Listed


@dataclass(frozen=True)
class Allowed:
    """The games that one laptop may have, newest first.

    A stranger is allowed none, exactly as by a laptop which has never played.
    """

    listed: tuple[Listed, ...] = ()

    @cached_property
    def games(self) -> frozenset[bytes]:
        return frozenset(game for game, _ in self.listed)

    @cached_property
    def digest(self) -> bytes:
        return wire.digest("records", wire.encode(sorted(self.listed)))


@dataclass
class _Visitor:
    shown: tuple[Person, ...] = ()
    keys: frozenset[bytes] = frozenset()
    """Those of the keys in `shown` that have signed for this very laptop."""
    watched: frozenset[bytes] = frozenset()
    """The games that we saw this laptop follow while they ran."""
    allowed: Allowed = field(default_factory=Allowed)
    edition: int | None = None
    """The library's edition for which `allowed` was worked out."""


class Audience:
    """Keeps each laptop's proven keys and what it may have, while the mesh knows it."""

    def __init__(self, mesh: Mesh, library: Library) -> None:
        self._mesh = mesh
        self._library = library
        self._visitors: dict[bytes, _Visitor] = {}

    def hear(self, laptop: bytes, people: tuple[Person, ...]) -> None:
        """Note whose keys a laptop holds. A proof that was made for another laptop is ignored."""
        visitor = self._visitor(laptop)
        if people != visitor.shown:
            visitor.shown, visitor.edition = people, None
            visitor.keys = frozenset(one.key for one in people if one.sits_at(laptop))

    def note_watchers(self, game: bytes) -> None:
        """Let those who follow our running game have its record, also if it is completed later."""
        for remote, heartbeat in self._mesh.live():
            if heartbeat.progress and heartbeat.progress.game == game:
                visitor = self._visitor(remote.key)
                if game not in visitor.watched:
                    visitor.watched, visitor.edition = visitor.watched | {game}, None

    def keys(self, laptop: bytes) -> frozenset[bytes]:
        return self._visitor(laptop).keys

    def allowed(self, laptop: bytes) -> Allowed:
        visitor, library = self._visitor(laptop), self._library
        if visitor.edition != library.edition:
            games = library.games(visitor.keys, visitor.watched)
            listed = ((one.game, one.fingerprint) for one in games[: limits.LISTED_GAMES])
            visitor.allowed, visitor.edition = Allowed(tuple(listed)), library.edition
        return visitor.allowed

    def _visitor(self, laptop: bytes) -> _Visitor:
        if laptop not in self._visitors:
            known = self._mesh.remotes
            self._visitors = {key: one for key, one in self._visitors.items() if key in known}
            self._visitors[laptop] = _Visitor()
        return self._visitors[laptop]
