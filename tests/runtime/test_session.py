import asyncio
import errno
import secrets
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.system_codes import IoNotice, StartError
from aquarius_lan.net.protocol import messages
from aquarius_lan.runtime import driver, lan
from aquarius_lan.runtime.transport.links import Transport
from aquarius_lan.storage import catalogue, disk, journal
from tests.runtime.kit import (
    HOST,
    SOLO,
    UNFINISHED_SAMPLE,
    End,
    RunningPeer,
    free_port,
    hello,
    on_loop,
    running,
    until,
)


def at_table(name, table, **network):
    return RunningPeer(Options(table, (Seat(name),), name, players=2), Network(HOST, **network))


def full_disk(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def flush_games_with(monkeypatch, sync):
    """Other files flush as usual, because the lobby's may be saved at any moment."""
    monkeypatch.setattr(journal, "disk", SimpleNamespace(**vars(disk) | {"sync": sync}))


async def host_at_first_move(*peers):
    """Wait until all have saved the whole set-up, so that the next write is the host's vote."""

    def saved(peer):
        heartbeat = peer.session._driver._saved_heartbeat
        return heartbeat and heartbeat.progress and heartbeat.progress.index == last

    mover = await until(lambda: next((peer for peer in peers if peer.can_play()), None))
    last = mover.session._driver._node.lifecycle.announced.state.index
    await until(lambda: all(map(saved, peers)))
    host = mover.session.status().game.host
    return next(peer for peer in peers if peer.session._driver._options.name == host)


@pytest.fixture
def sample():
    return shutil.copytree(
        UNFINISHED_SAMPLE, catalogue.home() / "unfinished" / UNFINISHED_SAMPLE.name
    )


@on_loop
async def test_the_sample_of_an_unfinished_game_resumes_and_verifies(sample):
    ada = RunningPeer(SOLO)
    async with running(ada.session.run()) as run:
        judged = await ada.play_out()
        ada.session.command(commands.Quit())
        await run
    assert judged.report.verdict is Verdict.VERIFIED
    assert judged.report.game.startswith(sample.name[:16])
    assert ada.seen(events.TurnBegan)[0].number == 4
    assert judged.record.exists() and not sample.exists()
    assert ada.events[-1] == events.Closed() and ada.session.address is None


@on_loop
async def test_cancelling_leaves_a_game_to_resume():
    views = []
    for _ in range(2):
        ada = RunningPeer(SOLO)
        ada.session.on_change = lambda: ada.can_play() and ada.events.append("drawn")  # noqa: B023
        async with running(ada.session.run()):
            await until(lambda: "drawn" in ada.events)  # noqa: B023
            game = ada.session.status().game
            views.append((game.game_id, game.views[game.to_play].hand))
    assert views[0] == views[1]


@on_loop
async def test_keys_that_are_not_the_games_sign_nothing_and_a_new_game_begins(sample):
    data = bytearray((sample / "secrets").read_bytes())
    data[data.index(b"identity") + 15] ^= 1
    (sample / "secrets").write_bytes(data)
    before = (sample / catalogue.RECORD).read_bytes()
    ada = RunningPeer(SOLO)
    async with running(ada.session.run()):
        started = await until(lambda: ada.seen(events.Started))
    assert not started[0].game.startswith(sample.name[:16])
    assert ada.told() == [IoNotice.SAVE_SET_ASIDE]
    assert (sample.with_suffix(".damaged") / catalogue.RECORD).read_bytes() == before


@on_loop
async def test_nothing_is_sent_while_a_write_is_unsaved(monkeypatch):
    table, sent = secrets.token_hex(4), []
    ada, tobin = at_table("Ada", table), at_table("Tobin", table)
    async with running(ada.session.run()), running(tobin.session.run()):
        host = await host_at_first_move(ada, tobin)
        with monkeypatch.context() as patch:
            send = Transport.send

            def watched(transport, *message):
                if transport is host.session._driver._lan.transport and flushes:
                    sent.append(message)
                send(transport, *message)

            flushes = []
            patch.setattr(Transport, "send", watched)
            flush_games_with(patch, lambda _: flushes.append(1) or full_disk())
            ada.play(), tobin.play()
            await until(lambda: len(flushes) > 1)
            with pytest.raises(Refusal, match=IoNotice.CANNOT_SAVE):
                host.session.command(commands.Pause())
            assert not sent and not ada.seen(events.Moved) and not tobin.seen(events.Moved)
        await until(lambda: ada.seen(events.Moved) and tobin.seen(events.Moved))
    assert host.told() == [IoNotice.CANNOT_SAVE, IoNotice.SAVING_AGAIN]


class SlowDisk:
    """Every flush of a game waits until the block ends."""

    def __init__(self, monkeypatch):
        self.waiting, self._released = set(), threading.Event()
        flush_games_with(monkeypatch, self._sync)

    def _sync(self, _descriptor):
        self.waiting.add(threading.get_ident())
        self._released.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._released.set()


@on_loop
async def test_while_a_write_is_slow_only_the_saved_heartbeat_leaves(monkeypatch):
    table, sent = secrets.token_hex(4), []
    ada, tobin = at_table("Ada", table), at_table("Tobin", table)
    async with running(ada.session.run()), running(tobin.session.run()):
        host = (await host_at_first_move(ada, tobin)).session._driver
        send = Transport.send

        def watched(transport, link, data, urgent):
            if transport is host._lan.transport and host._disk._thread.ident in slow.waiting:
                sent.append(messages.parse(data))
            send(transport, link, data, urgent)

        with SlowDisk(monkeypatch) as slow:
            monkeypatch.setattr(Transport, "send", watched)
            ada.play(), tobin.play()
            await until(lambda: len(sent) >= 10)  # Longer than the others would wait.
            assert host._node.lifecycle.announced.progress().votes
            heartbeats = [one for one in sent if not isinstance(one, messages.Directory)]
            assert {heartbeat.progress.votes for heartbeat in heartbeats} == {()}
            assert not ada.seen(events.Moved) and not tobin.seen(events.Moved)
            assert not ada.seen(events.WentAway) and not tobin.seen(events.WentAway)
            monkeypatch.setattr(Transport, "send", send)
        await until(lambda: ada.seen(events.Moved) and tobin.seen(events.Moved))
    assert not ada.told() and not tobin.told()


@on_loop
async def test_a_disk_that_hangs_counts_as_refusing_and_can_be_left(monkeypatch):
    monkeypatch.setattr(driver, "_LAST_WRITE_SECONDS", 0.1)
    ada = RunningPeer(SOLO)
    async with running(ada.session.run()) as run:
        await until(ada.can_play)
        monkeypatch.setattr(driver, "HUNG_SECONDS", 0)
        with SlowDisk(monkeypatch):
            ada.play()
            await until(lambda: IoNotice.CANNOT_SAVE in ada.told())
        await until(lambda: IoNotice.SAVING_AGAIN in ada.told() and ada.can_play())
        moves = len(ada.seen(events.Moved))
        with SlowDisk(monkeypatch) as slow:
            ada.play()
            await until(lambda: slow.waiting and len(ada.seen(events.Played)) > moves)
            assert ada.session.status().game.played, "a move is shown without waiting for the disk"
            ada.session.command(commands.Quit())
            await until(run.done)
    assert ada.events[-1] == events.Closed() and len(ada.seen(events.Moved)) == moves == 1


@on_loop
async def test_a_disk_that_works_again_is_told_together_with_the_move_that_it_held_up(monkeypatch):
    ada, shown, show = RunningPeer(SOLO), [], driver.Driver._show
    monkeypatch.setattr(driver.Driver, "_show", lambda it: shown.append([*it._events]) or show(it))
    async with running(ada.session.run()):
        await until(ada.can_play)
        with monkeypatch.context() as patch:
            flush_games_with(patch, full_disk)
            ada.play()
            await until(lambda: IoNotice.CANNOT_SAVE in ada.told())
        await until(lambda: ada.seen(events.Moved))
    (together,) = (some for some in shown if events.Notice(IoNotice.SAVING_AGAIN) in some)
    assert ada.seen(events.Moved)[0] in together


@on_loop
async def test_a_record_that_cannot_be_written_is_written_later(sample, monkeypatch):
    ada = RunningPeer(SOLO)
    async with running(ada.session.run()):
        with monkeypatch.context() as patch:
            patch.setattr(disk, "replace", full_disk)
            assert (await ada.play_out()).record is None
            assert IoNotice.RECORD_NOT_SAVED in ada.told() and (sample / "secrets").exists()
        await until(lambda: catalogue.games()[0].finished and not sample.exists())


@on_loop
async def test_a_busy_port_a_dead_address_and_another_table_are_refused(monkeypatch):
    monkeypatch.setattr(lan, "JOIN_SECONDS", 0.1)
    nobody = f"{HOST}:{free_port()}"
    async with End(keeps=False, greeting=hello("monday")) as other:
        for lobby_seat, code in [
            (at_table("Ada", "friday", port=other.port), StartError.PORT_BUSY),
            (at_table("Ada", "friday", port=70_000), StartError.BAD_PORT),
            (at_table("Ada", secrets.token_hex(4), join=nobody), StartError.JOIN_REFUSED),
            (at_table("Ada", "", join=nobody), StartError.JOIN_REFUSED),
            (
                at_table("Ada", secrets.token_hex(4), join=other.address),
                StartError.JOIN_OTHER_TABLE,
            ),
        ]:
            with pytest.raises(Refusal, match=code):
                await lobby_seat.session.run()


@on_loop
async def test_everyone_may_type_the_same_join_line_in_any_order(monkeypatch):
    monkeypatch.setattr(lan.Lan, "advertise", lambda _: asyncio.Event().wait())
    port = free_port()
    ada = at_table("Ada", "friday", port=port, join=f"{HOST}:{port}")
    tobin = at_table("Tobin", "", join=f"{HOST}:{port}")
    async with running(tobin.session.run()), running(ada.session.run()):
        await until(lambda: tobin.seen(events.Started))
    assert tobin.session.status().table == "friday" and ada.session.address == f"{HOST}:{port}"


@on_loop
async def test_quit_works_while_join_is_still_trying():
    ada = at_table("Ada", "", join=f"{HOST}:{free_port()}")
    async with running(ada.session.run()) as run:
        ada.session.command(commands.Quit())
        await run
    assert ada.events == [events.Closed()]


def test_solo_opens_no_network_socket_and_imports_no_network_library():
    script = """
import socket, sys
families = []
sys.addaudithook(lambda event, args: event == "socket.__new__" and families.append(args[1]))
sys.argv[1:] = "play --solo --auto easy --chain 3 --json".split()
from aquarius_lan.__main__ import main
try:
    main()
except SystemExit:
    pass
# On Windows the event loop wakes itself through a pair of loopback sockets.
opened = sys.platform != "win32" and socket.AF_INET in families
print(opened, {"zmq", "zeroconf"} & set(sys.modules))
"""
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, input=""
    )
    assert "VERIFIED" in result.stdout and result.stdout.splitlines()[-1] == "False set()"
