"""The console's pages: the `picker`, the `game`, the `review`, the `replay` and the `tutorial`.

On the game's page, the `presenter` follows the viewer through three screens: `lobby`, `playing` and
`ending`. `move_entry` previews the line being typed, `queries` answers what is only asked, and
`privacy` knows which secret is showing.
"""
