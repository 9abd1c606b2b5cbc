"""Finds and audits the records that a command names: files, game ids, or standard input."""

from __future__ import annotations

import re
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.audit.findings import Report
from aquarius_lan.fair.codes import Verdict
from aquarius_lan.fair.log.record import MAX_RECORD_BYTES
from aquarius_lan.ui.cli.progress import progress
from aquarius_lan.ui.errors import ANSWER_IS_NO, Failure
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.invocation import program
from aquarius_lan.ui.text import codes, verdict
from aquarius_lan.ui.text.phrases import any_of, clean

_GAME_ID = re.compile(r"[0-9a-fA-F]{1,64}")


def audited(names: Sequence[str], plain: bool, expect: str | None = None) -> Report:
    current = ""

    def files() -> Iterator[bytes]:
        nonlocal current
        for name in dict.fromkeys(names):
            current = _("Standard input") if name == "-" else clean(name)
            yield _read(name)

    with progress(_("Checking the record:"), plain) as report:
        try:
            return audit_files(files(), expect, report)
        except Refusal as refused:
            raise Failure(f"{current}: {codes.refusal(refused)}") from refused


def nothing_to_show(report: Report) -> Failure:
    if report.verdict is Verdict.INVALID or report.game is None:
        advice = _("Ask another player for their copy.")
        return Failure(f"{verdict.in_brief(report)} {advice}")
    why = _("The cards stay sealed until a game has ended and the seeds are revealed.")
    if report.reason and not (report.played and report.played.start.table):
        why = _("The game ended before its first card was turned up.")
    return Failure(f"{verdict.in_brief(report)} {why}", ANSWER_IS_NO)


def latest(finished: bool) -> str:
    """Name the last game that was played or watched here, and never one that was only fetched.

    With `finished`, one that has ended is preferred.
    """
    from aquarius_lan.storage import catalogue

    folders = catalogue.FINISHED, catalogue.UNFINISHED, catalogue.UNCONFIRMED
    copies = [copy for folder in folders for copy in catalogue.copies(folder)]
    own = {copy.short_id for copy in copies if not copy.fetched}
    games = [
        game
        for game in catalogue.games()
        if game.short_id in own and game.status and stat.S_ISREG(game.status.st_mode)
    ]
    if not games:
        raise Failure(_("No game has been played here yet. Name a record, or play one first."))
    game = next((game for game in games if game.finished and finished), games[0])
    # An id stands for all the records of its game, and a path for that file alone.
    several = sum(copy.finished and copy.short_id == game.short_id for copy in copies) > 1
    return game.short_id if several else str(game.path)


def _read(name: str) -> bytes:
    """One byte past the limit is enough to refuse a file, however large it is."""
    try:
        if name == "-":
            return sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)
        files = [_contents(path) for path in _locate(name)]
    except (OSError, RuntimeError) as error:
        raise Failure(
            _("Cannot read {path}: {cause}. Check the path and its permissions.").format(
                path=clean(name), cause=getattr(error, "strerror", None) or error
            )
        ) from error
    if len(set(files)) == 1:
        return files[0]
    from aquarius_lan.storage import history

    return history.merged(files) or files[0]


def _contents(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_RECORD_BYTES + 1)


def _locate(name: str) -> list[Path]:
    """Return the file of this name, or else all the stored records of the game with this id."""
    path = Path(name)
    if not path.exists():
        path = path.expanduser()
    if name and path.is_dir():
        raise Failure(
            _("{path} is a folder. Name the record in it, a file that ends in .aquarius.").format(
                path=clean(name)
            )
        )
    if name and path.exists():
        return [path]
    if not _GAME_ID.fullmatch(name.strip()):
        raise Failure(
            _('There is no file "{path}". "{program} games" lists your games.').format(
                program=program(), path=clean(name)
            )
        )
    return _stored(name.strip())


def _stored(start: str) -> list[Path]:
    from aquarius_lan.storage import catalogue

    games = catalogue.find(start)
    if not games:
        raise Failure(
            _(
                'No file is called "{name}", and no game id here starts so. '
                '"{program} games" lists your games.'
            ).format(name=start, program=program())
        )
    if len(games) > 1:
        raise Failure(
            _('"{word}" could be {choices}. Type more of it.').format(
                word=start, choices=any_of(game.short_id for game in games)
            )
        )
    others = (copy.path for copy in catalogue.copies(catalogue.FINISHED, games[0].short_id))
    return list(dict.fromkeys([games[0].path, *filter(Path.is_file, others)]))
