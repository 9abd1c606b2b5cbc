"""What makes a game fair: the sealed deck, the signed log, the record and its audit.

`crypto` has the mathematics, `log` checks entries with it, and `audit` judges a whole log. All that
is public: a peer's secrets are in its `signer`, which makes its entries. Nothing here reads a
clock, a file, a socket or a random source. A peer is its 0-based number in the roster.
docs/internals/record-format.md gives every byte and equation.
"""
