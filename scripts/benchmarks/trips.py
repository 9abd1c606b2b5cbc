"""One-way trips at a table of four, which is what a slow link multiplies.

The real peers run in the simulator, on links of 50 ms each way with no loss, and their work takes
no time. So these are counts, and the same on any machine. Each is the mean of 5 games.

- `set_up_trips`: from `ready` until the first player can move. It is the least of the games,
  because a first card that cannot open the table, and is replaced, adds four trips by chance.
- `move_trips`: from a move being typed until all four show it, over each game's first 12 moves.
- `next_hand_trips`: from the same moment until the next player can move.
"""

from statistics import mean

from harness.simulator.trips import count_trips

GAMES = 5


def measure() -> dict[str, float]:
    games = [count_trips(seed=seed) for seed in range(GAMES)]
    return {
        "set_up_trips": min(game.set_up for game in games),
        "move_trips": mean(game.move for game in games),
        "next_hand_trips": mean(game.next_hand for game in games),
    }
