"""`play`: from the flags to the seats that this laptop brings."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace

from aquarius_lan.engine.rules import MAX_SEATS, MIN_SEATS
from aquarius_lan.fair.log.charter import Seat
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.settings import (
    PROPOSED,
    RULES,
)
from aquarius_lan.ui.characters import new_bot
from aquarius_lan.ui.cli import own_name
from aquarius_lan.ui.cli.house_rules import rules_of
from aquarius_lan.ui.cli.launcher import Launcher
from aquarius_lan.ui.cli.passwords import password_of
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.choosing import SOLO_TABLE
from aquarius_lan.ui.errors import SUCCESS, Failure
from aquarius_lan.ui.i18n import _


def run(args: Namespace) -> int:
    options = options_of(args)  # Wrong flags are refused before anyone is asked anything.
    password = None if args.solo else password_of(args)
    if args.name:
        own_name.remember_name(args.name)
    else:
        if (name := own_name.introduce(args)) is None:
            return SUCCESS
        options = options_of(args, name)
    pace = args.pace if args.pace is not None else 0.0 if args.json else 1.0
    autoplay_options = AutoplayOptions(
        args.level, args.auto, pace, passes=not args.json, levels=options.levels
    )
    return Launcher(args, replace(options, password=password), autoplay_options).run()


def options_of(args: Namespace, name: str = "") -> Options:
    """The table's name is empty while it is still to be chosen. The password is left out."""
    for flag in ("join", "port", "password"):
        if args.solo and getattr(args, flag):
            raise Failure(
                _("--solo uses no network, so it cannot go with {flag}. Leave out one.").format(
                    flag=f"--{flag}"
                )
            )
    name = name or args.name or own_name.default_name()
    seats = _seats(args, name)
    asked = {one.name: getattr(args, one.name) for one in PROPOSED} | {RULES.name: rules_of(args)}
    return Options(
        table=args.table or (SOLO_TABLE if args.solo else ""),
        seats=seats,
        name=name,
        proposals={name: value for name, value in asked.items() if value is not None},
        players=args.players,
        solo=args.solo,
        invites=args.web is not None,
        auto=args.auto is not None,
        stay=not args.json,
        fresh=args.new,
        named=bool(args.name),
        levels={seat.name: args.level for seat in seats if seat.bot},
    )


def _alone(args: Namespace) -> bool:
    return bool(args.solo) and args.web is None


def _seats(args: Namespace, name: str) -> tuple[Seat, ...]:
    seats = [Seat(name, args.hair), *map(Seat, args.also)]
    bots = args.bots
    if bots is None:
        bots = (args.players or MIN_SEATS) - len(seats) if _alone(args) else 0
    for _bot in range(bots):
        seats.append(new_bot(args.level, (seat.name for seat in seats)))
    if len(seats) > MAX_SEATS:
        raise Failure(
            _("That makes {count} players, and a table seats {most}. Bring fewer.").format(
                count=len(seats), most=MAX_SEATS
            )
        )
    if _alone(args) and len(seats) < (needed := args.players or MIN_SEATS):
        raise Failure(
            _("Nobody can join a --solo game. Fill {count} seats with --bots or --also.").format(
                count=needed
            )
        )
    return tuple(seats)
