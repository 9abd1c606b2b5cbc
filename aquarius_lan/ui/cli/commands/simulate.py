"""`simulate`: bots against each other."""

from __future__ import annotations

import json
import random
from argparse import Namespace
from contextlib import closing
from functools import partial
from typing import Any

from aquarius_lan.bots.simulate import score, summed, traced
from aquarius_lan.engine.rules import DEFAULT_RULES, RuleSet
from aquarius_lan.ui.cli import jobs
from aquarius_lan.ui.cli.house_rules import rules_of
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import say, say_json


def _play(bots: list[str], seed: int, rules: RuleSet, trace: bool, number: int) -> Any:
    if trace:
        return json.dumps(traced(bots, number, seed, rules).to_json())
    return score(bots, number, seed, rules)


def run(args: Namespace) -> int:
    rules = rules_of(args) or DEFAULT_RULES
    seed = random.randrange(10**6) if args.seed is None else args.seed
    play = partial(_play, args.bots, seed, rules, args.trace)
    with closing(jobs.spread(play, args.games, args.jobs)) as games:
        if args.trace:
            for line in games:
                say(line)
            return SUCCESS
        with progress(_("Playing:"), args.plain) as report:
            summary = summed(games, len(args.bots), args.games, report)
    if args.json:
        say_json(summary.to_json())
        return SUCCESS
    totals = _("Games: {games}. Moves: {moves}. Seconds: {seconds:.2f}. Seed: {seed}.")
    say(totals.format(**summary.to_json(), seed=seed))
    for number, (level, won) in enumerate(zip(args.bots, summary.wins, strict=True), 1):
        share = _("{player}: won {won} of {played}").format(
            player=f"{level}-{number}", won=f"{round(won, 2):g}", played=summary.games
        )
        say(f"{share} ({won / summary.games:.1%})")
    return SUCCESS
