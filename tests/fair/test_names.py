import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.versions import V1, V3
from aquarius_lan.fair.names import MAX_NAME_BYTES, clean_name, is_too_long, likeness, name_key
from aquarius_lan.league.results import judge
from harness.fair_table import Table
from harness.toy_crypto import toy_crypto

FAMILY = "👩\u200d👩\u200d👧"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("  Ada \t Lee\r\n", "Ada Lee"),
        ("Z\u030cofie", "Žofie"),
        ("\x1b[31mAda\x07\x9b", "[31mAda"),
        ("\ufeffAda\u202eadA\u2066", "AdaadA"),
        ("Ada\udc80", "Ada"),
        ("\u200d\ufe0f\u3164", ""),
        ("ж" * 100, "ж" * (MAX_NAME_BYTES // 2)),
        *((same, same) for same in [FAMILY, SCOTLAND, "❤\ufe0f", "Оксана", "می\u200cنا"]),
    ],
)
def test_cleaning(text, name):
    assert clean_name(text) == name


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" \u200d\u200b\u0301\u0323\x1be가"), max_size=80))
def test_a_clean_name_stays_as_it_is(text):
    name = clean_name(text)
    assert clean_name(name) == name
    assert len(name.encode()) <= MAX_NAME_BYTES


@pytest.mark.parametrize(
    ("one", "other"),
    [("ADA", "ada"), ("Straße", "STRASSE"), ("Žofie", "z\u030cofie"), ("A\u200dda", "Ａda")],
)
def test_names_that_look_alike_are_one(one, other):
    assert name_key(one) == name_key(other)


def test_accents_tell_names_apart():
    assert name_key("Zofie") != name_key("Žofie")


def test_apostrophes_tell_no_two_people_apart():
    names = [f"Мар{mark}яна" for mark in "'’ʼ‘`´"]
    assert len(set(map(name_key, names))) == 1
    assert len(set(map(likeness, names))) == len(names)


@pytest.mark.parametrize("version", [V1, V3])
def test_a_record_whose_names_differ_only_in_an_apostrophe_keeps_its_verdict(version):
    with toy_crypto():
        record = Table([["O'Neil"], ["O’Neil"]], version=version).finish().record()
        assert audit([record]).verdict is Verdict.VERIFIED
        assert len({one.id for one in judge(record).entrants}) == 2


def test_only_what_would_be_cut_is_too_long():
    assert not is_too_long("  " + "ж" * 48 + "\u200b")
    assert is_too_long("ж" * 48 + "a")
