import msgpack
import pytest

from aquarius_lan.engine import rules
from aquarius_lan.fair import wire
from aquarius_lan.fair.log.agreement import Agreement
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.settings import CHAIN, CLOCK, RULES, SETTINGS, Whole
from aquarius_lan.net.protocol.agreed import IN_AGREEMENT
from aquarius_lan.net.protocol.messages import Proposal, Proposals


def test_the_table_spells_out_what_the_engine_has():
    assert RULES.choices == tuple(rules.RULE_SETS)
    assert CHAIN.kind == Whole(rules.MIN_CHAIN, rules.MAX_CHAIN)
    assert Settings.of()[RULES] == rules.DEFAULT_RULES
    assert [Settings.of().plain(one) for one in SETTINGS] == [one.default for one in SETTINGS]


def fits(value, expected):
    try:
        wire.decode(wire.encode(value), expected)
    except wire.Malformed:
        return False
    return True


@pytest.mark.parametrize("setting", IN_AGREEMENT, ids=lambda one: one.name)
def test_a_message_takes_the_values_that_a_charter_takes(setting):
    name, kind, fixed = setting.name, setting.kind, ((), (), bytes(32))
    assert getattr(Agreement(*fixed), name) == setting.default
    ends = (kind.least, kind.most) if isinstance(kind, Whole) else ()
    for value in None, True, "on", 2.5, *(end + step for end in ends for step in (-1, 0, 1)):
        proposed = fits(Proposals(**{name: Proposal(1, value)}), Proposals)
        assert proposed == fits(Agreement(*fixed, **{name: value}), Agreement), value
    assert all(fits(Proposals(**{name: Proposal(1, it)}), Proposals) for it in setting.choices)


def test_saved_proposals_open_in_a_program_with_more_settings_or_fewer():
    stored = msgpack.packb({"undo": [1, True], "clock": [1, 30]})
    assert wire.decode(stored, Proposals) == Proposals(clock=Proposal(1, 30))


def test_a_house_rule_changes_the_rules_that_stand(sim):
    ada = sim.add("Ada", rules=rules.RULE_SETS["kids"], clock=30).start()
    ada.command(commands.ProposeSetting(CHAIN, 5))
    settings = ada.status().lobby.settings
    assert [settings.plain(one) for one in (RULES, CHAIN, CLOCK)] == ["kids", 5, 30]
