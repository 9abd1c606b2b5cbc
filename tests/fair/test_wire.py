import hashlib
import tracemalloc
from typing import Any

import pytest

from aquarius_lan.fair.log.statements import Head
from aquarius_lan.fair.wire import (
    MAX_BYTES,
    MAX_DEPTH,
    MAX_VALUES,
    Malformed,
    decode,
    digest,
    encode,
)

HEAD = Head(1, bytes(64), 2, bytes(32))


def test_a_struct_comes_back_as_it_went():
    assert decode(encode(HEAD), Head) == HEAD


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xc1",
        encode(HEAD)[:-1],
        encode(HEAD) + b"\0",
        encode([1, bytes(64), 2]),
        encode([1, bytes(64), 2, bytes(32), 0]),
        encode([15, bytes(64), 2, bytes(32)]),
        encode([-1, bytes(64), 2, bytes(32)]),
        encode([1, bytes(63), 2, bytes(32)]),
        encode([1, bytes(64), 1 << 32, bytes(32)]),
        encode([1, bytes(64), True, bytes(32)]),
    ],
)
def test_what_does_not_fit_the_type_is_malformed(data):
    with pytest.raises(Malformed):
        decode(data, Head)


@pytest.mark.parametrize(
    "shape",
    [
        lambda extra: encode(bytes(MAX_BYTES - 5 + extra)),
        lambda extra: b"\x91" * (MAX_DEPTH + extra) + b"\0",
        lambda extra: b"\x81\0" * (MAX_DEPTH + extra) + b"\0",
        lambda extra: encode([0] * (MAX_VALUES - 1 + extra)),
    ],
)
def test_each_limit_is_exact(shape):
    assert decode(shape(0), Any)
    with pytest.raises(Malformed):
        decode(shape(1), Any)


@pytest.mark.parametrize("before", [b"\x81", b"\x82\0\x90"], ids=["first", "after a nest"])
@pytest.mark.parametrize("key", [[], [1], {}, {1: 2}], ids=str)
def test_a_key_must_be_a_plain_value(before, key):
    assert decode(before + encode("key") + encode(key), Any)["key"] == key
    with pytest.raises(Malformed, match="a key that is not a plain value"):
        decode(before + encode(key) + encode("value"), Any)


@pytest.mark.parametrize("header", [b"\xdd", b"\xdf", b"\xc6", b"\xdb", b"\xc9"])
def test_a_lying_length_allocates_nothing(header):
    tracemalloc.start()
    try:
        with pytest.raises(Malformed):
            decode(header + b"\x7f\xff\xff\xff" + bytes(9), Any)
        assert tracemalloc.get_traced_memory()[1] < 100_000
    finally:
        tracemalloc.stop()


def test_a_digest_is_of_one_array():
    assert digest("x", b"ab", 3) == hashlib.sha256(b"\x93\xaaaquarius/x\xc4\x02ab\x03").digest()
    assert digest("x", b"a", b"b") != digest("x", b"ab", b"")
