"""Holds the committed log and the state after each entry, and catches up with other laptops.

A commit is an entry together with a majority's signed votes. It proves itself, so a laptop that is
behind can fetch commits from any laptop that is ahead, without trusting it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from itertools import takewhile

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.fair.audit.evidence import signers_at
from aquarius_lan.fair.codes import Invalid, Stale
from aquarius_lan.fair.log.bodies import ENACTED_BY
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, Evidence, Rival
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.fair.log.statements import Commit
from aquarius_lan.fair.wire import MAX_PEERS
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import Fetch, Log

_VOTES_BYTES = 600
_SEARCH_BACK = 8
_ABOUT_ABSENCE = frozenset({Kind.LEAVE, Kind.HOLD, Kind.REMOVE, Kind.CARRY, *ENACTED_BY.values()})
_REPEATABLE = frozenset({Kind.BACK, Kind.WAKE, Kind.HOLD})
HANDOVERS = frozenset({Kind.SUCCEED, Kind.DEPART})


class Ledger:
    """Checks entries, commits them, fetches the commits that we lack, and serves ours to others."""

    def __init__(
        self, channel: GameChannel, saved: Sequence[Commit], accuse: Callable[[Evidence], None]
    ) -> None:
        """Replay the saved log. Raises `Stale` or a `Refusal` if it or the charter is not valid."""
        self._channel = channel
        self._accuse = accuse
        self.commits = list(saved)
        self.states = [Match.start(channel.charter)]
        for commit in saved:
            self.states.append(self.state.after(commit.entry, trusted=True))
            channel.follow(self.state)
        self.hashes = {state.hash for state in self.states}
        self.moved_at = channel.context.now
        """When the last entry was committed."""
        self.played_at = channel.context.now
        """Like `moved_at`, but without entries about absence.

        A peer therefore cannot make the game look active just by going away and coming back.
        """
        self.forks: dict[int, int] = {}
        """For each peer that has shown us another history, the index at which that leaves ours."""
        self.fetched = self.state.index
        """The index of the last entry that came from the disk, or from another laptop's log."""
        self._checked: dict[bytes, Match | None] = {}
        self._slow_checks = 0
        self._arrived: deque[Commit] = deque()
        self._claims: dict[int, int] = {}
        self._behind_since: float | None = None
        self._resumed_at = self.state.index if saved else None
        self.guides: deque[bytes] = deque(maxlen=MAX_PEERS)
        """Laptops that we have asked for the rest of the log, although our log does not name them.

        They claim to be heirs, and the part that we lack would show whether that is true.
        """
        self._asked = 0
        self._fetches = channel.context.retries()
        rate = limits.WATCHER_BYTES_PER_SECOND
        self._for_a_watcher = channel.context.per_second(rate / limits.WATCHER_SHARE)
        self._for_all_watchers = channel.context.per_second(rate)

    @property
    def state(self) -> Match:
        return self.states[-1]

    @property
    def catching_up(self) -> bool:
        return bool(self._arrived)

    @property
    def stands_still(self) -> bool:
        return self._channel.context.now - self.played_at > timing.STANDSTILL

    def check(self, entry: Entry, trusted: bool = False) -> Match | None:
        """Return the state that this entry leads to, or None if it cannot be the next entry.

        A shuffle's proof is checked in a worker, so the answer is None at first and the caller must
        ask again in a later step. An entry that is signed but invalid becomes evidence.
        """
        before = self.state
        if entry.previous != before.hash:
            return None
        slow = entry.slow and not trusted
        if entry.hash not in self._checked and not (slow and self._slow_checks >= 2):
            self._checked[entry.hash] = None
            forget_oldest(self._checked, keep=64)
            self._slow_checks += slow

            def judged(outcome: Match | Invalid | None) -> None:
                self._slow_checks -= slow
                if isinstance(outcome, Invalid):
                    self._accuse(BadEntry(entry))
                elif self.state is before:
                    self._checked[entry.hash] = outcome

            if slow:
                self._channel.context.work(lambda: _judge(before, entry, trusted), judged)
            else:
                judged(_judge(before, entry, trusted))
        return self._checked.get(entry.hash)

    def commit(self, commit: Commit, state: Match) -> None:
        self._channel.save(commit)
        self.commits.append(commit)
        self.states.append(state)
        self.hashes.add(state.hash)
        self._channel.follow(state)
        self.moved_at = self._channel.context.now
        if commit.entry.kind not in _ABOUT_ABSENCE:
            self.played_at = self.moved_at
        self._checked = {}
        self._behind_since = None

    def returns_again(self, entry: Entry, after: int) -> bool:
        """Return whether this entry would be its author's second return with no play in between.

        The entry is taken to follow the index `after`. A return is a peer coming back, a seat
        waking, or a seat getting a new holder. `Ordering` holds such repeats back.
        """
        if entry.kind not in _REPEATABLE:
            return False
        earlier = (self.commits[at].entry for at in reversed(range(after)))
        idle = takewhile(lambda one: one.kind in _ABOUT_ABSENCE, earlier)
        return any((one.kind, one.author) == (entry.kind, entry.author) for one in idle)

    def catch_up(self) -> bool:
        """Commit the next fetched entry if its check is done, and return whether one was
        committed.
        """
        while self._arrived and self._arrived[0].index <= self.state.index:
            self._arrived.popleft()
        if not self._arrived:
            return False
        commit = self._arrived[0]
        state = self.check(commit.entry)
        if state is not None:
            self.commit(commit, state)
            self.fetched = state.index
        elif not self._slow_checks:
            self._arrived.clear()
        return state is not None

    def note_claim(self, peer: int, index: int) -> None:
        self._claims[peer] = index

    @property
    def transfer(self) -> float:
        """The extra seconds that the next entry may take to arrive, if it is a long shuffle."""
        return self._channel.majority_waits.shuffle if self.state.need.step is Step.MIX else 0.0

    def ask_if_behind(self) -> None:
        """Fetch commits from a peer that claims to be ahead, unless they may be on their way."""
        channel, index = self._channel, self.state.index
        ahead = [
            peer
            for peer, claim in self._claims.items()
            if claim > index and peer in channel.others and not channel.is_missing(peer)
        ]
        if self._arrived:
            return
        if not ahead:
            self._ask_heirs()
            return
        if self._behind_since is None:
            self._behind_since = channel.context.now
        far = channel.first_peer is None or any(self._claims[peer] > index + 1 for peer in ahead)
        # Being one entry behind usually means that its votes are about to arrive, so we wait a
        # little. But nobody is sending what we missed while we were not running.
        missed = far or index == self._resumed_at
        patience = self.transfer + (0 if missed else channel.context.waits.lag)
        if channel.context.now - self._behind_since >= patience and self._fetches.allows(index):
            self._behind_since = channel.context.now
            # We ask the peers in turn, because any one of them may be lying about being ahead.
            self._asked += 1
            channel.send(ahead[self._asked % len(ahead)], Fetch(index))

    def _ask_heirs(self) -> None:
        """Ask unknown laptops that claim to have a peer, if too few known players are in reach.

        While we were away, the players that we know may all have handed their peers on. Asking a
        stranger is safe, because commits prove themselves whoever sends them.
        """
        channel, index = self._channel, self.state.index
        if len(channel.in_touch()) + len(channel.own_peers) >= channel.majority:
            return
        heirs = [
            key
            for key, heartbeat in channel.watchers().items()
            if heartbeat.progress and heartbeat.progress.peers and heartbeat.progress.index > index
        ]
        if heirs and self._fetches.allows(index):
            self._asked += 1
            key = heirs[self._asked % len(heirs)]
            if key not in self.guides:
                self.guides.append(key)
            channel.reply(key, Fetch(index))

    def look_for_fork(self, peer: int, before: int) -> None:
        """Fetch earlier commits from a peer whose log differs from ours at or before this index.

        The search goes back a few entries at a time, until it finds where the two logs part.
        """
        if self._fetches.allows((peer, before)):
            self._channel.send(peer, Fetch(max(0, before - _SEARCH_BACK)))

    def serve(self, key: bytes, after: int) -> None:
        commits = self.since(after, limits.LOG_BYTES)
        channel = self._channel
        if commits and (
            key in channel.player_keys
            or (
                self._for_a_watcher.allows(key, size := _size(commits))
                and self._for_all_watchers.allows(amount=size)
            )
        ):
            channel.reply(key, Log(commits))

    def since(self, after: int, most_bytes: int) -> tuple[Commit, ...]:
        end, size = after, 0
        while end < len(self.commits) and size < most_bytes:
            size += _size(self.commits[end : end + 1])
            end += 1
        return tuple(self.commits[after:end])

    def on_log(self, peer: int | None, commits: Sequence[Commit]) -> Commit | None:
        """Queue the commits that extend our log, and take note of one that contradicts it.

        Returns the first commit of either kind. `peer` is the sender, or None for one of the
        `guides`, whose commits may only extend our log.
        """
        fresh: list[Commit] = []
        for at, commit in enumerate(commits):
            index, entry = commit.index, commit.entry
            if index < len(self.states) and self.states[index].hash == entry.hash:
                continue
            if not 0 < index <= len(self.states) + len(fresh):
                break
            if not self._voted_for(commit):
                break
            if fresh:
                if (index, entry.previous) != (fresh[-1].index + 1, fresh[-1].entry.hash):
                    break
            elif peer is None:
                if (index, entry.previous) != (len(self.states), self.state.hash):
                    break
            elif entry.previous != self.states[index - 1].hash:
                self.look_for_fork(peer, index - 1)
                break
            elif index < len(self.states):
                if self.state.version.heads_decide:
                    self.forks[peer] = index
                else:
                    self._accuse(Rival(tuple(takewhile(self._voted_for, commits[at:])), ()))
                return commit
            fresh.append(commit)
            # A handover changes whose votes count. We cannot check the commits after it until it
            # has been applied, so they are fetched again then.
            if entry.kind in HANDOVERS:
                break
        if fresh and (not self._arrived or fresh[-1].index > self._arrived[-1].index):
            self._arrived = deque(fresh)
        return fresh[0] if fresh else None

    def _voted_for(self, commit: Commit) -> bool:
        return commit.valid(signers_at(self.states, commit.index))


def _judge(before: Match, entry: Entry, trusted: bool) -> Match | Invalid | None:
    try:
        return before.after(entry, trusted=trusted)
    except Invalid as invalid:
        return invalid
    except Stale:
        return None


def _size(commits: Sequence[Commit]) -> int:
    return sum(len(commit.entry.data) + _VOTES_BYTES for commit in commits)
