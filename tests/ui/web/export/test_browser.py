"""The page in Chromium, offline, worked by mouse, keys and touch."""

from itertools import combinations

import pytest

from aquarius_lan.engine.cards import ACTIONS
from aquarius_lan.engine.moves import MoveCard, Zap
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.text.cards import card_name, card_shape
from aquarius_lan.ui.text.course import Course, touched
from aquarius_lan.ui.web import art
from tests.ui.web.export.games import HOSTILE_NAMES, audited, random_game, report_of

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}

# What a reader sees, by where things are drawn: a cell's name comes from the rulers.
SEEN = """() => {
  const shown = (selector, within = document) => [...within.querySelectorAll(selector)].filter(
    (node) => node.getBoundingClientRect().width && getComputedStyle(node).visibility == "visible");
  const rulers = shown(".ruler").map((node) => [node.textContent, node.getBoundingClientRect()]);
  const cell = (node) => {
    // A picture runs on past its card's edge, where it is cut off, so its own box would not do.
    const corner = (x, y) => new DOMPoint(node.x.baseVal.value + x, node.y.baseVal.value + y)
      .matrixTransform(node.getScreenCTM());
    const [from, to] = [corner(0, 0), corner(90, 64)];
    const box = { left: from.x, top: from.y, right: to.x, bottom: to.y };
    const under = ([, r]) => box.left <= r.left && r.right <= box.right;
    const beside = ([, r]) => box.top <= r.top && r.bottom <= box.bottom;
    return rulers.find(under)[0] + rulers.find(beside)[0];
  };
  const under = (link) => shown("#board use[x]").find((card) => link.getAttribute("transform")
    == `translate(${card.getAttribute("x")} ${card.getAttribute("y")})`);
  return {
    table: Object.fromEntries(shown(".cards use").map((card) => [cell(card), card.href.baseVal])),
    hands: shown(".seat").map((seat) => shown(".card", seat).map(
      (card) => card.getAttribute("aria-label"))),
    goals: shown("#seats .chip").map((chip) => chip.dataset.element),
    chains: shown("#lengths .chip").map((chip) => Number(chip.textContent.split(" ")[1])),
    winning: shown(".link").map((link) => cell(under(link))).sort(),
    played: shown("#board .played").map(cell).sort(),
    advice: shown("#board :is(.threat, .better)").map(cell),
  };
}"""


def step(page):
    return int(page.input_value("#slider"))


def caption(page):
    return "\n".join(page.locator("#caption p:visible").all_inner_texts())


def test_every_step_shows_the_table_the_hands_and_the_goals(visit):
    def eventful(game):
        moves = {type(turn.move) for turn in game.turns}
        return game.reason == "chain" and len(game.turns) < 40 and {Zap, MoveCard} <= moves

    trace = random_game(eventful, "arena", seats=4)
    page = visit(report_of(trace))
    page.keyboard.press("Home")
    for turn in (None, *trace.turns):
        state = turn.after if turn else trace.start
        won = trace.winners if turn is trace.turns[-1] else ()
        chains = [cell for seat in won for cell in state.table.chain(state.goals[seat])]
        cells = {getattr(turn.move, name, None) for name in ("at", "source")} if turn else ()
        assert page.evaluate(SEEN) == {
            "table": {
                cell_name(at): art.card(face).get("href") for at, face in state.table.items()
            },
            "hands": [
                [card_name(card) if card in ACTIONS else card_shape(card) for card in hand]
                for hand in state.hands
            ],
            "goals": list(state.goals),
            "chains": list(state.table.lengths),
            "winning": sorted(map(cell_name, chains)),
            "played": sorted(cell_name(cell) for cell in cells if cell),
            "advice": [],
        }
        page.keyboard.press("ArrowRight")
    assert len(chains) >= trace.rules.chain


def test_buttons_keys_slider_plot_and_list_all_step(visit):
    report = audited("fair")
    page, final = visit(report), len(report.trace.turns)
    assert caption(page).endswith(f"{report.winners[0]} wins!")
    for button, reached in [("back", final - 1), ("first", 0), ("next", 1), ("last", final)]:
        page.click(f"#{button}")
        assert step(page) == reached
    assert page.get_attribute("#next", "aria-disabled") == "true"

    page.focus("#slider")
    presses = [("ArrowRight", final), ("ArrowLeft", final - 1), ("Home", 0), ("ArrowLeft", 0)]
    for key, reached in [*presses, ("Shift+End", final), ("ArrowDown", final - 1), ("End", final)]:
        page.keyboard.press(key)
        assert step(page) == reached

    box = page.locator("#slider").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert abs(step(page) - final / 2) <= 1
    assert caption(page).startswith(f"Turn {step(page)} of {final}")
    page.mouse.up()

    page.click("#chart [data-go='4']")
    assert caption(page).startswith("Turn 4 of")
    page.click("#log [data-go='7']")
    assert caption(page).startswith("Turn 7 of")


def test_play_runs_from_the_deal_pauses_and_stops_at_the_end(visit):
    report = audited("running")
    page = visit(report)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.click("#play")
    assert step(page) == 0
    page.clock.run_for(2300)
    page.click("#play")
    page.clock.run_for(5000)
    assert step(page) == 2
    page.click("#play")
    page.clock.run_for(60_000)
    assert step(page) == len(report.played.history)
    assert page.get_attribute("#play", "aria-pressed") == "false"


def test_a_finding_leads_to_its_turn(visit):
    page = visit(audited("false pass"))
    assert step(page) == 4
    page.click("#last")
    page.click("text=Show this turn")
    assert step(page) == 4
    assert "passed, but could have played" in caption(page)


@pytest.mark.extended
def test_one_tap_shows_the_next_better_move_where_it_was_possible(visit):
    report = report_of(random_game(chain=4))
    course = Course.of(report).reviewed()
    page, slips = visit(report, **PHONE), list(course.slips.values())
    page.tap("#first")
    for slip in (*slips, slips[0]):
        page.tap("#next-slip")
        seen, before = page.evaluate(SEEN), slip.layout
        assert seen["table"].keys() == set(map(cell_name, before.table))
        assert set(seen["advice"]) == set(map(cell_name, touched(slip.better)))
        assert seen["hands"][slip.seat] == list(map(card_shape, before.hands[slip.seat]))
        assert ("better" in page.inner_text("#legend")) == bool(touched(slip.better))
    page.tap("#next")
    assert caption(page).startswith(f"Turn {slips[0].number} of")
    worst = next(slip for seat in range(3) for slip in course.coach.slips(seat))
    page.tap("#review button")
    assert caption(page).startswith(f"Before the move of turn {worst.number}")


@pytest.mark.extended
def test_reload_and_back_keep_the_step(visit):
    page = visit(audited("fair"))
    page.click("#first")
    page.click("#next")
    page.wait_for_url("**#turn-1")
    page.reload()
    assert step(page) == 1
    page.click("#log [data-go='7']")
    page.click("header a")
    page.wait_for_url("**#fairness")
    page.reload()
    assert step(page) == 7
    for address, reached in ("**#turn-7", "7"), ("**#turn-1", "1"):
        page.go_back()
        page.wait_for_url(address)
        page.wait_for_function("(reached) => slider.value == reached", arg=reached)


@pytest.mark.extended
def test_a_phone_shows_the_result_the_table_and_five_hands_at_once(visit):
    trace = random_game(lambda game: len(game.turns) > 40, seats=5)
    page = visit(report_of(trace), **PHONE | {"viewport": {"width": 390, "height": 664}})
    parts = [page.locator(name).bounding_box() for name in ("header", "#felt", "#next", "#seats")]
    edges = [edge for box in parts for edge in (box["y"], box["y"] + box["height"])]
    assert [0, *edges, 664] == sorted([0, *edges, 664])
    assert min(ruler.bounding_box()["height"] for ruler in page.locator(".ruler").all()) >= 12


def test_names_stay_text_and_fit_a_small_phone(visit):
    page = visit(audited("hostile names"), **PHONE)
    assert set(page.locator(".seat:visible bdi").all_text_contents()) == set(HOSTILE_NAMES)
    assert page.evaluate("[window.hit, document.images.length]") == [None, 0]
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_on_a_phone_a_wide_table_follows_the_move_and_nothing_else_shifts(visit):
    trace = random_game(lambda game: len({x for x, _ in game.turns[-1].after.table}) > 12, seats=5)
    page = visit(report_of(trace), **PHONE)
    page.tap("#first")
    page.tap("#next")
    assert step(page) == 1
    assert min(page.locator("#next").bounding_box()[side] for side in ("width", "height")) >= 44
    seen = page.evaluate("""() => Array.from({length: slider.max - 1}, () => {
      document.getElementById("next").click();
      const mark = felt.querySelector("#board > :not([hidden]) > .played:last-child");
      const box = mark?.getBoundingClientRect();
      const inSight = !box || (box.left >= 0 && box.right <= innerWidth);
      return [inSight, felt.scrollLeft, document.body.scrollHeight, document.body.scrollWidth];
    })""")
    in_sight, scrolled, heights, widths = map(set, zip(*seen, strict=True))
    assert (in_sight, len(heights), widths) == ({True}, 1, {PHONE["viewport"]["width"]})
    assert len(scrolled) > 1


def test_the_policy_stops_whatever_might_slip_into_the_page(visit):
    page = visit(audited("just dealt"))
    stopped = page.evaluate("""() => new Promise((resolve) => {
      const stopped = [];
      document.addEventListener("securitypolicyviolation", (event) => {
        if (stopped.push(event.effectiveDirective) == 3) resolve(stopped.sort());
      });
      setTimeout(() => resolve(stopped), 10000);
      const add = (name, fields) => document.body.append(
        Object.assign(document.createElement(name), fields));
      add("script", {textContent: "window.hit = 1"});
      add("style", {textContent: "body { display: none }"});
      add("img", {src: "data:,"});
    })""")
    assert stopped == ["img-src", "script-src-elem", "style-src-elem"]
    assert page.evaluate("window.hit") is None
    visit.trouble.clear()


def test_without_scripts_the_end_and_the_verdict_are_on_show(visit):
    report = audited("fair")
    page = visit(report, java_script_enabled=False)
    assert caption(page).endswith(f"{report.winners[0]} wins!")
    assert page.locator(".cards use:visible").count() == len(report.trace.turns[-1].after.table)
    assert page.is_visible("#fairness .verdict")
    assert not page.is_visible("#slider")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_from_its_background(visit, scheme):
    page = visit(audited("one seed"), color_scheme=scheme)
    pairs = page.evaluate("""() => [...document.querySelectorAll("body, body *:not(svg *, svg)")]
      .map((node) => {
        let under = node;
        while (!getComputedStyle(under).backgroundColor.startsWith("rgb(")) {
          under = under.parentElement;
        }
        return [getComputedStyle(node).color, getComputedStyle(under).backgroundColor, node];
      }).filter((found) => found.pop().textContent).map((pair) => pair.join(";"))""")
    assert (luminance(pairs[0].split(";")[1]) > 0.5) == (scheme == "light")
    for pair in set(pairs):
        darker, lighter = sorted(map(luminance, pair.split(";")))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair


def luminance(colour):
    """As WCAG 2 defines it."""
    channels = [int(number) / 255 for number in colour.removeprefix("rgb(")[:-1].split(",")]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.extended
def test_the_board_has_its_size_and_tints_without_what_safari_15_lacks(visit):
    """A browser treats `cqw` and `color-mix` as it treats any other word that it does not know."""

    def widths():
        for width in (320, 700, 1024, 1400):
            page.set_viewport_size({"width": width, "height": 2000})  # The width then decides.
            yield page.locator("#board").bounding_box()["width"]

    page = visit(report_of(random_game()), bypass_csp=True)
    before = list(widths())
    page.evaluate("""() => document.querySelectorAll("style").forEach((sheet) => {
      sheet.textContent = sheet.textContent.replace(/cqw|color-mix|container-type/g, "unknown");
    })""")
    assert list(widths()) == pytest.approx(before, abs=1)
    tint = page.evaluate("getComputedStyle(document.querySelector('.seat.moved')).backgroundColor")
    assert tint != "rgba(0, 0, 0, 0)"


def test_at_five_players_no_part_covers_another(visit):
    page = visit(audited("hostile names"))
    for width, height in (360, 640), (740, 360), (1000, 600):
        page.set_viewport_size({"width": width, "height": height})
        parts = (".table", ".controls", "#caption", "#seats")
        for one, other in combinations((page.locator(it).bounding_box() for it in parts), 2):
            assert any(
                one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at]
                for at, size in (("x", "width"), ("y", "height"))
            )
