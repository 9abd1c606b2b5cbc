import sys

import pytest

from scripts import standalone


def test_without_pyinstaller_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    monkeypatch.setattr(sys, "argv", ["standalone"])
    with pytest.raises(SystemExit, match="2"):
        standalone.main()
    assert "pip install '.[standalone]'" in capsys.readouterr().err
