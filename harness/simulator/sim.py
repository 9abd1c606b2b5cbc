"""Simulated laptops, and the network between them."""

import heapq
import itertools
import math
import random
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from unittest.mock import patch

from aquarius_lan.fair import wire
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import CharterBody, Seat, game_id
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.commands import Play
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.settings import (
    PROPOSED,
)
from aquarius_lan.net.protocol import effects, limits
from aquarius_lan.net.protocol.lobby import draft
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.net.protocol.saved import Saved, Secrets, resumes
from aquarius_lan.net.protocol.schedule import TICK_SECONDS, Schedule
from aquarius_lan.runtime.transport.datagrams import COPIES, PIECE_BYTES
from harness.simulator.invariants import Invariants
from harness.simulator.opened import Opened
from harness.simulator.shelf import Shelf

TICK = TICK_SECONDS
STEP = 0.001
"""From an input until the laptop has acted on it."""
PACKET_BYTES = 1400


def version_1():
    """Lobbies draft games of version 1, like those that the first release left unfinished."""

    def old_draft(seating, body, *_, make=draft.Draft):
        data = wire.encode(CharterBody(1, body.table, body.rules, body.nonce, body.members))
        return make(seating, body, data, game_id(data))

    return patch.object(draft, "Draft", old_draft)


@dataclass
class Weather:
    loss: float = 0.0
    duplication: float = 0.0
    jitter: float = 0.0
    """Above zero, messages also overtake each other."""
    delay: float = 0.002
    """One way."""
    packet_loss: float = 0.0
    """Under TCP, which keeps the order and sends again after ever longer waits."""
    datagrams: bool = True
    """Whether the copies of urgent messages get through, with the same `packet_loss`."""

    def tcp_delay(self, size, chance):
        """How long the message holds up its link, beside the link's own delay."""
        packets, held = 1 + size // PACKET_BYTES, 0.0
        for _ in range(packets):
            timeout = 2 * self.delay + 0.2
            while chance() < self.packet_loss and timeout < 30:
                held, timeout = held + timeout / min(packets, 2), 2 * timeout
        return held + (packets - 1) * self.delay

    def copy_delay(self, size, chance):
        """How long the datagrams of an urgent message need, beside the link's own delay."""
        if not self.datagrams or size > limits.COPIED_BYTES:
            return math.inf
        return max(
            next((sent for sent in COPIES if chance() >= self.packet_loss), math.inf)
            for _ in range(0, size, PIECE_BYTES)
        )


def _with(options, changes):
    """Change options by keyword. A setting's name proposes its value, as its flag would."""
    settings = {one.name for one in PROPOSED}
    asked = {**options.proposals, **{name: changes[name] for name in settings & changes.keys()}}
    rest = {name: value for name, value in changes.items() if name not in settings}
    return replace(
        options, **rest, proposals={name: it for name, it in asked.items() if it is not None}
    )


class Laptop:
    """One program with its disk. `strategy(view)` plays its seats; None leaves that to the test."""

    def __init__(self, sim, options):
        self.sim, self.options, self.name = sim, options, options.name
        self.address = Address.of("10.0.0.1", 1 + len(sim.laptops))
        self.node = None
        self.honest = True
        self.serves = False
        """Whether it can serve browsers, and so take another laptop's guests."""
        self._door = None
        self.strategy = lambda view: sim.rng.choice(view.legal_moves())
        self.think = 0.0
        self.events = []
        self.files = {}
        self.lobby = None
        self.shelf = Shelf()
        self.exchanges = False
        """Whether it exchanges records with other laptops. See `open_shelf`."""
        self.published = []
        self.withdrawn = []
        self.parted = False
        """Whether it has left a game for good."""
        self.links = {}
        self.dialling = set()
        self.frozen = False
        self.dying = None
        """Called once the laptop has died in the middle of its next write."""
        self._opened = None
        self._inbox = []
        self._schedule = Schedule()
        self._alarm_at = 0.0
        self._waking = self._thinking = False

    @property
    def link(self):
        return self.node.identity.box_key

    @property
    def peer(self):
        replica = self.node and self.node.lifecycle.replica
        if replica is not (self._opened and self._opened.replica):
            self._opened = replica and Opened(replica)
        return self._opened

    @property
    def report(self):
        return self.published[-1].report if self.published else None

    @property
    def turn(self):
        """The number of the next move, or 0 before the cards are dealt."""
        game = self.peer and self.peer.head.game
        return game.number if game else 0

    def status(self):
        return self.node.status()

    def seen(self, kind):
        """Its events of one class, or its notices with one code."""
        if not isinstance(kind, StrEnum):
            return [event for event in self.events if isinstance(event, kind)]
        return [event for event in self.seen(events.Notice) if event.code is kind]

    def start(self, **changes):
        self.options = _with(self.options, changes)
        entropy = random.Random(self.sim.rng.random()).randbytes
        saved = self._saved()
        self.node = node = Node(self.options, entropy, self.sim.now, saved, self._lobby(saved))
        self._inbox, self._thinking, self._door = [], False, None
        self._schedule, self._alarm_at = Schedule(), self.sim.now
        if self.exchanges:
            self.open_shelf()
        self.sim.announce(self)
        self._redial(node)
        self._alarm(node)
        return self

    def kill(self, silently=False):
        """Silently is a flat battery. Otherwise the others see the connections close."""
        for other in list(self.links.values()):
            if other.node is not None and not silently:
                self.sim.unlink(self, other)
        self.node, self.links, self.dialling = None, {}, set()
        self.frozen, self.dying = False, None

    def open_shelf(self):
        """Load its finished records and exchange them, now and after each later start."""
        self.exchanges, table = True, name_key(self.options.table)
        results = self.shelf.results.values()
        self.node.scorebook.add([one for one in results if name_key(one.table) == table])
        elsewhere = [one for one in results if name_key(one.table) != table]
        self.node.exchange.open(elsewhere, saved=[*self.files, *self.shelf.unconfirmed])
        return self

    def freeze(self):
        self.frozen = True

    def thaw(self):
        self.frozen = False
        self._wake()

    def command(self, command):
        self.node.command(command, self.sim.now)
        self._wake()

    def put(self, method, *arguments):
        if self.node is not None:
            self._inbox.append((method, arguments))
            self._wake()

    def _saved(self):
        for game, (secrets, data) in reversed(self.files.items()):
            saved = Saved(wire.decode(secrets, Secrets), record.read(data))
            if resumes(self.options, saved) and game not in self.shelf.fetched:
                self.files[game] = secrets, data[: saved.record.whole]
                return saved
        return None

    def _lobby(self, saved):
        party = self.lobby and self.lobby.party
        if not party or not self.options.seats:
            return None
        if saved:
            return self.lobby if party.identity == saved.secrets.identity else None
        returns = self.lobby.answers_to(self.options) and not (party.game or self.options.fresh)
        return self.lobby if returns else None

    def _redial(self, node):
        if self.node is node:
            if not self.frozen:
                self.sim.connect(self)
            self.sim.after(TICK, self._redial, node)

    def _alarm(self, node):
        """Like the driver's alarm, it wakes the laptop only a whole tick after its last step."""
        if self.node is node:
            left = self._alarm_at - self.sim.now
            if left < STEP / 2:
                self._wake()
                left = STEP + TICK
            self.sim.after(left, self._alarm, node)

    def _wake(self):
        if not self._waking:
            self._waking = True
            self.sim.after(STEP, self._step)

    def _step(self):
        self._waking = False
        node = self.node
        if node is None or self.frozen:
            return
        inbox, self._inbox = self._inbox, []
        for method, arguments in inbox:
            getattr(node, method)(*arguments, self.sim.now)
        self._tend_door()
        self.act()

    def _tend_door(self):
        """Do as the browsers' server would: it starts once guests are expected."""
        seats = self.node.lifecycle.lobby.seats
        wanted = bool(seats.expected) or any(one.guest for one in seats)
        door = commands.SetDoor(self.address, wanted) if self.serves and seats else None
        if door != self._door:
            self._door = door
            self.node.command(door or commands.SetDoor(None), self.sim.now)

    def act(self):
        """Take a step if the schedule has one, and carry out what it asks for."""
        self._alarm_at = self.sim.now + TICK
        writes, rest = self._schedule.step(self.node, self.sim.now)
        rng = self.sim.rng
        dying = self.dying if writes else None
        if dying and rng.random() < 0.5:
            self._write(writes[: rng.randrange(len(writes)) + 1], torn=True)
        else:
            self._write(writes)
            self.sim.invariants.after_step(self)
            self.parted |= bool(self.peer and self.peer.channel.parted_at)
            for effect in rest[: rng.randint(0, len(rest))] if dying else rest:
                self._apply(effect)
        if dying and self.node is not None:
            self.kill(silently=rng.random() < 0.5)
            dying()

    def _write(self, writes, torn=False):
        for write in writes:
            cut = torn and write is writes[-1]
            if isinstance(write, effects.Create):
                if not cut:
                    self.files[write.game] = write.secrets, write.record
            elif write.game in self.files:
                secrets, data = self.files[write.game]
                size = self.sim.rng.randrange(len(write.data)) if cut else len(write.data)
                self.files[write.game] = secrets, data + write.data[:size]

    def _apply(self, effect):
        sim, node = self.sim, self.node
        match effect:
            case _ if node is None:
                pass
            case effects.Send(link, data, urgent):
                sim.invariants.on_send(self, data)
                if link in self.links:
                    sim.transmit(self, self.links[link], data, urgent)
            case effects.Dial(link):
                self.dialling.add(link)
                sim.connect(self)
            case effects.Drop(link):
                self.dialling.discard(link)
                if link in self.links:
                    sim.unlink(self, self.links[link])
            case effects.Work(job):
                self._begin(job)
            case effects.ReadRecords(game, then, retire):
                if retire:
                    self._close_files(game, keep_secrets=True)
                self._begin(lambda: partial(then, self.shelf.read(game, retire)))
            case effects.KeepRecord():
                self._begin(lambda: partial(effect.then, self.shelf.keep(effect)))
            case effects.Withdraw(game):
                self.files.pop(game, None)
                self.withdrawn.append(effect)
            case effects.Discard(game, unconfirmed):
                self._close_files(game, unconfirmed)
            case effects.Publish(game):
                self._close_files(game, effect.unconfirmed)
                self.shelf.publish(effect, merge=self.exchanges)
                self.published.append(effect)
            case effects.SaveLobby(lobby):
                self.lobby = lobby
            case effects.Keep():
                pass
            case _:
                sim.invariants.on_event(self, effect)
                self.events.append(effect)
                if isinstance(effect, events.Closed):
                    self.kill()
                elif isinstance(effect, events.TurnBegan | events.Resumed | events.Notice):
                    self.consider_move()

    def _close_files(self, game, keep_secrets):
        if (files := self.files.pop(game, None)) and keep_secrets:
            self.shelf.unconfirmed[game] = files

    def _begin(self, job):
        sim = self.sim
        sim.after(sim.rng.uniform(STEP, sim.longest_work), self._finish, self.node, job)

    def _finish(self, node, job):
        if self.node is node:
            self.put("completed", job())

    def consider_move(self):
        if self.strategy is not None and not self._thinking and self._own_turn():
            self._thinking = True
            self.sim.after(self.sim.rng.uniform(0, self.think), self._move, self.node)

    def _own_turn(self):
        need = self.peer and self.peer.head.need
        return need and need.seat is not None and need.peer in self.peer.channel.authors

    def _move(self, node):
        if self.node is not node:
            return
        self._thinking = False
        game = None if self.frozen or self.strategy is None else node.status().game
        if game is not None and game.to_play is not None:
            self.command(Play(game.to_play, self.strategy(game.views[game.to_play])))
        elif self._own_turn():
            self._thinking = True
            self.sim.after(TICK, self._move, node)


class Sim:
    def __init__(self, seed=0):
        self.rng = random.Random(seed)
        self.now = 0.0
        self.laptops = []
        self.weather = Weather()
        self.blocked = set()
        """Pairs of laptops: nothing gets from the first to the second."""
        self.lag = {}
        """Extra seconds, by sender and receiver."""
        self.longest_work = 0.05
        self.multicast = True
        self.tamper = None
        """If set, `tamper(sender, receiver, data)` gives the messages to deliver in its place."""
        self.invariants = Invariants(self)
        self._busy = {}
        self._queue = []
        self._order = itertools.count()

    def add(self, name, bots=0, **options):
        """A laptop that has not started yet."""
        seats = (Seat(name), *(Seat(f"{name} bot {n}", bot=True) for n in range(bots)))
        laptop = Laptop(self, _with(Options("friday", seats, name), options))
        self.laptops.append(laptop)
        return laptop

    def watcher(self, name):
        return self.add(name, seats=()).start()

    def table(self, size, **options):
        """So many laptops, started at once, that say ready when all are there."""
        names = ["Ada", "Bo", "Cy", "Dee", "Eli"][:size]
        return [self.add(name, **{"players": size} | options).start() for name in names]

    def after(self, delay, action, *arguments):
        heapq.heappush(self._queue, (self.now + delay, next(self._order), action, arguments))

    def run(self, seconds):
        end = self.now + seconds
        while self._queue and self._queue[0][0] <= end:
            self._next()
        self.now = end

    def until(self, condition, limit=120):
        """Run to the very step at which the condition holds. Returns the simulated seconds."""
        start = self.now
        while not condition():
            assert self._queue and self.now - start < limit, f"still waiting: {self.describe()}"
            self._next()
        return self.now - start

    def finish(self, laptops, limit=120):
        """Run until these laptops have a verdict, and return their reports."""
        self.until(lambda: all(laptop.published for laptop in laptops), limit)
        return [laptop.report for laptop in laptops]

    def describe(self):
        def one(laptop):
            game = laptop.node and laptop.status().game
            if not game:
                return "in the lobby" if laptop.node else "off"
            peer = laptop.peer
            return game.game_id[:6], peer.head.index, peer.election.term, game.waiting

        return {laptop.name: one(laptop) for laptop in self.laptops}

    def split(self, side):
        rest = [laptop for laptop in self.laptops if laptop not in side]
        self.blocked |= {*itertools.product(side, rest), *itertools.product(rest, side)}

    def heal(self):
        self.blocked = set()

    def announce(self, laptop):
        laptop.put("moved", (laptop.address,))
        for other in self.laptops:
            if self.multicast and other is not laptop and other.node is not None:
                other.put("discovered", laptop.link, (laptop.address,))
                laptop.put("discovered", other.link, (other.address,))

    def connect(self, laptop):
        if not laptop.dialling.difference(laptop.links):
            return
        for other in self.laptops:
            wanted = other.node and other.link in laptop.dialling and other.link not in laptop.links
            clear = (laptop, other) not in self.blocked and (other, laptop) not in self.blocked
            if wanted and clear and not other.frozen:
                for one, two in (laptop, other), (other, laptop):
                    one.links[two.link] = two
                    one.put("linked", two.link)

    def unlink(self, first, second):
        for one, two in (first, second), (second, first):
            for link in [link for link, laptop in one.links.items() if laptop is two]:
                del one.links[link]
                # A link closes after a short flush.
                self.after(2 * self.weather.delay, self._closed, one, one.node, link)

    def transmit(self, sender, receiver, data, urgent=False):
        weather, chance = self.weather, self.rng.random
        if (sender, receiver) in self.blocked or receiver.links.get(sender.link) is not sender:
            return
        for message in self.tamper(sender, receiver, data) if self.tamper else (data,):
            for _ in range((chance() >= weather.loss) * (1 + (chance() < weather.duplication))):
                delay = weather.delay + weather.jitter * chance() ** 4
                delay += self.lag.get((sender, receiver), 0)
                if weather.packet_loss:
                    due = self.now + delay + weather.tcp_delay(len(message), chance)
                    due = max(due, self._busy.get((sender, receiver), 0) + 1e-6)
                    self._busy[sender, receiver] = due
                    copy = weather.copy_delay(len(message), chance) if urgent else math.inf
                    delay = min(due - self.now, delay + copy)
                self.after(delay, self._deliver, receiver, receiver.node, sender.link, message)

    def _deliver(self, receiver, node, link, data):
        if receiver.node is node:
            receiver.put("received", link, data)

    def _closed(self, laptop, node, link):
        if laptop.node is node and link not in laptop.links:
            laptop.put("unlinked", link)

    def _next(self):
        self.now, _, action, arguments = heapq.heappop(self._queue)
        action(*arguments)
