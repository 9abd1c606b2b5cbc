"""All that the program keeps in its own folder. Nothing here words anything.

A laptop saves through its `store`, which keeps a `journal` for each game and files the record
at the end. `catalogue` knows where games lie; `unfinished` and `history` read them, with a `cache`.
An `archive` is one table's finished records, for a laptop's scores and their exchange.
Beside the games are `settings`, `keys` and the `logfile`. `disk` makes writes survive a power cut.
"""
