"""What can be known of the page without a browser."""

import re
from importlib.resources import files
from string import Formatter

import pytest

from aquarius_lan.engine.cards import ACTIONS, ELEMENTS
from aquarius_lan.ui import i18n
from aquarius_lan.ui.web.live.assets import lean
from aquarius_lan.ui.web.live.texts import texts

STATIC = files("aquarius_lan.ui.web.live") / "static"
SCRIPTS = {
    path.name: path.read_text(encoding="utf-8")
    for path in STATIC.iterdir()
    if path.name.endswith(".js")
}


def test_the_scripts_use_exactly_the_texts_that_there_are():
    used = set(re.findall(r'\bt\(\s*"(\w+)"', "".join(SCRIPTS.values())))
    assert used == texts().keys() - ACTIONS - set(ELEMENTS)


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_the_scripts_fill_every_gap_in_a_text(language):
    with i18n.speaking(language):
        worded = texts()
    for key, given in re.findall(r'\bt\(\s*"(\w+)"(?=(,[^}]*|\)))', "".join(SCRIPTS.values())):
        for _, gap, _, _ in Formatter().parse(worded[key]):
            assert gap is None or re.search(rf"\b{gap}\b", given), (key, gap)


def test_no_string_spans_lines_so_a_lean_script_means_the_same():
    source = '/**\n * a\n */\n  // b\n  /** c */ go(/** @type {F} */ ("//d")); /** e */\n'
    assert lean(source) == '/** c */ go(("//d")); /** e */\n'
    for name, script in SCRIPTS.items():
        for line in lean(script).splitlines():
            assert line.count("`") % 2 == 0 and not line.endswith("\\"), (name, line)


def needed_by(name):
    imported = re.findall(r'(?:from|import) "\./([\w.]+)"', SCRIPTS[name])
    return {name}.union(*map(needed_by, imported))


def test_the_modules_of_the_lobby_and_of_a_game_are_each_asked_for_at_once():
    parts = (STATIC / "index.html").read_text(encoding="utf-8").split("<template")
    first, later = (set(re.findall(r'"(\w+\.js)"', part)) for part in parts)
    assert first == needed_by("main.js")
    assert later == needed_by("play.js") - first
    on_request = needed_by("view.js") | needed_by("television.js") | needed_by("review.js")
    assert first | later | on_request == SCRIPTS.keys() - {"wire.js"}
    assert "review.js" not in first | later


def test_no_animation_replaces_another_of_its_name():
    sheets = (path for path in STATIC.iterdir() if path.name.endswith(".css"))
    names = re.findall(r"@keyframes (\S+)", "".join(p.read_text(encoding="utf-8") for p in sheets))
    assert sorted(names) == sorted(set(names))
