"""The tables on this network, as a front end sees them before its laptop joins one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from aquarius_lan.net.api.address import Address


@dataclass(frozen=True)
class ListedTable:
    name: str
    players: tuple[str, ...]
    """The players' names. Both these and `rules` are empty if the table is private, or if it speaks
    another version of the protocol.
    """
    rules: str
    playing: bool
    private: bool
    version: int
    address: Address
    """The address of one of the table's laptops, in the form that `--join` takes."""
    own_version: int
    """The version of the protocol that this program speaks. `version` is the table's."""

    @property
    def other_version(self) -> bool:
        return self.version != self.own_version

    @property
    def newer(self) -> bool:
        return self.version > self.own_version


class TablesInSight(Protocol):
    """A list of tables that keeps itself up to date."""

    def tables(self) -> Sequence[ListedTable]: ...

    def unanswered(self) -> Sequence[object]:
        """Return the tables that have announced themselves but have not answered our
        greeting yet.
        """

    async def settled(self) -> None:
        """Wait until every announced table has answered, or can no longer be expected to."""


class WatchTables(Protocol):
    """Looks for tables for as long as its `async with` block lasts.

    Front ends may not import the network code, so `ui.cli` hands them one of these.
    """

    def __call__(
        self, on_change: Callable[[], None] | None = None, listen: float | None = None
    ) -> AbstractAsyncContextManager[TablesInSight]:
        """Start looking. The list does not count as settled before `listen` seconds have passed."""
