"""How the laptops agree on one log.

- `election` decides which peer is the host, and replaces a host that fails.
- `ordering` proposes entries, votes on them and counts the votes.
- `ledger` checks entries, holds the committed ones, and catches up with other laptops.
- `settling` finds the latest state that is certain enough for secrets to be sent.
- `recall` finds out, after a restart, what this laptop has already signed.
- `accusations` halts the game when there is proof of a cheat or a fork.
"""
