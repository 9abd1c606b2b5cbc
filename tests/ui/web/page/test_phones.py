"""Chromium, made to behave as real phones and televisions are documented to."""

import pytest

from harness.guest import next_to_play, until
from tests.ui.web.page.kit import BOT, PLAIN_DECK, seated, two_guests

pytestmark = pytest.mark.extended

BUZZES = "() => { window.buzzes = 0; navigator.vibrate = () => buzzes++; }"
LOCK = """() => {
  Object.defineProperty(document, "hidden", { value: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("", "SecurityError"); } });
Object.defineProperty(document, "cookie", { get: () => "", set() {} })"""


def signs(guest):
    return guest.screen.run("""() => [
      document.title.includes("●"),
      document.querySelector("link[rel=icon]").href.endsWith("turn.svg"),
      getComputedStyle(document.body, "::after").boxShadow != "none",
    ]""")


def test_a_turn_is_signalled_with_the_sound_off_and_by_the_laptop_once_locked(invite, visit):
    laptop = invite("--chain", "12", deck=PLAIN_DECK)
    guests = two_guests(laptop, visit)
    first = next_to_play(guests)
    second = next(guest for guest in guests if guest is not first)
    second.screen.run("() => localStorage.setItem('aquarius.muted', 'yes')")
    second.screen.run(BUZZES)
    assert signs(second) == [False] * 3
    first.play()
    until(lambda: signs(second) == [True] * 3)
    assert second.screen.run("() => buzzes") == 1
    assert "seems to be locked" not in laptop.printed
    second.screen.run(LOCK)
    until(lambda: "seems to be locked" in laptop.printed)


def test_without_storage_the_page_warns_and_talkback_can_switch_the_goal(invite, visit):
    laptop = invite(*BOT, "--chain", "12", deck=PLAIN_DECK)
    mira = visit(laptop.link())
    page = mira.screen.page
    mira.sees("#name")
    assert not mira.read("#forgetful, #stuck")
    page.add_init_script(BLOCK_STORAGE)
    page.reload()
    mira.sees("#forgetful")
    hand = seated(mira).hand

    page.reload()
    mira.use("#name")
    mira.screen.write("Mira")
    mira.use("#claim")
    mira.sees("#claiming", "give Mira")
    laptop.type("give Mira")
    until(lambda: mira.hand == hand)
    mira.use(".heading .tool")  # The primer, whose having been read was forgotten too.

    # TalkBack sends a press and a release at once, and a click that counts as a finger's.
    for shown in (True, False):
        for event in ("pointerdown", "pointerup", "click"):
            page.dispatch_event("#goal-switch", event, {"detail": 1})
        assert bool(mira.read(".peek .goal")) is shown


def test_a_browser_that_cannot_read_the_script_says_what_it_needs(invite, visit):
    television = visit(invite().link())
    page = television.screen.page
    page.route(
        "**/dom.js", lambda route: route.fulfill(body="a?!b", content_type="text/javascript")
    )
    page.reload()
    page.get_by_text("Safari 15").first.wait_for()
    assert television.screen.errors
    television.screen.errors.clear()
