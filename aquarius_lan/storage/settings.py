"""What is remembered between runs. Losing it costs a player nothing but a retyped name."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aquarius_lan import versioned
from aquarius_lan.fair.names import clean_name
from aquarius_lan.storage import catalogue, disk

VERSION = 1


@dataclass(frozen=True)
class SetAside:
    """The file was damaged, and has been moved out of the way."""

    path: Path
    cause: Exception


def last_name(tell: Callable[[SetAside], None]) -> str:
    """Empty if there is none."""
    try:
        name = _read(tell).get("name")
    except versioned.Newer as newer:
        name = newer.content.get("name")
    except OSError:
        return ""
    return clean_name(name) if isinstance(name, str) else ""


def remember_name(name: str, tell: Callable[[SetAside], None]) -> None:
    """Keeps whatever else is in the file, and leaves a newer version's file alone.

    Raises `OSError` if the name cannot be saved.
    """
    try:
        settings = _read(tell)
    except versioned.Newer:
        return
    if settings.get("name") != name:
        text = json.dumps({"version": VERSION, **settings, "name": name})
        disk.replace(_path(), f"{text}\n".encode())


def _read(tell: Callable[[SetAside], None]) -> dict[str, Any]:
    """Raises `OSError` if something is there that must not be written over."""
    found = disk.read_or_set_aside(_path(), _load, lambda *damage: tell(SetAside(*damage)))
    return found or {}


def _load(path: Path) -> dict[str, Any]:
    return versioned.read(catalogue.read_bytes(path), _parsed, {VERSION: _checked}, VERSION)


def _parsed(data: bytes) -> dict[str, Any]:
    # Given bytes, `json` tells UTF-8 from UTF-16, and skips a byte order mark.
    settings = json.loads(data)
    if not isinstance(settings, dict):
        raise ValueError("not an object")
    return settings


def _checked(data: bytes) -> dict[str, Any]:
    settings = _parsed(data)
    if not isinstance(settings.get("name", ""), str):
        raise ValueError("not a name")
    return settings


def _path() -> Path:
    return catalogue.home() / "settings.json"
