"""The way into one laptop's logic: messages, commands and the time go in, and effects come out.

The owner calls an input method for each thing that has happened, and then calls `drain` to get the
effects. Nothing here reads a clock, draws a random number or touches a socket. A test can therefore
run a whole table in one process, and repeat the run exactly.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable
from enum import IntEnum, auto

from aquarius_lan.bounds import Allowance
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.address import Address
from aquarius_lan.net.api.carrying import Carrying
from aquarius_lan.net.api.codes import CommandError, NoticeCode, TableError
from aquarius_lan.net.api.events import Closed
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.status import Status
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.carrying.giving import Giving
from aquarius_lan.net.protocol.carrying.receiving import Receiving
from aquarius_lan.net.protocol.chat import Chat
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Effect, Send
from aquarius_lan.net.protocol.exchange.exchange import Exchange
from aquarius_lan.net.protocol.game.replica import Replica
from aquarius_lan.net.protocol.lifecycle import Lifecycle
from aquarius_lan.net.protocol.links.greeting import GREETING, Listing
from aquarius_lan.net.protocol.links.handshake import Handshake
from aquarius_lan.net.protocol.links.mesh import Mesh, RemoteLaptop
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.lobby.seating import Attendee
from aquarius_lan.net.protocol.projection import game_status
from aquarius_lan.net.protocol.record_messages import ExchangeMessage, Holds
from aquarius_lan.net.protocol.saved import Saved, next_boot
from aquarius_lan.net.protocol.saved_lobby import SavedLobby

_VERSIONS = (TableError.NEEDS_NEWER_PROGRAM, TableError.NEEDS_OLDER_PROGRAM)


class _Due(IntEnum):
    """How much the next step has to do. Each of these includes those before it."""

    NOTHING = auto()
    VOTES = auto()
    GAME = auto()
    ALL = auto()


class Node:
    """Hands each input to the part that it is for, and sends this laptop's heartbeat."""

    def __init__(
        self,
        options: Options,
        entropy: Callable[[int], bytes],
        now: float,
        saved: Saved | None = None,
        lobby: SavedLobby | None = None,
    ) -> None:
        self._options = options
        self._context = context = Context(entropy, now)
        party = lobby.party if lobby else None
        secret = saved.secrets.identity if saved else party.identity if party else entropy(32)
        self.identity = Identity(secret)
        boot = max(next_boot(saved), party.boots + 1 if party else 0)
        self._mesh = Mesh(context, self.identity, boot)
        self._handshake = Handshake(
            context, self.identity, options, self._mesh, weakref.proxy(self)
        )
        self._chat = Chat(context, self._mesh)
        self.scorebook = context.scorebook
        self.exchange = Exchange(context, self._mesh, options.table)
        self.lifecycle = Lifecycle(context, self._mesh, self.identity, options, lobby)
        if saved is not None:
            self.lifecycle.resume(saved)
        self._giving = Giving(context, self._mesh, self.identity.key, self.lifecycle)
        self._receiving = Receiving(context, self._mesh, self.identity, self.lifecycle)
        self._invited: bytes | None = None
        self._heartbeat_at = -timing.HEARTBEAT
        self.last_heartbeat: m.Heartbeat | None = None
        """The latest heartbeat that `drain` has given out. `repeat_heartbeat` needs it."""
        self._news_sent: object = None
        rate = limits.EXTRA_HEARTBEATS_PER_SECOND
        self._extra_beats = Allowance(rate, rate)
        self._quit_at: float | None = None
        self._closed = False
        self._due = _Due.ALL
        self._news_at = 0.0
        self._complaints = context.limiter(timing.NEWCOMER)

    def linked(self, link: bytes, now: float) -> None:
        self._take_news(now)
        if self._handshake.admitted(link):
            self._mesh.linked(link)
        self._handshake.begin(link)

    def unlinked(self, link: bytes, now: float) -> None:
        self._take_news(now)
        self._mesh.unlinked(link)
        if not self._handshake.admitted(link):
            self._handshake.forget(link)

    def received(self, link: bytes, data: bytes, now: float) -> None:
        self._context.advance(now)
        earlier = self._mesh.heartbeat_on(link)
        if data[:1] == GREETING or not self._handshake.admitted(link):
            self._handshake.receive(link, data)
        elif arrival := self._mesh.receive(link, data):
            sender, message = arrival
            self._dispatch(sender, message)
            if not self._can_wait(message, earlier):
                self._take_news(now, _due_after(message, earlier))
            return
        self._take_news(now)

    def discovered(
        self, link: bytes, addresses: tuple[Address, ...], now: float, invited: bool = False
    ) -> None:
        """Dial a laptop that was found on the network. It is `invited` if the person named its
        address.
        """
        self._take_news(now)
        if invited:
            self._invited = link
        self._mesh.dial(link, addresses[: limits.ADDRESSES])

    def moved(self, addresses: tuple[Address, ...], now: float) -> None:
        """Note that the addresses at which this laptop listens have changed."""
        self._take_news(now)
        self._mesh.moved(addresses)

    def completed(self, result: Callable[[], None], now: float) -> None:
        """Apply the result of a job that ran outside the event loop."""
        self._take_news(now)
        result()

    def tick(self, now: float) -> None:
        self._context.advance(now)
        if not self.calm:
            self._due = _Due.ALL
        self._handshake.tick()
        self._mesh.tick()
        known, replica = self._mesh.remotes, self.lifecycle.playing
        needed = known if replica is None else replica.laptops
        self._context.delays.review(known, needed, self._context.now)

    def command(self, command: commands.Command, now: float) -> None:
        self._take_news(now, _Due.GAME if isinstance(command, commands.Play) else _Due.ALL)
        self._obey(command)

    def _obey(self, command: commands.Command) -> None:
        lifecycle, replica = self.lifecycle, self.lifecycle.replica
        match command:
            case commands.Quit():
                self._quit()
            case commands.Say(text, seat, seat_id):
                self._chat.say(self._speaker(seat, seat_id), text)
            case commands.TookHint(seat):
                self._chat.say(self._speaker(seat), m.Announcement.TOOK_HINT)
            case commands.ChangedDevice(name):
                self._chat.say(name, m.Announcement.CHANGED_DEVICE)
            case commands.RenameWatcher(name):
                lifecycle.lobby.seats.rename_watcher(name)
            case commands.KeepReception(reception):
                lifecycle.lobby.reception = reception
            case commands.SetDoor(address, is_open):
                door = m.DoorState(str(address), is_open, self._options.stay)
                self._receiving.door = door if address else None
            case commands.Leave(watcher, guests=True):
                successors = _successors(self._attendees(), replica) if replica else {}
                if watcher is not None and name_key(watcher) not in map(name_key, successors):
                    raise Refusal(CommandError.NO_SUCH_WATCHER, player=watcher)
                self._giving.begin(watcher)
            case _ if isinstance(command, commands.SeatCommand) and not lifecycle.in_lobby:
                lifecycle.lobby.arrange(command)
            case _ if isinstance(command, commands.SeatCommand | commands.LobbyCommand):
                if not lifecycle.in_lobby:
                    raise Refusal(CommandError.NOT_IN_LOBBY)
                lifecycle.lobby.obey(command)
            case _ if replica is None:
                raise Refusal(CommandError.NO_GAME)
            case commands.TakeSeat(id=seat_id):
                lifecycle.take(replica, command, self._speaker(None, seat_id))
            case _:
                watchers = _successors(self._attendees(), replica).items()
                replica.obey(command, {name_key(name): key for name, key in watchers})

    @property
    def calm(self) -> bool:
        """Whether no news has come for a while, as when a player is thinking."""
        return self._context.now - self._news_at > timing.CALM

    @property
    def idle(self) -> bool:
        """Whether `drain` would have nothing to do now, so that the owner may skip it.

        A step is normally due after every tick. While the node is calm, one is due only for each
        heartbeat.
        """
        return self._due is _Due.NOTHING and not (self._beat_due or self._context.has_effects)

    @property
    def _beat_due(self) -> bool:
        return self._context.now - self._heartbeat_at >= timing.HEARTBEAT

    def drain(self) -> list[Effect]:
        """Take a step, and return the effects of everything since the last one.

        If all that has come in belongs to an ordinary turn, only the game takes a step, and all
        other work waits for the next tick. That keeps a move quick.
        """
        due, self._due = _Due.ALL if self._beat_due else self._due, _Due.NOTHING
        if self.lifecycle.in_lobby and self.lifecycle.lobby.sent_away:
            self.lifecycle.save_lobby()
            self._close(Refusal(TableError.REMOVED, table=self._options.table))
        if not self._closed:
            if due in (_Due.VOTES, _Due.GAME):
                self.lifecycle.step_game(only_votes=due is _Due.VOTES)
            else:
                self._giving.step(self._obey)
                self._receiving.step()
                self.lifecycle.step()
                self.lifecycle.save_lobby()
                self._exchange_records()
            self._send_if_due()
            if self._finished():
                self._close()
        return self._context.drain()

    def repeat_heartbeat(self, saved: m.Heartbeat, now: float) -> list[Send]:
        """Return a heartbeat to send while a batch waits for the disk and `drain` cannot be called.

        Without it, a slow disk would make the others think that we had gone. `saved` must be a
        `last_heartbeat` whose batch is already on disk. We repeat only what it said about the lobby
        and the game, so the result can safely be sent ahead of the waiting effects.
        """
        context = self._context
        context.advance(now)
        # Send no heartbeat after our goodbye. The others believe our newest message, and would
        # think that we had returned.
        if self._closed or not self._beat_due:
            return []
        waiting = context.drain()
        self._send_heartbeat(saved.bid, saved.progress, urgent=False)
        # The waiting batch may hold a heartbeat with news. The others will now ignore it, because
        # its stamp is older than this one's. So the next step must send the news again.
        self._news_sent = None
        sends = [effect for effect in context.drain() if isinstance(effect, Send)]
        for effect in waiting:
            context.emit(effect)
        return sends

    def status(self) -> Status:
        lifecycle, replica = self.lifecycle, self.lifecycle.replica
        lobby = lifecycle.lobby.status() if lifecycle.in_lobby else None
        company, attendees = lifecycle.lobby.company, self._attendees()
        unseated = (
            one.name for one in attendees if one.watches and one.laptop == self.identity.key
        )
        operator = lifecycle.people()[0].key
        return Status(
            table=self._options.table,
            lobby=lobby,
            game=game_status.game_status(replica, self._context.delays, operator, lifecycle.played)
            if replica
            else None,
            night=lifecycle.night(),
            group=lifecycle.lobby.group_status() if lobby else None,
            watchers=tuple(
                one.name for one in attendees if one.watches and one.laptop != self.identity.key
            ),
            successors=tuple(_successors(attendees, replica)) if replica else (),
            seats=company.own_seats(
                attendees,
                replica.state if replica else None,
                lifecycle.in_lobby,
                group.members if (group := lifecycle.group()) else frozenset(),
            ),
            waiting=lobby.waiting if lobby else company.waiting(attendees),
            watching_as=next(unseated, None) if not lifecycle.lobby.seats else None,
            reception=lifecycle.lobby.reception,
            carrying=Carrying(
                doors=self._giving.doors(),
                possible=bool(self._giving.carriers()),
                guests_nearby=self._receiving.guests_nearby,
                expecting=bool(lifecycle.lobby.seats.expected),
                arrivals=self._receiving.arrivals(),
                handed_on=self._giving.handed_on,
            ),
        )

    def listing(self) -> Listing | None:
        """Describe this table for our greeting, or return None if nobody has a seat at it yet."""
        if replica := self.lifecycle.playing:
            body = replica.state.charter.body
            names = tuple(seat.name for seat in body.seats)
            return Listing(True, replica.game_id, names, body.rules.name)
        lobby = self.lifecycle.lobby.status()
        names = tuple(player.name for player in lobby.players)
        return Listing(False, b"", names, lobby.rules.name) if names else None

    def expects(self, link: bytes) -> bool:
        return self.lifecycle.expects(link)

    def disagree(self, link: bytes, cause: TableError, age: float) -> None:
        """React to a laptop that we cannot sit with, because its password or version differs.

        Whichever of the two came later closes with an error, so that it does not open a second
        table under the same name. `age` is how long the other laptop says that it has been here.
        """
        now = self._context.now
        company = [remote for remote, _ in self._mesh.live()]
        # We cannot check the other laptop's age. So its claim never makes us go once we have
        # settled with other laptops, or a liar could break up any table.
        waits = self._context.waits
        settled = any(one.senior or now - one.met > waits.look_around for one in company)
        lead = waits.away_silence if company else 0
        newcomer = link == self._invited or (
            now < timing.NEWCOMER and age > now + lead and not settled
        )
        if newcomer and self.lifecycle.replica is None:
            self._close(Refusal(cause, table=self._options.table))
        elif cause in _VERSIONS and self._complaints.allows(cause):
            self._context.tell(
                NoticeCode.OTHER_VERSION, newer=cause is TableError.NEEDS_NEWER_PROGRAM
            )

    def _exchange_records(self) -> None:
        lifecycle = self.lifecycle
        for record in self.exchange.intake.completed():
            lifecycle.complete(record)
        self.exchange.step(lifecycle.occupation(), lifecycle.people())

    def _take_news(self, now: float, due: _Due = _Due.ALL) -> None:
        self._context.advance(now)
        self._due, self._news_at = max(self._due, due), self._context.now

    def _can_wait(self, message: m.Message, earlier: m.Heartbeat | None) -> bool:
        """Whether this message can wait for the next regular step, instead of causing one now."""
        if isinstance(message, m.Heartbeat):
            return earlier is not None and message.repeats(earlier)
        if isinstance(message, Holds):
            # This message is repeated every few seconds, and no player waits for its answer.
            return True
        replica = self.lifecycle.playing
        return bool(replica and isinstance(message, m.InGame) and replica.can_wait(message.body))

    def _dispatch(self, sender: RemoteLaptop, message: m.Message) -> None:
        if isinstance(message, m.Heartbeat):
            me, now = self.identity.key, self._context.now
            self._context.delays.hear(sender.key, message.stamp, message.echoes, me, now)
        match message:
            case m.InGame(game, body):
                self.lifecycle.receive(sender.key, game, body)
            case m.Heartbeat(progress=m.GameProgress() as progress):
                self.lifecycle.receive(sender.key, progress.game, progress)
            case m.Chartered(charter):
                self.lifecycle.on_charter(charter)
            case _ if isinstance(message, ExchangeMessage):
                self.exchange.receive(sender.key, message)
            case m.Entrust():
                self._receiving.on_entrust(sender.key, message)
            case m.Welcome():
                self._giving.on_welcome(sender.key, message)
            case m.ChatLine():
                wanted = sender.heartbeat.name if sender.heartbeat else message.name
                self._chat.hear(sender, message, self._names_of(sender.key, wanted))
            case m.Bye(removed=True) if self.lifecycle.in_lobby:
                self.lifecycle.lobby.dismissed(sender)

    def _attendees(self) -> list[Attendee]:
        lobby, replica = self.lifecycle.lobby, self.lifecycle.playing
        return lobby.attendees() if replica is None else lobby.company.in_game(replica.state)

    def _names_of(self, key: bytes, wanted: str) -> list[str]:
        """Return the names under which a laptop may chat.

        A laptop that we do not list yet gets the name `wanted`, changed if need be to make it
        unique.
        """
        attendees = self._attendees()
        names = [one.name for one in attendees if one.laptop == key]
        return names or [unique_name(wanted, {name_key(one.name) for one in attendees})]

    def _speaker(self, seat: int | None, seat_id: str | None = None) -> str:
        if replica := self.lifecycle.replica:
            own_peers = replica.state.roster.peers_of(self.identity.key)
            for holding in replica.state.holders:
                if holding.seat == seat and holding.peer in own_peers:
                    return holding.name or holding.player
        own = (one.name for one in self.status().seats if seat_id in (None, one.id))
        return next(own, None) or self._names_of(self.identity.key, "")[0]

    def _send_if_due(self) -> None:
        """Send a heartbeat if it is time for one, or sooner if we have news."""
        now, mesh, lifecycle = self._context.now, self._mesh, self.lifecycle
        if not mesh.remotes:
            return
        bid = lifecycle.lobby.bid() if lifecycle.in_lobby else None
        replica = lifecycle.announced
        names = lifecycle.lobby.seats.name, lifecycle.lobby.company.own_people()
        carrying = self._receiving.door, lifecycle.lobby.company.carrier
        news = mesh.changes, bid, names, carrying, replica and replica.news()
        has_news = news != self._news_sent
        if self._beat_due or (has_news and self._extra_beats.take(now)):
            self._news_sent = news
            progress = replica.progress() if replica else None
            # Only news is urgent. The other heartbeats must show how slow the connection itself is.
            self.last_heartbeat = self._send_heartbeat(bid, progress, urgent=has_news)

    def _send_heartbeat(
        self, bid: m.Bid | None, progress: m.GameProgress | None, urgent: bool
    ) -> m.Heartbeat:
        now, mesh = self._context.now, self._mesh
        self._heartbeat_at = now
        age = min(int(now * 1000), m.MAX_COUNT)
        stamp = mesh.stamp()
        echoes = self._context.delays.echoes(stamp, now)
        lobby = self.lifecycle.lobby
        name, people = lobby.seats.name, lobby.company.own_people()
        heartbeat = m.Heartbeat(
            stamp,
            name,
            age,
            mesh.hears(),
            bid,
            progress,
            echoes,
            people,
            self._receiving.door,
            lobby.company.carrier,
        )
        mesh.heartbeat(heartbeat, urgent)
        return heartbeat

    def _quit(self) -> None:
        if self._quit_at is None:
            self._quit_at = self._context.now
        if replica := self.lifecycle.replica:
            replica.quit()

    def _finished(self) -> bool:
        replica = self.lifecycle.replica
        if self._quit_at is None:
            return replica is not None and replica.should_exit(self._options.stay)
        overdue = self._context.now - self._quit_at > self._context.waits.last_words
        return overdue or replica is None or not replica.has_last_words()

    def _close(self, error: Refusal | None = None) -> None:
        if not self._closed:
            self._closed = True
            self.lifecycle.close()
            self._mesh.send(self._mesh.everyone(), m.Bye(self._mesh.stamp()))
            self._context.emit(Closed(error))


def _due_after(message: m.Message, earlier: m.Heartbeat | None) -> _Due:
    match message:
        case m.InGame(body=m.Submit() | m.Propose() | m.Accept()):
            return _Due.VOTES
        case m.InGame(body=m.Reached() | m.SealedShares()):
            return _Due.GAME
        case m.Heartbeat() if earlier is not None and message.repeats_but_for_log(earlier):
            return _Due.GAME
    return _Due.ALL


def _successors(attendees: list[Attendee], replica: Replica) -> dict[str, bytes]:
    """Return the laptops that could take over from a leaving player, by their first
    person's name.
    """
    firsts: dict[bytes, str] = {}
    for one in attendees:
        if one.laptop not in replica.player_keys:
            firsts.setdefault(one.laptop, one.name)
    return {name: laptop for laptop, name in firsts.items()}
