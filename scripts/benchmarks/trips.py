"""One-way trips at a table of four, which is what a slow link multiplies.

The real peers run in the simulator, on links of 50 ms each way with no loss, and their work takes
no time. So these are counts, and the same on any machine. Each is the mean of 60 games.

- `set_up_trips`: from `ready` until the first player can move. A first card that cannot open the
  table is replaced, which adds four trips to some games by chance.
- `move_trips`: from a move being typed until all four show it, over each game's first 12 moves.
- `next_hand_trips`: from the same moment until the next player can move.
"""

from statistics import mean

from harness.simulator.trips import Trips, count_trips

GAMES = 60


def measure() -> dict[str, float]:
    games = [count_trips(seed=seed) for seed in range(GAMES)]
    return {f"{name}_trips": mean(getattr(game, name) for game in games) for name in Trips._fields}
