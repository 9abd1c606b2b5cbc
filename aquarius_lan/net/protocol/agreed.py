"""Reads the settings out of a charter, whichever version of the record it belongs to."""

from aquarius_lan.fair.log.charter import CharterBody
from aquarius_lan.fair.log.match import Match
from aquarius_lan.net.api.setting_values import Settings
from aquarius_lan.net.api.settings import CLOCK, PROPOSED, RULES

IN_AGREEMENT = tuple(setting for setting in PROPOSED if setting is not RULES)
"""The settings that a charter keeps in its agreement. The rules have a field of their own."""


def agreed_in(body: CharterBody) -> Settings:
    """A setting that the charter's version does not have yet is at its default."""
    found = {one.name: getattr(body.agreement, one.name, one.default) for one in IN_AGREEMENT}
    return Settings.of(rules=body.rules, **found)


def in_force(state: Match) -> Settings:
    """The charter's settings, with the clock as the players have since voted."""
    return Settings({**agreed_in(state.charter.body).values, CLOCK.name: state.clock})
