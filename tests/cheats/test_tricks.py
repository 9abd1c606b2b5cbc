"""Each trick against the match and the audit alone."""

import pytest

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.audit.evidence import proves
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.log.record import write
from aquarius_lan.fair.log.versions import VERSIONS
from harness.fair_table import NEWEST
from harness.toy_crypto import toy_crypto
from tests.cheats.offline import table_with
from tests.cheats.tricks import CHEATER, CHEATER_NAME, TRICKS

IN_SET_UP = {Offence.ROGUE_KEY, Offence.WRONG_KEY_SIZE, Offence.KEY_NOT_FROM_SEED}
IN_PLAY = {
    name: trick
    for name, trick in TRICKS.items()
    if trick.offence not in IN_SET_UP and name not in ("unusable-mailbox", "key-outside-group")
}
"""The other tricks bend a part of a round. test_tricks_live.py plays those in version 2."""
CASES = [*((name, 1) for name in TRICKS), *((name, NEWEST.number) for name in IN_PLAY)]


def report_of(table):
    return audit_files([write(table.record(evidence=table.evidence))])


@pytest.mark.parametrize(("name", "version"), CASES)
@toy_crypto()
def test_the_audit_names_the_cheater_and_nobody_else(name, version):
    trick = TRICKS[name]
    table = table_with(trick, VERSIONS[version])
    assert bool(table.evidence) == trick.at_once
    assert all(proves(evidence, table.states) for evidence in table.evidence)

    report = report_of(table)

    assert report.verdict is Verdict.CHEAT
    offences = [finding for finding in report.findings if isinstance(finding.code, Offence)]
    assert {finding.player for finding in offences} == {CHEATER_NAME}
    assert offences[0].code is trick.offence


@toy_crypto()
def test_a_refused_move_is_reported_with_what_was_tried():
    finding = report_of(table_with(TRICKS["illegal-move"])).findings[0]
    assert (finding.tried.at, finding.claimed) == ((9, 9), None)


@toy_crypto()
def test_a_false_claim_is_reported_with_its_goal():
    table = table_with(TRICKS["claim-with-no-chain"])
    match, finding = table.match, report_of(table).findings[0]
    goal = table.players[CHEATER].open(match, match.game.goals[match.need.seat])
    assert (finding.tried, finding.claimed) == (None, match.deck.faces[goal.card])
