"""The real program, from its flags and typed lines to the charter."""

import secrets

from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.options import Options
from aquarius_lan.storage import catalogue, disk
from aquarius_lan.ui.cli.people import StoredPeople
from tests.storage.kit import disk_full


def test_terms_and_lasting_keys_reach_the_charter_through_new_names(talk):
    def start(*flags, typed):
        program = talk("play", "--table", secrets.token_hex(4), "--json", *flags)
        lobby = program.event("lobby")
        for line in *typed, "ready":
            program.type(line)
        start = program.event("start")
        program.type("quit")
        assert program.exit_code() == 0
        charters = (catalogue.read_charter(game.path) for game in catalogue.games())
        body = next(it.body for it in charters if it.game_id.hex() == start["game"])
        keys = {
            seat.name: it.key for seat, it in zip(body.seats, body.agreement.holders, strict=True)
        }
        return lobby, start, body.agreement, keys

    flags = "--name", "Ada", "--clock", 30, "--strict", "--first-to", 3
    typed = "also Bo", "name Adele", "also Cy", "sit out cy", "clock 45"
    lobby, begun, terms, keys = start(*flags, typed=typed)
    assert (lobby["clock"], lobby["strict"], lobby["waiting"]) == (30, True, [])
    assert (begun["clock"], begun["strict"], terms.first_to) == (45, True, 3)
    _, begun, _, again = start("--also", "Bo", typed=())
    assert (begun["clock"], begun["strict"]) == (None, False)
    assert again == keys and list(keys) == ["Adele", "Bo"]


def test_a_new_name_is_said_to_be_a_new_person_and_a_former_name_is_not(talk):
    def visit(name, *typed):
        program = talk("play", "--table", secrets.token_hex(4), "--json", "--name", name)
        notice = None if typed else program.event("notice")
        lobby = program.event("lobby")
        for line in *typed, "quit":
            program.type(line)
        assert program.exit_code() == 0
        return notice, lobby["players"][0]

    visit("Ines", "name Ada")
    notice, name = visit("Ines")
    assert (notice["code"], name) == ("known_as", "Ada")
    notice, name = visit("Bob")
    assert (notice["code"], name) == ("new_person", "Bob") and "Ada" in notice["message"]


def ada():
    return StoredPeople(Options("friday", (Seat("Ada"),), "Ada"))


def test_a_key_that_cannot_be_saved_is_told_at_the_table_and_at_the_end(monkeypatch, capsys):
    monkeypatch.setattr(disk, "write_all", disk_full)
    people, heard = ada(), []
    assert people.keys
    people.tell_at(heard.append)
    people.sit_down("1", "Bo")
    people.rename("0", "Adele")
    assert [notice.details["player"] for notice in heard] == ["Ada", "Bo"]
    assert not capsys.readouterr().err  # It would spoil the full screen.
    people.close()
    name, *keys = capsys.readouterr().err.splitlines()
    assert "Your name" in name and "No space left" in name
    for who, line in zip(("Adele", "Bo"), keys, strict=True):
        assert who in line and "No space left" in line and str(catalogue.home()) in line


def test_a_key_that_is_saved_in_the_end_needs_no_warning(monkeypatch, capsys):
    people = ada()
    with monkeypatch.context() as patch:
        patch.setattr(disk, "write_all", disk_full)
        keys = people.keys
    people.close()
    again = ada()
    assert again.keys == keys
    again.close()
    assert not capsys.readouterr().err
