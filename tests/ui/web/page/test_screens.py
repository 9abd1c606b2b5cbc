"""What the screens show, to whom, and to a screen reader."""

import pytest

from harness.browser import AXE, DESKTOP
from harness.guest import VERDICT, next_to_play, play_out, until
from tests.ui.web.page.kit import BOT, PLAIN_DECK

pytestmark = pytest.mark.extended

NAME = "<b>&amp;$&{name}"
MESSAGE = "<img src=x onerror=alert(1)><script>alert(2)</script>"


def test_names_and_chat_stay_text_and_the_table_screen_has_no_secret(invite, visit):
    laptop = invite(*BOT, "--chain", "12", deck=PLAIN_DECK)
    television = visit(laptop.link() + "#table", DESKTOP)
    hostile = visit(laptop.link())
    hostile.join(NAME)
    television.sees(".guest bdi", NAME)
    hostile.use("#ready")
    next_to_play([hostile])

    late = visit(laptop.link(), locale="cs")
    late.join("Wren")
    assert late.read("html", "lang") == ["cs"]
    hostile.say(MESSAGE)
    late.sees(".ticker .chat", NAME + MESSAGE)
    assert late.read("#chat", "data-count") == ["1"]
    late.use("#chat")
    late.sees(".log .unread", MESSAGE)
    television.sees(".log .chat", MESSAGE)
    television.sees(".invitation svg")
    for other in (late, television):
        assert NAME in other.read(".seat bdi")
        assert other.table.keys() == hostile.table.keys() != set()
        assert other.read(".held, #goal, #page img, #page script, bdi *") == []

    late.use(".heading .tool")
    late.use("#menu")
    late.use(".choices [lang=en]")
    until(lambda: late.table == hostile.table)
    late.sees(".heading", "Menu")


@pytest.mark.skipif(not AXE.exists(), reason="needs `npm ci`")
def test_axe_finds_nothing_serious_on_any_screen_by_day_or_night(invite, visit):
    laptop = invite(*BOT, "--rules", "kids", "--chain", "4", "--clock", "600")
    mira = visit(laptop.link())
    page, faults = mira.screen.page, {}

    def check(screen):
        mira.sees(screen)
        for scheme, size in [("dark", DESKTOP["viewport"]), ("light", page.viewport_size)]:
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            if found := mira.screen.serious_faults():
                faults[screen, scheme] = found
            assert mira.cut_off(".main, .held, .sheet") == [], (screen, size)

    check(".join")
    mira.use("#name")
    mira.screen.write("Mira")
    mira.screen.press("Enter")
    check(".primer")
    mira.use(".heading .tool")
    check(".lobby")
    mira.use("#ready")
    next_to_play([mira]).choose(mira.playable[0])
    mira.aim()
    check(".preview")
    mira.confirm()
    mira.use("#menu")
    check(".menu")
    mira.use(".heading .tool")
    until(lambda: not mira.read(".sheet"))
    play_out([mira])
    check(VERDICT)
    mira.use("#standings")
    check("table")
    assert faults == {}
