"""Bounds on what others can make a peer do or hold. All are well above real use."""

from aquarius_lan.bounds import Allowance

MESSAGE_BYTES = 512 * 1024
EXTRA_HEARTBEATS_PER_SECOND = 30
"""News travels in an extra heartbeat, but nobody can make us send more than these."""
GREETING_BYTES = 4096
GREETINGS_PER_SECOND = 50
GREETING_BURST = 300
"""Greetings, and whatever else a link sends before it has passed the handshake."""
MESSAGES_PER_SECOND = 2000
BYTES_PER_SECOND = 8 * 1024 * 1024
BURST_SECONDS = 4
"""A sender may use this many seconds of its rate at once."""
NON_PLAYERS = 24
"""Laptops at a table besides the players of its game. In a lobby, that is all of them."""
NON_PLAYER_MESSAGE_BYTES = 64 * 1024
NON_PLAYER_MESSAGES_PER_SECOND = 500
NON_PLAYER_BYTES_PER_SECOND = 256 * 1024
ALL_NON_PLAYERS_SHARE = 3
"""Together they are heard at this many times the rate of one, so they cannot starve a game."""
RELAY_SHARE = 4
"""One origin's relays, through one neighbour, get its own rates divided by this."""
DETOUR_SHARE = 5
"""Our relays to one laptop get what we may relay divided by this, and leave room for the rest."""
PASSWORD_TRIES_PER_SECOND = 2
PASSWORD_TRY_BURST = 30
LOG_BYTES = 40 * 1024
"""Of entries in one answer to a peer that is catching up."""
WATCHER_BYTES_PER_SECOND = 1024 * 1024
"""What a player sends to all spectators together, so that they catch up."""
ANSWERS_PER_SECOND = 80
"""To one player's heartbeats, and again to its requests for the log. Answers may be long or
many, and without a limit the asker could push us past the limits of whoever forwards them."""
SEATS_AT_A_LAPTOP = 16
"""Its people, seated or not, and its bots."""
QUEUE = 64
"""People who want a seat at one table."""
NON_PLAYER_ANSWERS_PER_SECOND = 20
"""Likewise to one non-player's."""
WATCHER_SHARE = 4
"""One spectator gets the bytes for all of them divided by this, so it cannot starve the rest."""
CLEARED_READIES = 3
"""A laptop that clears the others' ready more often than this, in a short time, is named."""
EVIDENCE = 12
HANDSHAKES = 64
"""Links that have not passed the handshake yet."""
ADDRESSES = 32
"""For one laptop."""
CHAT_CHARACTERS = 500
CHAT_PER_SECOND = 5
CHAT_BURST = 50


class Traffic:
    """An allowance of messages and of their bytes."""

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
