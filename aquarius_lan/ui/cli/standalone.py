"""The start of the stand-alone program, which a double click may have opened.

Windows then gives it a console that closes with it, macOS a Terminal window that stays, and a
Linux desktop no terminal at all.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from aquarius_lan.ui import streams, windows_console
from aquarius_lan.ui.cli import main
from aquarius_lan.ui.errors import INTERRUPTED, SUCCESS
from aquarius_lan.ui.i18n import _

_OWN_WINDOW = "AQUARIUS_OWN_WINDOW"
_OWN_PROCESSES = 2
"""One unpacks the program, and the other runs it."""
_TERMINALS = (
    ("xdg-terminal-exec",),
    ("x-terminal-emulator", "-e"),
    ("gnome-terminal", "--"),
    ("ptyxis", "--"),
    ("konsole", "-e"),
    ("xfce4-terminal", "-x"),
    ("xterm", "-e"),
)


def start() -> int:
    import multiprocessing

    # A worker of `simulate` is this same file started again. It does its work here, and exits.
    multiprocessing.freeze_support()
    _restore_library_path()
    if sys.platform == "linux" and not sys.argv[1:] and _lacks_terminal():
        _open_terminal()
    own_window = bool(os.environ.pop(_OWN_WINDOW, "")) or _owns_console()
    code = main.main()
    if own_window and code not in (SUCCESS, INTERRUPTED) and _is_watched():
        streams.warn(_("Press Enter to close this window."))
        with suppress(OSError, KeyboardInterrupt):
            sys.stdin.readline()
    return code


def _restore_library_path() -> None:
    """A browser that we open must not load the libraries that are packed with us."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if before := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = before


def _owns_console() -> bool:
    return 0 < windows_console.programs() <= _OWN_PROCESSES


def _is_watched() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _lacks_terminal() -> bool:
    """On a desktop, with nothing to read. A script's pipe or file is something."""
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return False
    return sys.stdin is None or os.path.samestat(os.fstat(0), os.stat(os.devnull))  # noqa: PTH116


def _open_terminal() -> None:
    """Become a terminal that runs this program. Returns only if there is none."""
    # Our unpacked files may be gone before the new copy has ended, so it must unpack its own.
    again = ("env", f"{_OWN_WINDOW}=1", "PYINSTALLER_RESET_ENVIRONMENT=1", sys.executable)
    for terminal in _TERMINALS:
        with suppress(OSError):
            os.execvp(terminal[0], [*terminal, *again])
