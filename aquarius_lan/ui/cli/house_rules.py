"""The flags that choose the rules."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from aquarius_lan.engine.rules import DEFAULT_RULES, RULE_SETS, RuleSet


def rules_of(args: Namespace) -> RuleSet | None:
    """None if no flag says anything about them."""
    if not (args.rules or args.chain or args.move_bonus):
        return None
    rules = RULE_SETS.get(args.rules, DEFAULT_RULES)
    return replace(rules, chain=args.chain or rules.chain, move_bonus=args.move_bonus)
