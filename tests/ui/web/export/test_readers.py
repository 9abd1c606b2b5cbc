"""What the exported pages tell, and in whose words."""

import re
from html import unescape

import pytest

from aquarius_lan.engine.rules import RULE_SETS
from aquarius_lan.fair.audit.auditor import audit, audit_files
from aquarius_lan.league.night import Night
from aquarius_lan.league.standings import standings_of
from aquarius_lan.ui import i18n
from aquarius_lan.ui.text import manual, standings, verdict
from aquarius_lan.ui.text.course import Course, Voice, offences
from aquarius_lan.ui.web.export.page import render_page
from aquarius_lan.ui.web.export.standings_page import render_standings
from harness import pseudo
from harness.fair_table import Table
from harness.results import season
from harness.toy_crypto import toy_crypto
from tests.cheats.keep import RECORDS
from tests.ui.web.export.games import audited

ONE_OF_EACH_TIME = ["another-seed", "key-not-from-seed", "two-votes", "rogue-key"]


def words(page):
    """Without commands, which are the same in every language, and the board's rulers."""
    unread = r'(?s)<(style|script|code)>.*?</\1>|<span class="ruler">\w+|<[^>]*>'
    return unescape(re.sub(unread, " ", page))


@pytest.mark.parametrize("cheat", ONE_OF_EACH_TIME)
def test_a_cheats_page_says_when_it_happened_and_opens_there(cheat):
    report = audit_files([(RECORDS / f"cheats-3/CHEAT-Tobin-{cheat}.aquarius").read_bytes()])
    page, course = render_page(report), Course.of(report)
    assert verdict.finding(offences(report)[0], report) in words(page.partition("</header>")[0])
    opens = re.findall(r'id="slider"[^>]*value="(\d+)"', page)
    assert opens == ([str(course.cheat)] if course else [])


def test_a_resignation_is_told_after_the_last_move_before_it():
    with toy_crypto():
        table = Table(3).until(lambda it: it.match.game and len(it.match.game.history) == 2)
        seat = table.match.holders[0]
        table.commit(table.players[seat.peer].resign(table.match, seat.seat))
        course = Course.of(audit([table.finish().record()]))
    told = f"{seat.player} has resigned."
    assert [step.number for step in course.steps if (Voice.NOTE, told) in step.lines] == [2]


def test_no_word_bypasses_the_catalogues(monkeypatch):
    monkeypatch.setattr(i18n, "_catalogue", pseudo.catalogue)
    table = standings_of(list(season(12)))
    with i18n.speaking("uk"):
        for report in map(audited, ["solo", "false pass", "one seed"]):
            assert pseudo.untranslated(words(render_page(report))) <= {"friday", *report.players}
        page = render_standings("", table, Night(), current=True)
        names = pseudo.untranslated(" ".join(one.name for one in table.players))
        assert pseudo.untranslated(words(page)) == names
        assert 'id="ratings"' in page and "(" in standings.label(table.bots[0], table)
        for rules in RULE_SETS.values():
            sections = manual.rules(rules, typed=False)
            assert not pseudo.untranslated(" ".join(t for _, texts in sections for t in texts))
