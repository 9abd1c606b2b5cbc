"""The way from the parts of a game to the other peers and to the disk.

The mesh knows laptops by their keys, while the log knows peers by their numbers. The channel
translates between the two, and keeps doing so when a peer is handed to another laptop.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.roster import Roster
from aquarius_lan.fair.signer import Signer
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Append, Create
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.messages import (
    Chartered,
    GameMessage,
    GameProgress,
    Heartbeat,
    InGame,
    Stamp,
)
from aquarius_lan.net.protocol.saved import Booted, NoteBody, Secrets


class GameChannel:
    """Knows which laptop acts for each peer and when it was last heard, and sends and saves.

    A peer is one vote in the charter. This laptop usually acts for one peer. It acts for none if it
    is a watcher, and for several once other laptops have left and handed theirs to it.

    An annex has a number after those of the peers, under which it holds seats and signs for them.
    It has no vote, so it is in none of `peers_of`, `own_peers`, `others` and `progress_of`.
    """

    def __init__(self, context: Context, mesh: Mesh, identity: Identity, charter: Charter) -> None:
        self.context = context
        self.identity = identity
        self.charter = charter
        self.game_id = charter.game_id
        self.body = charter.body
        self.majority = charter.body.majority
        self.rosters = [Roster.of(charter)]
        """Every roster that the log has had, oldest first. A roster says who acts for each peer."""
        self.signers: dict[int, Signer] = {}
        """The signer of each peer whose seed we have. It stays here after we hand that peer on."""
        self.progress_of: dict[int, GameProgress] = {}
        self.parted_at: int | None = None
        """The index of the entry with which this laptop left for good, if it has left."""
        self.since = context.now
        """When we began to listen. No peer counts as silent for any time before this."""
        self.saving = False
        self.recalling = False
        """True after a restart, until we know what we signed before. Meanwhile we sign nothing new.
        """
        self.stranded = False
        """True if we once signed for entries that no laptop in reach can give us.

        We cannot safely vote without those entries, so we count ourselves as absent.
        """
        self._mesh = mesh
        self._gone: frozenset[int] = frozenset()
        self._heard: dict[int, float] = {}
        self._index_roster()

    @property
    def roster(self) -> Roster:
        return self.rosters[-1]

    @property
    def first_peer(self) -> int | None:
        """The peer that signs whatever any one of our peers could sign. A watcher has None."""
        return self.own_peers[0] if self.own_peers else None

    @property
    def active_signers(self) -> list[Signer]:
        return [self.signers[peer] for peer in self.own_peers]

    @property
    def author_signers(self) -> list[Signer]:
        return [self.signers[number] for number in self.authors]

    def numbers_of(self, key: bytes) -> tuple[int, ...]:
        """Return the peers and the annexes that a laptop acts for now."""
        annexes = (number for number in self.annexes if self.keys[number] == key)
        return (*self.peers_of.get(key, ()), *annexes)

    def follow(self, state: Match) -> None:
        """Take note of a newly committed state, in which peers may have changed laptops."""
        if (state.roster, state.presence.gone) == (self.roster, self._gone):
            return
        before, was_playing = self.keys, self.numbers_of(self.identity.key)
        self.rosters.append(state.roster)
        self._gone = state.presence.gone
        for number in state.roster.peers_of(self.identity.key):
            if state.roster.is_annex(number) and number not in self.signers:
                self.signers[number] = Signer.annex(self.identity, state, number)
        self._index_roster()
        for peer, key in enumerate(self.keys):
            if peer >= len(before) or key != before[peer] or peer in self._gone:
                self.progress_of.pop(peer, None)
                self._heard[peer] = self.context.now
        if was_playing and not self.numbers_of(self.identity.key):
            self.parted_at = state.index

    def add_signer(self, signer: Signer) -> None:
        self.signers[signer.peer] = signer
        self._index_roster()

    def _index_roster(self) -> None:
        self.keys = tuple(laptop.key for laptop in self.roster.laptops)
        """The key of the laptop that acts for each peer, indexed by peer."""
        staying = [peer for peer in range(self.body.n) if peer not in self._gone]
        self.peers_of = {
            self.keys[one]: tuple(peer for peer in staying if self.keys[peer] == self.keys[one])
            for one in staying
        }
        """The peers of each laptop that is in the game now, by that laptop's key."""
        self.player_keys = frozenset(one.key for roster in self.rosters for one in roster.laptops)
        """The keys of all laptops that are in the game, or have ever been."""
        own = self.peers_of.get(self.identity.key, ())
        self.own_peers = tuple(peer for peer in own if peer in self.signers)
        """The peers that we act for. A peer that the log gives us counts once its seed arrives."""
        self.others = tuple(peer for peer in staying if peer not in own)
        numbers = range(self.body.n, len(self.keys))
        self.annexes = tuple(number for number in numbers if number not in self._gone)
        self.authors = tuple(n for n in self.numbers_of(self.identity.key) if n in self.signers)
        """The numbers under which we can hold a seat: our peers, and our annex if we are one."""

    def listen_anew(self) -> None:
        self.since = self.context.now

    def hear(self, key: bytes, progress: GameProgress) -> None:
        """Note a laptop's heartbeat.

        A peer counts as heard only if the laptop lists it. An heir that is still waiting for a
        peer's seed cannot act for that peer, so the peer stays silent until then.
        """
        for peer in self.peers_of.get(key, ()):
            self.progress_of[peer] = progress
            if peer in progress.peers:
                self._heard[peer] = self.context.now
        for number in self.annexes:
            if self.keys[number] == key:
                self._heard[number] = self.context.now

    def silence(self, peer: int) -> float:
        """Return the seconds since this peer last said anything about this game.

        Other traffic does not count, because its laptop may be alive and playing another game.
        """
        if peer in self.authors:
            return 0.0
        remote = self._mesh.remotes.get(self.keys[peer])
        if peer in self._gone or (remote is not None and remote.left):
            return math.inf
        return self.context.now - max(self._heard.get(peer, 0.0), self.since)

    def hung_up(self, peer: int) -> bool:
        remote = self._mesh.remotes.get(self.keys[peer])
        return remote is not None and (remote.closed or remote.left)

    def waits_for(self, peer: int) -> timing.Waits:
        return self.context.delays.waits_for(self.keys[peer])

    @property
    def majority_waits(self) -> timing.Waits:
        """The time limits for work that a majority can finish without the slowest peers.

        A peer can pretend to have a slow link. So these limits follow the fastest majority, and the
        other peers can add no more than `timing.OUTLIER_SLACK` to the slack.
        """
        table = self.context.waits
        if table.slack <= timing.OUTLIER_SLACK:
            return table
        slacks = [0.0] * len(self.own_peers)
        slacks += sorted(self.waits_for(peer).slack for peer in self.in_touch())
        if len(slacks) < self.majority:
            return table
        return timing.Waits(min(table.slack, slacks[self.majority - 1] + timing.OUTLIER_SLACK))

    def is_missing(self, peer: int) -> bool:
        silence = self.silence(peer)
        return silence >= timing.AWAY_SILENCE and silence >= self.waits_for(peer).away_silence

    def missing(self) -> list[int]:
        """Return the other peers that have been silent for long enough to count as away.

        This is called many times in each step, so it rules out recently heard peers with a cheap
        test before it calls `is_missing`.
        """
        lately, remotes = self.context.now - timing.AWAY_SILENCE, self._mesh.remotes
        return [
            peer
            for peer in self.others
            if (
                self._heard.get(peer, lately) <= lately
                or ((remote := remotes.get(self.keys[peer])) and remote.left)
            )
            and self.is_missing(peer)
        ]

    def missing_annexes(self) -> list[int]:
        return [number for number in self.annexes if self.is_missing(number)]

    def has_majority(self) -> bool:
        """Return whether enough peers are in reach to commit an entry."""
        return self._within_reach() >= self.majority

    def has_quorum(self) -> bool:
        """Return whether enough peers are in reach to settle entries too, so that play goes on."""
        return self._within_reach() >= self.body.quorum

    def _within_reach(self) -> int:
        own = len(self.own_peers) if self.stranded else 0
        return sum(map(len, self.peers_of.values())) - len(self.missing()) - own

    def in_touch(self) -> list[int]:
        """Return the other peers from which a heartbeat has really arrived lately.

        Just after our start, a peer that we have never heard is neither in touch nor missing.
        """
        return [peer for peer in self.progress_of if not self.is_missing(peer)]

    def heartbeats(self) -> dict[bytes, Heartbeat]:
        """Return the latest heartbeat of each laptop at the table, whether in this game or not."""
        return {remote.key: heartbeat for remote, heartbeat in self._mesh.live()}

    def watchers(self) -> dict[bytes, Heartbeat]:
        """Return the heartbeats of laptops that follow this game but have no peer in our log.

        That includes an annex, and a laptop that has left for good and has not exited yet.
        """
        if self._mesh.remotes.keys() <= self.peers_of.keys():
            return {}
        return {
            key: heartbeat
            for key, heartbeat in self.heartbeats().items()
            if key not in self.peers_of and self.is_here(heartbeat)
        }

    def is_here(self, heartbeat: Heartbeat) -> bool:
        return heartbeat.progress is not None and heartbeat.progress.game == self.game_id

    def name_of(self, peer: int) -> str:
        return self.roster.laptops[peer].name

    def names(self, peers: Iterable[int]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.name_of, sorted(peers))))

    def stamp(self) -> Stamp:
        return self._mesh.stamp()

    def send(self, peer: int, body: GameMessage) -> None:
        if peer in self.others or (peer in self.annexes and peer not in self.authors):
            self.reply(self.keys[peer], body)

    def reply(self, key: bytes, body: GameMessage) -> None:
        self._mesh.send([key], InGame(self.game_id, body))

    def broadcast(self, body: GameMessage, public: bool = False) -> None:
        keys = [key for key in self.peers_of if key != self.identity.key]
        self._mesh.send([*keys, *self.watchers()] if public else keys, InGame(self.game_id, body))

    def tell_watchers(self, body: GameMessage) -> None:
        if watchers := self.watchers():
            self._mesh.send(watchers, InGame(self.game_id, body))

    def send_charter(self, keys: Iterable[bytes]) -> None:
        self._mesh.send(keys, Chartered(self.charter))

    def create_file(self, secrets: Secrets, items: Iterable[record.Item] = ()) -> None:
        self.context.emit(
            Create(
                self.game_id,
                wire.encode(secrets),
                record.opening(self.charter)
                + b"".join(map(record.frame, [_note(Booted(self._mesh.boot)), *items])),
            )
        )
        self.saving = True

    def reopen_file(self) -> None:
        self.saving = True
        self.remember(Booted(self._mesh.boot))

    def close_file(self) -> None:
        self.saving = False

    def save(self, item: record.Item) -> None:
        """Append an item to the saved game. It is on disk before any later message leaves."""
        if self.saving:
            self.context.emit(Append(self.game_id, record.frame(item)))

    def remember(self, note_body: NoteBody) -> None:
        self.save(_note(note_body))


def _note(note_body: NoteBody) -> record.Note:
    return record.Note(wire.encode(note_body))
