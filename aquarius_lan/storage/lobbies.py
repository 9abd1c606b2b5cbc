"""`lobbies/ID`: one laptop's part in one lobby, so that a restart finds everything as it was.

A running program locks its file. Two programs that share a home therefore never have the same
one, and cannot overwrite each other's seats, guests or links.
"""

from __future__ import annotations

import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

from aquarius_lan.fair import wire
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.protocol import saved
from aquarius_lan.net.protocol.saved import LobbyFile, Saved, SavedContacts
from aquarius_lan.net.protocol.saved_lobby import SavedLobby
from aquarius_lan.storage import catalogue, disk

FOLDER = "lobbies"
MOST = 20
RETURN_SECONDS = 15 * 60
"""Between games, a program that has been off for longer than this starts with an empty lobby."""
LINK_SECONDS = 12 * 60 * 60
"""It still gives out the same links, unless it has been off for longer than this."""
_TOUCH_SECONDS = 60


class Lobbies:
    def __init__(self, on_damage: Callable[[Path, Path], None]) -> None:
        """`on_damage` is told of a file that cannot be read, and where it was set aside."""
        self.contacts = SavedContacts()
        """Where this program listens and where the others are, to be saved with the lobby."""
        self._folder = catalogue.home() / FOLDER
        self._on_damage = on_damage
        self._lock = ExitStack()
        self._path: Path | None = None
        self._written: LobbyFile | None = None
        self._touched = 0.0

    def take(self, options: Options, game: Saved | None) -> SavedLobby | None:
        """Lock and return the lobby that this command goes back to. `game` is being resumed."""
        self.close()
        if not options.seats:  # A watcher has no lobby.
            return None
        if aside := disk.make_way(self._folder):
            self._on_damage(self._folder, aside)
        found = list(self._read_all())
        for path, _age, file in found:
            party = file.lobby.party
            if game and party and party.identity == game.secrets.identity and self._hold(path):
                self.contacts = file.contacts
                return file.lobby
        name = name_key(options.name)
        for path, age, file in sorted(found, key=lambda one: name_key(one[2].lobby.name) != name):
            lobby = file.lobby
            if age >= LINK_SECONDS or not lobby.answers_to(options) or not self._hold(path):
                continue
            if lobby.party and lobby.party.game:
                self.close()  # The file stays with its unfinished game, which may yet be resumed.
            elif not (game or options.fresh or age >= RETURN_SECONDS):
                self.contacts = file.contacts
                return lobby
            return lobby.links_only()
        return None

    def save(self, lobby: SavedLobby) -> None:
        """Durably, if anything has changed. Raises `OSError`."""
        file = LobbyFile(1, lobby, self.contacts)
        if self._path is None:
            disk.make_folder(self._folder)
            self._forget_oldest()
            self._hold(self._folder / secrets.token_hex(8), must=True)
        assert self._path is not None
        if file != self._written:
            disk.replace(self._path, wire.encode(file))
            self._written, self._touched = file, time.monotonic()

    @property
    def touch_due(self) -> bool:
        return self._written is not None and time.monotonic() - self._touched > _TOUCH_SECONDS

    def touch(self) -> None:
        """The file's time tells a later program when this one last ran."""
        self._touched = time.monotonic()
        if self._path and self._written:
            with suppress(OSError):
                os.utime(self._path)

    def close(self) -> None:
        self.touch()
        self._lock.close()
        self._path = self._written = None

    def _hold(self, path: Path, must: bool = False) -> bool:
        try:
            self._lock.enter_context(disk.lock(path))
        except OSError:
            if must:
                raise
            return False
        self._path = path
        return True

    def _paths(self) -> list[tuple[float, Path]]:
        """Each with its age in seconds, the youngest first."""
        found = []
        with suppress(OSError):
            for path in self._folder.iterdir():
                with suppress(OSError):
                    if "." not in path.name:
                        found.append((time.time() - path.lstat().st_mtime, path))
        return sorted(found)

    def _read_all(self) -> Iterator[tuple[Path, float, LobbyFile]]:
        for age, path in self._paths():
            try:
                yield path, age, saved.read(catalogue.read_bytes(path), LobbyFile)
            except (OSError, wire.Malformed) as error:
                if not isinstance(error, OSError) or disk.is_damage(error, path):
                    with suppress(OSError):
                        self._on_damage(path, disk.set_aside(path))

    def _forget_oldest(self) -> None:
        for _age, path in self._paths()[MOST - 1 :]:
            with suppress(OSError):
                with disk.lock(path):
                    path.unlink()
                disk.lock_of(path).unlink()
