"""One laptop's part in one game. The `replica` owns the other parts, and is the only way to them.

`controls` takes commands, and `authoring` picks the entry to sign: from `rounds` and `mixing` in
the set-up, a move, or what `absence`, `seat_wishes` or `leaving` ask for. `election` picks the
host, `ordering` counts the votes, and the `ledger` holds what is committed. Once `settling` says
that all have it, `sharing` opens the cards drawn. `accusations` halts a game on evidence, `dropout`
says when to stop following one, and `endgame` reveals and audits. All talk and save through the
`channel`. What screens show comes out as a `phase`, a `situation` and a reason for `waiting`.
The `clock` and `nudges` hurry a slow player, outside the log. After a restart, `recall` finds out
what this laptop has signed before it signs more.
"""
