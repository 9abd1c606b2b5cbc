"""Guests in the simulator. It has no browsers, so a laptop's strategy plays their seats."""

from contextlib import suppress

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.fair.wire import digest
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.reception import KnownGuest, Reception, seat_id_of


def _secret(name):
    return digest("test-guest", name.encode())


def guest_key(name):
    return Identity(_secret(name)).key


def invite(laptop, *names):
    earlier = (laptop.status().reception or Reception()).guests
    guests = tuple(KnownGuest(_secret(name), name, name) for name in names)
    laptop.command(commands.KeepReception(Reception(guests=earlier + guests)))
    for one in guests:
        laptop.command(commands.AddSeat(Seat(one.name), seat_id_of(one.key), one.key, guest=True))


def guests_of(laptop):
    return [one.name for one in laptop.status().seats if one.guest]


def say_ready(laptops):
    for laptop in laptops:
        if laptop.node and not laptop.frozen:
            with suppress(Refusal):
                laptop.command(commands.Ready(ids=tuple(one.id for one in laptop.status().seats)))
