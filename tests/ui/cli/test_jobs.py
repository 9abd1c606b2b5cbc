"""`simulate --jobs`: the same games from any number of processes."""

import json
import os
import signal
import subprocess
import time
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from aquarius_lan import simulate
from aquarius_lan.ui.cli import jobs
from harness.guest import until
from harness.players import PATIENCE, PROGRAM

LINE = ("simulate", "--bots", "easy,normal,easy", "--games", 9, "--seed", -5, "--rules", "arena")
LINE += ("--chain", 4, "--move-bonus")


@pytest.fixture
def answered(monkeypatch):
    """Any run is worth workers. Collects what they answer."""
    monkeypatch.setattr(jobs, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(time, "process_time", time.perf_counter)  # It is too coarse on Windows.
    monkeypatch.setattr(jobs, "_WORTH_A_WORKER_SECONDS", 1e-9)
    monkeypatch.setattr(jobs, "_BATCH_SECONDS", 0)
    answers, in_pool = [], jobs._in_pool

    def listen(*arguments):
        for answer in in_pool(*arguments):
            answers.append(answer)
            yield answer

    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    monkeypatch.setattr(jobs, "_in_pool", listen)
    return answers


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def timeless(result):
    return [json.loads(line) | {"seconds": 0} for line in result[1].splitlines()]


@pytest.mark.parametrize("output", ["--json", "--trace"])
def test_workers_play_the_same_games(command, answered, output):
    alone = timeless(command(*LINE, output, "--jobs", 1))
    assert answered == []
    assert timeless(command(*LINE, output, "--jobs", 2)) == alone
    assert len(answered) == 8 and all(answered)


def test_the_games_of_a_failed_worker_are_played_all_the_same(command, answered, monkeypatch):
    monkeypatch.setattr(jobs, "_start_worker", partial(os._exit, 1))
    alone = timeless(command(*LINE, "--json", "--jobs", 1))
    assert timeless(command(*LINE, "--json", "--jobs", 2)) == alone
    assert answered == []


def test_a_seed_keeps_its_games_and_a_small_run_starts_no_process(command, monkeypatch):
    monkeypatch.setattr(jobs, "_in_pool", None)
    summary = simulate(["easy"] * 3, games=6, seed=1)
    assert (summary.moves, summary.wins) == (119, (2.0, 1.0, 3.0))
    line = ("simulate", "--bots", "easy,easy", "--games", 2, "--jobs", 8)
    assert command(*line)[0] == 0


@pytest.mark.skipif(os.name == "nt", reason="signals a process group")
def test_a_second_ctrl_c_does_not_interrupt_the_shutdown():
    finished = []

    def shutdown(cancel_futures):
        signal.raise_signal(signal.SIGINT)
        finished.append(True)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        pool = SimpleNamespace(shutdown=shutdown)
        with pytest.raises(KeyboardInterrupt), jobs._shut_down_afterwards(pool):
            signal.raise_signal(signal.SIGINT)
        assert finished and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)


@pytest.mark.skipif(os.name == "nt", reason="signals a process group")
def test_ctrl_c_ends_every_worker_quietly():
    line = ["simulate", "--bots", "easy,easy", "--games", "1000000", "--trace", "--jobs", "2"]
    with subprocess.Popen(
        [*PROGRAM, *line],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell makes what it starts in the background ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as program:
        # The pool has a third process, which cleans up after it.
        while len(children := psutil.Process(program.pid).children()) < 3:
            assert program.stdout.read1(1 << 20)
        os.killpg(program.pid, signal.SIGINT)
        errors = program.communicate(timeout=PATIENCE)[1]
    assert (program.returncode, errors) == (130, b"")
    # One that was just being started ends by itself, and the system reaps it when it likes.
    until(lambda: all(map(has_ended, children)), lambda: f"a worker lives on: {children}")
