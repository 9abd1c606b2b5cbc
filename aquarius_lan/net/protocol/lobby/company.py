"""Lists everyone at the table, in the lobby or during a game, under names that are unique."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import replace
from itertools import groupby

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.fair.log.agreement import Bot, Holder, Person
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.status import OwnSeat
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.lobby.own_seats import OwnSeats
from aquarius_lan.net.protocol.lobby.queue import Queue, ticket
from aquarius_lan.net.protocol.lobby.readiness import seats_in
from aquarius_lan.net.protocol.lobby.seating import Attendee, Seating
from aquarius_lan.net.protocol.messages import MAX_LAPTOPS, Present
from aquarius_lan.net.protocol.saved_lobby import SavedQueue


class Arrivals:
    """This laptop's own account of which laptops came first. `Seating` weighs all such accounts."""

    def __init__(self, mesh: Mesh, me: bytes) -> None:
        self._mesh = mesh
        self._me = me
        self.regulars: frozenset[bytes] = frozenset()
        """The laptops that have played here. They count as earlier than all those that have not."""

    def played(self, laptops: Iterable[bytes]) -> None:
        here = self.regulars & {self._me, *self._mesh.remotes}
        self.regulars = here.union(laptops)

    def found(self, key: bytes) -> bool:
        """Whether that laptop was already here when we started. After a restart, we count as such
        too.
        """
        return self._mesh.boot > 1 if key == self._me else self._mesh.remotes[key].senior

    def rank(self, key: bytes) -> tuple[bool, float]:
        """Return a sort key that is lower for an earlier laptop, and equal where we cannot tell."""
        if self.found(key):
            return key not in self.regulars, -1.0
        at = 0.0 if key == self._me else 1 + self._mesh.remotes[key].noticed
        return key not in self.regulars, at

    def in_order(self, others: Iterable[bytes]) -> list[bytes]:
        """Return those laptops and this one, in the order in which they came."""
        return sorted([self._me, *others], key=lambda key: (self.rank(key), key))[:MAX_LAPTOPS]

    def groups(self, others: Iterable[bytes]) -> tuple[tuple[bytes, ...], ...]:
        return tuple(tuple(group) for _, group in groupby(self.in_order(others), self.rank))


class Company:
    """Keeps the queue up to date from the heartbeats, and says who is here and what they are
    called.
    """

    def __init__(self, mesh: Mesh, me: bytes, seats: OwnSeats, arrivals: Arrivals) -> None:
        self._mesh = mesh
        self._me = me
        self._seats = seats
        self._arrivals = arrivals
        self.queue = Queue()
        self._own: tuple[Present, ...] | None = None
        self._heard: object = None
        self.carrier: bytes | None = None
        """The laptop to which we are handing our guests."""
        self._moves: dict[bytes, dict[bytes, bytes]] = {}
        """For each laptop that is handing its guests on, their old tickets and their new ones."""
        self._remembered: dict[bytes, tuple[bytes, ...]] | None = None
        """After a restart, the people of each laptop that we knew before and have not heard again
        yet.

        They keep their positions in the queue until the next game has been played.
        """
        self._latest: tuple[object, list[Attendee]] = None, []
        """The inputs and the result of the last `in_game`. A move changes neither, so it is reused.
        """

    def restore(self, queue: SavedQueue) -> None:
        self.queue.restore(queue)
        self._remembered = {key: people for key, people in queue.people if key != self._me}

    def step(self) -> None:
        """Update the queue from the people that each laptop's latest heartbeat lists.

        A laptop that is silent for a moment still counts, so that its people keep their positions.
        """
        own = [(one.seat.name, one.person, one.sits_out) for one in self._seats]
        dealt_keys = self._seats.dealt_keys
        heard = {
            key: remote.heartbeat.people
            for key, remote in self._mesh.remotes.items()
            if remote.heartbeat and not remote.left
        }
        moving = self._moving()
        if (own, heard, moving, dealt_keys) == self._heard:
            return
        self._heard, self._own = (own, heard, moving, dealt_keys), None
        wanting = {self._me: tuple(key for _, key, out in own if key and not out)} | {
            laptop: tuple(one.key for one in people if one.position is not None)
            for laptop, people in heard.items()
        }
        if self._remembered is None:
            self.queue.note(wanting, [key for key in wanting if self._arrivals.found(key)], moving)
        else:
            for laptop in heard:
                self._remembered.pop(laptop, None)
            self.queue.note(self._remembered | wanting, (), moving)

    def _moving(self) -> dict[bytes, bytes]:
        """Return the new ticket for each old one. A laptop can give away only its own."""
        remotes = self._mesh.remotes
        carriers = {
            key: remote.heartbeat.carrier
            for key, remote in remotes.items()
            if remote.heartbeat and remote.heartbeat.carrier
        }
        if self.carrier:
            carriers[self._me] = self.carrier
        self._moves = {key: self._moves.get(key, {}) for key in carriers}
        for key, moves in self._moves.items():
            people = self._seats if key == self._me else self._people(key)
            for guest in (one.key for one in people if one.guest and one.key):
                moves[ticket(key, guest)] = ticket(carriers[key], guest)
            forget_oldest(moves, keep=limits.SEATS_AT_A_LAPTOP)
        return {old: new for moves in self._moves.values() for old, new in moves.items()}

    def played(self, match: Match) -> frozenset[bytes]:
        """Move the queue on after a game, and return the tickets of those who waited through it."""
        if self._remembered is not None:
            self._remembered = self._heard = None
        self.step()
        people = {one.person for one in self._in_game(match)} | {
            holding.holder.key for holding in match.holdings if isinstance(holding.holder, Person)
        }
        laptops = match.roster.known.union(one.key for one in match.roster.laptops)
        sat = frozenset(ticket(laptop, key) for laptop in laptops for key in people if key)
        self.queue.played(sat)
        self._own = None
        return frozenset(self.queue.ahead.keys() - sat)

    def own_people(self) -> tuple[Present, ...]:
        """Return this laptop's people and their positions in the queue, for our heartbeat."""
        self.step()
        if self._own is None:
            ahead = self.queue.ahead
            self._own = tuple(
                Present(
                    one.seat.name,
                    one.person,
                    ahead.get(ticket(self._me, one.person)),
                    one.guest,
                    self._seats.dealt_keys.get(one.person),
                )
                for one in self._seats
                if one.person
            )
        return self._own

    def in_lobby(self, seating: Seating) -> list[Attendee]:
        """List everyone in the lobby: first those in the bids, and then those who sit
        out or watch.
        """
        in_bids = [
            replace(one, player=one.name) if one in seating.players else one
            for one in seating.candidates
        ]
        return self._with_others(in_bids, set(), self._laptops(in_lobby=True))

    def in_game(self, match: Match) -> list[Attendee]:
        """List everyone who is here during a game: first the seats' holders, and then the others.

        A laptop that has left the game is about to close, so it is not listed as a watcher. A
        person who gave up a seat but stays at a playing laptop keeps the name that they had.
        """
        laptops = self._laptops(in_lobby=False)
        people = [self._people(key) for key in (self._me, *self._mesh.remotes)]
        sources = match.roster, match.holdings, match.presence.gone, [*laptops.items()], people
        if sources != self._latest[0]:
            self._latest = sources, self._around(match, laptops)
        return self._latest[1]

    def _laptops(self, in_lobby: bool) -> dict[bytes, str]:
        """Return the name of each laptop that is here, by its key, in the order in
        which they came.
        """
        names = {remote.key: heartbeat.name for remote, heartbeat in self._mesh.live(in_lobby)}
        return {key: names.get(key, self._seats.name) for key in self._arrivals.in_order(names)}

    def _around(self, match: Match, laptops: dict[bytes, str]) -> list[Attendee]:
        past = [*match.players, *(holding.name for holding in match.holdings if holding.name)]
        named = self._in_game(match)
        parted = match.roster.known - {one.key for one in match.roster.laptops}
        parted |= {match.roster.laptops[peer].key for peer in match.presence.gone}
        named += self._former(match, named)
        attendees = self._with_others(named, set(map(name_key, past)), laptops)
        return [one for one in attendees if one.player or one.laptop not in parted]

    def _former(self, match: Match, seated: list[Attendee]) -> list[Attendee]:
        """List the people who have given up a seat, and are still at one of the game's laptops."""
        names = {(it.laptop, _key(it.holder)): it.name for it in match.holdings}
        in_use = {one.name for one in seated if one.person}
        names = {who: name for who, name in names.items() if name not in in_use}
        sitting = {one.person for one in seated}
        return [
            Attendee(laptop.key, Seat(name), one.key)
            for laptop in dict.fromkeys(match.roster.laptops)
            for one in self._people(laptop.key)
            if one.key not in sitting and (name := names.get((laptop.name, one.key)))
        ]

    def waiting(self, attendees: list[Attendee]) -> tuple[str, ...]:
        """Return the names in the queue during a game, in order.

        Where our own queue cannot tell two people apart, we use the positions that their laptops
        report.
        """
        ahead, positions = self.queue.ahead, {}
        for one in attendees:
            if one.player is None and one.person:
                held = ticket(one.laptop, one.person)
                own = (it.position for it in self._people(one.laptop) if it.key == one.person)
                if held in ahead:
                    positions[one.name] = ahead[held], next(own, None) or 0, held
        return tuple(sorted(positions, key=positions.__getitem__))

    def own_seats(
        self,
        attendees: list[Attendee],
        game: Match | None,
        in_lobby: bool,
        members: Set[bytes] = frozenset(),
    ) -> tuple[OwnSeat, ...]:
        """Describe this laptop's people and bots for a screen. `game` is the latest, even if it is
        over.
        """
        mine = [one for one in attendees if one.laptop == self._me]
        names = {one.person: one.name for one in mine}
        bots = iter(one.name for one in mine if one.bot and in_lobby)
        playing = self._in_game(game) if game and in_lobby else mine
        players = {one.person: one.player for one in playing if game and one.laptop == self._me}
        return tuple(
            OwnSeat(
                one.id,
                one.seat,
                names.get(one.person, one.seat.name) if one.person else next(bots, one.seat.name),
                players.get(one.person) if one.person else None,
                one.sits_out,
                one.guest,
                one.asleep,
                one.holder.level if isinstance(one.holder, Bot) else None,
                one.person in members,
                one.person,
            )
            for one in self._seats
        )

    def _people(self, laptop: bytes) -> tuple[Present, ...]:
        if laptop == self._me:
            return self.own_people()
        remote = self._mesh.remotes.get(laptop)
        return remote.heartbeat.people if remote and remote.heartbeat else ()

    def _in_game(self, match: Match) -> list[Attendee]:
        if match.charter.body.agreement is None:
            return list(self._in_version_1(match))
        if not match.holdings:
            return [
                Attendee(laptop, seat, _key(holder), seat.name)
                for laptop, seat, holder in seats_in(match.charter.body)
            ]
        laptops = match.roster.laptops
        return [
            Attendee(
                laptops[it.peer].key,
                Seat(it.name or it.player, bot=not it.name),
                self._known_as(laptops[it.peer].key, _key(it.holder)),
                it.player,
            )
            for it in match.holders
        ]

    def _known_as(self, laptop: bytes, dealt_key: bytes | None) -> bytes | None:
        """Return the key by which a laptop knows the person who plays there under that key."""
        people = (one.key for one in self._people(laptop) if one.dealt_key == dealt_key)
        return dealt_key and next(people, dealt_key)

    def _in_version_1(self, match: Match) -> Iterator[Attendee]:
        """List the players of a game whose record is of version 1.

        Such a record has no keys for people, so each laptop's people are matched to its seats in
        order.
        """
        for member in match.charter.body.members:
            people = iter(one.key for one in self._people(member.key))
            for seat in member.seats:
                person = None if seat.bot else next(people, None)
                yield Attendee(member.key, seat, person, seat.name)

    def _with_others(
        self, named: list[Attendee], past: set[str], laptops: dict[bytes, str]
    ) -> list[Attendee]:
        """Add everyone at the `laptops` who is not `named` yet, avoiding the `past` players' names
        too.
        """
        taken = past | {name_key(one.name) for one in named}
        known = {(one.laptop, one.person) for one in named}
        attendees = list(named)
        for laptop, name in laptops.items():
            others: dict[bytes | None, str] = {
                one.key: one.name for one in self._people(laptop) if (laptop, one.key) not in known
            }
            if not others and not any(one.laptop == laptop for one in named):
                others = {None: name}
            for person, wanted in others.items():
                attendees.append(Attendee(laptop, Seat(unique_name(wanted, taken)), person))
                taken.add(name_key(attendees[-1].name))
        return attendees


def _key(holder: Holder | None) -> bytes | None:
    return holder.key if isinstance(holder, Person) else None
