"""The kept records, made with real cryptography, give what their names say."""

import pytest

from aquarius_lan.fair.audit import audit_files
from aquarius_lan.fair.codes import Deed
from aquarius_lan.fair.record import SUFFIX
from tests.cheats.keep import FOLDER
from tests.cheats.plots import PLOTS
from tests.cheats.tricks import CHEATER_NAME, TRICKS
from tests.fair.toy import toy_crypto

NAMES = [*(f"CHEAT-{CHEATER_NAME}-{name}" for name in TRICKS), *PLOTS]


def check(name, data):
    verdict, player, deed = name.split("-", 2)
    report = audit_files([data])
    assert report.verdict == verdict
    named = {finding.player for finding in report.findings} - {None}
    assert named == {player} - {"nobody"}
    assert any(isinstance(f.code, Deed) for f in report.findings) == (verdict == "CHEAT")
    if deed in TRICKS:
        assert report.findings[0].code is TRICKS[deed].deed


@pytest.mark.parametrize("name", NAMES)
def test_kept_record(name):
    check(name, (FOLDER / f"{name}{SUFFIX}").read_bytes())


@pytest.mark.parametrize("name", PLOTS)
@toy_crypto()
def test_plot(name):
    check(name, PLOTS[name]())


def test_no_record_is_kept_without_its_cheat():
    assert {path.stem for path in FOLDER.iterdir()} == set(NAMES)


def test_every_deed_has_a_kept_record():
    in_plots = {Deed.BAD_DEAL, Deed.FALSE_CONFIRMATION, Deed.TWO_VOTES, Deed.TWO_HISTORIES}
    assert {trick.deed for trick in TRICKS.values()} | in_plots == set(Deed)
