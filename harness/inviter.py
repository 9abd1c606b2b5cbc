"""The laptop that invites browsers: a real `play --plain --web`, which stays for a rematch."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from harness.guest import until
from harness.lan import Laptop
from harness.players import MORTAL, PROGRAM

_SEEDED = """import sys
sys.path.append({root!r})
from aquarius_lan.engine.rules import RULE_SETS, RuleSet
from aquarius_lan.ui.cli.main import main
from harness import seeded
seeded.fix_chance({laptop!r})
seeded.fix_guests({laptop!r})
if deck := {deck!r}:
    RULE_SETS["arena"] = RuleSet("arena", deck, wild_as_action=True)
if {pseudo!r}:
    from aquarius_lan.ui import i18n
    from harness import pseudo
    i18n._catalogue = pseudo.catalogue
sys.exit(main())"""


class Inviter:
    def __init__(
        self,
        laptop: Laptop,
        home: Path,
        *flags: str,
        deck: Sequence[str] = (),
        name: str | None = "Ada",
        table: str | None = "friday",
        web: bool = True,
        pseudo: bool = False,
    ) -> None:
        """With a `deck`, the game is `arena` with those cards. The name of `home` seeds chance."""
        root = str(Path(__file__).parents[1])
        program = (
            PROGRAM[0],
            "-c",
            _SEEDED.format(root=root, laptop=home.name, deck=tuple(deck), pseudo=pseudo),
        )
        if deck:
            flags = (*flags, "--rules", "arena")
        named = [f"--{flag}={value}" for flag, value in [("name", name), ("table", table)] if value]
        play = ("play", "--plain", *["--web"] * web, *named, *flags)
        self._command = [*laptop.enter, *MORTAL, *program, *play]
        # `true` stands in for the browser that `--browser` opens.
        self._environment = laptop.environment() | {
            "AQUARIUS_HOME": str(home),
            "LANGUAGE": "en",
            "BROWSER": "true",
        }
        self._address = laptop.address
        self._output = home.with_suffix(".out")
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        """Run the same command, again if it has ended."""
        with self._output.open("a") as output:
            self.process = subprocess.Popen(
                self._command,
                env=self._environment,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                bufsize=1,
                encoding="utf-8",
            )

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    @property
    def printed(self) -> str:
        return self._output.read_text(encoding="utf-8")

    def link(self, address: str | None = None) -> str:
        """The guests', or the one at another address."""
        pattern = rf"http://{re.escape(address or self._address)}:\d+/#\w{{16}}"
        return until(lambda: re.search(pattern, self.printed), lambda: self.printed)[0]

    def type(self, line: str) -> None:
        print(line, file=self.process.stdin)
