import json
import shutil
from pathlib import Path

import pytest

from aquarius_lan.storage import catalogue, disk
from aquarius_lan.ui.cli import own_name
from tests.storage.kit import disk_full

SAMPLE = Path(__file__).parents[2] / "settings/version-1.json"


@pytest.fixture
def file(monkeypatch):
    monkeypatch.setenv("LOGNAME", "login")
    return catalogue.home() / "settings.json"


def test_the_sample_is_read_and_is_what_we_write(file):
    shutil.copy(SAMPLE, file)
    assert own_name.default_name() == "Žofie"
    file.unlink()
    own_name.remember_name("Žofie")
    assert json.loads(file.read_bytes()) == json.loads(SAMPLE.read_bytes())


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[1]", b'{"name": 3}', b"[" * 10**5])
def test_a_damaged_file_gives_the_login_name_and_is_replaced(file, content):
    file.write_bytes(content)
    assert own_name.default_name() == "login"
    own_name.remember_name("Ann")
    assert own_name.default_name() == "Ann"


def test_unknown_settings_are_kept(file):
    file.write_text('{"version": 1, "name": "Ann", "theme": "dark"}')
    own_name.remember_name("Bo")
    assert json.loads(file.read_text()) == {"version": 1, "name": "Bo", "theme": "dark"}


@pytest.mark.parametrize(("name", "default"), [('"Ann"', "Ann"), ('["Ann"]', "login")])
def test_a_newer_versions_file_is_left_alone(file, capsys, name, default):
    file.write_text(text := f'{{"version": 2, "name": {name}}}')
    own_name.remember_name("Bo")
    assert own_name.default_name() == default
    assert file.read_text() == text and not capsys.readouterr().err


def test_a_home_that_cannot_be_written_stops_nobody(file, monkeypatch):
    file.write_text("")
    monkeypatch.setenv("AQUARIUS_HOME", str(file / "below-a-file"))
    own_name.remember_name("Ann")
    assert own_name.default_name() == "login"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_saved_on_windows_is_read(file, capsys, encoding):
    file.write_bytes('{\r\n  "name": "Žofie"\r\n}\r\n'.encode(encoding))
    assert own_name.default_name() == "Žofie" and not capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"name": "Ann",}', "a mistake in line 2"),
        (b'{"name": "\x8eofie"}', "does not hold settings"),
        (b'{"version": "two"}', "does not hold settings"),
        (None, "Not a file"),
    ],
)
def test_damage_is_set_aside_and_told_once(file, capsys, content, cause):
    file.write_bytes(content) if content else file.mkdir()
    own_name.remember_name(own_name.default_name())
    aside = file.with_name("settings.json.damaged")
    [sentence] = capsys.readouterr().err.splitlines()
    assert cause in sentence and str(aside) in sentence
    assert aside.read_bytes() == content if content else aside.is_dir()
    assert json.loads(file.read_bytes())["name"] == "login"


def test_a_name_that_cannot_be_saved_is_told(file, monkeypatch, capsys):
    monkeypatch.setattr(disk, "write_all", disk_full)
    own_name.remember_name("Ann")
    [sentence] = capsys.readouterr().err.splitlines()
    assert "No space left" in sentence and "--name" in sentence
