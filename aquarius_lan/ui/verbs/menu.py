"""The entries that verbs have in the page's menu, in the current language."""

from __future__ import annotations

from dataclasses import dataclass

from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.snapshot import Snapshot, Stage
from aquarius_lan.ui.text.phrases import all_of, clean


@dataclass(frozen=True)
class MenuEntry:
    label: str
    icon: str
    """One of the `ICONS` in the page's `controls.js`."""
    consequences: tuple[str, ...] = ()
    """If there are any, the page shows them and asks before it sends the verb."""


def sit(_snapshot: Snapshot, way: str) -> MenuEntry:
    if way == "in":
        return MenuEntry(pgettext("page", "Play the next game"), "seat")
    return MenuEntry(pgettext("page", "Sit out the next game"), "seat")


def skip(_snapshot: Snapshot, name: str) -> MenuEntry:
    return MenuEntry(pgettext("page", "Skip {name}").format(name=name), "next")


def admit(_snapshot: Snapshot, name: str) -> MenuEntry:
    return MenuEntry(pgettext("page", "Let {name} back").format(name=name), "back")


def take(snapshot: Snapshot, name: str) -> MenuEntry:
    if snapshot.goes_by(name):
        return MenuEntry(pgettext("page", "Play on as {name}").format(name=name), "seat")
    return MenuEntry(pgettext("page", "Take over from {name}").format(name=name), "seat")


def invite(_snapshot: Snapshot, how: bool | str = True) -> MenuEntry | None:
    """The page has buttons of its own for inviting, which also show the QR code."""
    return None if how else MenuEntry(pgettext("page", "Admit nobody new"), "close")


def remove(snapshot: Snapshot, name: str) -> MenuEntry | None:
    """Between games, the button stands beside the player's name instead."""
    if snapshot.stage in (Stage.LOBBY, Stage.END):
        return None
    text = _("If {name} is playing, a bot plays on.").format(name=name)
    return MenuEntry(pgettext("page", "Remove {name}").format(name=name), "close", (text,))


def abandon(_snapshot: Snapshot) -> MenuEntry:
    text = _("If the table agrees, the game ends with no winner.")
    return MenuEntry(pgettext("page", "Abandon the game"), "flag", (text,))


def resign(snapshot: Snapshot) -> MenuEntry:
    text = _("You are out of this game, and watch the rest of it.")
    return MenuEntry(pgettext("page", "Resign"), "flag", (*_whose(snapshot), text))


def leave(snapshot: Snapshot, name: str = "") -> MenuEntry:
    if name:
        text = _("{name} gets your cards and your goal, and plays on. The program ends.")
        label = pgettext("page", "Hand your seat to {name}")
        return MenuEntry(label.format(name=name), "seat", (text.format(name=name),))
    label, game = pgettext("page", "Leave the table"), snapshot.game
    guests = [_("Your guests move to another laptop. If none can take them, their game stops.")] * (
        bool(snapshot.guests) and not snapshot.shared
    )
    if game is None or snapshot.seat is None or snapshot.stage is Stage.END:
        return MenuEntry(
            label, "leave", tuple(guests or [_("You can come back by the same link.")])
        )
    told = [*_whose(snapshot), _("A bot plays your cards from here on."), *guests]
    if names := all_of(map(clean, game.leave.closes)):
        told.append(
            _("After that, {names} could never come back to this game.").format(names=names)
        )
    return MenuEntry(label, "leave", tuple(told))


def end_program(snapshot: Snapshot) -> MenuEntry:
    needed = [_("The others cannot go on without you.")] * snapshot.needed
    text = _("Everybody who plays through this laptop loses the table.")
    return MenuEntry(pgettext("page", "End the program"), "close", (*needed, text))


def _whose(snapshot: Snapshot) -> list[str]:
    """Where people share the screen, the page says which of them is meant."""
    if not snapshot.shared or snapshot.game is None or snapshot.seat is None:
        return []
    return [_("This is for {name}.").format(name=snapshot.game.players[snapshot.seat].person)]
