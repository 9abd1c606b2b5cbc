"""Decides which game this laptop is in, and leads it from the lobby into a game and back."""

from __future__ import annotations

from contextlib import suppress
from enum import Enum, auto

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.groups import Group
from aquarius_lan.league.night import Night
from aquarius_lan.league.results import unaudited
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.commands import HandSeat, TakeSeat
from aquarius_lan.net.api.events import Played, Withdrawal
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Discard, SaveLobby
from aquarius_lan.net.protocol.exchange.exchange import Occupation
from aquarius_lan.net.protocol.game.attendance.taking import Asker
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.ending.dropout import Dropout
from aquarius_lan.net.protocol.game.phase import Phase
from aquarius_lan.net.protocol.game.replica import Replica
from aquarius_lan.net.protocol.links.mesh import Mesh
from aquarius_lan.net.protocol.lobby.lobby import Lobby
from aquarius_lan.net.protocol.lookout import Lookout
from aquarius_lan.net.protocol.projection.game_events import EventProjector
from aquarius_lan.net.protocol.saved import Saved, Secrets
from aquarius_lan.net.protocol.saved_lobby import SavedLobby


class LifecycleStage(Enum):
    LOBBY = auto()
    GAME = auto()
    REMATCH = auto()
    """The laptop is in the lobby again, but still shows the last game and answers questions on it.
    """


class Lifecycle:
    """Owns the lobby and the replicas, and gives each message to the game that it is for.

    A replica is this laptop's copy of one game. Besides the present one, there may be the previous
    game, a game on hold, and the games that the `Lookout` follows.
    """

    def __init__(
        self,
        context: Context,
        mesh: Mesh,
        identity: Identity,
        options: Options,
        lobby: SavedLobby | None,
    ) -> None:
        self._context = context
        self._mesh = mesh
        self._identity = identity
        self._options = options
        self.lobby = Lobby(context, mesh, identity, options, lobby)
        self._saved_lobby: SavedLobby | None = None
        self.replica: Replica | None = None
        self._projector: EventProjector | None = None
        self._stage = LifecycleStage.LOBBY
        self._previous: Replica | None = None
        """The last finished game. It is kept to answer a player who returns after its end."""
        self._on_hold: Replica | None = None
        """An unfinished game that we have set aside. We rejoin it if its players turn up."""
        self._lookout = Lookout(context, mesh, self.lobby, bool(options.seats))
        self._early: dict[bytes, tuple[bytes, m.Submit]] = {}
        """By sender, the latest entry for a game that we have signed for but have not begun."""
        self._asks = context.retries()
        self._owner: Person | None = None

    @property
    def in_lobby(self) -> bool:
        return self._stage is not LifecycleStage.GAME

    @property
    def playing(self) -> Replica | None:
        """The game that we play or watch, or None while we are in the lobby."""
        return None if self.in_lobby else self.replica

    @property
    def played(self) -> Played | None:
        """The move that the screens show ahead of its commit."""
        return self._projector.early_move.shown if self._projector else None

    def resume(self, saved: Saved) -> None:
        """Go straight into a game that an earlier run of the program saved."""
        charter = saved.record.charter
        replica = Replica.resume(self._channel(charter), False, saved)
        self.lobby.seats.dealt_keys = replica.dealt_keys
        self.lobby.carry_on(replica.state, saved.secrets.own)
        replica.auto = self._plays_auto(charter)
        self._enter(replica, replica.state.index)

    def save_lobby(self) -> None:
        """Ask for the lobby to be saved if it has changed. A watcher has nothing to save."""
        if not self.lobby.seats:
            return
        me, replica = self._identity.key, self.playing or self._on_hold
        done = replica is not None and replica.phase.done
        game = replica.game_id if replica and me in replica.player_keys and not done else None
        lobby = self.lobby.saved(game, finished=done and not self._options.stay)
        if lobby != self._saved_lobby:
            self._saved_lobby = lobby
            self._context.emit(SaveLobby(lobby))

    @property
    def announced(self) -> Replica | None:
        """The game that our heartbeat reports on.

        It is None once we have closed the game on this laptop alone, so that the others count us as
        gone.
        """
        return self.replica if self.replica and not self.replica.phase.alone else None

    def group(self) -> Group | None:
        """Return the group whose score our screens show, if one of our people is a member."""
        if self.playing is None or self.playing.game_id not in self._context.scorebook.results:
            return self.lobby.group()
        group = self._context.scorebook.groups.of_game.get(self.playing.game_id)
        return group if group and not group.members.isdisjoint(self.lobby.seats.keys) else None

    def night(self) -> Night:
        """Return the score of the present game's night or, in the lobby, of the next game's."""
        book = self._context.scorebook
        if self.playing is None or self.playing.game_id not in book.results:
            return self.lobby.night()
        game = self.playing.game_id
        return book.night_after(game) if self.group() else book.watched_night(game)

    def occupation(self) -> Occupation:
        """Say how busy we are, so that the exchange of records does not get in a game's way."""
        replica = self.playing
        games = (one for one in (replica, self._on_hold) if one and not one.phase.done)
        unfinished = frozenset(one.game_id for one in games)
        if replica is None or replica.phase.done:
            return Occupation(unfinished=unfinished)
        if replica.state.begun and not self._has_company(replica):
            return Occupation(unfinished=unfinished)
        dealing = not replica.state.begun or bool(replica.state.mixing)
        return Occupation(replica.game_id, dealing, unfinished)

    def people(self) -> tuple[Person, ...]:
        """Return the lasting keys that this laptop holds, each signed for it."""
        seats = self.lobby.seats
        if self._owner is None:
            self._owner = seats.person()
        seated = (one.holder for one in seats if type(one.holder) is Person)
        return tuple(dict.fromkeys((self._owner, *seated)))

    def take(self, replica: Replica, command: TakeSeat, name: str) -> None:
        """Ask for a seat for one of our people, whom the table knows by this name."""
        seats = self.lobby.seats
        own = seats.get(command.id) if seats else None
        wanted, person = own.seat.name if own else seats.name, seats.person(command.id)
        asker = Asker(own.id if own else None, wanted, name, person, seats.owner)
        replica.take(command.player, asker, self._secrets(None))

    def complete(self, record: Record) -> None:
        """Give the game that is still on the screens the heads and seeds that have come since."""
        if self.replica is not None and self.replica.game_id == record.charter.game_id:
            self.replica.complete(m.Seeds(record.seeds, record.heads))

    def expects(self, link: bytes) -> bool:
        """Whether a game of ours knows this key. Strangers cannot crowd such a link out."""
        return any(link in replica.state.roster.known for replica in self._games())

    def receive(self, key: bytes, game: bytes, body: m.GameMessage) -> None:
        if self.replica is not None and game == self.replica.game_id:
            if isinstance(body, m.Invitation):
                person = self.lobby.seats.person()
                self.replica.accept_invitation(key, body.seat, self._secrets(None), person)
            else:
                self.replica.receive(key, body)
        elif scouted := self._lookout.scouted.get(game):
            if isinstance(body, m.GameProgress | m.Log):
                scouted.receive(key, body)
        elif self._previous is not None and game == self._previous.game_id:
            self._previous.answer_late(key, body)
        elif isinstance(body, m.GameProgress) and self.in_lobby:
            self._notice(key, body)
        elif isinstance(body, m.Submit) and self.in_lobby and self.lobby.accepted(game):
            # A pledge can overtake the charter, and would not be sent again for a while.
            self._early[key] = game, body
            forget_oldest(self._early, keep=limits.NON_PLAYERS)

    def on_charter(self, charter: Charter) -> None:
        """Begin the game if we signed this charter, or follow it if it is another group's game."""
        game = charter.game_id
        if not self.in_lobby or self.lobby.shuns(charter):
            return
        if name_key(charter.body.table) != name_key(self._options.table):
            return
        # The charter may name this laptop although we no longer have the game's files. We must not
        # take part then: we do not know how we voted, and could contradict ourselves.
        ours = any(member.key == self._identity.key for member in charter.body.members)
        try:
            if self.lobby.accepted(game):
                self._begin(charter)
            elif not ours and game not in self._lookout.scouted and self._lookout.claims(game):
                self._scout(charter)
        except Refusal:
            return

    def step(self) -> None:
        self._close_if_ended()
        self.lobby.company.step()
        if self.in_lobby and self._lookout.scouted:
            self._watch_if_proven()
        if self.in_lobby and (charter := self.lobby.step(self._lookout.hold())):
            self._begin(charter)
        replica = self.replica
        if replica is None or self._projector is None:
            return
        if not self.in_lobby:
            self.lobby.seats.follow_keys(replica.state)
        self._replace_removed(replica)
        seats = self.lobby.seats
        replica.withdraw({*seats.removed, *(it.person for it in seats if it.person and it.asleep)})
        replica.step()
        self.lobby.seats.dealt_keys = replica.dealt_keys
        self._note_deal(replica)
        self._projector.step()
        self._reserve_links()
        if self.in_lobby:
            return
        if replica.phase.done and self._options.stay:
            self._reopen(replica)
        elif dropout := replica.dropout(queues=bool(self._options.seats)):
            self._drop(replica, dropout)

    def step_game(self, only_votes: bool) -> None:
        """Do only the part of `step` that an ordinary turn needs, which is much cheaper.

        Until an entry is committed or our cards open, the only event can be that of a played move.
        """
        if (replica := self.playing) and self._projector:
            before = replica.state
            if not (only_votes and replica.vote_on_move()):
                replica.step()
            if replica.state is not before or replica.owes_move:
                self.lobby.seats.dealt_keys = replica.dealt_keys
                self._note_deal(replica)
                self._projector.step()
                self._reserve_links()
            else:
                self._projector.tell_early_move()

    def close(self) -> None:
        if self.replica is not None:
            self.replica.close()

    def _games(self) -> list[Replica]:
        own = self.replica, self._previous, self._on_hold
        return [*filter(None, own), *self._lookout.scouted.values()]

    def _note_deal(self, replica: Replica) -> None:
        """Enter a game in the scorebook once it is dealt, which makes members of its people."""
        book = self._context.scorebook
        if replica.state.begun and replica.game_id not in book.results:
            book.add([unaudited(replica.state.charter)])

    def _replace_removed(self, replica: Replica) -> None:
        """Ask for a bot to take the seat of each person who was removed from this laptop.

        The game may refuse for now, so we ask again at every step until the seat has changed hands.
        """
        removed = {replica.dealt_keys.get(key, key) for key in self.lobby.seats.removed}
        for holding in replica.state.holders if removed and replica.phase.running else ():
            if isinstance(holding.holder, Person) and holding.holder.key in removed:
                with suppress(Refusal):
                    replica.obey(HandSeat(holding.seat, removed=True), {})

    def _has_company(self, replica: Replica) -> bool:
        beats = (heartbeat.progress for _, heartbeat in self._mesh.live())
        return any(progress and progress.game == replica.game_id for progress in beats)

    def _close_if_ended(self) -> None:
        """Give up our unfinished game if a record shows that it is over, and nobody here is still
        in it.
        """
        replica = self._on_hold or self.playing
        result = replica and self._context.scorebook.results.get(replica.game_id)
        if not (replica and result and result.conclusive and replica.phase.running):
            return
        # We first wait to hear who is here. A laptop that is still in the game can send us the rest
        # of its log, and then we reach a verdict of our own.
        if self._context.now < self._context.waits.alone or self._has_company(replica):
            return
        game = replica.game_id.hex()
        self._context.tell(NoticeCode.ENDED_MEANWHILE, game=game, players=result.winners)
        if replica is self.replica:
            self._drop(replica, Dropout())
        # The game's files stay, so that the exchange can sign its end and reveal our seed.
        self._on_hold = None

    def _channel(self, charter: Charter) -> GameChannel:
        return GameChannel(self._context, self._mesh, self._identity, charter)

    def _secrets(self, seed: bytes | None) -> Secrets:
        options, own, invited = self._options, self.lobby.seats.own_people, self.lobby.invited
        return Secrets(3, self._identity.secret, seed, options.name, options.solo, own, invited)

    def _notice(self, key: bytes, progress: m.GameProgress) -> None:
        """React to a laptop at this table that is in a game which we are not in.

        If that is our game on hold, we rejoin it. If we signed for it, or should wait for it, we
        ask for its charter.
        """
        on_hold = self._on_hold
        if on_hold is not None and progress.game == on_hold.game_id:
            if progress.begun and key in on_hold.player_keys:
                self._on_hold = None
                on_hold.rejoin()
                self._enter(on_hold, on_hold.state.index)
        elif (
            self.lobby.accepted(progress.game)
            or (progress.begun and self._lookout.draws(key, progress))
        ) and self._asks.allows(key):
            self._mesh.send([key], m.InGame(progress.game, m.Fetch(None)))

    def _scout(self, charter: Charter) -> None:
        if self.replica is None or self.replica.game_id != charter.game_id:
            self._lookout.scout(Replica(self._channel(charter), self._options.auto))
            self._watch_if_proven()

    def _watch_if_proven(self) -> None:
        if found := self._lookout.game_to_watch():
            replica, start = found
            if replica is self._on_hold:
                self._on_hold = None
            replica.rejoin()
            self._enter(replica, start)
        self._reserve_links()

    def _begin(self, charter: Charter) -> None:
        secrets = self._secrets(self._context.entropy(32))
        replica = Replica.begin(self._channel(charter), self._plays_auto(charter), secrets)
        if self._on_hold is not None and not self._on_hold.state.begun:
            # We may have confirmed its deal, and the others may then have played it without us.
            self._context.emit(Discard(self._on_hold.game_id, unconfirmed=True))
        self._on_hold = None
        self._enter(replica, 0)
        early, self._early = self._early, {}
        for key, (game, body) in early.items():
            self.receive(key, game, body)

    def _plays_auto(self, charter: Charter) -> bool:
        return self._options.auto and self.lobby.seats.leads(charter.body)

    def _enter(self, replica: Replica, start: int) -> None:
        if self.replica is not None and self.replica.phase is Phase.JUDGED:
            self._previous = self.replica
        self.replica, self._stage = replica, LifecycleStage.GAME
        self._lookout.reset()
        self._projector = EventProjector(self._context, replica, start)
        self._reserve_links()

    def _drop(self, replica: Replica, dropout: Dropout) -> None:
        """Go back to the lobby from a game that has not reached a verdict."""
        if self._projector is not None:
            self._projector.early_move.withdraw(Withdrawal.GAME_OVER)
        if dropout.notice is not None:
            self._context.emit(dropout.notice)
        if dropout.set_up_failed:
            self.lobby.set_up_failed()
        self._lookout.bluffers.extend(dropout.bluffers)
        if dropout.stands_still:
            self._lookout.scout(replica)
        if replica.set_aside():
            self._on_hold = replica
        self.replica = self._projector = None
        self._stage = LifecycleStage.LOBBY
        self.lobby.reopen()
        self._reserve_links()

    def _reopen(self, played: Replica) -> None:
        """Go back to the lobby after a verdict. Those who played must now ask for the rematch."""
        if played.states[0].roster.peers_of(self._identity.key):
            self.lobby.ready_at = None
        self._stage = LifecycleStage.REMATCH
        self.lobby.reopen(played.state)

    def _reserve_links(self) -> None:
        self._mesh.reserve(frozenset().union(*(replica.sources for replica in self._games())))
