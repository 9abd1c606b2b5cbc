"""All that the program keeps in its own folder. Nothing here words anything.

A laptop saves through its `store`, which keeps a `journal` for each game and files the record
at the end. `catalogue` knows where games lie; `unfinished` and `history` read them, with a `cache`.
The `archive` has the finished records, for a laptop's scores and their exchange, and `unconfirmed`
the secrets of games that ended without this laptop.
Beside the games are `settings`, `keys` and the `logfile`. `disk` makes writes survive a power cut.
"""
