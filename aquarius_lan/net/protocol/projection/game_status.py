"""Works out from the replica how a game stands, with only what a screen may show."""

from __future__ import annotations

from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.roster import Holding
from aquarius_lan.net.api.events import Played
from aquarius_lan.net.api.status import Availability, GameStatus, Outcome, PlayerStatus
from aquarius_lan.net.protocol.agreed import in_force
from aquarius_lan.net.protocol.delays import Delays
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.replica import Replica
from aquarius_lan.net.protocol.game.situation import Situation


def game_status(
    replica: Replica, delays: Delays, operator: bytes, played: Played | None
) -> GameStatus:
    """`operator` is the lasting key of whoever runs this laptop."""
    taken_up = replica.dealt_keys.get(operator)
    state, now = replica.state, replica.situation()
    players = tuple(
        PlayerStatus(
            name=holding.player,
            bot=holding.name is None,
            auto=holding.peer in now.autos and _is_first(state, holding, taken_up),
            mine=holding.peer in now.own_peers,
            presence=availability(state, now, holding),
            round_trip=delays.round_trip(state.roster.laptops[holding.peer].key),
            holding=holding if state.begun else None,
            needed=state.begun and _is_needed(state, now, holding),
        )
        for holding in state.lineup
    )
    shown = on_table(state)
    return GameStatus(
        game_id=replica.game_id.hex(),
        settings=in_force(state),
        players=players,
        host=state.name_of(now.host),
        waiting=replica.waiting(),
        public=replica.view(None, state) if shown else None,
        views={seat: replica.view(seat, state) for seat in own_seats(state, now) if shown},
        to_play=None if now.move_pending or now.on_break else now.open_turn,
        quit_stops_game=now.quit_stops_game,
        ending=ending(state),
        report=now.report,
        progress=now.audit_progress if shown or state.end else _set_up_progress(state),
        changes=state.holdings[len(state.players) :],
        leave=replica.leave_status(),
        clock=now.clock,
        clock_wishes=tuple(seconds or None for seconds in sorted(now.clock_wishes)),
        votes=state.begun and any(not state.roster.is_annex(one) for one in now.own_peers),
        requests=now.requests,
        open_votes=now.open_votes,
        played=played.after if played else None,
    )


def on_table(state: Match) -> bool:
    """Return whether the first card has been turned up on the board."""
    return state.game is not None and bool(state.game.history or state.game.table)


def own_seats(state: Match, now: Situation) -> tuple[int, ...]:
    return tuple(seat for seat, peer in enumerate(state.seat_peers) if peer in now.own_peers)


def ending(state: Match) -> Outcome | None:
    end = state.end
    return Outcome(end.winners, end.reason.value, state.holders) if end else None


def availability(state: Match, now: Situation, holding: Holding) -> Availability:
    presence, seat, peer = state.presence, holding.seat, holding.peer
    if seat in presence.resigned:
        return Availability.RESIGNED
    if peer in presence.skipped or seat in presence.resting or seat in presence.benched:
        return Availability.DORMANT
    if state.roster.is_annex(peer):
        return Availability.AWAY if peer in now.missing else Availability.HERE
    if peer not in presence.present:
        return Availability.AWAY
    return Availability.SILENT if peer in now.missing else Availability.HERE


def _is_needed(state: Match, now: Situation, holding: Holding) -> bool:
    """The seats of a laptop that is away can only be skipped all together."""
    if holding.peer in now.missing or holding.peer not in state.present:
        return rivals.needs_peers(state, state.roster.beside(holding.peer))
    return rivals.needs_seats(state, [holding.seat])


def _is_first(state: Match, holding: Holding, taken_up: bytes | None) -> bool:
    """Return whether its laptop is named after this seat, or our operator has taken it up."""
    if isinstance(holding.holder, Person) and holding.holder.key == taken_up:
        return True
    return (holding.name or holding.player) == state.name_of(holding.peer)


def _set_up_progress(state: Match) -> float:
    """Return how far the deal has come, from 0 to 1. The shuffles take nearly all of the time."""
    n = state.charter.body.n
    signed = len(state.pledges) + len(state.deals) + state.confirmed
    mixed = n if state.game else len(state.mixed)
    return 0.1 * signed / (3 * n) + 0.85 * mixed / n
