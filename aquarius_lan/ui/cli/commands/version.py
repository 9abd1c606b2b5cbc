"""`--version`."""

from argparse import Namespace
from importlib import metadata

from aquarius_lan.ui.errors import SUCCESS
from aquarius_lan.ui.invocation import PROGRAM
from aquarius_lan.ui.streams import say


def run(args: Namespace) -> int:
    say(f"{PROGRAM} {metadata.version(PROGRAM)}")
    return SUCCESS
