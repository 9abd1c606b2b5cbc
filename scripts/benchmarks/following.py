"""How soon pages are back at the table after their inviter has typed `leave`.

Two laptops play with two guests of the first. The second laptop has no server yet. It shares a
network namespace with Chromium, whose pages have nothing of its address in their caches.

- `pages_back_s`: from writing `leave` to the inviter in mid-game, until both pages have drawn their
  hands at the other laptop's address. The median of three tables.
"""

from __future__ import annotations

import statistics
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

from harness.browser import PHONE, Tab, chromium
from harness.guest import Guest, next_to_play
from harness.inviter import Inviter
from harness.lan import Lan
from harness.players import PATIENCE

if TYPE_CHECKING:
    from playwright.sync_api import Browser

TABLES = 3
FLAGS = ("--auto", "easy", "--pace", "0", "--players", "4", "--chain", "12")
_CLOCK = """window.back = new Promise((resolve) => new MutationObserver(() => {
  if (document.querySelector("button.held"))
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
}).observe(document, { subtree: true, childList: true }));"""


def _table(browser: Browser, lan: Lan) -> float:
    with (
        tempfile.TemporaryDirectory() as folder,
        Inviter(lan[0], Path(folder, "ada"), *FLAGS) as ada,
        Inviter(lan[1], Path(folder, "bo"), *FLAGS, name="Bo", web=False),
    ):
        tabs = [Tab(browser.new_context(**PHONE), ada.link()) for _ in range(2)]
        guests = [Guest(tab) for tab in tabs]
        for guest, name in zip(guests, ("Mira", "Tobin"), strict=True):
            guest.join(name)
        for tab, guest in zip(tabs, guests, strict=True):
            guest.sees(".guest:nth-child(4)")
            guest.use("#ready")
            tab.page.add_init_script(_CLOCK)
        assert next_to_play(guests)
        with tabs[0].page.expect_event("load"), tabs[1].page.expect_event("load"):
            start = time.time()
            ada.type("leave")
        back = max(tab.run("() => back") for tab in tabs)
        assert ada.process.wait(PATIENCE) == 0
        for tab in tabs:
            tab.page.context.close()
        return back / 1000 - start


def measure() -> dict[str, float]:
    with Lan(2) as lan, chromium(lan[1]) as browser:
        return {"pages_back_s": statistics.median(_table(browser, lan) for _ in range(TABLES))}
