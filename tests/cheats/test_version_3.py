import pytest
from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.wire import encode
from harness.fair_table import draft, signed
from harness.toy_crypto import toy_crypto
from tests.cheats.keep import check_as_named
from tests.cheats.version_3 import CHEATS, SEATS, UNFIT


@pytest.mark.parametrize("name", CHEATS)
@toy_crypto()
def test_cheat(name):
    check_as_named(name, CHEATS[name]())


@pytest.mark.parametrize("name", UNFIT)
def test_an_unfit_charter_is_refused_for_its_own_fault(name):
    terms, fault = UNFIT[name]
    with pytest.raises(Refusal) as refusal:
        draft(SEATS, **terms()).check()
    assert refusal.value.code is fault


@pytest.mark.parametrize(
    "edit",
    [{"group": bytes(32)}, {"after": (bytes(32),)}, {"hints": False}, {"match": True}],
    ids=lambda edit: next(iter(edit)),
)
def test_no_term_can_be_changed_once_it_is_signed(edit):
    honest = signed(draft())
    body = replace(honest.body, agreed=replace(honest.body.agreed, **edit))
    assert audit([Record(signed(body))]).verdict is Verdict.INCOMPLETE
    assert audit([Record(Charter(encode(body), honest.signatures))]).verdict is Verdict.INVALID
