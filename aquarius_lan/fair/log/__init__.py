"""The signed log, and the state that it leads to.

A `charter` with its `agreement` begins the log, and fixes the `turn_order`. `match` takes `entries`
one at a time, reads their `bodies`, and moves the engine's game, the sealed `deck`, the `roster`
and `presence` along. `handover` and `leaving` judge the entries that give a seat to someone else,
and `moving` those that take it to another laptop. Beside the log, peers sign `statements` such as
votes, send `parcels` of shares, and show `evidence`. `record` is all of it as a file, and
`versions` has what differs between its versions.
"""
