"""Add the kept records that are lacking, with real cryptography: `python -m tests.cheats.keep`.

A trick's record is the one that an honest peer saved after playing against it. The records
that are there stay as they are, since they show that old records keep their verdicts.
"""

from functools import partial
from pathlib import Path

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Remark
from aquarius_lan.fair.log.record import SUFFIX, write
from aquarius_lan.fair.log.versions import V1, V3
from harness.fair_table import with_every_entry
from tests.cheats import version_3
from tests.cheats.live import tables_with_cheat
from tests.cheats.plots import ONLY_IN_VERSION_1, PLOTS
from tests.cheats.tricks import CHEATER_NAME, TRICKS

RECORDS = Path(__file__).parents[1] / "records"
FOLDERS = {V1: RECORDS / "cheats", V3: RECORDS / "cheats-3"}
TRICK_NAMES = {f"CHEAT-{CHEATER_NAME}-{name}": trick for name, trick in TRICKS.items()}
NAMES = {
    V1: [*TRICK_NAMES, *PLOTS],
    V3: [*TRICK_NAMES, *(one for one in PLOTS if one not in ONLY_IN_VERSION_1), *version_3.CHEATS],
}


def check_as_named(name, data):
    """Assert that a record gives what its name, VERDICT-LAPTOP-offence, says."""
    verdict, laptop, _ = name.split("-", 2)
    report = audit_files([data])
    assert report.verdict == verdict
    findings = [finding for finding in report.findings if finding.code is not Remark.CLAIMED]
    named = {finding.laptop or finding.player for finding in findings} - {None}
    assert named == {laptop} - {"nobody"}
    assert [one.name for one in report.convicted] == [laptop] * (verdict == "CHEAT")
    offence = TRICK_NAMES[name].offence if name in TRICK_NAMES else version_3.OFFENCES.get(name)
    if offence:
        assert report.findings[0].code is offence
    return report


def played_against(trick):
    """A crooked entry that comes after an honest one has taken its place is merely dropped."""
    witnesses = (sim.honest[0] for sim in tables_with_cheat(trick))
    return next(one for one in witnesses if one.report.convicted).published[-1].record


def main():
    makers = {name: partial(played_against, trick) for name, trick in TRICK_NAMES.items()}
    makers |= {name: partial(plot, V3) for name, plot in PLOTS.items()} | version_3.CHEATS
    wanted = {FOLDERS[V3] / name: makers[name] for name in NAMES[V3]}
    wanted |= {FOLDERS[V1] / name: partial(plot, V1) for name, plot in PLOTS.items()}
    wanted[RECORDS / "sample-3"] = lambda: write(with_every_entry().record())
    for stem, make in wanted.items():
        if not (path := stem.with_suffix(SUFFIX)).exists():
            path.write_bytes(make())


if __name__ == "__main__":
    main()
