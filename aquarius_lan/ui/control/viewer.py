"""One screen's way to the hub: what it may do there, and carrying that out."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass
from pathlib import Path
from random import Random

from aquarius_lan import bots
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.ui.characters import new_bot
from aquarius_lan.ui.control import leaving
from aquarius_lan.ui.control.looking_back import LookingBack
from aquarius_lan.ui.control.retry import only_looks
from aquarius_lan.ui.errors import Failure
from aquarius_lan.ui.i18n import speaking
from aquarius_lan.ui.parsing.names import find_player, matching
from aquarius_lan.ui.parsing.notation import write_move
from aquarius_lan.ui.snapshot import RUNNING, Argument, Snapshot, player_names
from aquarius_lan.ui.text import hints
from aquarius_lan.ui.text import seats as seat_words
from aquarius_lan.ui.text.phrases import short_id
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.verbs import conditions
from aquarius_lan.ui.verbs.catalogue import BY_NAME
from aquarius_lan.ui.verbs.parser import Call, parse
from aquarius_lan.ui.verbs.verb import AddBot, Ask, Give, GoTo, Invite, KeepGoal, RematchAt, Topic

_ABOUT_OWN_SEAT = (
    commands.SeatCommand
    | commands.Play
    | commands.TookHint
    | commands.Attend
    | commands.Say
    | commands.Resign
)
"""A guest's screen may give these without a verb, because each is kept to the guest's own seat."""
_NO_DEVICE_ASKS = (ScreenError.NOBODY_ASKS, ScreenError.NO_SUCH_GUEST, ScreenError.ONLY_WITH_SEAT)


@dataclass(frozen=True)
class WordedHint:
    """A hint. All of it can give the goal away."""

    move: Move
    line: str
    """What to type for it."""
    text: str
    """The move and its reason."""
    reason: str


class Viewer(LookingBack):
    """All that a screen has of the hub. What it refuses raises `Refusal`, and changes nothing."""

    _warned: commands.Command | None = None
    """What the last line asked for, if it must be typed again."""

    @property
    def next_table(self) -> str | None:
        return self._hub.next_table

    async def run(self) -> None:
        """Run the hub until the laptop closes. Raises the `Refusal` of one that cannot start."""
        self._check_operator()
        await self._hub.run()

    def submit(self, line: str, sure: bool = False) -> Ask | None:
        """Carry out a typed line, which is a move or a verb. See `do`."""
        warned, self._warned = self._warned, None
        parsed = parse(line, self.snapshot())
        if isinstance(parsed, Call):
            self._warned = warned
            return self.do(parsed.verb.name, *parsed.arguments, sure=sure)
        if parsed and self._retry:
            return Ask(Topic.RETRY, move=parsed.move)
        if parsed:
            self.command(parsed)
        return None

    def do(self, verb: str, *arguments: Argument, sure: bool = False) -> Ask | None:
        """Carry out a verb, or hand back what only the front end can show.

        Unless `sure`, it must be given twice if it stops the game, or could hit another person.
        """
        warned, self._warned = self._warned, None
        if verb not in BY_NAME:
            raise Refusal(ScreenError.UNKNOWN_COMMAND, word=verb, known=list(BY_NAME))
        if not only_looks(verb) and verb != "say":
            self.stop_retrying()
        snapshot = self.snapshot() if only_looks(verb) else self.at_table()
        request = BY_NAME[verb].request(snapshot, arguments)
        if isinstance(request, commands.Command):
            request = self._kept_to_own_seat(request, snapshot)
        BY_NAME[verb].who.check(snapshot)
        match request:
            case Ask():
                return request
            case KeepGoal(on):
                self._keep_goal(on)
            case Invite(on, host):
                self._hub.invitations.site().invite(on, host)
            case Give(name):
                self._give(name, snapshot)
            case AddBot(level):
                self._add_bot(level or self.autoplay_options.level)
            case RematchAt(level):
                self._rematch_at(level, snapshot)
            case GoTo(table):
                self._hub.next_table = table
                self.quit()
            case _:
                warning = None if sure else self._warning(verb, request, snapshot)
                if warning and request != warned:
                    self._warned = request
                    raise warning
                self._send(request)
        return None

    def command(self, command: commands.Command) -> None:
        """Give a move, or a command that the program gives for a person and that has no verb."""
        to_a_bot = isinstance(command, commands.HandSeat) and command.name is None
        if not (to_a_bot or isinstance(command, _ABOUT_OWN_SEAT)):
            self._check_operator()
        self._send(self._kept_to_own_seat(command, self.at_table()))

    def quit_warning(self) -> str:
        """Whom `quit` would stop, and the ways to go that would not. Empty if it stops nobody."""
        snapshot, warnings = self.at_table(), []
        if snapshot.guests:
            warnings.append(seat_words.stranded(snapshot.guests))
        if snapshot.game and snapshot.needed:
            refusal = snapshot.game.leave.refusal
            warnings.append(seat_words.quit_warning(refusal, snapshot.successors))
        return " ".join(warnings)

    def quit(self) -> None:
        """Step away without asking. The game can be resumed."""
        self.command(commands.Quit())

    async def hint(self) -> WordedHint:
        """Tells the table, then thinks. Only on the turn of the person at the keyboard."""
        snapshot = self.snapshot()
        conditions.hints_on(snapshot)
        players = player_names(snapshot)
        view = snapshot.turn_view()
        if retry := self._retry:
            with speaking(self.language):
                move, text, reason = retry.coach.answer(retry.number)
            return WordedHint(move, write_move(move, view, players), text, reason)
        self.command(commands.TookHint(view.turn))
        hint = await asyncio.to_thread(bots.hint, view, Random())
        with speaking(self.language):
            text, reason = hints.hint(hint, view, players), hints.reason(hint)
        return WordedHint(hint.move, write_move(hint.move, view, players), text, reason)

    async def export(self, file: str = "") -> str:
        """Write the latest game's page. Returns where, in a sentence."""
        from aquarius_lan.ui.web.export.writing import write_page

        self._check_operator()
        if self._hub.judged is None:
            raise Refusal(ScreenError.NO_FINISHED_GAME)
        report = self._hub.judged.report
        path = Path(file.strip("\"'") or f"aquarius-{short_id(report.game or '')}.html")
        try:
            with speaking(self.language):
                return await asyncio.to_thread(write_page, report, path)
        except Failure as failure:
            raise Refusal(ScreenError.NOT_EXPORTED, reason=str(failure)) from failure

    def _warning(self, verb: str, command: commands.Command, snapshot: Snapshot) -> Refusal | None:
        if verb == "leave" and (stranding := leaving.stranding(command, snapshot)):
            return stranding
        if isinstance(command, commands.Quit) and self.quit_warning():
            return Refusal(ScreenError.QUIT_STOPS_GAME, warning=self.quit_warning)
        return leaving.warning(command, snapshot)

    def _send(self, command: commands.Command) -> None:
        try:
            self._hub.command(self, command)
        except Refusal as refused:
            # A guest is not told the names of the laptop's files.
            if "path" in refused.details and not self.operator:
                raise Refusal(ScreenError.LAPTOP_TROUBLE) from None
            raise

    def _give(self, name: str, snapshot: Snapshot) -> None:
        """A guest whose earlier key this laptop holds gets that back, and needs no voucher."""
        name = self._asker(name, snapshot)
        if snapshot.game and any(request.answers_to(name) for request in snapshot.game.requests):
            self._send(commands.GiveSeat(name))
            return
        claims = snapshot.lobby.claims if snapshot.lobby else ()
        claimed = any(name_key(name) in map(name_key, claim) for claim in claims)
        try:
            self._hub.invitations.site().give(name)
        except Refusal as refusal:
            if (
                refusal.code is ScreenError.NOBODY_ASKS
                and not snapshot.web
                and snapshot.stage in RUNNING
            ):
                raise Refusal(CommandError.NO_SUCH_REQUEST, name=name) from None
            if not claimed or refusal.code not in _NO_DEVICE_ASKS:
                raise
            self._send(commands.Vouch(name))

    def _asker(self, typed: str, snapshot: Snapshot) -> str:
        """The name in a request that this is the start of. A code must be typed whole.

        The whole name of somebody else at the table is not taken for the start of a longer one.
        """
        requests = snapshot.game.requests if snapshot.game else ()
        claims = snapshot.lobby.claims if snapshot.lobby else ()
        pairs = [*claims, *((request.holder, request.asker) for request in requests)]
        names = [*self._hub.invitations.asked_for, *(name for pair in pairs for name in pair)]
        names = list({name_key(name): name for name in names}.values())
        whole = [*player_names(snapshot), *snapshot.guests, *(one.digits for one in requests)]
        if name_key(typed) in map(name_key, whole) or not matching(typed, names):
            return typed
        return find_player(typed, names)

    def _add_bot(self, level: str) -> None:
        status = self._hub.status
        others = [player.name for player in status.lobby.players] if status.lobby else []
        bot = new_bot(level, [*(one.seat.name for one in status.seats), *others])
        self.command(commands.AddSeat(bot, level=level))

    def _rematch_at(self, level: str, snapshot: Snapshot) -> None:
        """Swap this laptop's bots for as many of that level, and say ready."""
        self._check_operator()
        conditions.a_lobby(snapshot)
        conditions.an_own_bot(snapshot)
        others = [one for one in snapshot.seats if one.seat.bot and one.level != level]
        for one in others:
            self.command(commands.RemoveSeat(one.id))
        for _one in others:
            self._add_bot(level)
        self._send(commands.Ready())

    def _kept_to_own_seat(self, command: commands.Command, snapshot: Snapshot) -> commands.Command:
        """Refuse a command for another's seat in the game. `ViewerSeats` guards the lobby's."""
        match command:
            case commands.Play(seat) | commands.TookHint(seat):
                if snapshot.seat_view().seat != seat:
                    raise Refusal(ScreenError.NOT_YOUR_SEAT)
                if isinstance(command, commands.Play) and not snapshot.plays_by_hand(seat):
                    raise Refusal(ScreenError.BOT_PLAYS_SEAT)
            case commands.Say(text, seat) if seat not in snapshot.people:
                # With no seat, the session would speak under the name of the laptop's first player.
                named = self.operator or snapshot.seats
                return commands.Say(text, None if named else snapshot.dealt_seat())
            case commands.TakeSeat(player) if not self.operator and (game := self._hub.status.game):
                own_bots = (at for at, it in enumerate(game.players) if it.mine and it.bot)
                seat = player_names(snapshot).index(player)
                if seat in own_bots and seat not in snapshot.takeable:
                    raise Refusal(ScreenError.NOT_TAKEABLE)
            case commands.Leave():
                status, seat_left = self._hub.status, snapshot.seat
                return leaving.command_for(command, status, seat_left, self.operator)
            case commands.Resign(seat) | commands.Attend(seat) | commands.HandSeat(seat, None):
                if seat not in snapshot.people:
                    raise Refusal(ScreenError.NOT_YOUR_SEAT)
        return command

    def _check_operator(self) -> None:
        if not self.operator:
            raise Refusal(ScreenError.OPERATOR_ONLY)
