"""The settings of the next game and the queue for its seats, in words."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.engine.rules import MAX_SEATS
from aquarius_lan.net.api.settings import (
    SETTINGS,
)
from aquarius_lan.net.api.status import Availability, GameStatus, LobbyStatus, Status
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.text.phrases import all_of, clean
from aquarius_lan.ui.text.settings import SETTING_WORDS
from aquarius_lan.ui.text.wording import Advice, Worded


def settings_told(lobby: LobbyStatus) -> list[str]:
    """Return a sentence for each setting that is not at its default."""
    return [
        told(lobby.settings[setting])
        for setting in SETTINGS
        if (told := SETTING_WORDS[setting].told) and lobby.settings[setting] != setting.default
    ]


def queue(waiting: Sequence[str]) -> str:
    names = ", ".join(map(clean, waiting))
    return _("Waiting for a seat, in order: {players}.").format(players=names) if waiting else ""


def onlookers(status: Status) -> list[str]:
    """For a short list: the queue, numbered, and then the rest."""
    queued = [f"{place}. {name}" for place, name in enumerate(status.waiting, 1)]
    return [*queued, *_only_watching(status)]


def _only_watching(status: Status) -> list[str]:
    return [name for name in status.watchers if name not in status.waiting]


def watching(status: Status) -> str:
    """Of those who want no seat."""
    names = _only_watching(status)
    return _("Watching: {players}.").format(players=all_of(names)) if names else ""


def way_round() -> str:
    return _("To play without waiting, start again with another --table name.")


def behind_deal(lobby: LobbyStatus | None) -> str:
    """Empty unless the lobby waits for a game that others are dealing."""
    if lobby is None or not lobby.behind_deal:
        return ""
    return _("A game is being dealt here, and you queue for the next.") + " " + way_round()


def seat_in_sight(status: Status) -> Worded | None:
    """The code of this screen's request for a seat, or else the way to its person's own seat."""
    if (game := status.game) is None or game.ending:
        return None
    for request in game.requests:
        if request.mine:
            text = (
                _('Your code is {digits}. Show it to the others, who then type "give {name}".')
                if request.needed
                else _('Ask {laptop} to type "give {name}".')
            )
            laptop, name = clean(request.laptop), clean(request.holder)
            return Worded(text.format(digits=request.digits, laptop=laptop, name=name))
    for player in () if any(one.mine and not one.bot for one in game.players) else game.players:
        if player.bot or not player.holding or not status.goes_by(player.person):
            continue
        away = player.presence not in (Availability.HERE, Availability.RESIGNED)
        if away or player.holding.moved:
            name, laptop = clean(player.person), clean(player.holding.laptop)
            text = _("{name} is away.") if away else _("{name} plays on the laptop of {laptop}.")
            advice = _('If that is you, type "take {name}" to play on here.').format(name=name)
            return Worded(text.format(name=name, laptop=laptop), Advice("take", advice, name))
    return None


def seat_to_give(game: GameStatus) -> str:
    """In one line, a request for a seat on which this laptop has yet to vote."""
    for request in game.requests:
        if request.needed and not request.given:
            text = _(
                "Code {digits}: the laptop of {laptop} would get the cards of {name}. "
                'If it matches, type "give {name}".'
            )
            name, laptop = clean(request.holder), clean(request.laptop)
            return text.format(digits=request.digits, name=name, laptop=laptop)
    return ""


def promise(status: Status) -> Worded:
    """What is in store for the first person at this screen who has no seat. Empty if all have."""
    if held := behind_deal(status.lobby):
        return Worded(held)
    if about_a_seat := seat_in_sight(status):
        return about_a_seat
    people = [one for one in status.seats if not one.seat.bot]
    if waiting := [one.name for one in people if one.name in status.waiting]:
        ahead = status.waiting.index(waiting[0])
        if ahead >= MAX_SEATS:
            text = _("{player} is number {place} in the queue, and five come in at each rematch.")
        elif status.lobby:
            text = _("The table is full. {player} watches one game, and has a seat in the next.")
        else:
            text = _("{player} watches this game, and has a seat in the next.")
        return Worded(text.format(player=clean(waiting[0]), place=ahead + 1))
    if out := [one.name for one in people if one.sits_out]:
        text = _("{player} sits the next game out.").format(player=clean(out[0]))
        return Worded(text, Advice("sit", _('To queue for a seat, type "sit in".'), "in"))
    return Worded("")
