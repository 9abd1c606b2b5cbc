"""Sets up Aquarius in this folder and starts it, on any system that has only Python.

python3 run.py            play; any command or flag of aquarius-lan may follow
python3 run.py test       run the tests; any flag of pytest may follow
"""

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
INSTALL = (PYTHON, "-m", "pip", "install", "-q", "--disable-pip-version-check")
OLDEST_PYTHON = (3, 11)


def set_up(extra: str) -> None:
    """Install once, and again only when the list of dependencies has changed."""
    stamp = ENVIRONMENT / f"installed-{extra or 'play'}"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Setting up in {ENVIRONMENT}. This is needed only once.", file=sys.stderr)
    has_pip = PYTHON.exists() and succeeds(PYTHON, "-c", "import pip")
    if not has_pip and not succeeds(sys.executable, "-m", "venv", ENVIRONMENT):
        sys.exit(
            "Python could not make an environment. On Debian or Ubuntu, run "
            "`sudo apt install python3-venv`, and try again."
        )
    target = f".[{extra}]" if extra else "."
    if not succeeds(*INSTALL, "-e", target):
        sys.exit("The libraries could not be installed. Check the connection, and try again.")
    succeeds(PYTHON, "-m", "compileall", "-q", "aquarius_lan")  # As installing a wheel would.
    stamp.write_text(wanted)


def fetch_library() -> None:
    """Setting up does this too. If it failed, each start tries again, and plays in any case."""
    from scripts import vendor

    if vendor.is_whole():
        return
    print("Fetching the library that phones need.", file=sys.stderr)
    if not vendor.find_npm():
        briefly = ("--retries", "0", "--timeout", "10", "--only-binary", ":all:")
        succeeds(*INSTALL, *briefly, vendor.NODE)
    succeeds(PYTHON, "-m", "scripts.vendor")


def succeeds(*command: "str | Path") -> bool:
    # Standard input and output belong to the game, which a program may be driving.
    done = subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    return done.returncode == 0


def become(*arguments: str) -> None:
    """Hand this process over, so that signals and the exit code are the program's own."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows cannot replace a process. Ctrl-C reaches both, and the child deals with it.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def as_typed() -> str:
    """The command that started this script. The program's advice names it."""
    if os.name == "nt":
        python = "py" if shutil.which("py") else "python"
        return subprocess.list2cmdline([python, sys.argv[0]])
    return shlex.join([Path(sys.executable).name, sys.argv[0]])


def main(arguments: "list[str]") -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("Aquarius needs Python 3.11 or later. See docs/install.md for an easy way.")
    testing = arguments[:1] == ["test"]
    set_up("test" if testing else "")
    fetch_library()
    if testing:
        os.chdir(ROOT)
        workers = str((os.cpu_count() or 1) + 1)  # One more, since many tests wait for a link.
        become("-m", "pytest", "-n", workers, "--dist", "worksteal", *arguments[1:])
    else:
        os.environ["AQUARIUS_COMMAND"] = as_typed()
        become("-m", "aquarius_lan", *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
