"""Bounds on what others can make a peer do or hold. All are well above real use."""

MESSAGE_BYTES = 512 * 1024
GREETING_BYTES = 4096
"""For a message from a link that has not passed the handshake."""
MESSAGES_PER_SECOND = 2000
MESSAGE_BURST = 10_000
BYTES_PER_SECOND = 8 * 1024 * 1024
BYTE_BURST = 32 * 1024 * 1024
GUESTS = 24
"""Laptops at a table besides the players of the running game."""
HANDSHAKES = 64
"""Links that have not passed the handshake yet."""
ADDRESSES = 32
"""For one laptop."""
CHAT_CHARACTERS = 500
CHAT_PER_SECOND = 5
CHAT_BURST = 50
