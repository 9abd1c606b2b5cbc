import ast
import gettext
import io
import re
import string
from pathlib import Path

import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import read_mo

from aquarius_lan.engine.cards import Action, Element
from aquarius_lan.ui.i18n import ngettext, pgettext, use_language
from aquarius_lan.ui.text.cards import action_name, element_name
from aquarius_lan.ui.tutorial.lessons import LESSONS
from scripts import translations
from scripts.translations import TRANSLATED, forms

SAMPLE = Path(__file__).parent.parent / "records" / "sample.aquarius"
TYPED = re.compile(
    r"--[a-z-]+|aquarius-lan(?: play)?|\b[A-Z]+_[A-Z]+\b|\bF\d\b|Ctrl-\w|\([EAFWS]\)"
)
each_language = pytest.mark.parametrize("language", TRANSLATED)


@pytest.fixture(scope="module")
def source():
    return translations.extract()


@pytest.fixture(scope="module", params=TRANSLATED)
def catalogue(request):
    return translations.read(request.param)


def pairs(catalogue):
    """Each translated form with its English."""
    found = [(forms(m.id)[-1], text) for m in catalogue if m.id for text in forms(m.string)]
    assert found
    return [(english, text) for english, text in found if text]


def placeholders(text):
    return {field[1:] for field in string.Formatter().parse(text) if field[1] is not None}


def test_every_message_in_the_source_is_translated(source, catalogue):
    merged = translations.merge(source, catalogue, str(catalogue.locale))
    assert len(merged) > 700
    assert [message.id for message in translations.untranslated(merged)] == []


def test_no_message_is_only_inside_an_f_string(source):
    """Before Python 3.12, Babel does not look there."""
    marked = {
        call.args[0].value
        for path in translations.PACKAGE.rglob("*.py")
        for call in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("_", "N_")
        if isinstance(call.args[0], ast.Constant)
    }
    assert len(marked) > 700
    assert marked - {message.id for message in source} == set()


def test_no_message_has_outlived_its_source(source, catalogue):
    assert [m.id for m in catalogue if m.id and source.get(m.id, m.context) is None] == []
    assert not catalogue.obsolete


@each_language
def test_the_committed_mo_is_the_compiled_po(language):
    def messages(data):
        """Without the header, whose spelling depends on the version of Babel."""
        return {(m.context, forms(m.id)[0]): m.string for m in read_mo(io.BytesIO(data)) if m.id}

    committed = translations.po_path(language).with_suffix(".mo").read_bytes()
    compiled = translations.as_mo(translations.read(language))
    assert messages(committed) == messages(compiled), "Run: python -m scripts.translations"


@each_language
def test_the_header_credits_a_model_and_has_no_date_or_address(language):
    header = translations.po_path(language).read_text("utf-8").partition("\n\n")[0]
    assert "model-written" in header
    assert not re.search(r"@|\d{4}|fuzzy", header)


def test_merging_keeps_what_is_known_and_lists_what_is_not():
    source, old = Catalog(), Catalog("cs")
    for text in ("kept", "new", "doubted", ("card", "more cards")):
        source.add(text)
    old.add("kept", "zůstává")
    old.add("gone", "pryč")
    old.add("doubted", "nejisté", flags=["fuzzy"])
    old.add(("card", "cards"), ("karta", "karty", "karet"))
    merged = translations.merge(source, old, "cs")
    left = [message.id for message in translations.untranslated(merged)]
    assert left == ["new", "doubted", ("card", "more cards")]
    assert b"gone" not in translations.as_po(merged)
    compiled = gettext.GNUTranslations(io.BytesIO(translations.as_mo(merged)))
    assert list(map(compiled.gettext, ["kept", "new", "doubted"])) == ["zůstává", "new", "doubted"]


def test_placeholders_match(catalogue):
    wrong = [text for en, text in pairs(catalogue) if placeholders(text) != placeholders(en)]
    assert wrong == []


def test_what_is_typed_survives(catalogue):
    lost = [
        (typed, text)
        for english, text in pairs(catalogue)
        for typed in TYPED.findall(english)
        if typed not in text
    ]
    assert lost == []


def test_what_is_quoted_stays_the_same(catalogue):
    for english, text in pairs(catalogue):
        quoted = re.findall(r'["„«]([^"“»]*)["“»]', text)
        assert sorted(quoted) == sorted(re.findall(r'"([^"]*)"', english)), text


def test_no_text_has_a_percent_sign_for_argparse_to_choke_on(catalogue):
    assert [text for english, text in pairs(catalogue) if "%" in text and "%" not in english] == []


def test_plurals_have_all_three_forms(catalogue):
    counts = {len(list(filter(None, m.string))) for m in catalogue if m.pluralizable}
    assert counts == {catalogue.num_plurals} == {3}


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("cs", ["0 karet", "1 karta", "2 karty", "5 karet", "11 karet", "21 karet", "22 karet"]),
        ("uk", ["0 карт", "1 карта", "2 карти", "5 карт", "11 карт", "21 карта", "22 карти"]),
    ],
)
def test_a_number_takes_its_own_form(language, expected):
    use_language(language)
    counts = (0, 1, 2, 5, 11, 21, 22)
    assert [
        ngettext("{count} card", "{count} cards", n).format(count=n) for n in counts
    ] == expected


def test_marks_fit_their_places(catalogue):
    assert len(catalogue.get("rot", "cell mark").string) <= 3
    for state in ("lost?", "away", "out", "bot", "auto", "you", "ok", "ready"):
        assert len(catalogue.get(state, "player").string) <= 6


@each_language
def test_actions_fit_a_small_card_and_differ_in_their_initials(language):
    use_language(language)
    names = [action_name(action).split() for action in Action]
    assert [word for name in names for word in name if len(word) > 7] == []
    assert len({tuple(word[0] for word in name) for name in names}) == len(Action)


def test_an_action_has_one_name_everywhere(catalogue):
    names = {m.id: m.string for m in catalogue if m.context == "action"}
    titles = [lesson.title for lesson in LESSONS if lesson.title in names]
    assert len(titles) == len(Action)
    assert [catalogue[title].string for title in titles] == [names[title] for title in titles]


@pytest.mark.parametrize(
    ("language", "heading"), [("cs", "Sady pravidel"), ("uk", "Набори правил")]
)
def test_the_rules_speak_the_language(command, language, heading):
    code, out, _err = command("rules", "--lang", language)
    text = " ".join(out.split())
    assert code == 0
    assert heading in text
    assert all(f"{element_name(element)} ({element})" in text for element in Element)
    assert not re.search(r"\b(the|card|goal)\b", text)


@pytest.mark.parametrize("words", [[], ["play"], ["verify"], ["simulate"]])
@pytest.mark.parametrize(("language", "usage"), [("cs", "Použití:"), ("uk", "Використання:")])
def test_the_help_speaks_the_language(command, monkeypatch, language, usage, words):
    monkeypatch.setenv("COLUMNS", "80")
    code, out, _err = command(*words, "--help", "--lang", language)
    assert code == 0
    assert usage in out
    assert not re.search(r"\b(the|default|show)\b", out)
    assert [line for line in out.splitlines() if len(line) > 80] == []


@pytest.mark.parametrize(
    ("locale", "refusal"),
    [
        ("cs_CZ.UTF-8", "Příkaz „rulez“ neexistuje. Nemá to být „rules“?"),
        ("uk_UA.UTF-8", "Команди «rulez» немає. Можливо, «rules»?"),
    ],
)
def test_a_refusal_speaks_the_language_of_the_environment(command, monkeypatch, locale, refusal):
    monkeypatch.setenv("LANGUAGE", locale)
    code, _out, err = command("rulez")
    assert (code, err.strip()) == (2, refusal)


@pytest.mark.parametrize(("language", "fair"), [("cs", "byla férová"), ("uk", "була чесною")])
def test_the_exported_page_speaks_the_language(command, tmp_path, language, fair):
    path = tmp_path / "game.html"
    assert command("export", SAMPLE, "--output", path, "--lang", language)[0] == 0
    page = path.read_text("utf-8")
    assert f'lang="{language}"' in page
    assert "VERIFIED" in page
    assert fair in page
    assert pgettext("player", "winner") in page


@pytest.mark.parametrize(("language", "heading"), [("cs", "Pouziti:"), ("uk", "Vikoristannya:")])
def test_ascii_spells_the_language_out(talk, language, heading):
    program = talk("rules", "--help", "--ascii", "--lang", language)
    assert program.line(heading).isascii()
    assert program.exit_code() == 0
