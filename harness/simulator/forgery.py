"""Changing any one field of any message, and signing it again where the forger's key allows."""

from collections import defaultdict
from enum import Enum

from msgspec import Struct
from msgspec.structs import astuple, replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.log.entries import Entry
from aquarius_lan.fair.log.statements import Statement
from aquarius_lan.net.protocol.messages import MAX_COUNT

_REMEMBERED = 40


def _parts(value):
    """An entry is opened up, so that what its author signed can be changed too."""
    if isinstance(value, Entry):
        return {**_parts(value._fields), "signature": value.signature}
    if isinstance(value, Struct):
        return dict(zip(value.__struct_fields__, astuple(value), strict=True))
    return dict(enumerate(value)) if isinstance(value, tuple) else {}


def fields_in(value, path=(), field=None):
    """Each (path, field, value) inside a value. A field is named like `Vote.term`."""
    for key, part in _parts(value).items():
        name = f"{field}[]" if isinstance(key, int) else f"{type(value).__name__}.{key}"
        yield (*path, key), name, part
        yield from fields_in(part, (*path, key), name)


class Forger:
    """`game` and `peer` are where its identity sits. Without them it signs nothing again."""

    def __init__(self, rng, identity=None, game=None, peer=None):
        self._rng, self._identity, self._game, self._peer = rng, identity, game, peer
        self._seen = defaultdict(list)

    def overhear(self, message):
        """True values make the best lies: they come back later, in the wrong place."""
        for _, field, value in fields_in(message):
            seen = self._seen[field]
            if value not in seen:
                seen.append(value)
                del seen[:-_REMEMBERED]

    def forge(self, message, path, field):
        """The message with a lie in one of its fields. It may no longer parse."""
        if not path:
            return self._other(message, field)
        parts, key = _parts(message), path[0]
        parts[key] = self.forge(parts[key], path[1:], field)
        if isinstance(message, tuple):
            return tuple(parts.values())
        if isinstance(message, Entry):
            return self._entry(message, parts, sign=key != "signature")
        forged = replace(message, **{key: parts[key]})
        if isinstance(forged, Statement) and key != "signature" and self._identity:
            peer = forged.peer if key == "peer" or self._rng.random() < 0.5 else self._peer
            return forged._signed(self._identity, self._game, peer, *astuple(forged)[2:])
        return forged

    def _entry(self, entry, parts, sign):
        signature = parts.pop("signature")
        data = wire.encode(tuple(parts.values()))
        if sign and self._identity:
            signature = self._identity.sign("entry", data)
        try:
            return Entry(data, signature)
        except wire.Malformed:
            return entry

    def _other(self, value, field):
        rng = self._rng
        overheard = [other for other in self._seen[field] if other != value]
        if overheard and (rng.random() < 0.5 or value is None or value == ()):
            return rng.choice(overheard)
        match value:
            case bool():
                return not value
            case Enum():
                return rng.choice(list(type(value)))
            case int():
                near = [0, max(value - 1, 0), value + 1, value + 2, rng.randrange(wire.MAX_PEERS)]
                return rng.choice([*near, MAX_COUNT - 1, MAX_COUNT])
            case bytes() if value:
                at = rng.randrange(len(value))
                flipped = value[:at] + rng.randbytes(1) + value[at + 1 :]
                return rng.choice([flipped, flipped, bytes(len(value)), rng.randbytes(len(value))])
            case str():
                return rng.choice(["", value * 2, value.swapcase(), "\x1b[2J\n"])
            case tuple() if value:
                return rng.choice([(), value[1:], value[:-1], value[::-1], (*value, value[0])])
            case tuple() | None:
                return rng.choice([0, MAX_COUNT, (0,), (MAX_COUNT,)])
        return None
