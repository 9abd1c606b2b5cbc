"""The rules of Aquarius: deterministic, with no I/O, clock or randomness of their own.

A `game` takes `moves` that are `legal` under its `rules`, and lays `cards` on the `board`. Hidden
cards are slots, and for a shuffle or a card's face it `waits`: on `fair` in a real game, on the
`dealer` elsewhere. A `view` is what one seat may see, and a `trace` a whole game with open cards.
"""
