"""A whole table in one object, with no network: every entry commits at once, with all votes.

It plays the newest version of the record, unless it is given another `version`, or a `serial`,
which only version 2 has.
"""

import random
from dataclasses import replace

from aquarius_lan.engine.rules import RULE_SETS, RuleSet
from aquarius_lan.fair.audit.evidence import signers_at
from aquarius_lan.fair.codes import Invalid
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import moving
from aquarius_lan.fair.log.agreement import (
    STAND_IN,
    Agreement,
    Agreement2,
    Bot,
    Delegate,
    Owner,
    Person,
    Same,
)
from aquarius_lan.fair.log.bodies import Hold, Succession
from aquarius_lan.fair.log.charter import (
    Charter,
    CharterBody,
    CharterBody2,
    CharterBody3,
    Member,
    Seat,
    sign_draft,
)
from aquarius_lan.fair.log.match import SET_UP, Match, Step
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.log.statements import Commit, Head, MotionKind, Vote
from aquarius_lan.fair.log.versions import V1, V2, VERSIONS
from aquarius_lan.fair.signer import Signer
from aquarius_lan.fair.wire import digest, encode

NAMES = ("Ada", "Tobin", "Cleo", "Dara", "Emil")
WATCHERS = range(10, 13)
NEWEST = VERSIONS[max(VERSIONS)]

_FACES = (*"EAFWS" * 3, "E|A", "F|W", "S-E", "A-F", "W/S", "EAFW", "*")
_ACTIONS = ("zap", "trade-hands", "trade-goals", "shuffle-hands", "shuffle-goals")
SMALL = RuleSet("small", _FACES + _ACTIONS, chain=3)
"""A third of a deck, so that its proofs are quick and its records short."""


def identity(peer):
    return Identity(digest("test-identity", peer))


def lasting(name):
    return Identity(digest("test-person", name.encode()))


def person(name, laptop_key):
    return Person.make(lasting(name), laptop_key)


def draft(seats=3, rules=SMALL, nonce=0, version=NEWEST, **terms):
    """`seats` is a number of peers with one seat each, or each peer's list of seats."""
    if isinstance(seats, int):
        seats = [[name] for name in NAMES[:seats]]
    members = tuple(
        Member(
            identity(peer).key,
            identity(peer).box_key,
            tuple(Seat(seat) if isinstance(seat, str) else seat for seat in own),
        )
        for peer, own in enumerate(seats)
    )
    version = V2 if "serial" in terms else version
    rules = RULE_SETS[rules] if isinstance(rules, str) else rules
    fields = version.number, "friday", rules, digest("test-nonce", nonce), members
    if version is V1:
        return CharterBody(*fields, **terms)
    holders = tuple(
        Bot("hard") if seat.bot else person(seat.name, member.key)
        for member in members
        for seat in member.seats
    )
    if version is V2:
        usual = {"holders": holders, "serial": 0, "night": digest("test-night"), "number": 0}
        return CharterBody2(*fields, Agreement2(**usual | terms))
    owners = tuple(Owner(m.seats[0].name, person(m.seats[0].name, m.key)) for m in members)
    usual = {"holders": holders, "owners": owners, "group": digest("test-group")}
    return CharterBody3(*fields, Agreement(**usual | terms))


def signed(body):
    data = encode(body)
    return Charter(data, tuple(sign_draft(identity(peer), data) for peer in range(body.n)))


class Table:
    """Seats move at random, unless `choose(view)` is given."""

    draft = staticmethod(draft)

    def __init__(
        self, seats=3, rules=SMALL, seed=0, choose=None, seeds=None, version=NEWEST, **terms
    ):
        self.charter = signed(self.draft(seats, rules, seed, version, **terms))
        self.n, self.majority = self.charter.body.n, self.charter.body.majority
        self.seeds = seeds or [digest("test-seed", seed, peer) for peer in range(self.n)]
        self.players = [
            Signer(identity(peer), self.seeds[peer], self.charter, peer) for peer in range(self.n)
        ]
        self.identities = {one.key: one for one in map(identity, [*range(self.n), *WATCHERS])}
        self.states = [Match.start(self.charter)]
        self.commits = []
        self.random = random.Random(seed)
        self.choose = choose or (lambda view: self.random.choice(view.legal_moves()))

    @property
    def match(self):
        return self.states[-1]

    @property
    def actor(self):
        """The peer that the log waits for."""
        peer = self.match.need.peer
        return self.players[min(self.match.present, default=0) if peer is None else peer]

    @property
    def staying(self):
        return [player for player in self.players if player.peer not in self.match.presence.gone]

    def seat(self, name):
        return self.match.players.index(name)

    def signer(self, peer, index):
        return self.identities[signers_at(self.states, index).laptops[peer].key]

    @property
    def view(self):
        return self.actor.view(self.match, self.match.need.seat)

    def vote(self, peer, entry, term=0, index=None):
        index = index or len(self.commits) + 1
        return Vote.make(
            self.signer(peer, index), self.charter.game_id, peer, term, index, entry.hash
        )

    def certify(self, entry, voters=None, term=0):
        here = sorted(range(self.n), key=lambda peer: peer not in self.match.present)
        votes = tuple(self.vote(peer, entry, term) for peer in voters or here[: self.majority])
        return Commit(len(self.commits) + 1, entry, votes)

    def commit(self, entry, voters=None, term=0, trusted=False):
        self.states.append(self.match.after(entry, trusted=trusted))
        self.commits.append(self.certify(entry, voters, term))
        self.share()
        return self

    def share(self):
        """Heirs get their seeds, and those who are gone for good help nobody.

        An heir refuses a seed that does not fit the log, and the leaver then stays in its place.
        """
        self.players[self.n :] = [
            Signer.annex(self.identities[annex.key], self.match, number)
            for number, annex in enumerate(self.match.roster.laptops[self.n :], self.n)
        ]
        for peer, leaver in enumerate(self.players):
            if bequest := leaver.bequest(self.match):
                heir = self.identities[self.match.roster.laptops[peer].key]
                self.players[peer] = Signer.inherit(heir, self.match, peer, bequest) or leaver
        for player in self.staying:
            player.open_own(self.match)
            for other in self.staying:
                if other.is_peer and other is not player and (slots := player.lacking(self.match)):
                    parcel = other.shares_for(self.match, player.peer, slots)
                    if evidence := player.accept(parcel, self.states):
                        self.accuse(evidence)

    def accuse(self, evidence):
        raise AssertionError(f"an honest peer was accused: {evidence}")

    def parts(self):
        return [player.duty(self.match) for player in self.players]

    def next_entry(self):
        step = self.match.need.step
        if step in SET_UP and self.match.version.rounds:
            return self.actor.gather(self.match, self.parts())
        if step is Step.MOVE:
            return self.actor.play(self.match, self.choose(self.view))
        return self.actor.opening(self.match) if step is Step.OPEN else self.actor.duty(self.match)

    def until(self, goal):
        """Play on until the log needs a `Step`, or until `goal(table)`, or to the end."""
        reached = goal if callable(goal) else lambda table: table.match.need.step is goal
        while not self.match.end and not reached(self):
            self.commit(self.next_entry(), trusted=self.match.need.step is Step.MIX)
        return self

    def finish(self):
        return self.until(Step.NOTHING)

    def motions(self, kind, target=0, peers=None):
        peers = range(self.majority) if peers is None else peers
        return tuple(self.players[peer].motion(self.match, kind, target) for peer in peers)

    def resolve(self, kind, target=0):
        return self.commit(
            self.players[target % self.n].enact(self.match, self.motions(kind, target))
        )

    def offer(self, seat, name="Wanda", watcher=WATCHERS[0]):
        watcher = identity(watcher)
        hold = Hold(self.seat(seat), name, person(name, watcher.key))
        return Succession.make(watcher, self.charter.game_id, hold)

    def guest(self, seat, name="Gus"):
        laptop = self.match.roster.laptops[self.match.seat_peers[self.seat(seat)]]
        return Hold(self.seat(seat), name, person(name, laptop.key))

    def succeed(self, seat, *offer):
        leaver = self.players[self.match.seat_peers[self.seat(seat)]]
        return self.commit(leaver.hand_peer(self.match, self.offer(seat, *offer)))

    def depart(self, peer):
        return self.commit(self.players[peer].depart(self.match))

    def request(self, seat, laptop, *newcomer, owner="Wanda"):
        """By the laptop with `identity(laptop)`, which is a first peer's or a watcher's."""
        asker = identity(laptop)
        owner = Owner(owner, person(owner, asker.key))
        return moving.request(self.match, asker, owner, self.seat(seat), *newcomer)

    def carry(self, seat, laptop, *guest):
        carrier = self.players[self.match.seat_peers[self.seat(seat)]]
        return self.commit(carrier.carry(self.match, self.request(seat, laptop, *guest)))

    def take(self, seat, laptop, *newcomer, **owner):
        asked = self.request(seat, laptop, *newcomer, **owner)
        movers = [self.players[peer] for peer in sorted(self.match.present)[: self.majority]]
        motions = [mover.support(self.match, asked) for mover in movers]
        return self.commit(movers[0].grant(self.match, asked, motions))

    def head(self, peer, index=-1):
        state = self.states[index]
        signer = self.signer(peer, state.index)
        return Head.make(signer, self.charter.game_id, peer, state.index, state.hash)

    def record(self, **changes):
        end = self.match.end
        signing = len(signers_at(self.states, self.match.index).laptops)
        heads = tuple(self.head(one.peer) for one in self.staying if one.peer < signing)
        seeds = (
            tuple(player.reveal(end) for player in self.staying if player.is_peer) if end else ()
        )
        return replace(Record(self.charter, tuple(self.commits), heads, seeds), **changes)


def table_where(goal, seats=3, rules=SMALL, version=NEWEST):
    """The first seeded game that comes to a point where `goal(table)`, stopped there."""
    tables = (Table(seats, rules, seed, version=version).until(goal) for seed in range(100))
    return next(table for table in tables if not table.match.end)


def with_every_entry():
    """A finished game of the newest version, with each kind of entry since version 2."""
    same = Same.make(lasting("Gus"), lasting("Augustus").key, lasting("Ada"))
    terms = {"after": (digest("test-game"),), "hints": False, "same": (same,)}
    seats = [["Ada", "Gus"], ["Tobin", "Gwen"], ["Cleo"]]
    table = Table(seats, replace(SMALL, chain=5), **terms).until(Step.MOVE)
    ada, tobin, cleo = table.players
    gus, gwen = table.seat("Gus"), table.seat("Gwen")
    table.resolve(MotionKind.CLOCK, 30).commit(ada.rest(table.match, gus))
    table.carry("Gus", 1, "Gus", Delegate.grant(lasting("Gus"), identity(1).key, None))
    table.commit(tobin.wake(table.match, gus))
    table.commit(tobin.remove_guest(table.match, Hold(gwen, "", STAND_IN)))
    table.commit(tobin.hand_seat(table.match, table.guest("Gwen", "Hana")))
    table.resolve(MotionKind.AWAY, 2).take("Cleo", WATCHERS[1], owner="Xena")
    table.until(lambda table: table.match.entry.author == table.n).commit(cleo.back(table.match))
    table.succeed("Ada").commit(tobin.resign(table.match, gwen))
    return table.depart(2).finish()


def judged(match, entry, trusted=False):
    """The offence that an entry would be, or None if it is valid."""
    try:
        match.after(entry, trusted=trusted)
    except Invalid as invalid:
        return invalid.code
    return None
