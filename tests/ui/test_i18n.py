import pytest

from aquarius_lan.ui import i18n


@pytest.mark.parametrize(
    ("environment", "language"),
    [
        ({"LANG": "cs_CZ.UTF-8"}, "cs"),
        ({"LANG": "cs_CZ", "LC_MESSAGES": "uk_UA"}, "uk"),
        ({"LC_ALL": "en_GB", "LC_MESSAGES": "uk_UA"}, "en"),
        ({"LANGUAGE": "uk", "LC_ALL": "cs_CZ"}, "uk"),
        ({"LANGUAGE": "de:cs:en"}, "cs"),
        ({"LANGUAGE": "", "LC_ALL": "", "LANG": "UK_ua@x"}, "uk"),
        ({"LC_ALL": "C", "LANG": "cs_CZ"}, "en"),
        ({"LANG": "de_DE"}, "en"),
    ],
)
def test_the_variables_choose_in_their_order(environment, language):
    assert i18n.preferred_language(environment) == language


def test_the_system_is_asked_last(monkeypatch):
    monkeypatch.setattr(i18n, "_system_languages", lambda: ["de-DE", "cs-CZ"])
    assert i18n.preferred_language({}) == "cs"
    assert i18n.preferred_language({"LANG": "uk_UA"}) == "uk"


def test_macos_keeps_its_languages_in_a_preferences_file(monkeypatch, tmp_path):
    import plistlib

    path = tmp_path / "Library/Preferences/.GlobalPreferences.plist"
    path.parent.mkdir(parents=True)
    path.write_bytes(plistlib.dumps({"AppleLanguages": ["uk-UA"]}, fmt=plistlib.FMT_BINARY))
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr("sys.platform", "darwin")
    assert i18n.preferred_language({}) == "uk"
    path.write_bytes(b"damaged")
    assert i18n.preferred_language({}) == "en"


@pytest.mark.parametrize("flag", [["--lang", "uk"], ["--lang=UK"]])
def test_the_flag_beats_the_variables(command, monkeypatch, flag):
    monkeypatch.setenv("LANGUAGE", "cs")
    assert command(*flag, "rules")[0] == 0
    assert i18n.language() == "uk"
