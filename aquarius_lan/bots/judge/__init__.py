"""The review of a finished game.

`chances` gives each seat's chance to win with all cards open, by a network whose weights are read
from weights.json. `moves` judges one move on its seat's view alone, with the worlds and the
network of `hard`. `review` does both for every turn, and tells luck from skill.

A record must give the same review on any laptop. So every choice here is made on whole numbers,
every budget is a count, and every guess is seeded by the turn's number.
"""
