"""A camera could read the code off the emulated screen."""

import re

import pytest

zxingcpp = pytest.importorskip("zxingcpp")
terminals = pytest.importorskip("harness.terminal")

LIGHT = {"ffffff", "white", "brightwhite"}
CELL = 6
OTHER_COLOURS = {"COLORTERM": "truecolor"}, {"TERM": "linux"}, {"NO_COLOR": "1"}


def scan(terminal, light_terminal=False):
    """Each cell as two squares, in the colours that the terminal would paint."""
    rows = []
    for cells in terminal.cells():
        halves = [], []
        for cell in cells:
            ink = not light_terminal if cell.fg == "default" else cell.fg in LIGHT
            paper = light_terminal if cell.bg == "default" else cell.bg in LIGHT
            ink, paper = (paper, ink) if cell.reverse else (ink, paper)
            for half, inked in zip(halves, ("▀█", "▄█"), strict=True):
                half += [255 * (ink if cell.data in inked else paper)] * CELL
        rows += [bytes(half) for half in halves for _ in range(CELL)]
    picture = memoryview(b"".join(rows)).cast("B", (len(rows), len(rows[0])))
    return [code.text for code in zxingcpp.read_barcodes(picture) if has_quiet_zone(code, rows)]


def has_quiet_zone(code, rows):
    """Four modules of one colour all round, as ISO/IEC 18004 asks."""
    first, last = code.position.top_left, code.position.bottom_right
    left, top, right, bottom = (round(at / CELL) for at in (first.x, first.y, last.x, last.y))
    around = {
        rows[y * CELL][x * CELL] if min(x, y) >= 0 else None
        for y in range(top - 4, bottom + 4)
        for x in range(left - 4, right + 4)
        if not (left <= x < right and top <= y < bottom)
    }
    return len(around) == 1


def link_on(terminal):
    return re.search(r"http://[\d.]+:\d+/#\w+", terminal.text)[0]


@pytest.mark.parametrize(
    "env",
    [{}, *(pytest.param(env, marks=pytest.mark.extended) for env in OTHER_COLOURS)],
    ids=["256", "true", "16", "none"],
)
def test_the_longest_link_and_its_code_fit_80_by_24(env):
    flags = ("play", "--solo", "--web", "--name", "Ada", "--interface", "127.100.100.100")
    with terminals.Terminal(*flags, env=env) as terminal:
        terminal.see("Players:", "Esc", "firewall", "mobile data", "hotspot", "invite off")
        assert scan(terminal) == scan(terminal, light_terminal=True) == [link_on(terminal)]


@pytest.mark.extended
def test_the_lobby_has_a_button_and_ascii_needs_more_room():
    with terminals.Terminal(
        "play", "--table", "invitation", "--name", "Ada", "--ascii"
    ) as terminal:
        terminal.see("Invite phones")
        terminal.click(*terminal.find("Invite phones"))
        terminal.see("needs a larger window", "Players:")
        link = link_on(terminal)
        terminal.resize(111, 40)  # The least, by docs/screens.md.
        terminal.until(lambda: scan(terminal) == [link])
        terminal.enter("invite off")
        terminal.see("LOBBY", "Invite phones", "admits nobody new")
