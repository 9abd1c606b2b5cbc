"""Carries out a player's commands during a game.

A command is either refused, in which case nothing changes, or noted as a wish. The entry or motion
that fulfils the wish is signed in a later step.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import NoLeave
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log import handover
from aquarius_lan.fair.log.agreement import STAND_IN, Person
from aquarius_lan.fair.log.bodies import Hold
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.fair.names import clean_name, likeness, name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.attendance.absence import Absence
from aquarius_lan.net.protocol.game.attendance.leaving import Leaving
from aquarius_lan.net.protocol.game.attendance.nudges import Nudges
from aquarius_lan.net.protocol.game.attendance.seat_wishes import SeatWishes
from aquarius_lan.net.protocol.game.attendance.taking import Taking
from aquarius_lan.net.protocol.game.authoring import Authoring, Intent
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.ending.endgame import Endgame


@dataclass(frozen=True)
class Controls:
    """Checks each command against the current state, and passes it to the part that fulfils it."""

    channel: GameChannel
    authoring: Authoring
    absence: Absence
    leaving: Leaving
    seat_wishes: SeatWishes
    endgame: Endgame
    nudges: Nudges
    taking: Taking

    def obey(self, state: Match, command: commands.Command, watchers: Mapping[str, bytes]) -> None:
        phase = self.endgame.phase
        if not self.channel.authors:
            raise Refusal(
                CommandError.LEAVING if self.leaving.under_way else CommandError.ONLY_WATCHING
            )
        if not state.begun:
            raise Refusal(CommandError.NO_GAME)
        if isinstance(command, commands.Abandon) and not phase.done and self._hopeless(state):
            self.endgame.give_up()
            return
        if not phase.running or (state.end and not isinstance(command, commands.Skip)):
            raise Refusal(CommandError.GAME_OVER)
        match command:
            case commands.Play():
                self._play(state, command)
            case commands.Nudge(seat):
                self.nudges.nudge(state, seat)
            case commands.GiveSeat(word):
                self.taking.give(state, word)
            case commands.Skip(str(player)):
                self._skip(state, named(state, player), player)
            case commands.Admit(player):
                self._admit(state, named(state, player), player)
            case commands.Attend(seat, here=True):
                self.seat_wishes.attend(self._own_seat(state, seat), here=True)
            case commands.Attend(seat):
                self._rest(state, seat)
            case commands.Resign(seat):
                self.seat_wishes.resign(self._own_seat(state, seat))
            case commands.HandSeat():
                self._hand_seat(state, command)
            case commands.Leave(watcher):
                self._leave(state, watcher, watchers)
            case _:
                self._vote(state, command)

    def _voter(self) -> int:
        if self.channel.first_peer is None:
            raise Refusal(CommandError.NO_VOTE)
        return self.channel.first_peer

    def _vote(self, state: Match, command: commands.Command) -> None:
        me, absence = self._voter(), self.absence
        match command:
            case commands.Pause(seat):
                absence.breaks.pause(me, seat if seat in range(len(state.players)) else None)
            case commands.Resume():
                absence.breaks.resume()
            case commands.Skip():
                absence.wish_skip(state, None)
            case commands.Abandon():
                absence.wish(MotionKind.ABANDON)
            case commands.VoteClock(seconds):
                absence.wish_clock(state, seconds or 0)

    def _hopeless(self, state: Match) -> bool:
        """Return whether too few peers remain for a vote to end the game.

        Usually that is because the quorum is out of reach. At a strict table the quorum is larger
        than a majority, so a majority can also vote a peer out and leave too few to settle
        anything.
        """
        body = self.channel.body
        too_few = body.majority <= body.n - len(state.expelled | state.presence.gone) < body.quorum
        return too_few or not self.channel.has_quorum()

    def _play(self, state: Match, command: commands.Play) -> None:
        need = state.need
        if awaited := rivals.awaited(state):
            raise Refusal(CommandError.GAME_WAITS, players=[state.players[s] for s in awaited])
        if need.step is not Step.MOVE or need.seat is None or need.peer is None:
            raise Refusal(CommandError.NOT_YOUR_TURN, player=None)
        if need.peer not in self.channel.authors or need.seat != command.seat:
            raise Refusal(CommandError.NOT_YOUR_TURN, player=state.players[need.seat])
        if self.authoring.intent is not None:
            raise Refusal(CommandError.MOVE_PENDING)
        if callers := self.absence.breaks.names(state):
            raise Refusal(CommandError.GAME_PAUSED, player=callers[0])
        if self.authoring.open_turn() is None:
            raise Refusal(CommandError.CARDS_NOT_OPEN)
        view = self.channel.signers[need.peer].view(state, need.seat)
        view.check(command.move)
        ran_out = state.clock if command.by_clock else None
        holder = state.holders[need.seat].holder
        self.authoring.play(Intent(view.number, need.seat, command.move, ran_out, holder))

    def _skip(self, state: Match, holding: Holding, player: str) -> None:
        """Skip the named player, either as one seat or together with their whole laptop.

        If other seats play on at that laptop and it is present, we move to bench only this seat.
        Otherwise, or if the seat is already benched, the motion is against the whole laptop. A seat
        of our own is simply put to rest, which needs no vote.
        """
        presence, seat = state.presence, holding.seat
        one_seat = state.allows(MotionKind.BENCH, seat) and not state.end
        if holding.peer in self.channel.authors:
            if state.charter.body.agreement is None or state.end:
                raise Refusal(CommandError.OWN_SEAT, player=player)
            self._rest(state, seat)
            return
        self._voter()
        laptop = state.roster.beside(holding.peer)
        shared = any(
            other.peer in laptop and other.seat != seat and other.seat not in presence.resigned
            for other in state.holders
        )
        present = holding.peer in state.present and not self.channel.is_missing(holding.peer)
        if holding.peer in presence.gone:
            raise Refusal(CommandError.HAS_RESIGNED, player=player)
        if one_seat and ((shared and present) or state.roster.is_annex(holding.peer)):
            _check_spare(state, seat)
            self.absence.wish(MotionKind.BENCH, seat)
        else:
            self.absence.wish_skip(state, holding.peer)

    def _rest(self, state: Match, seat: int) -> None:
        _check_spare(state, self._own_seat(state, seat))
        self.seat_wishes.attend(seat, here=False)

    def _admit(self, state: Match, holding: Holding, player: str) -> None:
        presence, own = state.presence, holding.peer in self.channel.authors
        if not (own and holding.seat in presence.resting):
            self._voter()
        if not own and holding.peer in state.expelled:
            for peer in state.roster.beside(holding.peer):
                self.absence.wish(MotionKind.ADMIT, peer)
        elif holding.seat in presence.resigned:
            raise Refusal(CommandError.HAS_RESIGNED, player=player)
        elif holding.seat in presence.benched:
            self.absence.wish(MotionKind.RECALL, holding.seat)
        elif own and holding.seat in presence.resting:
            self.seat_wishes.attend(holding.seat, here=True)
        else:
            code = CommandError.OWN_SEAT if own else CommandError.NOT_EXPELLED
            raise Refusal(code, player=player)

    def _own_seat(self, state: Match, seat: int) -> int:
        if state.charter.body.agreement is None:
            raise Refusal(NoLeave.OLD_GAME)
        if not any(seat in state.seats_of(peer) for peer in self.channel.authors):
            raise Refusal(NoLeave.NOT_YOUR_SEAT)
        if seat in state.presence.resigned:
            raise Refusal(CommandError.HAS_RESIGNED, player=state.players[seat])
        return seat

    def _hand_seat(self, state: Match, command: commands.HandSeat) -> None:
        channel, seat = self.channel, self._own_seat(state, command.seat)
        hold = Hold(seat, "", STAND_IN)
        if command.name is not None:
            if not (name := clean_name(command.name)):
                raise Refusal(CommandError.BAD_NAME)
            person = Identity(command.person or channel.context.entropy(32))
            hold = Hold(seat, name, Person.make(person, channel.identity.key))
        handover.check_hold(state, state.seat_peers[seat], hold)
        self.seat_wishes.hand(hold, command.removed)

    def _leave(self, state: Match, watcher: str | None, watchers: Mapping[str, bytes]) -> None:
        if self.leaving.under_way:
            raise Refusal(CommandError.LEAVING)
        if watcher is None:
            self.leaving.to_bots(state)
        elif key := watchers.get(name_key(watcher)):
            self.leaving.to_watcher(state, key, watcher)
        else:
            raise Refusal(CommandError.NO_SUCH_WATCHER, player=watcher)


def _check_spare(state: Match, seat: int) -> None:
    if rivals.needs_seats(state, [seat]):
        raise Refusal(CommandError.WOULD_WAIT, players=(state.players[seat],))


def named(state: Match, player: str) -> Holding:
    """Find a seat by its own name, or by the name of the person who holds it now."""
    # A game that was saved earlier may have two seats that differ only in an apostrophe.
    for same in (likeness, name_key):
        for holding in state.holders:
            if same(player) in (same(holding.player), same(holding.name or holding.player)):
                return holding
    raise Refusal(CommandError.NO_SUCH_PLAYER, player=player)
