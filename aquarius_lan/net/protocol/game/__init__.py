"""One laptop's part in one game.

The `replica` builds all the other parts and is the only way to reach them. Start reading there.

- `controls` checks the commands that a person gives, and `authoring` picks the entry that this
  laptop signs next.
- `consensus` makes all laptops agree on one log of entries.
- `dealing` makes the deck's joint key, and gives out the shares that open cards.
- `attendance` deals with players who are slow, away or leaving.
- `ending` reveals the seeds and audits the game, or decides to stop following it.
- `channel` is how every part sends a message, saves to disk, and learns who has been heard.
- `phase`, `situation` and `waiting` describe the game for those who show it.

In these modules, "we" and "our" mean this laptop. docs/internals/protocol.md explains the rules
that they follow, and docs/architecture.md has a glossary.
"""
