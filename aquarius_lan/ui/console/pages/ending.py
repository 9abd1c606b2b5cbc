"""The end of a game: who won, with which goal and chain, the verdict, and what to do next."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.league.results import VOID
from aquarius_lan.net.api.status import GameStatus
from aquarius_lan.ui.console.pages.playing import game_fact, last_move, player_rows
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, Span, clip, wrap
from aquarius_lan.ui.console.terminal.keys import Run
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.board import Camera, Marks
from aquarius_lan.ui.console.widgets.chrome import (
    Button,
    StyledText,
    Tone,
    draw_buttons,
    draw_header,
    draw_lines,
    draw_progress,
    wrapped,
)
from aquarius_lan.ui.console.widgets.scene import Scene, draw_scene, least_rows
from aquarius_lan.ui.console.widgets.sidebar import PlayerRow
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.suggestion import suggestion
from aquarius_lan.ui.text import events, overview, seats, standings, verdict
from aquarius_lan.ui.text import lobby as lobby_words
from aquarius_lan.ui.text.phrases import all_of

_TONES = {
    Verdict.VERIFIED: (Tone.SUCCESS, Tone.GOOD),
    Verdict.PARTIAL: (Tone.CHOSEN, Tone.NOTE),
    Verdict.INCOMPLETE: (Tone.CHOSEN, Tone.NOTE),
}
"""For the badge, and for the sentence."""
_VOID_TONES = (Tone.ALARM, Tone.BAD)


def report_lines(report: Report, record: Path | None) -> list[StyledText]:
    """All of the verdict, for the log."""
    headline, *reasons = verdict.whole(report)
    lines = [
        StyledText(headline, _TONES.get(report.verdict, _VOID_TONES)[1]),
        *map(StyledText, reasons),
    ]
    where = [StyledText(_("Record: {path}").format(path=record), Tone.DIM)] if record else []
    return lines + where


@dataclass(frozen=True)
class EndScreen:
    snapshot: Snapshot
    game: GameStatus
    news: Sequence[StyledText]
    """The log's last line, if that came after the game."""

    def buttons(self) -> list[Button]:
        """There are none while the audit runs, because its progress is shown in their row."""
        labels = {
            "rematch": _("Rematch"),
            "review": _("Review"),
            "replay": _("Replay"),
            "export": _("Export"),
            "quit": _("Quit"),
        }
        offers = self.snapshot.offers if self.game.report else {}
        buttons = [Button(label, Run(verb)) for verb, label in labels.items() if verb in offers]
        if "rematch" in offers and (next_bot := suggestion(self.snapshot)) and next_bot.is_new:
            buttons.insert(1, Button(next_bot.button, Run(f"rematch {next_bot.level}")))
        return buttons

    def remark(self) -> StyledText:
        if self.game.report is None:
            return StyledText(str(events.waiting(self.game.waiting)), Tone.NOTE)
        lobby = self.snapshot.lobby
        queues = lobby and (lobby.behind_deal or not lobby.seated)
        if queues and (promise := str(lobby_words.promise(self.snapshot))):
            return StyledText(promise, Tone.NOTE)
        keen = [s.name for s in lobby.players if s.ready and not (s.bot or s.mine)] if lobby else []
        if keen and lobby and lobby.own_seats:
            text = _('Ready for another game: {players}. Type "rematch" to join in.')
            return StyledText(text.format(players=all_of(keen)), Tone.NOTE)
        choices = ", ".join(button.line for button in self.buttons())
        return StyledText(_("Type one of: {choices}.").format(choices=choices), Tone.NOTE)

    @property
    def _winners(self) -> tuple[str, ...]:
        """As the log has them, until a verdict says whose win stands."""
        report, ending = self.game.report, self.game.ending
        if report and report.verdict in VOID:
            return verdict.winners(report)
        return ending.winners if ending else ()

    def _goals(self) -> Sequence[Element | None]:
        trace = self.game.report.trace if self.game.report else None
        if trace:
            return (trace.turns[-1].after if trace.turns else trace.start).goals
        return self.game.public.goals if self.game.public else [None] * len(self.game.players)

    def _rows(self) -> list[PlayerRow]:
        lobby = self.snapshot.lobby
        ready = {lobby_seat.name: lobby_seat.ready for lobby_seat in lobby.players} if lobby else {}
        rows = []
        changed = {holding.player for holding in self.game.changes}
        for row, goal in zip(player_rows(self.game), self._goals(), strict=False):
            news = row.state.tone is Tone.NOTE or row.name in changed
            state = row.state if news else StyledText("")
            if ready.get(row.name):
                state = StyledText(pgettext("player", "ready"), Tone.GOOD)
            mark = "★" * (row.name in self._winners)
            rows.append(PlayerRow(row.name, None, state, mark, goal=goal))
        return rows

    def draw(self, canvas: Canvas, theme: Theme, box: Box, camera: Camera, line: str) -> None:
        game, report, rows = self.game, self.game.report, self._rows()
        by_chain = game.ending is not None and game.ending.reason != Ending.RESIGNED
        won = [row.goal for row in rows if row.goal and row.mark and by_chain]
        scene = None
        if game.public:
            marks = Marks(last=last_move(game.public), chains=won, stage=game.public.table)
            scene = Scene(game.public.table, marks, rows, game.rules.chain)
        buttons = self.buttons()
        below = bool(buttons) or game.progress is not None
        outcome = wrap(f"★ {self._outcome()} ★" if self._winners else self._outcome(), box.width)
        most = box.height - len(outcome) - below
        room = most - (least_rows(scene) if scene else 0)
        lines = self._lines(theme, won, box.width - 2, room)[: max(1, room, most // 2)]
        top = box.bottom - below - len(lines) - len(outcome)
        if scene:
            draw_scene(canvas, theme, box._replace(height=top - box.y), scene, camera)
        canvas.cover(Box(box.x, top, box.width, box.bottom - top), theme.text)
        panel = Box(box.x + 1, top + len(outcome), box.width - 2, len(lines))
        banner = theme.chip(won[0]) if len(won) == 1 and not theme.lines else theme.chosen
        canvas.fill(Box(box.x, top, box.width, len(outcome)), banner)
        for y, text in enumerate(outcome, top):
            canvas.centre(box, y, text, banner)
        draw_lines(canvas, panel, lines)
        if buttons:
            chosen = [replace(button, on=button.click == Run(line)) for button in buttons]
            draw_buttons(canvas, theme, panel.x, box.bottom - 1, chosen)
        elif game.progress is not None:
            draw_progress(canvas, theme, Box(panel.x, box.bottom - 1, 40, 1), game.progress)
        badge = StyledText(_("GAME OVER"), Tone.CHOSEN)
        if report:
            badge = StyledText(report.verdict.value, _TONES.get(report.verdict, _VOID_TONES)[0])
        fair = report and report.verdict is Verdict.VERIFIED
        facts = [] if fair else [game_fact(game.game_id, 100)]
        draw_header(canvas, theme, self.snapshot.table, facts, badge)

    def _outcome(self) -> str:
        ending = self.game.ending
        if ending is None or (ending.winners and not self._winners):
            return _("The game does not count.")
        return events.ending(seats.held_by(self._winners, ending.holdings), ending.reason)

    def _lines(self, theme: Theme, won: Sequence[Element], wide: int, room: int) -> list[Span]:
        """Where room is short, the findings give way first. The log has all of them."""
        report, public, night = self.game.report, self.game.public, self.snapshot.night
        head = [
            (clip(overview.winning_chain(public.table, goal), wide), theme.strong)
            for goal in won
            if public
        ]
        reasons: list[Span] = []
        if report:
            headline, *amiss = verdict.summary(report)
            tone = _TONES.get(report.verdict, _VOID_TONES)[1]
            headline += " " + _("F3 shows the whole report.")
            head += wrapped(theme, [StyledText(headline, tone)], wide)
            reasons = wrapped(theme, map(StyledText, amiss), wide)
        tail: list[Span] = []
        if report and night.champions:
            crown = f"★ {standings.target(night)} {standings.score(night)}"
            tail += [(line, f"{theme.note} bold") for line in wrap(crown, wide)]
        elif night.wins:
            tail += wrapped(theme, [StyledText(" ".join(standings.tonight(night)))], wide)
        if next_bot := suggestion(self.snapshot):
            tail += wrapped(theme, [StyledText(next_bot.text)], wide)
        if queue := lobby_words.queue(self.snapshot.waiting):
            tail += wrapped(theme, [StyledText(queue)], wide)
        news = [said for said in self.news if said.text != standings.target(night)]
        tail += wrapped(theme, news, wide)[:2]
        # Why a win does not count, or who cheated, has a place, however short the room.
        fair = report and report.verdict is Verdict.VERIFIED and not verdict.no_point(report)
        plain = fair and self._winners
        shown = max(room - len(head) - len(tail), 0 if plain else 2)
        return head + reasons[:shown] + tail
