"""The plain values through which a front end talks to its laptop's logic.

A laptop starts from `options` and `network`. It then takes `commands`, and gives back `events` and
a `status`. `settings` is the table of everything that the players agree on before a game, and
`setting_values` holds what one table has chosen. Refusals and notices carry a code from `codes` or
`system_codes`, which the front end puts into words.
`tables` lists the tables that a person could join, each at an `address`. `reception` is what the
laptop stores on behalf of the front end that serves browsers, and `carrying` is what that front end
must know while guests change laptops.
"""
