"""Bounds on what other laptops can make this one do or store. All are well above real use.

The players of a game get higher limits than the other laptops, which are called non-players here.
"""

from aquarius_lan.bounds import Allowance

MESSAGE_BYTES = 512 * 1024
EXTRA_HEARTBEATS_PER_SECOND = 30
"""A laptop sends an extra heartbeat when it has news, but never more of them than this."""
COPIED_BYTES = 20 * 1024
"""The longest message of which a copy is sent by datagram. A shuffle of the deck fits."""
COPIED_BYTES_PER_SECOND = 32 * 1024
"""How much is copied for one laptop. Unlike TCP, datagrams do not slow down for a full network."""
GREETING_BYTES = 4096
GREETINGS_PER_SECOND = 50
GREETING_BURST = 300
"""The limits on greetings also cover anything else that a link sends before its handshake ends."""
MESSAGES_PER_SECOND = 2000
BYTES_PER_SECOND = 8 * 1024 * 1024
BURST_SECONDS = 4
"""A sender may use up this many seconds' worth of its rate at once."""
NON_PLAYERS = 24
"""The most laptops at a table besides the players of its game. In a lobby, all laptops count."""
NON_PLAYER_MESSAGE_BYTES = 64 * 1024
NON_PLAYER_MESSAGES_PER_SECOND = 500
NON_PLAYER_BYTES_PER_SECOND = 256 * 1024
ALL_NON_PLAYERS_SHARE = 3
"""All non-players together get this many times the rate of one, so they cannot starve a game."""
RELAY_SHARE = 4
"""The relays of one sender through one neighbour get that sender's rates divided by this."""
DETOUR_SHARE = 5
"""Our relays to one laptop get our rate for relays divided by this, to leave room for others."""
PASSWORD_TRIES_PER_SECOND = 2
PASSWORD_TRY_BURST = 30
LOG_BYTES = 40 * 1024
"""The most bytes of entries in one answer to a laptop that is catching up with the log."""
WATCHER_BYTES_PER_SECOND = 1024 * 1024
"""How fast a player sends the log to all the watchers together while they catch up."""
ANSWERS_PER_SECOND = 80
"""How often we answer one player's heartbeats, and separately its requests for the log.

Answers can be long or many. Without this limit, a laptop could ask for so much that we would exceed
the limits of whoever forwards our answers.
"""
SEATS_AT_A_LAPTOP = 16
"""The most people and bots that one laptop may bring, whether or not they have a seat."""
DELEGATIONS = 8
"""The most laptops for which a guest's key signs when the guest's own laptop leaves."""
ENTRUSTS_PER_SECOND = 5
"""How often one laptop may ask us to take its guests, since each guest's keys must be checked."""
QUEUE = 64
"""The most people who can want a seat at one table."""
NON_PLAYER_ANSWERS_PER_SECOND = 20
"""This takes the place of `ANSWERS_PER_SECOND` for a non-player."""
WATCHER_SHARE = 4
"""One watcher gets `WATCHER_BYTES_PER_SECOND` divided by this, so it cannot starve the rest."""
CLEARED_READIES = 3
"""The players are told of a laptop that clears their ready more often than this in a short time."""
EVIDENCE = 12
"""The most pieces of evidence of cheating that are kept for one game."""
HANDSHAKES = 64
"""The most links that may be open without having passed the handshake."""
ADDRESSES = 32
"""The most addresses that are kept for one laptop."""
CHAT_CHARACTERS = 500
CHAT_PER_SECOND = 5
CHAT_BURST = 50


class Traffic:
    """Limits both the number of one sender's messages and their total size."""

    def __init__(self, messages_per_second: int, bytes_per_second: int) -> None:
        self._messages = Allowance(messages_per_second, messages_per_second * BURST_SECONDS)
        self._bytes = Allowance(bytes_per_second, bytes_per_second * BURST_SECONDS)

    def take(self, now: float, size: int) -> bool:
        return self._messages.take(now) and self._bytes.take(now, size)


def player_traffic() -> Traffic:
    return Traffic(MESSAGES_PER_SECOND, BYTES_PER_SECOND)


def non_player_traffic(non_players: int = 1) -> Traffic:
    return Traffic(
        non_players * NON_PLAYER_MESSAGES_PER_SECOND, non_players * NON_PLAYER_BYTES_PER_SECOND
    )


def relay_traffic(player: bool, share: int = 1) -> Traffic:
    share *= RELAY_SHARE
    if player:
        return Traffic(MESSAGES_PER_SECOND // share, BYTES_PER_SECOND // share)
    return Traffic(NON_PLAYER_MESSAGES_PER_SECOND // share, NON_PLAYER_BYTES_PER_SECOND // share)
