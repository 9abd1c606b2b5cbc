"""One game under random faults, which must end and verify once the faults stop."""

import itertools
import math
from collections import Counter
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from random import Random
from unittest.mock import patch

from aquarius_lan.engine.cards import ACTIONS
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.wire import digest
from aquarius_lan.league.results import Participant
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import messages
from aquarius_lan.net.protocol.links import mesh
from aquarius_lan.net.protocol.links.greeting import GREETING
from harness import results
from harness.simulator import guests, invariants
from harness.simulator.sim import Sim, Weather, version_1
from harness.toy_crypto import toy_crypto


@contextmanager
def fast():
    """The stand-in group, and each message parsed once however many receive it."""
    with toy_crypto(), patch.object(mesh, "parse", invariants.parse):
        yield


def survive(seed, real_crypto=False, faults=None):
    """Play the seed's game. Returns a count of what happened in it.

    `faults` names the only ones to draw from.
    """
    with (
        nullcontext() if real_crypto else fast(),
        version_1() if _is_version_1(seed) else nullcontext(),
    ):
        try:
            return Storm(seed, faults).play()
        except Exception as error:
            again = f"python -m scripts.storm --first {seed} --games 1"
            again += " --real" * real_crypto + "".join(f" --fault {one}" for one in faults or ())
            error.add_note(f"Seed {seed}. To see it again: {again}")
            raise


def _is_version_1(seed):
    return seed % 7 == 6


def _secret(name):
    return digest("test-person", name.encode())


def _body(data):
    return data[:1] != GREETING and getattr(invariants.parse(data), "body", None)


class Storm:
    def __init__(self, seed, faults=None):
        self._faults = [getattr(Storm, f"_{name}") for name in faults] if faults else self.FAULTS
        self.sim = sim = Sim(seed)
        self.rng = rng = sim.rng
        self.counts = Counter()
        self.calm = False
        self._pending = 0
        """How many faults have yet to begin or to end."""
        self._troubled_at = -math.inf
        size = 2 + seed % 4
        bots = rng.randint(0, 5 - size) if rng.random() < 0.2 else 0
        # The terms have a stream of their own, so that a new one changes no seed's faults.
        terms = Random(f"terms {seed}")
        self._sits_out = not _is_version_1(seed) and size + bots < 5 and terms.random() < 0.3
        bots += self._sits_out
        self._two_keys = terms.random() < 0.3
        self._members = terms.choice([0, 0, 2, size])
        """How many of the laptops have played a game together before."""
        self._last_night = terms.random() < 0.3
        proposals = {
            "hints": terms.random() < 0.7,
            "clock": terms.choice([None, None, 2, 60]),
            "first_to": terms.choice([None, None, 1, 3]),
        }
        room = 0 if _is_version_1(seed) else 5 - (size + bots - self._sits_out)
        self._guests = ["Gus", "Hal"][: min(room, Random(f"guests {seed}").choice([0, 1, 2]))]
        """They are the guests of the last laptop."""
        self.laptops = [
            sim.add(
                f"P{n}",
                bots * (n == 0),
                players=size + bots - self._sits_out + len(self._guests),
                keys={"earlier": bytes([n]) * 32, f"p{n}": _secret(f"P{n}")},
                rules=self._rules() if n == 0 else None,
                strict=n == 0 and rng.random() < 0.15,
                **(proposals if n == 0 else {}),
            )
            for n in range(size)
        ]
        for laptop in self.laptops:
            laptop.think = rng.choice([0, 0.05, 0.4])
            laptop.exchanges = laptop.serves = True
        self._inviter = self.laptops[-1]

    def play(self):
        sim, rng = self.sim, self.rng
        for laptop in self.laptops:
            self._start(laptop)
        guests.invite(self._inviter, *self._guests)
        self._guests_say_ready()
        self._type(commands.SitOut(), self.laptops[: self._sits_out])
        self._type(commands.Claim(None, "Earlier"), self.laptops[1:] if self._two_keys else ())
        # Faults are set off by progress, so that they hit every phase from the lobby to the reveal.
        for _ in range(rng.randint(1, 5)):
            self._await_moment()
            for _ in range(rng.choice([1, 1, 2, 3])):
                fault = rng.choice(self._faults)
                self.counts[fault.__name__.strip("_")] += 1
                fault(self, rng.choice([0.1, 0.5, 1.5, 2.5, 4]) * rng.uniform(0.5, 1.5))
                sim.run(rng.choice([0, 0.004, 0.02, 0.3, 1.6]) * rng.random())
        sim.run(rng.uniform(0, 2))
        self._calm_down()
        for _ in range(600):
            if all(
                one.report and one.report.verdict is Verdict.VERIFIED for one in self._players()
            ):
                break
            self._type(commands.Resume(), self.laptops)
            self._recall_seats()
            sim.run(0.2)
        self._check_end()
        return self.counts

    def _guests_say_ready(self):
        inviter = self._inviter
        if not self._guests or inviter.turn or inviter.published or inviter.parted:
            return
        lobby = inviter.node and inviter.status().lobby
        if lobby and len(lobby.players) >= inviter.options.players:
            ids = tuple(one.id for one in lobby.own_seats if one.guest)
            self._type(commands.Ready(ids=ids), [inviter])
        self.sim.after(0.05, self._guests_say_ready)

    def _players(self):
        """Those who must get the verdict: no leaver, and no watcher that is nobody's heir."""
        known = set().union(*(laptop.peer.player_keys for laptop in self.laptops if laptop.peer))
        return [
            laptop
            for laptop in self.laptops
            if not laptop.parted
            and (laptop.options.seats or not laptop.node or laptop.node.identity.key in known)
        ]

    def _rules(self):
        rng = self.rng
        rules = rng.choice(list(RULE_SETS.values()))
        if rng.random() < 0.05:
            return rules
        # Short games with many actions hold more of what can go wrong, for their time.
        actions = [card for card in rules.deck if card in ACTIONS]
        elements = [card for card in rules.deck if card not in ACTIONS]
        deck = rng.sample(elements, 22) + rng.sample(actions, min(len(actions), 5))
        return replace(rules, deck=tuple(deck), chain=rng.choice([3, 3, 4, 4, 5, 7]))

    def _await_moment(self):
        def index():
            return max((one.peer.head.index for one in self.laptops if one.peer), default=0)

        def ended():
            return any(one.peer and one.peer.head.end for one in self.laptops)

        goal = index() + self.rng.choice([0, 1, 2, 5, 9, 4 * len(self.laptops) + 2, 25, 1000])
        deadline = self.sim.now + 3
        while index() < goal and not ended() and self.sim.now < deadline:
            self.sim.run(0.004)
        self.sim.run(self.rng.uniform(0, 0.01))
        self.counts["faults at the reveal"] += ended()

    def _victim(self):
        """Most often the host."""
        playing = [laptop for laptop in self.laptops if laptop.peer]
        hosts = [one for one in playing if one.peer.ordering.hosting]
        return self.rng.choice(hosts if hosts and self.rng.random() < 0.6 else self.laptops)

    def _later(self, seconds, action, *arguments):
        def due():
            self._pending -= 1
            self._troubled_at = self.sim.now
            if not self.calm:
                action(*arguments)

        self._pending += 1
        self.sim.after(seconds, due)

    def _start(self, laptop):
        """A member starts with the earlier game, as it would read it from its disk."""
        members = self.laptops[: self._members]
        laptop.start()
        if laptop in members:
            keys = {one.name: Identity(_secret(one.name)).key for one in members}
            game = results.result(
                0, [Participant(k.hex(), name, False) for name, k in keys.items()]
            )
            laptop.node.scorebook.add([game], old=[game.game] * self._last_night)

    def _restart(self, laptop):
        if laptop.node is None and (laptop.files or not laptop.parted):
            self._start(laptop)

    def _stop(self, laptop, seconds):
        # One that has its verdict has no game to come back to.
        if laptop.node is not None and not laptop.published:
            laptop.kill(silently=self.rng.random() < 0.5)
            self._later(seconds, self._restart, laptop)

    def _type(self, command, laptops):
        for laptop in laptops:
            if laptop.node is not None and not laptop.frozen:
                with suppress(Refusal):
                    laptop.command(command)

    def _crash(self, seconds):
        self._stop(self._victim(), seconds)

    def _crash_in_a_write(self, seconds):
        laptop = self._victim()
        if laptop.node is not None and not (laptop.peer and not laptop.peer.running):
            laptop.dying = lambda: self._later(seconds / 4, self._restart, laptop)

    def _blackout(self, seconds):
        for laptop in self.laptops:
            self._stop(laptop, seconds * self.rng.random())

    def _freeze(self, seconds):
        laptop = self._victim()
        laptop.freeze()
        self._later(seconds, laptop.thaw)

    def _block(self, pairs, seconds):
        self.sim.blocked |= pairs
        self._later(seconds, lambda: self.sim.blocked.difference_update(pairs))

    def _partition(self, seconds):
        side = {self._victim(), *self.rng.sample(self.laptops, len(self.laptops) // 3)}
        self._cut_off(side, seconds)

    def _cut_off(self, side, seconds):
        pairs = {(a, b) for a in self.laptops for b in self.laptops if (a in side) != (b in side)}
        self._block(pairs, seconds)

    def _one_way(self, seconds):
        victim, deaf = self._victim(), self.rng.random() < 0.5
        others = self.rng.sample(self.laptops, self.rng.randint(1, len(self.laptops)))
        self._block({(one, victim) if deaf else (victim, one) for one in others}, seconds)

    def _dropped_link(self, seconds):
        self.sim.unlink(self._victim(), self.rng.choice(self.laptops))

    def _bad_weather(self, seconds):
        choice = self.rng.choice
        self.sim.weather = Weather(
            choice([0, 0.1, 0.3, 0.5]), choice([0, 0.3]), choice([0, 0.1, 2.5])
        )
        self._later(2 * seconds, setattr, self.sim, "weather", Weather())

    def _poor_wifi(self, seconds):
        delay, loss = self.rng.choice([0.05, 0.15, 0.5]), self.rng.choice([0.02, 0.15])
        self.sim.weather = Weather(delay=delay, packet_loss=loss, datagrams=self.rng.random() < 0.7)
        self._later(4 * seconds, setattr, self.sim, "weather", Weather())
        self.sim.run(seconds)

    def _churn(self, seconds):
        """Election upon election while votes are in flight, with movers that change their minds."""
        rng, slow = self.rng, {}

        def shake():
            victim, roll = self._victim(), rng.random()
            if roll < 0.4:
                for other in self.laptops:
                    self.sim.unlink(victim, other)
            elif roll < 0.8:
                self._stop(rng.choice([victim, *self.laptops]), 0.01)
            for link in itertools.permutations(self.laptops, 2):
                slow[link] = rng.choice([0, 0, 0, 0.05, 0.3])

        self.sim.lag = slow
        for _ in range(12):
            self._later(rng.uniform(0, 1.5), shake)
        self._later(1.6, slow.clear)
        self.sim.run(1)

    def _ambush(self, seconds):
        """The next entry reaches a bare majority, and then all but one of those are cut off."""
        sim, host = self.sim, self._victim()
        others = [laptop for laptop in self.laptops if laptop is not host]
        witness, *others = self.rng.sample(others, len(others))
        side = {host, *others[: len(self.laptops) // 2 - 1]}

        def spring():
            sim.tamper = None
            self._cut_off(side, seconds + 2.5)
            # So that the next host has another entry to prefer.
            for laptop in (one for one in self.laptops if one not in side):
                self._later(0.05, self._rest, laptop, seconds + 2.5)

        def tamper(sender, receiver, data):
            body = _body(data)
            if isinstance(body, messages.Propose) and receiver is witness:
                self._later(0.001, spring)
            hidden = isinstance(body, messages.Submit | messages.Propose)
            return [] if hidden and receiver not in (*side, witness) else [data]

        self._tamper_for(0.5, tamper)

    def _lost_proposal(self, seconds):
        """The host crashes with its proposal on the way, and is back before anyone misses it."""

        def tamper(sender, receiver, data):
            if not isinstance(_body(data), messages.Propose):
                return [data]
            self._later(0.0001, spring, sender)
            return []

        def spring(host):
            if self.sim.tamper is tamper:
                self.sim.tamper = None
                self._restart_unseen(host)
                for laptop in self.laptops:
                    self._later(0.05, self._rest, laptop, seconds)

        self._tamper_for(0.5, tamper)

    def _stale_proposal(self, seconds):
        """A proposal is held up for a whole term, and reaches a laptop that has just restarted."""
        held, deaf = {}, []

        def tamper(sender, receiver, data):
            body = _body(data)
            if isinstance(body, messages.Propose):
                held.setdefault(sender, data)
                return []
            if isinstance(body, messages.TermReport) and held and sender not in (*held, *deaf):
                deaf.append(sender)
                self._later(0.0001, self._restart_unseen, sender)
            if receiver in deaf and data[:1] != GREETING:
                return [held[sender]] if sender in held else []
            return [data]

        self._tamper_for(2.5, tamper)

    def _tamper_for(self, seconds, tamper):
        self.sim.tamper = tamper
        self.sim.run(seconds)
        self.sim.tamper = None

    def _restart_unseen(self, laptop):
        if laptop.node is not None and not laptop.published:
            laptop.kill(silently=True)
            self._restart(laptop)

    def _quit(self, seconds):
        laptop = self._victim()
        if laptop.peer and laptop.peer.running and not laptop.peer.head.end:
            self._type(commands.Quit(), [laptop])
            self._later(seconds + 1.1, self._restart, laptop)

    def _restored_backup(self, seconds):
        """A laptop starts again from older files, and its owner types something at once.

        It can only learn what somebody in reach has kept, so the table is whole meanwhile.
        """
        sim, rng, laptop = self.sim, self.rng, self._victim()
        backup, peer = dict(laptop.files), laptop.peer
        if peer is None or not backup:
            return
        holders = set(peer.channel.signers)
        goal, deadline = peer.head.index + rng.choice([0, 1, 1, 2, 6]), sim.now + seconds
        while peer.head.index < goal and sim.now < deadline:
            sim.run(0.002)
        if rng.random() < 0.3:
            rng.choice([self._churn, self._partition, self._crash, self._ambush])(seconds)
        if not self._await_whole_table() or not (peer := laptop.peer):
            return
        # A seed that it has inherited since would be lost for good.
        if laptop.files.keys() != backup.keys() or holders != set(peer.channel.signers):
            return
        if laptop.parted or not peer.running or not peer.channel.others:
            return
        laptop.kill(silently=rng.random() < 0.5)
        laptop.files = backup
        sim.invariants.restored(laptop)
        self.counts["backups restored"] += 1
        laptop.start()
        sim.run(rng.choice([0, 0.004, 0.3]))
        wishes = commands.Quit(), commands.Leave(), commands.Skip(laptop.name), commands.Pause()
        self._type(rng.choice(wishes), [laptop])
        for _ in range(150):
            if laptop.peer and not laptop.peer.channel.recalling:
                break
            self._restart(laptop)
            sim.run(0.02)
        self._later(1.2, self._restart, laptop)

    def _await_whole_table(self):
        """Whether all laptops have come to hear each other, and no fault is left to strike."""
        sim, deadline = self.sim, self.sim.now + 10
        for laptop in self.laptops:  # Or most games would be over by then.
            laptop.think = max(laptop.think, 0.8)
        while sim.now < deadline:
            fit = all(
                one.node
                and not (one.frozen or one.dying or (one.peer and one.peer.authoring.quitting))
                for one in self.laptops
                if not one.parted
            )
            if not fit or self._pending:
                self._troubled_at = sim.now
            elif sim.now - self._troubled_at > 3:
                return True
            sim.run(0.05)
        return False

    def _skip(self, seconds):
        self._stop(self._victim(), seconds + 2.5)
        self._later(2.3, self._type, commands.Skip(), self.laptops)

    def _pause(self, seconds):
        self._type(commands.Pause(), [self._victim()])
        self._later(seconds / 4, self._type, commands.Resume(), self.laptops)

    def _clock_vote(self, seconds):
        """Some vote for one clock and some for another, while a move by the clock is on its way."""
        rng = self.rng
        choices = rng.sample([None, 2, 30, 3600], 2)
        for laptop in self.laptops:
            self._type(commands.VoteClock(rng.choice([*choices, choices[0]])), [laptop])
            game = laptop.node and laptop.status().game
            if game and game.to_play is not None:
                move = rng.choice(game.views[game.to_play].legal_moves())
                self._type(commands.Play(game.to_play, move, by_clock=True), [laptop])
        self._disturb_handover(seconds)

    def _removed_guest(self, seconds):
        """A guest takes a seat over, and is sent away again."""
        laptop = self.rng.choice(self.laptops)
        for seat in self._own_seats(laptop)[:1]:
            self._type(commands.HandSeat(seat, f"Guest {self.rng.randrange(1000)}"), [laptop])
            self.sim.run(0.05)
            self._type(commands.HandSeat(seat, removed=True), [laptop])
            self._disturb_handover(seconds)

    def _own_seats(self, laptop):
        peer = laptop.peer
        return (
            [seat for at in peer.channel.authors for seat in peer.head.seats_of(at)] if peer else []
        )

    def _rest(self, laptop, seconds):
        for seat in self._own_seats(laptop)[:1]:
            self._type(commands.Attend(seat, here=False), [laptop])
            self._later(seconds, self._type, commands.Attend(seat, here=True), [laptop])

    def _one_seat(self, seconds):
        """It rests, resigns, changes hands or is voted out, while its laptop plays on."""
        rng, laptop = self.rng, self.rng.choice(self.laptops)
        if not (seats := self._own_seats(laptop)):
            return
        seat, roll = rng.choice(seats), rng.random()
        if roll < 0.3:
            self._rest(laptop, seconds)
        elif roll < 0.4:
            self._type(commands.Resign(seat), [laptop])
        elif roll < 0.7 or len(seats) == 1:
            guest = rng.choice([None, f"Guest {rng.randrange(1000)}"])
            self._type(commands.HandSeat(seat, guest), [laptop])
        else:
            self._type(commands.Skip(laptop.peer.head.players[seat]), self.laptops)

    def _recall_seats(self):
        for laptop in self.laptops:
            if (peer := laptop.peer) and peer.head.begun:
                presence = peer.head.presence
                for seat in {*presence.resting, *presence.benched}.union(
                    *map(peer.head.seats_of, presence.expelled)
                ):
                    self._type(commands.Admit(peer.head.players[seat]), [laptop])

    def _leave(self, seconds):
        self._type(commands.Leave(), [self._victim()])
        self._disturb_handover(seconds)

    def _leave_with_guests(self, seconds):
        for _ in range(100 * bool(self._guests)):
            if not any(one.turn for one in self.laptops):
                self.sim.run(0.02)
        inviters = [one for one in self.laptops if one.turn and guests.guests_of(one)]
        self._type(commands.Leave(guests=True), [one for one in inviters if one.peer.running][:1])
        self._disturb_handover(seconds)

    def _leave_to_a_watcher(self, seconds):
        watcher = self.sim.watcher(f"W{len(self.laptops)}")
        for _ in range(20):
            if not watcher.turn:
                self.sim.run(0.02)
        self._type(commands.Leave(watcher.name), [self._victim()])
        self.laptops.append(watcher)
        self._disturb_handover(seconds)

    def _taken_seat(self, seconds):
        """A laptop dies, and its person asks for the seat on a new laptop or as another's guest."""
        sim, rng, victim = self.sim, self.rng, self.rng.choice(self.laptops)
        if not (seats := self._own_seats(victim)):
            return
        holding = victim.peer.head.holders[rng.choice(seats)]
        name, guest = holding.name or "Newcomer", None
        self._stop(victim, seconds + rng.choice([2.6, 3.5, 6]))
        if rng.random() < 0.6:
            asker = sim.watcher(f"W{len(self.laptops)}")
            asker.open_shelf()
            self.laptops.append(asker)
            self._type(commands.RenameWatcher(name), [asker] * rng.randrange(2))
        else:
            asker, guest = rng.choice(self.laptops), f"guest {rng.randrange(1000)}"
            self._type(commands.AddSeat(Seat(name), guest, rng.randbytes(32), guest=True), [asker])
        sim.run(2.5)
        self._type(commands.TakeSeat(holding.player, guest), [asker])
        sim.run(0.05)
        self._type(commands.GiveSeat(holding.name or holding.player), self.laptops)
        self._disturb_handover(seconds)
        if rng.random() < 0.4:  # And the first laptop wants it back.
            self._later(6 + seconds, self._type, commands.TakeSeat(holding.player), [victim])
            self._later(6.1 + seconds, self._type, commands.GiveSeat(name), self.laptops)

    def _disturb_handover(self, seconds):
        """A handover takes a few trips, and most other faults would come after it."""
        self.sim.run(self.rng.uniform(0, 0.03))
        faults = [self._crash, self._crash_in_a_write, self._partition, self._churn, self._ambush]
        self.rng.choice([*faults, lambda _: None])(seconds)

    FAULTS = (
        *(_crash, _crash_in_a_write, _crash_in_a_write, _blackout, _freeze, _partition, _one_way),
        *(_dropped_link, _dropped_link, _bad_weather, _bad_weather, _quit, _skip, _pause),
        *(_churn, _churn, _ambush, _ambush, _poor_wifi, _lost_proposal, _stale_proposal),
        *(_one_seat, _one_seat, _leave, _leave, _leave_to_a_watcher, _leave_to_a_watcher),
        *(_restored_backup, _restored_backup, _clock_vote, _removed_guest, _taken_seat),
        *(_leave_with_guests, _leave_with_guests),
    )

    def _calm_down(self):
        self.calm = True
        self.sim.heal()
        self.sim.lag = {}
        self.sim.weather = Weather()
        for laptop in self.laptops:
            laptop.dying = None
            laptop.thaw()
        for delay in 0, 1.2, 6.2:  # One that is quitting takes a while to go.
            for laptop in self.laptops:
                self.sim.after(delay, self._restart, laptop)

    def _check_end(self):
        reports = [laptop.report for laptop in self._players()]
        verified = all(report and report.verdict is Verdict.VERIFIED for report in reports)
        invariants.require(verified, f"the game did not end and verify: {self.sim.describe()}")
        outcomes = {(report.game, report.winners, report.checked.moves) for report in reports}
        invariants.require(len(outcomes) == 1, f"the laptops disagree: {outcomes}")
        if agreement := reports[0].agreement:
            self._check_agreement(reports[0], agreement)
        self._check_guests(reports[0])
        self.counts["moves"] += reports[0].checked.moves
        self.counts["laptops that left"] += sum(laptop.parted for laptop in self.laptops)
        self.counts["changes of hands"] += max(
            len(one.seen(events.SeatChanged)) for one in self.laptops
        )
        self.counts["elections"] += max(len(one.seen(events.HostChanged)) for one in self.laptops)
        self.counts["moves taken back"] += sum(
            len(one.seen(NoticeCode.MOVE_WITHDRAWN)) for one in self.laptops
        )
        self.counts["absences"] += max(len(one.seen(events.WentAway)) for one in self.laptops)

    def _check_guests(self, report):
        """No guest is on two laptops, and none was lost by the laptop that took their seat."""
        self.sim.run(1)
        running = [one for one in self.laptops if one.node and not one.parted]
        for name in self._guests:
            hosts = [one.name for one in running if name in guests.guests_of(one)]
            # A guest has no seat if their laptop died before it could save them.
            last = next((one for one in reversed(report.holdings) if one.player == name), None)
            carried = last is not None and last.name == name and last.moved
            invariants.require(len(hosts) <= 1, f"{name} is a guest of {hosts}")
            if carried and last.laptop in (one.name for one in running):
                invariants.require(hosts, f"{last.laptop} has lost {name}")
            self.counts["guests carried"] += carried

    def _check_agreement(self, report, agreement):
        owners = sorted(owner.name for owner in agreement.owners)
        started = [laptop.name for laptop in self.laptops if laptop.options.seats]
        invariants.require(owners == started, f"the laptops are named {owners}")
        self.counts["owners who sat out"] += "P0" not in report.players
        self.counts["seats moved"] += sum(holding.moved for holding in report.holdings)
        self.counts["guests removed"] += sum(holding.removed for holding in report.holdings)
        self.counts["clocks changed"] += max(
            len(laptop.seen(NoticeCode.CLOCK_CHANGED)) for laptop in self.laptops
        )
        earlier = (results.game_id(0),) if agreement.group == results.GROUP else ()
        named = agreement.after, agreement.earlier
        expected = ((), earlier) if self._last_night else (earlier, ())
        invariants.require(named in (expected, ((), earlier)), f"the charter leads back to {named}")
        self.counts["nights that went on"] += bool(agreement.after)
        self.counts["new nights of a group"] += bool(agreement.earlier)
        self.counts["keys joined"] += len(agreement.same)
        self.counts["games without hints"] += not agreement.hints
