"""The one way to read a stored file that says which version of its format it has."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


class Newer(OSError):
    """A later release wrote this file and can still use it, so it must not be written over.

    It is an `OSError` because callers treat it like any other file that they may not use.
    """

    def __init__(self, content: Any = None) -> None:
        super().__init__()
        self.content = content
        """The file as plain values, where it was parsed."""


def read(
    data: bytes,
    parse: Callable[[bytes], Any],
    readers: Mapping[int, Callable[[bytes], T]],
    unnumbered: int | None = None,
) -> T:
    """Passes the data to the reader for its version. Each reader gives today's type.

    `parse` turns the data into plain values. The version is their field `version`, or their first
    item if they are a list. `unnumbered` is the version of a file that lacks the field, if that is
    allowed. Raises `Newer`, or `ValueError` for a damaged file.
    """
    try:
        content = parse(data)
        match content:
            case dict():
                version = content.get("version", unnumbered)
            case [version, *_]:
                pass
            case _:
                version = None
        if not isinstance(version, int | float) or isinstance(version, bool):
            raise ValueError("it has no version")
        if version > max(readers):
            raise Newer(content)
        if version not in readers:
            raise ValueError(f"there was no version {version}")
        return readers[int(version)](data)
    except (RecursionError, msgspec.DecodeError) as error:
        raise ValueError(str(error)) from error
