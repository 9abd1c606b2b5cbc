import asyncio
import json
import os
import sys

import pytest

from aquarius_lan.ui import outlet
from aquarius_lan.ui.i18n import language, speaking
from aquarius_lan.ui.lines import pipes
from aquarius_lan.ui.lines.json_mode import gap_notice
from aquarius_lan.ui.streams import warn
from tests.runtime.kit import on_loop, until

LINE = "x" * 1000


@pytest.fixture
def pipe():
    reading, writing = os.pipe()
    with (
        os.fdopen(reading, encoding="utf-8") as reader,
        os.fdopen(writing, "w", encoding="utf-8") as writer,
    ):
        yield reader, writer


@on_loop
async def test_unread_output_is_bounded_and_says_what_it_left_out(pipe, monkeypatch):
    reader, writer = pipe
    monkeypatch.setattr(sys, "stdout", writer)
    with speaking("cs"):
        output, count = pipes.Output(), 3 * outlet.MOST_BYTES // len(LINE)
    output.gap = lambda lines: f"gap-{language()} {lines}"
    for number in range(count):
        output.say(f"{number} {LINE}")
    room = asyncio.create_task(output.has_room())
    await asyncio.sleep(0)
    assert not room.done()
    reading = asyncio.create_task(asyncio.to_thread(reader.read))
    await room
    await output.close(None)
    writer.close()
    text = await reading
    assert outlet.MOST_BYTES / 2 < len(text) < 1.1 * outlet.MOST_BYTES
    expected = 0
    for first, rest in map(str.split, text.splitlines()):
        if first == "gap-cs":
            expected += int(rest)
        else:
            assert (int(first), rest) == (expected, LINE)
            expected += 1
    assert expected == count and first != "gap-cs"


def test_a_gap_in_json_is_an_event():
    notice = json.loads(gap_notice(12))
    assert (notice["event"], notice["code"]) == ("notice", "output_dropped")
    assert "12" in notice["message"]


@on_loop
async def test_a_warning_does_not_wait_for_standard_error(pipe, monkeypatch):
    reader, writer = pipe
    monkeypatch.setattr(sys, "stderr", writer)
    async with pipes.opened():
        warn(LINE * 1000)
        assert await asyncio.to_thread(reader.readline) == LINE * 1000 + "\n"


@on_loop
async def test_a_reader_that_leaves_ends_all_waiting(pipe):
    reader, writer = pipe
    failed = []
    stream = outlet.Outlet(writer, lambda: failed.append(True))
    stream.write(LINE * 1000)
    reader.close()
    await stream.taken()
    await until(lambda: failed)
    stream.write("more")
    assert isinstance(stream.error, OSError) and stream.backlog == 0
