"""The kept records, made with real cryptography, give what their names say."""

import pytest

from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.log.record import SUFFIX, header
from aquarius_lan.fair.log.versions import V1, V3
from tests.cheats.keep import FOLDERS, NAMES, check_as_named
from tests.cheats.tricks import TRICKS


@pytest.mark.parametrize(
    ("version", "name"),
    [
        pytest.param(
            version,
            name,
            id=f"{version.number}-{name}",
            marks=[pytest.mark.extended] * (version is V3 and name in NAMES[V1]),
        )
        for version, names in NAMES.items()
        for name in names
    ],
)
def test_kept_record(version, name):
    data = (FOLDERS[version] / f"{name}{SUFFIX}").read_bytes()
    assert data.startswith(header(version.number))
    check_as_named(name, data)


def test_no_record_is_kept_without_its_cheat():
    for version, folder in FOLDERS.items():
        assert {path.stem for path in folder.iterdir()} == set(NAMES[version])


def test_every_offence_has_a_kept_record():
    in_plots = {
        Offence.BAD_DEAL,
        Offence.FALSE_CONFIRMATION,
        Offence.TWO_VOTES,
        Offence.TWO_HISTORIES,
    }
    assert {trick.offence for trick in TRICKS.values()} | in_plots == set(Offence)
