import io
import json
import os
import shutil
from dataclasses import replace

import pytest

from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.record import write
from aquarius_lan.fair.log.statements import MotionKind
from aquarius_lan.storage import catalogue
from aquarius_lan.ui.cli import progress, records
from harness.fair_table import Table
from tests.runtime.kit import UNFINISHED_SAMPLE
from tests.ui.cli.kit import CHEAT, store_finished
from tests.ui.kit import RECORDS, SAMPLE, run

GAME = record.read(SAMPLE.read_bytes()).charter.game_id.hex()


@pytest.fixture
def small():
    """A fair game that is quick to audit."""
    return next((RECORDS / "cheats").glob("VERIFIED-*"))


def test_verify_says_what_was_checked(command):
    code, text, errors = command("verify", SAMPLE)
    assert (code, errors) == (0, "")
    assert text.startswith("VERIFIED: The game was fair.")
    for part in "commitment", "Each shuffle", "Each secret goal", "Each move", GAME, "Žofie":
        assert part in text


def test_verify_names_the_cheat(command):
    code, text, _errors = command("verify", CHEAT, "--json")
    report = json.loads(text)
    assert list(report) == [
        "verdict",
        "game",
        "players",
        "winners",
        "findings",
        "missing",
        "seats",
        "shared",
    ]
    assert (code, report["verdict"], report["findings"][0]["player"]) == (1, "CHEAT", "Tobin")
    assert "Tobin passed, but could have played" in report["findings"][0]["message"]


def test_a_record_is_found_however_it_is_handled(command, small, tmp_path, monkeypatch):
    expected = command("verify", small, "--json")
    game = json.loads(expected[1])["game"]
    renamed = tmp_path / "pátek večer (1).txt"
    shutil.copy(small, renamed)
    renamed.chmod(0o444)
    store_finished(small)
    store_finished(SAMPLE, age=60)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(small.read_bytes())))
    for names in [renamed], ["-"], [game[:8].upper()], [game], [], [renamed, small]:
        assert command("verify", *names, "--json") == expected


def test_expect(command, small):
    game = record.read(small.read_bytes()).charter.game_id.hex()
    assert command("verify", small, "--expect", game[:6].upper())[0] == 0
    code, text, _errors = command("verify", small, "--expect", GAME)
    assert code == 1 and text.startswith("INVALID")


@pytest.mark.parametrize("verb", [["verify"], ["replay"], ["export", "--output", "page.html"]])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "The file is empty"),
        (b"PK\x03\x04" + bytes(100), "not the record of a game"),
        (b"<!DOCTYPE html><title>Aquarius</title>", "exported web page"),
        (record.header(record.VERSION + 1), "newer aquarius-lan"),
        ("huge", "too large"),
        ("folder", "is a folder"),
        ("missing", "There is no file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_record_gets_a_sentence(command, tmp_path, monkeypatch, verb, content, cause):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "thing"
    if content == "folder":
        path.mkdir()
    elif content == "huge":
        path.write_bytes(record.header(1))
        os.truncate(path, 4 * record.MAX_RECORD_BYTES)
    elif content != "missing":
        path.write_bytes(content)
    code, output, errors = command(*verb, path)
    assert (code, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors and "thing" in errors
    assert not (tmp_path / "page.html").exists()


def test_nothing_to_verify(command):
    assert "No game has been played" in command("verify")[2]
    assert "no game id here starts so" in command("verify", "abc123")[2]


def test_damage_is_a_verdict_for_verify_and_an_error_for_the_rest(command, small, tmp_path):
    data = bytearray(small.read_bytes())
    data[2000] ^= 1
    damaged, cut = tmp_path / "damaged", tmp_path / "cut"
    damaged.write_bytes(data)
    cut.write_bytes(small.read_bytes()[: len(data) // 2])
    for path, verdict, replay_code in (damaged, "INVALID", 2), (cut, "INCOMPLETE", 1):
        code, text, _errors = command("verify", path, "--json")
        assert (code, json.loads(text)["verdict"]) == (1, verdict)
        code, text, errors = command("replay", path, "--json")
        assert (code, text) == (replay_code, "") and errors.startswith(verdict)


def test_replay_tells_every_turn(command, small):
    trace = json.loads(command("replay", small, "--json")[1])
    story = command("replay", small)[1]
    assert trace["turns"] and "holds:" in story
    for turn in trace["turns"]:
        assert f"Turn {turn['number']}: {turn['player']} " in story


def test_the_replay_of_a_cheat_warns(command):
    code, text, errors = command("replay", CHEAT, "--json")
    assert code == 0 and json.loads(text)["turns"] and errors.startswith("CHEAT")


def test_export_never_writes_over_a_record(command, small, tmp_path):
    copy, page = tmp_path / "mine.aquarius", tmp_path / "hra č. 1.html"
    shutil.copy(small, copy)
    for _twice in range(2):
        assert command("export", copy, "--output", page)[0] == 0
    assert "exported web page" in command("verify", page)[2]
    for output, cause in (copy, "not a web page"), (tmp_path, "folder"), (page / "x", "Cannot"):
        code, _text, errors = command("export", copy, "--output", output)
        assert code == 2 and cause in errors
    assert copy.read_bytes() == small.read_bytes()


def test_games_counts_wins_and_survives_a_damaged_record(command):
    assert json.loads(command("games", "--json")[1]) == {"games": [], "wins": []}
    store_finished(SAMPLE)
    (catalogue.home() / catalogue.FINISHED / f"{'0' * 16}-abc{record.SUFFIX}").write_bytes(b"x")
    listing = json.loads(command("games", "--json")[1])
    assert [game["state"] for game in listing["games"]] == ["unreadable", "finished"]
    assert listing["wins"][0] == {"player": "Robot", "won": 1, "played": 1}
    text = command("games")[1]
    assert GAME[:16] in text and "Robot: won 1 of 1" in text and "Ada: won 0 of 1" in text


def test_slow_work_shows_progress_at_a_terminal(command, small, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_QUIET_SECONDS", -1)
    assert command("verify", small)[2] == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "Checking the record: 50%\n" in command("verify", small, "--plain")[2]


def test_output_that_is_not_utf8_is_ascii():
    assert b"Zofie" in run("verify", SAMPLE, PYTHONIOENCODING="cp1250").stdout


def test_what_is_no_record_is_never_the_latest_game(command):
    store_finished(CHEAT)
    (catalogue.home() / catalogue.FINISHED / f"{'0' * 16}-abc{record.SUFFIX}").mkdir()
    assert records.latest(finished=False) == str(catalogue.games()[1].path)
    assert "Cannot be read" in command("games")[1]


def test_verify_takes_the_last_own_game_with_all_its_records_and_no_fetched_one(command):
    whole, other = (Table(2, seed=seed).finish().record() for seed in range(2))
    game, folder = whole.charter.game_id, catalogue.home() / catalogue.FINISHED
    folder.mkdir()
    own = folder / f"{catalogue.stem(game, b'abc')}{record.SUFFIX}"
    own.write_bytes(write(replace(whole, seeds=whole.seeds[:1])))
    os.utime(own, (1000, 1000))
    catalogue.handed_over(catalogue.short_id(other.charter.game_id)).write_bytes(write(other))
    code, out, _ = command("verify", "--json")
    assert (code, json.loads(out)["game"], json.loads(out)["missing"]) == (1, game.hex(), ["Tobin"])
    assert "Not yet confirmed by Tobin." in command("games")[1]
    rest = replace(whole, seeds=whole.seeds[1:])
    catalogue.handed_over(catalogue.short_id(game)).write_bytes(write(rest))
    code, out, _ = command("verify", "--json")
    assert (code, json.loads(out)["game"]) == (0, game.hex())


def test_games_gives_no_advice_on_resuming_what_was_set_aside(command):
    folder = catalogue.home() / catalogue.UNFINISHED / f"{UNFINISHED_SAMPLE.name}.damaged"
    shutil.copytree(UNFINISHED_SAMPLE, folder)
    assert command("games")[1].endswith("Too damaged to resume.\n")


def test_replay_says_that_a_game_ended_before_its_first_card(command, tmp_path):
    table = Table(2).until(Step.MIX).resolve(MotionKind.ABANDON)
    (path := tmp_path / "early.aquarius").write_bytes(write(table.record()))
    assert "ended before its first card" in command("replay", path)[2]
