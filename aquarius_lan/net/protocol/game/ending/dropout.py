"""Decides when this laptop should stop following a game that has not ended.

There is one function for each role that it can have: a watcher, a player during the set-up, and a
player in a game that has begun. Each returns a `Dropout`, or None to stay.
"""

from __future__ import annotations

from dataclasses import dataclass

from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.dealing.rounds import Rounds


@dataclass(frozen=True)
class Dropout:
    """The reason why this laptop goes back to the lobby."""

    notice: Notice | None = None
    set_up_failed: bool = False
    bluffers: tuple[bytes, ...] = ()
    """The keys of the laptops that claimed to be in a running game which never began."""
    stands_still: bool = False
    """True if the game has only been idle. If play goes on, it is worth watching again."""


def of_watcher(channel: GameChannel, ledger: Ledger, queues: bool) -> Dropout | None:
    """Stop watching a game that does not begin, or whose players have all fallen silent.

    `queues` says that people at this laptop are waiting for the next game. In that case we also
    stop watching a game in which nobody has played for a long time.
    """
    waits = channel.context.waits
    if not ledger.state.begun and channel.context.now - ledger.moved_at > waits.setup_stall:
        return Dropout(bluffers=tuple(channel.keys[other] for other in channel.in_touch()))
    silence = min(map(channel.silence, channel.others))
    if silence > waits.setup_silence or (silence > waits.alone and _deserted(channel)):
        return Dropout()
    if queues and ledger.stands_still:
        minutes = round(timing.STANDSTILL / 60)
        return Dropout(Notice(NoticeCode.STANDS_STILL, {"minutes": minutes}), stands_still=True)
    return None


def of_set_up(channel: GameChannel, ledger: Ledger, rounds: Rounds) -> Dropout | None:
    """Give up a set-up in which a peer has dealt a wrong value, walked out or stalled."""
    context = channel.context
    if rounds.bad_dealer is not None:
        dealer = channel.name_of(rounds.bad_dealer)
        return Dropout(Notice(NoticeCode.BAD_DEAL, {"player": dealer}), set_up_failed=True)
    at_fault = [other for other in channel.others if _walked_out(channel, other)]
    if not at_fault:
        if context.now - max(ledger.moved_at, channel.since) <= context.waits.setup_stall:
            return None
        at_fault = rounds.holdouts(ledger.state)
    names = channel.names(at_fault)
    return Dropout(Notice(NoticeCode.SETUP_FAILED, {"players": names}), set_up_failed=True)


def of_player(channel: GameChannel) -> Dropout | None:
    """Put an unfinished game aside if it only keeps us from the people who are here now.

    For example, we have resumed last week's game, none of its players is here, and other laptops
    are gathering in the lobby.
    """
    if min(map(channel.silence, channel.others), default=0) < channel.context.waits.alone:
        return None
    if keeps_table(channel):
        return None
    if any(
        heartbeat.bid is not None or (heartbeat.progress and not channel.is_here(heartbeat))
        for heartbeat in channel.heartbeats().values()
    ):
        return Dropout(Notice(NoticeCode.OLD_GAME_SHELVED, {"game": channel.game_id.hex()}))
    return None


def keeps_table(channel: GameChannel) -> bool:
    """Return whether a game without a majority should still keep the table for its players.

    It should if we have heard another of its players since we started, and none of them is at the
    table doing something else. It is then tonight's game, and they are expected back.
    """
    return bool(channel.progress_of) and not _deserted(channel)


def _deserted(channel: GameChannel) -> bool:
    return any(_elsewhere(channel, other) for other in channel.others)


def _walked_out(channel: GameChannel, other: int) -> bool:
    silence, waits = channel.silence(other), channel.waits_for(other)
    # A player that has been in this game and is now elsewhere has walked out. One that is still in
    # the lobby, and has never been in this game, may just not have received the charter yet.
    if channel.hung_up(other) or (other in channel.progress_of and _elsewhere(channel, other)):
        return silence > waits.redial
    return silence > waits.setup_silence


def _elsewhere(channel: GameChannel, other: int) -> bool:
    """Return whether that peer's laptop is at the table, but is not following this game."""
    heartbeat = channel.heartbeats().get(channel.keys[other])
    return heartbeat is not None and not channel.is_here(heartbeat)
