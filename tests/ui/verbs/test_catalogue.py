"""What is derived from the tables of verbs and settings, and the docs that must keep up."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.settings import CLOCK, SETTINGS
from aquarius_lan.ui.text.settings import SETTING_WORDS
from aquarius_lan.ui.verbs.catalogue import BY_NAME, VERBS
from aquarius_lan.ui.verbs.completion import completions
from aquarius_lan.ui.verbs.parser import is_sentence
from aquarius_lan.ui.verbs.verb import GoTo
from tests.ui.control.kit import sit
from tests.ui.kit import lobby_of, request_of

ROOT = Path(__file__).parents[3]


def first_cells(page):
    """What the tables of a page of the docs show as code in their first column."""
    rows = re.findall(r"(?m)^\| (.*?) \| ", (ROOT / "docs" / page).read_text("utf-8"))
    return [code for row in rows for code in re.findall("`([^`]+)`", row)]


def test_the_docs_of_the_commands_have_every_verb_and_every_settings_flag():
    text = (ROOT / "docs" / "commands.md").read_text("utf-8")
    typed = text.partition("## What you can type")[2].partition("\n## ")[0]
    shown = [code + " " for code in first_cells("commands.md")]
    lines = [code for code in shown if f"`{code.strip()}`" in typed]
    assert [v.word for v in VERBS if not any(c.startswith(f"{v.word} ") for c in lines)] == []
    assert [s.flag for s in SETTINGS if not any(c.startswith(f"{s.flag} ") for c in shown)] == []


def test_the_docs_of_json_have_every_verb_and_every_setting():
    text = (ROOT / "docs" / "json.md").read_text("utf-8")
    verbs = text.partition("### Verbs")[2].partition("\n#")[0]
    assert [verb.word for verb in VERBS if f"`{verb.word}`" not in verbs] == []
    assert [one.name for one in SETTINGS if one.name not in first_cells("json.md")] == []


def test_every_verb_has_a_name_of_its_own_and_every_setting_has_words():
    assert len(BY_NAME) == len(VERBS)
    assert set(SETTING_WORDS) == set(SETTINGS)


def test_the_pages_scripts_name_only_verbs_that_exist():
    scripts = (ROOT / "aquarius_lan/ui/web/live/static").glob("*.js")
    text = "".join(path.read_text("utf-8") for path in scripts)
    named = set(re.findall(r'\b(?:act|offered)\("([^"]+)"', text))
    assert "nudge" in named and named <= BY_NAME.keys()


@pytest.mark.parametrize(
    ("start", "lines"), [("sta", ["standings"]), ("inv", ["invite"]), ("gi", ["give "])]
)
def test_tab_completes_what_is_on_offer(start, lines):
    assert completions(start, lobby_of()) == lines


def test_go_names_an_open_table_and_is_otherwise_taken_for_chat():
    alone = replace(lobby_of(others=()), elsewhere=("saturday",))
    assert request_of("go sat", alone) == GoTo("saturday")
    assert completions("go ", alone) == ["go saturday"]
    with pytest.raises(Refusal, match="no_other_table") as refused:
        request_of("go on", lobby_of())
    assert is_sentence("go on", refused.value)


@pytest.mark.parametrize(
    ("verb", "arguments", "code"),
    [
        ("fly", (), "unknown_command"),
        ("pause", (1,), "extra_word"),
        ("admit", (), "missing_word"),
        ("skip", ("Tob",), "unknown_player"),
        ("skip", (None,), "unknown_player"),
        ("say", (5,), "unknown_choice"),
        ("strict", ("on",), "unknown_choice"),
        ("clock", (True,), "bad_whole_number"),
        ("clock", (30.5,), "bad_whole_number"),
        ("clock", (10**30,), "bad_whole_number"),
    ],
)
def test_a_buttons_arguments_are_checked_and_never_parsed(verb, arguments, code):
    viewer, session, _hub = sit()
    with pytest.raises(Refusal) as refused:
        viewer.do(verb, *arguments)
    assert (refused.value.code, session.commands) == (code, [])


def test_a_button_sends_its_value_as_it_is():
    assert BY_NAME["clock"].request(lobby_of(), (None,)) == commands.ProposeSetting(CLOCK, None)
