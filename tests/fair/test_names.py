import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aquarius_lan.fair.names import MAX_NAME_BYTES, clean_name, name_key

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
