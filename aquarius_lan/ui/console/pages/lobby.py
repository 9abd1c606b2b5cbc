"""Before a game: who is here, who is ready, and buttons for all that a flag could set."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aquarius_lan.bots import LEVELS
from aquarius_lan.engine.rules import MAX_CHAIN, MAX_SEATS, MIN_CHAIN, MIN_SEATS, RULE_SETS
from aquarius_lan.net.api.settings import (
    CLOCK,
    FIRST_TO,
    STRICT,
)
from aquarius_lan.net.api.status import GameStatus, LobbySeat, LobbyStatus
from aquarius_lan.ui.console.pages.playing import game_fact, player_rows
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, width
from aquarius_lan.ui.console.terminal.keys import Run, Write
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import (
    Button,
    StyledText,
    Tone,
    draw_buttons,
    draw_header,
    draw_heading,
    draw_lines,
    draw_progress,
    draw_tail,
    flow,
    wrapped,
)
from aquarius_lan.ui.console.widgets.sidebar import draw_players
from aquarius_lan.ui.i18n import N_, _, pgettext
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.text import events, standings
from aquarius_lan.ui.text import lobby as lobby_words
from aquarius_lan.ui.text.phrases import all_of

_WIDEST = 96
_LEAST_LOG = 4
"""Rows. Blank lines give way to them."""
_BOTS = {"easy": N_("Easy bot"), "normal": N_("Normal bot"), "hard": N_("Hard bot")}
_RULES = {
    "rulebook": N_("The printed game: all the element cards, a wild, and Rotate Goals."),
    "arena": N_("As played online: the wild is also any action, and Shuffle Goals."),
    "first": N_("The 1998 edition: a smaller deck, with no wild and no triangles."),
    "kids": N_("The smaller deck, with no action cards."),
}


def _column(canvas: Canvas, box: Box) -> Box:
    wide = min(_WIDEST, canvas.width - 4)
    top = box.y + (box.height >= 20)
    return Box((canvas.width - wide) // 2, top, wide, box.bottom - top)


@dataclass(frozen=True)
class LobbyScreen:
    snapshot: Snapshot
    lobby: LobbyStatus
    elsewhere: Sequence[str] = ()
    """Open tables that this player, being alone, could move to."""

    @property
    def ready(self) -> bool:
        return any(lobby_seat.mine and lobby_seat.ready for lobby_seat in self.lobby.players)

    def obvious(self) -> str:
        """What Enter on an empty line stands for."""
        return "ready" if self.lobby.seated and not self.ready else ""

    def remark(self) -> StyledText:
        lobby = self.lobby
        if held := lobby_words.behind_deal(lobby):
            return StyledText(held, Tone.NOTE)
        if not lobby.seated:
            text = str(lobby_words.promise(self.snapshot)) or _("You will watch the next game.")
            return StyledText(text, Tone.DIM)
        if len(lobby.players) < MIN_SEATS:
            return StyledText(
                _('Waiting for friends. Or type "bot" to play against one.'), Tone.NOTE
            )
        if not self.ready:
            return StyledText(_("Enter: ready. The game starts when everyone is."), Tone.NOTE)
        slow = [
            lobby_seat.name
            for lobby_seat in lobby.players
            if not (lobby_seat.ready or lobby_seat.bot)
        ]
        text = _("Waiting for {players} to be ready.") if slow else _("Starting…")
        return StyledText(text.format(players=all_of(slow)), Tone.DIM)

    def menu(self) -> list[tuple[str, list[Button]]]:
        """Rows of buttons, each with its label."""
        lobby, rules = self.lobby, self.lobby.rules
        if not lobby.own_seats:
            return []
        ready = (
            Button(_("Not ready"), Run("unready"))
            if self.ready
            else Button(_("Ready"), Run("ready"))
        )
        you = [ready] * lobby.seated
        you += [Button(_("Name…"), Write("name ")), Button(_("Hair…"), Write("hair "))]
        out = lobby.own_seats[0].sits_out
        you.append(
            Button(_("Sit in"), Run("sit in")) if out else Button(_("Sit out"), Run("sit out"))
        )
        more = [Button(_(_BOTS[level]), Run(f"bot {level}")) for level in LEVELS]
        more = [*more * (len(lobby.players) < MAX_SEATS), Button(_("Person here…"), Write("also "))]
        more.append(Button(_("Invite phones"), Run("invite")))
        rows = [(pgettext("lobby", "You"), you), (pgettext("lobby", "Add"), more)]
        sets = [
            Button(_ticked(name, name == rules.name), Run(f"rules {name}")) for name in RULE_SETS
        ]
        lengths = [n for n in (rules.chain - 1, rules.chain + 1) if MIN_CHAIN <= n <= MAX_CHAIN]
        house = [
            Button(_("Chain of {length}").format(length=n), Run(f"chain {n}")) for n in lengths
        ]
        house.append(Button(_ticked(_("Move earns a bonus"), rules.move_bonus), Run("move-bonus")))
        rows += [(pgettext("lobby", "Rules"), sets), (pgettext("lobby", "House"), house)]
        strict = Run("strict off" if lobby.settings[STRICT] else "strict on")
        terms = [
            _optional(_("Clock…"), "clock", lobby.settings[CLOCK]),
            _optional(_("First to…"), "first to", lobby.settings[FIRST_TO]),
            Button(_ticked(_("Strict"), lobby.settings[STRICT]), strict),
        ]
        rows.append((pgettext("lobby", "Night"), terms))
        if self.elsewhere:
            tables = [Button(name, Run(f"go {name}")) for name in self.elsewhere[:3]]
            rows.append((pgettext("lobby", "Go to"), tables))
        return rows

    def buttons(self) -> list[Button]:
        removals = filter(None, map(self._removal, self.lobby.players))
        return [*(button for _label, row in self.menu() for button in row), *removals]

    def _removal(self, lobby_seat: LobbySeat) -> Button | None:
        """Sending another laptop away takes a second click."""
        line = f"remove {lobby_seat.name}"
        if not self.lobby.own_seats or lobby_seat.name == self.lobby.own_seats[0].name:
            return None
        return Button(_("Remove"), Run(line) if lobby_seat.mine else Write(line))

    def draw(
        self, canvas: Canvas, theme: Theme, box: Box, log: Sequence[StyledText], line: str
    ) -> None:
        draw_header(canvas, theme, self.snapshot.table, [], StyledText(_("LOBBY"), Tone.CHOSEN))
        box = _column(canvas, box)
        menu, lines = self.menu(), wrapped(theme, self._notes(), box.width)
        spare = box.height - (1 + MAX_SEATS + len(menu) + len(lines) + _LEAST_LOG)
        gap = int(spare >= 2)
        y = self._draw_lobby_seats(canvas, theme, box, line) + gap
        labels = max((width(label) for label, _row in menu), default=0) + 2
        for label, buttons in menu:
            canvas.text(box.x, y, label, theme.dim)
            for row in flow(buttons, box.width - labels):
                draw_buttons(canvas, theme, box.x + labels, y, [_lit(one, line) for one in row])
                y += 1
            y += spare >= 8 + len(menu)
        draw_lines(canvas, Box(box.x, y + gap, box.width, box.bottom - y - gap), lines)
        y += gap + len(lines)
        if box.bottom - y > 1 and log:
            y += box.bottom - y > 4
            draw_heading(canvas, theme, box._replace(y=y), _("Log and chat"))
            y += 1
        draw_tail(canvas, theme, Box(box.x, y, box.width, box.bottom - y), log)

    def _notes(self) -> list[StyledText]:
        rules = self.lobby.rules
        wins = _("A chain of {length} wins.").format(length=rules.chain)
        notes = [
            StyledText(
                f"{_(_RULES[rules.name]) if rules.name in _RULES else rules.name} {wins}", Tone.DIM
            )
        ]
        if terms := lobby_words.terms(self.lobby):
            notes.append(StyledText(" ".join(terms)))
        if self.lobby.waiting:
            notes.append(StyledText(lobby_words.queue(self.lobby.waiting)))
        if self.snapshot.night.champions:
            notes.append(StyledText(standings.target(self.snapshot.night), Tone.GOOD))
        if leaders := standings.leaders(self.snapshot.standings):
            notes.append(StyledText(leaders + " " + _('Type "standings" for all.')))
        if self.elsewhere:
            text = _('Others are at "{table}". To join them, type: go {table}')
            notes.append(StyledText(text.format(table=self.elsewhere[0]), Tone.NOTE))
        elif self.lobby.alone and self.snapshot.join_addresses is not None:
            # The command gets a line of its own, so that it can be copied.
            notes += [
                StyledText(text.replace(" aquarius-lan ", "\n  aquarius-lan "), Tone.NOTE)
                for text in events.join_lines(self.snapshot.join_addresses)
            ]
        if watching := lobby_words.watching(self.snapshot):
            notes.append(StyledText(watching))
        return notes

    def _draw_lobby_seats(self, canvas: Canvas, theme: Theme, box: Box, line: str) -> int:
        lobby_seats = self.lobby.players
        seats = f"{len(lobby_seats)}/{MAX_SEATS}"
        score = standings.score(self.snapshot.night) if self.snapshot.score else seats
        draw_heading(canvas, theme, box, _("Players"), score)
        states = {True: (_("ready"), theme.good), False: (_("not ready"), theme.dim)}
        button = width(_("Remove")) + 2
        state_x = box.right - button - 2 - max(width(text) for text, _style in states.values())
        names = min(
            (state_x - box.x) // 2, max((width(s.name) for s in lobby_seats), default=0) + 2
        )
        for y, lobby_seat in enumerate(lobby_seats, box.y + 1):
            mine = lobby_seat.mine and not lobby_seat.bot
            canvas.text(box.x, y, lobby_seat.name, theme.strong if mine else theme.text, names - 1)
            canvas.text(
                box.x + names, y, self._about(lobby_seat), theme.dim, state_x - box.x - names - 1
            )
            canvas.text(state_x, y, *states[lobby_seat.ready])
            if removal := self._removal(lobby_seat):
                draw_buttons(canvas, theme, box.right - button, y, [_lit(removal, line)])
        for y in range(box.y + 1 + len(lobby_seats), box.y + 1 + MAX_SEATS):
            canvas.text(box.x, y, "· " + _("free seat"), theme.faint)
        return box.y + 1 + MAX_SEATS

    def _about(self, lobby_seat: LobbySeat) -> str:
        facts = []
        if lobby_seat.bot:
            facts.append(
                _(_BOTS[self.snapshot.levels[lobby_seat.name]]) if lobby_seat.mine else _("bot")
            )
        elif lobby_seat.mine:
            facts.append(_("you"))
        if lobby_seat.name == self.lobby.host:
            facts.append(_("host"))
        if lobby_seat.hair is not None:
            facts.append(_("hair {length:g} cm").format(length=lobby_seat.hair))
        return ", ".join(facts)


def _ticked(label: str, on: bool) -> str:
    return f"({'x' if on else ' '}) {label}"


def _optional(label: str, words: str, value: int | None) -> Button:
    """Asks for a number, or takes it away."""
    return Button(_ticked(label, bool(value)), Run(f"{words} off") if value else Write(f"{words} "))


def _lit(button: Button, line: str) -> Button:
    return replace(button, on=button.line == line)


def draw_waiting(
    canvas: Canvas,
    theme: Theme,
    box: Box,
    table: str,
    game: GameStatus | None,
    log: Sequence[StyledText],
) -> None:
    """While the table is being found, or the deck is being sealed."""
    draw_header(canvas, theme, table, [game_fact(game.game_id, canvas.width)] if game else [])
    box = _column(canvas, box)
    y = box.y + 1
    if game:
        text = _("Every laptop shuffles the deck in turn, so that none can know or choose a card.")
        lines = wrapped(theme, [StyledText(text)], box.width)
        draw_lines(canvas, box._replace(y=y), lines)
        y += len(lines) + 1
        draw_progress(canvas, theme, Box(box.x, y, 40, 1), game.progress or 0)
        y = draw_players(canvas, theme, Box(box.x, y + 2, 40, MAX_SEATS), player_rows(game)) + 1
    draw_tail(canvas, theme, Box(box.x, y, box.width, box.bottom - y), log)
