"""Results made up on the spot, for whatever starts where the audit ends."""

import random

from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.wire import digest
from aquarius_lan.league.results import Participant, Result

GROUP = digest("test-group")


def key_of(name):
    return digest("person", name.encode())


def game_id(number):
    return digest("game", number)


def entrant(name, key=None, **fields):
    if name.startswith("Robot"):
        return Participant(f"bot:hard:{name.lower()}", name, True, "hard", **fields)
    return Participant(key_of(key or name).hex(), name, False, **fields)


def result(number, players, winners=(), after=None, earlier=(), **fields):
    """`players` are names or entrants, and `winners` are names. Each person has a laptop.

    `after` and `earlier` are numbers of games. With neither, it comes after the number before.
    """
    entrants = tuple(entrant(one) if isinstance(one, str) else one for one in players)
    people = tuple(sorted(bytes.fromhex(one.id) for one in entrants if not one.bot))
    if after is None:
        after = [number - 1] if number and not earlier else []
    usual = {
        "order": (1 << 32, fields.get("group", GROUP), 0, game_id(number)),
        "table": "friday",
        "version": 3,
        "entrants": entrants,
        "people": people,
        "owners": people,
        "group": GROUP,
        "after": tuple(map(game_id, after)),
        "earlier": tuple(map(game_id, earlier)),
        "verdict": Verdict.VERIFIED,
        "winners": tuple(winners),
        "reason": Ending.CHAIN,
        "fingerprint": b"whole",
    }
    return Result(**usual | fields)


def old_result(serial, players, winners=(), night=0):
    """The result of a game of version 2."""
    order = serial, digest("night", night), serial, game_id(serial)
    return result(serial, players, winners, after=(), order=order, version=2, group=None)


def season(games, names=("Ada", "Tobin", "Žofie", "Оля", "Mirabel", "Wren", "Robot")):
    """Tables of four, eight games a night. Those named first win more often."""
    chance = random.Random(1)
    for number in range(games):
        players = chance.sample(names, 4) if number > 1 else names[3 * number :][:4]
        winner = chance.choices(players, [len(names) - names.index(one) for one in players])
        earlier = [number - 1] if number and number % 8 == 0 else []
        yield result(number, players, winner, earlier=earlier, first_to=3)
