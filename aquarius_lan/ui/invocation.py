"""How this person starts the program, for advice that names a command."""

import os
import sys

PROGRAM = "aquarius-lan"


def program() -> str:
    """Neither `run.py`, which sets the variable, nor the one file puts a command on the PATH."""
    if getattr(sys, "frozen", False):
        return f'"{sys.argv[0]}"' if " " in sys.argv[0] else sys.argv[0]
    return os.environ.get("AQUARIUS_COMMAND") or PROGRAM
