"""One tap is one act, and the page says what has happened, on a small phone."""

from functools import partial

import pytest

from harness.browser import DESKTOP
from harness.guest import CONFIRM, TARGET, VERDICT, next_to_play, until
from tests.ui.web.page.kit import BOT, PLAIN_DECK, SMALL, seated, start_without, two_guests

pytestmark = pytest.mark.extended

OVERFLOWING = """(selector) => [...document.querySelectorAll(selector)]
  .filter((node) => node.scrollWidth > node.clientWidth + 1).map((node) => node.textContent)"""
TWO_DIGITS = """() => document.querySelectorAll(".chain b")
  .forEach((node) => (node.firstChild.nodeValue = 10))"""
HOLD_ANIMATIONS = """() => {
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...given) {
    const animation = animate.apply(this, given);
    animation.pause();
    return animation;
  };
}"""
OPACITIES_IN_FLIGHT = """() => {
  const landing = document.getAnimations().find(({ effect }) => effect.target.matches(".cell"));
  return landing && [0, 0.99, 1].map((share) => {
    landing.currentTime = share * landing.effect.getComputedTiming().endTime;
    return getComputedStyle(landing.effect.target).opacity;
  });
}"""


def twice(guest, selector):
    box = guest.boxes(selector)[0]
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    until(lambda: not guest.read(".tapped"))
    guest.screen.page.mouse.dblclick(x, y, delay=40)


def in_view(guest, selector):
    room, box = guest.boxes("#room")[0], guest.boxes(selector)[0]
    return all(room[side] <= box[side] for side in ("left", "top")) and all(
        box[side] <= room[side] for side in ("right", "bottom")
    )


def test_a_double_click_acts_once_and_typing_outlives_the_lobby(invite, visit):
    laptop = invite("--solo", "--browser", "--pace", "0", "--chain", "12", at=1, deck=PLAIN_DECK)
    ada = visit(laptop.link("127.0.0.1"), DESKTOP)
    for count in (2, 3, 4):
        ada.use("#add-bot")
        ada.sees(f".guest:nth-child({count})")
    players = len(ada.read(".guest"))
    twice(ada, ".guest:nth-child(2) .tool")
    ada.say("sent after both clicks")
    ada.sees(".log .chat")
    assert len(ada.read(".guest")) == players - 1

    ada.screen.write("half a t")
    laptop.type("ready")
    next_to_play([ada])
    ada.screen.page.keyboard.type("hought")
    assert ada.screen.page.input_value("#say") == "half a thought"
    assert "took a hint" not in laptop.printed

    ada.use(".tools [title=Hint]")
    ada.sees(".aside", "It ")
    ada.screen.press("Enter")
    until(lambda: "Ada played" in laptop.printed)
    assert laptop.printed.count("took a hint") == 1


def test_the_board_shows_the_last_move_and_what_else_has_happened(invite, visit):
    deck = (*PLAIN_DECK, *["zap", "move", "trade-hands"] * 4)
    laptop = invite("--chain", "12", deck=deck)
    guests = [visit(laptop.link(), SMALL) for _ in range(2)]
    for guest, name in zip(guests, ("Mira", "Tobin"), strict=True):
        guest.join(name)
    mira, tobin = guests
    mira.use("#chat")
    mira.use("#say")
    mira.screen.write("half")
    mira.use(".heading .tool")
    mira.use("#chat")
    assert mira.screen.page.input_value("#say") == "half"
    mira.use(".heading .tool")
    start_without(laptop, guests)

    wanted = ["zap", "move", "trade-hands"]
    while wanted:
        mover = next_to_play(guests)
        other = guests[mover is mira]
        mover.screen.press("f")
        action = next((card for card in wanted if card in mover.playable), None)
        if action is None or len(mover.table) < 2:
            mover.play()
            continue
        other.screen.page.mouse.move(20, 200)
        other.screen.page.mouse.wheel(0, -600)
        other.sees("#board[data-steered]")
        mover.play(action)
        wanted.remove(action)
        if action == "trade-hands":
            other.sees(".aside", "traded hands with you")
            continue
        other.sees(".ticker p", "zapped" if action == "zap" else "moved")
        other.sees(".vacated")
        assert in_view(other, ".vacated" if action == "zap" else ".cell.last")
        assert "".join(other.read("#rulers .marked")) in other.read(".ticker p")[0]
    mira.screen.run(TWO_DIGITS)
    assert mira.screen.run(OVERFLOWING, ".chains, .chain, .chain b") == []

    tobin.use("#menu")
    for label in ("Leave…", "Resign"):
        tobin.screen.page.get_by_role("button", name=label).tap()
    mira.sees(".ticker .striking", "Tobin has resigned.")
    mira.sees(VERDICT)
    assert mira.read(".result p:not(.soft)") == ["Everyone else has resigned."]
    mira.sees("#score", "Mira 1")
    assert mira.cut_off("#score") == []


def test_a_card_turns_to_earn_the_bonus_that_its_cell_promises(invite, visit):
    mira = seated(visit(invite(*BOT, "--chain", "12", deck=["EAFW", "E|A", "E-A"] * 14).link()))
    turned = False
    while not turned:
        assert next_to_play([mira])
        for card in dict.fromkeys(mira.playable):
            mira.choose(card)
            for at in mira.read(f"{TARGET}.rich", "data-at"):
                (promised,) = mira.read(cell := f'{TARGET}[data-at="{at}"]')
                held = mira.read(".held[aria-pressed=true]", "aria-label")
                mira.screen.run("(cell) => document.querySelector(cell).click()", cell)
                assert mira.read(".preview .bonus") == [promised]
                turned |= held != mira.read(".held[aria-pressed=true]", "aria-label")
            mira.screen.press("Escape")
        mira.screen.press("1")
        mira.aim()
        mira.sees(CONFIRM)
        mira.confirm()


def test_another_laptops_vote_is_put_to_the_operator_of_a_small_page(invite, visit):
    laptop = invite("--browser", "--players", "2", at=1)
    other = invite("--players", "2", name="Bo", home="bo", web=False)
    ada = visit(laptop.link("127.0.0.1"), SMALL)
    ada.sees(".cell")
    other.type("clock 60")
    ada.sees(".notices p", "Bo wants 60 s for a turn (1 of 2).")
    ada.use(".notices .main")
    ada.sees(".ticker .striking", "a turn may take 60 s")
    until(lambda: not ada.read(".notices p"))


def test_a_card_shows_in_its_cell_only_once_its_copy_has_landed(invite, visit):
    laptop = invite("--chain", "12", deck=PLAIN_DECK)
    guests = two_guests(laptop, partial(visit, motion="no-preference"))
    mover = next_to_play(guests)
    other = guests[mover is guests[0]]
    other.screen.run(HOLD_ANIMATIONS)
    mover.play()
    assert until(lambda: other.screen.run(OPACITIES_IN_FLIGHT)) == ["0", "0", "1"]
