"""What happens at a table, and what the game is waiting for, in words."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from aquarius_lan.engine.rules import RuleSet
from aquarius_lan.engine.waits import Ending as Reason
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import (
    Availability,
    ClockStatus,
    GameStatus,
    LobbySeat,
    LobbyStatus,
    Status,
    Waiting,
    WaitReason,
)
from aquarius_lan.ui.i18n import N_, _, ngettext
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.text import codes, moves, seats
from aquarius_lan.ui.text.cards import rules_name
from aquarius_lan.ui.text.lobby import queue, settings_told, way_round
from aquarius_lan.ui.text.phrases import all_of, clean, short_id
from aquarius_lan.ui.text.web_codes import WebNotice
from aquarius_lan.ui.text.wording import Advice, Worded

_WAITS = {
    # What to say with nobody to name, and with somebody.
    WaitReason.SETUP: (N_("Sealing the deck."), N_("Sealing the deck: waiting for {players}.")),
    WaitReason.SHUFFLE: (N_("Shuffling."), N_("Shuffling: waiting for {players}.")),
    WaitReason.CARDS: (N_("Opening a card."), N_("Opening a card: waiting for {players}.")),
    WaitReason.MOVE: (N_("Waiting for a move."), N_("Waiting for {players} to play.")),
    WaitReason.ANSWER: (
        N_("Checking for a win."),
        N_("Checking for a win: waiting for {players}."),
    ),
    WaitReason.VOTES: (N_("Saving the move."), N_("Saving the move: waiting for {players}.")),
    WaitReason.BREAK: (N_("Paused."), N_("Paused by {players}.")),
    WaitReason.MAJORITY: (
        N_("Paused until more laptops are back."),
        N_("Paused until more laptops are back. Missing: {players}."),
    ),
    WaitReason.PLAYERS: (
        N_("Too few are left to play on."),
        N_("Too few are left to play on. Waiting for {players}."),
    ),
    WaitReason.SEEDS: (
        N_("Revealing the seeds."),
        N_("Revealing the seeds: waiting for {players}."),
    ),
    WaitReason.AUDIT: (N_("Checking that the game was fair."),) * 2,
    WaitReason.NOTHING: (N_("The game is over."),) * 2,
}
_OF_SEATS = (NoticeCode.RESIGNED, NoticeCode.RESTS, NoticeCode.TIME_SHORT)
_PRESENCES = {
    Availability.HERE: N_("here"),
    Availability.SILENT: N_("silent"),
    Availability.AWAY: N_("away"),
    Availability.DORMANT: N_("skipped"),
    Availability.RESIGNED: N_("out"),
}


def telling(
    event: events.Event, players: Sequence[str], game: GameStatus | None = None
) -> Callable[[], str | Worded] | None:
    """What words the event's line in the log, for any reader. It keeps no view in memory.

    None for an event that a front end shows in a way of its own.
    """
    event = _of_person(event, game) if game else event
    match event:
        case events.Started() if event.game:
            return partial(_started, event.game, event.players, event.rules)
        case events.Moved():
            return of_move(event, players)
        case events.SeatChanged(holding):
            return partial(seats.change, holding)
        case events.Nudged(player=player, by=caller):
            text = N_("{by} rings: it is your turn, {player}.")
            return lambda: _(text).format(by=caller, player=player)
        case events.HostChanged(host):
            return lambda: _("{player} is the host now.").format(player=host)
        case events.WentAway(player):
            return lambda: _("{player} is away.").format(player=player)
        case events.CameBack(player):
            return lambda: _("{player} is back.").format(player=player)
        case events.Paused(why):
            return partial(waiting, why)
        case events.Resumed():
            return lambda: _("The game goes on.")
        case events.Chatted(player, text):
            return lambda: f"<{clean(player)}> {clean(text)}"
        case events.Ended(end):
            return lambda: ending(seats.held_by(end.winners, end.holdings), end.reason)
        case events.Notice(code, details):
            return partial(codes.worded, code, details, players)
    return None


def of_move(event: events.MoveEvent, players: Sequence[str]) -> Callable[[], str]:
    bonus, by = event.after.history[event.number - 1].bonus, event.by
    played = partial(moves.played, event.move, event.seat, players, event.before.table, bonus)
    return played if by is None else lambda: f"{played()} {seats.chosen_by(by)}"


def _person(player: str, game: GameStatus) -> str:
    """Events name a seat, whose name stays. What a person does or must do is told by theirs."""
    return next((one.person for one in game.players if one.name == player), player)


def _of_person(event: events.Event, game: GameStatus) -> events.Event:
    match event:
        case events.Nudged() | events.WentAway() | events.CameBack():
            return replace(event, player=_person(event.player, game))
        case events.Paused(why):
            return events.Paused(_for_people(why, game))
        case events.Notice(code, details) if code in _OF_SEATS:
            return events.Notice(code, {**details, "player": _person(str(details["player"]), game)})
    return event


def _for_people(wait: Waiting, game: GameStatus) -> Waiting:
    """The other waits name laptops, or the person who called a break."""
    if wait.what not in (WaitReason.MOVE, WaitReason.ANSWER, WaitReason.PLAYERS):
        return wait
    return replace(wait, players=tuple(_person(player, game) for player in wait.players))


def awaited(game: GameStatus) -> Worded:
    """What the game waits for."""
    return waiting(_for_people(game.waiting, game))


def rings(event: events.Event, my_turn: bool) -> bool:
    """Whether it calls the player whose turn it is: at this screen, or one who has left theirs."""
    code = event.code if isinstance(event, events.Notice) else None
    hurries = code is NoticeCode.TIME_SHORT or isinstance(event, events.Nudged)
    return (my_turn and hurries) or code is WebNotice.GUEST_CALLED


def _started(game: str, players: Sequence[str], rules: RuleSet) -> str:
    return _("Game {game}: {players}. Rules: {rules}.").format(
        game=short_id(game), players=", ".join(players), rules=rules_name(rules)
    )


def waiting(wait: Waiting) -> Worded:
    text = _(_WAITS[wait.what][bool(wait.players)]).format(players=all_of(wait.players))
    if wait.onlooker:
        return Worded(f"{text} {way_round()}")
    advice = None
    if wait.what is WaitReason.BREAK:
        advice = Advice("resume", _('Type "resume" to go on.'))
    elif wait.what is WaitReason.MAJORITY:
        advice = Advice("abandon", _('"abandon" gives the game up.'))
    elif wait.what is WaitReason.PLAYERS:
        advice = Advice(
            "admit", _('"admit NAME" lets a player back, and "abandon" gives the game up.')
        )
    if wait.skip_in is None:
        return Worded(text, advice)
    countdown = _("Skipping in {seconds} s.").format(seconds=wait.skip_in)
    skip = Advice(
        "skip", _('Skipping in {seconds} s, or type "skip".').format(seconds=wait.skip_in)
    )
    return Worded(f"{text} {countdown}", skip, in_one=f"{Worded(text, advice)} {skip.text}")


def time_left(clock: ClockStatus) -> str:
    """`1:05`."""
    return f"{clock.left // 60}:{clock.left % 60:02}"


def presence(state: Availability) -> str:
    return _(_PRESENCES[state])


def ending(winners: Sequence[str], reason: str) -> str:
    if reason == Reason.ABANDONED:
        return _("The game was abandoned.")
    if not winners:
        return _("The cards ran out, and nobody wins.")
    if reason == Reason.RESIGNED:
        text = _("Everyone else has resigned. {winners} wins!")
    elif reason == Reason.CHAIN:
        text = ngettext("{winners} wins!", "{winners} win together!", len(winners))
    else:
        text = ngettext(
            "The cards ran out. {winners} wins with the longest chain!",
            "The cards ran out. {winners} win together with the longest chain!",
            len(winners),
        )
    return text.format(winners=all_of(winners))


def lobby(table: str, status: LobbyStatus) -> str:
    line = _('Table "{table}": {players}. Rules: {rules}.').format(
        table=clean(table),
        players=", ".join(map(_lobby_seat, status.players)),
        rules=rules_name(status.rules),
    )
    return " ".join(filter(None, [line, *settings_told(status), queue(status.waiting)]))


def _lobby_seat(lobby_seat: LobbySeat) -> str:
    marks = [_("bot") if lobby_seat.bot else _("you")] * (lobby_seat.bot or lobby_seat.mine)
    if lobby_seat.level:
        marks.append(lobby_seat.level)
    if lobby_seat.hair is not None:
        marks.append(_("hair {length:g} cm").format(length=lobby_seat.hair))
    marks.append(_("ready") if lobby_seat.ready else _("not ready"))
    return f"{lobby_seat.name} ({', '.join(marks)})"


def round_trips(status: Status) -> str:
    """How long the way to each other laptop and back is. Empty until one has been measured."""
    players = status.lobby.players if status.lobby else status.game.players if status.game else ()
    times = [
        _("{player} {time} ms").format(player=player.name, time=max(1, round(1000 * seconds)))
        for player in players
        if (seconds := player.round_trip) is not None
    ]
    return _("Round trip: {times}.").format(times=", ".join(times)) if times else ""


def join_lines(addresses: tuple[str, ...]) -> list[str]:
    if not addresses:
        return [
            _('No other laptop can reach this one. "{program} doctor" tells why.').format(
                program=program()
            )
        ]
    first = _("If friends cannot see this table, they can run: {command}")
    # A shell would take an IPv6 address's brackets for a pattern.
    best, *rest = (f'"{address}"' if "[" in address else address for address in addresses)
    lines = [first.format(command=f"aquarius-lan play --join {best}")]
    if others := ", ".join(rest):
        lines.append(_("If that fails, they can try: {addresses}").format(addresses=others))
    return lines
