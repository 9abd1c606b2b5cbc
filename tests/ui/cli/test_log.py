import base64
import logging
import os
import re
import secrets
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.moves import Place
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import DEFAULT_RULES
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol.saved import Secrets
from aquarius_lan.storage import catalogue, disk, logfile
from aquarius_lan.ui.bug_report import write_report
from aquarius_lan.ui.cli.commands import play, rules
from aquarius_lan.ui.errors import Failure
from tests.runtime.kit import HOST, RunningPeer, on_loop, running, until
from tests.storage.kit import disk_full, folder, junk
from tests.ui.kit import run

PASSWORD = "swordfish"
log = logging.getLogger("aquarius_lan.test")


def secrets_in(text, keys):
    """Any card or element at all, the password, and any part of these keys in a usual spelling."""
    cards = {*map(str, DEFAULT_RULES.deck), *(element.name for element in Element)}
    words = re.findall(r"[\w|/\\*-]+", text)
    found = {word for word in words if word in cards or word[::-1] in cards}
    found |= {word for word in words if word.upper() in Element.__members__}
    for key in keys:
        spellings = key.hex(), base64.b64encode(key).decode(), repr(key)[2:-1]
        found |= {spelling for spelling in spellings if spelling[:8] in text}
    return found | ({PASSWORD} if PASSWORD in text else set())


@on_loop
async def test_a_games_log_tells_its_story_and_no_secret():
    short = replace(DEFAULT_RULES, chain=3)
    options = Options(
        secrets.token_hex(4), (), "", proposals={"rules": short}, players=2, password=PASSWORD
    )
    ada, tobin = (
        RunningPeer(replace(options, seats=(Seat(name),), name=name), Network(HOST))
        for name in ("Ada", "Tobin")
    )
    with logfile.kept():
        async with running(ada.session.run()), running(tobin.session.run()):
            await until(lambda: ada.can_play() or tobin.can_play())
            first = ada if ada.can_play() else tobin
            game = first.session.status().game
            view = game.views[game.to_play]
            files = catalogue.home().glob("unfinished/*/secrets")
            kept = [wire.decode(file.read_bytes(), Secrets) for file in files]
            with pytest.raises(Refusal):
                first.session.command(commands.Play(game.to_play, Place(view.hand[0], (9, 9))))
            first.session.command(commands.Say(f"{PASSWORD} {view.goal.name}", game.to_play))
            await until(lambda: ada.play() or tobin.play() or ada.seen(events.Judged), 90)
    identity = ada.session._driver._node.identity
    keys = [identity.key, identity.box_key, identity.box_secret]
    keys += [key for one in kept for key in (one.identity, one.seed)]
    text = logfile.recent()
    for told in ("link", "admitted", "host", "refused Play", "turn 1 played", "verdict VERIFIED"):
        assert told in text
    assert len(kept) == 2 and not secrets_in(text, keys)
    for leak in (view.hand, view.goal, kept[0], kept[0].seed.hex(), PASSWORD):
        assert secrets_in(repr(leak), keys)


def test_what_errors_and_libraries_say_stays_out_and_a_line_stays_a_line():
    with logfile.kept(libraries=["asyncio"]):
        try:
            raise KeyError(PASSWORD)
        except KeyError:
            logging.getLogger("asyncio").exception("in callback f(%r)", PASSWORD)
        log.info("a\nb\x1b[2J")
    text = logfile.recent()
    assert "KeyError" in text and "test_what_errors" in text and PASSWORD not in text
    assert text.endswith("'a\\nb\\x1b[2J'\n")


def test_logging_does_not_wait_for_the_disk_nor_pile_up(monkeypatch):
    writing, released, write = threading.Event(), threading.Event(), disk.write_all
    monkeypatch.setattr(logfile, "_GATHER_SECONDS", 0)
    monkeypatch.setattr(
        disk, "write_all", lambda *what: (writing.set(), released.wait(), write(*what))
    )
    with logfile.kept():
        log.info("first")
        assert writing.wait(30)
        for number in range(2000):
            log.info("line %d", number)
        released.set()
    lines = logfile.recent().splitlines()
    assert len(lines) == 501 and lines[-1].endswith("line 1999")


def test_several_programs_share_two_files_of_bounded_size():
    script = """
import logging
from aquarius_lan.storage import logfile
for _ in range(40):
    with logfile.kept():
        for _ in range(50):
            logging.getLogger("aquarius_lan").info("x" * 200)
"""
    programs = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(3)]
    assert [program.wait(90) for program in programs] == [0, 0, 0]
    sizes = [file.stat().st_size for file in logfile.path().parent.iterdir()]
    assert len(sizes) <= 2 and 0 < max(sizes) < 1.2 * logfile.FILE_BYTES
    if sys.platform != "win32":  # There an append is a seek and a write.
        lines = logfile.recent().splitlines()
        assert all(re.fullmatch(r"\S+ \S+ \[\d+\] x{200}", line) for line in lines)


def test_the_program_logs_a_game_but_not_its_flags():
    run("play", "--solo", "--json", "--auto", "easy", "--chain", "3")
    text = logfile.recent()
    assert "play began" in text and "verdict VERIFIED" in text and "--" not in text


def test_an_unexpected_error_is_one_sentence_that_names_the_log(command, monkeypatch):
    monkeypatch.delenv("AQUARIUS_TRACEBACK")
    monkeypatch.setattr(rules, "run", lambda _: {}[PASSWORD])
    code, _, errors = command("rules")
    assert code == 1 and errors.count("\n") == 1
    assert f"KeyError, and its log is in {logfile.path().parent}" in errors
    assert "aquarius_lan.ui.cli.main:" in logfile.recent() and PASSWORD not in logfile.recent()
    monkeypatch.setenv("AQUARIUS_HOME", str(logfile.path()))
    assert "cannot write" in command("rules")[2]


def test_a_report_holds_the_findings_and_the_log_and_replaces_only_a_report(command, tmp_path):
    with logfile.kept():
        log.info("new host Ada")
    report, record = tmp_path / "report.txt", tmp_path / "game.aquarius"
    _, said, errors = command("doctor", "--report", report)
    text = report.read_text(encoding="utf-8")
    assert not errors and str(report) in said
    assert all(part in text for part in ("pyzmq", "127.0.0.1", "What to try", "new host Ada"))
    write_report(["again"], report)
    assert "again" in report.read_text(encoding="utf-8")
    record.write_bytes(b"proof")
    for path in (record, tmp_path, tmp_path / "no" / "such"):
        with pytest.raises(Failure, match="Choose another"):
            write_report([], path)
    assert record.read_bytes() == b"proof"


def pipe(path, _patch):
    if sys.platform == "win32":
        pytest.skip("needs a named pipe")
    os.mkfifo(path)


@pytest.mark.parametrize(
    ("name", "harm"),
    [
        ("log", junk),
        ("log/aquarius.log", folder),
        ("log/aquarius.log", pipe),
        ("log/aquarius.old.log", folder),
    ],
)
def test_an_unusable_log_is_set_aside_and_told_once(command, monkeypatch, name, harm):
    monkeypatch.setattr(play, "run", lambda _: 0)
    path = catalogue.home() / name
    path.parent.mkdir(exist_ok=True)
    harm(path, None)
    code, _, errors = command("play")
    aside = path.with_name(path.name + disk.SET_ASIDE)
    assert code == 0 and errors.count("\n") == 1 and str(aside) in errors and aside.exists()
    assert "play began" in logfile.recent() and not command("play")[2]


def test_a_log_that_is_damaged_meanwhile_is_set_aside_too(command, monkeypatch):
    monkeypatch.setattr(play, "run", lambda _: junk(logfile.path().parent, None) or 0)
    monkeypatch.setattr(logfile, "_GATHER_SECONDS", 300)  # So it writes only as it closes.
    assert "log.damaged" in command("play")[2] and "play began" in logfile.recent()


def test_a_log_on_a_full_disk_is_told_of_and_left_in_place(command, monkeypatch):
    monkeypatch.setattr(play, "run", lambda _: 0)
    monkeypatch.setattr(disk, "write_all", disk_full)
    code, _, errors = command("play")
    assert code == 0 and "No space left" in errors and logfile.path().exists()
