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

WHEN = re.compile(r"(?:Turn (\d+)|(Before the first turn)|After the game): ")
ONE_OF_EACH_TIME = {"another-seed", "key-not-from-seed", "two-votes", "rogue-key"}


def words(page):
    """Without commands, which are the same in every language, and the board's rulers."""
    unread = r'(?s)<(style|script|code)>.*?</\1>|<span class="ruler">\w+|<[^>]*>'
    return unescape(re.sub(unread, " ", page))


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(
            path,
            id=f"{path.parent.name}-{path.stem}",
            marks=[pytest.mark.extended] * (path.stem.split("-", 2)[2] not in ONE_OF_EACH_TIME),
        )
        for path in sorted(RECORDS.glob("cheats*/CHEAT-*"))
    ],
)
def test_a_cheats_page_says_when_it_happened_and_opens_there(path):
    report = audit_files([path.read_bytes()])
    page, first = render_page(report), verdict.finding(offences(report)[0], report)
    turn, before = WHEN.match(first).groups()
    assert first in words(page.partition("</header>")[0])
    if course := Course.of(report):
        step = int(turn) if turn else 0 if before else course.final
        assert re.search(r'id="slider"[^>]*value="(\d+)"', page)[1] == str(step)
        assert Voice.OFFENCE in [line.voice for line in course.steps[step].lines]
    else:
        assert before


def test_a_resignation_is_told_after_the_last_move_before_it():
    with toy_crypto():
        table = Table(3).until(lambda it: it.match.game and len(it.match.game.history) == 2)
        seat = table.match.holders[0]
        table.commit(table.peers[seat.peer].resign(table.match, seat.seat))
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
