"""Before a game: who is here, who is ready, and buttons for all that a flag could set."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from aquarius_lan.engine.rules import MAX_SEATS, MIN_SEATS
from aquarius_lan.net.api.settings import (
    PROPOSED,
    RULES,
    SETTINGS,
    Plain,
    Setting,
    Switch,
    Whole,
)
from aquarius_lan.net.api.status import GameStatus, LobbySeat, LobbyStatus
from aquarius_lan.ui import characters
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
from aquarius_lan.ui.text.cards import rule_set_name
from aquarius_lan.ui.text.phrases import all_of
from aquarius_lan.ui.text.settings import SETTING_WORDS
from aquarius_lan.ui.verbs.parameters import written

_WIDEST = 96
_LEAST_LOG = 4
"""Rows. Blank lines give way to them."""
_BOTS = {
    "easy": N_("Easy bot"),
    "novice": N_("Novice bot"),
    "casual": N_("Casual bot"),
    "normal": N_("Normal bot"),
    "sharp": N_("Sharp bot"),
    "hard": N_("Hard bot"),
}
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
    all_options: bool = False

    def obvious(self) -> str:
        """What Enter on an empty line stands for."""
        return "ready" if "ready" in self.snapshot.offers else ""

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
        if self.obvious():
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
        sit = {"in": _("Sit in"), "out": _("Sit out")}
        offered, choices = self._offered, self.snapshot.choices
        you = [
            *offered("ready", _("Ready")),
            *offered("unready", _("Not ready")),
            *offered("name", _("Name…")),
            *offered("hair", _("Hair…")),
            *(Button(sit[str(way)], Run(f"sit {way}")) for (way,) in choices("sit")),
        ]
        more = [
            *(Button(_(_BOTS[str(level)]), Run(f"bot {level}")) for (level,) in choices("bot add")),
            *offered("also", _("Person here…")),
            *offered("invite", _("Invite phones")),
        ]
        house = [one for one in SETTINGS if one.house_rule]
        night = [one for one in PROPOSED if one is not RULES]
        tables = [Button(str(name), Run(f"go {name}")) for (name,) in choices("go")[:3]]
        rows = [
            (pgettext("lobby", "You"), you),
            (pgettext("lobby", "Add"), more),
            (pgettext("lobby", "Rules"), self._setting_buttons([RULES])),
            (pgettext("lobby", "House"), self._setting_buttons(house)),
            (pgettext("lobby", "Night"), self._setting_buttons(night)),
            (pgettext("lobby", "Go to"), tables),
        ]
        return [(label, buttons) for label, buttons in rows if buttons]

    def _offered(self, verb: str, label: str) -> list[Button]:
        """A verb that needs an argument is only begun on the command line."""
        if verb not in self.snapshot.offers:
            return []
        return [
            Button(label, Run(verb) if () in self.snapshot.choices(verb) else Write(f"{verb} "))
        ]

    def _setting_buttons(self, settings: Iterable[Setting[Any]]) -> list[Button]:
        shown = (one for one in settings if self.all_options or not one.rare)
        offered = (one for one in shown if one.word in self.snapshot.offers)
        return [
            button for one in offered for button in _buttons(one, self.lobby.settings.plain(one))
        ]

    def buttons(self) -> list[Button]:
        removals = filter(None, map(self._removal, self.lobby.players))
        return [*(button for _label, row in self.menu() for button in row), *removals]

    def _removal(self, lobby_seat: LobbySeat) -> Button | None:
        """Sending another laptop away takes a second click."""
        line = f"remove {lobby_seat.name}"
        if (lobby_seat.name,) not in self.snapshot.choices("remove"):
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
        if told := lobby_words.settings_told(self.lobby):
            notes.append(StyledText(" ".join(told)))
        if self.lobby.waiting:
            notes.append(StyledText(lobby_words.queue(self.lobby.waiting)))
        if group := standings.next_game(self.snapshot.group):
            notes.append(StyledText(group))
        if self.snapshot.night.champions:
            night = self.snapshot.night
            won = f"{standings.target(night)} {standings.next_match(night, self.lobby)}"
            notes.append(StyledText(won.strip(), Tone.GOOD))
        if leaders := standings.leaders(self.snapshot.standings):
            notes.append(StyledText(leaders + " " + _('Type "standings" for all.')))
        if tables := self.snapshot.choices("go"):
            text = _('Others are at "{table}". To join them, type: go {table}')
            notes.append(StyledText(text.format(table=tables[0][0]), Tone.NOTE))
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
        if lobby_seat.level in _BOTS:
            facts.append(f"{characters.face(lobby_seat.level)} {_(_BOTS[lobby_seat.level])}")
        elif lobby_seat.bot:
            facts.append(_("bot"))
        elif lobby_seat.mine:
            facts.append(_("you"))
        if lobby_seat.name == self.lobby.host:
            facts.append(_("host"))
        if lobby_seat.hair is not None:
            facts.append(_("hair {length:g} cm").format(length=lobby_seat.hair))
        return ", ".join(facts)


def _ticked(label: str, on: bool) -> str:
    return f"({'x' if on else ' '}) {label}"


def _buttons(setting: Setting[Any], now: Plain) -> list[Button]:
    """The kind of a setting decides which buttons change it."""
    word, label = setting.word, SETTING_WORDS[setting].button
    match setting.kind:
        case Switch():
            return [Button(_ticked(_(label), bool(now)), Run(f"{word} {written(not now)}"))]
        case Whole(off=True):
            click = Write(f"{word} ") if now is None else Run(f"{word} off")
            return [Button(_ticked(_(label), now is not None), click)]
        case Whole(least, most) if isinstance(now, int):
            steps = (n for n in (now - 1, now + 1) if least <= n <= most)
            return [Button(_(label).format(length=n), Run(f"{word} {n}")) for n in steps]
    names = {one: rule_set_name(str(one)) for one in setting.choices}
    return [Button(_ticked(name, one == now), Run(f"{word} {one}")) for one, name in names.items()]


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
