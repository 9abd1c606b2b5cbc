# PyInstaller's recipe for the stand-alone program. scripts/standalone.py runs it.
#
# The file unpacks itself at every start, and Windows scans each file that comes out. So both the
# bytes and the number of files count.
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import anyascii
from PyInstaller.utils.hooks import copy_metadata

ROOT = Path(SPECPATH).parent
WORK = Path(workpath)
PACKAGE = ROOT / "aquarius_lan"
sys.path.insert(0, str(ROOT))

from aquarius_lan.ui.bug_report import PACKAGES

# Libraries name these, on paths that the program never takes. Without `_hashlib`, hashlib uses
# Python's own hashes. Tornado imports `ssl` although nothing here uses TLS, so that stays.
UNUSED = """
    _bz2 _decimal _hashlib _lzma _uuid
    _distutils_hack distutils pkg_resources setuptools cffi pycparser
    Cython IPython PIL gevent hypothesis numpy pygments trio zmq.backend.cffi zmq.green
    curses doctest pdb pydoc pydoc_data pytest readline sqlite3 tkinter unittest
""".split()

files = [path for path in PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
# Commands are imported by name, so no module is left for PyInstaller to find.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in files
    if path.suffix == ".py"
]
# openskill is compiled with mypyc, into a module that only compiled code imports.
modules += [file.name.split(".")[0] for file in metadata.files("openskill") if "__mypyc" in file.name]
data = [
    (str(path), str(path.parent.relative_to(ROOT)))
    for path in files
    if path.suffix not in (".py", ".po", ".pot", ".typed")
]
for name in PACKAGES:
    data += [(str(Path(source, "METADATA")), target) for source, target in copy_metadata(name)]

# anyascii has over 600 small files. They stay in one zip file, from which it is imported.
tables = WORK / "anyascii.zip"
with zipfile.ZipFile(tables, "w") as archive:
    source = Path(anyascii.__file__).parent
    for path in source.rglob("*"):
        if "__pycache__" not in path.parts:
            archive.write(path, path.relative_to(source.parent))
entry = WORK / "entry.py"
entry.write_text(
    "import os, sys\n"
    "sys.path.append(os.path.join(sys._MEIPASS, 'anyascii.zip'))\n"
    "from aquarius_lan.ui.cli.standalone import start\n"
    "sys.exit(start())\n"
)

found = Analysis(
    [str(entry)],
    pathex=[str(ROOT)],
    datas=[*data, (str(tables), ".")],
    hiddenimports=[*modules, "_cffi_backend"],
    excludes=[*UNUSED, "anyascii"],
)
# Windows 10 has its own C runtime, and ignores one that comes with a program.
binaries = [one for one in found.binaries if not one[0].startswith(("api-ms-win-", "ucrtbase"))]
EXE(
    PYZ(found.pure),
    found.scripts,
    binaries,
    found.datas,
    name="aquarius-lan",
    strip=sys.platform == "linux",
    upx=False,  # Virus scanners distrust it.
)
