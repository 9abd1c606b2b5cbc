"""The page for sitting at a table, from the lobby to the verdict. It turns keys into lines."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.engine.moves import ShuffleHands, TradeHands
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.match import By
from aquarius_lan.net.api import events
from aquarius_lan.ui.console.pages.ending import EndScreen
from aquarius_lan.ui.console.pages.leaving import LeavingReader
from aquarius_lan.ui.console.pages.lobby import LobbyScreen
from aquarius_lan.ui.console.pages.move_entry import expanded
from aquarius_lan.ui.console.pages.playing import PlayScreen
from aquarius_lan.ui.console.pages.presenter import Presenter, Screen
from aquarius_lan.ui.console.pages.queries import Queries
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.keys import ARROWS, SCROLLS, Click, Key
from aquarius_lan.ui.console.terminal.page import Page, ShellApi
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import (
    KeyHelp,
    Prompt,
    StyledText,
    Tone,
    draw_prompt,
    remark_above,
)
from aquarius_lan.ui.console.widgets.invitation import InvitationReader
from aquarius_lan.ui.control.chat_offer import ChatOffer
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import N_, _, pgettext
from aquarius_lan.ui.parsing.drafts import is_move
from aquarius_lan.ui.parsing.names import words_of
from aquarius_lan.ui.snapshot import player_names
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.web_codes import WebNotice
from aquarius_lan.ui.verbs.completion import completions
from aquarius_lan.ui.verbs.parser import find_verb, is_command
from aquarius_lan.ui.verbs.verb import Ask, HelpSection, Topic

_TWINS = {
    Key.HELP: Topic.HELP,
    Key.GOAL: Topic.GOAL,
    Key.LOG: Topic.LOG,
    Key.ZOOM: Topic.ZOOM,
    Key.HINT: Topic.HINT,
}
_STEPS = {Key.TAB: 1, Key.BACK_TAB: -1}
_BEGUN = {
    "name ": N_("Type your name, then Enter."),
    "also ": N_("Type the name of one more person at this laptop, then Enter."),
    "hair ": N_("Type your hair's length in cm, then Enter. The longest starts."),
    "say ": N_("Type a message, then Enter."),
}
"""What a command that a button has begun still needs."""
_MOST_COMPLETIONS = 30


class GamePage(Page):
    def __init__(self, shell: ShellApi, viewer: Viewer) -> None:
        super().__init__(shell)
        self.presenter = Presenter(shell, viewer)
        self._viewer = viewer
        self._privacy = self.presenter.privacy
        self._asking = Queries(shell, viewer, self.presenter)
        self._completions: list[str] = []
        self._offer = ChatOffer(viewer)
        self._refused = False
        """The last key entered a line in vain, and Up brings it back."""
        viewer.listeners.append(self._hear)
        viewer.on_change = self._changed

    async def run(self) -> None:
        await self._viewer.run()
        self.done = True

    def front(self) -> Page:
        review = None if self.presenter.snapshot.retrying else self._asking.review
        return next((one for one in (self._asking.replay, review) if one and not one.done), self)

    def close(self) -> None:
        self._viewer.quit()

    def title(self) -> str:
        title = f"Aquarius: {self.presenter.snapshot.table}"
        return f"{_('YOUR TURN')} - {title}" if self.presenter.my_turn else title

    def may_recall(self) -> bool:
        """A move would tell the next person at this laptop of the last one's hand."""
        return not (self.presenter.snapshot.shared and is_move(self.line))

    def runs_pasted(self, lines: Sequence[str]) -> bool:
        return not self.line and all(map(is_command, lines))

    def screen(self) -> Screen:
        return self.presenter.screen(self.line)

    def _hear(self, event: events.Event) -> None:
        self.presenter.hear(event)
        match event:
            case events.Started():
                self._asking.replay = self._asking.review = self._asking.reader = None
            case events.Notice(code, details) if code is WebNotice.INVITED:
                link, others = str(details["address"]), self._viewer.snapshot().other_hosts
                self._asking.reader = InvitationReader(link, others, self._people)
            case events.Notice(code) if isinstance(code, WebNotice):
                self._asking.reader = None  # It would hide the news.
            case events.Moved(move=TradeHands() | ShuffleHands()) | events.Ended():
                # A number on the command line would now mean another card.
                self._drop_draft()
            case events.Moved(seat=seat, by=By.CLOCK) if seat == self.presenter.snapshot.seat:
                self._drop_draft()
        if isinstance(event, events.Moved | events.Started | events.Ended):
            self.problem = self.problem if self._offer.sentence else ""

    def _people(self) -> list[str]:
        snapshot = self.presenter.snapshot
        return [*dict.fromkeys((*player_names(snapshot), *snapshot.waiting))]

    def _changed(self) -> None:
        before, retrying = self.presenter.snapshot.view, self.presenter.snapshot.retrying
        self.presenter.refresh()
        now = self.presenter.snapshot
        if retrying != now.retrying:
            self._privacy.hide()
            self._drop_draft()
            self._asking.notice = None
        if before and now.people and (now.view is None or now.seat != before.seat):
            # What the last person left on the screen is not for the next.
            self._drop_draft()
            self._asking.reader, self.problem, self._completions = None, "", []
            self._offer.withdraw()
        self.shell.redraw()

    def _drop_draft(self) -> None:
        if is_move(self.line):
            self.write("")

    def edited(self, line: str, cursor: int) -> None:
        grown, view = len(line) > len(self.line), self.presenter.view
        super().edited(line, cursor)
        self._asking.notice, self._completions = None, []
        self._privacy.goal = self._refused = False
        self._offer.withdraw()
        if is_move(line):
            self._asking.reader = None
        if grown and view and (words := expanded(line, view)) != line:
            self.write(words)

    def handle(self, click: Click) -> bool:
        self._asking.notice = None
        self._completions = self._completions if click in _STEPS else []
        self._refused = self._refused and click is Key.UP
        if click is not Key.ENTER:
            self._offer.withdraw()
        if not isinstance(click, Key):
            self._privacy.goal = False
        try:
            return super().handle(click)
        except Refusal as refused:
            self.problem = self._offer.added_to(codes.refusal(refused, self._viewer.player_names()))
            if click is Key.ENTER and self.line and not self._worth_keeping():
                self._refused = self.may_recall()
                self.write("")
            return True

    def _worth_keeping(self) -> bool:
        """A refused line goes, unless it is a move that only lacks its end or its turn."""
        plan = self.presenter.plan(self.line)
        if plan is None or plan.draft.card is None or plan.hopeless or self._offer.sentence:
            return False
        return plan.draft.problem is None

    def enter(self, line: str) -> None:
        words, screen = words_of(line.lower()), self.screen()
        plan = self.presenter.plan(line)
        self.presenter.log.player_acted()
        if not words and self._offer.sentence:
            self._offer.submit(line)
        elif not words:
            self._enter_nothing(screen)
        elif self.presenter.snapshot.awaited and is_move(line) and isinstance(screen, PlayScreen):
            # The answer to a move would tell of a hand that is still hidden.
            self.write("")
        elif plan and (advanced := plan.advanced()):
            self.write(advanced)
        else:
            self._submit(line)

    def _submit(self, line: str) -> None:
        typed = line == self.line
        verb, _rest = find_verb(words_of(line), self.presenter.snapshot)
        ask = self._offer.submit(line)
        if typed:
            self.write("")
        if self._leaving:
            self._asking.reader = None
        if not ask and verb and verb.name != "say":
            self._asking.review = None
        if ask:
            self._ask(ask)
        elif verb and (verb.section is HelpSection.LOBBY or verb.name in ("rematch", "remove")):
            self.presenter.gathering = self.presenter.snapshot.lobby is not None

    def _ask(self, ask: Ask) -> None:
        self._asking.show(ask)
        if ask.topic is Topic.HINT:
            self._drop_draft()

    def _enter_nothing(self, screen: Screen) -> None:
        privacy = self._privacy
        self.write("")
        if self._asking.reader:
            self._asking.reader = None
        elif isinstance(screen, LobbyScreen):
            if verb := screen.obvious():
                self._viewer.do(verb)
        elif self.presenter.snapshot.awaited:
            if privacy.armed:
                self._viewer.take_over()
                self._changed()
        else:
            self.write(privacy.hint.line if privacy.hint else "")
            privacy.hide()

    def press(self, key: Key) -> bool:
        plan, reader = self.presenter.plan(self.line), self._asking.reader
        walks = key in _STEPS or key in ARROWS
        if key is Key.CLEAR or (key is Key.UP and self._refused):
            return False
        if reader and reader.press(key):
            return True
        if key is Key.HINT and isinstance(self.screen(), EndScreen):
            self._ask(Ask(Topic.REVIEW))
        elif key in _TWINS:
            self._ask(Ask(_TWINS[key]))
        elif key in (Key.ESCAPE, Key.INTERRUPT):
            self._clear(key)
        elif key is Key.MORE:
            self.presenter.all_options = not self.presenter.all_options
        elif key is Key.TURN and plan:
            self.write(plan.turned())
        elif walks and plan and plan.stops and not (self._completions or self._leaving):
            self._privacy.goal = False
            self.write(plan.stepped(_STEPS[key]) if key in _STEPS else plan.walked(*ARROWS[key]))
        elif walks and (line := self._next_button(key)):
            self.write(line)
        elif key in _STEPS:
            self._complete(_STEPS[key])
        elif key in SCROLLS or (key in ARROWS and not self.line):
            self.presenter.camera.scroll(*(SCROLLS | ARROWS)[key])
        else:
            return False
        return True

    def _next_button(self, key: Key) -> str | None:
        screen = self.screen()
        lines = (
            [b.line for b in screen.buttons()]
            if isinstance(screen, LobbyScreen | EndScreen)
            else []
        )
        lines = [*self._leaving.ways()] if self._leaving else lines
        step = _STEPS.get(key) or sum(ARROWS[key])
        if self.line in lines and not self._completions:
            return lines[(lines.index(self.line) + step) % len(lines)]
        # At the end of a game the arrows scroll the table, until Tab has chosen a button.
        if self.line or not lines or (key in ARROWS and isinstance(screen, EndScreen)):
            return None
        return lines[min(0, step)]

    def _complete(self, step: int) -> None:
        found = self._completions
        if self.line in found:
            self.write(found[(found.index(self.line) + step) % len(found)])
        elif found := completions(self.line, self.presenter.snapshot):
            self.write(found[min(0, step)])
        self._completions = found if len(found) > 1 else []

    def _clear(self, key: Key) -> None:
        privacy, presenter = self._privacy, self.presenter
        if self._leaving and key is Key.INTERRUPT:
            self.close()
        elif self._asking.reader or privacy.goal or privacy.hint:
            if self._leaving:
                self.write("")
            self._asking.reader = None
            privacy.hide()
        elif self.line:
            self.write("")
        elif presenter.snapshot.retrying:
            self._ask(Ask(Topic.REVIEW))
        elif key is Key.ESCAPE:
            presenter.gathering = not presenter.gathering and presenter.snapshot.lobby is not None
        else:
            self._asking.reader = LeavingReader(lambda: presenter.snapshot)
            text = _("Press Ctrl-C again to leave.")
            text = f"{self._viewer.quit_warning()} {text}".lstrip()
            self._asking.notice = StyledText(text, Tone.BAD)

    @property
    def _leaving(self) -> LeavingReader | None:
        reader = self._asking.reader
        return reader if isinstance(reader, LeavingReader) else None

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        screen, reader = self.screen(), self._asking.reader
        closing = StyledText(_("Enter: close this page"), Tone.NOTE)
        standing = closing if reader else self.standing_remark(screen)
        # Only a remark that stands gets rows of its own: the table must not jump while one types.
        above = len(remark_above(theme, Prompt("", 0, standing, ()), canvas.width))
        self.draw_body(canvas, theme, Box(0, 1, canvas.width, canvas.height - 3 - above))
        if reader:
            reader.draw(canvas, theme)
        keys = reader.keys() if reader else self.presenter.keys(screen)
        if self._refused:
            keys.insert(0, KeyHelp("↑", pgettext("key", "edit the line")))
        draw_prompt(
            canvas, theme, Prompt(self.line, self.cursor, self._remark(screen) or standing, keys)
        )

    def draw_body(self, canvas: Canvas, theme: Theme, box: Box) -> None:
        self.presenter.draw(canvas, theme, box, self.line)

    def standing_remark(self, screen: Screen) -> StyledText:
        return self.presenter.remark(screen)

    def _remark(self, screen: Screen) -> StyledText | None:
        """The answer to what the player is doing just now."""
        if self.problem:
            return StyledText(self.problem, Tone.BAD)
        if self._asking.notice:
            return self._asking.notice
        if self._completions:
            words = [line.strip() for line in self._completions[:_MOST_COMPLETIONS]]
            return StyledText(", ".join(words), Tone.DIM)
        if isinstance(screen, PlayScreen) and (drafted := screen.about_draft()):
            return drafted
        return (
            StyledText(_(_BEGUN[self.line]) if self.line in _BEGUN else "", Tone.DIM)
            if self.line
            else None
        )
