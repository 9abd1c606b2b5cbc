"""How long a peer waits, in seconds. Safety depends on none of these, only progress does."""

BEAT = 0.3
RETRY = 0.25
LAG = 0.1
"""A peer that is behind for less than this is about to commit by itself."""
LONGEST_STEP = 0.25
"""A longer gap between two inputs means that this laptop slept, not that the others did."""
DIRECT_SILENCE = 0.8
"""After this, a link is routed around."""
HOST_SILENCE = 1.5
AWAY_SILENCE = 2.0
LOBBY_SILENCE = 3.0
SETUP_SILENCE = 5.0
SETUP_STALL = 10.0
FORGET = 30.0
"""A guest that has been silent for this long no longer takes up a place."""
BAN = 10.0
"""For a laptop that went past a limit."""
LOOK_AROUND = 1.0
"""A laptop with enough seats of its own still listens this long for a table to join."""
CONNECT = 0.5
"""A laptop that we have just dialled may be about to tell us of a running game."""
NEWCOMER = 10.0
ALONE = 3.0
HANDSHAKE = 10.0
SKIP_AFTER = 30.0
WISH = 120.0
"""How long a typed vote stands."""
SLOW = 1.0
"""After this, the screen names whoever holds things up."""
SEEDS = 5.0
SEEDS_WITHOUT_MAJORITY = 30.0
"""Too few seeds during an outage are worth a longer wait than a seed that is withheld."""
GATHER_EVIDENCE = 1.0
LINGER = 10.0
LAST_WORDS = 1.0
