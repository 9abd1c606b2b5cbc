"""`list`: the tables that answer on this network."""

from argparse import Namespace

from aquarius_lan import loop
from aquarius_lan.net.api.tables import ListedTable
from aquarius_lan.runtime.discovery.listing import search
from aquarius_lan.ui.cli.network import network_of
from aquarius_lan.ui.cli.progress import note
from aquarius_lan.ui.control import choosing
from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.streams import say, say_json


def run(args: Namespace) -> int:
    network = network_of(args)
    note(_("Looking for tables on this network."))
    found = loop.run(search(network, args.wait))
    if args.json:
        say_json([_to_json(table) for table in found.tables])
    elif found.tables or found.unanswered:
        say(*map(choosing.describe, found.tables))
        if found.unanswered:
            say(choosing.unanswered())
    else:
        say(
            _('No table was found. Open one with "{program}", or try "{program} doctor".').format(
                program=program()
            )
        )
    return SUCCESS


def _to_json(table: ListedTable) -> dict[str, object]:
    return {
        "name": table.name,
        "players": table.players,
        "rules": table.rules,
        "state": "playing" if table.playing else "open",
    }
