"""Each trick inside a peer, against honest peers that run the real code."""

import pytest

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Verdict
from tests.cheats.live import tables_with_cheat
from tests.cheats.tricks import CHEATER_NAME, TRICKS


@pytest.mark.parametrize("trick", TRICKS.values(), ids=TRICKS)
def test_every_honest_laptop_names_the_cheater(trick, fast):
    sim = next(tables_with_cheat(trick))

    verdict, first, *others = sim.verdicts()

    assert (verdict, first) == (Verdict.CHEAT, (CHEATER_NAME, trick.offence))
    assert all(player == CHEATER_NAME for player, _ in others)
    for laptop in sim.honest:
        assert audit_files([laptop.published[-1].record]).verdict is Verdict.CHEAT
        assert (laptop.peer.head.end is None) == trick.at_once
