"""Readers of other languages and scripts, with large text, or whose browser darkens the page."""

import base64

import pytest

from aquarius_lan.ui.i18n import LANGUAGE_NAMES
from harness.guest import VERDICT, next_to_play, play_out
from harness.pseudo import untranslated
from tests.ui.web.page.kit import BOT, PLAIN_DECK, SMALL

pytestmark = pytest.mark.extended

LONG_NAME = "Максиміліана Квітка-Основ’яненко"
NAMES = untranslated(" ".join(["friday", *LANGUAGE_NAMES.values()]))
WORDS = """() => [document.querySelector("#page").innerText, ...[...document.querySelectorAll(
  "#page [aria-label]")].map((node) => node.getAttribute("aria-label"))].join(" ")"""
EXTREMES = """async (png) => {
  const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
  const picture = await createImageBitmap(new Blob([bytes]));
  const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  pen.drawImage(picture, 0, 0);
  const { data } = pen.getImageData(30, 10, picture.width - 60, picture.height - 20);
  const greens = data.filter((_, at) => at % 4 == 1).sort();
  return [greens[0], greens[greens.length - 1]];
}"""
LEFT_OF = """([selector, ...marks]) => {
  const node = [...document.querySelectorAll(selector)].map((one) => one.firstChild)
    .find((text) => marks.every((mark) => text?.data?.includes(mark)));
  return marks.map((mark) => {
    const range = new Range(), at = node.data.indexOf(mark);
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    return range.getBoundingClientRect().left;
  });
}"""


def test_every_screen_is_translated_and_fits_with_text_at_200_per_cent(invite, visit):
    laptop = invite(*BOT, "--chain", "3", deck=PLAIN_DECK, name=LONG_NAME, pseudo=True)
    guest = visit(laptop.link(), SMALL, locale="uk")
    page = guest.screen.page
    browser = page.context.new_cdp_session(page)
    browser.send("Page.setFontSizes", {"fontSizes": {"standard": 32}})

    def check(screen, in_sight=".heading .tool"):
        guest.sees(screen)
        columns = untranslated(" ".join(guest.read("#rulers .columns *")))
        assert untranslated(guest.screen.run(WORDS)) <= NAMES | columns, screen
        assert guest.read(in_sight) and guest.cut_off(in_sight) == [], screen

    check("#name", ".wordmark")
    guest.join("Оля")
    check(".lobby", "#menu, #chat, #ready")
    name = page.locator(".guest bdi", has_text=LONG_NAME)
    assert name.evaluate("(it) => it.scrollWidth <= it.clientWidth")
    guest.use("#ready")
    next_to_play([guest]).choose(guest.playable[0])
    guest.aim()
    check(".preview", "#menu, #chat, .prompt .main, .held")
    guest.confirm()
    play_out([guest])
    check(VERDICT, "#menu")
    for opener, sheet in [("#menu", ".menu"), ("#standings", "table"), (VERDICT, ".sheet h3")]:
        guest.use(opener)
        check(sheet)
        guest.use(".heading .tool")


def test_long_and_right_to_left_names_and_a_darkened_page(invite, visit):
    guest = visit(invite("--table", "דוד 7", name="שרה").link(), SMALL)
    page = guest.screen.page
    guest.use("#name")
    guest.screen.write("ж" * 49)
    guest.screen.press("Enter")
    guest.sees("#refusal", "too long")
    page.fill("#name", "")
    guest.join("Mira")
    table, number = guest.screen.run(LEFT_OF, ["h1", "ד", "7"])
    assert table < number

    page.context.new_cdp_session(page).send("Emulation.setAutoDarkModeOverride", {"enabled": True})
    # Some browsers darken a page even though it asks them not to.
    guest.screen.run("() => { document.documentElement.style.colorScheme = 'light'; }")

    def contrast(selector):
        png = base64.b64encode(page.locator(selector).screenshot()).decode()
        darkest, lightest = guest.screen.run(EXTREMES, png)
        return lightest - darkest

    assert contrast("#ready") > 150
    page.get_by_text("Invite a friend").click()
    assert contrast(".invitation svg") > 240
