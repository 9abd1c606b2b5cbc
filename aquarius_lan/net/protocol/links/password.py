"""Proves to the other end of a link that we know the table's password, without revealing it.

The SPAKE2 exchange gives both ends the same key if their passwords match, and each end then shows a
MAC made with that key. Someone who does not know the password can test one guess for each exchange,
and learns nothing that would let them test more offline. The exchange is bound to both link keys,
so it cannot be passed on to another link.

The end with the lower key asks, and the other answers. Only the asker ever starts over. If both
could, each restart might cause another at the other end, for ever.
"""

from __future__ import annotations

import hmac
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

from spake2 import SPAKE2_Symmetric
from spake2.ed25519_basic import NotOnCurve
from spake2.spake2 import SPAKEError

from aquarius_lan.fair.wire import digest


@dataclass(frozen=True)
class PasswordProofs:
    """The result of an exchange: the `proof` that we send, and the one that is `expected` back."""

    theirs: bytes
    """The other end's SPAKE2 message, from which both proofs were made."""
    proof: bytes
    expected: bytes

    def accepts(self, proof: bytes) -> bool:
        return bool(self.expected) and hmac.compare_digest(proof, self.expected)


class Attempt:
    """One run of the exchange. Starting it and finishing it each take tens of milliseconds."""

    def __init__(
        self, password: str, mine: bytes, theirs: bytes, entropy: Callable[[int], bytes]
    ) -> None:
        self._links = mine, theirs
        self._pake = SPAKE2_Symmetric(
            # Two systems may encode the same accented letter differently, so we normalise it.
            unicodedata.normalize("NFC", password).encode(errors="surrogatepass"),
            idSymmetric=digest("password", *sorted(self._links)),
            entropy_f=entropy,
        )
        self.message: bytes = self._pake.start()

    def finish(self, theirs: bytes) -> PasswordProofs:
        """Work out the proofs. If the other end's message is invalid, the result
        accepts no proof.
        """
        if len(theirs) != len(self.message) or theirs[:1] != SPAKE2_Symmetric.side:
            return PasswordProofs(theirs, b"", b"")
        try:
            key = self._pake.finish(theirs)
        except (SPAKEError, NotOnCurve, ValueError):
            return PasswordProofs(theirs, b"", b"")
        proof, expected = (hmac.digest(key, link, "sha256") for link in self._links)
        return PasswordProofs(theirs, proof, expected)
