"""The menu's ways to stop, to go and to go on without somebody."""

import pytest

from harness.browser import DESKTOP
from harness.guest import next_to_play, until
from harness.inviter import Inviter
from tests.ui.web.page.kit import pick

pytestmark = pytest.mark.extended


def stop(guest, way, consequence=""):
    pick(guest, "Leave…")
    guest.sees(".way", consequence)
    guest.use(
        f".way:nth-child({[way in one for one in guest.read('.way')].index(True) + 1}) button"
    )


def test_a_break_the_queue_a_skip_and_leaving(invite, visit):
    always_fit = ("E",) * 30
    flags = "--browser", "--chain", "12", "--clock", "600", "--bots", "1", "--pace", "0"
    laptop = invite(*flags, at=1, deck=always_fit)
    ada, mira = visit(laptop.link("127.0.0.1"), DESKTOP), visit(laptop.link())
    mira.join("Mira")
    ada.sees(".guest", "Mira")
    for player in ada, mira:
        player.use("#ready")
    if next_to_play([ada, mira]) is ada:
        ada.play()

    pick(mira, "break")
    ada.sees(".prompt", "Mira")
    ada.use(".prompt .button")
    assert next_to_play([mira])

    wren = visit(laptop.link())
    wren.join("Wre")
    pick(wren, "Your name")
    wren.screen.page.fill("#name", "Wren")
    wren.use(".fields .main")
    stop(wren, "Sit out")
    pick(wren, "Play the next game")
    wren.use("#menu")
    wren.sees(".sheet .soft", "Wren")
    assert wren.cut_off(".sheet") == []
    wren.use(".heading .tool")

    pick(ada, "Rules and clock")
    ada.screen.point(".choices button:has-text('120')")
    until(lambda: mira.read(".clock")[0].strip().startswith(("2:", "1:")))
    ada.use(".heading .tool")

    pick(ada, "Skip Mira")
    ada.sees(".seat.absent", "Mira")
    pick(ada, "Let Mira back")
    until(lambda: not ada.read(".seat.absent"))

    stop(mira, "Leave the table", "A bot plays your cards")
    wren.use(".prompt .main")
    ada.sees(".notices", "Wren asks to take over")
    ada.use(".notices .main")
    wren.sees("button.held")
    stop(wren, "Resign")
    ada.sees(".seat.absent", "Wren")


def test_the_operator_is_warned_once_and_hands_the_seat_to_a_watcher(invite, visit, lan, tmp_path):
    laptop = invite("--browser", "--chain", "12", at=1)
    ada = visit(laptop.link("127.0.0.1"), DESKTOP)
    with Inviter(lan[0], tmp_path / "tobin", "--name", "Tobin", "--players", "2") as tobin:
        ada.sees(".guest", "Tobin")
        ada.use("#ready")
        ada.sees("button.held")
        with Inviter(lan[0], tmp_path / "wren", "--name", "Wren"):
            pick(ada, "Leave…")
            ada.sees(".way", "The others cannot go on without you.")
            ada.sees(".way", "Hand your seat to Wren")
            ada.use(".heading .tool")
            stop(ada, "Hand your seat to Wren")
            until(lambda: "Wren holds the seat of Ada" in tobin.printed, lambda: tobin.printed)
            until(lambda: laptop.process.poll() == 0, lambda: laptop.printed)


def test_the_primer_leads_to_the_table_s_rules_in_full(invite, visit):
    guest = visit(invite("--solo", "--chain", "11").link())
    guest.use("#name")
    guest.screen.write("Mira")
    guest.use(".join .main")
    guest.use(".sheet button:not(.main):not(.tool)")
    guest.sees("#title", "All the rules")
    guest.sees(".sheet p", "11")
