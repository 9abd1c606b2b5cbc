"""What the page holds, read without a browser."""

import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import FileFault, Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.ui import i18n
from aquarius_lan.ui.text import codes, verdict
from aquarius_lan.ui.text.cards import element_name
from aquarius_lan.ui.text.coach import Coach
from aquarius_lan.ui.web.export.page import render_page
from aquarius_lan.ui.web.markup import tag
from tests.ui.web.export.games import HOSTILE_NAMES, VERDICTS, audited, random_game, report_of


class Page(HTMLParser):
    """Reads the page's text back into a tree."""

    def __init__(self, report):
        super().__init__()
        self.root = tag("root")
        self._open = [self.root]
        self.feed(render_page(report))

    def handle_starttag(self, name, attributes):
        node = tag(name, **dict(attributes))
        self._open[-1].append(node)
        if name not in ("meta", "input"):
            self._open.append(node)

    def handle_endtag(self, name):
        assert self._open.pop().tag == name

    def handle_data(self, data):
        self._open[-1].append(node := tag("data"))
        node.text = data  # As it stands: `tag` would add marks of direction.

    def of_class(self, name):
        return [node for node in self.root.iter() if name in node.get("class", "").split()]

    def part(self, name):
        return self.root.find(f".//*[@id='{name}']")


def text(node):
    return "".join(node.itertext())


def test_the_cases_cover_every_verdict():
    assert set(VERDICTS.values()) == set(Verdict)


@pytest.mark.parametrize("case", VERDICTS)
def test_the_fairness_report_holds_all_that_the_audit_says(case):
    report = audited(case)
    assert report.verdict is VERDICTS[case]
    words = text(Page(report).part("fairness"))
    for line in (verdict.headline(report), *verdict.findings(report), *verdict.checked(report)):
        assert line in words
    assert "The record, not this page, is the proof" in words
    for peer in report.peers:
        digits = [value or "Not in the record" for value in (peer.commitment, peer.seed)]
        assert f"{peer.players[-1]}Commitment{digits[0]}Seed{digits[1]}" in words
    if report.game:
        assert report.game in words
        assert f"aquarius-lan verify RECORD --expect {report.game[:16]}" in words


def test_a_seed_that_does_not_fit_is_shown_as_such():
    fits = [text(peer).endswith("fits the commitment.") for peer in seeds_of("wrong seed")]
    assert fits == [True, False, True]
    assert "does not fit" in text(seeds_of("wrong seed")[1])
    assert ["fit" in text(peer) for peer in seeds_of("one seed")] == [True, False, False]


def seeds_of(case):
    return Page(audited(case)).of_class("peer")


@pytest.mark.parametrize("case", VERDICTS)
def test_the_record_reader_knows_the_page(case):
    with pytest.raises(Refusal) as refused:
        record.read(render_page(audited(case)).encode())
    assert refused.value.code is FileFault.EXPORTED_PAGE


@pytest.mark.parametrize("case", ["not dealt", "damaged"])
def test_without_a_first_card_there_is_no_replay_and_no_script(case):
    page = Page(audited(case))
    assert page.part("replay") is None
    assert page.root.find(".//script") is None


@pytest.mark.parametrize(("case", "stands"), [("false pass", False), ("wrong seed", True)])
def test_a_cheat_comes_first_and_only_another_laptops_win_stands(case, stands):
    report = audited(case)
    page = Page(report)
    assert report.winners and (report.findings[0].player not in report.winners) == stands
    assert bool(page.of_class("won")) == bool(page.of_class("medal")) == stands
    assert text(page.root.find(".//h1")) == "Someone cheated."
    assert verdict.finding(report.findings[0], report) in text(page.root.find(".//header"))


def test_a_running_game_shows_only_what_everybody_has_seen():
    report = audited("running")
    game, page = report.played, Page(report)
    hands = [seat for seat in page.of_class("seat") if seat.get("hidden") is None]
    for seat, slots in zip(hands, game.history[-1].after.hands, strict=True):
        sealed = seat.findall(".//svg[@class='card sealed']")
        assert len(sealed) == sum(slot not in game.known for slot in slots) > 0
    goals = [node for node in page.part("seats").iter() if "chip" in node.get("class", "")]
    assert set(map(text, goals)) == {"sealed"}


def test_without_seeds_the_claimed_chain_is_still_marked():
    end = audited("fair").trace.turns[-1].after
    panels = sum(end.table.longest[end.goals[seat]] for seat in audited("fair").trace.winners)
    assert len(Page(audited("one seed")).of_class("link")) == panels > 0


def test_no_id_is_used_twice():
    trace = random_game(chain=4)
    ids = [node.get("id") for node in Page(report_of(trace)).root.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))


@pytest.mark.parametrize("language", i18n.LANGUAGE_NAMES)
def test_the_header_says_who_won_with_what_and_that_it_was_fair(language):
    report = audited("fair")
    goal = report.trace.turns[-1].after.goals[report.trace.winners[0]]
    with i18n.speaking(language):
        header = text(Page(report).root.find(".//header"))
        for words in report.winners[0], element_name(goal), codes.sentence(Verdict.VERIFIED):
            assert words in header
    assert "VERIFIED" not in header


def test_the_report_of_one_laptop_speaks_of_no_others():
    solo, shared = (text(Page(audited(case)).part("fairness")) for case in ("solo", "fair"))
    assert "held every card" in solo and "held every card" not in shared
    assert not re.search("others|each laptop|any player", solo)
    for words in solo, shared:
        assert ".aquarius" in words and "Get the program" in words
        assert "the answer begins:VERIFIED: The game was fair." in words


def test_a_game_with_sealed_cards_says_why_it_has_no_review():
    page = Page(audited("running"))
    assert "with the cards open" in text(page.part("turns"))
    assert page.part("next-slip") is None and page.part("review") is None


def test_the_review_is_told_for_each_player_and_marked_at_its_turns():
    report = report_of(random_game(chain=4))
    coach, page = Coach.of(report), Page(report)
    slips = [slip for seat in range(3) for slip in coach.slips(seat)]
    shown = {
        int(line.get("data-go")): text(slip)
        for line in page.part("log").iter("button")
        for slip in line.iterfind(".//span[@class='slip']")
    }
    assert shown == {it.number: f"{coach.cost(it.loss)} {coach.advice(it)}" for it in slips}
    assert len(page.of_class("flag")) == len(page.of_class("rank")) == len(slips) > 0
    assert all(coach.summary(seat) in text(page.part("review")) for seat in range(3))


def test_the_plot_follows_each_elements_longest_chain():
    trace = random_game()
    page = Page(report_of(trace))
    levels = [float(level.get("y1")) for level in page.of_class("level")]
    assert levels.index(float(page.of_class("wins")[0].get("y1"))) == trace.rules.chain
    states = [trace.start, *(turn.after for turn in trace.turns)]
    for element in "EAFWS":
        line = page.root.find(f".//polyline[@class='strand {element}']")
        ys = [float(point.split(",")[1]) for point in line.get("points").split()]
        read = [levels.index(min(levels, key=lambda level: abs(level - y))) for y in ys]
        assert read == [state.table.longest[element] for state in states]


def test_a_dormant_seat_is_shown_as_skipped():
    trace = random_game()
    last = replace(trace.turns[-1], after=replace(trace.turns[-1].after, dormant=frozenset({1})))
    (seat,) = Page(report_of(replace(trace, turns=(*trace.turns[:-1], last)))).of_class("dormant")
    assert text(seat).startswith(trace.players[1]) and "skipped" in text(seat)


def test_names_add_nothing_but_text():
    report = replace(audited("hostile names"), table="</title><script>window.hit=1</script>")
    page = Page(report)
    assert len(page.root.findall(".//script")) == len(page.root.findall(".//style")) == 1
    assert page.root.find(".//img") is None
    assert text(page.root.find(".//title")) == f"Aquarius: {report.table}"
    shown = {
        text(name).replace("\N{LEFT-TO-RIGHT MARK}", "") for name in page.part("seats").iter("bdi")
    }
    assert shown == set(HOSTILE_NAMES)


def test_the_page_refers_to_nothing_outside_itself():
    page = render_page(audited("fair"))
    targets = re.findall(r"""(?:href="|src="|url\(|@import)([^")]*)""", page)
    assert targets
    assert all(f'id="{target.removeprefix("#")}"' in page for target in set(targets))


def test_the_page_names_its_language():
    with i18n.speaking("cs"):
        assert Page(audited("damaged")).root.find("html").get("lang") == "cs"
