"""Gathers laptops for a game, without any of them being the leader.

Each laptop sends a bid in its heartbeat. The bid holds its `own_seats`, its `proposals` for the
settings, and the order in which it saw laptops and people (the `queue`) come. `bids` says which of
the bids count. `seating` and `draft` are pure functions of those bids, so all laptops arrive at the
same draft. `readiness` records who accepts the draft, and collects the signatures that turn it into
the game's charter. `lobby` drives all this.

`past` decides from the bids which group and night the game belongs to, and `continuity` holds that
against this laptop's own records.

`removals` and `holdups` deal with a laptop that is in the others' way. `company` lists everyone at
the table, and `names` makes their names unique.
"""
