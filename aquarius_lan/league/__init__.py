"""Scores and ratings, from audited records alone. The same records give the same answers anywhere.

An audit's report becomes a `Result` (`results`). A table's results fall into `groups`, in the one
order that their charters give. A group's games make the score of a `night` and the all-time ranking
(`standings`, with `ratings`), in which `people` are told apart. A running laptop keeps them in a
`Scorebook`, and `outlook` works out from it which games the next one comes after.
"""
