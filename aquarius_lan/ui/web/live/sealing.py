"""The cryptography of a page's channel. `static/channel.js` is its other half.

Each side makes a fresh X25519 key. The session's two keys come from their exchange and the link's
secret, so a recording offers nothing against which to try a secret, and knowing the secret does not
open a recording. The page must seal first, so a stranger who calls gets nothing to try either.

What travels is lines of base64: a public key from each side, and then one secretbox to a line.
"""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator
from itertools import count

from nacl.exceptions import CryptoError
from nacl.public import Box, PrivateKey, PublicKey
from nacl.secret import SecretBox

_LABEL = b"aquarius-lan page 1"
_STEP = 512
_LARGEST_BY_STEPS = 4096
ROOM_FOR_A_HAND = 2048
"""Any hand fits, with its goals, in any language."""


class Unreadable(Exception):
    """A line was malformed, sealed under another key, or not the next in its order."""


def padded_size(length: int, hand: int = 0, moves: int = 0) -> int:
    """The size at which a message travels. `hand` and `moves` are the bytes that depend on cards.

    Those get a room of their own, so that they cannot tip the rest over the edge of its size.
    """
    rest = length - hand - moves
    size = -(-rest // _STEP) * _STEP if rest <= _LARGEST_BY_STEPS else _room(rest, _STEP, 2)
    if moves:
        return size + _room(hand + moves, 2 * ROOM_FOR_A_HAND, 4)
    return size + (hand and _room(hand, ROOM_FOR_A_HAND, 4))


def _room(length: int, size: int, growth: int) -> int:
    while size < length:
        size *= growth
    return size


class Seal:
    """One side's keys. Each direction counts its messages, and the count is the nonce."""

    def __init__(self, sending: bytes, receiving: bytes) -> None:
        self._sending, self._sent = SecretBox(sending), _nonces()
        self._receiving, self._received = SecretBox(receiving), _nonces()

    def close(self, message: bytes, hand: int = 0, moves: int = 0) -> bytes:
        """`message` is JSON or empty, so spaces can pad it."""
        padded = message.ljust(padded_size(len(message), hand, moves)) if message else b""
        return base64.b64encode(self._sending.encrypt(padded, next(self._sent)).ciphertext)

    def open(self, line: bytes) -> bytes:
        """Raises `Unreadable`."""
        try:
            return self._receiving.decrypt(_decoded(line), next(self._received)).rstrip(b" ")
        except (ValueError, CryptoError):
            raise Unreadable from None


class KeyExchange:
    """One side's fresh key, for one connection."""

    def __init__(self) -> None:
        self._key = PrivateKey.generate()
        self.line = base64.b64encode(bytes(self._key.public_key))

    def seal(self, their_line: bytes, secret: str, as_page: bool = False) -> Seal:
        """Raises `Unreadable`, also for a key that would fix the result of the exchange."""
        try:
            theirs = _decoded(their_line)
            shared = Box(self._key, PublicKey(theirs)).shared_key()
        except (ValueError, CryptoError):
            raise Unreadable from None
        ours = bytes(self._key.public_key)
        both = ours + theirs if as_page else theirs + ours
        keys = hashlib.sha512(_LABEL + shared + both + secret.encode()).digest()
        from_page, to_page = keys[:32], keys[32:]
        return Seal(from_page, to_page) if as_page else Seal(to_page, from_page)


def _decoded(line: bytes) -> bytes:
    """Raises `ValueError`. The library alone would take several spellings of the same bytes."""
    if base64.b64encode(decoded := base64.b64decode(line)) != line:
        raise ValueError
    return decoded


def _nonces() -> Iterator[bytes]:
    return (number.to_bytes(SecretBox.NONCE_SIZE, "big") for number in count())
