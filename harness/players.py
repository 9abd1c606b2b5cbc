"""Real `aquarius-lan play --json` processes on the laptops of a LAN, and what they print."""

from __future__ import annotations

import json
import math
import random
import secrets
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from harness.lan import Addresses, Lan, Laptop
from harness.wifi import Link

PROGRAM = (sys.executable, "-m", "aquarius_lan")
NAMES = ("Ada", "Tobin", "Mira", "Jonas", "Wren")
PATIENCE = 90.0
_PATIENT_TRIPS = 500
"""More, on a slow link. With heavy loss, five laptops take some 200 round trips to deal."""

Event = dict[str, Any]

# A player whose test was killed would otherwise wait at its table for ever.
MORTAL = ("setpriv", "--pdeathsig", "KILL") if shutil.which("setpriv") else ()


class Player:
    def __init__(
        self, name: str, laptop: Laptop, home: Path, command: list[str], patience: float
    ) -> None:
        self.name = name
        self.laptop = laptop
        self.home = home
        self._command = command
        self._patience = patience
        self._changed = threading.Condition()
        self._last_turn = 0.0
        self._answered: Event | None = None
        self._chance = random.Random(name)
        self._launch()

    def start(self, *more: str) -> None:
        """Run the same command again. The last run must have ended."""
        if self.process.poll() is None:
            raise RuntimeError(f"{self.name} is still running.")
        self._close()
        self._launch(*more)

    def _launch(self, *more: str) -> None:
        self.events: list[Event] = []
        self.entered: dict[int, float] = {}
        """When `play` typed each turn's move."""
        self._ended = False
        self._errors = self.home.with_name(f"{self.home.name}-{secrets.token_hex(3)}.stderr")
        self.started = time.time()
        with self._errors.open("w") as errors:
            self.process = subprocess.Popen(
                [*self.laptop.enter, *MORTAL, *self._command, *more],
                env=self.laptop.environment() | {"AQUARIUS_HOME": str(self.home), "LANGUAGE": "en"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                bufsize=1,
                encoding="utf-8",
            )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    @property
    def errors(self) -> str:
        return self._errors.read_text(encoding="utf-8")

    @property
    def turn(self) -> Event:
        """The latest, waiting for the first."""
        self.wait("turn")
        return self.all("turn")[-1]

    def all(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["event"] == kind]

    def wait(
        self, kind: str, test: Callable[[Event], object] = bool, since: float = 0, **fields: object
    ) -> Event:
        """The first such event printed after the Unix time `since`, now or later.

        `kind` may name several, with spaces between.
        """
        deadline, read = time.monotonic() + self._patience, 0
        with self._changed:
            while True:
                for event in self.events[read:]:
                    wanted = event["event"] in kind.split() and event["time"] >= since
                    if wanted and fields.items() <= event.items() and test(event):
                        return event
                read = len(self.events)
                if self._ended or not self._changed.wait(deadline - time.monotonic()):
                    raise TimeoutError(f"{self.name} printed no {kind} {fields}.\n{self._story()}")

    def type(self, line: str | Event) -> None:
        print(line if isinstance(line, str) else json.dumps(line), file=self.process.stdin)

    def play(self, last_turn: float = math.inf) -> None:
        """From now on, answer every turn up to this one, by laying a card if it can."""
        with self._changed:
            self._last_turn = last_turn
            self._answer()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self._close()

    def _close(self) -> None:
        """The reader lags behind the process, and must not write into the next run's events."""
        self._reader.join()
        for pipe in (self.process.stdin, self.process.stdout):
            with suppress(OSError):
                if pipe is not None:
                    pipe.close()

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    @contextmanager
    def frozen(self) -> Iterator[None]:
        self.freeze()
        try:
            yield
        finally:
            self.thaw()

    def cpu_seconds(self) -> float:
        """Of the threads that are running. Linux only."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((one / "schedstat").read_text().split()[0]) for one in threads) / 1e9

    def _answer(self) -> None:
        turn = next((event for event in reversed(self.events) if event["event"] == "turn"), {})
        if "legal" in turn and turn["number"] <= self._last_turn and turn is not self._answered:
            self._answered = turn
            placements = [move for move in turn["legal"] if move["do"] == "place"]
            move = self._chance.choice(placements or turn["legal"])
            self.entered[turn["number"]] = time.time()
            with suppress(BrokenPipeError):
                self.type(move)

    def _read(self) -> None:
        try:
            for line in self.process.stdout or ():
                if line.endswith("\n"):
                    with self._changed:
                        self.events.append(json.loads(line))
                        if self.events[-1]["event"] == "turn":
                            self._answer()
                        self._changed.notify_all()
        finally:
            with self._changed:
                self._ended = True
                self._changed.notify_all()

    def _story(self) -> str:
        long = ("table", "legal", "hand", "move")
        last = [{k: v for k, v in event.items() if k not in long} for event in self.events[-12:]]
        return "\n".join([*map(str, last), f"exit code {self.process.poll()}", self.errors])


class Party:
    """A LAN, a scratch folder and a table name. Its players are killed when it ends."""

    def __init__(
        self,
        laptops: int,
        default_route: bool = True,
        link: Link | None = None,
        addresses: Addresses = Addresses.IPV4,
    ) -> None:
        self.lan = Lan(laptops, default_route, link, addresses)
        self._patience = PATIENCE + (_PATIENT_TRIPS * link.round_trip if link else 0)
        self._scratch = tempfile.TemporaryDirectory(prefix="aquarius-")
        self.folder = Path(self._scratch.name)
        # On loopback, other parties are within earshot.
        self.table = "friday" if self.lan[0].enter else f"friday-{secrets.token_hex(4)}"
        self.players: list[Player] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for player in self.players:
            player.kill()
        self.lan.close()
        self._scratch.cleanup()

    def start(
        self, at: int, *arguments: str, name: str | None = None, program: Iterable[str] = PROGRAM
    ) -> Player:
        """Run the program with these arguments on laptop number `at`."""
        name = name or NAMES[at % len(NAMES)]
        home = self.folder / f"home{len(self.players)}"
        self.players.append(
            Player(name, self.lan[at], home, [*program, *arguments], self._patience)
        )
        return self.players[-1]

    def play(
        self, at: int, *flags: str, name: str | None = None, program: Iterable[str] = PROGRAM
    ) -> Player:
        name = name or NAMES[at % len(NAMES)]
        arguments = ("play", "--table", self.table, "--json", "--name", name, *flags)
        return self.start(at, *arguments, name=name, program=program)

    def seat(self, count: int, *flags: str) -> list[Player]:
        """Start the first `count` laptops at once, ready as soon as all are there."""
        return [self.play(at, "--players", str(count), *flags) for at in range(count)]

    def run(self, at: int, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run a command of the program to its end."""
        laptop = self.lan[at]
        home = {"AQUARIUS_HOME": str(self.folder / "visitor"), "LANGUAGE": "en"}
        return subprocess.run(
            [*laptop.enter, *PROGRAM, *arguments],
            env=laptop.environment() | home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=self._patience,
            check=False,
        )

    def run_all(self, commands: dict[int, list[str]]) -> list[subprocess.CompletedProcess[str]]:
        """One command on each of these laptops, side by side."""
        with ThreadPoolExecutor(len(commands)) as pool:
            return list(pool.map(lambda at: self.run(at, *commands[at]), commands))


def megabytes(pid: int, field: str = "VmRSS") -> float:
    """Resident memory now, or with `VmHWM` at its peak. Linux only."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def advance(players: list[Player], turns: int) -> None:
    """Have these players play some more turns, and stop with the next one begun, or at the end."""
    number = max(player.turn["number"] for player in players)
    for player in players:
        player.play(number + turns - 1)
    for player in players:
        player.wait("turn end", lambda event: event.get("number", math.inf) >= number + turns)


def setbacks(players: list[Player]) -> tuple[int, int]:
    """Failed deals and changes of host, each as told to the player who saw most."""
    deals = [[e for e in player.all("notice") if e["code"] == "setup_failed"] for player in players]
    return max(map(len, deals)), max(len(player.all("host")) for player in players)


def host_of(players: list[Player]) -> Player:
    """As the first of these players last heard."""
    name = [event["host"] for event in players[0].events if "host" in event][-1]
    return next(player for player in players if player.name == name)
