"""The limits on the exchange of records. docs/internals/network.md states them."""

RECORD_BYTES = 2 << 20
LISTED_GAMES = 10_000
"""A laptop lists its newest games, up to this many."""
RECORDS_PER_RUN = 500
BYTES_PER_RUN = 64 << 20
"""The most that we fetch until the program is started again.

Like `RECORDS_PER_RUN`, it counts good and bad records from all laptops together.
"""
BAD_RECORDS = 3
"""We stop asking a laptop once it has sent this many bad records."""
TRIAL_RECORDS = 3
"""How many records we ask of a laptop that offers some, although we know of no group with it."""

PIECES_PER_SECOND = 12
"""How many pieces we ask for in a second. A page of the list counts as one piece."""
ANSWERS_PER_SECOND = 16
ALL_ANSWERS_PER_SECOND = 48
OPEN_RECORDS = 4
"""How many of our records we hold in memory for the laptops that are fetching them."""
READS_PER_SECOND = 8

FAST_ROUND_TRIP = 0.05
"""During a game, the exchange uses only links whose round trip takes fewer seconds than this."""
ANNOUNCE_SECONDS = 5.0
RETRY_SECONDS = 30.0
"""How long we wait before we confirm a game again, if the disk did not take its record."""
TRIES = 4
TURN_SECONDS = 120.0
"""How long we fetch from one laptop before the others get their turns."""
