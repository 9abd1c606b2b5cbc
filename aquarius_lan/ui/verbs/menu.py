"""The entries that verbs have in the page's menu and under "Leave…", in the current language."""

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
    """If there are any, a screen shows them before it sends the verb."""
    stops: bool = False
    """It is one of the ways to stop playing, which screens gather under "Leave…"."""


def _stop(label: str, icon: str, *consequences: str) -> MenuEntry:
    return MenuEntry(label, icon, consequences, stops=True)


def goal(_snapshot: Snapshot, on: bool | None = None) -> MenuEntry | None:
    if on is None:
        return None
    if on:
        return MenuEntry(pgettext("page", "Keep my goal in view"), "flag")
    return MenuEntry(pgettext("page", "Hide my goal"), "flag")


def sit(_snapshot: Snapshot, way: str) -> MenuEntry:
    if way == "in":
        return MenuEntry(pgettext("page", "Play the next game"), "seat")
    text = _("You stay at the table, and watch until you ask for a seat again.")
    return _stop(pgettext("page", "Sit out the next game"), "seat", text)


def go(_snapshot: Snapshot, table: str) -> MenuEntry:
    label = pgettext("page", "Go to the table {table}").format(table=clean(table))
    return MenuEntry(label, "next", (_("That table opens in a new tab."),))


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
    return _stop(pgettext("page", "Abandon the game"), "flag", text)


def resign(snapshot: Snapshot) -> MenuEntry:
    text = _("You are out of this game, and watch the rest of it.")
    return _stop(pgettext("page", "Resign"), "flag", *_whose(snapshot), text)


def leave(snapshot: Snapshot, name: str = "") -> MenuEntry:
    if name:
        text = _("{name} gets your cards and your goal, and plays on. The program ends.")
        label = pgettext("page", "Hand your seat to {name}")
        return _stop(label.format(name=name), "seat", text.format(name=name))
    label, game = pgettext("page", "Leave the table"), snapshot.game
    guests = [_("Your guests move to another laptop. If none can take them, their game stops.")] * (
        bool(snapshot.guests) and not snapshot.shared
    )
    if game is None or snapshot.seat is None or snapshot.stage is Stage.END:
        return _stop(label, "leave", *(guests or [_("You can come back by the same link.")]))
    told = [*_whose(snapshot), _("A bot plays your cards from here on."), *guests]
    if names := all_of(map(clean, game.leave.closes)):
        told.append(
            _("After that, {names} could never come back to this game.").format(names=names)
        )
    return _stop(label, "leave", *told)


def end_program(snapshot: Snapshot) -> MenuEntry:
    needed = [_("The others cannot go on without you.")] * snapshot.needed
    text = _("Everybody who plays through this laptop loses the table.")
    plays = bool(snapshot.people) and snapshot.stage is not Stage.END
    kept = [_("Your seat is kept. Start the program again to play on.")] * plays
    return _stop(pgettext("page", "End the program"), "close", *needed, text, *kept)


def _whose(snapshot: Snapshot) -> list[str]:
    """Where people share the screen, the page says which of them is meant."""
    if not snapshot.shared or snapshot.game is None or snapshot.seat is None:
        return []
    return [_("This is for {name}.").format(name=snapshot.game.players[snapshot.seat].person)]
