"""Everything that a person can type or tap, apart from moves. All of it is pure.

`catalogue` is the table of verbs, and each of its rows is a `verb`. A row names its `parameters`,
the function in `making` that turns them into a request, the `conditions` under which it is allowed
and offered, and its entry in the page's `menu`. The `parser`, `completion` and the `listing` for
`help` are derived from the table.
"""
