"""The addresses at which other laptops are said to listen.

Addresses come from our own discovery and from other laptops, which may lie. So each source's list
is kept separately, and no source can crowd out what another has said.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable
from itertools import accumulate, chain, zip_longest
from typing import TypeVar

from aquarius_lan.net.api.address import Address, from_texts
from aquarius_lan.net.protocol import limits

T = TypeVar("T")

_LONGEST_ADDRESS = len("[ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff]:65535")
_CHARACTERS = limits.ADDRESSES * len("255.255.255.255:65535")
"""The most characters that all the addresses of one laptop may have together."""


def plausible(texts: Iterable[str]) -> tuple[Address, ...]:
    """Keep those texts that are addresses, up to a limit on their total length.

    We pass addresses on. Without the limit, a liar could make our own messages so long that the
    others would ban us.
    """
    addresses = from_texts(one for one in texts if one.isascii() and len(one) <= _LONGEST_ADDRESS)
    lengths = accumulate(len(str(address)) for address in addresses)
    return addresses[: sum(length <= _CHARACTERS for length in lengths)]


def in_turns(sources: Iterable[Iterable[T]]) -> list[T]:
    """Merge lists fairly: the first item of each, then the second of each, and so on, without
    repeats.
    """
    mixed = chain.from_iterable(zip_longest(*sources))
    return list(dict.fromkeys(item for item in mixed if item is not None))


class Contacts:
    """Keeps addresses by link and by source. A source is a laptop's key, or None for
    our discovery.
    """

    def __init__(self) -> None:
        self._said: dict[bytes, dict[bytes | None, tuple[Address, ...]]] = {}

    def __contains__(self, link: bytes) -> bool:
        return link in self._said

    def __len__(self) -> int:
        return len(self._said)

    def addresses(self, link: bytes) -> tuple[Address, ...]:
        return tuple(in_turns(self._said.get(link, {}).values())[: limits.ADDRESSES])

    def note(self, link: bytes, source: bytes | None, addresses: tuple[Address, ...]) -> None:
        self._said.setdefault(link, {})[source] = addresses

    def forget(self, link: bytes) -> None:
        self._said.pop(link, None)

    def forget_source(self, source: bytes) -> None:
        """Forget what this source has said, except about links of which no other source
        has spoken.
        """
        for said in self._said.values():
            if len(said) > 1:
                said.pop(source, None)

    def least_credible(self, spared: Container[bytes]) -> bytes | None:
        """Choose the link to forget when there are too many, or return None if all are `spared`.

        The caller spares the links that have answered. Of the rest we take the oldest one whose
        sources have named the most such links. A liar who invents many laptops thus pushes out only
        its own inventions.
        """
        doubtful = {link: said for link, said in self._said.items() if link not in spared}
        named = Counter(source for said in doubtful.values() for source in said)
        return max(doubtful, key=lambda link: min(named[s] for s in doubtful[link]), default=None)
