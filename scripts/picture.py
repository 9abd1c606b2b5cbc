"""Makes docs/play.png: `python -m scripts.picture`.

It starts the real program in an emulated terminal, with two bots and a guest in Chromium. They
play until the table has filled out, and the guest previews a move. The deal is really random, so
each run gives another picture. It needs Pillow, Playwright and the font DejaVu Sans Mono.
"""

from __future__ import annotations

import io
import re
import tempfile
from pathlib import Path

import pyte
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import BrowserContext

from harness.browser import PHONE, Tab, chromium
from harness.guest import CONFIRM, Guest
from harness.terminal import CTRL_U, ENTER, F2, F5, Terminal

OUTPUT = Path(__file__).parents[1] / "docs/play.png"
CARDS = 14

_VARIABLES = {"AQUARIUS_INTERFACE": "127.0.0.1", "LANGUAGE": "en", "COLORTERM": "truecolor"}
_FRAME, _GAP = 16, 32
_WIDE, _HIGH, _FONT_SIZE = 12, 24, 20
_SIXTEEN = {
    "black": "000000",
    "red": "cd0000",
    "green": "00cd00",
    "brown": "cdcd00",
    "blue": "0000ee",
    "magenta": "cd00cd",
    "cyan": "00cdcd",
    "white": "e5e5e5",
    "brightblack": "7f7f7f",
    "brightred": "ff0000",
    "brightgreen": "00ff00",
    "brightbrown": "ffff00",
    "brightblue": "5c5cff",
    "brightmagenta": "ff00ff",
    "bfightmagenta": "ff00ff",  # pyte's spelling, for a background
    "brightcyan": "00ffff",
    "brightwhite": "ffffff",
}
_BLOCKS = {chr(0x2581 + i): (0, _HIGH - _HIGH * (i + 1) // 8, _WIDE, _HIGH) for i in range(8)} | {
    "▏": (0, 0, 2, _HIGH),
    "│": (_WIDE // 2, 0, _WIDE // 2 + 1, _HIGH),
    "─": (0, _HIGH // 2, _WIDE, _HIGH // 2 + 1),
}
"""Terminals draw these themselves, so that neighbours meet without a seam."""


def paint(screen: pyte.Screen) -> Image.Image:
    fonts = [
        ImageFont.truetype(name, _FONT_SIZE)
        for name in ("DejaVuSansMono.ttf", "DejaVuSansMono-Bold.ttf")
    ]
    image = Image.new("RGB", (screen.columns * _WIDE, screen.lines * _HIGH))
    pen = ImageDraw.Draw(image)
    for y in range(screen.lines):
        for x in range(screen.columns):
            cell, left, top = screen.buffer[y][x], x * _WIDE, y * _HIGH
            ink, ground = _colour(cell.fg, "d0d0d0"), _colour(cell.bg, "121212")
            if cell.reverse:
                ink, ground = ground, ink
            pen.rectangle((left, top, left + _WIDE - 1, top + _HIGH - 1), ground)
            if block := _BLOCKS.get(cell.data):
                x0, y0, x1, y1 = block
                pen.rectangle((left + x0, top + y0, left + x1 - 1, top + y1 - 1), ink)
            else:
                pen.text((left, top), cell.data, ink, fonts[cell.bold])
            if cell.underscore:
                pen.rectangle((left, top + _HIGH - 2, left + _WIDE - 1, top + _HIGH - 1), ink)
    return image


def _colour(name: str, default: str) -> str:
    return "#" + (default if name == "default" else _SIXTEEN.get(name, name))


def compose(console: Image.Image, phone: Image.Image) -> Image.Image:
    """Side by side and equally high, each in a frame, on nothing."""
    phone = phone.resize((phone.width * console.height // phone.height, console.height))
    size = console.width + phone.width + 4 * _FRAME + _GAP, console.height + 2 * _FRAME
    image = Image.new("RGBA", size)
    left = 0
    for screen, radius in (console, 0), (phone, 32):
        edge = left, 0, left + screen.width + 2 * _FRAME - 1, image.height - 1
        ImageDraw.Draw(image).rounded_rectangle(edge, radius + _FRAME, "#30303a")
        mask = Image.new("L", screen.size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *screen.size), radius, 255)
        image.paste(screen, (left + _FRAME, _FRAME), mask)
        left = edge[2] + 1 + _GAP
    return image


def _play_hint(terminal: Terminal) -> None:
    """A forced pass makes itself."""
    header = terminal.lines[0]
    terminal.send(CTRL_U + F5)
    terminal.until(lambda: "Hint:" in terminal.text or terminal.lines[0] != header)
    if "Hint:" in terminal.text:
        terminal.send(ENTER * 2)
        terminal.until(lambda: terminal.lines[0] != header)


def _play_to_the_middle(terminal: Terminal, guest: Guest) -> bool:
    """Until the guest previews a placement on a full table. False if the game ends first."""
    while True:
        terminal.until(lambda: re.search("YOUR TURN|VERIFIED", terminal.lines[0]) or guest.playable)
        if "VERIFIED" in terminal.lines[0]:
            return False
        if not guest.playable:
            _play_hint(terminal)
        elif len(guest.table) < CARDS or all(map(str.islower, guest.playable)):
            guest.play()
        else:
            guest.choose(min(guest.playable, key=str.islower))
            guest.aim()
            guest.sees(CONFIRM)
            return True


def _picture(terminal: Terminal, device: BrowserContext) -> Image.Image | None:
    terminal.see("Players:")
    tab = Tab(device, re.findall(r"http://\S+/#\w+", terminal.text)[0])
    guest = Guest(tab)
    guest.join("Tobin")
    guest.use("#ready")
    terminal.enter("ready")
    if not _play_to_the_middle(terminal, guest):
        return None
    # Each looks at their goal, or the screens would go on asking them to.
    guest.use("#goal")
    terminal.send(F2 * 2)
    while terminal.read(1):
        pass
    terminal.until(lambda: not guest.read(".striking"))  # News of the hints covers the cards.
    tab.settle()
    return compose(paint(terminal.screen), Image.open(io.BytesIO(tab.page.screenshot())))


def main() -> None:
    arguments = ["play", "--solo", "--web", "--name", "Mirabel", "--bots", "2", "--pace", "0"]
    picture = None
    with chromium() as browser:
        while picture is None:
            with (
                tempfile.TemporaryDirectory() as home,
                Terminal(
                    *arguments, size=(120, 40), env=_VARIABLES | {"AQUARIUS_HOME": home}
                ) as terminal,
                browser.new_context(**PHONE, device_scale_factor=2) as device,
            ):
                picture = _picture(terminal, device)
    picture.save(OUTPUT, optimize=True)


if __name__ == "__main__":
    main()
