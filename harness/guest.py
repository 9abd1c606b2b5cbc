"""A person at the live page, who knows only what it shows. Any browser can be their `Screen`."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

from harness.players import PATIENCE

T = TypeVar("T")

PLAYABLE = ".mine button.held:not(.idle)"
TARGET = "[data-target]"
CONFIRM = "#confirm[aria-disabled=false]"
VERDICT = "button.verdict"
_READ = """([selector, name]) => [...document.querySelectorAll(selector)]
  .map((node) => name ? node.getAttribute(name) : node.textContent)"""
SETTLE = """async () => {
  await new Promise(requestAnimationFrame);
  for (const each of document.getAnimations())
    if (each.effect.getComputedTiming().endTime < Infinity) each.finish();
}"""
"""Ends every animation that has an end. The page begins some only in the frame after a change."""
# In one call, or another animation could begin in between.
_BOXES = f"""async (selector) => {{
  await ({SETTLE})();
  return [...document.querySelectorAll(selector)]
    .map((node) => ({{ name: node.className, ...node.getBoundingClientRect().toJSON() }}));
}}"""


class Screen(Protocol):
    def run(self, function: str, argument: object = None) -> Any:
        """Call a JavaScript function in the page, and await what it gives."""

    def point(self, selector: str) -> None:
        """Tap or click the first that matches, once it has come to rest."""

    def press(self, key: str) -> None:
        """By its name in the DOM."""

    def write(self, text: str) -> None:
        """Into whatever has the focus."""


def until(condition: Callable[[], T | None], what: Callable[[], str] = str) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(what())
        time.sleep(0.02)
    return result


class Guest:
    """Plays by pointing."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen

    def read(self, selector: str, attribute: str = "") -> list[str]:
        """The text, or an attribute, of all that match now."""
        return list(self.screen.run(_READ, [selector, attribute]))

    def sees(self, selector: str, text: str = "") -> None:
        until(
            lambda: any(text in each for each in self.read(selector)),
            lambda: f"No {selector} with {text!r} in: {self.read('#page')}",
        )

    def boxes(self, selector: str) -> list[dict[str, Any]]:
        """Where all that match come to rest, each as the fields of a DOMRect."""
        self.sees(selector)
        return list(self.screen.run(_BOXES, selector))

    def cut_off(self, selector: str) -> list[dict[str, Any]]:
        """The boxes that are not whole on the screen."""
        width, height = self.screen.run("() => [innerWidth, innerHeight]")
        return [
            box
            for box in self.boxes(selector)
            if min(box["left"], box["top"], width - box["right"], height - box["bottom"]) < 0
        ]

    def use(self, selector: str) -> None:
        self.sees(selector)
        self.screen.point(selector)

    def join(self, name: str, first_time: bool = True) -> None:
        self.use("#name")
        self.screen.write(name)
        self.use(".join .main")
        if first_time:
            self.use(".heading .tool")
        until(lambda: not self.read(".sheet, .join"))

    def say(self, text: str) -> None:
        if not self.read("#say"):
            self.use("#chat")
        self.use("#say")
        self.screen.write(text)
        self.screen.press("Enter")

    @property
    def hand(self) -> list[str]:
        return self.read("button.held", "data-card")

    @property
    def playable(self) -> list[str]:
        """Empty unless it is this guest's turn."""
        return self.read(PLAYABLE, "data-card")

    @property
    def table(self) -> dict[str, str]:
        """Each card's spoken name, by its cell's."""
        return dict(card.split(": ") for card in self.read(".cell[role=img]", "aria-label"))

    def choose(self, card: str) -> None:
        self.use(f"button.held:nth-of-type({self.hand.index(card) + 1})")

    def aim(self) -> None:
        """Point at whatever is offered, a bonus first, until the move is whole."""
        while not self.read("#confirm"):
            self.sees(TARGET)
            self.use(f"{TARGET}.rich" if self.read(f"{TARGET}.rich") else TARGET)
            self.sees("#confirm, .cell.taken")

    def confirm(self) -> None:
        self.use(CONFIRM)
        until(lambda: not self.read("#confirm"), lambda: f"Not played: {self.read('#page')}")

    def play(self, card: str | None = None) -> None:
        """Lays a card if it can, unless told which to play."""
        self.choose(card or min(self.playable, key=str.islower))
        self.aim()
        self.confirm()


class KeyboardGuest(Guest):
    """Never points."""

    def use(self, selector: str) -> None:
        self.sees(selector)
        for _ in range(60):
            if self.screen.run("(wanted) => document.activeElement.matches(wanted)", selector):
                break
            self.screen.press("Tab")
        else:
            raise LookupError(f"Tab does not reach {selector}")
        if not self.read(f"input:is({selector})"):
            self.screen.press("Enter")

    def choose(self, card: str) -> None:
        number = self.hand.index(card) + 1
        self.screen.press(str(number)) if number < 10 else super().choose(card)

    def aim(self) -> None:
        while not self.read("#confirm"):
            self.sees(f"{TARGET}:focus")
            self.screen.press("ArrowRight")
            self.screen.press("Enter")
            self.sees("#confirm:focus, .cell.taken")


def next_to_play(guests: Sequence[Guest]) -> Guest | None:
    """Waits for a turn of one of them. None once they all have the verdict."""
    until(
        lambda: any(g.playable for g in guests) or all(g.read(VERDICT) for g in guests),
        lambda: f"The game stands still: {[guest.read('#page') for guest in guests]}",
    )
    return next((guest for guest in guests if guest.playable), None)


def play_out(guests: Sequence[Guest]) -> None:
    while guest := next_to_play(guests):
        guest.play()
