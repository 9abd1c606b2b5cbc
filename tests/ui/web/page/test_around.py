"""Getting to and from the lobby, the television, and a seat whose laptop has died."""

import re

import pytest

from harness.browser import DESKTOP
from harness.guest import play_out, until
from tests.ui.web.page.kit import BOT, PLAIN_DECK, SMALL, pick

pytestmark = pytest.mark.extended

TELEVISION = {"viewport": {"width": 1920, "height": 1080}}


def test_a_match_ends_on_a_podium_and_everybody_finds_the_lobby(invite, visit):
    flags = "--rules", "kids", "--chain", "3", "--first-to", "1"
    laptop = invite("--auto", "easy", "--pace", "0", "--bots", "3", "--players", "5", *flags)
    root, secret = laptop.link().split("#")
    television = visit(f"{root}%23{secret.upper()}%23table.", TELEVISION)
    television.sees(".between .invitation")
    visit(root + secret[::-1], beside=television).sees("[role=alert]", "This link is wrong")
    television.screen.page.clock.install()

    mira, late = visit(f"{root}{secret},", SMALL), visit(f"{root}/#{secret}, at the table", SMALL)
    mira.use("#name")
    mira.screen.write("Mira")
    mira.use(".join .main")
    assert len(mira.boxes(".dots i")) == 3, "this deck has no actions to teach"
    mira.use(".heading .tool")
    television.sees(".guest", "Mira")
    mira.use("#ready")
    play_out([mira])
    mira.sees("#rematch", "New match")
    mira.use("#to-lobby")
    mira.sees("#ready", "I am ready")
    mira.sees(".lobby", "The next game begins a new match.")
    late.join("Wren")
    late.sees(".lobby")

    assert television.cut_off(".ending, .invitation") == []
    television.screen.page.clock.fast_forward(12_000)
    television.sees(".podium .first", "1")
    television.sees(".guest", "Wren")
    assert television.cut_off(".company > *, .invitation") == []
    size = "() => parseFloat(getComputedStyle(document.querySelector('.guest')).fontSize)"
    assert television.screen.run(size) >= 30

    for typed, shown in ("12", "hair 12 cm"), ("", ""):
        mira.use(".guest .tool")
        mira.screen.page.fill("#hair", typed)
        mira.use(".fields .main")
        until(lambda shown=shown: f"you · {shown}".strip(" ·") in mira.read(".guest .soft"))


def test_the_operator_gives_a_dead_laptops_seat_to_its_player(invite, visit):
    table = "--chain", "12", "--players", "3"
    laptop = invite("--browser", *table, deck=PLAIN_DECK, at=1)
    bo = invite(*table, deck=PLAIN_DECK, home="bo", name="Bo", web=False)
    cleo = invite(*BOT[:4], *table, deck=PLAIN_DECK, home="cleo", name="Cleo", web=False)
    ada, phone = visit(laptop.link("127.0.0.1"), DESKTOP), visit(laptop.link(), SMALL)
    ada.sees("button.held")
    phone.sees("#name")
    phone.join("Bo", first_time=False)
    bo.process.kill()
    ada.sees(".seat.absent", "Bo")
    phone.sees("button", "Play on as Bo")
    phone.screen.point("button:has-text('Play on as Bo')")
    phone.sees(".prompt", "Your code is")
    ada.sees(".notices", "Bo")
    ada.use(".notices .main")
    until(lambda: "give" in cleo.printed, lambda: cleo.printed)
    cleo.type("give b")
    phone.sees("button.held")
    phone.sees(".seat.own", "Bo")


def test_a_first_browser_asks_nothing_in_the_terminal(invite, visit, tmp_path):
    friday = invite(home="bo", name="Bo", web=False)
    monday = invite("--table", "monday", home="cleo", name="Cleo", web=False)
    until(lambda: "Bo" in friday.printed and "Cleo" in monday.printed)
    laptop = invite("--browser", at=1, name=None, table=None, web=False)
    ada = visit(laptop.link("127.0.0.1"), SMALL)
    ada.sees("#name")
    ada.screen.page.fill("#name", "Ada")
    ada.use(".join .main")
    ada.sees(".guest", "Ada")
    assert "Ada" in (tmp_path / "home" / "settings.json").read_text(encoding="utf-8")
    ada.use("#settings")
    strict = ada.screen.page.locator("details .choices").first
    assert not strict.is_visible()
    ada.use("summary")
    strict.wait_for()
    ada.use(".heading .tool")
    pick(ada, "Go to the table monday")
    ada.use(".danger")
    until(lambda: "Ada" in monday.printed, lambda: monday.printed + laptop.printed)
    links = until(lambda: re.findall(r"http://127\S+#\w{16}", laptop.printed)[1:])
    visit(links[0]).sees(".guest", "Cleo")
