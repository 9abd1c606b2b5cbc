"""Whose laptop it is, and how one person's two keys get into a charter."""

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.league.results import Participant
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from harness.fair_table import SMALL
from harness.results import result
from tests.net.protocol.scenes import gathered, refused

OLD_KEY = Identity(bytes(32)).key


def dealt(sim, laptops):
    sim.run(0.5)
    for laptop in laptops:
        if not laptop.status().seats[0].sits_out:
            laptop.command(commands.Ready())
    sim.until(lambda: all(laptop.turn for laptop in laptops), limit=5)
    return laptops[0].peer.head.charter.body


def key_of(laptop):
    return laptop.node.lifecycle.lobby.seats.person().key


def test_a_laptop_keeps_its_owners_name_and_key_when_they_sit_out(sim):
    ines, tobin = sim.add("Ines", 2, rules=SMALL).start(), sim.add("Tobin").start()
    sim.run(2)
    ines.command(commands.SitOut())
    body = dealt(sim, [ines, tobin])
    owners = {owner.name: owner.person.key for owner in body.agreement.owners}
    assert owners == {"Ines": key_of(ines), "Tobin": key_of(tobin)}
    game = tobin.status().game
    assert {player.holding.laptop for player in game.players} == set(owners)
    assert game.host in owners and tobin.seen(events.LobbyChanged)[-1].lobby.host in owners


def has_played_with_dana(laptop):
    keys = {laptop.name: key_of(laptop), "Dana": OLD_KEY}
    players = [Participant(key.hex(), name, False) for name, key in keys.items()]
    laptop.node.scorebook.add([result(0, players, ["Dana"])])


def test_a_former_guest_who_brings_a_laptop_is_vouched_for_by_one_who_played_with_her(sim):
    table = ines, eve, dana = gathered(sim, "Ines", "Eve", "Dana", rules=SMALL)
    has_played_with_dana(ines)
    with refused(CommandError.NOBODY_CLAIMS):
        ines.command(commands.Vouch("Dana"))
    dana.command(commands.Claim(None, "dana"))
    sim.until(lambda: all(laptop.seen(NoticeCode.CLAIMS) for laptop in table), limit=1)
    with refused(CommandError.NOT_PLAYED_WITH):
        eve.command(commands.Vouch("Dana"))
    ines.command(commands.Vouch("Dana"))
    (same,) = dealt(sim, table).agreement.same
    assert (same.key, same.other, same.witness) == (key_of(dana), OLD_KEY, key_of(ines))
    assert [notice.details for notice in eve.seen(NoticeCode.VOUCHED)] == [
        {"player": "Dana", "by": "Ines"}
    ]


def test_nobody_vouches_for_their_own_claim(sim):
    table = ines, _ = gathered(sim, "Ines", "Tobin", rules=SMALL)
    has_played_with_dana(ines)
    ines.command(commands.Claim(None, "Dana"))
    with refused(CommandError.OWN_CLAIM):
        ines.command(commands.Vouch("Dana"))
    assert dealt(sim, table).agreement.same == ()
