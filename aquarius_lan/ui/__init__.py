"""All that a player sees and types. Only this package words anything.

`cli` starts a peer and a front end: the `console`, `lines` or the `web`. A front end has a viewer
from `control`, draws its `snapshot`, and submits what `parsing` makes of the input. `text` has the
sentences, in the language that `i18n` chooses. `tutorial` stands in for a peer. `losses` keeps
what the reviews of stored games came to.
"""
