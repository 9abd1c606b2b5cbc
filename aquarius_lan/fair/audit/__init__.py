"""Judging a game from its records.

The `auditor` replays the log, weighs the `evidence`, and checks what the seeds `reveal`. Its report
is made of `findings`. `merging` makes one record of several laptops' records of a game.
"""
