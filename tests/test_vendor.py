"""Fetching the page's library, from a stand-in for npm. `scripts.try_package` uses the real one."""

import hashlib
import json
import shutil
import sys

import pytest

from scripts import vendor

NPM = """import pathlib
library = pathlib.Path("node_modules/tweetnacl")
library.mkdir(parents=True)
(library / "nacl.js").write_text({!r})"""


@pytest.fixture
def fetch_with(monkeypatch, tmp_path):
    for name in ("package.json", "package-lock.json"):
        shutil.copy(vendor.ROOT / name, tmp_path)
    monkeypatch.setattr(vendor, "ROOT", tmp_path)
    monkeypatch.setattr(vendor, "FILES", {"nacl.js": hashlib.sha256(b"audited").hexdigest()})

    def fetch(npm):
        monkeypatch.setattr(vendor, "find_npm", lambda: npm and [sys.executable, "-c", npm])
        vendor.fetch()

    return fetch


@pytest.mark.parametrize(
    ("npm", "cause"),
    [(None, "not installed"), ("exit('no route')", "no route"), (NPM.format("altered"), "hashes")],
)
def test_a_failure_names_its_cause_and_leaves_no_wrong_file(fetch_with, tmp_path, npm, cause):
    fetch_with(NPM.format("audited"))
    fetch_with(None)  # What is there and right needs no npm.
    shipped = tmp_path / vendor.FOLDER / "nacl.js"
    assert shipped.read_text() == "audited"
    shipped.write_text("audi")
    with pytest.raises(vendor.NotFetched, match=cause):
        fetch_with(npm)
    assert not shipped.exists()


def test_the_library_is_pinned_by_hash_and_to_no_registry():
    locked = json.loads((vendor.ROOT / "package-lock.json").read_bytes())["packages"]
    assert locked["node_modules/tweetnacl"]["integrity"].startswith("sha512-")
    assert not any("resolved" in package for package in locked.values())
