"""Reads the parts of a typed line, in the same way for every front end. All of it is pure.

`drafts` reads moves, `names` finds players and words, and `values` reads numbers. `keyboards` and
`card_words` let people type these in their own letters and language. `notation` turns a move back
into a line. Whole lines are read by `ui.verbs`.
"""
