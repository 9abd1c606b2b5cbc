"""Our own shuffles, which take long and so are made in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.protocol.game.channel import GameChannel


class Mixing:
    """Runs one job at a time, and starts on ours while the shuffle before it is being checked."""

    def __init__(self, channel: GameChannel) -> None:
        self._channel = channel
        self._busy = False
        self._made: Entry | None = None
        self._ahead_of: bytes | None = None

    def entry(self, state: Match, candidates: Iterable[Entry]) -> Entry | None:
        """Our MIX for this very state. One that was made ahead stays here until then."""
        channel, mixer = self._channel, state.need.peer
        if self._made is not None and self._made.previous == state.hash:
            return self._made
        if self._busy or mixer is None:
            return None
        if mixer in channel.own_peers:
            signer = channel.signers[mixer]
            self._start(lambda: signer.duty(state))
            return None
        following = min(state.present - state.mixed - {mixer}, default=None)
        if (
            following is not None
            and following in channel.own_peers
            and self._ahead_of != state.hash
        ):
            theirs = (one for one in candidates if one.slow and one.previous == state.hash)
            if before := next((one for one in theirs if one.author == mixer), None):
                self._ahead_of, signer = state.hash, channel.signers[following]
                self._start(lambda: signer.mix_ahead(state, before))
        return None

    def _start(self, job: Callable[[], Entry | None]) -> None:
        def made(entry: Entry | None) -> None:
            self._made, self._busy = entry, False

        self._busy = True
        self._channel.context.work(job, made)
