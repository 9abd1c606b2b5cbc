"""The real program on a laptop where something is slow. The first argument says what."""

import sys
import threading
import time

from aquarius_lan.net.api.events import Moved
from aquarius_lan.net.protocol.node import Node
from aquarius_lan.storage import disk
from aquarius_lan.storage.journal import Journal
from aquarius_lan.storage.store import Store
from aquarius_lan.ui.cli.main import main

SECONDS = 4
"""Twice as long as the others wait for a heartbeat."""


def stall(what):
    print(f"stalled: {what}", file=sys.stderr, flush=True)
    time.sleep(SECONDS)


def slow_once(owner, name):
    real = getattr(owner, name)

    def slow(*arguments):
        setattr(owner, name, real)
        stall(name)
        return real(*arguments)

    setattr(owner, name, slow)


def slow_flush():
    """The next after the first move, which no game can end with."""
    drain = Node.drain

    def watching(node):
        effects = drain(node)
        if any(isinstance(effect, Moved) for effect in effects):
            Node.drain = drain
            slow_once(disk, "sync")
        return effects

    Node.drain = watching


def slow_import():
    def hook(event, arguments):
        if event == "import" and arguments[0] == "difflib":
            stall("import")

    sys.addaudithook(hook)


def tell_of_files():
    """Name each file and module that the peer's thread opens once it has sat down."""
    drain, seated = Node.drain, set()

    def noting(node):
        seated.add(threading.get_ident())
        return drain(node)

    def hook(event, arguments):
        touches = event in ("import", "open", "os.mkdir", "os.rename", "os.remove", "os.scandir")
        on_disk = touches and not str(arguments[0]).startswith("/proc/")
        if on_disk and threading.get_ident() in seated:
            print(f"{event} {arguments[0]}", file=sys.stderr, flush=True)

    Node.drain = noting
    sys.addaudithook(hook)


if __name__ == "__main__":
    {
        "first-write": lambda: slow_once(Journal, "create"),
        "flush": slow_flush,
        "publish": lambda: slow_once(Store, "publish"),
        "import": slow_import,
        "nothing": tell_of_files,
    }[sys.argv.pop(1)]()
    sys.exit(main())
