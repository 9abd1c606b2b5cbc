import pytest

from harness import seeded
from harness.served import Served
from harness.toy_crypto import toy_crypto


@pytest.fixture(autouse=True)
def _fixed_chance(_private_machine, monkeypatch):
    """Many of these tests need a first turn that is no forced pass."""
    seeded.fix_chance(patch=monkeypatch.setattr)
    seeded.fix_guests(patch=monkeypatch.setattr)


@pytest.fixture
def served():
    with toy_crypto(), Served(chain=5) as table:
        yield table
