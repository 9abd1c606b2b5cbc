"""Runs a laptop's logic, the `Node`, with real sockets, files and time.

- `session` is what a front end holds. It starts the driver on a thread of its own.
- `driver` feeds inputs to the node and carries out its effects, using `storage` for files.
- `inputs` is the queue in which sockets and threads leave what they have for the node.
- `lan` carries out the effects on the network. It joins `transport`, which keeps encrypted links to
  other laptops, to `discovery`, which finds them.
- `scorekeeper` gives the node the results of stored games, and works out the standings.
- `awake` keeps the laptop from sleeping while others depend on it.
- `log_lines` decides what is written to the log file.
"""
