"""The people and bots that this laptop brings. Each of them keeps their id from game to game."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import MAX_SEATS, MIN_SEATS
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import STAND_IN, Bot, Delegate, Holder, Owner, Person
from aquarius_lan.fair.log.charter import CharterBody, Seat
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.commands import AddSeat
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.reception import KnownGuest
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.lobby.readiness import seats_in
from aquarius_lan.net.protocol.messages import Entrant
from aquarius_lan.net.protocol.saved_lobby import Brought, SavedSeats, seats_asked_for


class OwnSeats:
    def __init__(self, identity: Identity, options: Options) -> None:
        self._identity = identity
        self._options = options
        self._watcher = clean_name(options.name)
        if len(options.seats) > MAX_SEATS:
            raise Refusal(CommandError.TOO_MANY_SEATS, most=MAX_SEATS)
        self._asked = seats_asked_for(options) if options.seats else b""
        self.removed: tuple[bytes, ...] = ()
        """The keys of the people who were removed. If one still has a seat in a game, a bot takes
        it.
        """
        self.dealt_keys: Mapping[bytes, bytes] = {}
        """For each person who has taken up a seat here, the key that the game's log knows."""
        self._seats: list[Brought] = []
        self.expected: list[Brought] = []
        """The guests whom we have agreed to take from a laptop that is leaving."""
        self._secrets: deque[bytes] = deque(maxlen=limits.QUEUE)
        """The secrets of the people who have sat down most recently."""
        for number, seat in enumerate(map(_checked, options.seats)):
            self._seats.append(Brought(str(number), seat, self._holder(seat)))

    def saved(self) -> SavedSeats:
        return SavedSeats(
            self._asked,
            tuple(map(copy, self._seats)),
            self.removed,
            tuple(map(copy, self.expected)),
        )

    def restore(self, saved: SavedSeats, whatever_the_flags: bool) -> None:
        """Take back the seats of a saved lobby.

        Guests always come back. The other seats come back if the flags ask for the same seats as
        last time, or if `whatever_the_flags` is set.
        """
        seats, self.removed = [copy(one) for one in saved.seats], saved.removed
        self.expected = [copy(one) for one in saved.expected]
        # A solo game without guests starts at once. If the saved seats are too few to start it, we
        # use the flags' seats, since the game would otherwise wait in its lobby for ever.
        at_once = self._options.solo and not self._options.invites
        playable = not seats[0].sits_out and sum(not one.sits_out for one in seats) >= MIN_SEATS
        if whatever_the_flags or (saved.asked == self._asked and (playable or not at_once)):
            self._seats, self._asked = seats, saved.asked
        else:
            self._seats += [one for one in seats if one.guest]
            del self._seats[limits.SEATS_AT_A_LAPTOP :]

    def __iter__(self) -> Iterator[Brought]:
        """Yield the seats. The first is the operator's: it names the laptop, and
        `--auto` plays it.
        """
        return iter(self._seats)

    def __len__(self) -> int:
        return len(self._seats)

    @property
    def name(self) -> str:
        return self._seats[0].seat.name if self._seats else self._watcher

    def rename_watcher(self, name: str) -> None:
        self._watcher = _checked(Seat(name)).name

    @property
    def entrants(self) -> tuple[Entrant, ...]:
        return tuple(
            Entrant(one.seat, one.holder, one.asleep, spare=_spare(one))
            for one in self
            if not one.sits_out
        )

    @property
    def owner(self) -> Owner:
        return Owner(self.name, self.person())

    def identity(self, seat_id: str | None, guests: Iterable[KnownGuest] = ()) -> Identity:
        """Return the lasting key of one of our people, with its secret.

        A saved lobby holds only public keys. After a restart, the secrets are those of the options
        and of the `guests`.
        """
        one = self.get(seat_id)
        secrets = (*self._secrets, *self._options.keys.values(), *(guest.key for guest in guests))
        for identity in map(Identity, secrets):
            if identity.key == one.person:
                return identity
        raise Refusal(CommandError.NO_LASTING_KEY, player=one.seat.name)

    def at_hand(self, seat_id: str | None, name: str) -> Identity | None:
        """Return the key that this home keeps under a name. A guest has no access to those."""
        secret = None if self.get(seat_id).guest else self._options.keys.get(name_key(name))
        return Identity(secret) if secret else None

    @property
    def keys(self) -> frozenset[bytes]:
        """The lasting keys of everyone who is at this laptop now, its owner included."""
        operator = self._seats[0].person if self._seats else None
        return frozenset((operator or self._seatless, *(one.person for one in self if one.person)))

    @cached_property
    def _seatless(self) -> bytes:
        """The key of an operator who only watches, or only runs bots."""
        return self.person().key

    @property
    def own_people(self) -> tuple[bytes, ...]:
        """The keys of the people who play at the laptop's own screen, which leaves out
        the guests.
        """
        people = tuple(one.person for one in self if one.person and not one.guest)
        return people or (self.person().key,)

    def get(self, seat_id: str | None) -> Brought:
        """Return the seat with this id, or the operator's seat for None."""
        for one in self:
            if seat_id in (None, one.id):
                return one
        raise Refusal(CommandError.ONLY_WATCHING)

    def person(self, seat_id: str | None = None) -> Person:
        """Return the signed key with which one of our people can take over a seat in a running
        game.

        A laptop that only watches has no seats, but its operator can still take one over.
        """
        holder = self.get(seat_id).holder if self._seats else None
        if isinstance(holder, Person):
            return holder
        # A watcher's lasting key is stored under the name that they started with, even if they have
        # renamed themselves since.
        return self._person(self._secret(self.name if self._seats else self._options.name))

    def leads(self, body: CharterBody) -> bool:
        """Whether this laptop's first seat in that game is the operator's, and not a friend's or
        guest's.
        """
        heir = all(member.key != self._identity.key for member in body.members)
        if heir or body.agreement is None or not self._seats:
            return True
        return self._seats[0].holder in body.agreement.holders

    def add(self, wish: AddSeat) -> None:
        """Add a person or bot. If the id is already in use, that seat gets the new name instead."""
        self.get(None)
        if any(one.id == wish.id for one in self):
            self.change(wish.id, wish.seat)
            return
        if len(self) >= limits.SEATS_AT_A_LAPTOP:
            raise Refusal(CommandError.TOO_MANY_PEOPLE, most=limits.SEATS_AT_A_LAPTOP)
        seat = _checked(wish.seat)
        new = Brought(wish.id, seat, self._holder(seat, wish.secret, wish.level), wish.guest)
        if new.key is not None and any(one.key == new.key for one in self):
            raise Refusal(CommandError.OWN_SEAT, player=seat.name)
        self._seats = sorted([*self, new], key=lambda one: one.guest)
        self.removed = tuple(key for key in self.removed if key != new.person)

    def change(self, seat_id: str, seat: Seat) -> None:
        one = self.get(seat_id)
        one.seat = _checked(Seat(seat.name, seat.hair, one.seat.bot))

    def remove(self, seat_id: str | None) -> None:
        one = self.get(seat_id)
        if one is self._seats[0]:
            raise Refusal(CommandError.OWN_SEAT, player=one.seat.name)
        self._seats.remove(one)
        if one.person:
            self.removed = (*self.removed, one.person)[-limits.QUEUE :]

    def receive(self, guest: Brought) -> None:
        """Seat an `expected` guest."""
        self.expected.remove(guest)
        self._seats.append(guest)
        self.removed = tuple(key for key in self.removed if key != guest.person)

    def release(self, guest: Brought) -> None:
        """Forget a guest who has moved to another laptop. Unlike `remove`, it calls in no bot."""
        self._seats.remove(guest)

    def follow_keys(self, match: Match | None) -> None:
        """Give each carried guest our own key for them, where their lasting one does not serve.

        That is so if the running game has seated them under ours. It is also so if we have no
        delegation, as soon as that game no longer knows them by the lasting one.
        """
        for one in self:
            if one.carried is None or one.holder == one.carried.spare:
                continue
            held = [holder for _, _, holder in seats_in(match.charter.body)] if match else []
            held += [it.holder for it in match.holders if it.holder] if match else []
            playing = any(isinstance(it, Person) and it.key == one.person for it in held)
            lent = self._identity.key in dict(one.carried.delegations)
            if one.carried.spare in held or not (lent or playing):
                one.holder, one.key = one.carried.spare, one.carried.spare.key

    def use_spare_key(self, one: Brought) -> None:
        """Give a person a spare key, because another laptop here has brought their lasting one.

        That happens when someone copies the program's folder to a second computer.
        """
        one.holder = self._person(self._made_up(f"spare {one.id}"))

    def carry_on(self, match: Match, own: Sequence[bytes] | None, restored: bool) -> None:
        """After a restart, make sure that everyone who plays on this laptop in the game is among
        our seats.

        `own` are the keys of the people at the laptop's own screen, as the saved game lists them.
        Anyone else is taken for a guest, whose cards that screen does not show. Unless the lobby
        was `restored` from disk, the game's seats also replace those that the flags ask for.
        """
        if not self._seats:
            return
        self.follow_keys(match)
        playing = self._seats_in(match)
        own = self._provably_own(match, playing) if own is None else own
        if not restored:
            # The flags may name people who are not in the game. We keep them only if people filled
            # every seat, since only then can they have been waiting in the queue.
            body = match.charter.body
            full = (
                sum(not seat.bot for seat in body.seats) == MAX_SEATS and body.agreement is not None
            )
            if any(member.key == self._identity.key for member in body.members):
                self._seats[1:] = [one for one in self._seats[1:] if one.key and full]
        for number, (seat, holder) in enumerate(playing):
            key = holder.key if isinstance(holder, Person) else None
            if key and any(self.dealt_keys.get(one.person or b"") == key for one in self):
                continue
            known = next(
                (one for one in (*self, *self.expected) if key and one.person == key), None
            )
            if known is not None and known.carried:
                continue  # The log has their key as it was signed for the laptop that dealt it in.
            if known is None and own and key == own[0]:
                known = self._seats[0]
            if known is not None:
                if not restored or known.holder != holder:
                    known.seat, known.holder = seat, holder
            elif key is None:
                self._seats += [] if restored else [Brought(f"bot {number}", seat, holder)]
            elif key not in self.removed:
                self._seats.append(Brought(key.hex(), seat, holder, guest=key not in own))
        self._seats.sort(key=lambda one: one.guest)

    def _seats_in(self, match: Match) -> list[tuple[Seat, Holder]]:
        """Return the people who now play on this laptop in that game, and the bots that we brought
        to it.
        """
        me, body = self._identity.key, match.charter.body
        dealt = [(seat, holder) for laptop, seat, holder in seats_in(body) if laptop == me]
        if body.agreement is None:
            # A record of version 1 has no keys for people and no guests, and the operator's seat is
            # first.
            first = self._seats[0].holder
            return [(s, self._holder(s) if at else first) for at, (s, _) in enumerate(dealt)]
        seats = {holder: seat for seat, holder in dealt if isinstance(holder, Person)}
        if match.holdings:
            seats = {
                one.holder: seats.get(one.holder, Seat(one.name or one.player))
                for one in match.holders
                if isinstance(one.holder, Person) and match.roster.laptops[one.peer].key == me
            }
        bots = [(seat, holder) for seat, holder in dealt if isinstance(holder, Bot)]
        return [*((seat, holder) for holder, seat in seats.items()), *bots]

    def _provably_own(self, match: Match, playing: list[tuple[Seat, Holder]]) -> list[bytes]:
        """Work out who sits at the laptop's own screen, for a saved game that does not list them.

        They are the people whose secret keys this laptop has or can derive. The operator comes
        first.
        """
        people = [holder.key for _, holder in playing if isinstance(holder, Person)]
        if match.charter.body.agreement is None:
            return people
        # An heir is named after its operator, so a holder with the laptop's name is that person.
        heirs = [
            one.holder.key
            for one in match.holdings[len(match.players) :]
            if isinstance(one.holder, Person)
            and one.name == one.laptop
            and one.holder.key in people
        ]
        secrets = [*self._options.keys.values(), *(self._secret(seat.name) for seat, _ in playing)]
        secrets += [self._made_up(f"spare {one.id}") for one in self]
        spare = Identity(self._made_up("spare 0")).key
        first = [key for key in (*heirs, spare) if key in people] or [self._seats[0].person or b""]
        return [*first, *(Identity(secret).key for secret in secrets)]

    def _holder(self, seat: Seat, secret: bytes | None = None, level: str | None = None) -> Holder:
        if not seat.bot:
            self._secrets.append(secret or self._secret(seat.name, fresh=True))
            return self._person(self._secrets[-1])
        level = level or self._options.levels.get(seat.name, STAND_IN.level)
        return Bot(re.sub("[^a-z0-9]+", "-", level.lower())[-32:])

    def _secret(self, name: str, fresh: bool = False) -> bytes:
        """Return the secret key for the person with this name.

        With `fresh`, a key that someone of the same name at this laptop already uses is passed
        over.
        """
        secret = self._options.keys.get(name_key(name)) or self._made_up(name_key(name))
        while fresh and any(one.key == Identity(secret).key for one in self):
            secret = self._made_up(secret.hex())
        return secret

    def _made_up(self, label: str) -> bytes:
        """Derive a secret for a person without a lasting key. It lasts as long as the laptop's own
        key.
        """
        return wire.digest("person", self._identity.secret, label.encode())

    def _person(self, secret: bytes) -> Person:
        return Person.make(Identity(secret), self._identity.key)


def _spare(one: Brought) -> Person | None:
    return one.carried.spare if one.carried and isinstance(one.holder, Delegate) else None


def _checked(seat: Seat) -> Seat:
    if not clean_name(seat.name):
        raise Refusal(CommandError.BAD_NAME)
    # The hair length must be a float. An integer would be decoded as a float by the other laptops,
    # whose draft would then have other bytes than ours.
    return Seat(clean_name(seat.name), None if seat.hair is None else float(seat.hair), seat.bot)
