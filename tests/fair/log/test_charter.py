import pytest
from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.codes import CharterFault
from aquarius_lan.fair.log.charter import Charter, Seat
from aquarius_lan.fair.log.versions import V1
from aquarius_lan.fair.wire import Malformed, encode
from harness.fair_table import SMALL, draft, signed

GOOD = draft(3)


def with_member(**changes):
    return replace(GOOD, members=(*GOOD.members[:2], replace(GOOD.members[2], **changes)))


@pytest.mark.parametrize(("peers", "majority"), [(2, 2), (3, 2), (4, 3), (5, 3)])
def test_a_majority_is_more_than_half(peers, majority):
    charter = signed(draft(peers))
    charter.check()
    assert (charter.body.n, charter.body.majority) == (peers, majority)


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (replace(draft(version=V1), version=2), CharterFault.PROTOCOL_VERSION),
        (draft(1), CharterFault.SEAT_COUNT),
        (draft([list("abc"), list("def")], version=V1), CharterFault.SEAT_COUNT),
        (with_member(seats=()), CharterFault.SEAT_COUNT),
        (with_member(seats=(Seat(""),)), CharterFault.UNCLEAN_NAME),
        (with_member(seats=(Seat("\x1b[2J"),)), CharterFault.UNCLEAN_NAME),
        (replace(GOOD, table="a\nb"), CharterFault.UNCLEAN_NAME),
        (with_member(seats=(Seat("ADA"),)), CharterFault.SAME_NAME),
        (with_member(key=GOOD.members[0].key), CharterFault.BAD_KEYS),
        (with_member(box_key=GOOD.members[0].box_key), CharterFault.BAD_KEYS),
        (with_member(box_key=bytes(32)), CharterFault.BAD_KEYS),
    ],
)
def test_an_unfit_draft_is_refused_even_if_all_signed_it(body, code):
    with pytest.raises(Refusal) as refusal:
        signed(body).check()
    assert refusal.value.code is code


@pytest.mark.parametrize(
    "change",
    [
        lambda signatures: signatures[:2],
        lambda signatures: signatures[::-1],
        lambda signatures: signed(draft(3, nonce=1)).signatures,
    ],
)
def test_everyone_must_have_signed_this_very_draft(change):
    charter = signed(GOOD)
    with pytest.raises(Refusal) as refusal:
        Charter(charter.data, change(charter.signatures)).check()
    assert refusal.value.code is CharterFault.NOT_SIGNED


@pytest.mark.parametrize(
    "body",
    [
        *(with_member(seats=(Seat("Cleo", hair),)) for hair in (float("nan"), float("inf"), -1)),
        replace(GOOD, rules={"name": "empty", "deck": []}),
        replace(GOOD, rules={"name": "long", "deck": SMALL.deck, "chain": 99}),
    ],
)
def test_senseless_values_do_not_even_parse(body):
    with pytest.raises(Malformed):
        Charter(encode(body), ())
