"""The screen of a running game, described from the viewer's snapshot and the command line."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.moves import Move
from aquarius_lan.engine.view import View
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.status import STOPPED, Availability, GameStatus, PlayerStatus
from aquarius_lan.ui import characters
from aquarius_lan.ui.console.pages.goal_ring import chosen_ring, played_ring
from aquarius_lan.ui.console.pages.move_entry import MoveEntry
from aquarius_lan.ui.console.pages.privacy import Privacy
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas
from aquarius_lan.ui.console.terminal.keys import Key, Run, Write
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.board import Camera, Marks
from aquarius_lan.ui.console.widgets.chrome import KeyHelp, StyledText, Tone, draw_header
from aquarius_lan.ui.console.widgets.hand import Hand
from aquarius_lan.ui.console.widgets.ring import GoalRing
from aquarius_lan.ui.console.widgets.scene import Scene, SeatPanel, ShownSecret, draw_game
from aquarius_lan.ui.console.widgets.sidebar import PlayerRow
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.snapshot import GoalNews, Snapshot, people_names, player_names
from aquarius_lan.ui.text import codes, events, lobby, moves, overview, ring
from aquarius_lan.ui.text.cards import action_effect, card_name, element_name
from aquarius_lan.ui.text.phrases import short_id


def game_fact(game: str, room: int) -> str:
    """The start of the game's id, which players can compare between their screens."""
    if not game:
        return ""
    return _("game {id}").format(id=short_id(game)) if room >= 100 else f"#{short_id(game)}"


def state_of(player: PlayerStatus, stands_in: bool) -> StyledText:
    """One short word. Trouble with the connection comes first."""
    if player.presence is not Availability.HERE:
        words = {
            # Translators: these stand beside a player's name. At most 6 letters.
            Availability.SILENT: pgettext("player", "lost?"),
            Availability.AWAY: pgettext("player", "away"),
            Availability.DORMANT: pgettext("player", "out"),
            Availability.RESIGNED: pgettext("player", "out"),
        }
        return StyledText(words[player.presence], Tone.NOTE)
    if player.bot:
        # A bot that stands in has a person's name, so it must say what it is.
        face = "" if stands_in else characters.face(player.level)
        return StyledText(face or pgettext("player", "bot"), Tone.DIM)
    if player.auto:
        return StyledText(pgettext("player", "auto"), Tone.DIM)
    if player.person != player.name and not player.mine:
        return StyledText(player.person, Tone.DIM)
    return StyledText(
        pgettext("player", "you") if player.mine else pgettext("player", "ok"), Tone.DIM
    )


def player_rows(game: GameStatus) -> list[PlayerRow]:
    public = game.public
    several = not all(player.mine for player in game.players)
    return [
        PlayerRow(
            player.name,
            public.hand_sizes[seat] if public else None,
            state_of(player, any(change.seat == seat for change in game.changes)),
            mark="►" if public and seat == public.turn else "",
            host=several and player.name == game.host,
        )
        for seat, player in enumerate(game.players)
    ]


def last_move(view: View) -> Move | None:
    return view.history[-1].move if view.history else None


@dataclass(frozen=True)
class PlayScreen:
    snapshot: Snapshot
    game: GameStatus
    public: View
    plan: MoveEntry | None
    """None while nobody's cards are showing."""
    privacy: Privacy
    turned_ring: int = 0
    """The number of a move that has just changed the ring of goals."""

    @property
    def my_turn(self) -> bool:
        """Whether a person at this screen is to move."""
        seat = self.game.to_play
        return seat is not None and self.snapshot.plays_by_hand(seat) and not self._stopped

    @property
    def _stopped(self) -> bool:
        return self.game.waiting.what in STOPPED

    @property
    def _names(self) -> tuple[str, ...]:
        return player_names(self.snapshot)

    @property
    def _awaited(self) -> str | None:
        """Who is to take the laptop."""
        seat = self.snapshot.seat
        return self._names[seat] if self.snapshot.awaited and seat is not None else None

    @property
    def _kept_goal(self) -> Element | None:
        return self.plan.view.goal if self.plan and self.snapshot.goal_in_view else None

    def badge(self) -> StyledText:
        """Whose turn it is, and the time that is left for it."""
        badge, clock = self._turn(), self.game.clock
        if clock is None:
            return badge
        tone = Tone.ALARM if clock.short and clock.running else badge.tone
        return StyledText(f"{events.time_left(clock)}{'!' * clock.short} {badge.text}", tone)

    def _turn(self) -> StyledText:
        if self.snapshot.retrying:
            return StyledText(_("TRY AGAIN"), Tone.CHOSEN)
        if self._stopped:
            return StyledText(_("PAUSED"), Tone.ALARM)
        if self.my_turn and not self.snapshot.shared:
            return StyledText(_("YOUR TURN"), Tone.CHOSEN)
        text = _("Turn: {player}").format(player=self._names[self.public.turn])
        return StyledText(text, Tone.CHOSEN if self.my_turn else Tone.BAR)

    def draw(
        self, canvas: Canvas, theme: Theme, box: Box, log: Sequence[StyledText], camera: Camera
    ) -> None:
        plan, hint = self.plan, self.privacy.hint
        if plan and hint and not plan.line:
            # A copy, or where the table has scrolled to would tell of the hint once it is gone.
            plan, camera = MoveEntry(hint.line, plan.view, self._names), replace(camera)
        last = last_move(self.public)
        scene = Scene(
            self.public.table,
            plan.marks(last) if plan else Marks(last=last),
            self._rows(plan),
            self.game.rules.chain,
            plan.preview if plan else None,
            goal=self._kept_goal,
        )
        draw_game(canvas, theme, box, scene, self._panel(plan, log), camera)
        facts = [
            game_fact(self.game.game_id, canvas.width),
            _("pile {count}").format(count=self.public.pile_size),
        ]
        if self._kept_goal:
            facts.append(_("goal: {element}").format(element=element_name(self._kept_goal)))
        elif plan:
            facts.append(_("NEW GOAL (F2)") if self._goal_notice() else _("goal: F2"))
        elif not self.snapshot.people:
            facts.append(_("watching"))
        draw_header(canvas, theme, self.snapshot.table, facts, self.badge())

    def _rows(self, plan: MoveEntry | None) -> list[PlayerRow]:
        """While a trade is being chosen, a click on a player names them."""
        rows = player_rows(self.game)
        for stop in plan.stops if plan else ():
            if (seat := getattr(stop.move, "seat", None)) is not None:
                rows[seat] = replace(rows[seat], click=Write(stop.line))
        return rows

    def _panel(self, plan: MoveEntry | None, log: Sequence[StyledText]) -> SeatPanel:
        told = None
        if self.public.history:
            turn = self.public.history[-1]
            played_text = moves.played(
                turn.move, turn.seat, self._names, turn.before.table, turn.bonus
            )
            # The log's line also says if the clock or a stand-in chose the move.
            logged = (said for said in reversed(log) if said.tone is Tone.TEXT)
            told = next(
                (said for said in logged if said.text.startswith(played_text)),
                StyledText(played_text),
            )
        owner = self.snapshot.seat
        hand = plan.hand() if plan else None
        if plan is None and owner is not None:
            hand = Hand([None] * self.public.hand_sizes[owner])
        title = self._names[owner] if self.snapshot.shared and owner is not None else _("Your hand")
        buttons = plan.buttons() if plan else ()
        return SeatPanel(
            log,
            told,
            hand,
            title,
            buttons,
            self._ring() or self._secret(),
            lobby.onlookers(self.snapshot),
            self.snapshot.waiting,
        )

    def _ring(self) -> GoalRing | None:
        plan, privacy = self.plan, self.privacy
        if self._awaited or privacy.hint:
            return None
        if plan and plan.draft.card is not None:
            return chosen_ring(plan, self._names, turned_up=privacy.goal)
        view, turned_up = (plan.view, privacy.goal) if plan else (self.public, False)
        return played_ring(view, self.turned_ring, self._names, turned_up=turned_up)

    def _secret(self) -> ShownSecret | None:
        privacy = self.privacy
        if name := self._awaited:
            text = [
                StyledText(_("Pass the laptop to {player}.").format(player=name), Tone.STRONG),
                StyledText(_("Everyone else, look away.")),
            ]
            return ShownSecret(text, click=Key.ENTER)
        if privacy.hint:
            how = _('Enter puts "{line}" on the command line.').format(line=privacy.hint.line)
            return ShownSecret(
                [StyledText(privacy.hint.text, Tone.STRONG), StyledText(how, Tone.DIM)],
                click=Key.ENTER,
            )
        if not (privacy.goal and self.plan):
            return None
        view = self.plan.view
        text = [StyledText(overview.goal(view), Tone.STRONG)]
        if view.goal:
            aim = _("You win once a chain of {element} has {length} panels. Keep it secret.")
            text.append(
                StyledText(aim.format(element=element_name(view.goal), length=view.rules.chain))
            )
        if known := ring.others(view, self._names):
            text.append(StyledText(known))
        return ShownSecret(text, view.goal)

    def _goal_notice(self) -> str:
        if self.plan and self._kept_goal:
            return overview.goal(self.plan.view) if self.snapshot.goal_news else ""
        if self.snapshot.goal_news is GoalNews.CHANGED:
            return _("Your goal has changed: F2 shows it.")
        if self.snapshot.goal_news is GoalNews.SHUFFLED:
            return _("Your goal may have changed: F2 shows it.")
        return ""

    def remark(self) -> StyledText:
        """What the game is waiting for."""
        plan = self.plan
        if self.snapshot.retrying:
            return StyledText(self.snapshot.retrying, Tone.NOTE)
        if self.snapshot.leaving:
            return StyledText(codes.sentence(CommandError.LEAVING), Tone.NOTE)
        if self._awaited and self.privacy.armed and not self._stopped:
            text = _("{player}, press Enter to see your cards.")
            return StyledText(text.format(player=self._awaited), Tone.NOTE)
        hand = moves.hand_news(plan.view, people_names(self.snapshot)) if plan else ""
        notice = self._goal_notice() or hand
        if plan and self.my_turn:
            text = _("Type a card's number, or click it.")
            if len(plan.stuck) == len(plan.view.hand):
                text = _("You have no legal play, so you pass.")
            return StyledText(f"{notice or _drawn(plan.view)} {text}".lstrip(), Tone.NOTE)
        if self.snapshot.votes and (request := lobby.seat_to_give(self.game)):
            return StyledText(request, Tone.NOTE)
        waiting = self.game.waiting
        missing = any(
            player.presence is not Availability.HERE and player.name in waiting.players
            for player in self.game.players
        )
        tone = Tone.NOTE if notice or missing or self._stopped else Tone.DIM
        if not self.snapshot.people and (own_seat := lobby.seat_in_sight(self.snapshot)):
            return StyledText(str(own_seat), Tone.NOTE)
        if tone is Tone.DIM and not self.snapshot.people:
            notice = str(lobby.promise(self.snapshot))
        return StyledText(f"{notice} {events.awaited(self.game)}".lstrip(), tone)

    def about_draft(self) -> StyledText | None:
        """What Enter will do with the move on the command line, or why it cannot."""
        if (plan := self.plan) is None:
            return None
        draft = plan.draft
        if draft.move:
            text = _("Enter: {effect}") if self.my_turn else _("On your turn: {effect}")
            effect = moves.would(draft.move, plan.view, self._names)
            return StyledText(text.format(effect=effect), Tone.NOTE if self.my_turn else Tone.DIM)
        if plan.hopeless:
            return StyledText(codes.refusal(plan.hopeless), Tone.BAD)
        if plan.lifting and plan.cursor:
            return StyledText(_("Enter: lift this card"), Tone.NOTE)
        if draft.needs and draft.action and not draft.source:
            return StyledText(action_effect(draft.action), Tone.NOTE)
        if draft.needs or draft.problem:
            return StyledText(
                draft.needs or draft.problem or "", Tone.NOTE if draft.needs else Tone.BAD
            )
        return None

    def keys(self) -> list[KeyHelp]:
        plan = self.plan
        keys = [KeyHelp("F1", pgettext("key", "help"), Key.HELP)]
        if plan:
            keys.append(KeyHelp("F2", pgettext("key", "goal"), Key.GOAL))
        keys += [
            KeyHelp("F3", pgettext("key", "log"), Key.LOG),
            KeyHelp("F4", pgettext("key", "zoom"), Key.ZOOM),
        ]
        if plan and plan.draft.card is not None:
            return [
                KeyHelp("Tab/←→", pgettext("key", "next"), Key.TAB),
                *[KeyHelp("^R", pgettext("key", "turn"), Key.TURN)] * bool(plan.draft.face),
                KeyHelp("Enter", pgettext("key", "play"), Key.ENTER),
                KeyHelp("Esc", pgettext("key", "clear"), Key.ESCAPE),
                *keys,
            ]
        if plan and plan.view.hand:
            keys.insert(0, KeyHelp(f"1-{len(plan.view.hand)}", pgettext("key", "card")))
        if "hint" in self.snapshot.offers:
            keys.append(KeyHelp("F5", pgettext("key", "hint"), Key.HINT))
        if self.snapshot.retrying:
            return [KeyHelp("Esc", pgettext("key", "review"), Key.ESCAPE), *keys]
        if "resume" in self.snapshot.offers:
            keys.insert(0, KeyHelp("resume", pgettext("key", "go on"), Run("resume")))
        return [*keys, *common_keys()]


def common_keys() -> list[KeyHelp]:
    return [
        KeyHelp("say", pgettext("key", "chat"), Write("say ")),
        KeyHelp("^C", pgettext("key", "leave…"), Key.INTERRUPT),
    ]


def _drawn(view: View) -> str:
    """Which card this turn began with, unless the pile was empty."""
    if view.history and len(view.history[-1].after.hands[view.turn]) == len(view.hand):
        return ""
    return _("You drew {card}.").format(card=card_name(view.hand[-1])) if view.hand else ""
