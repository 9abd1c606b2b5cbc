"""Finding tables on the network, and finding out why none is found.

The `announcer` keeps `mdns` going, and a `probe` asks a laptop that was heard for its greeting.
`listing` makes the list of tables from both. `doctor` tries each step, and ends with a `link_test`.
"""
