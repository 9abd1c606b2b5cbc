"""One laptop's logic. It has no I/O and no clock: `messages` and the time go in, and `effects` come
out.

`node` is the way in, and `schedule` says when the node takes a step. `links` knows which laptops
are there and how to reach them. `lifecycle` leads from the `lobby` into a `game` and back, unless
the `lookout` sees another game that the lobby should wait for. `projection` turns a game into a
status and events, and `agreed` reads the settings out of its charter. `chat` carries table talk.
`exchange` passes finished records on, by means of the `record_messages`, and `late_verdicts` tells
of a verdict that changes afterwards. `carrying` moves the guests of a laptop that leaves.

Every part takes the time and its random bytes from the `context`, and leaves its effects there.
`saved` and `saved_lobby` describe what must survive a crash. `timing` and the measured `delays`
bound every wait, and `limits` bounds every size and rate.
The rules are in docs/internals/protocol.md.
"""
