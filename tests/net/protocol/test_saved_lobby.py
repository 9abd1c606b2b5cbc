"""A laptop that restarts between games is the same laptop to the others."""

from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.settings import (
    CLOCK,
)


def test_a_restart_in_the_lobby_keeps_every_place_in_the_queue(sim):
    laptops = []
    for name in "Ada", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus":
        laptops.append(sim.add(name).start())
        sim.run(4)
    bo, fay = laptops[1], laptops[5]
    bo.command(commands.AddSeat(Seat("Hana"), "guest", bytes(32), guest=True))
    bo.command(commands.ProposeSetting(CLOCK, 30))
    sim.run(2)
    for laptop in bo, fay:
        laptop.kill()
    sim.run(10)
    assert laptops[0].status().waiting == ()
    for laptop in fay, bo:
        laptop.start()
    sim.run(10)
    for laptop in laptops:
        lobby = laptop.status().lobby
        assert (lobby.waiting, lobby.settings[CLOCK]) == (("Fay", "Gus", "Hana"), 30)


def test_a_guest_who_is_removed_during_the_deal_is_replaced_by_a_bot_even_after_a_crash(sim):
    ada, bo = sim.add("Ada", players=3).start(), sim.add("Bo", players=3).start()
    ada.command(commands.AddSeat(Seat("Dana"), "guest", bytes(32), guest=True))
    sim.until(lambda: len(ada.status().lobby.players) == len(bo.status().lobby.players) == 3)
    ada.command(commands.Ready(ids=("guest",)))
    sim.until(lambda: ada.status().game)
    ada.command(commands.RemoveSeat("guest"))
    sim.run(0.002)
    ada.kill()
    ada.start()
    report = sim.finish([ada, bo])[0]
    assert [one.player for one in report.holdings if one.stand_in] == ["Dana"]


def test_an_heir_keeps_auto_at_a_restart(sim):
    ada, bo = sim.table(2)
    for laptop in ada, bo:
        laptop.strategy = None
    sim.until(lambda: ada.turn and bo.turn)
    cy = sim.add("Cy", auto=True).start()
    cy.strategy = None
    sim.until(lambda: bo.status().successors)
    bo.command(commands.Leave("Cy"))
    sim.until(lambda: bo.node is None)
    cy.kill()
    status = cy.start().status()
    assert [(one.name, one.auto) for one in status.game.players if one.mine] == [("Bo", True)]
    assert [one.player for one in status.seats] == ["Bo"]
