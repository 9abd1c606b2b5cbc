"""A private table's password, by ways that keep it out of `ps` and the shell's history."""

from __future__ import annotations

import getpass
import sys
import warnings
from argparse import ArgumentTypeError, Namespace

from aquarius_lan.ui import streams
from aquarius_lan.ui.cli.arguments import ASK
from aquarius_lan.ui.errors import Failure
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.parsing import values


def password_of(args: Namespace) -> str | None:
    """The flag comes before the variable, which also answers where nobody can be asked."""
    if isinstance(args.password, str):
        return args.password
    text = _ask(args.table) if args.password is ASK else None
    if text is None:
        text = args.inherited_password or None
    if text is None and args.password is ASK:
        raise Failure(_("There is no terminal to ask for the password. Set AQUARIUS_PASSWORD."))
    try:
        return None if text is None else values.password(text)
    except ArgumentTypeError as error:
        raise Failure(str(error)) from None


def _ask(table: str | None) -> str | None:
    """None if there is no terminal. Piped input is left alone, since it holds commands."""
    if not (sys.stdin.isatty() or sys.stderr.isatty()):
        return None
    question = _('Password of the table "{table}":') if table else _("Password of the table:")
    question = question.format(table=table) + " "
    try:
        # `getpass` warns before it falls back on reading standard input with the echo on.
        with warnings.catch_warnings(action="error", category=getpass.GetPassWarning):
            return getpass.getpass(streams.to_ascii(question) if streams.ascii_only() else question)
    except getpass.GetPassWarning:
        return None
    except EOFError:
        streams.warn("")  # Ends the question's line.
        return ""
    except UnicodeError:
        problem = _("What you typed could not be read as text.")
        raise Failure(f"{problem} {_('Set the terminal to UTF-8.')}") from None
