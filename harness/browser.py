"""Chromium on one of a LAN's laptops, and its tabs as a `Screen` that `harness.guest` can use."""

from __future__ import annotations

import shlex
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from harness.guest import SETTLE
from harness.lan import Laptop
from harness.players import PATIENCE

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserContext

PHONE = {
    "viewport": {"width": 390, "height": 664},
    "has_touch": True,
    "is_mobile": True,
}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
AXE = Path(__file__).parent.parent / "node_modules" / "axe-core" / "axe.min.js"

# The first line names parts of a desktop window that are pages themselves, and cost a second of
# processor time for each device. Our list replaces Playwright's, so the rest repeats that.
_FEATURES_OFF = """
    WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup PreloadTopChromeWebUI InitialWebUI
    AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
    DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay
    MediaRouter NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
    SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning
"""
# Playwright adds --headless, a fresh profile, and --no-sandbox by itself.
_QUIET = [
    f"--disable-features={','.join(_FEATURES_OFF.split())}",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 10.*, EXCLUDE 127.0.0.1",
]
_SERIOUS = """async () => (await axe.run()).violations
  .filter(({ impact }) => impact == "serious" || impact == "critical")
  .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""


def is_available() -> bool:
    return bool(_find_chromium() and find_spec("playwright"))


def _find_chromium() -> str | None:
    names = ("chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium(laptop: Laptop | None = None) -> Iterator[Browser]:
    """Playwright keeps an event loop running meanwhile, so no other can."""
    from playwright.sync_api import sync_playwright

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        program = _find_chromium() or "chromium"
        if laptop and laptop.enter:
            starter = Path(folder, "chromium")
            starter.write_text(f'#!/bin/sh\nexec {shlex.join([*laptop.enter, program])} "$@"\n')
            starter.chmod(0o700)
            program = str(starter)
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


class Tab:
    def __init__(self, device: BrowserContext, url: str) -> None:
        """Tabs of one `device` share its storage."""
        self.page = device.new_page()
        self.page.set_default_timeout(PATIENCE * 1000)
        self.errors: list[str] = []
        """What the scripts threw, and what the page's security policy refused."""
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        self.page.on(
            "console",
            lambda said: "Content Security" in said.text and self.errors.append(said.text),
        )
        self.page.goto(url)
        self._touch = self.run("() => navigator.maxTouchPoints > 0")

    def run(self, function: str, argument: object = None) -> Any:
        return self.page.evaluate(function, argument)

    def point(self, selector: str) -> None:
        first = self.page.locator(selector).first
        first.tap() if self._touch else first.click()

    def press(self, key: str) -> None:
        self.page.keyboard.press(key)

    def write(self, text: str) -> None:
        self.page.keyboard.insert_text(text)

    def settle(self) -> None:
        self.run(SETTLE)

    def serious_faults(self) -> list[str]:
        """As axe finds them. It is there after `npm ci`."""
        if not self.run("() => 'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
        self.settle()
        return list(self.run(_SERIOUS))
