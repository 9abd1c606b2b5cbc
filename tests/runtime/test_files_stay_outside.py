"""`net.protocol` reaches no file, not even through an object that the runtime has given it."""

import builtins
import io
import os
import sys
import threading

from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.league.results import judge
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol.effects import Held, KeepRecord
from aquarius_lan.storage.archive import Archive
from harness.fair_table import Table, lasting
from tests.runtime.kit import HOST, SOLO, RunningPeer, free_port, on_loop, running, until

FILE_CALLS = [
    (builtins, "open"),
    (io, "open"),
    *((os, name) for name in ("open", "stat", "scandir", "replace", "unlink", "mkdir", "utime")),
]


def callers_of_files(monkeypatch):
    """Returns a set that collects every module that is on the stack when a file is touched."""
    modules = set()

    def watched(real):
        def call(*arguments, **more):
            frame = sys._getframe(1)
            while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
                modules.add(frame.f_globals.get("__name__", ""))
                frame = frame.f_back
            return real(*arguments, **more)

        return call

    for module, name in FILE_CALLS:
        monkeypatch.setattr(module, name, watched(getattr(module, name)))
    return modules


def of_the_protocol(modules):
    return {name for name in modules if name.startswith("aquarius_lan.net.protocol")}


@on_loop
async def test_a_whole_game_is_saved_by_the_runtime_alone(monkeypatch):
    modules = callers_of_files(monkeypatch)
    ada = RunningPeer(SOLO)
    async with running(ada.session.run()):
        assert (await ada.play_out()).record.exists()
    assert "aquarius_lan.storage.journal" in modules
    assert not of_the_protocol(modules)


@on_loop
async def test_exchanged_records_are_read_and_kept_on_the_disks_thread(monkeypatch):
    finished = Table(2, serial=1).finish().record()
    table, port, threads = finished.charter.body.table, free_port(), {}
    assert Archive(table).keep(KeepRecord(record.write(finished), judge(finished), Held(), print))

    def noted(real):
        def call(*arguments):
            outcome = real(*arguments)
            threads[real.__name__] = threading.current_thread().name
            return outcome

        return call

    def laptop(name, **network):
        keys = {name.lower(): lasting(name).secret}
        return RunningPeer(Options(table, (Seat(name),), name, keys=keys), Network(HOST, **network))

    ada, tobin = laptop("Ada", port=port), laptop("Tobin", join=f"{HOST}:{port}")
    async with running(ada.session.run()):
        await until(lambda: ada.session.address and ada.session.status().standings.games)
        # The two laptops share a home, so Tobin's archive is kept from finding the record there.
        monkeypatch.setattr(Archive, "open_all", lambda _: [])
        monkeypatch.setattr(Archive, "read", noted(Archive.read))
        monkeypatch.setattr(Archive, "keep", noted(Archive.keep))
        modules = callers_of_files(monkeypatch)
        async with running(tobin.session.run()):
            await until(lambda: tobin.session.status().standings.games)
    assert not of_the_protocol(modules)
    assert threads == {"read": "disk", "keep": "disk"}
