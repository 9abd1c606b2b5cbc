"""What a viewer gets of the session's status and events.

Each part is listed, so a field that is added to the session's stays unseen until it is
listed here too.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from aquarius_lan.league.night import Night
from aquarius_lan.league.standings import Standings
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import (
    GameStatus,
    GroupStatus,
    LeaveStatus,
    LobbyStatus,
    Status,
    Waiting,
    WaitReason,
)
from aquarius_lan.net.api.system_codes import IoNotice
from aquarius_lan.ui.text.web_codes import WebNotice

_NO_STANDINGS = Standings()
_OF_PAST_GAMES = (
    NoticeCode.NIGHT_WON,
    NoticeCode.ENDED_MEANWHILE,
    NoticeCode.OLD_GAME_SHELVED,
    NoticeCode.NIGHT_DISPUTED,
    NoticeCode.PAST_UNCHECKED,
)


def lobby_for(lobby: LobbyStatus, held: Collection[str]) -> LobbyStatus:
    """`held` are the ids of the viewer's seats."""
    seats = tuple(one for one in lobby.own_seats if one.id in held)
    names = {one.name for one in seats}
    players = tuple(replace(s, mine=s.mine and s.name in names) for s in lobby.players)
    return LobbyStatus(
        players=players,
        host=lobby.host,
        settings=lobby.settings,
        own_seats=seats,
        seated=any(player.mine for player in players),
        alone=lobby.alone,
        waiting=lobby.waiting,
        behind_deal=lobby.behind_deal,
        claims=lobby.claims,
        vouched=lobby.vouched,
    )


def game_for(
    game: GameStatus,
    held: Collection[int],
    showing: int | None,
    leave: LeaveStatus,
    askers: Collection[str | None],
) -> GameStatus:
    """`held` are the viewer's seats, and `showing` is the one whose cards it may see just now.

    `askers` are the ids under which its people would ask for a seat.
    """
    game = _with_played_move(game)
    return GameStatus(
        game_id=game.game_id,
        settings=game.settings,
        players=tuple(
            player if player.mine == (seat in held) else replace(player, mine=seat in held)
            for seat, player in enumerate(game.players)
        ),
        host=game.host,
        waiting=game.waiting,
        public=game.public,
        views={seat: view for seat, view in game.views.items() if seat == showing},
        to_play=game.to_play if game.to_play in held else None,
        quit_stops_game=game.quit_stops_game,
        ending=game.ending,
        report=game.report,
        progress=game.progress,
        changes=game.changes,
        leave=leave,
        clock=game.clock,
        clock_wishes=game.clock_wishes,
        votes=game.votes,
        open_votes=game.open_votes,
        played=game.played,
        requests=tuple(
            replace(it, mine=it.mine and it.seat_id in askers, seat_id=None) for it in game.requests
        ),
    )


def _with_played_move(game: GameStatus) -> GameStatus:
    """Lay a move that waits for its commit on the board, so that every screen draws it.

    A seat's own view gets the new board, and the mover's loses the card. Whatever else the move
    does to hands and goals is secret, and waits.
    """
    played, waiting = game.played, game.waiting
    if played is None:
        return game
    if waiting.what is WaitReason.MOVE and waiting.skip_in is None:
        waiting = Waiting(WaitReason.VOTES)
    move, views = played.history[-1].move, {}
    for seat, view in game.views.items():
        hands = view.position.hands
        if seat == played.turn and not view.unopened:
            spent = view.slot_for(move)
            hands = tuple(tuple(slot for slot in hand if slot != spent) for hand in hands)
        position = view.position._replace(table=played.table, hands=hands)
        views[seat] = replace(view, position=position)
    return replace(game, public=played, views=views, to_play=None, waiting=waiting)


def game_event_for(
    event: events.Started | events.TurnBegan, game: GameStatus | None
) -> events.Event:
    """`game` is the viewer's own. It may be gone by the time that the event is told."""
    mine = [player.name for player in game.players if player.mine] if game else []
    if isinstance(event, events.Started):
        you = tuple(name for name in event.you if name in mine)
        return events.Started(
            event.game,
            event.settings,
            event.players,
            you,
            event.host,
            event.public,
        )
    view = event.view
    if view.seat is not None and not (game and view.seat in game.views):
        # A spectator's view has seen only the cards that were shown to all.
        view = replace(view, seat=None, seen=game.public.seen if game and game.public else {})
    held = event.mine and event.player in mine
    return events.TurnBegan(event.number, event.seat, event.player, held, view)


def for_guests(event: events.Event) -> bool:
    """Not the laptop's own business, which names its files, its private link and past games."""
    if isinstance(event, events.Notice):
        past = event.code in (NoticeCode.GAME_CONFIRMED, NoticeCode.GAME_CONVICTED)
        return not (past or isinstance(event.code, IoNotice | WebNotice))
    return not isinstance(event, events.Closed)


def for_outsider(status: Status, watched: str | None) -> Status:
    """Take out all that tells of past games, but for the one with the id `watched`."""
    game = status.game if status.game and status.game.game_id == watched else None
    group = status.group and GroupStatus(new=status.group.new)
    return replace(status, game=game, night=Night(), standings=_NO_STANDINGS, group=group)


def tells_of_past(event: events.Event) -> bool:
    return isinstance(event, events.Notice) and event.code in _OF_PAST_GAMES


def verdict_for(judged: events.Judged, operator: bool) -> events.Judged:
    """Where the record lies on the laptop is of no use to a guest."""
    return events.Judged(judged.report, judged.record if operator else None)
