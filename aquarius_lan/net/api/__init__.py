"""All that a front end may know of a peer: plain values.

A peer starts from `options` and `network`, takes `commands`, and gives `events` and a `status`.
Refusals and notices carry `codes` or `system_codes`. `tables` lists where one could sit, each at an
`address`. `reception` is what the peer stores for the front end that serves browsers.
"""
