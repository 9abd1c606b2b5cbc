"""The page for sitting at a table, from the lobby to the verdict. It turns keys into lines."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from itertools import islice, takewhile

from aquarius_lan.engine.moves import ShuffleHands, TradeHands
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import DEFAULT_RULES, RULE_SETS
from aquarius_lan.engine.view import View
from aquarius_lan.net import events
from aquarius_lan.ui.console.board import Camera
from aquarius_lan.ui.console.canvas import Box, Canvas
from aquarius_lan.ui.console.chrome import KeyHelp, Prompt, Said, Tone, draw_prompt, remark_above
from aquarius_lan.ui.console.ending import Ending, report_lines
from aquarius_lan.ui.console.keys import ARROWS, SCROLLS, Click, Key
from aquarius_lan.ui.console.lobby import Lobby, draw_waiting
from aquarius_lan.ui.console.manual import help_reader, rules_reader
from aquarius_lan.ui.console.page import Host, Page
from aquarius_lan.ui.console.plan import Plan, expanded
from aquarius_lan.ui.console.playing import Playing, common_keys
from aquarius_lan.ui.console.privacy import News, Privacy
from aquarius_lan.ui.console.reader import Reader
from aquarius_lan.ui.console.replay import Replay
from aquarius_lan.ui.console.theme import Theme
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.control.controller import Controller, Line
from aquarius_lan.ui.errors import Rejected
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.language.completion import completions
from aquarius_lan.ui.language.drafts import is_move
from aquarius_lan.ui.language.names import find_word, words_of
from aquarius_lan.ui.language.parser import LOBBY_WORDS, Ask, Topic, player_names, seat_view
from aquarius_lan.ui.words import codes
from aquarius_lan.ui.words import events as told

_TWINS = {
    Key.HELP: Topic.HELP,
    Key.GOAL: Topic.GOAL,
    Key.LOG: Topic.LOG,
    Key.ZOOM: Topic.ZOOM,
    Key.HINT: Topic.HINT,
}
_STEPS = {Key.TAB: 1, Key.BACK_TAB: -1}
_RECENT = 30

Screen = Lobby | Playing | Ending | None
"""None while the table is being found, or the deck sealed."""


def _said(line: Line) -> Said:
    if isinstance(line.event, events.Moved):
        return Said(line.text)
    if isinstance(line.event, events.Chatted):
        return Said(line.text, Tone.STRONG)
    return Said(line.text, Tone.DIM if isinstance(line.event, events.Started) else Tone.NOTE)


class TablePage(Page):
    def __init__(
        self, host: Host, controller: Controller, others: Callable[[], Sequence[str]] = tuple
    ) -> None:
        """`others` names the other open tables on the network."""
        super().__init__(host)
        self.controller = controller
        self.next_table: str | None = None
        """Where the player wants to go from here."""
        self._others = others
        self._status = controller.status
        self._privacy = Privacy(host)
        self._camera = Camera()
        self._plan: Plan | None = None
        self._reader: Reader | None = None
        self._replay: Replay | None = None
        self._notice: Said | None = None
        self._completions: list[str] = []
        self._asked_to_quit = False
        self._gathering = False
        """The player has turned from the last game's end to the lobby of the next."""
        self._rung: tuple[str, int] | None = None
        controller.listeners.append(self._hear)
        controller.on_change = self._changed

    async def run(self) -> None:
        await self.controller.run()
        self.done = True

    def front(self) -> Page:
        return self._replay if self._replay and not self._replay.done else self

    def leave(self) -> None:
        self.controller.quit()

    def title(self) -> str:
        screen = self.screen()
        title = f"Aquarius: {self._status.table}"
        mine = isinstance(screen, Playing) and screen.my_turn
        return f"{_('YOUR TURN')} - {title}" if mine else title

    def screen(self) -> Screen:
        status, controller = self._status, self.controller
        game, lobby = status.game, status.lobby
        if lobby and (game is None or self._gathering):
            others = self._others() if all(sitter.mine for sitter in lobby.players) else ()
            level_of = controller.bots.level_of
            return Lobby(status, lobby, controller.address, level_of, controller.score, others)
        if game and (game.ending or game.report):
            since = takewhile(lambda line: not _ends_game(line), reversed(controller.log))
            record = controller.judged.record if controller.judged else None
            return Ending(
                status, game, record, controller.score, list(map(_said, islice(since, 1)))
            )
        if game and game.public:
            return Playing(status, game, game.public, self._planned(), self._privacy)
        return None

    def _view(self) -> View | None:
        game, seat = self._status.game, self._privacy.seat
        over = game is None or game.ending or game.report
        return game.views.get(seat) if game and not over and seat is not None else None

    def _planned(self) -> Plan | None:
        view, plan = self._view(), self._plan
        if view is None:
            return None
        if plan is None or plan.line != self.line or plan.view is not view:
            plan = self._plan = Plan(self.line, view, player_names(self._status))
        return plan

    def _hear(self, event: events.Event) -> None:
        self._privacy.hear(event)
        if isinstance(event, events.Started):
            self._camera = Camera(self._camera.zoom)
            self._replay = None
        # A number on the command line would now mean another card.
        swapped = isinstance(event, events.Moved) and isinstance(
            event.move, TradeHands | ShuffleHands
        )
        if (swapped or isinstance(event, events.Ended)) and is_move(self.line):
            self.write("")
        if isinstance(event, events.Moved | events.Started | events.Ended):
            self.problem = ""

    def _changed(self) -> None:
        status = self._status = self.controller.status
        privacy, game = self._privacy, status.game
        self._gathering = self._gathering and status.lobby is not None
        privacy.follow(self.controller.seat, shared=len(self.controller.people) > 1)
        view = self._view()
        if view and view.goal and privacy.news is News.DEALT:
            privacy.show_goal()
        screen = self.screen()
        if game and isinstance(screen, Playing) and screen.my_turn:
            turn = game.game, screen.public.number
            if turn != self._rung:
                self._rung = turn
                self.host.ring()
        self.host.redraw()

    def edited(self, line: str, cursor: int) -> None:
        grown, view = len(line) > len(self.line), self._view()
        super().edited(line, cursor)
        self._notice, self._completions, self._asked_to_quit = None, [], False
        self._privacy.goal = False
        if is_move(line):
            self._reader = None
        if grown and view and (words := expanded(line, view)) != line:
            self.write(words)

    def handle(self, click: Click) -> bool:
        self._notice = None
        if click not in _STEPS:
            self._completions = []
        if click is not Key.INTERRUPT:
            self._asked_to_quit = False
        if not isinstance(click, Key):
            self._privacy.goal = False
        try:
            return super().handle(click)
        except Rejected as rejected:
            self.problem = str(rejected)
            return True

    def enter(self, line: str) -> None:
        words, screen = words_of(line), self.screen()
        plan = self._planned() if line == self.line else None
        if not words:
            self._enter_nothing(screen)
        elif self._privacy.awaited is not None and is_move(line) and isinstance(screen, Playing):
            self.write("")
        elif plan and (advanced := plan.advanced()):
            self.write(advanced)
        elif words[0].lower() == "go" and isinstance(screen, Lobby) and screen.elsewhere:
            self.next_table = find_word(" ".join(words[1:]), screen.elsewhere)
            self.leave()
        else:
            ask = self.controller.submit(line)
            if line == self.line:
                self.write("")
            if ask:
                self._show(ask)
            elif words[0].lower() in ("ready", "rematch", "rules", *LOBBY_WORDS):
                self._gathering = self._status.lobby is not None

    def _enter_nothing(self, screen: Screen) -> None:
        privacy = self._privacy
        self.write("")
        if self._reader:
            self._reader = None
        elif isinstance(screen, Lobby):
            self.controller.submit(screen.obvious())
        elif privacy.awaited is not None:
            privacy.take_over()
            self._changed()
        else:
            self.write(privacy.hint.line if privacy.hint else "")
            privacy.hide()

    def _show(self, ask: Ask) -> None:
        controller, status = self.controller, self._status
        if ask.topic in (Topic.GOAL, Topic.HINT, Topic.HAND, Topic.MOVES):
            self._check_seated()
        reader, self._reader = self._reader, None
        trace = status.game.report.trace if status.game and status.game.report else None
        match ask.topic:
            case Topic.HELP:
                self._open(reader, help_reader(in_lobby=isinstance(self.screen(), Lobby)))
            case Topic.RULES:
                table = status.lobby or status.game
                rules = RULE_SETS.get(ask.argument) or (table.rules if table else DEFAULT_RULES)
                self._reader = rules_reader(rules)
            case Topic.LOG:
                self._open(reader, Reader(_("Log and chat"), self._whole_log, follow=True))
            case Topic.ZOOM:
                self._camera.next_zoom()
            case Topic.GOAL if self._privacy.goal:
                self._privacy.hide()
            case Topic.GOAL:
                self._privacy.show_goal()
            case Topic.HINT:
                self._wait_for(self._hint)
            case Topic.REPLAY if trace:
                self._replay = Replay(self.host, trace, status.table)
            case _:
                self._wait_for(lambda: self._answer(controller, ask))

    def _open(self, old: Reader | None, new: Reader) -> None:
        """The key that opened a text closes it too."""
        self._reader = None if old and old.title == new.title else new

    def _check_seated(self) -> None:
        if self._privacy.awaited is not None:
            raise Rejected(_("First press Enter, to say that the laptop is in front of you."))
        try:
            seat_view(self._status, self._privacy.seat)
        except Refusal as refused:
            raise Rejected(codes.refusal(refused)) from refused

    def _wait_for(self, work: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await work()
            except Rejected as rejected:
                self._notice, self.problem = None, str(rejected)

        self._notice = Said(_("One moment…"), Tone.DIM)
        self.host.spawn(run())

    async def _hint(self) -> None:
        asked = self._view()
        advice = await self.controller.hint()
        view, self._notice = self._view(), None
        if asked and view and (view.seat, view.number) == (asked.seat, asked.number):
            self.write("" if is_move(self.line) else self.line)
            self._privacy.show_hint(advice)

    async def _answer(self, controller: Controller, ask: Ask) -> None:
        lines = [Said(text) for text in await answer(controller, ask, controller.seat)]
        self._notice = Said(lines[0].text, Tone.GOOD) if ask.topic is Topic.EXPORT else None
        if ask.topic is not Topic.EXPORT:
            self._reader = Reader(ask.topic.value, lambda: lines)

    def _whole_log(self) -> list[Said]:
        judged = self.controller.judged
        report = report_lines(judged.report, judged.record) if judged else []
        return [*map(_said, self.controller.log), *report]

    def press(self, key: Key) -> bool:
        plan = self._planned()
        if self._reader and self._reader.press(key):
            pass
        elif key in _TWINS:
            self._show(Ask(_TWINS[key]))
        elif key in (Key.ESCAPE, Key.CLEAR, Key.INTERRUPT):
            self._clear(key)
        elif key is Key.TURN and plan:
            self.write(plan.turned())
        elif plan and plan.stops and (key in _STEPS or key in ARROWS):
            self._privacy.goal = False
            self.write(plan.stepped(_STEPS[key]) if key in _STEPS else plan.walked(*ARROWS[key]))
        elif (key in _STEPS or key in ARROWS) and self._walk_buttons(key):
            pass
        elif key in _STEPS:
            self._complete(_STEPS[key])
        elif key in SCROLLS or (key in ARROWS and not self.line):
            self._camera.scroll(*(SCROLLS | ARROWS)[key])
        else:
            return False
        return True

    def _walk_buttons(self, key: Key) -> bool:
        screen = self.screen()
        lines = [b.line for b in screen.buttons()] if isinstance(screen, Lobby | Ending) else []
        step = _STEPS.get(key) or sum(ARROWS[key])
        if self._completions or not lines or (self.line and self.line not in lines):
            return False
        # At the end of a game the arrows scroll the table, until Tab has chosen a button.
        if key in ARROWS and isinstance(screen, Ending) and not self.line:
            return False
        self.write(
            lines[(lines.index(self.line) + step) % len(lines) if self.line else min(0, step)]
        )
        return True

    def _complete(self, step: int) -> None:
        found = self._completions
        if self.line in found:
            self.write(found[(found.index(self.line) + step) % len(found)])
        elif found := completions(self.line, self._status, self._privacy.seat):
            self.write(found[min(0, step)])
        self._completions = found if len(found) > 1 else []

    def _clear(self, key: Key) -> None:
        privacy = self._privacy
        covered = self._reader or privacy.goal or privacy.hint
        if key is not Key.CLEAR and covered:
            self._reader = None
            privacy.hide()
        elif self.line or key is Key.CLEAR:
            self.write("")
        elif key is Key.ESCAPE:
            self._gathering = not self._gathering and self._status.lobby is not None
        elif self._asked_to_quit:
            self.leave()
        else:
            self._asked_to_quit = True
            self._notice = Said(self._quit_question(), Tone.BAD)

    def _quit_question(self) -> str:
        running = isinstance(self.screen(), Playing)
        sentences = [
            self.controller.quit_warning(),
            _("Press Ctrl-C again to leave."),
            running and self.controller.people and _("The same command brings you back."),
        ]
        return " ".join(sentence for sentence in sentences if isinstance(sentence, str))

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        screen = self.screen()
        standing = Prompt("", 0, self.standing_remark(screen), ())
        # Only a remark that stands gets rows of its own: the table must not jump while one types.
        above = len(remark_above(theme, standing, canvas.width))
        self.draw_body(canvas, theme, Box(0, 1, canvas.width, canvas.height - 3 - above), screen)
        if self._reader:
            self._reader.draw(canvas, theme)
        prompt = Prompt(self.line, self.cursor, self._remark(screen), self._keys(screen))
        draw_prompt(canvas, theme, prompt)

    def draw_body(self, canvas: Canvas, theme: Theme, box: Box, screen: Screen) -> None:
        log = [_said(line) for line in islice(reversed(self.controller.log), _RECENT)][::-1]
        if isinstance(screen, Playing):
            screen.draw(canvas, theme, box, log, self._camera)
        elif isinstance(screen, Ending):
            screen.draw(canvas, theme, box, self._camera, self.line)
        elif isinstance(screen, Lobby):
            screen.draw(canvas, theme, box, log, self.line)
        else:
            draw_waiting(canvas, theme, box, self._status.table, self._status.game, log)

    def _remark(self, screen: Screen) -> Said:
        if self.problem:
            return Said(self.problem, Tone.BAD)
        if self._notice:
            return self._notice
        if self._completions:
            words = [line.strip().rpartition(" ")[2] for line in self._completions]
            return Said("  ".join(dict.fromkeys(words[:30])), Tone.DIM)
        if self.line:
            drafted = screen.about_draft() if isinstance(screen, Playing) else None
            return drafted or Said(_usage(self.line), Tone.DIM)
        return self.standing_remark(screen)

    def standing_remark(self, screen: Screen) -> Said:
        """What stands beside an empty command line."""
        if screen:
            return screen.remark()
        game = self._status.game
        return Said(told.waiting(game.waiting) if game else _("Looking for the table."), Tone.DIM)

    def _keys(self, screen: Screen) -> list[KeyHelp]:
        if self._reader:
            return Reader.keys()
        if isinstance(screen, Playing):
            return screen.keys()
        keys = [
            KeyHelp("F1", pgettext("key", "help"), Key.HELP),
            KeyHelp("F3", pgettext("key", "log"), Key.LOG),
        ]
        if screen and screen.buttons():
            keys.insert(0, KeyHelp("Tab", pgettext("key", "next"), Key.TAB))
        if self._status.lobby and self._status.game:
            back = pgettext("key", "last game") if self._gathering else pgettext("key", "lobby")
            keys.append(KeyHelp("Esc", back, Key.ESCAPE))
        return [*keys, *common_keys()]


def _ends_game(line: Line) -> bool:
    return isinstance(line.event, events.Ended | events.Moved | events.Started)


def _usage(line: str) -> str:
    """What a command that a button has begun still needs."""
    return {
        "name ": _("Type your name, then Enter."),
        "also ": _("Type the name of one more person at this laptop, then Enter."),
        "hair ": _("Type your hair's length in cm, then Enter. The longest starts."),
        "say ": _("Type a message, then Enter."),
    }.get(line, "")
