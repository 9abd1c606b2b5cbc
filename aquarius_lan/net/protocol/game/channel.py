"""The peers of one game, as this laptop meets them: by roster index, and through its own record."""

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
    """Who acts for each peer, when each was last heard, and the way to them and to the disk.

    A peer is a place in the charter. This laptop acts for none as a spectator, and for several
    once others have left theirs to it.
    """

    def __init__(self, context: Context, mesh: Mesh, identity: Identity, charter: Charter) -> None:
        self.context = context
        self.identity = identity
        self.charter = charter
        self.game_id = charter.game_id
        self.body = charter.body
        self.majority = charter.body.majority
        self.rosters = [Roster.of(charter)]
        """Every one that the log has had, oldest first."""
        self.signers: dict[int, Signer] = {}
        """For each place whose seed we have, also once we have handed it on."""
        self.progress_of: dict[int, GameProgress] = {}
        self.parted_at: int | None = None
        """The index of the entry with which this laptop left for good."""
        self.since = context.now
        """Nobody counts as silent for longer than we have been listening."""
        self.saving = False
        self.recalling = False
        """We have restarted, and sign nothing new until we know what we have signed before."""
        self.stranded = False
        """We once signed for entries that nobody in reach can give us, so we count as absent."""
        self._mesh = mesh
        self._gone: frozenset[int] = frozenset()
        self._heard: dict[int, float] = {}
        self._index_roster()

    @property
    def roster(self) -> Roster:
        return self.rosters[-1]

    @property
    def first_peer(self) -> int | None:
        """Our first place, which signs what any place could. None for a spectator."""
        return self.own_peers[0] if self.own_peers else None

    @property
    def active_signers(self) -> list[Signer]:
        return [self.signers[peer] for peer in self.own_peers]

    def follow(self, state: Match) -> None:
        """The log has reached this state."""
        if (state.roster, state.presence.gone) == (self.roster, self._gone):
            return
        before, was_playing = self.keys, self.identity.key in self.peers_of
        self.rosters.append(state.roster)
        self._gone = state.presence.gone
        self._index_roster()
        for peer, key in enumerate(self.keys):
            if key != before[peer] or peer in self._gone:
                self.progress_of.pop(peer, None)
                self._heard[peer] = self.context.now
        if was_playing and self.identity.key not in self.peers_of:
            self.parted_at = state.index

    def add_signer(self, signer: Signer) -> None:
        self.signers[signer.peer] = signer
        self._index_roster()

    def _index_roster(self) -> None:
        self.keys = tuple(laptop.key for laptop in self.roster.laptops)
        """By peer."""
        staying = [peer for peer in range(self.body.n) if peer not in self._gone]
        self.peers_of = {
            self.keys[one]: tuple(peer for peer in staying if self.keys[peer] == self.keys[one])
            for one in staying
        }
        """By the key of each laptop that is in the game now."""
        self.player_keys = frozenset(one.key for roster in self.rosters for one in roster.laptops)
        """The keys of all laptops that are or were in the game."""
        own = self.peers_of.get(self.identity.key, ())
        self.own_peers = tuple(peer for peer in own if peer in self.signers)
        """Those that we act for. One that is ours in the log counts once its seed has come."""
        self.others = tuple(peer for peer in staying if peer not in own)

    def listen_anew(self) -> None:
        self.since = self.context.now

    def hear(self, key: bytes, progress: GameProgress) -> None:
        """A laptop answers only for the places whose seeds it has."""
        for peer in self.peers_of.get(key, ()):
            self.progress_of[peer] = progress
            if peer in progress.peers:
                self._heard[peer] = self.context.now

    def silence(self, peer: int) -> float:
        """Since its last word about this game. A laptop can be alive and yet play another."""
        if peer in self.own_peers:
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
        """For what a majority can do without its slowest peers, who may only be posing as slow."""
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
        """Asked many times in each step, so a peer that has just been heard costs no call."""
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

    def has_majority(self) -> bool:
        """Whether entries can be committed."""
        return self._within_reach() >= self.majority

    def has_quorum(self) -> bool:
        """Whether they can be settled too, and so the game go on."""
        return self._within_reach() >= self.body.quorum

    def _within_reach(self) -> int:
        own = len(self.own_peers) if self.stranded else 0
        return self.body.n - len(self._gone) - len(self.missing()) - own

    def in_touch(self) -> list[int]:
        """The others that we have really heard of late."""
        return [peer for peer in self.progress_of if not self.is_missing(peer)]

    def heartbeats(self) -> dict[bytes, Heartbeat]:
        """The latest of each laptop that is at the table, in this game or not."""
        return {remote.key: heartbeat for remote, heartbeat in self._mesh.live()}

    def watchers(self) -> dict[bytes, Heartbeat]:
        """With those who have left for good and are not gone yet."""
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
        if peer in self.others:
            self.reply(self.keys[peer], body)

    def reply(self, key: bytes, body: GameMessage) -> None:
        self._mesh.send([key], InGame(self.game_id, body))

    def broadcast(self, body: GameMessage, public: bool = False) -> None:
        keys = [key for key in self.peers_of if key != self.identity.key]
        self._mesh.send([*keys, *self.watchers()] if public else keys, InGame(self.game_id, body))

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
        """Durable before anything that is sent after it."""
        if self.saving:
            self.context.emit(Append(self.game_id, record.frame(item)))

    def remember(self, note_body: NoteBody) -> None:
        self.save(_note(note_body))


def _note(note_body: NoteBody) -> record.Note:
    return record.Note(wire.encode(note_body))
