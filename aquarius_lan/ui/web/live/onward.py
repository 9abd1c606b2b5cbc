"""How a page follows its guest to another laptop. `static/onward.js` is the other half.

A page is told in advance what to ask at each other laptop's door. Only a laptop that has been
handed the guest knows the referral's digest, so only that one can answer. Its answer is the secret
of its link, sealed, and the question is a hash. A recording of both gives nothing away.
"""

from __future__ import annotations

import base64
from collections.abc import Iterable

from nacl.secret import SecretBox

from aquarius_lan.fair.wire import digest
from aquarius_lan.net.api.carrying import Carrying
from aquarius_lan.net.api.reception import token_digest
from aquarius_lan.ui.web.live.guests import Guest
from aquarius_lan.ui.web.live.options import Json


def section(guest: Guest, carrying: Carrying) -> Json | None:
    """What this guest's page is told. With None, it keeps what an earlier run has told it."""
    if guest.viewer.seat_id is None:
        return None
    moved = guest.viewer.seat_id in carrying.handed_on and not guest.present
    doors = []
    for door in carrying.doors if moved or guest.present else ():
        once = guest.known.referral_to(door.laptop)
        token = token_digest(once)
        key = base64.b64encode(_key(token)).decode()
        origin = f"http://{door.address}"
        doors.append({"origin": origin, "question": _question(token), "key": key, "referral": once})
    return {"doors": doors, "moved": moved}


def answer(question: str, tokens: Iterable[str], secret: str) -> bytes | None:
    """`tokens` are the digests of the referrals of the guests who were handed to this laptop."""
    for token in tokens:
        if _question(token) == question:
            return base64.b64encode(SecretBox(_key(token)).encrypt(secret.encode()))
    return None


def _question(token: str) -> str:
    return digest("onward question", token.encode()).hex()


def _key(token: str) -> bytes:
    return digest("onward answer", token.encode())
