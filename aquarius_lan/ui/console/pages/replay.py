"""A game forwards and back, with every hand and goal open, and its slips and cheats marked."""

from __future__ import annotations

import asyncio
from dataclasses import replace

from aquarius_lan.engine.cards import ACTIONS, WILD
from aquarius_lan.engine.moves import MoveCard, Place
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, Span, clip, width
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.console.terminal.keys import SCROLLS, Key, Run
from aquarius_lan.ui.console.terminal.page import Page, ShellApi
from aquarius_lan.ui.console.terminal.shell import show_alone
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets import sprites
from aquarius_lan.ui.console.widgets.board import Camera, Marks, landing
from aquarius_lan.ui.console.widgets.chrome import (
    KeyHelp,
    Prompt,
    StyledText,
    Tone,
    draw_header,
    draw_lines,
    draw_prompt,
    wrapped,
)
from aquarius_lan.ui.console.widgets.manual import listed
from aquarius_lan.ui.console.widgets.reader import Reader
from aquarius_lan.ui.console.widgets.scene import Scene, draw_scene
from aquarius_lan.ui.console.widgets.sidebar import PlayerRow
from aquarius_lan.ui.console.widgets.sprites import Zoom
from aquarius_lan.ui.i18n import N_, _, pgettext
from aquarius_lan.ui.parsing.keyboards import with_digits
from aquarius_lan.ui.parsing.names import find_word, words_of
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.text.cards import action_name
from aquarius_lan.ui.text.course import Card, Course, CourseStep, Voice, touched
from aquarius_lan.ui.text.phrases import clean
from aquarius_lan.ui.text.refusals import ScreenError
from aquarius_lan.ui.text.story import summary

_WORDS = {
    Key.RIGHT: "next",
    Key.DOWN: "next",
    Key.LEFT: "back",
    Key.UP: "back",
    Key.HOME: "start",
    Key.END: "end",
    Key.TAB: "mark",
    Key.HINT: "review",
    Key.HELP: "help",
    Key.LOG: "log",
    Key.ZOOM: "zoom",
    Key.INTERRUPT: "quit",
    Key.ESCAPE: "quit",
}
_HELP = (
    ("→ Enter, next", N_("the next turn")),
    ("←, back", N_("the turn before")),
    ("Home, End, 12", N_("the deal; the end; turn 12")),
    ("Tab, mark", N_("the next costly move, with the better one")),
    ("F5, review", N_("luck and skill, and the costliest moves of each player")),
    ("F3 log, F4 zoom", N_("every move; the size of the cards")),
    ("Esc, quit", N_("close the replay")),
)
_TONES = {
    Voice.MOVE: Tone.TEXT,
    Voice.NOTE: Tone.DIM,
    Voice.SLIP: Tone.NOTE,
    Voice.OFFENCE: Tone.BAD,
    Voice.OUTCOME: Tone.GOOD,
}
_STORY_ROWS = 2
_CARD_COLUMNS = 8


def run(course: Course, display: Display) -> None:
    show_alone(lambda shell: ReplayPage(shell, course), display)


class ReplayPage(Page):
    def __init__(self, shell: ShellApi, course: Course) -> None:
        super().__init__(shell)
        self._course = course
        self._step = course.steps[course.cheat or 0]
        """One of the course's steps, or of its slips."""
        self._reviewed = False
        # Every cell that is ever used, so that the table stands still from turn to turn.
        self._stage = course.cells
        self._camera = Camera()
        self._reader: Reader | None = None
        shell.spawn(self._review())

    async def _review(self) -> None:
        self._course = await asyncio.to_thread(self._course.reviewed)
        self._step = self._course.steps[self._step.number]
        self._stage, self._reviewed = self._course.cells, True

    @property
    def _on_slip(self) -> bool:
        return self._step is self._course.slips.get(self._step.number)

    def title(self) -> str:
        return f"Aquarius: {_('Replay')}"

    def edited(self, line: str, cursor: int) -> None:
        super().edited(line, cursor)
        if line == " ":
            self.enter("next")

    def press(self, key: Key) -> bool:
        if self._reader and self._reader.press(key):
            return True
        if key in (Key.ESCAPE, Key.INTERRUPT, Key.CLEAR) and (self.line or self._reader):
            self._reader = None
            self.write("")
        elif key in SCROLLS:
            self._camera.scroll(*SCROLLS[key])
        elif key in _WORDS and not self.line:
            self.enter(_WORDS[key])
        else:
            return False
        return True

    def enter(self, line: str) -> None:
        word = " ".join(words_of(line)) or "next"
        try:
            if (number := with_digits(word)).isascii() and number.isdigit():
                self._go(int(number))
            else:
                self._do(find_word(word, list(dict.fromkeys(_WORDS.values()))))
        except Refusal as refused:
            self.problem = codes.refusal(refused)
        self.write("")

    def _go(self, number: int) -> None:
        self._step = self._course.steps[max(0, min(self._course.final, number))]

    def _do(self, word: str) -> None:
        reading, self._reader = self._reader, None
        course, at = self._course, self._step.number
        # A slip is shown before its move, so that move comes next.
        turns = {"next": at + (not self._on_slip), "back": at - 1, "start": 0, "end": course.final}
        if word in turns:
            self._go(turns[word])
        elif word == "mark":
            if course.slips:
                first = at + self._on_slip
                self._step = course.slips[min(course.slips, key=lambda n: (n < first, n))]
            elif self._reviewed:
                raise (
                    Refusal(ScreenError.NO_MARKED_TURN)
                    if course.opened
                    else Refusal(ScreenError.NO_OPEN_GAME)
                )
        elif word == "zoom":
            self._camera.next_zoom()
        elif word == "quit":
            self.close()
        elif word == "log" and not reading:
            story = [said for step in course.steps for said in self._story(step)]
            self._reader = Reader(_("Replay"), lambda: story)
        elif word == "review" and (coach := course.coach):
            seats = range(len(coach.players))
            told = [StyledText(line) for seat in seats for line in (*coach.lines(seat), "")]
            self._reader = None if reading else Reader(_("Review"), lambda: told)
        elif not reading:
            rows = listed(_("Keys"), [(typed, _(does)) for typed, does in _HELP])
            self._reader = Reader(_("Help"), lambda: rows)

    def _story(self, step: CourseStep) -> list[StyledText]:
        story = [
            StyledText("! " * (voice is Voice.SLIP) + text, _TONES[voice])
            for voice, text in step.lines
        ]
        if step.number:
            text = _("Turn {number}: {text}").format(number=step.number, text=story[0].text)
            return [replace(story[0], text=text), *story[1:]]
        tones = {Verdict.VERIFIED: Tone.GOOD, Verdict.PARTIAL: Tone.NOTE}
        tone = tones.get(self._course.report.verdict, Tone.BAD)
        return [StyledText(summary(self._course), tone), *story]

    def _legend(self) -> str:
        """What the marks on the table mean, where they are more than the last move."""
        step = self._step
        parts = [
            _("The frame is the better move.") if self._on_slip and touched(step.better) else "",
            _("The frame is what was tried.") if touched(step.tried) else "",
        ]
        if step.number in self._course.slips and not self._on_slip:
            parts = [_("Tab shows the better move.")]
        elif not step.number and self._reviewed and not self._course.slips:
            parts = [self._course.no_slips()]
        return " ".join(filter(None, parts))

    def _marks(self) -> Marks:
        step = self._step
        shown = step.better or step.tried
        if shown is None:
            return Marks(last=step.move, chains=step.chains, stage=self._stage)
        return Marks(
            cursor=landing(shown),
            ghost=shown.card if isinstance(shown, Place | MoveCard) else None,
            lifted=shown.source if isinstance(shown, MoveCard) else None,
            stage=self._stage,
        )

    def _row(self, seat: int) -> PlayerRow:
        course, step = self._course, self._step
        won = step is course.steps[-1] and seat in course.winners
        mark = "★" if won else "►" * (step.seat == seat)
        hand, goal = step.layout.hands[seat], step.layout.goals[seat]
        chances = course.coach.course_of(seat) if course.coach else []
        at = min(step.number - self._on_slip, len(chances) - 1)
        chance = StyledText(f"{chances[at]:.0%}" if chances else "", Tone.DIM)
        return PlayerRow(course.players[seat], len(hand), chance, mark, goal=goal)

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        course, step, layout = self._course, self._step, self._step.layout
        rows = [self._row(seat) for seat in range(len(course.players))]
        tall = canvas.height >= 36
        story = wrapped(theme, self._story(step), canvas.width - 2)[: canvas.height // 3]
        story_top = canvas.height - 3 - max(_STORY_ROWS, len(story))
        hands_top = story_top - len(rows) * (1 + tall)
        scene = Scene(layout.table, self._marks(), rows, course.rules.chain)
        free = draw_scene(
            canvas, theme, Box(0, 1, canvas.width, hands_top - 1), scene, self._camera, keep=1
        )
        self._draw_spares(canvas, theme, free)
        canvas.cover(Box(0, hands_top, canvas.width, canvas.height - hands_top), theme.text)
        self._draw_hands(canvas, theme, hands_top, tall=tall)
        draw_lines(canvas, Box(1, story_top, canvas.width - 2, len(story)), story)
        self._draw_timeline(canvas, theme, Box(1, canvas.height - 3, canvas.width - 2, 1))
        turn = _("before turn {number}") if self._on_slip else _("turn {number} of {last}")
        facts = [
            turn.format(number=step.number, last=course.final),
            _("pile {count}").format(count=layout.pile),
        ]
        badge = StyledText(_("REPLAY"), Tone.CHOSEN)
        draw_header(canvas, theme, clean(course.report.table), facts, badge)
        if self._reader:
            self._reader.draw(canvas, theme)
        keys = Reader.keys() if self._reader else self._keys()
        remark = StyledText(self.problem, Tone.BAD)
        if not (self.problem or self.line or self._reader):
            remark = StyledText(self._legend(), Tone.DIM)
        draw_prompt(canvas, theme, Prompt(self.line, self.cursor, remark, keys))

    def _keys(self) -> list[KeyHelp]:
        return [
            KeyHelp("←", pgettext("key", "back"), Key.LEFT),
            KeyHelp("→", pgettext("key", "next"), Key.RIGHT),
            KeyHelp("Esc", pgettext("key", "close"), Key.ESCAPE),
            *[KeyHelp("Tab", pgettext("key", "next slip"), Key.TAB)] * bool(self._course.slips),
            *[KeyHelp("F5", pgettext("key", "review"), Key.HINT)] * bool(self._course.coach),
            KeyHelp("F1", pgettext("key", "help"), Key.HELP),
            KeyHelp("F3", pgettext("key", "log"), Key.LOG),
            KeyHelp("F4", pgettext("key", "zoom"), Key.ZOOM),
        ]

    def _draw_spares(self, canvas: Canvas, theme: Theme, box: Box) -> None:
        spares = self._step.layout.goals[len(self._course.players) :]
        if not (box.height and spares):
            return
        chips = [
            span
            for number, goal in enumerate(spares, 1)
            for span in (
                (f" {number}", theme.dim),
                (goal or "?", theme.chip(goal) if goal else theme.dim),
            )
        ]
        # Translators: the goals that nobody holds. At most 6 letters.
        x = canvas.text(box.x, box.y, _("Spares"), theme.dim, box.width - 3 * len(spares))
        canvas.spans(x, box.y, chips)

    def _draw_hands(self, canvas: Canvas, theme: Theme, top: int, *, tall: bool) -> None:
        """As small cards where they fit, and else in the notation of faces."""
        course, step, skipped = self._course, self._step, _("skipped")
        names = [
            f"{clip(name, 14)} {holder}" if (holder := course.holder(seat, step)) else name
            for seat, name in enumerate(course.players)
        ]
        left = min(canvas.width // 3, max(map(width, names))) + 3
        pitch = _CARD_COLUMNS + 1 + theme.lines
        for seat, hand in enumerate(step.layout.hands):
            y = top + seat * (1 + tall)
            canvas.text(1, y, names[seat], theme.dim, left - 3)
            right = canvas.width
            if seat in step.layout.dormant:
                right -= width(skipped) + 1
                canvas.text(right, y, skipped, theme.note)
            if tall and left + pitch * len(hand) <= right:
                for index, card in enumerate(hand):
                    sprite = sprites.any_card(card, Zoom.SMALL, theme, _CARD_COLUMNS)
                    sprites.lay(canvas, theme, left + pitch * index, y, sprite)
                continue
            spans = [span for card in hand for span in _chips(card, theme, brief=False)]
            if left + sum(width(text) for text, _style in spans) > right:
                spans = [span for card in hand for span in _chips(card, theme, brief=True)]
            canvas.spans(left, y, spans)

    def _draw_timeline(self, canvas: Canvas, theme: Theme, box: Box) -> None:
        last, at = max(1, self._course.final), self._step.number

        def column(number: int) -> int:
            return box.x + round(number * (box.width - 1) / last)

        canvas.fill(box, theme.faint, "─")
        canvas.fill(box._replace(width=column(at) - box.x), theme.text, "─")
        for x in range(box.width):
            number = round(x * last / (box.width - 1))
            canvas.on_click(Box(box.x + x, box.y, 1, 1), Run(str(number)))
        signs = dict.fromkeys(self._course.slips, ("!", theme.note))
        signs |= dict.fromkeys(self._course.cheats, ("×", theme.bad))
        for number, (sign, style) in signs.items():
            canvas.text(column(number), box.y, sign, f"{style} bold")
            canvas.on_click(Box(column(number), box.y, 1, 1), Run(str(number)))
        canvas.text(column(at), box.y, "■", theme.strong)


def _chips(card: Card, theme: Theme, *, brief: bool) -> list[Span]:
    if card is None:
        chips = [("?" if brief else " ? ", theme.bar)]
    elif card in ACTIONS:
        name = action_name(card)
        initials = "".join(word[0] for word in name.split()) if " " in name else name[:3]
        chips = [(initials if brief else name, theme.bar)]
    elif len(card) == 1:
        chips = [
            (card if brief else f" {card} ", theme.chosen if card == WILD else theme.chip(card))
        ]
    else:
        chips = [
            (char, theme.chip(char) if char.isalpha() else theme.bar * (not theme.lines))
            for char in card
        ]
    return [*chips, (" " if brief else "  ", theme.text)]
