"""Asking for a seat with `take`, and agreeing to that with `give`.

A laptop repeats its requests in its heartbeat for as long as it means them. A voter who agrees to
one signs a motion for it at each new head, and a majority's motions make a TAKE. A bot's seat on
the asker's own laptop needs no vote, only the operator's word.

A name proves nothing. So each request has a short code, which the voters compare with the one on
the asker's screen, and a vote is only ever for the one request that was there when it was given.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.log import handover, moving
from aquarius_lan.fair.log.agreement import Owner, Person
from aquarius_lan.fair.log.bodies import Hold, Request
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.fair.log.statements import Motion
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import SeatRequest
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.game.attendance.leaving import taken_names
from aquarius_lan.net.protocol.game.attendance.seat_wishes import SeatWishes
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.messages import GameProgress, SeatAsk

_DIGITS = 4
_REPEAT_AFTER = 5.0
"""The seconds before another request of the same laptop for the same seat is announced."""


@dataclass(frozen=True)
class Asker:
    """A person at this laptop who wants a seat."""

    id: str | None
    """That of their `OwnSeat`. It is None at a laptop that only watches."""
    wanted_name: str
    """The name that they gave. If the seat's person has it too, they say that they are that person.
    """
    name: str
    """The name that the table knows them by."""
    person: Person
    owner: Owner
    """Who runs this laptop."""


@dataclass(frozen=True)
class _Own:
    ask: SeatAsk
    asker: Asker
    since: float


class Taking:
    """Keeps our own requests and those that we hear, and the votes on both."""

    def __init__(self, channel: GameChannel, wishes: SeatWishes) -> None:
        self._channel = channel
        self._wishes = wishes
        self.asked_at: float | None = None
        self._own: dict[int, _Own] = {}
        self._dropped: dict[int, tuple[Person, float]] = {}
        """By seat, who at this laptop last asked for it in vain, and until when."""
        self._heard: dict[bytes, tuple[tuple[SeatAsk, ...], float]] = {}
        self._valid: dict[tuple[SeatAsk, bytes], bool] = {}
        """Whether the log would grant each request at the head with that hash."""
        self._open: list[SeatAsk] = []
        self._told: dict[SeatAsk, int] = {}
        """The requests that our screens know of, with the number of votes that they were told."""
        self._given: dict[SeatAsk, tuple[Motion, ...]] = {}
        self._motions: dict[int, tuple[Motion, ...]] = {}
        self._announcements = channel.context.limiter(_REPEAT_AFTER)

    @property
    def asks(self) -> tuple[SeatAsk, ...]:
        return tuple(own.ask for own in self._own.values())

    @property
    def motions(self) -> tuple[Motion, ...]:
        return tuple(motion for some in self._given.values() for motion in some)

    def status(self, state: Match) -> tuple[SeatRequest, ...]:
        return tuple(self._describe(state, ask) for ask in self._open)

    def ask(self, state: Match, holding: Holding, asker: Asker) -> Request:
        """Begin to ask for a seat, and return the request. Raises a `Refusal`."""
        channel, now, seat = self._channel, self._channel.context.now, holding.seat
        if (own := self._own.get(seat)) and own.asker.person == asker.person:
            return own.ask.request
        # Two people here could make the very same request, and votes for one would seat the other.
        before, until = self._dropped.get(seat, (asker.person, -math.inf))
        request = _request(state, channel, holding, asker)
        if own or (request.person is None and before != asker.person and now < until):
            raise Refusal(CommandError.SEAT_ASKED_FOR, player=_person_in(holding))
        if any(old.seat != seat for old in handover.held_by(state.holdings, asker.person)):
            raise Refusal(CommandError.HELD_ANOTHER)
        if self._stays_here(state, request):
            handover.check_hold(state, holding.peer, Hold(seat, asker.name, asker.person))
        else:
            self._check_majority()
            moving.after_take(state, request, set(state.present))
            if not self._is_free(state, request):
                raise Refusal(NoLeave.NOT_AWAY)
        self.withdraw([asker.person.key])
        self._own[seat] = _Own(SeatAsk(request, channel.context.entropy(8)), asker, now)
        self.asked_at = now
        self.step(state)
        return request

    def withdraw(self, people: Collection[bytes]) -> None:
        """Stop asking for the people who have these keys."""
        for seat, own in list(self._own.items()):
            if own.asker.person.key in people:
                self._drop(seat)

    def give(self, state: Match, word: str) -> None:
        """Agree to the request with this code, or to the only one by or for this name."""
        meant = [ask for ask in self._open if self._describe(state, ask).answers_to(word)]
        if len(meant) != 1:
            code = CommandError.SEVERAL_ASK if meant else CommandError.NO_SUCH_REQUEST
            raise Refusal(code, name=word)
        [ask] = meant
        request = ask.request
        if self._stays_here(state, request):
            asker = self._own[request.seat].asker
            self._wishes.hand(Hold(request.seat, asker.name, asker.person), removed=False)
        elif not self._channel.own_peers:
            raise Refusal(CommandError.NO_VOTE)
        else:
            rivals = [one for one in self._given if one.request.seat == request.seat]
            for rival in rivals:
                del self._given[rival]
            self._given[ask] = ()

    def on_progress(self, key: bytes, peers: Iterable[int], progress: GameProgress) -> None:
        asks = {ask.request.seat: ask for ask in progress.asks if ask.request.key == key}
        self._heard.pop(key, None)
        if asks:
            self._heard[key] = tuple(asks.values()), self._channel.context.now
        for peer in peers:
            theirs = tuple(motion for motion in progress.grants if motion.peer == peer)
            if theirs != self._motions.get(peer, ()):
                self._motions[peer] = tuple(m for m in theirs if m.valid(self._channel.roster))

    def step(self, state: Match) -> None:
        if not (self._own or self._heard or self._open):
            return
        channel, now = self._channel, self._channel.context.now
        patience = channel.context.waits.away_silence
        self._heard = {key: it for key, it in self._heard.items() if now - it[1] < patience}
        for seat, own in list(self._own.items()):
            if now - own.since > timing.WISH or not self._stands(state, own.ask):
                self._drop(seat)
        asks = [*self.asks, *(ask for some, _ in self._heard.values() for ask in some)]
        self._open = [ask for ask in asks if self._stands(state, ask)]
        self._valid = {
            (ask, head): valid
            for (ask, head), valid in self._valid.items()
            if head == state.hash and ask in asks
        }
        self._given = {
            ask: self._support(state, ask.request, made)
            for ask, made in self._given.items()
            if ask in self._open
        }
        self._tell(state)

    def entry(self, state: Match) -> Entry | None:
        for ask in self._given:
            motions = self._tally(state, ask)
            if len(motions) >= self._channel.majority and (
                entry := self._channel.active_signers[0].grant(state, ask.request, motions)
            ):
                return entry
        return None

    def _drop(self, seat: int) -> None:
        context = self._channel.context
        self._dropped[seat] = self._own.pop(seat).asker.person, context.now + context.waits.linger

    def _check_majority(self) -> None:
        channel = self._channel
        heard = channel.in_touch()
        if len(heard) + len(channel.own_peers) < channel.body.quorum:
            two = len(channel.peers_of) == 2
            code = CommandError.TWO_LAPTOPS if two else CommandError.TOO_FEW_VOTERS
            raise Refusal(code, players=channel.names(set(channel.others).difference(heard)))

    def _stays_here(self, state: Match, request: Request) -> bool:
        """Whether this is our own request for the seat of one of our own bots."""
        holding = state.holders[request.seat]
        ours = request.key == self._channel.identity.key
        return ours and holding.name is None and holding.peer in self._channel.authors

    def _stands(self, state: Match, ask: SeatAsk) -> bool:
        request = ask.request
        if request.seat >= len(state.players) or state.end or _outdated(state, request):
            return False
        if self._stays_here(state, request):
            return request.seat not in state.presence.resigned
        if (ask, state.hash) not in self._valid:
            try:
                moving.after_take(state, request, set(state.present))
                self._valid[ask, state.hash] = True
            except Refusal:
                self._valid[ask, state.hash] = False
        return self._valid[ask, state.hash] and self._is_free(state, request)

    def _is_free(self, state: Match, request: Request) -> bool:
        """Whether a bot has the seat, or its person is away, or wants it back on an earlier laptop.

        The log allows more, because it cannot tell whether an annex is there. It also allows less:
        screens offer a seat once its laptop is silent, and the TAKE waits until it is marked away.
        """
        seat, presence, roster = request.seat, state.presence, state.roster
        holding = state.holders[seat]
        if holding.name is None or seat in presence.resting | presence.benched:
            return True
        earlier = (roster.laptops[old.peer].key for old in state.holdings if old.seat == seat)
        if request.person is None and request.key in earlier:
            return True
        if roster.is_annex(holding.peer):
            return self._channel.is_missing(holding.peer)
        return holding.peer not in state.present or holding.peer in self._channel.missing()

    def _support(
        self, state: Match, request: Request, made: tuple[Motion, ...]
    ) -> tuple[Motion, ...]:
        if made and made[0].previous == request.subject(state.hash):
            return made
        return tuple(signer.support(state, request) for signer in self._channel.active_signers)

    def _tally(self, state: Match, ask: SeatAsk) -> list[Motion]:
        subject = ask.request.subject(state.hash)
        heard = (motion for some in self._motions.values() for motion in some)
        return list({m.peer: m for m in (*heard, *self.motions) if m.previous == subject}.values())

    def _describe(self, state: Match, ask: SeatAsk) -> SeatRequest:
        request, roster = ask.request, state.roster
        holding, own = state.holders[request.seat], self._own.get(request.seat)
        asker = own.asker if own and own.ask == ask else None
        known = roster.peers_of(request.key)
        local, voters = self._stays_here(state, request), {m.peer for m in self._tally(state, ask)}
        kept = holding.name is None and not local and holding.peer in state.present - voters
        return SeatRequest(
            seat=request.seat,
            holder=_person_in(holding),
            asker=request.name or _person_in(holding),
            returns=request.person is None,
            laptop=state.name_of(known[0]) if known else request.owner.name,
            keeper=holding.laptop if kept else None,
            digits=_digits(ask),
            votes=len(voters),
            needed=0 if local else self._channel.majority,
            mine=asker is not None,
            seat_id=asker.id if asker else None,
            given=ask in self._given,
        )

    def _tell(self, state: Match) -> None:
        tell = self._channel.context.tell
        for ask in [ask for ask in self._told if ask not in self._open]:
            del self._told[ask]
            if not state.end and not _outdated(state, ask.request):
                holding = state.holders[ask.request.seat]
                back = holding.name is not None and not self._is_free(state, ask.request)
                tell(NoticeCode.REQUEST_ENDED, name=_person_in(holding), back=back)
        for ask in self._open:
            it = self._describe(state, ask)
            if ask in self._told:
                if self._told[ask] < it.votes and (it.votes < it.needed or it.keeper):
                    self._told[ask] = it.votes
                    tell(
                        NoticeCode.WANTS_GIVE,
                        name=it.holder,
                        votes=it.votes,
                        needed=it.needed,
                        laptop=it.keeper or "",
                    )
            elif it.mine or self._announcements.allows((ask.request.key, it.seat)):
                self._told[ask] = 0
                tell(
                    NoticeCode.SEAT_ASKED,
                    player=it.asker,
                    name=it.holder,
                    returns=it.returns,
                    laptop=it.laptop,
                    voter=bool(self._channel.own_peers),
                    digits=it.digits,
                    needed=it.needed,
                )


def _request(state: Match, channel: GameChannel, holding: Holding, asker: Asker) -> Request:
    laptops = {name_key(one.name) for roster in channel.rosters for one in roster.laptops}
    name = unique_name(asker.owner.name, taken_names(state) | laptops)
    owner, seat = Owner(name, asker.owner.person), holding.seat
    same_name = holding.name is not None and name_key(holding.name) == name_key(asker.wanted_name)
    if same_name or handover.held_by((holding,), asker.person):
        return moving.request(state, channel.identity, owner, seat)
    return moving.request(state, channel.identity, owner, seat, asker.name, asker.person)


def _outdated(state: Match, request: Request) -> bool:
    """Whether the seat has changed hands since the request was made."""
    return request.holdings != sum(one.seat == request.seat for one in state.holdings)


def _person_in(holding: Holding) -> str:
    return holding.name or holding.player


def _digits(ask: SeatAsk) -> str:
    number = int.from_bytes(wire.digest("seat-code", wire.encode(ask)), "big")
    return f"{number % 10**_DIGITS:0{_DIGITS}}"
