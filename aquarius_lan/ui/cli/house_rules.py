"""The flags that choose the rules."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from aquarius_lan.engine.rules import DEFAULT_RULES, RULE_SETS, RuleSet
from aquarius_lan.net.api.settings import SETTINGS


def rules_of(args: Namespace) -> RuleSet | None:
    """Return None if no flag says anything about the rules."""
    house = (setting.name for setting in SETTINGS if setting.house_rule)
    changes = {name: getattr(args, name) for name in house if getattr(args, name)}
    if not (args.rules or changes):
        return None
    return replace(RULE_SETS.get(args.rules, DEFAULT_RULES), **changes)
