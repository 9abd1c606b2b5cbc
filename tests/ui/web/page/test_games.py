"""Whole games in the live page, against the real program."""

import re

import pytest

from aquarius_lan.engine.cards import WILD, Action
from harness.browser import DESKTOP
from harness.guest import (
    CONFIRM,
    TARGET,
    VERDICT,
    KeyboardGuest,
    next_to_play,
    play_out,
    until,
)
from harness.lan import namespaces_allowed
from tests.ui.web.page.kit import BOT, PLAIN_DECK, seated, start_without, two_guests

pytestmark = pytest.mark.extended


LOADED = "() => performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"
SHORT = ("--rules", "kids", "--chain", "4")


def told_since(laptop, start, words):
    """The first line that the laptop prints with these words."""
    pattern = re.compile(f".*({words}).*(?=\n)")
    return until(lambda: pattern.search(laptop.printed, start), lambda: laptop.printed)[0]


def test_a_whole_game_by_touch_and_then_a_rematch(invite, visit):
    laptop = invite(*BOT, *SHORT)
    mira = seated(visit(laptop.link(), motion="no-preference"))
    assert mira.screen.run("() => isSecureContext") is not namespaces_allowed()
    assert 20_000 < mira.screen.run(LOADED) < 110_000
    while next_to_play([mira]):
        assert mira.cut_off(".cell, .held, .seat, .prompt") == []
        assert "Your turn" in mira.screen.page.title()
        mira.play()

    mira.sees(VERDICT, "The game was fair")
    (winner, *_) = mira.read(".winner bdi")
    assert winner in told_since(laptop, 0, r"(?<!\d) wins?\b")
    assert len(mira.read(".won + #marks .panel")) >= 4
    with mira.screen.page.expect_download() as download:
        mira.use("#record")
    assert download.value.suggested_filename.endswith(".aquarius")
    assert download.value.path().stat().st_size > 1000
    with mira.screen.page.expect_popup() as replay:
        mira.use(".ending a[target]")
    replay.value.frame_locator("iframe").locator("#slider").wait_for()
    replay.value.close()

    mira.use("#rematch")
    laptop.type("ready")
    mira.sees(".game:not(.over) .cell")


def test_a_whole_game_by_keyboard(invite, visit):
    mira = seated(visit(invite(*BOT, *SHORT).link(), DESKTOP, KeyboardGuest))
    mira.screen.page.keyboard.down("g")
    mira.sees(".peek", "Your goal is")
    mira.screen.page.keyboard.up("g")
    assert not mira.read(".peek .goal")
    until(lambda: mira.read(".peek") == [""])
    mira.screen.press("h")
    mira.sees("#confirm:focus")
    mira.confirm()
    play_out([mira])
    mira.use(VERDICT)
    mira.sees("[role=dialog]", "Each move was legal")
    mira.screen.press("Escape")
    mira.sees(f"{VERDICT}:focus")


def test_every_action_is_played_by_pointing(invite, visit):
    told = {
        Action.ZAP: "zapped",
        Action.MOVE: "moved|turned",
        Action.TRADE_HANDS: "traded hands",
        Action.TRADE_GOALS: "traded goals",
        Action.SHUFFLE_HANDS: "shuffled the hands",
        Action.ROTATE_GOALS: "rotated the goals",
        Action.SHUFFLE_GOALS: "shuffled the goals",
    }
    deck = (*PLAIN_DECK, *map(str, [*Action] * 2), WILD, WILD, WILD)
    laptop = invite("--chain", "12", deck=deck)
    guests = two_guests(laptop, visit)
    wanted = {*Action, WILD}
    while wanted:
        guest = next_to_play(guests)
        assert guest, f"the game ended before {wanted}"
        card = action = next((card for card in guest.playable if card in wanted), None)
        if card is None:
            guest.play()
            continue
        told_before = len(laptop.printed)
        guest.choose(card)
        if card == WILD:
            guest.use(".prompt .button")
            guest.use(f".gallery [data-card={(action := Action.TRADE_GOALS)}]")
        guest.aim()
        if "goals" in action:
            assert set(guest.read(".ring .goal", "class")) == {"goal scene-back"}
        guest.confirm()
        said = told_since(laptop, told_before, told[Action(action)])
        assert (card == WILD) is said.endswith("That was the wild.")
        wanted.remove(card)


def test_a_card_is_dragged_to_its_preview_and_the_table_is_panned_and_pinched(invite, visit):
    mira = seated(visit(invite(*BOT, "--chain", "12", deck=PLAIN_DECK).link()))
    page = mira.screen.page
    fingers = page.context.new_cdp_session(page)

    def touch(kind, *points):
        spots = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": spots})

    def box(selector):
        return mira.boxes(selector)[0]

    def middle(selector, below=0):
        found = box(selector)
        return found["x"] + found["width"] / 2, found["y"] + found["height"] / 2 + below

    touch("Start", middle("#goal"))
    mira.sees(".peek", "Your goal is")
    touch("End")
    until(lambda: mira.read(".peek") == [""])

    touch("Start", start := middle(".held:not(.idle)"))
    touch("Move", (start[0], start[1] - 60))
    mira.sees(TARGET)
    touch("Move", middle(TARGET, below=36))
    touch("End")
    mira.sees(CONFIRM)
    assert mira.read(".preview", "data-at") == mira.read(TARGET, "data-at")[:1]

    before = box(".cell")
    touch("Start", (150, 300), (250, 300))
    touch("Move", (100, 300), (300, 300))
    touch("End")
    until(lambda: box(".cell")["width"] == pytest.approx(2 * before["width"], rel=0.01))
    zoomed = box(".cell")
    touch("Start", (200, 300))
    touch("Move", (230, 300))
    touch("End")
    until(lambda: box(".cell")["x"] == pytest.approx(zoomed["x"] + 30, abs=1))
    mira.use("#fit")
    until(lambda: box(".cell") == before)

    cards = len(mira.table)
    mira.confirm()
    assert len(mira.table) > cards


def test_the_laptops_own_player_sets_up_and_plays_in_the_page(invite, visit):
    laptop = invite("--solo", "--browser", at=1)
    ada = visit(laptop.link("127.0.0.1"), DESKTOP)
    ada.use("#settings")
    ada.use(".choices :nth-child(4)")
    ada.sees(".choices [aria-pressed=true]", "Children")
    ada.use(".heading .tool")
    players = len(ada.read(".guest"))
    ada.use("#add-bot")
    ada.sees(f".guest:nth-child({players + 1})")
    ada.use("#ready")
    next_to_play([ada]).play()
    assert told_since(laptop, 0, "Rules: Children's game")


def test_a_latecomer_takes_over_from_a_bot_and_the_seat_shows_both_names(invite, visit):
    laptop = invite(*SHORT, "--pace", "0")
    mira = visit(laptop.link())
    mira.join("Mira")
    laptop.type("bot easy")
    mira.sees(".guest", "Bubble")
    start_without(laptop, [mira])
    assert next_to_play([mira])

    wren = visit(laptop.link())
    wren.join("Wren")
    wren.sees(".prompt .main", "Take over from Bubble")
    wren.use(".prompt .main")
    wren.sees(".prompt", "give Bubble")
    laptop.type("give Bubble")
    wren.sees("button.held")
    for guest in (mira, wren):
        guest.sees(".seat:has(.note) bdi", "Wren")
        assert guest.read(".seat .note") == ["for Bubble"]
    play_out([mira, wren])
    wren.sees(VERDICT, "The game was fair")
