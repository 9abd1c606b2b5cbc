"""Whose laptop it is, and how one person's two keys get into a charter."""

import pytest

from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.charter import Seat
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


def has_played_with_dana(laptop, as_guest=True, **others):
    keys = {laptop.name: key_of(laptop), "Dana": OLD_KEY, **others}
    players = [Participant(key.hex(), name, False) for name, key in keys.items()]
    owners = (key_of(laptop),) if as_guest else tuple(keys.values())
    laptop.node.scorebook.add([result(0, players, ["Dana"], owners=owners)])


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


def test_two_keys_in_one_home_are_joined_with_nobody_to_vouch(sim):
    ada = sim.add("Adaa", 1, rules=SMALL, keys={"ada": bytes(32)}).start()
    sim.run(2)
    ada.command(commands.Claim(None, "Ada"))
    (same,) = dealt(sim, [ada]).agreement.same
    assert (same.key, same.other, same.vouched) == (key_of(ada), Identity(bytes(32)).key, False)
    assert ada.seen(NoticeCode.KEYS_JOINED) and not ada.seen(NoticeCode.CLAIMS)


def test_a_guest_cannot_claim_the_keys_in_the_laptops_home(sim):
    ada = sim.add("Bo", rules=SMALL, keys={"ada": bytes(32)}).start()
    sim.run(2)
    ada.command(commands.AddSeat(Seat("Eve"), "eve", guest=True))
    ada.command(commands.Claim("eve", "Ada"))
    sim.run(0.5)
    assert ada.status().lobby.claims == (("Eve", "Ada"),)


def test_an_old_laptop_that_sits_out_signs_for_its_own_key(sim):
    old, new, tobin = gathered(sim, "Dana", "Dee", "Tobin", rules=SMALL)
    old.node.scorebook.add([result(0, [Participant(key_of(old).hex(), "Dana", False)], [])])
    new.command(commands.Claim(None, "Dana"))
    sim.run(0.5)
    with refused(CommandError.BOTH_SEATED):
        old.command(commands.Vouch("Dee"))
    old.command(commands.SitOut())
    sim.run(0.5)
    old.command(commands.Vouch("Dee"))
    (same,) = dealt(sim, [new, tobin]).agreement.same
    assert (same.key, same.other, same.vouched) == (key_of(new), key_of(old), False)


@pytest.mark.parametrize("why", [CommandError.KEY_MUST_SIGN, CommandError.TWO_PEOPLE])
def test_nobody_vouches_for_what_the_standings_would_not_accept(sim, why):
    ines, eve = gathered(sim, "Ines", "Eve", rules=SMALL)
    if why is CommandError.KEY_MUST_SIGN:
        has_played_with_dana(ines, as_guest=False)
    else:
        has_played_with_dana(ines, Eve=key_of(eve))
    eve.command(commands.Claim(None, "Dana"))
    sim.run(0.5)
    with refused(why):
        ines.command(commands.Vouch("Eve"))
