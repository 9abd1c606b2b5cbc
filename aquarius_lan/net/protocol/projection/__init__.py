"""Describes a game in the types of `net.api`, which are all that front ends know.

`game_status` says how things stand, and `game_events` says what has changed. `early_move` shows a
move before its commit. They only read the replica, and never change its log.
"""
