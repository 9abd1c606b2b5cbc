import hashlib
from dataclasses import replace

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import FileFault
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.record import Note, frame, header, read, summarise, write
from aquarius_lan.fair.wire import encode
from harness.fair_table import SMALL, Table
from harness.fuzz_targets import raw_frame

TABLE = Table(2, SMALL).until(Step.CONFIRM)
START = header(record.VERSION) + frame(TABLE.charter)
FRAMES = [frame(item) for item in (TABLE.commits[0], Note(b"memo"), TABLE.head(0))]
RUNNING = START + b"".join(FRAMES)
UNMARKED = record._summed(b"??" + FRAMES[1][2:7]) + FRAMES[1][11:]
"""A frame whose checksums hold, under another mark."""
FINISHED = write(TABLE.record())


def flaw(data):
    with pytest.raises(Refusal) as refusal:
        read(data)
    return refusal.value.code


def test_a_finished_record_comes_back_without_its_notes(toy):
    table = Table(2, SMALL).finish()
    whole = table.record(evidence=(BadEntry(table.match.entry), TwoVotes(*table.commits[0].votes)))
    data = write(replace(whole, notes=(Note(b"memo"),)))
    assert read(data) == replace(whole, whole=len(data))


def test_a_running_record_keeps_its_notes_and_is_not_closed():
    running = read(RUNNING)
    assert (running.notes, running.closed, running.whole) == ((Note(b"memo"),), False, len(RUNNING))


def test_a_file_cut_anywhere_is_not_closed_and_keeps_its_whole_frames():
    for size in range(1, len(FINISHED)):
        if size < len(START):
            assert flaw(FINISHED[:size]) is FileFault.CUT_SHORT
        else:
            cut = read(FINISHED[:size])
            assert not cut.closed
            assert read(FINISHED[: cut.whole]) == cut


@pytest.mark.parametrize(
    "tail",
    [
        bytes(4096),
        b"\xa9Q" * 50,
        FRAMES[0][:40].ljust(len(FRAMES[0]), b"\0"),
        frame(Note(FRAMES[1] * 2))[:-6],
        raw_frame(6, b"\x91\xc4\x00")[:11] + bytes(3),
    ],
    ids=["zeros", "marks", "half written", "frames inside a torn frame", "cut at a false checksum"],
)
def test_a_torn_tail_can_be_cut_off(tail):
    assert read(RUNNING + tail) == read(RUNNING)


def test_damage_in_the_middle_is_not_taken_for_a_torn_tail():
    for at in range(len(RUNNING) - len(FRAMES[-1])):
        assert (
            flaw(RUNNING[:at] + bytes([RUNNING[at] ^ 0x20]) + RUNNING[at + 1 :])
            is FileFault.DAMAGED
        )


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", FileFault.EMPTY_FILE),
        (b"hello", FileFault.NOT_A_RECORD),
        (b"Aquarius is a card game.", FileFault.NOT_A_RECORD),
        (b"<!DOCTYPE html><title>Recipes</title>", FileFault.NOT_A_RECORD),
        (b"\xef\xbb\xbf<!DOCTYPE html><title>Aquarius</title>", FileFault.EXPORTED_PAGE),
        (header(record.VERSION + 1) + b"anything at all", FileFault.NEWER_RECORD),
        (header(0) + START[len(header(1)) :], FileFault.DAMAGED),
        (header(0), FileFault.DAMAGED),
        (b"?" + header(2)[1:], FileFault.DAMAGED),
        (b"?" + header(9)[1:], FileFault.NOT_A_RECORD),
        (b"?" + header(2)[1:-1] + b"?", FileFault.NOT_A_RECORD),
        (header(1) + FRAMES[0], FileFault.DAMAGED),
        (START + frame(TABLE.charter), FileFault.DAMAGED),
        (START + raw_frame(99, encode(None)), FileFault.DAMAGED),
        (START + UNMARKED + FRAMES[0], FileFault.DAMAGED),
        (START + raw_frame(2, b"\x91" * 5000), FileFault.DAMAGED),
        (START + raw_frame(7, encode([hashlib.sha256(RUNNING).digest()])), FileFault.DAMAGED),
        (FINISHED + b"\n", FileFault.DAMAGED),
        (FINISHED.replace(FRAMES[2], b""), FileFault.DAMAGED),
    ],
    ids=lambda value: value if isinstance(value, FileFault) else "",
)
def test_each_kind_of_unusable_file_has_its_code(data, code):
    assert flaw(data) is code


def test_too_many_bytes_or_frames():
    assert flaw(START.ljust(record.MAX_RECORD_BYTES + 1, b"\0")) is FileFault.RECORD_TOO_LARGE
    assert flaw(START + frame(Note(b"")) * record.MAX_FRAMES) is FileFault.RECORD_TOO_LARGE


def test_a_summary_tells_how_far_the_log_got(toy):
    table = Table(3, SMALL)
    waiting = summarise(table.record())
    assert (waiting.players, waiting.finished) == (("Ada", "Tobin", "Cleo"), False)
    end = table.finish().match.end
    table.commits.append(table.certify(table.players[0].sign(table.match, Kind.MIX, None)))
    summary = summarise(table.record())
    assert (summary.game, summary.table) == (table.charter.game_id.hex(), "friday")
    assert (summary.players, summary.winners) == (table.match.players, end.winners)
    assert (summary.finished, summary.moves) == (True, len(table.match.game.history))
