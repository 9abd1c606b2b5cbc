"""Gathering for a game, with no leader.

Each laptop sends a bid: its `own_seats`, its `proposals`, and the order in which it saw laptops
(`arrivals`) and people (`queue`) come. `seating` and `draft` are pure functions of all `bids`, so
all laptops get one draft, with its `night`. `readiness` says who accepts it, and `signatures`
make it the charter. `lobby` drives all this. `removals` and `holdups` deal with a laptop that is in
the way. `company` gives everyone here one of the `names`, and `display` is for screens.
"""
