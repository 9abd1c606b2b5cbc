"""What is remembered between runs. Losing it costs a player nothing but a retyped name."""

from __future__ import annotations

import contextlib
import getpass
import json
import os
from pathlib import Path
from typing import Any

from aquarius_lan.fair.names import clean_name
from aquarius_lan.net.io import shelf

VERSION = 1


def default_name() -> str:
    """The last name used, or else the login name."""
    name = _read().get("name")
    if isinstance(name, str) and clean_name(name):
        return clean_name(name)
    with contextlib.suppress(OSError, KeyError, ImportError):
        return clean_name(getpass.getuser()) or "Player"
    return "Player"


def remember_name(name: str) -> None:
    """Keeps whatever else a newer version has put in the file."""
    settings = _read()
    if settings.get("name") == name:
        return
    path = _path()
    # Several players can share a home, so each writes a file of its own and swaps it in.
    fresh = path.with_suffix(f".{os.getpid()}.new")
    with contextlib.suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            fresh.write_text(json.dumps({"version": VERSION, **settings, "name": name}) + "\n")
            fresh.replace(path)
        finally:
            fresh.unlink(missing_ok=True)


def _read() -> dict[str, Any]:
    try:
        settings = json.loads(_path().read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _path() -> Path:
    return shelf.home() / "settings.json"
