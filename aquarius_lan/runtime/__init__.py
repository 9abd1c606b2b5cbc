"""Runs a peer's logic on real sockets, files and time.

A front end holds a `session`. Behind it, on a thread of its own, the `driver` feeds queued `inputs`
to the node and carries out its effects: writes through `storage`, and the rest through `lan`, which
joins the `transport` to `discovery`. `log_lines` picks what goes into the log, and the
`scorekeeper` brings the node the results of stored games.
"""
