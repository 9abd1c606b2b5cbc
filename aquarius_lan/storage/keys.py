"""The lasting keys of the people who play from this home. They are made unasked.

    people/N.key     one person: the secret of their key, their name, and their former names

A program locks the people who sit at it, so two that share a home never bring the same one.
A key that is lost costs a rating and nothing else, so no fault here keeps anyone from playing.
One that cannot be saved is kept in memory, and tried again at each change and at the end.
"""

from __future__ import annotations

import itertools
import os
import secrets
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from aquarius_lan import versioned
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.names import likeness, name_key
from aquarius_lan.storage import catalogue, disk

VERSION = 1
FOLDER = "people"
_FORMER_NAMES = 20


class _Person(Struct, frozen=True, omit_defaults=True):
    version: int
    secret: Annotated[bytes, Meta(min_length=32, max_length=32)]
    check: str
    """Tells a damaged secret from another person's."""
    name: str
    own: bool
    """They have run the program here, and are not only a friend who shared the laptop."""
    formerly: tuple[str, ...] = ()
    """The names that they have had before, each of which still leads to them."""
    renamed: float = 0
    """When they took their name, in Unix seconds. Of two namesakes, the later one is meant."""


class Unsaved(NamedTuple):
    name: str
    folder: Path
    error: OSError


class Keyring:
    def __init__(self, on_damage: Callable[[Path], None]) -> None:
        """`on_damage` is told where a file that could not be read was set aside."""
        self._folder = catalogue.home() / FOLDER
        self._on_damage = on_damage
        self._locks = ExitStack()
        self._taken: dict[Path, _Person] = {}
        self._seated: set[bytes] = set()
        self._waiting: dict[bytes, _Person] = {}
        """By secret, the people whose file is still to be written."""
        self.unsaved: dict[bytes, Unsaved] = {}
        """By secret, why that failed at the latest try."""
        self.own_name = ""
        """The present name of the person who runs the program, once they have sat down."""
        self.new_beside: tuple[str, ...] = ()
        """If that person is new to this home, the others who have run the program here."""

    def sit_down(
        self,
        own: str,
        friends: Sequence[str] = (),
        playing_as: Callable[[], Iterable[str]] = tuple,
    ) -> dict[str, bytes]:
        """The secrets of these people, and of all others in this home, by the keys of their names.

        A name that is new to this home is a new person. `own` may also be a former name, so that
        the command which someone started with still works after they have renamed themselves.
        Older releases kept no former names. For their keys, `playing_as` gives the names at the
        table in the unfinished games that were started as `own`.
        """
        stored = self._stored()
        found = {name: self._find(name, stored) for name in (own, *friends)}
        names = {name: name for name in found}
        if found[own] is None and (path := self._find_renamed(own, stored, playing_as)):
            found[own], names[own] = path, stored[path].name
        self.own_name = names[own]
        if found[own] is None:
            owners = (person.name for person in stored.values() if person.own)
            self.new_beside = tuple(dict.fromkeys(owners))
        keys = {name_key(person.name): person.secret for person in stored.values()}
        for name, path in reversed(found.items()):
            secret = self._seat(path, names[name], own=name == own)
            keys[name_key(name)] = keys[name_key(names[name])] = secret
        return keys

    def friend(self, name: str) -> bytes:
        """The secret of one more person at this laptop."""
        for secret, person in self._waiting.items():
            if name_key(person.name) == name_key(name) and secret not in self._seated:
                self._seated.add(secret)
                return secret
        return self._seat(self._find(name, self._stored()), name, own=False)

    def rename(self, secret: bytes, name: str) -> None:
        stored = (person for person in self._taken.values() if person.secret == secret)
        person = self._waiting.get(secret) or next(stored, None)
        if person is not None and person.name != name:
            formerly = tuple(dict.fromkeys((person.name, *person.formerly)))[:_FORMER_NAMES]
            self._save(replace(person, name=name, formerly=formerly, renamed=time.time()))

    def get_up(self, secret: bytes) -> None:
        self._seated.discard(secret)

    def close(self) -> None:
        self._write_waiting()
        self._locks.close()

    def _find(self, name: str, stored: dict[Path, _Person]) -> Path | None:
        namesakes = (path for path, one in stored.items() if name_key(one.name) == name_key(name))
        # Two spellings of an apostrophe may each have a key already.
        alike = (path for path, one in stored.items() if likeness(one.name) == likeness(name))
        return self._take_one(alike, stored) or self._take_one(namesakes, stored)

    def _find_renamed(
        self, name: str, stored: dict[Path, _Person], playing_as: Callable[[], Iterable[str]]
    ) -> Path | None:
        key = name_key(name)
        bearers = [path for path, one in stored.items() if key in map(name_key, one.formerly)]
        if not bearers and all(name_key(one.name) != key for one in stored.values()):
            now = set(map(name_key, playing_as()))
            bearers = [
                path for path, one in stored.items() if one.own and name_key(one.name) in now
            ]
        return self._take_one(bearers, stored)

    def _take_one(self, paths: Iterable[Path], stored: dict[Path, _Person]) -> Path | None:
        latest_first = sorted(paths, key=lambda path: -stored[path].renamed)
        return next((path for path in latest_first if self._take(path, stored[path])), None)

    def _take(self, path: Path, person: _Person) -> bool:
        if person.secret in self._seated or not (path in self._taken or self._lock(path)):
            return False
        self._taken[path] = person
        self._seated.add(person.secret)
        return True

    def _seat(self, path: Path | None, name: str, own: bool) -> bytes:
        if path is not None:
            person = self._taken[path]
            self._save(replace(person, name=name, own=own or person.own))
            return person.secret
        secret = secrets.token_bytes(32)
        self._seated.add(secret)
        self._save(_Person(VERSION, secret, _check(secret), name, own))
        return secret

    def _free_path(self) -> Path:
        disk.make_folder(self._folder)
        paths = (self._folder / f"{number}.key" for number in range(1, 10_000))
        for path in itertools.filterfalse(Path.exists, paths):
            # Another program may have filled it just before we got the lock.
            if path not in self._taken and self._lock(path, strict=True) and not path.exists():
                return path
        raise OSError("no free name")

    def _lock(self, path: Path, strict: bool = False) -> bool:
        """Where nothing can be locked, as on a read-only disk, a stored key still serves."""
        try:
            self._locks.enter_context(disk.lock(path))
        except TimeoutError:
            return False
        except OSError:
            if strict and not os.path.lexists(disk.lock_of(path)):
                raise
            return not strict  # What is in this lock's place rules out only this name.
        return True

    def _save(self, person: _Person) -> None:
        if person.secret in self._waiting or person not in self._taken.values():
            self._waiting[person.secret] = person
        self._write_waiting()

    def _write_waiting(self) -> None:
        for secret, person in list(self._waiting.items()):
            paths = (path for path, one in self._taken.items() if one.secret == secret)
            try:
                path = next(paths, None) or self._free_path()
                self._taken[path] = person
                disk.replace(path, msgspec.json.encode(person) + b"\n")
            except OSError as error:
                self.unsaved[secret] = Unsaved(person.name, self._folder, error)
            else:
                del self._waiting[secret]
                self.unsaved.pop(secret, None)

    def _stored(self) -> dict[Path, _Person]:
        """Oldest first."""
        if aside := disk.make_way(self._folder):
            self._on_damage(aside)
        paths: list[Path] = []
        with suppress(OSError):
            paths = sorted(self._folder.glob("*.key"), key=lambda path: (len(path.name), path.name))
        return {path: person for path in paths if (person := self._read(path))}

    def _read(self, path: Path) -> _Person | None:
        """A newer version's file is left alone."""
        with suppress(OSError):
            return disk.read_or_set_aside(path, _load, lambda aside, _: self._on_damage(aside))
        return None


def owners() -> list[bytes]:
    """The public keys of all who have run the program here. This locks and mends nothing."""
    found = []
    for path in sorted((catalogue.home() / FOLDER).glob("*.key")):
        with suppress(OSError, ValueError):
            if (person := _load(path)).own:
                found.append(Identity(person.secret).key)
    return found


def _load(path: Path) -> _Person:
    readers = {VERSION: msgspec.json.Decoder(_Person).decode}
    person = versioned.read(catalogue.read_bytes(path), msgspec.json.decode, readers)
    if person.check != _check(person.secret):
        raise ValueError("the secret does not fit its check")
    return person


def _check(secret: bytes) -> str:
    return wire.digest("stored key", secret)[:4].hex()
