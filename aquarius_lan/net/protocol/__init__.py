"""A peer's logic, with no I/O and no clock: `messages` and the time go in, `effects` come out.

`node` is the way in, and `schedule` says when it takes a step. `links` knows who is there, and
`lifecycle` leads from the `lobby` into a `game` and back, unless the `lookout` sees another game to
wait for. `projection` turns a game into status and events, and `exchange` passes finished records
on. Every part takes the time and chance from the `context`, and leaves its effects there.
`saved` is what must outlive a crash; `timing`, the measured `delays` and `limits` bound every wait
and size. docs/protocol.md has the rules.
"""
