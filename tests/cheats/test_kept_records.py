"""The kept records, made with real cryptography, give what their names say."""

import re

import pytest

from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.log.record import SUFFIX, header
from aquarius_lan.fair.log.versions import V1, V3
from aquarius_lan.ui.text import verdict
from aquarius_lan.ui.text.course import Course, Voice, offences
from tests.cheats.keep import FOLDERS, NAMES, check_as_named
from tests.cheats.tricks import TRICKS

WHEN = re.compile(r"(?:Turn (\d+)|(Before the first turn)|After the game): ")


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
    report = check_as_named(name, data)
    if report.convicted:
        check_time_is_told(report)


def check_time_is_told(report):
    """The first offence says when it happened, and the replay opens at a step that tells of it."""
    turn, before = WHEN.match(verdict.finding(offences(report)[0], report)).groups()
    if course := Course.of(report):
        assert course.cheat == (int(turn) if turn else 0 if before else course.final)
        assert Voice.OFFENCE in [line.voice for line in course.steps[course.cheat].lines]
    else:
        assert before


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
