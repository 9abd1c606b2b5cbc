"""Votes on playing on without someone and on the clock, and keeps track of breaks.

To mark a peer as away, skip it, vote it out, admit it again, change the clock or abandon the game,
a majority must sign the same motion. A motion is valid for only one head of the log. So this module
remembers the wish behind each motion, signs it again at every new head, and puts it into our
heartbeat for as long as we mean it.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.statements import Motion, MotionKind
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import OpenVote
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.messages import BreakCall, GameProgress, PauseState, after

Wish = tuple[MotionKind, int]

_REPEAT_AFTER = 5.0
"""The seconds before the same wish is announced again, however often it is withdrawn and remade."""
_CLOCKS_DIFFER = 3.0
"""The seconds by which another laptop's wait for an away player may end before ours does."""
_ANNOUNCED = {
    MotionKind.SKIP: NoticeCode.WANTS_SKIP,
    MotionKind.EXPEL: NoticeCode.WANTS_SKIP,
    MotionKind.ADMIT: NoticeCode.WANTS_ADMIT,
    MotionKind.ABANDON: NoticeCode.WANTS_ABANDON,
    MotionKind.BENCH: NoticeCode.WANTS_SKIP,
    MotionKind.RECALL: NoticeCode.WANTS_ADMIT,
    MotionKind.CLOCK: NoticeCode.WANTS_CLOCK,
}
_ABOUT_SEATS = (MotionKind.BENCH, MotionKind.RECALL)


class Absence:
    """Signs our motions, counts everyone's, and owns the `Breaks`."""

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self.breaks = Breaks(channel)
        self._typed: dict[Wish, float] = {}
        self._motions: dict[int, tuple[Motion, ...]] = {}
        self._away_since: dict[int, float] = {}
        self._awaited: set[int] = set()
        """The benched seats whose annex we have seen missing. They are recalled when it is back."""
        self._outage_at = -math.inf
        self._pause_at = -math.inf
        self._clocks_told: dict[str, int] = {}
        """By laptop's name, the wish for the clock that our screens were last told of."""
        self._announcements = channel.context.limiter(_REPEAT_AFTER)

    @property
    def motions(self) -> tuple[Motion, ...]:
        return tuple(one for peer in self._channel.own_peers for one in self._motions.get(peer, ()))

    @property
    def clock_wishes(self) -> dict[int, int]:
        """By peer, the seconds that it votes for. 0 stands for no clock."""
        motions = (one for some in self._motions.values() for one in some)
        return {one.peer: one.target for one in motions if one.kind is MotionKind.CLOCK}

    def follow_roster(self) -> None:
        self.breaks.follow_roster()
        self._motions.clear()
        self._away_since.clear()

    def skip_in(self, state: Match) -> float | None:
        """Return the seconds until we move to skip the peer that the game needs, if it is away.

        The wait starts again after a break, and after a time without a quorum. A peer without
        which the game would only wait is never skipped.
        """
        peer = state.need.peer
        if peer is None or peer not in self._away_since:
            return None
        if rivals.would_stop(state, MotionKind.SKIP, peer):
            return None
        since = max(self._away_since[peer], self._outage_at, self._pause_at)
        return max(0.0, timing.SKIP_AFTER - (self._channel.context.now - since))

    def wish_skip(self, state: Match, target: int | None) -> None:
        """Wish to skip the whole laptop of the peer `target`, or with None every absent peer.

        A motion is about one peer, so this makes a wish for each peer of that laptop.
        """
        channel = self._channel
        absent = {*channel.missing(), *self._away_since}.intersection(channel.others)
        if target is None:
            absent |= {one for one in channel.missing_annexes() if _awake_seats(state, one)}
            if not absent - state.skipped:
                raise Refusal(CommandError.NOBODY_AWAY)
            if rivals.needs_peers(state, absent):
                raise Refusal(
                    CommandError.WOULD_WAIT, players=channel.names(absent - state.skipped)
                )
            for peer in absent - state.skipped:
                for wish in _skipping(state, peer):
                    self.wish(*wish)
            return
        wishes = [
            # A skipped peer may return whenever it likes. So a peer that is still connected must be
            # voted out instead, even if it has already made itself dormant.
            (MotionKind.SKIP if peer in absent - state.skipped else MotionKind.EXPEL, peer)
            for peer in state.roster.beside(target)
            if peer not in state.expelled
            and not state.roster.is_annex(peer)
            and not (peer in state.skipped and channel.is_missing(peer))
        ]
        if not wishes:
            raise Refusal(CommandError.ALREADY_SKIPPED, player=channel.name_of(target))
        if rivals.needs_peers(state, state.roster.beside(target)):
            raise Refusal(CommandError.WOULD_WAIT, players=channel.names([target]))
        for wish in wishes:
            self.wish(*wish)

    def wish_clock(self, state: Match, seconds: int) -> None:
        """Vote for this clock in place of any other. The one in force just takes our vote back."""
        if state.charter.body.FORMAT.kinds <= Kind.CLOCK:
            raise Refusal(CommandError.NOT_IN_LOBBY)
        self._typed = {w: at for w, at in self._typed.items() if w[0] is not MotionKind.CLOCK}
        self.wish(MotionKind.CLOCK, seconds)

    def wish(self, kind: MotionKind, target: int = 0) -> None:
        self._typed[kind, target] = self._channel.context.now

    def on_progress(self, state: Match, peers: Collection[int], progress: GameProgress) -> None:
        self.breaks.hear(progress.breaks)
        for peer in peers:
            own = (m for m in progress.motions if m.peer == peer and _in_range(state, m))
            self._note(state, peer, tuple(motion for motion in own if motion.valid(state.roster)))

    def step(self, state: Match) -> None:
        channel, now = self._channel, self._channel.context.now
        if not channel.has_quorum():
            self._outage_at = now
        self.breaks.end(state.expelled | state.presence.gone)
        if self.breaks.callers:
            self._pause_at = now
        annexes = channel.missing_annexes()
        away = [*(peer for peer in range(channel.body.n) if peer not in state.present), *annexes]
        self._away_since = {peer: self._away_since.get(peer, now) for peer in away}
        self._awaited.update(seat for number in annexes for seat in state.seats_of(number))
        self._awaited &= state.presence.benched
        wishes = sorted(wish for wish in self._wishes(state) if state.allows(*wish))
        for signer in channel.active_signers:
            made = [(m.kind, m.target, m.previous) for m in self._motions.get(signer.peer, ())]
            if made != [(*wish, state.hash) for wish in wishes]:
                self._note(state, signer.peer, tuple(signer.motion(state, *w) for w in wishes))
        self._tell_clock_wishes(state)

    def entry(self, state: Match) -> Entry | None:
        """Return the entry that enacts a motion, if a majority has signed one for the
        current head.
        """
        tallies: dict[Wish, dict[int, Motion]] = {}
        for motions in self._motions.values():
            for motion in motions:
                if motion.previous == state.hash:
                    tallies.setdefault((motion.kind, motion.target), {})[motion.peer] = motion
        for _, tally in sorted(tallies.items()):
            for signer in (
                self._channel.author_signers if len(tally) >= self._channel.majority else ()
            ):
                if entry := signer.enact(state, list(tally.values())):
                    return entry
        return None

    def _wishes(self, state: Match) -> set[Wish]:
        channel, now = self._channel, self._channel.context.now
        missing = channel.missing()
        unheard = state.present.intersection(missing)
        self._typed = {
            (kind, target): at
            for (kind, target), at in self._typed.items()
            if now - at < timing.WISH
            and not rivals.would_stop(state, kind, target)
            and (state.allows(kind, target) or (kind is MotionKind.SKIP and target in unheard))
        }
        wishes = set(self._typed)
        # If we have just been without a quorum, the fault may have been our own link. We give the
        # others time to be heard before we call any of them away.
        if now - self._outage_at >= channel.context.waits.away_silence:
            wishes.update((MotionKind.AWAY, peer) for peer in missing)
        if self.skip_in(state) == 0 and state.need.peer not in channel.authors:
            wishes.update(_skipping(state, state.need.peer or 0))
        wishes.update(
            (MotionKind.RECALL, seat)
            for seat in self._awaited
            if state.seat_peers[seat] not in self._away_since
        )
        wishes.update(
            (MotionKind.ADMIT, peer) for peer in channel.own_peers if peer in state.expelled
        )
        return wishes

    def _note(self, state: Match, peer: int, motions: tuple[Motion, ...]) -> None:
        """Keep a peer's current motions, and tell our screens of new ones that still need votes."""
        known = {(motion.kind, motion.target) for motion in self._motions.get(peer, ())}
        self._motions[peer] = motions
        for kind, target in sorted({(motion.kind, motion.target) for motion in motions} - known):
            if vote := self._open_vote(state, peer, kind, target):
                about = vote.player, kind, vote.target
                if kind is not MotionKind.CLOCK and self._announcements.allows(about):
                    self._channel.context.tell(vote.code, **vote.details)

    def open_votes(self, state: Match) -> tuple[OpenVote, ...]:
        """Return what other laptops are voting for and ours is not, each matter once."""
        ours = {(motion.kind, motion.target) for motion in self.motions}
        votes = (
            self._open_vote(state, peer, motion.kind, motion.target)
            for peer, motions in sorted(self._motions.items())
            for motion in motions
            if (motion.kind, motion.target) not in ours and state.allows(motion.kind, motion.target)
        )
        return tuple({(one.code, one.target, one.seconds): one for one in votes if one}.values())

    def _open_vote(self, state: Match, peer: int, kind: MotionKind, target: int) -> OpenVote | None:
        """Describe a peer's motion, if a person has asked for it and it still needs votes."""
        if kind not in _ANNOUNCED or self._unasked(state, peer, kind, target):
            return None
        votes = sum(
            any((motion.kind, motion.target) == (kind, target) for motion in some)
            for some in self._motions.values()
        )
        if votes >= self._channel.majority:
            return None
        vote = OpenVote(_ANNOUNCED[kind], state.name_of(peer), votes, self._channel.majority)
        if kind is MotionKind.CLOCK:
            return replace(vote, seconds=target)
        if kind is MotionKind.ABANDON:
            return vote
        about = state.players[target] if kind in _ABOUT_SEATS else state.name_of(target)
        return replace(vote, target=about)

    def _tell_clock_wishes(self, state: Match) -> None:
        """A laptop that changes its mind at once is announced a little later, and not left out."""
        channel, votes = self._channel, self.clock_wishes
        wishes = {state.name_of(peer): seconds for peer, seconds in votes.items()}
        self._clocks_told = dict(self._clocks_told.items() & wishes.items())
        for mover, seconds in sorted(wishes.items() - self._clocks_told.items()):
            count = sum(one == seconds for one in votes.values())
            open_vote = count < channel.majority and state.allows(MotionKind.CLOCK, seconds)
            if open_vote and self._announcements.allows((mover, MotionKind.CLOCK)):
                self._clocks_told[mover] = seconds
                channel.context.tell(
                    NoticeCode.WANTS_CLOCK,
                    player=mover,
                    seconds=seconds,
                    votes=count,
                    needed=channel.majority,
                )

    def _unasked(self, state: Match, peer: int, kind: MotionKind, target: int) -> bool:
        """Return whether a laptop makes this motion automatically.

        Such a motion is not announced, because no person has asked for it.
        """
        if kind is MotionKind.ADMIT:
            return target in state.roster.beside(peer)
        if kind is MotionKind.RECALL:
            return target in self._awaited
        due = state.need.peer is not None and (kind, target) in _skipping(state, state.need.peer)
        left = self.skip_in(state) if due else None
        return left is not None and left < _CLOCKS_DIFFER


def _awake_seats(state: Match, number: int) -> set[int]:
    return set(state.seats_of(number)) - state.presence.dormant(state.seat_peers)


def _skipping(state: Match, number: int) -> list[Wish]:
    """An annex has no presence of its own, so the game goes on without it by benching its seats."""
    if state.roster.is_annex(number):
        return [(MotionKind.BENCH, seat) for seat in _awake_seats(state, number)]
    return [(MotionKind.SKIP, number)]


def _in_range(state: Match, motion: Motion) -> bool:
    if motion.kind is MotionKind.CLOCK:
        return state.allows(motion.kind, motion.target)
    about_seat = motion.kind in _ABOUT_SEATS
    return motion.target < (len(state.players) if about_seat else state.charter.body.n)


class Breaks:
    """Keeps each peer's latest break, and whether it is over. This serves `pause` and `resume`.

    A break is signed by the peer that calls it, and any player may end it. Breaks are not in the
    log: every heartbeat carries all of them. Each peer's breaks are numbered separately, so that a
    peer cannot block the others' breaks by using a very high number.
    """

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._latest: dict[int, PauseState] = {}

    @property
    def latest(self) -> tuple[PauseState, ...]:
        return tuple(self._latest.values())

    @property
    def callers(self) -> list[int]:
        """The peers whose breaks have not been ended."""
        return sorted(peer for peer, known in self._latest.items() if not known.over)

    def names(self, state: Match) -> tuple[str, ...]:
        """Return the names of the people who called the current breaks.

        A laptop can name only one of its own people. If it names any other seat, we show the
        laptop's name.
        """
        names = []
        for peer in self.callers:
            seat, own = self._latest[peer].call.seat, state.roster.beside(peer)
            people = (one.name for one in state.holders if one.seat == seat and one.peer in own)
            names.append(next(people, None) or state.name_of(peer))
        return tuple(names)

    def follow_roster(self) -> None:
        roster = self._channel.roster
        self._latest = {p: one for p, one in self._latest.items() if one.call.valid(roster)}

    def pause(self, me: int, seat: int | None = None) -> None:
        channel = self._channel
        stamp = channel.stamp()
        # A stamp begins with the number of times that we have started. After a restart from an old
        # backup that number is too low, so we make sure to exceed our last known break.
        if known := self._latest.get(me):
            stamp = max(stamp, (known.call.stamp[0], after(known.call.stamp[1])))
        call = BreakCall.make(channel.identity, channel.game_id, me, stamp, seat)
        self._latest[me] = PauseState(call, over=False)

    def resume(self) -> None:
        if not self.callers:
            raise Refusal(CommandError.NOT_PAUSED)
        self.end(self.callers)

    def end(self, callers: Iterable[int]) -> None:
        for peer in self._latest.keys() & callers:
            self._latest[peer] = PauseState(self._latest[peer].call, over=True)

    def hear(self, breaks: Iterable[PauseState]) -> None:
        for theirs in breaks:
            call, ours = theirs.call, self._latest.get(theirs.call.peer)
            newer = ours is None or (call.stamp, theirs.over) > (ours.call.stamp, ours.over)
            if newer and call.valid(self._channel.roster):
                self._latest[call.peer] = theirs
