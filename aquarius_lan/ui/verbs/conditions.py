"""What the table of verbs asks about a snapshot: may a verb be used, is it useful, and on whom."""

from __future__ import annotations

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.net.api.settings import CLOCK, HINTS, Plain
from aquarius_lan.net.api.status import Availability, OwnSeat, PlayerStatus
from aquarius_lan.ui.snapshot import RUNNING, Arguments, Snapshot, player_names
from aquarius_lan.ui.text.refusals import ScreenError

_MISSING = (Availability.AWAY, Availability.SILENT)

# A verb's needs. Each raises the refusal that says what is lacking.


def a_lobby(snapshot: Snapshot) -> None:
    if snapshot.lobby is None:
        raise Refusal(CommandError.NOT_IN_LOBBY)


def a_seat(snapshot: Snapshot) -> None:
    if not own_seats(snapshot):
        raise Refusal(CommandError.ONLY_WATCHING)


def a_seat_in_the_game(snapshot: Snapshot) -> None:
    if snapshot.seat is None:
        dealt = snapshot.game and snapshot.game.public
        raise Refusal(CommandError.ONLY_WATCHING if dealt else CommandError.NO_GAME)


def a_name_to_change(snapshot: Snapshot) -> None:
    """A player of the running game cannot change their name, because it is in the record."""
    seats = own_seats(snapshot)
    if not snapshot.lobby and (snapshot.people or any(one.player for one in seats[:1])):
        raise Refusal(CommandError.NOT_IN_LOBBY)
    if not (seats or snapshot.watching_as):
        raise Refusal(CommandError.ONLY_WATCHING)


def a_lobby_or_a_guest(snapshot: Snapshot) -> None:
    if not snapshot.guests:
        a_lobby(snapshot)


def hints_on(snapshot: Snapshot) -> None:
    if snapshot.game and not snapshot.game.settings[HINTS]:
        raise Refusal(CommandError.HINTS_OFF)


def an_own_bot(snapshot: Snapshot) -> None:
    if not own_bots(snapshot):
        raise Refusal(ScreenError.NO_OWN_BOT)


def another_table(snapshot: Snapshot) -> None:
    if not snapshot.elsewhere:
        raise Refusal(ScreenError.NO_OTHER_TABLE)


# Whether a verb is useful just now.


def plays(snapshot: Snapshot) -> bool:
    return snapshot.seat is not None


def sees_cards(snapshot: Snapshot) -> bool:
    return snapshot.view is not None


def is_to_move(snapshot: Snapshot) -> bool:
    return snapshot.view is not None and snapshot.view.can_move


def waits_for_a_person(snapshot: Snapshot) -> bool:
    game = snapshot.game
    if game is None or game.public is None or snapshot.seat in (None, game.public.turn):
        return False
    awaited = game.players[game.public.turn]
    return not (awaited.bot or awaited.auto)


def readiness(snapshot: Snapshot) -> bool | None:
    """Whether this screen's people have said ready. None if none of them has a seat."""
    players = snapshot.lobby.players if snapshot.lobby else ()
    said = [player.ready for player in players if player.mine and not player.bot]
    return all(said) if said else None


def has_room(snapshot: Snapshot) -> bool:
    return snapshot.lobby is not None and len(snapshot.lobby.players) < MAX_SEATS


def can_leave(snapshot: Snapshot) -> bool:
    """The operator leaves only with guests or a seat in a game. Else `quit` does the same."""
    if snapshot.operator:
        alone = sum(not one.seat.bot for one in snapshot.seats) == 1
        if snapshot.stage in RUNNING:
            return plays(snapshot)
        return bool(snapshot.guests) and alone
    return snapshot.stage in RUNNING or snapshot.lobby is not None


def has_say_on_clock(snapshot: Snapshot) -> bool:
    if snapshot.lobby:
        return bool(snapshot.lobby.own_seats)
    return snapshot.votes and snapshot.game is not None and snapshot.game.ending is None


def has_verdict(snapshot: Snapshot) -> bool:
    return snapshot.game is not None and snapshot.game.report is not None


def can_review(snapshot: Snapshot) -> bool:
    trace = snapshot.judged and snapshot.judged.report.trace
    return bool(snapshot.retrying or (trace and trace.turns))


def can_replay(snapshot: Snapshot) -> bool:
    from aquarius_lan.ui.text.course import replayable  # Only the end of a game needs it.

    report = snapshot.game.report if snapshot.game else None
    return report is not None and replayable(report)


# The names that a verb accepts.


def own_seats(snapshot: Snapshot) -> tuple[OwnSeat, ...]:
    return snapshot.lobby.own_seats if snapshot.lobby else snapshot.seats


def own_names(snapshot: Snapshot) -> list[str]:
    return [one.name for one in own_seats(snapshot)]


def own_people(snapshot: Snapshot) -> list[str]:
    return [one.name for one in own_seats(snapshot) if not one.seat.bot]


def own_bots(snapshot: Snapshot) -> list[str]:
    return [one.name for one in own_seats(snapshot) if one.seat.bot]


def people_playing(snapshot: Snapshot) -> dict[str, int]:
    """The game's seats at this screen, by the names of their people."""
    return {_players(snapshot)[seat].person: seat for seat in snapshot.people}


def seats_by_any_name(snapshot: Snapshot) -> dict[str, str]:
    """A seat answers to its own name, and to the name of whoever has taken it over."""
    own = {name: name for name in player_names(snapshot)}
    return own | {player.person: player.name for player in _players(snapshot)}


def seat_names(snapshot: Snapshot) -> list[str]:
    return list(seats_by_any_name(snapshot))


def other_players(snapshot: Snapshot) -> list[str]:
    return [player.person for player in _players(snapshot) if not player.mine]


def takeable(snapshot: Snapshot) -> list[str]:
    return [_players(snapshot)[seat].person for seat in snapshot.takeable]


def askers(snapshot: Snapshot) -> list[str]:
    requests = snapshot.game.requests if snapshot.game else ()
    return [*(request.holder for request in requests), *snapshot.guests]


def names_for_leave(snapshot: Snapshot) -> list[str]:
    """A watcher takes over. Where people share a screen, a name can also say which of them goes."""
    return [*snapshot.watchers, *(people_playing(snapshot) if snapshot.shared else ())]


def names_for_remove(snapshot: Snapshot) -> list[str]:
    """Every name counts, also one that cannot be removed, so that a prefix hits nobody else."""
    if lobby := snapshot.lobby:
        seated = [*(player.name for player in lobby.players), *own_names(snapshot)]
        return [*seated, *snapshot.watchers, *snapshot.waiting, *snapshot.guests]
    return [*snapshot.guests, *(player.person for player in _players(snapshot)), *snapshot.watchers]


def removable(snapshot: Snapshot) -> list[str]:
    """During a game only a guest can be removed."""
    if (lobby := snapshot.lobby) is None:
        return list(snapshot.guests)
    names = [*(player.name for player in lobby.players), *snapshot.watchers]
    return [name for name in names if name != lobby.own_seats[0].name] if lobby.own_seats else []


# The arguments that are worth a button.


def skippable(snapshot: Snapshot) -> list[Arguments]:
    """Whoever is missing, and a person at another screen for whom the game waits."""
    turn = snapshot.game.public.turn if snapshot.game and snapshot.game.public else None
    return [
        (player.name,)
        for seat, player in enumerate(_players(snapshot))
        if not player.needed and (player.presence in _MISSING or (seat == turn and _stalls(player)))
    ]


def _stalls(player: PlayerStatus) -> bool:
    return player.presence is Availability.HERE and not (player.mine or player.bot)


def skipped(snapshot: Snapshot) -> list[Arguments]:
    return [(one.name,) for one in _players(snapshot) if one.presence is Availability.DORMANT]


def clocks(snapshot: Snapshot) -> list[Arguments]:
    """The usual ones, and any other that somebody is voting for."""
    wished = snapshot.game.clock_wishes if snapshot.game and not snapshot.lobby else ()
    usual: tuple[Plain, ...] = (*CLOCK.choices, *wished)
    return [(seconds,) for seconds in dict.fromkeys(usual)]


def ways_to_sit(snapshot: Snapshot) -> list[Arguments]:
    return [("in" if one.sits_out else "out",) for one in own_seats(snapshot)[:1]]


def ways_to_leave(snapshot: Snapshot) -> list[Arguments]:
    """With nobody else to play on for, an operator who leaves would only end the program."""
    alone = snapshot.operator and all(player.mine for player in _players(snapshot))
    alone = alone and not snapshot.guests
    to_a_bot: list[Arguments] = [] if alone else [()]
    return to_a_bot + [(name,) for name in snapshot.successors]


def _players(snapshot: Snapshot) -> tuple[PlayerStatus, ...]:
    return snapshot.game.players if snapshot.game else ()
