import shutil
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from aquarius_lan.net.api.reception import KnownGuest, Link, Reception
from aquarius_lan.storage import guests
from aquarius_lan.storage.guests import GuestBook
from aquarius_lan.versioned import Newer

HERE = Path(__file__).parent


def guest(number, **fields):
    return KnownGuest(number.to_bytes(32), **{"token": f"token {number}"} | fields)


def save(*known):
    guests.save(Reception(guests=known), pytest.fail)
    return guests.load().guests


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_opens_whole_and_outlasts_another_program_s_save(version):
    shutil.copy(HERE / f"guests-version-{version}.json", guests.path())
    known, new = save(guest(1))
    assert (known.key, known.name, known.played, new) == (bytes(range(32)), "Žofie", True, guest(1))
    book = guests.read(pytest.fail)
    assert (book.version, book.guests_port, book.own_port) == (2, 27450, None)
    unfinished = book.old_invitation("Friday", ["Olga"])
    link = Link(27450, "gmdq93mzaac8cvp9")
    assert book.reception_of(unfinished, fresh=False) == Reception(link, open=True, guests=(known,))
    assert book.reception_of(unfinished, fresh=True) == Reception(link)
    assert book.old_invitation("friday", ["Wren"]) is None
    assert book.old_invitation("saturday", ["Olga"]) is None
    guests.save(Reception(), pytest.fail, used=unfinished)
    assert guests.load() == replace(book, invitations=())
    assert sys.platform == "win32" or guests.path().stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("data", [b"", b"[]", b"\xff", b"[" * 9999, b'{"version": 1, "guests": 3}'])
def test_a_damaged_file_is_set_aside(data):
    guests.path().write_bytes(data)
    aside = []
    assert guests.read(aside.append) == GuestBook()
    assert aside[0].read_bytes() == data


def test_a_newer_file_is_left_alone():
    guests.path().write_text(newer := '{"version": 3, "guests": {}}')
    with pytest.raises(Newer):
        save()
    assert guests.path().read_text() == newer


def test_strangers_who_never_played_push_out_nobody_with_a_rating():
    save(guest(0, played=True))
    kept = save(*(guest(n, time=n) for n in range(1, 2 * guests.MOST_GUESTS)))
    assert len(kept) == guests.MOST_GUESTS
    assert guest(0, played=True) in kept


def test_a_program_with_an_older_idea_of_a_guest_undoes_nothing():
    stale = guest(1, time=1)
    save(guest(1, token="new phone", played=True, time=2))
    assert save(stale) == (guest(1, token="new phone", played=True, time=2),)
    assert save(guest(1, time=3)) == (guest(1, played=True, time=3),)


def test_a_token_that_two_programs_gave_different_keys_costs_neither_key():
    save(guest(1, token="one phone", played=True, time=1))
    kept = save(guest(2, token="one phone", time=2))
    assert kept == (guest(1, token="", played=True, time=1), guest(2, token="one phone", time=2))
