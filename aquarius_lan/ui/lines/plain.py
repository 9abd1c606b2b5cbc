"""`--plain`: the game as lines of text, for screen readers and terminals with no cursor.

Nothing is ever redrawn, so each thing is said once, when it happens, and the rest on request.
"""

from __future__ import annotations

import asyncio
import shutil
import sys
from dataclasses import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.engine.waits import Ending
from aquarius_lan.league.night import Night
from aquarius_lan.net.api import events
from aquarius_lan.net.api.settings import HINTS
from aquarius_lan.net.api.status import STOPPED, LobbyStatus, Waiting, WaitReason
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.control.chat_offer import ChatOffer
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.lines.line_mode import LineMode
from aquarius_lan.ui.lines.pipes import Input, Output
from aquarius_lan.ui.parsing.names import words_of
from aquarius_lan.ui.snapshot import player_names
from aquarius_lan.ui.suggestion import suggestion
from aquarius_lan.ui.text import codes, invitation, moves, overview, ring, standings, verdict
from aquarius_lan.ui.text import events as event_words
from aquarius_lan.ui.text import lobby as lobby_words
from aquarius_lan.ui.text import seats as seat_words
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.text.web_codes import WebNotice

_SELF_EVIDENT = (WaitReason.MOVE, *STOPPED, WaitReason.NOTHING)
_PATIENCE_SECONDS = 1.0
_AFTER_A_GAME = ("rematch", "review", "replay", "export", "quit")


class PlainMode(LineMode):
    def __init__(
        self, viewer: Viewer, lines: Input, output: Output, solo: bool, seats: bool = True
    ) -> None:
        super().__init__(viewer, lines, output, solo)
        self._seats = seats
        self._offer = ChatOffer(viewer)
        self._lobby_line = ""
        self._told_addresses: tuple[str, ...] | None = None
        self._told_goal: set[int] = set()
        """The seats that have been told their goal in this game."""
        self._hand_on_screen: int | None = None
        """The seat whose cards can still be read on the terminal."""
        self._called: int | None = None
        """The seat that has been asked to press Enter. A stray Enter must show nobody's cards."""
        self._explained = False
        self._told_quarters = -1
        self._owes_level = False
        """The game that has just ended may reach the standings only after its verdict."""
        self._told_night, self._told_leaders = Night(), ""
        self._told_queue = self._promised = self._told_group = ""

    async def play(self) -> None:
        if not self._seats:
            self.output.say(_("Looking for the table."))
        await self.run(self._report_delays())

    def show(self, event: events.Event) -> None:
        if isinstance(event, events.MoveEvent):
            if not (isinstance(event, events.Moved) and event.shown):
                self._show_move(event, self.viewer.player_names())
            return
        snapshot, say = self.viewer.snapshot(), self.output.say
        if words := event_words.telling(event, player_names(snapshot), snapshot.game):
            my_turn = snapshot.game is not None and snapshot.game.to_play in snapshot.people
            rings = event_words.rings(event, my_turn) and sys.stdout.isatty()
            say(str(words()) + "\a" * rings)
        match event:
            case events.Notice(code) if code is WebNotice.INVITED:
                say(
                    " ".join(
                        [f"{invitation.heading()}:", *invitation.typed_cures(snapshot.other_hosts)]
                    )
                )
            case events.LobbyChanged(lobby):
                self._show_lobby(lobby)
            case events.Started():
                self._lobby_line, self._told_goal, self._called = "", set(), None
                if snapshot.game:
                    say(*seat_words.of_game(snapshot.game))
                say(*overview.table(event.public.table))
            case events.TurnBegan():
                self._begin_turn(event)
            case events.SeatChanged(holding, mine=True) if holding.name:
                self._told_goal.discard(holding.seat)
                say(
                    _('You play the seat of {player} now. Try "hand", "table", "help".').format(
                        player=holding.player
                    )
                )
            case events.SeatChanged(holding):
                self._scroll_hand_away(holding.seat)
            case events.Judged():
                self._show_verdict(event)

    def _show_move(self, event: events.MoveEvent, players: tuple[str, ...]) -> None:
        self._scroll_hand_away(event.seat)
        changes = moves.chain_changes(event.before.table, event.after.table)
        lines = event_words.of_move(event, players)(), changes, ring.course(event.move, players)
        self.output.say(*filter(None, lines))

    async def obey(self, line: str) -> None:
        snapshot = self.viewer.snapshot()
        if not words_of(line) and snapshot.awaited and snapshot.seat == self._called:
            self._offer.withdraw()
            self._take_over()
        elif ask := self._offer.submit(line):
            self._told_quarters = -1
            self.output.say(*await answer(self.viewer, ask, self._tell_progress))

    def _tell_progress(self, share: float) -> None:
        if (quarters := int(4 * share)) > self._told_quarters:
            self._told_quarters = quarters
            self.output.say(f"{_('Judging the moves:')} {share:.0%}")

    def refuse(self, refused: Refusal) -> None:
        snapshot = self.viewer.snapshot()
        if refused.code == ScreenError.PASS_THE_LAPTOP:
            self._called = snapshot.seat
        # A script's empty line means nothing, and an awaited person's shows their cards.
        if snapshot.awaited or not sys.stdin.isatty():
            self._offer.withdraw()
        self.output.say(self._offer.added_to(codes.refusal(refused, player_names(snapshot))))

    def keeps_script_in_step(self) -> bool:
        return not sys.stdin.isatty()

    def changed(self) -> None:
        if not ((snapshot := self.viewer.snapshot()).shared or snapshot.retrying):
            self._mention_goal()
        self._mention_queue()
        self._mention_standings()
        self._mention_level()
        super().changed()

    def _mention_standings(self) -> None:
        """As they come from the disk or another laptop. Never in the middle of a game."""
        snapshot = self.viewer.snapshot()
        if snapshot.lobby is None or (snapshot.game and not snapshot.judged):
            return
        if (group := standings.next_game(snapshot.group)) not in ("", self._told_group):
            self._told_group = group
            self.output.say(group)
        if snapshot.night != self._told_night:
            self._told_night = snapshot.night
            self.output.say(*standings.tonight(snapshot.night))
        leaders = standings.leaders(snapshot.standings)
        if leaders != self._told_leaders and not snapshot.judged:
            self._told_leaders = leaders
            self.output.say(leaders)

    def _mention_level(self) -> None:
        snapshot = self.viewer.snapshot()
        if self._owes_level and (next_bot := suggestion(snapshot)):
            self._owes_level = False
            how = _('Type "rematch {level}" for that.').format(level=next_bot.level)
            self.output.say(f"{next_bot.text} {how}" if next_bot.is_new else next_bot.text)

    def _mention_queue(self) -> None:
        """The lobby's own line has the queue."""
        snapshot = self.viewer.snapshot()
        queue, promise = lobby_words.queue(snapshot.waiting), str(lobby_words.promise(snapshot))
        if queue and queue != self._told_queue and not snapshot.lobby:
            self.output.say(queue)
        if promise and promise != self._promised:
            self.output.say(promise)
        self._told_queue, self._promised = queue, promise

    def _show_lobby(self, lobby: LobbyStatus) -> None:
        snapshot, say = self.viewer.snapshot(), self.output.say
        # Alone at the table there is nobody to wait for, and the first game starts at once.
        if self._solo and snapshot.judged is None:
            return
        line = event_words.lobby(snapshot.table, lobby)
        if line != self._lobby_line and lobby.players:
            say(line)
        if not self._lobby_line and lobby.seated and snapshot.judged is None:
            say(_('Type "ready" when everybody is here, "bot add" for a bot, or "help".'))
        self._lobby_line = line
        addresses = snapshot.join_addresses
        if lobby.alone and addresses is not None and addresses != self._told_addresses:
            self._told_addresses = addresses
            say(*event_words.join_lines(addresses))

    def _begin_turn(self, turn: events.TurnBegan) -> None:
        snapshot, say = self.viewer.snapshot(), self.output.say
        if not turn.mine:
            say(_("Turn {number}: {player} is to play.").format(**vars(turn)))
        elif not snapshot.plays_by_hand(turn.seat):
            return
        elif self.viewer.must_pass(turn.seat):
            say(_("Turn {number}: {player} has no legal play, and passes.").format(**vars(turn)))
        elif snapshot.awaited:
            self._scroll_hand_away(self._hand_on_screen)
            self.refuse(Refusal(ScreenError.PASS_THE_LAPTOP, player=turn.player))
        else:
            self._show_turn(turn.view)

    def _take_over(self) -> None:
        self.viewer.take_over()
        snapshot = self.viewer.snapshot()
        view, self._hand_on_screen, self._called = snapshot.seat_view(), snapshot.seat, None
        if view.can_move:
            self._show_turn(view)
        else:
            self._mention_goal()

    def _scroll_hand_away(self, seat: int | None) -> None:
        """Scrolling is the only way to take a hand off the screen."""
        if seat is not None and seat == self._hand_on_screen:
            self._hand_on_screen = None
            if sys.stdout.isatty():
                self.output.say(*[""] * shutil.get_terminal_size().lines)

    def _show_turn(self, view: View) -> None:
        say, game = self.output.say, self.viewer.snapshot().game
        if game is None:
            return
        player = game.players[view.turn].person
        self._mention_goal(again=self.viewer.snapshot().goal_in_view and view.number > view.seats)
        bell = "\a" if sys.stdout.isatty() and not self._solo else ""
        text = _("Turn {number}: your turn, {player}.").format(number=view.number, player=player)
        say(text + bell)
        if game.clock:
            say(overview.clock(game.clock))
        say(overview.chains(view), *overview.hand(view.hand))
        if not self._explained:
            self._explained = True
            how = _(
                'Play as in "2 p49": a card, then a cell. Try "moves", "table", "hint", "help".'
            )
            if not game.settings[HINTS]:
                how = _('Play as in "2 p49": a card, then a cell. Try "moves", "table", "help".')
            say(how)

    def _mention_goal(self, again: bool = False) -> None:
        """The goal shows at the deal. Unless it is kept in view, it then has to be asked for."""
        snapshot = self.viewer.snapshot()
        view = snapshot.view
        if view is None or view.seat is None or view.goal is None:
            return
        if (
            again
            or view.seat not in self._told_goal
            or (snapshot.goal_in_view and snapshot.goal_news)
        ):
            self._told_goal.add(view.seat)
            self.output.say(overview.goal(view))
        elif snapshot.goal_news:
            self.output.say(_('Your goal may have changed. Type "goal" to see it.'))
        if snapshot.goal_news:
            self.viewer.saw_goal()

    def _show_verdict(self, judged: events.Judged) -> None:
        snapshot, report, say = self.viewer.snapshot(), judged.report, self.output.say
        if trace := report.trace:
            last = trace.turns[-1].after if trace.turns else trace.start
            say(overview.goals(trace.players, last.goals))
            won = () if report.reason is Ending.RESIGNED else trace.winners
            say(*(overview.winning_chain(last.table, last.goals[seat]) for seat in won))
        say(*verdict.summary(report), _('"log" ends with the whole report.'))
        if judged.record:
            say(verdict.record_line(judged.record))
        # A notice of its own crowns the night's winner.
        say(*standings.tonight(snapshot.night)[: 1 if snapshot.night.champions else None])
        self._told_night = snapshot.night
        self._owes_level = True
        self._mention_level()
        choices = [verb for verb in _AFTER_A_GAME if verb in snapshot.offers]
        say(_("Type one of: {choices}.").format(choices=", ".join(choices)))

    async def _report_delays(self) -> None:
        """Say what the game waits for, when that lasts long enough for a player to wonder."""
        last: Waiting | None = None
        told: Waiting | None = None
        while True:
            await asyncio.sleep(_PATIENCE_SECONDS)
            game = self.viewer.snapshot().game
            wait = game.waiting if game else None
            if not game or wait is None or (wait.what in _SELF_EVIDENT and wait.skip_in is None):
                last = told = None
                continue
            timeless = replace(wait, skip_in=None)
            if timeless == last != told:
                self.output.say(str(event_words.awaited(game)))
                told = timeless
            last = timeless
