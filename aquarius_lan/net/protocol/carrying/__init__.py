"""Moves the guests of a laptop that leaves to another laptop, in a game or between games.

`giving` is the leaver's side and `receiving` the carrier's. `seats` is what both read in the log.
"""
