"""The ring of goals for one screen, while a goal action is being chosen or has just been played."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from aquarius_lan.engine.cards import Action
from aquarius_lan.engine.moves import Move, RotateGoals
from aquarius_lan.engine.view import View
from aquarius_lan.ui.console.pages.move_entry import MoveEntry
from aquarius_lan.ui.console.terminal.keys import Click, Write
from aquarius_lan.ui.console.widgets.chrome import StyledText, Tone
from aquarius_lan.ui.console.widgets.ring import GoalRing, RingPlace
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text import overview, ring
from aquarius_lan.ui.text.cards import action_name


def chosen_ring(plan: MoveEntry, players: Sequence[str], *, turned_up: bool) -> GoalRing | None:
    """As it lies before the move. A click on a place names it for a trade."""
    draft, view = plan.draft, plan.view
    if draft.action is None or draft.action not in ring.GOAL_ACTIONS:
        return None
    clicks = {ring.partner(stop.move, view.seats): Write(stop.line) for stop in plan.stops}
    return _ring(view, players, draft.action, draft.move, view.seat, clicks, turned_up)


def played_ring(
    view: View, number: int, players: Sequence[str], *, turned_up: bool
) -> GoalRing | None:
    """As it lies now, with what the move of that number did to it."""
    for turn in view.history[number - 1 : number] if number else ():
        if action := ring.action_of(turn.move):
            return _ring(view, players, action, turn.move, turn.seat, {}, turned_up)
    return None


def _ring(
    view: View,
    players: Sequence[str],
    action: Action,
    move: Move | None,
    seat: int | None,
    clicks: Mapping[int | None, Click],
    turned_up: bool,
) -> GoalRing:
    names, partner = ring.places(players), ring.partner(move, view.seats)
    traders = () if seat is None or partner is None else (seat, partner)
    places = [
        RingPlace(
            name, bool(goal), goal if turned_up else None, place in traders, clicks.get(place)
        )
        for place, (name, goal) in enumerate(zip(names, ring.known(view), strict=True))
    ]
    note = StyledText("" if view.seat is None else _("F2 turns up those that you know."), Tone.DIM)
    return GoalRing(
        places,
        " ◄─► ".join(names[place] for place in traders) or action_name(action),
        StyledText(overview.goal(view), Tone.STRONG) if turned_up else note,
        move.way if isinstance(move, RotateGoals) else None,
        view.goal if turned_up else None,
    )
