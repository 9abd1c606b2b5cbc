"""A page draws a move before its commit, and takes it back with the reason."""

import pytest

from harness.guest import until
from harness.lan import namespaces_allowed
from tests.ui.web.page.kit import seated

pytestmark = pytest.mark.extended


@pytest.mark.skipif(not namespaces_allowed(), reason="needs network namespaces")
def test_a_move_is_drawn_while_its_laptop_is_cut_off_and_then_taken_back(lan, invite, visit):
    flags = (
        "--auto",
        "easy",
        "--pace",
        "0.5",
        "--players",
        "4",
        "--rules",
        "kids",
        "--chain",
        "12",
    )
    ada = invite(*flags, at=1)
    others = [invite(*flags, home=name, name=name, web=False) for name in ("Bo", "Cy")]
    mira = seated(visit(ada.link()))
    hand, table = mira.hand, mira.table
    lan.split([lan[1]])
    try:
        mira.play()
        until(lambda: len(mira.table) == len(table) + 1 and len(mira.hand) == len(hand) - 1)
        assert mira.read(".seat[aria-current=true] bdi") == ["Mira"]
        for laptop in others:
            until(lambda laptop=laptop: "Mira is away." in laptop.printed)
            laptop.type("skip")
        until(lambda: "goes on without Ada" in others[0].printed, lambda: others[0].printed)
    finally:
        lan.heal()
    mira.sees(".toast", "The move of Mira is taken back, because their turn ended first.")
    until(lambda: mira.hand == hand)
