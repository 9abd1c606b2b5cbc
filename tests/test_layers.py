"""The contracts in pyproject.toml bite: each wrong import planted in a copy is reported."""

import os
import shutil
import subprocess
import sys
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

pytest.importorskip("importlinter")

ROOT = Path(__file__).parents[1]
CONFIG = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]

WRONG = """
.engine.game random
.engine.game msgspec
.engine.game .fair.wire
.bots.normal .fair.wire
.fair.crypto.shuffle secrets
.fair.crypto.shuffle .fair.log.charter
.fair.log.record pathlib
.fair.log.record .fair.audit.evidence
.fair.audit.auditor time
.league.ratings datetime
.league.ratings .storage.catalogue
.net.api.status .net.protocol.node
.net.api.status .bots.levels
.net.protocol.game.consensus.ordering socket
.net.protocol.game.consensus.ordering .net.protocol.node
.net.protocol.game.consensus.ordering .runtime.lan
.net.protocol.links.mesh time
.net.protocol.lobby.lobby os
.net.protocol.saved .storage.disk
.runtime.transport.links .runtime.discovery.mdns
.storage.settings .ui.i18n
.ui.control.viewer .net.protocol.node
.ui.control.viewer .ui.console.play
.ui.console.pages.picker .runtime.discovery.listing
.ui.lines.plain .runtime.session
.ui.lines.plain prompt_toolkit
.ui.web.markup .runtime.session
.ui.cli.launcher .net.protocol.node
harness.players scripts.storm
scripts.fuzz tests
"""


def source(root, module):
    path = root.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def upward():
    """From each module of each layer to the layer above it."""
    for contract in CONFIG["contracts"]:
        for container in contract.get("containers", ()):
            layers = [
                [f"{container}.{name.strip(' ()')}" for name in layer.split("|")]
                for layer in contract["layers"]
            ]
            for above, below in pairwise(layers):
                yield from ((name, above[0]) for name in below if source(ROOT, name).exists())


def named():
    for line in WRONG.strip().splitlines():
        yield tuple(f"aquarius_lan{name}" if name[0] == "." else name for name in line.split())


@pytest.mark.parametrize("wrong", [named, upward])
def test_each_wrong_import_breaks_a_contract(tmp_path, wrong):
    for package in CONFIG["root_packages"]:
        for path in (ROOT / package).rglob("*.py"):
            copy = tmp_path / path.relative_to(ROOT)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    planted = list(wrong())
    for importer, imported in planted:
        path = source(tmp_path, importer)
        path.write_bytes(path.read_bytes() + f"import {imported}\n".encode())
    lint = "from importlinter.cli import lint_imports_command; lint_imports_command()"
    done = subprocess.run(
        [sys.executable, "-c", lint, "--no-cache"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    report = " ".join(done.stdout.split())
    assert done.returncode == 1 and planted, done.stderr
    assert [pair for pair in planted if "{} -> {} (l.".format(*pair) not in report] == []
