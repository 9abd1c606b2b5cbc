"""The inviter leaves, and the pages follow their guests to a laptop that had no server."""

import pytest

from harness.guest import next_to_play, until
from harness.players import PATIENCE
from tests.ui.web.page.kit import PLAIN_DECK

pytestmark = pytest.mark.extended

BOT = ("--auto", "easy", "--pace", "0", "--players", "4", "--chain", "12")


def test_an_open_page_and_a_sleeping_one_keep_their_hands_on_the_other_laptop(invite, visit):
    ada = invite(*BOT, deck=PLAIN_DECK)
    bo = invite(*BOT, deck=PLAIN_DECK, at=1, home="bo", name="Bo", web=False)
    mira, tobin = guests = [visit(ada.link()), visit(ada.link())]
    mira.join("Mira")
    tobin.join("Tobin")
    for guest in guests:
        guest.sees(".guest:nth-child(4)")
        guest.use("#ready")
    assert next_to_play(guests)
    hands = [until(lambda guest=guest: guest.hand) for guest in guests]
    old = tobin.screen.page.url

    tobin.screen.page.context.set_offline(True)
    tobin.screen.run("() => ['pagehide', 'pageshow'].map((it) => dispatchEvent(new Event(it)))")
    with mira.screen.page.expect_event("load"):
        ada.type("leave")
    mira.sees(".toast", "The laptop of Bo now holds your cards.")
    assert ada.process.wait(PATIENCE) == 0
    assert tobin.screen.page.url == old

    tobin.sees(".stranded", "scan any other invitation")
    with tobin.screen.page.expect_event("load"):
        tobin.screen.page.context.set_offline(False)
    tobin.sees(".toast", "The laptop of Bo now holds your cards.")
    assert [until(lambda guest=guest: guest.hand) for guest in guests] == hands
    assert "referral" not in mira.screen.page.url
    for _ in guests:
        next_to_play(guests).play()
    mira.screen.page.reload()
    mira.sees(".seat.own bdi", "Mira")
    assert "http://" not in bo.printed, "the carrier's own invitation stays shut"
