"""The flags that say how a laptop should use the network."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Network:
    interface: str | None = None
    """The one local address to use. With None, the laptop uses all of them."""
    port: int | None = None
    """The port to listen on. With None, the system chooses one."""
    join: str | None = None
    """The `HOST:PORT` of any laptop at the table, for networks on which discovery does not work."""
