"""The name that a player gets without `--name`."""

import contextlib
import getpass
import json
import sys
from argparse import Namespace
from collections.abc import Callable

from aquarius_lan import loop
from aquarius_lan.fair.names import clean_name
from aquarius_lan.storage import settings
from aquarius_lan.ui.cli.importing import uncollected
from aquarius_lan.ui.cli.screen import display_of
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.streams import warn


def default_name() -> str:
    """The last name used, or else the login name."""
    if name := settings.last_name(_warn):
        return name
    with contextlib.suppress(OSError, KeyError, ImportError):
        return clean_name(getpass.getuser()) or "Player"
    return "Player"


def is_wanted(args: Namespace) -> bool:
    """Whether a person who has never given a name is about to meet others."""
    alone = getattr(args, "solo", False) and args.web is None
    return not (alone or args.name or getattr(args, "auto", None) or settings.last_name(_warn))


def introduce(args: Namespace) -> str | None:
    """The default name, after asking for one if it is wanted. None if the person leaves.

    With `--browser` the page asks instead.
    """
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    if args.json or getattr(args, "browser", False) or not at_terminal or not is_wanted(args):
        return default_name()
    if display := display_of(args):
        with uncollected():
            from aquarius_lan.ui.console.pages import naming as console

        name = console.ask_name(display, default_name())
    else:
        from aquarius_lan.ui.lines import naming as lines

        name = loop.run(lines.ask_name(default_name()))
    if name:
        remember_name(name)
    return name


def remember_name(name: str, tell: Callable[[str], None] = warn) -> None:
    try:
        settings.remember_name(name, lambda damaged: _warn(damaged, tell))
    except OSError as error:
        told = _("Your name could not be saved: {cause}. Next time, give it with --name.")
        tell(told.format(cause=error.strerror or error))


def _warn(damaged: settings.SetAside, tell: Callable[[str], None] = warn) -> None:
    match damaged.cause:
        case OSError() as error:
            cause = error.strerror or str(error)
        case json.JSONDecodeError(lineno=line):
            cause = _("a mistake in line {line}").format(line=line)
        case _:
            cause = _("it does not hold settings")
    told = _("Your settings could not be read ({cause}), and were set aside as {path}.")
    tell(told.format(cause=cause, path=damaged.path))
