"""One game in which a peer lies at random in the fields of its messages, with its own valid key.

After every step no honest peer has crashed, or been accused, banned, voted away or named for a
break. And the game either ends, or the honest screens name the liar alone and a vote removes it.
"""

from collections import Counter
from contextlib import nullcontext, suppress
from itertools import count
from typing import get_args

from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.crypto.keys import seal
from aquarius_lan.fair.log import moving
from aquarius_lan.fair.log.agreement import STAND_IN, Owner
from aquarius_lan.fair.log.bodies import Hold, Resolution, Succession
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry, BadShares, Rival, TwoVotes
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.fair.log.statements import Complaint, Motion, MotionKind, Vote
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness.fair_table import SMALL
from harness.simulator.forgery import Forger, fields_in
from harness.simulator.invariants import parse, require
from harness.simulator.sim import Sim
from harness.simulator.storm import fast

LONG = RuleSet("long", SMALL.deck, chain=12)
KINDS = get_args(m.GameMessage)
PATIENCE = 8
"""Seconds without a move, after which the players read their screens."""
_SIZES = 4


def seeds_for(kind, laptops):
    """Those whose liar favours this kind of message, at a table of that size."""
    return count(_SIZES * KINDS.index(kind) + laptops - 2, _SIZES * len(KINDS))


def outlast(seed, real_crypto=False):
    """Play the seed's game. Returns a count of what happened, and of the lies by field."""
    with nullcontext() if real_crypto else fast():
        try:
            return LiarsGame(seed).play()
        except Exception as error:
            again = f"python -m scripts.storm --liar --first {seed} --games 1"
            error.add_note(f"Seed {seed}. To see it again: {again}" + " --real" * real_crypto)
            raise


class Liar:
    """An honest program behind a mouth that changes what it says, differently for each hearer.

    Many a lie convicts it and ends the game. So it keeps to a few fields in each game, and in half
    of them it is careful, and signs no lie. Some of what it should say, it keeps from some hearers.
    """

    def __init__(self, sim, laptop, counts, favourite):
        self._sim, self._rng, self._laptop, self._counts = sim, sim.rng, laptop, counts
        self.peer = peer = laptop.peer
        channel = peer.channel
        self._careful = sim.rng.random() < 0.5
        self._forger = Forger(
            sim.rng,
            None if self._careful else channel.identity,
            channel.game_id,
            channel.first_peer,
        )
        self._slighted = sim.rng.sample(sim.laptops, sim.rng.randint(0, len(sim.laptops)))
        self._withheld = sim.rng.sample(KINDS, sim.rng.choice([0, 2, 6]))
        self._kinds = [m.GameProgress] * sim.rng.randint(0, 1) + sim.rng.sample(KINDS, 3)
        self._kinds.append(favourite)
        self._favourite = favourite
        """Any of its fields will do, so that a run of seeds leaves none out."""
        self._rate = sim.rng.choice([0.1, 0.5, 1, 1])
        self._fields = {}
        self._heard = {}

    def start(self):
        self._sim.tamper = self._tamper
        self._speak_up()

    def _tamper(self, sender, receiver, data):
        message = None if data.startswith(GREETING) else parse(data)
        field = "progress" if isinstance(message, m.Heartbeat) else "body"
        body = getattr(message, field, None)
        if body is None or self._laptop not in (sender, receiver):
            return [data]
        self._heard[type(body)] = body
        if self._rng.random() < 0.1:
            self._forger.overhear(body)
        if receiver in self._slighted and not sender.honest and type(body) in self._withheld:
            if not isinstance(body, m.GameProgress):
                return []
            body = replace(body, heads=(), votes=())
            return [wire.encode(replace(message, **{field: body}))]
        if sender.honest or type(body) not in self._kinds:
            return [data]
        if self._rng.random() >= self._rate:
            return [data]
        return [wire.encode(replace(message, **{field: self._lie(body)}))]

    def _lie(self, body):
        rng = self._rng
        spots = [(path, field) for path, field, _ in fields_in(body)]
        fields = sorted({field for _, field in spots})
        for field in fields:
            self._fields.setdefault((type(body), field), rng.random() < 0.3)
        chosen = [field for field in fields if self._fields[type(body), field]]
        chosen = fields if type(body) is self._favourite else chosen
        if not chosen:
            return body
        field = rng.choice(chosen)
        self._counts["lies"] += 1
        self._counts[f"lie in {field}"] += 1
        return self._forger.forge(body, rng.choice([p for p, f in spots if f == field]), field)

    def _speak_up(self):
        """Say what its honest program would not have said just now."""
        if self._laptop.peer is not self.peer:
            return
        channel = self.peer.channel
        if body := self._make_up(self._rng.choice(self._kinds)):
            self._forger.overhear(body)
            for other in self._rng.sample(
                channel.others, self._rng.randint(1, len(channel.others))
            ):
                channel.send(other, body)
        self._sim.after(self._rng.uniform(0, 0.1), self._speak_up)

    def _make_up(self, kind):
        rng, peer = self._rng, self.peer
        channel, head, term = peer.channel, peer.head, peer.election.term
        me = channel.identity, channel.game_id, channel.first_peer
        seat = head.seats_of(channel.first_peer)[0]
        entry = rng.choice(
            [
                peer.player.back(head) or peer.player.step_away(head),
                peer.player.wake(head, seat) or peer.player.rest(head, seat),
                self._unwarranted(head, seat),
            ]
        )
        vote = entry and Vote.make(
            *me, rng.choice([term, channel.first_peer]), head.index + 1, entry.hash
        )
        if vote and self._careful:
            vote = replace(vote, signature=bytes(64))
        commits = peer.ledger.commits
        made = {
            m.Submit: lambda: m.Submit(entry),
            m.Propose: lambda: m.Propose(vote, entry),
            m.NewTerm: lambda: m.NewTerm((Complaint.make(*me, term),) * channel.majority),
            m.TermReport: lambda: m.TermReport(term, head.index, (vote.term, entry), vote),
            m.Fetch: lambda: m.Fetch(rng.randint(0, head.index)),
            m.Log: lambda: m.Log(tuple(commits[-2:])),
            m.SealedShares: self._false_shares,
            m.NudgeCall: lambda: m.NudgeCall(self._laptop.turn, seat),
            m.Reminder: lambda: m.Reminder(
                next((it.recall for it in channel.progress_of.values() if it.recall), bytes(32)),
                head.index,
                (Complaint.make(*me, term),),
                (vote,),
                peer.settling.own,
                (m.Propose(vote, entry),),
            ),
            m.Invitation: lambda: m.Invitation(seat),
            m.Acceptance: lambda: m.Acceptance(
                Succession.make(channel.identity, channel.game_id, Hold(0, "", STAND_IN))
            ),
            m.Bequest: lambda: m.Bequest(
                rng.choice(channel.others),
                seal(rng.choice(channel.roster.laptops).box_key, rng.randbytes(32), b""),
            ),
            m.Accuse: lambda: m.Accuse(self._accusation(rng.choice(commits))),
            m.GameProgress: lambda: replace(
                peer.progress(),
                complaints=(Complaint.make(*me, term),),
                motions=(
                    peer.player.motion(head, rng.choice(list(MotionKind)), channel.others[0]),
                    peer.player.motion(head, MotionKind.CLOCK, rng.choice([0, 1, 2, 3601])),
                ),
                breaks=(m.PauseState(m.BreakCall.make(*me, (1, 0)), over=False),),
                **self._covetous(head),
            ),
        }
        return (
            made[kind]() if entry and kind in made and rng.random() < 0.7 else self._heard.get(kind)
        )

    def _covetous(self, head):
        """It asks for any seat, and votes for that in the name of every peer."""
        channel, seat = self.peer.channel, self._rng.randrange(len(head.players))
        identity, game = channel.identity, channel.game_id
        request = moving.request(head, identity, Owner("Liar", None), seat)
        fields = MotionKind.TAKE, seat, request.subject(head.hash)
        grants = (Motion.make(identity, game, peer, *fields) for peer in range(channel.body.n))
        return {"asks": (m.SeatAsk(request, self._rng.randbytes(8)),), "grants": tuple(grants)}

    def _unwarranted(self, head, seat):
        """An entry that is not the liar's to make: it sets the clock alone, or removes itself."""
        if self._careful or self._rng.random() < 0.8:
            return None
        signer = self.peer.player
        motions = (signer.motion(head, MotionKind.CLOCK, 2),) * self.peer.channel.majority
        kind, body = self._rng.choice(
            [(Kind.CLOCK, Resolution(2, motions)), (Kind.REMOVE, Hold(seat, "", STAND_IN))]
        )
        self._counts[f"false {kind.name}"] += 1
        return signer.sign(head, kind, body)

    def _accusation(self, commit):
        choices = [
            BadEntry(commit.entry),
            TwoVotes(commit.votes[0], commit.votes[0]),
            Rival((commit,), tuple(self.peer.settling.heads.values())),
        ]
        if heard := self._opened(self._heard.get(m.SealedShares)):
            choices.append(BadShares(heard))
        return self._rng.choice(choices)

    def _false_shares(self):
        """The lie is inside the sealed parcel."""
        message = self._heard.get(m.SealedShares)
        if not (shares := self._opened(message)):
            return message
        box_key = self.peer.channel.body.members[self._rng.choice(self.peer.channel.others)].box_key
        sealed = seal(box_key, wire.encode(self._lie(shares)), b"")
        return m.SealedShares(replace(message.parcel, sealed=sealed))

    def _opened(self, message):
        data = message and self.peer.channel.identity.unseal(message.parcel.sealed)
        with suppress(wire.Malformed):
            return data and wire.decode(data, Shares)


class HeadKeeper(Liar):
    """Tells no lie, but keeps its heads from one hearer."""

    def start(self):
        self._slighted, self._withheld = self._sim.laptops[-1:], (m.Reached, m.GameProgress)
        self._kinds = ()
        self._sim.tamper = self._tamper


class LiarsGame:
    def __init__(self, seed, mouth=Liar):
        self._mouth = mouth
        self.sim = sim = Sim(seed)
        self.counts = Counter()
        self.laptops = sim.table(2 + seed % _SIZES, rules=sim.rng.choice([SMALL, LONG]))
        self.liar, *self.honest = self.laptops
        self.liar.honest = False
        self.favourite = KINDS[seed // _SIZES % len(KINDS)]
        for laptop in self.laptops:
            laptop.think = sim.rng.choice([0, 0.05, 0.2])

    def play(self):
        sim, rng = self.sim, self.sim.rng
        sim.until(lambda: all(one.peer and one.peer.head.begun for one in self.laptops))
        self.peers = [laptop.peer for laptop in self.honest]
        watch = sim.invariants.after_step
        sim.invariants.after_step = lambda laptop: (watch(laptop), self._check_step(laptop))
        delay = rng.choice([0, 0.3])
        sim.after(delay, self._mouth(sim, self.liar, self.counts, self.favourite).start)
        for _ in range(rng.choice([0, 1, 3])):
            sim.after(rng.uniform(0, 1.5), self._change_host)
        moved_at, turn = sim.now, 0
        while not all(laptop.published for laptop in self.honest):
            sim.run(0.25)
            require(sim.now < 600, f"the game does not end: {sim.describe()}")
            self._resume()
            if (now := max(laptop.turn for laptop in self.honest)) > turn:
                moved_at, turn = sim.now, now
            elif sim.now - moved_at > PATIENCE and any(peer.running for peer in self.peers):
                if not self._remove_liar():
                    return self.counts
                moved_at = sim.now
        self._check_verdicts()
        return self.counts

    def _change_host(self):
        for peer in self.peers:
            peer.election.watch_host(stuck=True)

    def _resume(self):
        with suppress(Refusal):
            self.sim.rng.choice(self.honest).command(commands.Resume())

    def _remove_liar(self):
        """False at a table of two, which has no majority without the liar."""
        sim, name = self.sim, self.liar.name

        def named():
            waits = [laptop.status().game.waiting for laptop in self.honest]
            return all(waiting.players == (name,) for waiting in waits)

        for _ in range(30):  # A change of host can give a screen other news for a moment.
            if not named():
                sim.run(0.1)
        require(named(), f"the game stands still, and the liar is not named: {sim.describe()}")
        if len(self.honest) == 1:
            self.counts["liars named at a table of two"] += 1
            return False
        require(not self.counts["liars voted out"], f"it is still in the way: {sim.describe()}")
        self.counts["liars voted out"] += 1
        for laptop in self.honest:
            with suppress(Refusal):
                laptop.command(commands.Skip(name))
        return True

    def _check_step(self, laptop):
        if not laptop.honest:
            return
        peer = laptop.peer
        honest = {one.channel.first_peer for one in self.peers}
        require(peer in self.peers, f"{laptop.name} was driven out of the game")
        require(honest <= peer.head.present, "an honest peer was voted away")
        require(peer.head.clock is None, "the liar alone set the clock")
        require(not any(one.removed for one in peer.head.holdings), "the liar dodged its loss")
        require(honest.isdisjoint(peer.absence.breaks.callers), "a break was forged")
        lost = [one for one in self.honest if one is not laptop and one.link not in laptop.links]
        require(not lost, f"{laptop.name} dropped an honest peer")

    def _check_verdicts(self):
        allowed = {Verdict.VERIFIED, Verdict.PARTIAL, Verdict.CHEAT}
        self.sim.run(2)
        # The liar can still convict itself, and each laptop then audits again a second later.
        if any(peer.accusations.evidence for peer in self.peers):
            self.sim.run(2)
        reports = [laptop.report for laptop in self.honest]
        verdicts = {report.verdict for report in reports}
        require(len(verdicts) == 1 and verdicts <= allowed, f"the verdicts are {verdicts}")
        blamed = {f.player for r in reports for f in r.findings if isinstance(f.code, Offence)}
        # A conviction stops the game, so honest laptops may then not have signed its end either.
        if verdicts == {Verdict.PARTIAL}:
            blamed.update(name for report in reports for name in report.missing)
        require(blamed <= {self.liar.name}, f"{blamed} were blamed")
        self.counts[f"games {verdicts.pop().name}"] += 1
        self.counts["moves"] += reports[0].checked.moves
        self.counts["elections"] += len(self.honest[0].seen(events.HostChanged))
