"""The leaver's side: it finds a carrier, lets each guest go to it, and only then leaves itself.

A guest is let go only once the carrier has saved them. If we are stopped half-way, the leave is
forgotten but `Brought.going_to` is not, so we still let go of those who have arrived.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log import leaving
from aquarius_lan.fair.log.agreement import Delegate, Person
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.carrying import Door
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.reception import seat_id_of, token_digest
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol.carrying.seats import running, seat_of
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.lifecycle import Lifecycle
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.messages import Delegations, Entrust, Traveller, Welcome
from aquarius_lan.net.protocol.saved_lobby import Brought


@dataclass
class _Wish:
    watcher: str | None
    carrier: bytes | None = None
    since: float = 0.0
    """When the carrier was chosen, or the move last made progress."""
    welcomed: frozenset[bytes] = frozenset()
    failed: set[bytes] = field(default_factory=set)


class Giving:
    def __init__(self, context: Context, mesh: Mesh, me: bytes, lifecycle: Lifecycle) -> None:
        self._context = context
        self._mesh = mesh
        self._me = me
        self._lifecycle = lifecycle
        self._lobby = lifecycle.lobby
        self._wish: _Wish | None = None
        self._resends = context.retries()
        self._gone: list[Brought] = []

    @property
    def handed_on(self) -> tuple[str, ...]:
        return tuple(one.id for one in self._gone)

    def doors(self) -> tuple[Door, ...]:
        """Return where our guests' pages may have to look for them."""
        if not (self._gone or self._guests()):
            return ()
        return tuple(
            Door(key, address)
            for key, remote in self._mesh.remotes.items()
            if remote.heartbeat and remote.heartbeat.door and not remote.left
            if (address := Address.parse(remote.heartbeat.door.address))
        )

    def carriers(self) -> list[bytes]:
        """Return the laptops that could take all our guests now, the best first."""
        guests, state = self._guests(), running(self._lifecycle)
        if not guests:
            return []
        keys = {self._key_of(one) for one in guests}
        fit = {
            remote.key: (not beat.door.stays, self._lobby.rank(remote.key), remote.key)
            for remote, beat in self._mesh.live()
            if beat.door and Address.parse(beat.door.address) and not beat.carrier
            if len(keys.union(one.key for one in beat.people)) <= limits.SEATS_AT_A_LAPTOP
        }
        seats = [at[0] for key in keys if (at := seat_of(state, key)) and at[1] == self._me]
        if state and seats:
            fit = {key: rank for key, rank in fit.items() if self._may_hold(state, key, seats)}
        # A laptop that plays, or came early, is more likely a friend's than one that has just come.
        known = state.roster.known if state else frozenset()
        return sorted(fit, key=lambda key: (key not in known, fit[key]))

    def begin(self, watcher: str | None) -> None:
        """Start to leave, or raise the `Refusal` that would stop us once the guests had gone."""
        if self._wish is not None:
            raise Refusal(CommandError.LEAVING)
        replica, state = self._lifecycle.playing, running(self._lifecycle)
        departs = state and state.begun and watcher is None
        plays = replica is not None and self._me in replica.laptops
        if replica and departs and plays and (refusal := replica.leave_status().refusal):
            raise Refusal(refusal)
        if not self.carriers():
            raise Refusal(CommandError.NO_CARRIER)
        self._wish = _Wish(watcher)

    def on_welcome(self, key: bytes, welcome: Welcome) -> None:
        wish, replica = self._wish, self._lifecycle.playing
        if wish is None or key != wish.carrier:
            return
        wish.welcomed = frozenset(welcome.guests)
        state = running(self._lifecycle)
        seats = {
            seat_of(state, self._key_of(one))
            for one in self._guests()
            if self._key_of(one) in wish.welcomed
        }
        for request in welcome.requests if replica else ():
            plain = request.key == key and request.person is None
            if replica and plain and (request.seat, self._me) in seats:
                replica.carry(request)

    def step(self, obey: Callable[[commands.Command], None]) -> None:
        """`obey` is given the command with which this laptop goes, once it has no guests."""
        self._let_go()
        if (wish := self._wish) is None:
            return
        if self._lifecycle.in_lobby:
            ids = tuple(one.id for one in self._lobby.seats)
            self._lobby.obey(commands.Ready(False, ids))
        try:
            if self._guests():
                self._ask(wish)
            elif command := self._last_command(wish):
                self._wish = None
                obey(command)
        except Refusal as refusal:
            self._wish = self._lobby.company.carrier = None
            self._context.tell(NoticeCode.NOT_LEFT, refusal=refusal)

    def _guests(self) -> list[Brought]:
        return [one for one in self._lobby.seats if one.guest]

    def _dealt_holder(self, one: Brought) -> Person | None:
        """A guest who has taken up their seat here travels under the key that was dealt in."""
        state, dealt = running(self._lifecycle), self._lobby.seats.dealt_keys.get(one.person or b"")
        holder = state.holders[at[0]].holder if state and (at := seat_of(state, dealt)) else None
        return holder if isinstance(holder, Person) and holder.key != one.person else None

    def _key_of(self, one: Brought) -> bytes | None:
        return dealt.key if (dealt := self._dealt_holder(one)) else one.person

    def _may_hold(self, state: Match, key: bytes, seats: list[int]) -> bool:
        """Whether these seats can go to that laptop, without changing what our leaving does.

        If one laptop is to inherit enough of the deck's key to open every card, only that will do.
        """
        peer = min(state.present.intersection(state.roster.peers_of(key)), default=None)
        own = min(state.present.intersection(state.roster.peers_of(self._me)), default=None)
        if peer is None or state.charter.body.FORMAT.kinds <= Kind.CARRY:
            return False
        moved = [peer if seat in seats else at for seat, at in enumerate(state.seat_peers)]
        closed = []
        for seat_peers in (state.seat_peers, moved) if own is not None else ():
            with suppress(Refusal):
                closed.append(
                    leaving.plan(state.roster, state.presence, seat_peers, own or 0).closed
                )
        return not closed or closed[1:] == closed[:1]

    def _ask(self, wish: _Wish) -> None:
        now, state = self._context.now, running(self._lifecycle)
        if state and not state.begun and state.roster.peers_of(self._me):
            wish.since = now  # A seat can move only once it has been dealt.
            return
        # A carrier that has answered may be restarting, or the log may be choosing a new host.
        waits = self._context.waits
        patience = waits.linger if wish.welcomed else waits.invitation
        if wish.carrier and now - wish.since > patience:
            wish.failed.add(wish.carrier)
        if wish.carrier is None or wish.carrier in wish.failed:
            wish.carrier = next((key for key in self.carriers() if key not in wish.failed), None)
            wish.since, wish.welcomed = now, frozenset()
            self._lobby.company.carrier = wish.carrier
            if replica := self._lifecycle.playing:
                replica.carry(None)
        if (carrier := wish.carrier) is None:
            raise Refusal(CommandError.NO_CARRIER)
        if self._resends.allows(carrier):
            for one in self._guests():
                one.going_to = carrier
            guests = tuple(self._traveller(one, carrier) for one in self._guests())
            self._mesh.send([carrier], Entrust(guests))

    def _traveller(self, one: Brought, carrier: bytes) -> Traveller:
        assert isinstance(one.holder, Person)
        reception = self._lobby.reception
        known = (it for it in reception.guests if seat_id_of(it.key) == one.id) if reception else ()
        # A guest whose browser we do not know gets a referral that nobody has, and asks by name.
        nobodys = self._context.entropy(32)
        token = next(
            (bytes.fromhex(token_digest(it.referral_to(carrier))) for it in known), nobodys
        )
        dealt = self._dealt_holder(one)
        delegations = () if dealt else self._delegations(one, carrier)
        return Traveller(
            one.seat, dealt or one.holder, delegations, token, one.sits_out, one.asleep
        )

    def _delegations(self, one: Brought, carrier: bytes) -> Delegations:
        """The key signs for the other laptops too, since it will be gone if the carrier leaves."""
        reception, replica = self._lobby.reception, self._lifecycle.playing
        try:
            person = self._lobby.seats.identity(one.id, reception.guests if reception else ())
        except Refusal:
            return one.carried.delegations if one.carried else ()
        group = replica.state.charter.body.group if replica else self._lobby.next_group()
        laptops = [*dict.fromkeys((carrier, *self.carriers()))][: limits.DELEGATIONS]
        return tuple((key, Delegate.grant(person, key, group)) for key in laptops)

    def _let_go(self) -> None:
        going = [one for one in self._lobby.seats if one.going_to]
        if not going:
            return
        wish, state, gone = self._wish, running(self._lifecycle), []
        for one in going:
            if state and not state.begun and state.roster.peers_of(self._me):
                return
            if at := seat_of(state, self._key_of(one)):
                taken = at[1] != self._me
            else:
                saved = wish and one.going_to == wish.carrier and self._key_of(one) in wish.welcomed
                taken = bool(saved) or self._is_there(one)
            if taken:
                self._lobby.company.step()
                self._lobby.seats.release(one)
                gone.append(one)
        self._gone = [*self._gone, *gone][-limits.SEATS_AT_A_LAPTOP :]
        if gone and wish:
            wish.since = self._context.now
        if (
            gone
            and (remote := self._mesh.remotes.get(gone[0].going_to or b""))
            and remote.heartbeat
        ):
            players = tuple(one.seat.name for one in gone)
            self._context.tell(NoticeCode.GUESTS_MOVED, name=remote.heartbeat.name, players=players)

    def _is_there(self, one: Brought) -> bool:
        remote = self._mesh.remotes.get(one.going_to or b"")
        people = remote.heartbeat.people if remote and remote.heartbeat else ()
        return any(it.key == self._key_of(one) for it in people)

    def _last_command(self, wish: _Wish) -> commands.Command | None:
        """Return how we go, or None while the pages and the other laptops still need us."""
        replica, state = self._lifecycle.playing, running(self._lifecycle)
        if self._context.now - wish.since < timing.FAREWELL:
            return None
        if replica is None or self._me not in replica.laptops or replica.phase.done:
            return commands.Quit()
        # A game that has just ended needs our seed.
        return commands.Leave(wish.watcher) if state and state.begun else None
