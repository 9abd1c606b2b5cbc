"""Runs one command, and is the one place that prints errors and chooses the exit code."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.ui import streams
from aquarius_lan.ui.cli import arguments
from aquarius_lan.ui.cli.importing import uncollected
from aquarius_lan.ui.errors import ANSWER_IS_NO, INTERRUPTED, SUCCESS, UNUSABLE, Failure
from aquarius_lan.ui.i18n import _, use_language

if TYPE_CHECKING:
    from aquarius_lan.storage.logfile import LogFile

_LOGGED = ("play", "watch")
_TRACEBACK = "AQUARIUS_TRACEBACK"


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    streams.prepare(ascii_only="--ascii" in words)
    use_language(arguments.asked_language(words))
    try:
        code = _run(words)
        streams.say()  # Writes what argparse left in the buffer.
    except Failure as failure:
        streams.warn(str(failure))
        return failure.exit_code
    except Refusal as refusal:
        return _refused(refusal)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        # Whatever is still buffered would fail again, and noisily, as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, streams.ReaderLeft):
            return SUCCESS
        streams.warn(_system_error(error))
        return ANSWER_IS_NO
    except Exception as error:
        if os.environ.get(_TRACEBACK):
            raise
        streams.warn(_unexpected(error))
        return ANSWER_IS_NO
    return code


def _run(words: list[str]) -> int:
    # It is taken out, so that no browser or worker that we start inherits it.
    password = os.environ.pop("AQUARIUS_PASSWORD", "")
    try:
        args = arguments.parse(words)
    except SystemExit:  # How argparse ends --help.
        return SUCCESS
    args.inherited_password = password
    with _logged(args.command) if args.command in _LOGGED else nullcontext():
        with uncollected():
            command = importlib.import_module(f"aquarius_lan.ui.cli.commands.{args.command}")
        code: int = command.run(args)
    return code


@contextmanager
def _logged(command: str) -> Iterator[None]:
    import logging  # Other commands start sooner without these.

    from aquarius_lan.storage import logfile

    log = logging.getLogger(__name__)
    # Unless it goes to the log, what asyncio catches is printed with its traceback.
    libraries = () if os.environ.get(_TRACEBACK) else ("asyncio",)
    with ExitStack() as afterwards, logfile.kept(libraries) as file:
        # Before the full screen and after it, since it would hide the sentence.
        _tell_of_set_aside(file)
        afterwards.callback(_tell_of_set_aside, file)
        log.info("%s began", command)
        try:
            yield
        except Refusal as refusal:
            log.info("refused: %s", refusal.code)
            raise
    if file.error:
        told = _("The log could not be written to {path}: {cause}.")
        streams.warn(told.format(path=file.file, cause=file.error.strerror or file.error))


def _tell_of_set_aside(log: LogFile) -> None:
    while log.set_aside:
        path, aside = log.set_aside.popleft()
        told = _('"{file}" could not be used, and was set aside as {path}.')
        streams.warn(told.format(file=path.name, path=aside))


def _unexpected(error: Exception) -> str:
    import logging

    from aquarius_lan.storage import logfile

    with logfile.kept() as log:
        logging.getLogger(__name__).error("unexpected error", exc_info=error)
    _tell_of_set_aside(log)
    if log.written:
        sentence = _("The program stopped on an unexpected {error}, and its log is in {path}")
    else:
        sentence = _("The program stopped on an unexpected {error}, and cannot write {path}")
    return sentence.format(error=type(error).__name__, path=log.file.parent)


def _refused(refusal: Refusal) -> int:
    """A table that says no, or cannot be reached, is an answer. The rest is unusable input."""
    from aquarius_lan.net.api.codes import TableError
    from aquarius_lan.ui.text import codes

    streams.warn(codes.refusal(refusal))
    answered = isinstance(refusal.code, TableError) or refusal.code.startswith("join_")
    return ANSWER_IS_NO if answered else UNUSABLE


def _system_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    if error.filename is None:
        return _("The system refused: {cause}. Check the disk and try again.").format(cause=cause)
    return _("Cannot use {path}: {cause}. Check the path and its permissions.").format(
        path=error.filename, cause=cause
    )
