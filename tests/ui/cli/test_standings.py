import json
import os
import re
import secrets
import shutil

import pytest

from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.match import Step
from aquarius_lan.league.night import Night
from aquarius_lan.league.results import Alias
from aquarius_lan.league.standings import standings_of
from aquarius_lan.storage import cache, catalogue, history
from aquarius_lan.ui.web.export.standings_page import render_standings
from harness.fair_table import Table
from harness.results import entrant, key_of, result
from tests.ui.cli.kit import CHEAT, store_finished
from tests.ui.kit import SAMPLE


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Two games, and the first one's winner."""
    folder = tmp_path_factory.mktemp("night")
    tables = [Table(2, seed=n, serial=n, number=n, first_to=1).finish() for n in range(2)]
    for number, table in enumerate(tables):
        (folder / str(number)).write_bytes(record.write(table.record()))
    return sorted(folder.iterdir()), tables[0].match.end.winners[0]


def test_with_no_games_both_are_empty(command, tmp_path):
    assert command("standings", "--json") == (0, '{"games": 0, "players": []}\n', "")
    assert "No game has been played" in command("standings")[1]
    assert command("standings", "--output", tmp_path / "page.html")[0] == 0


def test_the_same_records_give_the_same_bytes_and_are_audited_once(command, night, monkeypatch):
    for age, path in enumerate(night[0]):
        store_finished(path, age)
    first = command("standings", "--json")
    shutil.rmtree(catalogue.home() / cache.FOLDER)
    for age, path in enumerate(night[0]):
        store_finished(path, -age)
    shutil.copy(night[0][0], catalogue.home() / catalogue.FINISHED / "again.aquarius")
    assert command("standings", "FRIDAY", "--json") == first
    table = json.loads(first[1])
    assert table["games"] == 2 and [one["played"] for one in table["players"]] == [2, 2]
    fields = ["player", "id", "bot", "rating", "won", "played", "place"]
    assert list(table["players"][0]) == fields
    monkeypatch.setattr(history, "judge", None)
    text = command("standings")[1]
    assert "The latest night" in text and f"{night[1]} wins the night!" in text
    assert "Head to head" in text and "has games of: friday" in command("standings", "monday")[1]


def test_a_convicted_cheat_wins_nothing(command):
    cheat = CHEAT.with_name("CHEAT-Tobin-shuffle-not-from-seed.aquarius")
    assert record.summarise(record.read(cheat.read_bytes())).winners
    store_finished(cheat)
    listing = json.loads(command("games", "--json")[1])
    assert [(one["player"], one["won"]) for one in listing["wins"]] == [("Tobin", 0)]
    assert (listing["games"][0]["winners"], listing["games"][0]["verdict"]) == ([], "CHEAT")
    [row] = json.loads(command("standings", "--json")[1])["players"]
    assert (row["player"], row["won"], row["played"]) == ("Tobin", 0, 1) and row["rating"] < 1000
    assert all("Caught cheating: Tobin." in command(it)[1] for it in ("standings", "games"))


def store(*results):
    """As if these games had been audited. The first is the oldest."""
    audited = history.results_cache()
    (catalogue.home() / catalogue.FINISHED).mkdir(exist_ok=True)
    for when, one in enumerate(results, 10**9):
        name = catalogue.stem(one.game, b"abc") + record.SUFFIX
        catalogue.finished(name).path.touch()
        os.utime(catalogue.finished(name).path, (when, when))
        audited.put(catalogue.finished(name), one)
    audited.save()


def test_namesakes_in_two_groups_share_neither_a_row_nor_a_conviction(command):
    twin = entrant("Tobin", key="another")
    cheated = {"group": b"other", "verdict": Verdict.CHEAT, "convicts": (twin,)}
    store(result(0, ["Ada", "Tobin"], ["Tobin"]), result(1, ["Cy", twin], ["Cy"], (), **cheated))
    latest, other = (command("standings", "friday", *it)[1] for it in ((), ("--group", 2)))
    assert "Caught cheating: Tobin (first game with Cy)." in latest
    assert "--group 2  Ada and Tobin" in latest and "Caught" not in other
    assert command("standings", "friday", "--group", 3)[0] == 2
    assert [one["played"] for one in json.loads(command("games", "--json")[1])["wins"]] == [1] * 4
    assert "Tobin (first game with Ada): won 1 of 1" in command("games")[1]


def test_two_keys_of_one_person_are_one_row_of_games(command):
    same = (Alias(key_of("new"), key_of("Bo"), key_of("Bo")),)
    store(
        result(0, ["Ada", "Bo"], ["Bo"]),
        result(1, ["Ada", entrant("Bo", "new")], ["Bo"], same=same),
    )
    assert "Bo: won 2 of 2" in command("games")[1]


def test_games_of_version_1_stand_beside_the_groups_in_rows_of_their_own(command):
    store_finished(SAMPLE)
    table = record.read(SAMPLE.read_bytes()).charter.body.table
    store(result(0, ["Ada", "Bo"], ["Bo"], table=table))
    assert "Ada (by name)" in command("standings", table)[1]


def test_a_game_that_was_left_unfinished_is_counted_against_its_players(command):
    table = Table(2).until(Step.MOVE)
    path = catalogue.home() / catalogue.UNFINISHED / "0123-abc" / catalogue.RECORD
    path.parent.mkdir(parents=True)
    path.write_bytes(record.write(table.record()))
    assert "unfinished" not in command("standings")[1]
    os.utime(path, (10**9,) * 2)
    assert "Games left unfinished: Ada 1, Tobin 1." in command("standings")[1]


def test_the_page_plots_each_player_and_names_stay_text():
    names = ["<script>x</script>", 'Bo"><b>', "Robot"]
    table = standings_of([result(serial, names, names[:1]) for serial in range(400)])
    page = render_standings("<i>", table, Night({names[0]: 1}, 1, (names[0],)), True)
    assert "<script" not in page and "<b>" not in page and "&lt;script&gt;x" in page
    lines = re.findall(r'<polyline [^>]*points="([^"]*)"', page)
    assert len(lines) == 3 and all(line.split()[-1].startswith("100.00,") for line in lines)


def test_the_lobby_shows_the_top_and_the_whole_can_be_typed(talk):
    name = secrets.token_hex(4)
    flags = "--table", name, "--name", "Wren", "--plain"
    quick = "--solo", "--rules", "kids", "--chain", 3, "--auto", "easy", "--pace", 0
    first = talk("play", *flags, *quick, "--first-to", 1)
    crown = first.line("the night!", "the night together!")
    first.close()
    again = talk("play", *flags)
    assert "Wren" in again.line("Best ratings:")
    again.type("standings")
    assert crown.strip() == again.line("the night!", "the night together!").strip()
    again.line("All time: 1 game.")
