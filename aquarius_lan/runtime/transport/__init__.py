"""Encrypted links to other peers, by key.

The `listener` accepts TCP sockets, and the `dialler` opens them from this laptop's `interfaces`.
Each becomes a `connection`, where a `pump` moves bytes to and from a ZeroMQ socket that speaks
`curve`. `links` makes one link of all the connections to a key.
"""
