"""Who is there, who has gone, and who is being waited for.

- `absence` votes on playing without someone, and keeps the breaks that players call.
- `seat_wishes` lets this laptop rest, wake, resign or hand on a seat of its own.
- `leaving` hands this laptop's peers to an heir, or takes them over as one.
- `clock` and `nudges` hurry a slow player. Neither of them writes to the log.
"""
