"""Makes names unique, so that no two people at a table go by the same one."""

from __future__ import annotations

from collections.abc import Collection

from aquarius_lan.fair.names import clean_name, name_key


def unique_name(wanted: str, taken: Collection[str]) -> str:
    """Return `wanted`, with a number added if it is taken. A second Tobin becomes "Tobin 2".

    `taken` holds the `name_key` of each name in use. A long name is shortened to make room for the
    number.
    """
    name = stem = clean_name(wanted) or "?"
    number = 1
    while name_key(name) in taken:
        number += 1
        while not (name := clean_name(f"{stem} {number}")).endswith(str(number)):
            stem = stem[:-1]
    return name
