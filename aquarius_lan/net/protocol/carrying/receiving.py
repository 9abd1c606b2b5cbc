"""The carrier's side: it saves a leaver's guests, and seats each once the leaver has let go."""

from __future__ import annotations

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import moving
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.api.carrying import CarriedGuest
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.reception import seat_id_of
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.carrying.seats import running, seat_of
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.lifecycle import Lifecycle
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.messages import DoorState, Entrust, Traveller, Welcome
from aquarius_lan.net.protocol.saved_lobby import Brought, Carried


class Receiving:
    def __init__(
        self, context: Context, mesh: Mesh, identity: Identity, lifecycle: Lifecycle
    ) -> None:
        self._context = context
        self._mesh = mesh
        self._identity = identity
        self._lifecycle = lifecycle
        self._seats = lifecycle.lobby.seats
        self.door: DoorState | None = None
        self._asked_at: dict[bytes, float] = {}
        """When each laptop whose guests we expect last asked."""
        self._unanswered: set[bytes] = set()
        self._asks = context.per_second(limits.ENTRUSTS_PER_SECOND)

    @property
    def guests_nearby(self) -> bool:
        beats = (beat for _, beat in self._mesh.live(in_lobby=True))
        return bool(self._seats) and any(one.guest for beat in beats for one in beat.people)

    def arrivals(self) -> tuple[CarriedGuest, ...]:
        return tuple(
            CarriedGuest(
                one.seat.name,
                one.carried.secret,
                one.carried.token.hex(),
                one.holder != one.carried.spare,
            )
            for one in self._seats
            if one.carried
        )

    def on_entrust(self, key: bytes, entrust: Entrust) -> None:
        """Expect all these guests, or none of them."""
        seats = self._seats
        if self.door is None or not seats or self._lifecycle.lobby.company.carrier:
            return
        if not self._asks.allows(key) or not all(self._proven(key, it) for it in entrust.guests):
            return
        offered = {it.holder.key: it for it in entrust.guests if it.holder.key not in seats.keys}
        others = [one for one in seats.expected if one.person not in offered]
        if len(seats) + len(others) + len(offered) > limits.SEATS_AT_A_LAPTOP:
            return
        secrets = {one.person: one.carried.secret for one in seats.expected if one.carried}
        seats.expected = others + [
            self._brought(key, guest, secrets.get(person) or self._context.entropy(32))
            for person, guest in offered.items()
        ]
        self._asked_at[key] = self._context.now
        self._unanswered.add(key)

    def step(self) -> None:
        """It must come before the lobby is saved, so that no `Welcome` leaves ahead of that."""
        seats = self._seats
        if seats.expected:
            self._seat_those_let_go()
            seats.follow_keys(running(self._lifecycle))
        givers = {one.carried.giver for one in seats.expected if one.carried}
        self._asked_at = {key: at for key, at in self._asked_at.items() if key in givers}
        self._unanswered &= givers
        while self._unanswered and self.door and self.door.open:
            self._welcome(self._unanswered.pop())

    def _proven(self, giver: bytes, guest: Traveller) -> bool:
        """Whether this guest is the giver's to hand on, and has a name that a charter can hold.

        The log says whose a seat is. Any other guest's key must have signed for the giver.
        """
        me, person = self._identity.key, guest.holder.key
        at = seat_of(running(self._lifecycle), person)
        lent = dict(guest.delegations).get(me)
        expected = (one for one in self._seats.expected if one.person == person)
        if person in self._seats.keys or any(
            one.carried and one.carried.giver == giver for one in expected
        ):
            at = at and (at[0], giver)  # The request is repeated, and the seat may have come since.
        return (
            (at[1] == giver if at else guest.holder.sits_at(giver))
            and (lent is None or (lent.key == person and lent.sits_at(me)))
            and bool(clean_name(guest.seat.name))
        )

    def _brought(self, giver: bytes, guest: Traveller, secret: bytes) -> Brought:
        me = self._identity.key
        spare = Person.make(Identity(secret), me)
        carried = Carried(giver, secret, spare, guest.token, guest.delegations)
        return Brought(
            seat_id_of(secret),
            Seat(clean_name(guest.seat.name)),
            dict(guest.delegations).get(me, guest.holder),
            guest=True,
            sits_out=guest.sits_out,
            asleep=guest.asleep,
            carried=carried,
        )

    def _welcome(self, giver: bytes) -> None:
        state, owner = running(self._lifecycle), self._seats.owner
        guests = tuple(
            one.person
            for one in self._seats.expected
            if one.person and one.carried and one.carried.giver == giver
        )
        requests = tuple(
            moving.request(state, self._identity, owner, at[0])
            for person in guests
            if state and (at := seat_of(state, person))
        )
        self._mesh.send([giver], Welcome(guests, requests))

    def _seat_those_let_go(self) -> None:
        seats, came = self._seats, []
        for one in tuple(seats.expected):
            ours = self._is_ours(one)
            if ours is None:
                continue
            if not ours or one.person in seats.keys or len(seats) >= limits.SEATS_AT_A_LAPTOP:
                seats.expected.remove(one)
                continue
            one.seat = Seat(unique_name(one.seat.name, {name_key(it.seat.name) for it in seats}))
            seats.receive(one)
            came.append(one.seat.name)
        if came:
            self._context.tell(NoticeCode.GUESTS_MOVED, name=seats.name, players=tuple(came))

    def _is_ours(self, one: Brought) -> bool | None:
        """Return whether an expected guest has come to us or will not, or None while that is open.

        A guest without a seat in a game is ours once their laptop has let them go, or has gone.
        """
        assert one.carried is not None
        giver, now, waits = one.carried.giver, self._context.now, self._context.waits
        beats = {remote.key: beat for remote, beat in self._mesh.live(in_lobby=True)}
        listing = {key for key, it in beats.items() if any(p.key == one.person for p in it.people)}
        state = running(self._lifecycle)
        if at := seat_of(state, one.person):
            if at[1] != giver:
                return at[1] == self._identity.key
            if not listing:
                return None  # The entry may be on its way.
        elif listing - {giver} or self._went_elsewhere(giver):
            return False
        elif not listing:
            dealing = state is not None and not state.begun and giver in state.roster.known
            return None if dealing or (giver not in beats and now < waits.alone) else True
        given_up = now - self._asked_at.setdefault(giver, now) > 2 * waits.linger
        return False if given_up else None

    def _went_elsewhere(self, giver: bytes) -> bool:
        remote = self._mesh.remotes.get(giver)
        carrier = remote and remote.heartbeat and remote.heartbeat.carrier
        return carrier not in (None, self._identity.key)
