"""Whatever a phone does, it comes back to the same seat."""

import pytest

from harness.guest import next_to_play, until
from tests.ui.web.page.kit import BOT, PLAIN_DECK, seated

pytestmark = pytest.mark.extended

# Keeps every stream where the test can reach it.
STREAMS = """
window.streams = [];
window.EventSource = class extends EventSource {
  constructor(url) {
    super(url);
    streams.push(this);
    this.heard = 0;
    this.addEventListener("message", () => this.heard++);
  }
};"""
# As after a locked screen: the stream looks open, and carries nothing.
DEADEN = """() => {
  streams[streams.length - 1].onmessage = () => {};
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def laptop(invite):
    return invite(*BOT, "--chain", "12", deck=PLAIN_DECK)


def place(guest):
    assert next_to_play([guest])
    return guest.read(".seat.own bdi"), guest.hand, guest.table


def test_reload_back_and_a_second_tab_lead_to_the_same_seat(laptop, visit):
    mira = seated(visit(laptop.link()))
    page, before = mira.screen.page, place(mira)
    assert before[0] == ["Mira"]

    page.reload()
    assert place(mira) == before

    mira.use("#menu")
    page.go_back()
    until(lambda: not mira.read("[role=dialog]"))
    assert place(mira) == before

    page.goto("about:blank")
    page.go_back()
    assert place(mira) == before

    second = visit(laptop.link(), beside=mira)
    assert place(second) == before
    second.play()
    until(lambda: len(mira.table) > len(before[2]))
    assert place(mira) == place(second)


def test_a_page_that_could_not_fetch_the_game_gets_it_once_it_can(laptop, visit):
    mira = visit(laptop.link())
    page = mira.screen.page
    page.route("**/play.js", lambda route: route.abort())
    with page.expect_event(
        "requestfailed", lambda it: it.resource_type == "fetch" and it.url.endswith("play.js")
    ):
        mira.join("Mira")
    with page.expect_event("load"):
        page.unroute("**/play.js")
    mira.use("#ready")
    assert place(mira)[0] == ["Mira"]


def test_a_dropped_stream_a_dead_one_and_a_restart_of_the_laptop_lose_nothing(laptop, visit):
    mira = seated(visit(laptop.link()))
    mira.screen.page.add_init_script(STREAMS)
    mira.screen.page.reload()
    before = place(mira)

    def connected_anew(how):
        count = mira.screen.run("() => streams.length")
        mira.screen.run(how)
        until(lambda: mira.screen.run("(n) => streams.slice(n).pop()?.heard > 2", count))

    connected_anew("() => streams[streams.length - 1].onerror()")
    assert place(mira) == before
    connected_anew(DEADEN)
    mira.play()
    before = place(mira)

    laptop.kill()
    mira.sees(".trouble")
    laptop.start()
    until(lambda: not mira.read(".trouble"), lambda: laptop.printed)
    assert place(mira) == before
    mira.play()
    assert len(mira.table) > len(before[2])
