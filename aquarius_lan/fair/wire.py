"""Bytes in and out: msgpack checked against typed structs, and labelled hashes.

Whatever is decoded may come from a stranger. So its shape is measured before anything is built
from it, and then it must fit the type asked for. Stored structs are arrays, not maps: a field is
known by its order, and an unknown field is an error rather than something to skip.
"""

import hashlib
from functools import cache
from typing import Annotated, Any, TypeVar, overload

import msgpack
import msgspec

MAX_BYTES = 1 << 20
MAX_DEPTH = 16
MAX_VALUES = 50_000
MAX_PEERS = 5
MAX_AUTHORS = 15

Bytes32 = Annotated[bytes, msgspec.Meta(min_length=32, max_length=32)]
Signature = Annotated[bytes, msgspec.Meta(min_length=64, max_length=64)]
Count = Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)]
PeerIndex = Annotated[int, msgspec.Meta(ge=0, lt=MAX_PEERS)]
Author = Annotated[int, msgspec.Meta(ge=0, lt=MAX_AUTHORS)]
"""The number of a peer, or after those of an annex: a laptop that has a seat and no vote."""

_MAPS = frozenset([*range(0x80, 0x90), 0xDE, 0xDF])
_NESTS = _MAPS.union(range(0x90, 0xA0), [0xDC, 0xDD])

T = TypeVar("T")


class Malformed(Exception):
    """Bytes that are not what they should be, or that are past a limit."""


class Packed(msgspec.Struct, frozen=True, array_like=True, forbid_unknown_fields=True):
    """The base of everything that is signed or stored."""


def encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value)


@overload
def decode(data: bytes, expected: type[T]) -> T: ...
@overload
def decode(data: bytes, expected: Any) -> Any: ...
def decode(data: bytes, expected: Any) -> Any:
    """Read one value of the expected type, which may be a union of tagged structs."""
    if len(data) > MAX_BYTES:
        raise Malformed(f"more than {MAX_BYTES} bytes")
    try:
        _measure(data)
        return _decoder(expected).decode(data)
    except (msgspec.DecodeError, msgpack.UnpackException, ValueError, OverflowError) as error:
        raise Malformed(str(error)) from error


def digest(label: str, *parts: bytes | int) -> bytes:
    """SHA-256 of the label and the parts."""
    return hashlib.sha256(labelled(label, *parts)).digest()


def labelled(label: str, *parts: bytes | int) -> bytes:
    """What gets hashed. As one msgpack array, no two different inputs give the same bytes."""
    return encode(("aquarius/" + label, *parts))


@cache
def _decoder(expected: Any) -> msgspec.msgpack.Decoder[Any]:
    return msgspec.msgpack.Decoder(expected)


def _measure(data: bytes) -> None:
    """Walk the headers alone, so that a lying length or a deep nest allocates nothing.

    A key must be a plain value, since versions of msgspec differ on any other, and some crash.
    """
    reader = msgpack.Unpacker(max_buffer_size=len(data) + 1)
    reader.feed(data)
    tell, skip, size = reader.tell, reader.skip, len(data)
    outer: list[tuple[int, bool]] = []
    unread, in_map, values = 1, False, 1
    while unread or outer:
        if not unread:
            unread, in_map = outer.pop()
            continue
        unread -= 1
        if (at := tell()) == size:
            raise Malformed("cut short")
        if data[at] not in _NESTS:
            skip()
            continue
        if in_map and unread % 2:
            raise Malformed("a key that is not a plain value")
        outer.append((unread, in_map))
        in_map = data[at] in _MAPS
        unread = 2 * reader.read_map_header() if in_map else reader.read_array_header()
        values += unread
        if values > MAX_VALUES:
            raise Malformed(f"more than {MAX_VALUES} values")
        if len(outer) > MAX_DEPTH:
            raise Malformed(f"nested more than {MAX_DEPTH} deep")
