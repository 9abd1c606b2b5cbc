import gc

import pytest

# A worker holds every test and the whole program. Python's default would search all of that for
# garbage again and again.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def _private_machine(monkeypatch, tmp_path_factory):
    """No test touches the user's files or network, or depends on their language."""
    monkeypatch.setenv("AQUARIUS_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.setenv("AQUARIUS_INTERFACE", "127.0.0.1")
    monkeypatch.delenv("AQUARIUS_PASSWORD", raising=False)
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("AQUARIUS_TRACEBACK", "1")  # Many tests look for one.
