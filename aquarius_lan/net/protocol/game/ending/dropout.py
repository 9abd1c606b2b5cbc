"""When to stop following a game that has not ended."""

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
    """Why this laptop goes back to the lobby."""

    notice: Notice | None = None
    set_up_failed: bool = False
    bluffers: tuple[bytes, ...] = ()
    """Those who said that a game was running, which had never begun."""
    stands_still: bool = False
    """The game may yet go on, and is then worth watching again."""


def of_watcher(channel: GameChannel, ledger: Ledger, queues: bool) -> Dropout | None:
    """`queues` tells that people at this laptop wait for the next game."""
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
    """An unfinished game is left if it only keeps us from the people who are here now."""
    if min(map(channel.silence, channel.others), default=0) < channel.context.waits.alone:
        return None
    if keeps_table(channel):
        return None
    if any(
        heartbeat.offer is not None or (heartbeat.progress and not channel.is_here(heartbeat))
        for heartbeat in channel.heartbeats().values()
    ):
        return Dropout(Notice(NoticeCode.OLD_GAME_SHELVED, {"game": channel.game_id.hex()}))
    return None


def keeps_table(channel: GameChannel) -> bool:
    """Whether a game without a majority is tonight's, and its missing players are expected back."""
    return bool(channel.progress_of) and not _deserted(channel)


def _deserted(channel: GameChannel) -> bool:
    return any(_elsewhere(channel, other) for other in channel.others)


def _walked_out(channel: GameChannel, other: int) -> bool:
    silence, waits = channel.silence(other), channel.waits_for(other)
    # One that is still in the lobby, and has never been in this game, has yet to hear of it.
    if channel.hung_up(other) or (other in channel.progress_of and _elsewhere(channel, other)):
        return silence > waits.redial
    return silence > waits.setup_silence


def _elsewhere(channel: GameChannel, other: int) -> bool:
    """Whether that player is at the table, but not in this game."""
    heartbeat = channel.heartbeats().get(channel.keys[other])
    return heartbeat is not None and not channel.is_here(heartbeat)
