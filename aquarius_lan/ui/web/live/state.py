"""A viewer's snapshot as the sections that a page draws, worded in the current language."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from aquarius_lan.engine.cards import ACTIONS, turned
from aquarius_lan.engine.moves import MoveCard, Zap, move_to_json
from aquarius_lan.engine.view import View
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.league.night import Night
from aquarius_lan.league.results import VOID
from aquarius_lan.league.standings import Standings
from aquarius_lan.net.api.carrying import Carrying
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.settings import (
    SETTINGS,
    Plain,
    Setting,
)
from aquarius_lan.net.api.status import Availability, GameStatus, OpenVote, PlayerStatus, WaitReason
from aquarius_lan.ui import characters
from aquarius_lan.ui.cells import cell_name, column_name, row_name
from aquarius_lan.ui.i18n import N_, _, language, pgettext
from aquarius_lan.ui.qr import modules
from aquarius_lan.ui.snapshot import GoalNews, Snapshot, people_names, player_names
from aquarius_lan.ui.suggestion import suggestion
from aquarius_lan.ui.text import (
    codes,
    events,
    moves,
    overview,
    ring,
    seats,
    standings,
    verdict,
)
from aquarius_lan.ui.text import lobby as lobby_words
from aquarius_lan.ui.text.cards import action_effect, card_shape, rules_name
from aquarius_lan.ui.text.refusals import PageError
from aquarius_lan.ui.text.settings import SETTING_WORDS
from aquarius_lan.ui.verbs.catalogue import menu_of
from aquarius_lan.ui.verbs.parameters import written
from aquarius_lan.ui.web.live import files, onward, options, result
from aquarius_lan.ui.web.live.guests import Guest, Guests, Visitor
from aquarius_lan.ui.web.live.options import Json

_BY_VOTE = N_("The clock changes once most laptops have chosen the same.")
_GOAL_NEWS = {
    GoalNews.DEALT: N_("Hold to see your goal"),
    GoalNews.CHANGED: N_("New goal! Hold to see it"),
    GoalNews.SHUFFLED: N_("Goals shuffled! Hold to see yours"),
}


class PageState:
    """For one page, and so in one language."""

    def __init__(
        self,
        visitor: Visitor,
        guests: Guests,
        laptop: Callable[[], str],
        carrying: Callable[[], Carrying],
    ) -> None:
        self._visitor = visitor
        self._guests = guests
        self._laptop = laptop
        self._carrying = carrying
        self._legal: tuple[View, Json] | None = None
        self._standings: tuple[Standings, Json] | None = None

    def of(self, snapshot: Snapshot) -> Json:
        game, guest = snapshot.game, self._visitor
        covered = snapshot.awaited and game and snapshot.seat is not None
        return {
            "me": self._me(snapshot),
            "onward": onward.section(guest, self._carrying()) if isinstance(guest, Guest) else None,
            "table": self._table(snapshot),
            "invitation": snapshot.web and {"url": snapshot.web, "qr": modules(snapshot.web)},
            "lobby": _lobby(snapshot),
            "game": game and _game(game),
            "hand": _hand(snapshot),
            "cover": {"name": player_names(snapshot)[snapshot.seat or 0]} if covered else None,
            "legal": self._moves(snapshot),
            "clock": game and game.clock,
            "end": game and _end(game, snapshot.night, snapshot.seat),
            "nextBot": _next_bot(snapshot),
            "standings": self._ratings(snapshot.standings),
        }

    def _me(self, snapshot: Snapshot) -> Json:
        visitor, lobby = self._visitor, snapshot.lobby
        guest = visitor if isinstance(visitor, Guest) else None
        mine = [p for p in lobby.players if p.mine and not p.bot] if lobby else []
        removed = guest is not None and guest.known.token in self._guests.removed
        came = (one.secret for one in self._carrying().arrivals)
        may_claim = "claim" in snapshot.offers and mine and not snapshot.seats[0].member
        return {
            "operator": visitor.viewer.operator,
            "screen": guest is None and not visitor.viewer.operator,
            "joined": guest is None or guest.present,
            "name": self._name(snapshot),
            "seat": snapshot.seat,
            "seated": bool(mine),
            "stage": snapshot.stage,
            "retrying": snapshot.retrying,
            "offers": {verb: offer.choices for verb, offer in snapshot.offers.items()},
            "menu": _menu(snapshot),
            "promise": lobby_words.promise(snapshot).message,
            "first": visitor.newcomer
            if guest is None
            else not (guest.known.played or guest.known.key in came or _plays_on(snapshot)),
            "claimable": guest.known.name if guest and may_claim else None,
            "claiming": guest and self._claiming(guest, snapshot),
            "asking": bool(guest and guest.asks_for),
            "unnamed": visitor.unnamed and "name" in snapshot.offers,
            "removed": codes.sentence(PageError.REMOVED) if removed else None,
        }

    def _claiming(self, guest: Guest, snapshot: Snapshot) -> str | None:
        """How this guest's request stands, if they have made one."""
        lobby, name = snapshot.lobby, self._name(snapshot)
        if lobby and guest.present and name in lobby.vouched:
            return _("Your earlier games count from the next one.")
        if guest.unanswered and not (guest.asks_for or guest.present):
            return _("Nobody has answered. Ask again, or join under another name.")
        if not guest.asks_for:
            return own_seat.message if (own_seat := lobby_words.seat_in_sight(snapshot)) else None
        if lobby and (name, guest.asks_for) in lobby.claims and guest.present:
            asks = _('Ask somebody who has played with you to type "give {name}".')
            return asks.format(name=name)
        asks = _('Ask {laptop} to type "give {name}".')
        return asks.format(laptop=self._laptop(), name=guest.asks_for)

    def _name(self, snapshot: Snapshot) -> str:
        if snapshot.game and snapshot.seat is not None and not snapshot.lobby:
            return snapshot.game.players[snapshot.seat].person
        if snapshot.seats:
            return snapshot.seats[0].name
        return self._visitor.known.name if isinstance(self._visitor, Guest) else ""

    def _table(self, snapshot: Snapshot) -> Json:
        operator, night, game = self._visitor.viewer.operator, snapshot.night, snapshot.game
        table = snapshot.lobby or game
        trust = _(
            "The laptop of {laptop} holds your cards, so a changed program there could see them."
        )
        return {
            "name": snapshot.table,
            "laptop": self._laptop(),
            "trust": "" if operator else trust.format(laptop=self._laptop()),
            "watchers": snapshot.watchers,
            "waiting": snapshot.waiting,
            "score": " ".join(standings.tonight(snapshot.night)),
            "wins": snapshot.score,
            "target": standings.target(night),
            "decided": bool(night.champions),
            "again": standings.next_match(night, snapshot.lobby),
            "namesakes": {name: standings.scorer(name, night) for name in night.labels},
            "group": standings.next_game(snapshot.group),
            "claims": self._claims(snapshot) if operator else [],
            "votes": [_vote(one) for one in game.open_votes] if game and snapshot.votes else [],
            "settings": _settings(snapshot),
            "actions": table is None or bool(table.rules.actions),
        }

    def _claims(self, snapshot: Snapshot) -> list[Json]:
        """All that the operator could agree to with `give`, each name once."""
        asked = [_claim(guest) for guest in self._guests if guest.asks_for]
        for player, name in snapshot.lobby.claims if snapshot.lobby else ():
            told = codes.worded(NoticeCode.CLAIMS, {"player": player, "name": name})
            asked.append({"name": player, "text": told.message})
        for request in snapshot.game.requests if snapshot.game else ():
            if not request.given and (snapshot.votes or not request.needed):
                details = vars(request) | {"player": request.asker, "name": request.holder}
                told = codes.worded(NoticeCode.SEAT_ASKED, details)
                asked.append({"name": request.digits, "text": told.message})
        return list({one["name"]: one for one in asked}.values())

    def _ratings(self, table: Standings) -> Json:
        if self._standings is None or self._standings[0] is not table:
            self._standings = table, _standings(table)
        return self._standings[1]

    def _moves(self, snapshot: Snapshot) -> Json | None:
        game, view = snapshot.game, snapshot.view
        if game is None or view is None or game.to_play is None or game.to_play != view.seat:
            return None
        if not snapshot.plays_by_hand(game.to_play):
            return None
        if self._legal is None or self._legal[0] != view:
            self._legal = view, options.legal(view, player_names(snapshot))
        return {"game": game.game_id, **self._legal[1]}


def _plays_on(snapshot: Snapshot) -> bool:
    """Whether this guest began the running game on another device, and so needs no primer."""
    players = snapshot.game.players if snapshot.game else ()
    return any(
        snapshot.goes_by(it.person) and (not it.mine or (it.holding and it.holding.moved))
        for it in players
    )


def _claim(guest: Guest) -> Json:
    """What a guest asks the operator for. `name` is what `give` takes."""
    text = _("A new device asks for the place of {name}.").format(name=guest.asks_for)
    return {"name": guest.asks_for, "text": text}


def _vote(vote: OpenVote) -> Json:
    """What another laptop votes for, and the verb with which this one would agree."""
    told = codes.worded(vote.code, vote.details)
    assert told.advice
    about = [vote.target] if vote.target else [] if vote.seconds is None else [vote.seconds or None]
    return {"text": told.message, "verb": told.advice.verb, "arguments": about}


def _lobby(snapshot: Snapshot) -> Json | None:
    if (lobby := snapshot.lobby) is None:
        return None
    return {
        "players": [
            {"name": p.name, "bot": p.bot, "mine": p.mine, "ready": p.ready, "hair": p.hair}
            | _face(p.level)
            for p in lobby.players
        ],
        **{setting.name: lobby.settings.plain(setting) for setting in SETTINGS},
        "rules": rules_name(lobby.rules),
        "told": lobby_words.settings_told(lobby),
    }


def _face(level: str | None) -> Json:
    """A face comes with its bot, so that a page loads none that it does not show."""
    return {"face": face} if (face := characters.drawing(level)) else {}


def _next_bot(snapshot: Snapshot) -> Json | None:
    """Only the operator can change the bots."""
    if (found := suggestion(snapshot)) is None:
        return None
    button = found.button if found.is_new and snapshot.operator else ""
    return {"text": found.text, "level": found.level, "button": button}


def _settings(snapshot: Snapshot) -> list[Json]:
    """The rows of the sheet of settings. In a game, only the clock can be changed."""
    table = snapshot.lobby or snapshot.game
    return [
        _setting(setting, table.settings.plain(setting), snapshot)
        for setting in SETTINGS
        if table and setting.word in snapshot.offers
    ]


def _setting(setting: Setting[Any], now: Plain, snapshot: Snapshot) -> Json:
    """One row of the sheet of settings. An unusual value that was typed gets a button too."""
    words = SETTING_WORDS[setting]
    labels = {"on": pgettext("page", "On"), "off": pgettext("page", "Off")}
    offered = [value for (value,) in snapshot.choices(setting.word)]
    note = words.note if snapshot.lobby else _BY_VOTE
    return {
        "verb": setting.word,
        "title": words.title(),
        "note": note and _(note),
        "rare": setting.rare,
        "now": now,
        "choices": [
            {"value": value, "label": labels.get(written(value)) or words.value(written(value))}
            for value in dict.fromkeys([*offered, now])
        ],
    }


def _menu(snapshot: Snapshot) -> list[Json]:
    return [
        {"verb": verb.name, "arguments": given, **vars(entry)}
        for verb, given, entry in menu_of(snapshot)
    ]


def _game(game: GameStatus) -> Json:
    public = game.public
    players = [player.name for player in game.players]
    cells = list(public.table) if public else []
    return {
        "id": game.game_id,
        "chain": game.rules.chain,
        "players": [
            {
                "name": player.name,
                "person": player.person,
                "bot": player.bot or player.auto,
                "mine": player.mine,
                "cards": public.hand_sizes[seat] if public else 0,
                "presence": player.presence,
                "note": _note(player, game),
                **_face(player.level),
            }
            for seat, player in enumerate(game.players)
        ],
        "started": public is not None,
        "progress": game.progress,
        "status": events.awaited(game).message,
        "paused": game.waiting.what is WaitReason.BREAK,
        "number": public.number if public else 1,
        "turn": public.turn if public and not game.ending else None,
        "pile": public.pile_size if public else 0,
        "discard": public.discards[-1] if public and public.discards else None,
        "chains": options.chains(public.table) if public else [0] * 5,
        "table": [
            {"card": card, "at": at, "cell": cell_name(at), "name": _spoken(card, language())}
            for at, card in (public.table.items() if public else ())
        ],
        "columns": [(x, column_name(x)) for x in _around(x for x, _y in cells)],
        "rows": [(y, row_name(y)) for y in _around(y for _x, y in cells)],
        "last": _last(public, players) if public and public.history else None,
    }


def _around(lines: Iterable[int]) -> list[int]:
    """The columns or rows that have a card, and those beside them."""
    return sorted({line + step for line in lines for step in (-1, 0, 1)})


def _note(player: PlayerStatus, game: GameStatus) -> str:
    if player.presence is not Availability.HERE:
        return events.presence(player.presence)
    notes = []
    # Moves are told by the seat's own name, whoever holds it now.
    if player.person != player.name:
        notes.append(pgettext("whose seat they took", "for {player}").format(player=player.name))
    laptops = {other.holding.laptop for other in game.players if other.holding}
    laptop = player.holding and player.holding.laptop
    # Where one laptop holds every seat, the form to join has said so.
    if laptop not in (None, player.person) and len(laptops) > 1:
        notes.append(_("on the laptop of {laptop}").format(laptop=laptop))
    return ", ".join(notes)


@lru_cache(maxsize=512)
def _spoken(card: str, _language: str) -> str:
    return card_shape(card)


def _last(public: View, players: list[str]) -> Json:
    turn = public.history[-1]
    before, move = turn.before.table, turn.move
    source = (
        move.at if isinstance(move, Zap) else move.source if isinstance(move, MoveCard) else None
    )
    return {
        "number": turn.number,
        "seat": turn.seat,
        "move": move_to_json(turn.move, players),
        "card": source and before[source],
        "bonus": turn.bonus,
        "text": moves.played(turn.move, turn.seat, players, before, turn.bonus),
    }


def _hand(snapshot: Snapshot) -> Json | None:
    if (view := snapshot.view) is None:
        return None
    return {
        "cards": [
            {
                "card": card,
                "turned": turned(card),
                "name": _spoken(card, language()),
                "turnedName": _spoken(turned(card), language()),
                "effect": action_effect(card) if card in ACTIONS else "",
            }
            for card in view.hand
        ],
        "sealed": view.unopened,
        "news": moves.hand_news(view, people_names(snapshot)),
        "goal": view.goal,
        "goalText": overview.goal(view),
        "goalNews": _goal_news(snapshot, view),
        "kept": view.goal if snapshot.goal_in_view else None,
        "ring": ring.known(view),
        "ringText": ring.others(view, player_names(snapshot)),
    }


def _goal_news(snapshot: Snapshot, view: View) -> str:
    if snapshot.goal_news is None:
        return ""
    return overview.goal(view) if snapshot.goal_in_view else _(_GOAL_NEWS[snapshot.goal_news])


def _end(game: GameStatus, night: Night, own: int | None) -> Json | None:
    ending, report, public = game.ending, game.report, game.public
    if ending is None and report is None:
        return None
    players = [player.name for player in game.players]
    won = ending.winners if ending else ()
    if report and report.verdict in VOID:
        won = verdict.winners(report)
    winners = [players.index(name) for name in won]
    goals = public.goals if public else (None,) * len(players)
    if report and (trace := report.trace):
        goals = (trace.turns[-1].after if trace.turns else trace.start).goals
    names = seats.held_by(won, ending.holdings) if ending else []
    told = [
        result.Winner(name, goals[seat], seat == own)
        for name, seat in zip(names, winners, strict=False)
    ]
    by_chain = ending is not None and ending.reason != Ending.RESIGNED
    return {
        "headline": result.headline(told),
        "reasons": result.reasons(told, game),
        "champion": standings.target(night) if report and night.champions else "",
        "winners": winners,
        "goals": goals[: len(players)],
        "panels": [
            panel
            for seat in winners
            if public and by_chain and (goal := goals[seat])
            for panel in options.panels(public.table.chain(goal), goal)
        ],
        "verdict": report and _verdict(report),
        "record": report and files.record_name(report),
        "replay": report and files.replay_name(report),
    }


def _verdict(report: Report) -> Json:
    return {
        "word": report.verdict.value,
        "fair": report.verdict is Verdict.VERIFIED,
        "pending": report.verdict is Verdict.PARTIAL,
        "text": verdict.sentence(report),
        "details": [line.strip() for line in verdict.whole(report)[1:]],
    }


def _standings(table: Standings) -> Json:
    return {
        "games": table.games,
        "players": [
            {
                "player": standings.label(one, table),
                "id": one.id,
                "bot": one.bot,
                "rating": standings.rating(one),
                "won": one.won,
                "played": one.played,
                **_face(one.level),
            }
            for one in table.players
        ],
        "notes": " ".join(standings.notes(table)),
        "page": files.standings_name() if table.games else None,
    }
