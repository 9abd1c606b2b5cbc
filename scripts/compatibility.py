"""Runs the tests at both ends of what the package promises to work with.

    python -m scripts.compatibility lowest    this Python, each dependency at its declared minimum
    python -m scripts.compatibility newest    the newest Python, and the newest dependencies

`newest` takes its Python from conda-forge through micromamba, unless `--python` names one.
Any other argument goes to pytest.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def lowest_versions() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    return [dependency.replace(">=", "==") for dependency in project["dependencies"]]


def newest_python(folder: Path) -> Path:
    python = folder / ("python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        if shutil.which("micromamba") is None:
            sys.exit("Install micromamba, or name the newest Python with --python.")
        run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", "python")
    return python


def run(*command: str | Path) -> None:
    if code := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(code)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("end", choices=["lowest", "newest"])
    parser.add_argument("--python", type=Path, help="the interpreter to test on")
    parser.add_argument("--folder", type=Path, default=ROOT / "build", help="for environments")
    args, for_pytest = parser.parse_known_args()
    folder = args.folder.absolute()
    lowest = args.end == "lowest"
    base = args.python or (sys.executable if lowest else newest_python(folder / "python"))
    python = folder / args.end / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        run(base, "-m", "venv", folder / args.end)
    pins = lowest_versions() if lowest else ["--upgrade", "--upgrade-strategy", "eager"]
    run(python, "-m", "pip", "install", "-q", "-e", ".[test]", *pins)
    run(python, "-m", "pytest", "-n", "auto", "--dist", "worksteal", *for_pytest)


if __name__ == "__main__":
    main()
