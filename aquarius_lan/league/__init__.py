"""Scores and ratings, from audited records alone. The same records give the same answers anywhere.

An audit's report becomes a `Result` (`results`). A table's results, in the one order that their
charters give, make the score of a night (`night`) and the all-time ranking (`standings`, with
`ratings`). A running laptop keeps them in a `Scorebook`, which also numbers its next game.
"""
