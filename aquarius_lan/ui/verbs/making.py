"""Turns a verb's checked arguments into a request, where that takes more than one expression."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.settings import CLOCK, RULES, SETTINGS, Plain, Setting
from aquarius_lan.net.api.status import OwnSeat
from aquarius_lan.ui.snapshot import Snapshot
from aquarius_lan.ui.verbs.conditions import own_bots, own_seats, people_playing, seats_by_any_name


def caller(snapshot: Snapshot) -> int | None:
    """The seat in whose name this screen rings, or calls a break."""
    return snapshot.seat if snapshot.operator else snapshot.dealt_seat()


def say(snapshot: Snapshot, text: str = "") -> commands.Say:
    return commands.Say(text, snapshot.seat if snapshot.game and not snapshot.lobby else None)


def skip(snapshot: Snapshot, name: str | None = None) -> commands.Skip:
    return commands.Skip(None if name is None else seats_by_any_name(snapshot)[name])


def take(snapshot: Snapshot, name: str) -> commands.TakeSeat:
    """At a shared screen it is for whoever has that name, or else the first who has no seat."""
    people = [one for one in snapshot.seats if not one.seat.bot]
    people.sort(key=lambda one: (one.player is not None, name_key(one.seat.name) != name_key(name)))
    return commands.TakeSeat(seats_by_any_name(snapshot)[name], people[0].id if people else None)


def resign(snapshot: Snapshot, name: str | None = None) -> commands.Resign:
    return commands.Resign(people_playing(snapshot)[name] if name else snapshot.dealt_seat())


def leave(snapshot: Snapshot, name: str | None = None) -> commands.Command:
    people = people_playing(snapshot) if snapshot.shared else {}
    return commands.HandSeat(people[name]) if name in people else commands.Leave(name)


def rename(snapshot: Snapshot, name: str) -> commands.Command:
    if not (seats := own_seats(snapshot)):
        return commands.RenameWatcher(name)
    return commands.ChangeSeat(seats[0].id, Seat(name, seats[0].seat.hair))


def claim(snapshot: Snapshot, name: str = "") -> commands.Claim:
    """Without a name, the person claims the one that they have now."""
    own = _own(snapshot, None)
    return commands.Claim(own.id, name or own.seat.name)


def hair(snapshot: Snapshot, length: float | None, name: str | None = None) -> commands.ChangeSeat:
    own = _own(snapshot, name)
    return commands.ChangeSeat(own.id, Seat(own.seat.name, length, own.seat.bot))


def sit(snapshot: Snapshot, way: str, name: str | None = None) -> commands.SitOut:
    return commands.SitOut(_own(snapshot, name).id, way == "out")


def remove(snapshot: Snapshot, name: str) -> commands.Command:
    """A bot or a friend at this laptop simply gets up. Anyone else is sent away by the table."""
    seats = snapshot.lobby.own_seats[1:] if snapshot.lobby else ()
    own = (commands.RemoveSeat(one.id) for one in seats if one.name == name)
    return next(own, commands.Remove(name))


def remove_bot(snapshot: Snapshot, name: str | None = None) -> commands.Command:
    return remove(snapshot, name or own_bots(snapshot)[-1])


def propose(setting: Setting[Any], snapshot: Snapshot, *given: Plain) -> commands.ProposeSetting:
    """A switch that is given no value is flipped. A new rule set keeps the house rules."""
    lobby = snapshot.lobby
    value = setting.value_of(given[0]) if given else not (lobby and lobby.settings[setting])
    if setting is RULES and lobby:
        kept: dict[str, Any] = {one.name: lobby.settings[one] for one in SETTINGS if one.house_rule}
        return commands.ProposeSetting(RULES, replace(RULES.value_of(given[0]), **kept))
    return commands.ProposeSetting(setting, value)


def clock(snapshot: Snapshot, seconds: int | None) -> commands.Command:
    """Between games it is a proposal like any other, and during one it is a vote."""
    return propose(CLOCK, snapshot, seconds) if snapshot.lobby else commands.VoteClock(seconds)


def _own(snapshot: Snapshot, name: str | None) -> OwnSeat:
    """Without a name, this is the screen's first seat."""
    return next(one for one in own_seats(snapshot) if name in (None, one.name))
