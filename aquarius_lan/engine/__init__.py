"""The rules of Aquarius: deterministic, with no I/O, clock or randomness of their own."""
