"""What each kind of screen shows of a move that waits for its commit, on a simulated table."""

import json
from types import SimpleNamespace

import pytest

from aquarius_lan.engine.moves import Place, move_to_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import CommandError
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.lines.plain import PlainMode
from harness.simulator.sim import Sim
from harness.simulator.storm import fast
from tests.net.protocol.scenes import LONG, waiting_for
from tests.ui.console.unplugged import Unplugged


class Table:
    """Ada and Zoe share a laptop, which has the console and `--plain`. Ada is to move."""

    def __init__(self, sim):
        self.sim, self.said = sim, []
        options = {"players": 4, "rules": LONG}
        self.laptop = laptop = sim.add("Ada", seats=(Seat("Ada"), Seat("Zoe")), **options).start()
        self.others = [sim.add(name, **options).start() for name in ("Bo", "Cy")]
        sim.until(lambda: laptop.turn > 4)
        sim.until(lambda: laptop.peer.head.players[laptop.peer.head.engine.turn] == "Zoe")
        sim.until(lambda: laptop.peer.head.players[laptop.peer.head.engine.turn] == "Ada")
        waiting_for(sim, laptop)
        session = SimpleNamespace(
            status=laptop.status, command=laptop.command, address=None, join_addresses=None
        )
        self.console = Unplugged(lambda hear: session)
        self.viewer = self.console.viewer
        output = SimpleNamespace(say=lambda *lines: self.said.extend(lines))
        PlainMode(Viewer(self.viewer._hub, operator=True), None, output, solo=False)
        self._pass_on()
        self.viewer.take_over()
        self.before = self.viewer.snapshot()
        moves = self.before.view.legal_moves()
        self.move = next(move for move in moves if isinstance(move, Place))
        self.line = json.dumps(move_to_json(self.move, ()))
        self.said.clear()

    def until(self, kind):
        self.sim.until(lambda: self.laptop.seen(kind))
        self._pass_on()
        return self.viewer.snapshot()

    def _pass_on(self):
        told, self.laptop.events = self.laptop.events, []
        for event in told:
            self.console.hear(event)

    def told_of_move(self):
        words = f"at {cell_name(self.move.at)}."
        return [line for line in self.said if line.startswith("Ada played") and words in line]


@pytest.fixture
def table():
    with fast():
        yield Table(Sim(seed=1))


def test_the_board_has_the_move_at_once_and_the_turn_and_the_log_wait(table):
    lines = len(table.viewer.log)
    table.viewer.submit(table.line)
    now, before = table.until(events.Played), table.before.game.public
    assert now.game.public.table[table.move.at] == table.move.card
    assert (now.game.public.turn, now.game.to_play) == (before.turn, None)
    assert now.view is None, "whoever sees the move may take the laptop, so the cards are covered"
    assert len(table.viewer.log) == lines and len(table.told_of_move()) == 1
    assert table.told_of_move()[0] in table.console.text(size=(120, 40))
    assert "Saving the move." in table.console.text(size=(120, 40))

    now = table.until(events.Moved)
    assert now.game.public.turn != before.turn and now.game.played is None
    assert len(table.viewer.log) == lines + 1 and len(table.told_of_move()) == 1


def test_the_movers_hand_loses_the_card_and_no_second_move_is_taken(table):
    own = Viewer(table.viewer._hub, operator=True, hands_over=False)
    own.submit(table.line)
    table.until(events.Played)
    view, earlier = own.snapshot().view, table.before.view
    assert len(view.hand) == len(earlier.hand) - 1 and table.move.at in view.table
    assert view.seen == earlier.seen
    with pytest.raises(Refusal) as refused:
        own.submit(table.line)
    assert refused.value.code is CommandError.MOVE_PENDING


def test_a_move_that_is_not_committed_leaves_the_board_with_the_reason(table):
    table.sim.split([table.laptop])
    for other in table.others:
        other.strategy = None
    table.viewer.submit(table.line)
    table.until(events.Played)
    table.sim.until(lambda: table.others[0].peer.head.skipped)
    table.sim.heal()
    table.sim.until(lambda: table.laptop.status().game.played is None)
    now = table.until(events.Notice)
    assert now.game.public.table == table.before.game.public.table
    why = "The move of Ada is taken back, because their turn ended first."
    for name in "Bo", "Cy", "Bo", "Cy":
        table.console.hear(events.CameBack(name))
    assert why in table.said and why in table.console.text()
