"""Add to tests/records/cheats what it lacks, with real cryptography: `python -m tests.cheats.keep`.

A trick's record is the one that an honest peer saved after playing against it. The records
that are there stay as they are, since they show that old records keep their verdicts.
"""

from pathlib import Path

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.log.record import SUFFIX
from aquarius_lan.fair.log.versions import V1
from harness.fair_table import NEWEST
from tests.cheats.live import table_with_cheat
from tests.cheats.plots import ONLY_IN_VERSION_1, PLOTS
from tests.cheats.tricks import CHEATER_NAME, TRICKS

FOLDER = Path(__file__).parents[1] / "records" / "cheats"


def check_as_named(name, data):
    """Assert that a record gives what its name, VERDICT-PLAYER-offence, says."""
    verdict, player, offence = name.split("-", 2)
    report = audit_files([data])
    assert report.verdict == verdict
    named = {finding.player for finding in report.findings} - {None}
    assert named == {player} - {"nobody"}
    assert any(isinstance(f.code, Offence) for f in report.findings) == (verdict == "CHEAT")
    if offence in TRICKS:
        assert report.findings[0].code is TRICKS[offence].offence


def main():
    for name, trick in TRICKS.items():
        if not (path := FOLDER / f"CHEAT-{CHEATER_NAME}-{name}{SUFFIX}").exists():
            path.write_bytes(table_with_cheat(trick).honest[0].published[-1].record)
    for name, plot in PLOTS.items():
        if not (path := FOLDER / f"{name}{SUFFIX}").exists():
            path.write_bytes(plot(V1 if name in ONLY_IN_VERSION_1 else NEWEST))


if __name__ == "__main__":
    main()
