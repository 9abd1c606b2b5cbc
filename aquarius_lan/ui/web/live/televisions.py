"""The screens that watch by the guests' link. Each is known again by its browser's token."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.net.api.reception import token_digest
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.text.refusals import PageError
from aquarius_lan.ui.web.live.guests import Visitor

_KEPT = 8
"""Of those that have no page open."""


class Televisions:
    def __init__(self, hub: Hub, known: Iterable[str]) -> None:
        self._hub = hub
        self._by_digest = {digest: self._new() for digest in known}

    def __iter__(self) -> Iterator[Visitor]:
        return iter(tuple(self._by_digest.values()))

    @property
    def known(self) -> tuple[str, ...]:
        """The digests of their tokens."""
        return tuple(self._by_digest)

    def admit(self, token: str, invited: bool) -> Visitor:
        """One that has been admitted before needs no invitation. Raises `Refusal`."""
        digest = token_digest(token)
        if digest not in self._by_digest:
            if not invited:
                raise Refusal(PageError.NOT_INVITED)
            idle = [key for key, one in self._by_digest.items() if not one.pages]
            for key in idle[: 1 - _KEPT]:
                self._hub.close(self._by_digest.pop(key).viewer)
            self._by_digest[digest] = self._new()
        return self._by_digest[digest]

    def _new(self) -> Visitor:
        return Visitor(Viewer(self._hub, outsider=True, keeps_score=True))
