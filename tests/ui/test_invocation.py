import runpy
import sys
from pathlib import Path

from aquarius_lan.fair.codes import FileFault
from aquarius_lan.ui.text import codes
from aquarius_lan.ui.tutorial.lessons import farewell


def test_advice_names_the_command_that_started_the_program(monkeypatch):
    script = runpy.run_path(str(Path(__file__).parents[2] / "run.py"))
    monkeypatch.setattr(sys, "argv", ["run.py", "tutorial"])
    monkeypatch.setenv("AQUARIUS_COMMAND", script["as_typed"]())
    assert " run.py play --solo" in farewell() and "aquarius-lan" not in farewell()
    assert ' run.py games"' in codes.sentence(FileFault.NOT_A_RECORD)
