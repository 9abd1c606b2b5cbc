"""Encrypted links to other laptops, each of which is known by its public key.

- `listener` accepts TCP connections, and `dialler` opens them.
- `interfaces` lists this laptop's addresses, and says which others may be dialled.
- `connection` joins one TCP socket to one ZeroMQ socket, with a `pump` for each direction.
- `curve` makes those ZeroMQ sockets, which encrypt with CURVE.
- `datagrams` sends copies of a connection's urgent messages by UDP.
- `links` treats all the connections to one key as a single link. The rest of the program uses its
  `Transport`.
"""
