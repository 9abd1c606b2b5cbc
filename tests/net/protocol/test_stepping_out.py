"""What the table calls and tells those who step out of a game, and whom a leaver can name."""

from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import NoticeCode
from tests.net.protocol.scenes import LONG, playing


def test_a_laptop_that_leaves_is_never_a_watcher_or_in_the_queue(sim):
    ada, bo, leaver = playing(sim, 3)
    leaver.command(commands.Leave())
    seen = set()

    def gone():
        for status in (one.status() for one in (ada, bo, leaver) if one.node):
            seen.update(status.watchers, status.waiting)
        return leaver.node is None and ada.status().game.changes

    sim.until(gone)
    assert not seen


def test_one_who_leaves_a_shared_laptop_keeps_their_name_and_can_take_no_place(sim):
    ada = sim.add("Ada", seats=(Seat("Ada"), Seat("Gus")), players=3, rules=LONG).start()
    bo = sim.add("Bo", players=3).start()
    bo.strategy = None
    sim.until(lambda: ada.turn and bo.turn)
    sim.add("Wren", seats=()).start()
    seat = [player.name for player in ada.status().game.players].index("Gus")
    ada.command(commands.HandSeat(seat))
    sim.until(lambda: len(bo.status().watchers) == 2)
    assert bo.status().watchers == ("Gus", "Wren")
    assert bo.status().successors == ("Wren",)


def test_a_move_is_never_logged_for_a_holder_who_did_not_choose_it(sim):
    ada = sim.add("Ada", seats=(Seat("Ada"), Seat("Gus")), players=3, rules=LONG).start()
    ada.strategy = None
    sim.add("Bo", players=3).start()
    sim.until(lambda: ada.turn and ada.status().game.to_play is not None)
    game = ada.status().game
    view = game.views[game.to_play]
    ada.command(commands.HandSeat(view.seat))
    ada.command(commands.Play(view.seat, view.legal_moves()[0]))
    sim.run(2)
    game = ada.status().game
    assert game.changes and (game.public.number, game.to_play) == (view.number, view.seat)


def test_a_seat_that_is_set_aside_is_told_how_to_come_back(sim):
    ada = sim.add("Ada", seats=(Seat("Ada"), Seat("Gus")), players=4, rules=LONG).start()
    bo, cy = (sim.add(name, players=4).start() for name in ("Bo", "Cy"))
    bo.strategy = None
    sim.until(lambda: ada.turn and bo.turn and cy.turn)
    ada.command(commands.Skip("Ada"))
    bo.command(commands.Skip("Gus"))
    sim.until(lambda: cy.status().game.open_votes)
    (vote,) = cy.status().game.open_votes
    assert (vote.code, vote.player, vote.target) == (NoticeCode.WANTS_SKIP, "Bo", "Gus")
    cy.command(commands.Skip("Gus"))
    sim.run(2)
    assert [notice.details for notice in ada.seen(NoticeCode.RESTS)] == [{"player": "Ada"}]
    assert [notice.details for notice in bo.seen(NoticeCode.EXPELLED)] == [{"player": "Gus"}]
    assert not bo.seen(NoticeCode.RESTS)
