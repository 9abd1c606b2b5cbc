"""Five laptops on a Wi-Fi with a round trip of 300 ms, which loses 15% of the frames each way.

Each is a `play --auto normal --chain 4 --json` process in its own network namespace, and all start
at once. Three games are played, each on a new network. Without tap devices there are no figures.

- `poor_first_turn_s`: from the start until all five see the first card; the median.
- `poor_move_s`: a whole turn. It is the time from then until the end, for each move; the median.
- `poor_shown_s`, `poor_shown_p95_s`: from the mover's own `played` until the last of the five has
  printed `played` or `move` for that number. The median and the 95th percentile of all moves.
- `poor_failed_deals`, `poor_new_hosts`: in the worst game, as told to the player who saw most.
- `poor_verified`: the games that all five judged VERIFIED.
"""

import statistics
from typing import NamedTuple

from harness.lan import has_wifi
from harness.players import Event, Party, Player, setbacks
from harness.wifi import POOR

GAMES = 3


class _Game(NamedTuple):
    first_turn: float
    move: float
    shown: list[float]
    failed_deals: int
    new_hosts: int
    verified: bool


def _shown(players: list[Player], move: Event) -> float:
    times = {one.name: one.wait("played move", number=move["number"])["time"] for one in players}
    return float(max(times.values()) - times[move["player"]])


def _game() -> _Game:
    with Party(5, link=POOR) as party:
        players = party.seat(5, "--auto", "normal", "--chain", "4")
        begun = max(player.wait("start")["time"] for player in players)
        ended = max(player.wait("end")["time"] for player in players)
        moves = players[0].all("move")
        verified = all(player.wait("verdict")["verdict"] == "VERIFIED" for player in players)
        return _Game(
            begun - players[0].started,
            (ended - begun) / len(moves),
            [_shown(players, move) for move in moves],
            *setbacks(players),
            verified,
        )


def measure() -> dict[str, float]:
    if not has_wifi():
        return {}
    games = [_game() for _ in range(GAMES)]
    shown = [seconds for game in games for seconds in game.shown]
    return {
        "poor_first_turn_s": statistics.median(game.first_turn for game in games),
        "poor_move_s": statistics.median(game.move for game in games),
        "poor_shown_s": statistics.median(shown),
        "poor_shown_p95_s": statistics.quantiles(shown, n=20, method="inclusive")[-1],
        "poor_failed_deals": max(game.failed_deals for game in games),
        "poor_new_hosts": max(game.new_hosts for game in games),
        "poor_verified": sum(game.verified for game in games),
    }
