"""`watch`: a peer that brings no seats."""

from argparse import Namespace

from aquarius_lan.net.api.options import Options
from aquarius_lan.ui.cli import own_name
from aquarius_lan.ui.cli.launcher import Launcher
from aquarius_lan.ui.cli.passwords import password_of
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.errors import SUCCESS


def run(args: Namespace) -> int:
    password = password_of(args)
    name = args.name or own_name.introduce(args)
    if name is None:
        return SUCCESS
    options = Options(
        args.table, (), name, password=password, stay=not args.json, named=bool(args.name)
    )
    # A watcher can be given a place, with its bots.
    autoplay_options = AutoplayOptions(pace=0, passes=False) if args.json else AutoplayOptions()
    return Launcher(args, options, autoplay_options).run()
