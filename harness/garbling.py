"""Records of games in which every player lies, and signs the lie.

A changed byte is stopped by a checksum or a signature. But whoever makes up a whole table holds all
of its keys, and can sign anything. So a seeded game is played here with changed fields in its
charter, its entries, its closing statements or its evidence, and each is signed and voted for anew.
"""

import random
from contextlib import suppress
from dataclasses import replace as changed

import msgspec
from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair.codes import Invalid, Stale
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.agreement import STAND_IN
from aquarius_lan.fair.log.bodies import Hold
from aquarius_lan.fair.log.charter import Charter, Seat, sign_draft
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, BadShares, Rival, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.log.versions import VERSIONS
from aquarius_lan.fair.wire import Malformed, decode, encode
from harness.fair_table import NEWEST, SMALL, WATCHERS, Table, draft, identity
from harness.simulator.forgery import Forger, fields_in

_ACTIONS = ("zap", "move", "trade-hands", "trade-goals", "shuffle-hands", "shuffle-goals")
_RULES = (
    SMALL,
    RuleSet("tiny", ("E",) * 16, chain=3),
    RuleSet("long", (*"EAFWS" * 4, "*", "*", *_ACTIONS), True, chain=9, move_bonus=True),
)
_SEATS = (2, 3, 4, [["Ada", "Gwen"]], [["Ada", Seat("Robot", 3.0, bot=True)], ["Cleo"]])
_ODD = (
    None,
    True,
    -1,
    0,
    1,
    7,
    2**63,
    0.5,
    float("nan"),
    float("inf"),
    "",
    "*",
    "Ada",
    "\x1b",
    b"",
)
_ODD_PAIRS = ((), (0,), (0, 0), (2**40, -(2**40)), (0.5, 1), ("E", ()), {"do": "pass"})
_LONGEST = 150


def _tuples(value):
    if isinstance(value, dict):
        return {key: _tuples(part) for key, part in value.items()}
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


class FreeForger(Forger):
    """It also changes the maps that moves and rules are written as, and the type of any value."""

    def lie(self, value):
        self.overhear(value)
        fields = {}
        for path, field, _ in fields_in(value):
            fields.setdefault((field, path[-1] if len(path) < 3 else 0), []).append((path, field))
        if not fields:
            return self._other(value, None)
        # By field first, or nearly every lie would be about one of a shuffle's many numbers.
        return self.forge(value, *self._rng.choice(self._rng.choice(list(fields.values()))))

    def _other(self, value, field):
        rng = self._rng
        if isinstance(value, dict) and value:
            key = rng.choice(list(value))
            if rng.random() < 0.1:
                return {other: part for other, part in value.items() if other != key}
            return value | {key: self.lie((value[key],))[0]}
        if isinstance(value, float) or rng.random() < 0.1:
            return rng.choice(_ODD + _ODD_PAIRS)
        return super()._other(value, field)


class Garbler(Table):
    """A table that votes for any entry, and plays on as if the entry's proofs held."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.liar = FreeForger(rng)
        self.evidence = []
        self.proved = True
        """Whether an honest peer would have accepted every entry so far."""
        version = rng.choice([NEWEST, *VERSIONS.values()])
        terms = {"clock": rng.choice([None, 5]), "first_to": rng.choice([None, 1])}
        terms = terms if version.rounds else {}
        super().__init__(rng.choice(_SEATS), rng.choice(_RULES), seed, version=version, **terms)

    def draft(self, *arguments, **terms):
        """With a lie, if the players would still sign it."""
        body = draft(*arguments, **terms)
        with suppress(Malformed, Refusal):
            if self.rng.random() < 0.3:
                other = decode(encode(self._lie_in(encode(body))), type(body))
                other.check()
                if [(m.key, m.box_key) for m in other.members] == [
                    (m.key, m.box_key) for m in body.members
                ]:
                    return other
        return body

    def accuse(self, evidence):
        self.evidence.append(evidence)

    def play(self):
        """The file of a game that has been played as far as it could be."""
        rng = self.rng
        kind, chance = rng.choice(list(Kind)), rng.choice([0, 0.02, 0.1])
        kind = rng.choice([kind, Kind.MIX, Kind.PLAY])
        length = rng.choice([_LONGEST, _LONGEST, rng.randrange(30)])
        while not self.match.end and len(self.commits) < length:
            if not (entry := self._some_entry()):
                break
            if rng.random() < (0.3 if entry.kind is kind else chance):
                lie = self._garble(entry)
                if rng.random() < 0.3:
                    self.evidence.append(BadEntry(lie))
                elif self._enter(lie):
                    continue
                elif rng.random() < 0.3:
                    self.commits.append(self.certify(lie))
                    return self._file()
            if not self._enter(entry):
                break
        if self.match.allows(MotionKind.ABANDON, 0) and rng.random() < 0.8:
            self._enter(self.actor.enact(self.match, self.motions(MotionKind.ABANDON)))
        return self._file()

    def _some_entry(self):
        rng, match = self.rng, self.match
        if match.begun and (match.need.step is Step.RETURN or rng.random() < 0.15):
            for _ in range(20):
                with suppress(Refusal, Invalid):
                    if entry := self._aside(rng.choice(self.staying)):
                        return entry
        if match.need.step is Step.RETURN:
            return None
        if match.need.step is Step.MOVE and rng.random() < 0.01:
            body = ({"do": "pass"}, None, *[False] * match.version.timed_moves)
            return self.actor.sign(match, Kind.PLAY, body)
        return self._honestly(self.next_entry)

    def _aside(self, player):
        """An entry about who is there, or who holds a seat."""
        rng, match = self.rng, self.match
        seat = rng.randrange(len(match.players))
        name, guest = match.players[seat], f"Guest {match.index}"
        makers = [lambda: player.step_away(match), lambda: player.back(match)]
        motions = [kind for kind in MotionKind if kind is not MotionKind.ABANDON]
        if motions := [kind for kind in motions if match.allows(kind, seat)]:
            motion, voters = rng.choice(motions), sorted(match.present)
            makers += [lambda: player.enact(match, self.motions(motion, seat, voters))] * 3
        if match.charter.body.agreement:
            makers += [
                lambda: player.resign(match, seat),
                lambda: player.depart(match),
                lambda: player.hand_seat(match, self.guest(name, guest)),
                lambda: player.hand_peer(match, self.offer(name, guest, rng.choice(WATCHERS))),
            ]
        if match.version is NEWEST:
            asked = self.request(name, rng.choice([*range(self.n), *WATCHERS]), owner=guest)
            movers = [self.players[peer] for peer in match.present]
            makers += [
                lambda: player.remove_guest(match, Hold(seat, "", STAND_IN)),
                lambda: player.carry(match, asked),
                lambda: player.grant(match, asked, [one.support(match, asked) for one in movers]),
            ]
        return rng.choice(makers)()

    def _honestly(self, action):
        """The players' own code must cope with every log that an honest peer would accept."""
        try:
            return action()
        except (Invalid, Refusal):
            return None
        except Exception:
            if self.proved:
                raise
            return None

    def _enter(self, entry):
        state = None
        if self.proved:
            with suppress(Invalid, Stale):
                state = self.match.after(entry)
        if state is None:
            with suppress(Exception):  # No peer takes a stranger's entry on trust.
                state = self.match.after(entry, trusted=True)
            if state is None:
                return False
            self.proved = False
        self.states.append(state)
        self.commits.append(self.certify(entry))
        self._honestly(self.share)
        return True

    def _lie_in(self, data):
        return self.liar.lie(_tuples(msgspec.msgpack.decode(data)))

    def _garble(self, entry):
        rng, author, kind = self.rng, entry.author, entry.kind
        body = msgspec.Raw(entry.body)
        if kind is Kind.ROUND and rng.random() < 0.8:
            body = list(decode(entry.body, tuple[Entry, ...]))
            at = rng.randrange(len(body))
            body[at] = self._garble(body[at])
        elif rng.random() < 0.85:
            body = self._lie_in(entry.body)
        elif rng.random() < 0.5:
            author = rng.randrange(self.n)
        else:
            kind = rng.choice(list(Kind))
        signer = self.signer(author, len(self.states))
        return Entry.make(signer, self.charter.game_id, entry.previous, author, kind, body)

    def _restate(self, statement):
        signer = self.signer(statement.peer, getattr(statement, "index", len(self.states)))
        liar = FreeForger(self.rng, signer, self.charter.game_id, statement.peer)
        liar.overhear((self.head(0, 0), self.head(0, len(self.states) // 2)))
        return liar.lie(statement)

    def _accusation(self):
        rng = self.rng
        commit, peer = rng.choice(self.commits), rng.randrange(self.n)
        state = rng.choice(self.states)
        other = self.certify(self._garble(commit.entry))
        votes = [self.vote(j, other.entry, rng.randrange(2), commit.index) for j in range(self.n)]
        rival = replace(other, index=commit.index, votes=tuple(votes))
        head = self.head(peer, state.index)
        choices = [
            BadEntry(other.entry),
            TwoVotes(commit.votes[0], self._restate(commit.votes[0])),
            Rival((rival,), (head, self._restate(head))),
            Rival((), (head, self._restate(head))),
        ]
        signer, slot = self.signer(peer, state.index + 1), rng.randrange(40)
        share = self._honestly(lambda: state.game and self.players[peer]._share(state, slot % 16))
        shares = ((slot, share),) if share else ()
        sent = Shares.make(signer, peer, rng.randrange(self.n), state, shares)
        return rng.choice([*choices, BadShares(sent), BadShares(self._restate(sent))])

    def _file(self):
        rng = self.rng
        whole = self.record(evidence=tuple(self.evidence[: rng.randrange(3)]))
        for field in ("heads", "seeds"):
            if (items := list(getattr(whole, field))) and rng.random() < 0.2:
                one = items.pop(rng.randrange(len(items)))
                items += rng.choice([[], [self._restate(one)], [one, self._restate(one)]])
                whole = changed(whole, **{field: tuple(items)})
        if self.commits and rng.random() < 0.2:
            whole = changed(whole, evidence=(*whole.evidence, self._accusation()))
        if rng.random() < 0.05:
            with suppress(Malformed):
                data = encode(self._lie_in(self.charter.data))
                signatures = tuple(sign_draft(identity(peer), data) for peer in range(self.n))
                whole = record.Record(Charter(data, signatures))
        return record.write(whole)
