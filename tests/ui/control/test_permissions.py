"""Who may type what, and when. `permissions.txt` is the record, and a change to it is a decision.

Each line is typed at a real hub, in front of a real laptop's logic on the simulator's network. To
write the record afresh, run `python -m tests.ui.control.test_permissions` and read the difference.
"""

import asyncio
import contextlib
import copy
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands, events
from aquarius_lan.ui.control.answers import answer
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.parsing.notation import write_move
from aquarius_lan.ui.text.codes import public_code
from aquarius_lan.ui.verbs.catalogue import VERBS
from harness.simulator.sim import Sim
from harness.toy_crypto import toy_crypto

RECORD = Path(__file__).with_name("permissions.txt")
STAGES = ("lobby", "deal", "play", "break", "audit", "end")
ROLES = ("operator", "friend", "guest", "watcher", "television")
LINES = (
    *("MOVE", "pass", "goal", "hand", "table", "moves", "hint", "players", "log", "standings"),
    *("rules", "help", "zoom", "replay", "export", "say hello", "nudge", "pause", "resume"),
    *("skip", "skip Bo", "admit Bo", "abandon", "invite", "invite off", "give Gus", "remove Gus"),
    *("remove Cy", "remove Bo", "resign", "resign Cy", "leave", "leave Wren", "leave Cy", "quit"),
    *("ready", "unready", "rematch", "name Zed", "hair 30", "also Zed", "bot add", "bot remove"),
    *("sit out", "sit in", "rules kids", "chain 5", "move-bonus", "clock 30", "first to 3"),
    *("strict on", "hints off", "claim", "take Bo"),
    *("chains", "look n50", "last", "goal on", "rematch hard", "review", "retry 1"),
)
HEADING = """\
# Ada runs a laptop, with her friend Cy at its screen, the guest Gus in a browser, and a television.
# Bo plays at a second laptop, and Wren watches from a third. It is Ada's turn, except in the
# friend's column, where it is Cy's. MOVE stands for a legal move of that turn. A watcher waits in
# the lobby while the others deal.
"""
SITE = SimpleNamespace(link=None, invite=lambda *_: None, give=str, sent_away=str)
"""Whether the browsers' server agrees is for its own tests."""


@cache
def scene(stage, first):
    """Ada's laptop and Wren's at that stage. `first` has the longest hair, and so the turn."""
    sim = Sim(1)
    seats = tuple(Seat(name, 50 if name == first else 1) for name in ("Ada", "Cy"))
    ada, bo, wren = sim.add("Ada", seats=seats).start(), sim.add("Bo").start(), sim.watcher("Wren")
    ada.strategy = bo.strategy = None
    ada.command(commands.AddSeat(Seat("Gus"), "gus", bytes(32), guest=True))
    sim.run(3)

    def reach(condition):
        sim.until(lambda: all((game := one.status().game) and condition(game) for one in both))

    both, due = (ada, wren), STAGES.index(stage)
    if due >= STAGES.index("deal"):
        for laptop, ids in (ada, None), (ada, ("gus",)), (bo, None):
            laptop.command(commands.Ready(ids=ids))
        sim.until(lambda: ada.status().game)
    if due >= STAGES.index("play"):
        reach(lambda game: game.public and game.waiting.what == "move")
    if stage == "break":
        bo.command(commands.Pause())
        reach(lambda game: game.waiting.what == "break")
    if due >= STAGES.index("audit"):
        for laptop in ada, bo:
            laptop.command(commands.Abandon())
        reach(lambda game: game.ending)
    if stage == "end":
        reach(lambda game: game.report)
        sim.run(1)
    return {"Ada": Frozen(ada), "Wren": Frozen(wren)}


class Frozen:
    """A session that stays at its stage, because each command goes to a copy of its laptop."""

    address = join_addresses = None

    def __init__(self, laptop):
        self._laptop, self._copy, self._taken = laptop, None, []
        self._status, self.report = laptop.status(), laptop.report

    def status(self):
        return self._status

    def command(self, command):
        if command not in self._taken:
            self._copy = self._copy or copy.deepcopy(self._laptop.node)
            self._copy.command(command, self._laptop.sim.now)
            self._copy = None  # A refused command changes nothing, and so needs no new copy.
            self._taken.append(command)


def viewer_of(session, role):
    listeners = []
    hub = Hub(lambda listener: listeners.append(listener) or session, AutoplayOptions())
    hub.invitations.build = lambda: SITE
    operator = role not in ("guest", "television")
    viewer = Viewer(hub, "gus" if role == "guest" else None, operator=operator)
    session.on_change()
    if session.report:
        listeners[0](events.Judged(session.report, None))
    viewer.take_over()
    return viewer


def session_of(stage, role):
    first = "Cy" if role == "friend" and stage in ("play", "break") else "Ada"
    return scene(stage, first)["Wren" if role == "watcher" else "Ada"]


async def outcome(session, role, line):
    viewer = viewer_of(session, role)
    if line == "MOVE":
        game = session.status().game
        view = game and game.public and not game.ending and game.views.get(game.public.turn)
        line = write_move(view.legal_moves()[0], view, viewer.player_names()) if view else "1 p50"
    try:
        if ask := viewer.submit(line, sure=True):
            await answer(viewer, ask)
    except Refusal as refusal:
        return str(public_code(refusal))
    return "allowed"


async def record():
    rows = []
    for stage in STAGES:
        rows += [(), (f"[{stage}]", *ROLES)]
        for line in LINES:
            cells = [await outcome(session_of(stage, role), role, line) for role in ROLES]
            rows.append((line, *cells))
    lines = ("".join(f"{cell:<18}" for cell in row).rstrip() for row in rows)
    return HEADING + "".join(f"{line}\n" for line in lines)


def observed():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), toy_crypto():
        return asyncio.run(record())


def test_each_role_is_allowed_and_refused_what_the_record_says():
    assert observed().splitlines() == RECORD.read_text(encoding="utf-8").splitlines()


def test_the_record_has_a_line_for_every_verb():
    """The exception is `go`, which depends on the tables in sight and not on role or stage."""
    missing = [v.word for v in VERBS if not any(f"{x} ".startswith(f"{v.word} ") for x in LINES)]
    assert missing == ["go"]


@pytest.mark.parametrize("stage", STAGES)
def test_every_button_on_offer_is_allowed(stage):
    with toy_crypto():
        for role in ROLES:
            session = session_of(stage, role)
            snapshot = viewer_of(session, role).snapshot()
            assert "help" in snapshot.offers
            for offer in snapshot.offers.values():
                for arguments in offer.choices:
                    viewer_of(session, role).do(offer.verb, *arguments, sure=True)
        seen = viewer_of(session_of(stage, "operator"), "operator").snapshot().stage
    assert seen == ("end" if stage == "audit" else stage)


if __name__ == "__main__":
    RECORD.write_text(observed(), encoding="utf-8")
