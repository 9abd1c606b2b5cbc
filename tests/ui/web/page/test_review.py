"""The review and the list of games, by touch."""

import itertools

import pytest

from harness.guest import VERDICT, play_out
from harness.served import Served
from harness.toy_crypto import toy_crypto

pytestmark = pytest.mark.extended
ON_LOOPBACK = True

FETCHED = "() => performance.getEntries().some(({ name }) => name.includes('review.'))"


def test_one_tap_reviews_the_game_and_a_turn_can_be_tried_again(visit):
    with toy_crypto(), Served("kids", chain=4) as served:
        mira = visit(served.link)
        mira.join("Mira")
        served.type("hints off")
        served.type("ready")
        mira.use("#ready")
        play_out([mira])
        mira.sees(VERDICT, "The game was fair")
        assert not mira.screen.run(FETCHED)
        mira.use("#review")
        mira.sees("#summary", "Mira")
        assert mira.screen.serious_faults() == []
        mira.use(".sheet .tool")

        # This deal need not have had a costly turn, so we take the first that was no forced pass.
        for turn in itertools.count(1):
            mira.screen.run(f"async () => (await import('./link.js')).act('retry', '{turn}')")
            mira.sees(".aside", f"Turn {turn} again")
            if mira.playable:
                break
        mira.use("[aria-label=Hint]")
        mira.use("#confirm")
        mira.sees(".aside", "Well done")
        mira.use("[aria-label='Put it back']")
        mira.use("#review")
        mira.sees("#summary", "Mira")
        mira.use(".sheet .tool")
        mira.sees(VERDICT, "The game was fair")

        mira.use("#menu")
        mira.screen.page.get_by_text("Your games").tap()
        mira.sees(".past", "against Olga")
        mira.use(".past")
        mira.sees("#summary", "Mira")
