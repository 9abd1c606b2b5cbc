"""Tells a player who leaves in mid-game how to come back, after trying that on the saved games."""

from __future__ import annotations

import os
import shlex
from contextlib import suppress
from dataclasses import replace

from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.status import Status
from aquarius_lan.storage.unfinished import sought
from aquarius_lan.ui.cli import own_name
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.invocation import program


def advice(options: Options, status: Status, picked: bool) -> str:
    """`picked` tells that the table was taken from a list, which can differ next time."""
    game = status.game.game_id if status.game else ""
    players = status.game.players if status.game else ()
    seats = [player.name for player in players if player.mine and not player.bot]
    seats += [one.name for one in status.seats[:1] if one.sits_out]
    elsewhere = picked or options.table not in ("", status.table)
    flags = [_flag("--table", status.table)] if elsewhere else []
    again = replace(options, fresh=False, table=status.table)
    # The last name used is not this player's to rely on.
    same = again if again.named else replace(again, name=own_name.default_name())
    if not _leads_to(same, game, seats):
        names = (name for name in seats if _leads_to(_as(again, name), game, seats))
        if (name := next(names, None)) is None:
            return _(
                'No play command is sure to lead back to this game. See "{program} games".'
            ).format(program=program())
        flags.append(_flag("--name", name))
    if options.fresh and flags:
        text = _("The game is saved. To return to it, leave out --new and add {flags}")
    elif flags:
        text = _("The game is saved. To return to it, run the same command and add {flags}")
    elif options.fresh:
        text = _("The game is saved. The same command without --new brings you back to it.")
    else:
        text = _("The game is saved. The same command brings you back to it.")
    return text.format(flags=" ".join(flags))


def _as(options: Options, name: str) -> Options:
    return replace(options, name=name, named=True)


def _leads_to(options: Options, game: str, seats: list[str]) -> bool:
    with suppress(OSError):
        for copy, claim in sought(options)[:1]:
            mine = name_key(claim.seat or "") in map(name_key, seats)
            return mine and game.startswith(copy.short_id)
    return False


def _flag(flag: str, value: str) -> str:
    plain = all(letter.isalnum() for letter in value)
    quoted = value if plain else f'"{value}"' if os.name == "nt" else shlex.quote(value)
    return flag + ("=" if value.startswith("-") else " ") + quoted
