import ast
import importlib
import re
import string
from dataclasses import astuple
from enum import StrEnum
from pathlib import Path

import pytest

import aquarius_lan
from aquarius_lan.engine.details import Details
from aquarius_lan.engine.moves import Place
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.audit.findings import Finding, Report
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.net.api.status import Availability, Waiting, WaitReason
from aquarius_lan.ui.text import codes, events, refusals, verdict
from aquarius_lan.ui.text.phrases import clean
from tests.ui.kit import RECORDS

MODULES = ["engine.refusal", "bots.advice", "fair.codes", "net.api.codes", "net.api.system_codes"]
KINDS = [
    kind
    for name in MODULES
    for kind in vars(importlib.import_module(f"aquarius_lan.{name}")).values()
    if isinstance(kind, type) and issubclass(kind, StrEnum) and kind.__module__.endswith(name)
]
TYPED = set(Details.__annotations__)
CARRIERS = {"Refusal", "Invalid", "tell", "_tell_once", "because", "convict"}
NEVER_IN_JSON = {
    *("no_legal_play", "nothing_to_turn", "same_when_turned", "fits_one_way", "no_marked_turn"),
    *("pass_the_laptop", "cards_covered", "quit_stops_game"),
    *("leave_shuts_out", "leave_stops_guests", "who_leaves", "who_resigns"),
    *("operator_only", "not_your_seat", "name_taken"),
    *("laptop_trouble", "not_takeable", "not_your_game", "game_is_on", "too_many_breaks"),
    *("not_in_tutorial", "lesson_has_no_hint", "not_the_lesson"),
}


def fields_of(wording, given):
    details = dict.fromkeys(given, ("one", "two"))
    chosen = wording(details) if callable(wording) else wording
    pattern = chosen if isinstance(chosen, str) else " ".join(astuple(chosen))
    return {name for _, name, _, _ in string.Formatter().parse(pattern) if name}


def uses_of_codes():
    """Each place where the source hands over a code with its details written out."""
    kinds = {kind.__name__: kind for kind in KINDS}
    for path in Path(aquarius_lan.__file__).parent.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if not isinstance(call, ast.Call) or not call.args:
                continue
            kind, _, name = ast.unparse(call.args[0]).partition(".")
            given = {keyword.arg for keyword in call.keywords}
            carrier = ast.unparse(call.func).rpartition(".")[2]
            if carrier in CARRIERS and kind in kinds and name.isidentifier() and None not in given:
                yield f"{path.name}:{call.lineno}", kinds[kind][name], given


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_every_code_has_words_that_use_only_typed_details(kind):
    assert set(codes.WORDINGS[kind]) == set(kind)
    for code, wording in codes.WORDINGS[kind].items():
        for given in (TYPED, ()):
            assert fields_of(wording, given) <= {*TYPED, "program"}, code


def test_every_use_of_a_code_brings_the_details_that_its_words_need():
    uses = list(uses_of_codes())
    assert len(uses) > 150
    for place, code, given in uses:
        if code is Offence.BAD_DEAL and given == {"dealer"}:
            continue  # The victim's peer makes a notice of this, with other words.
        # A finding gets its player from the entry that it is about.
        given |= {"player"} if isinstance(code, Offence) else set()
        wording = codes.WORDINGS[type(code)][code]
        assert fields_of(wording, given) <= given, place


def test_the_manual_lists_just_the_error_codes_that_exist():
    own = set(refusals.ScreenError)
    others = {code.replace("-", "_") for kind in KINDS for code in kind}
    manual = (Path(__file__).parents[3] / "docs/json.md").read_text("utf-8")
    rows = re.findall(r"^\|.*", manual.partition("### Error codes")[2].partition("\n#")[0], re.M)
    listed = set(re.findall(r"`(\w+)`", "".join(rows[1:])))
    assert listed <= own | others
    assert own - listed == NEVER_IN_JSON


@pytest.mark.parametrize("what", WaitReason)
def test_every_wait_has_words(what):
    assert "{" not in str(events.waiting(Waiting(what)))
    named = str(events.waiting(Waiting(what, ("Ann", "Bo"), skip_in=12)))
    assert "Ann and Bo" in named or what in (WaitReason.AUDIT, WaitReason.NOTHING)
    assert "12 s" in named


def test_every_presence_has_its_own_word():
    assert len(set(map(events.presence, Availability))) == len(Availability)


def test_a_finding_in_a_players_words():
    found = Finding(Offence.FALSE_PASS, "Tobin", 31, 14, {"move": Place("F", (1, -1))})
    report = Report(Verdict.CHEAT, (found,))
    sentence = "Turn 14: Tobin passed, but could have played Fire at p49."
    assert verdict.to_json(report)["findings"] == [
        {"player": "Tobin", "entry": 31, "message": sentence, "accuses": True}
    ]
    assert verdict.explanation(report) == [
        "CHEAT: Someone cheated.",
        f"  {sentence} (Entry 31 of the log.)",
    ]


@pytest.mark.parametrize(
    ("offence", "words"),
    [
        ("declined-win", r"Turn \d+: Tobin had won with [A-Z]\w+, but denied it"),
        ("illegal-move", r'Tobin made a move that the rules refuse: "No card lies next to \w+\.'),
        ("leaked-share", r"Tobin helped \w+ to look at a hidden card"),
    ],
)
def test_the_details_of_real_findings_are_worded(offence, words):
    report = audit_files([(RECORDS / f"cheats/CHEAT-Tobin-{offence}.aquarius").read_bytes()])
    assert re.search(words, verdict.findings(report)[0])


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\x1b[2Jb\x07\x9b\x00", "ab"),
        ("\x1b]0;title\x07", "]0;title"),
        ("one\r\ntwo\u2028three", "one two three"),
        ("\u202eevil\u2066\ufeff\ud800", "evil"),
        ("👩\u200d👩\u200d👧 Žofie", "👩\u200d👩\u200d👧 Žofie"),
    ],
    ids=ascii,
)
def test_nothing_that_steers_a_terminal_is_left(text, shown):
    assert clean(text) == shown
