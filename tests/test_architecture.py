"""The map in docs/architecture.md names only what exists, and the tree keeps its form."""

import ast
import re
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "aquarius_lan"
PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")


def section(title):
    return PAGE.split(f"## {title}\n")[1].split("\n## ")[0]


def defined(owner, body):
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield from (node.name, f"{owner}.{node.name}")
        if isinstance(node, ast.ClassDef):
            yield from defined(node.name, node.body)


def test_the_way_of_a_move_goes_by_real_names():
    names = set()
    for path in PACKAGE.rglob("*.py"):
        names.update(defined(path.stem, ast.parse(path.read_bytes()).body))
    named = set(re.findall(r"`([\w.]+)`", section("The way of a move")))
    assert named and named - names == set()


def test_the_files_to_read_exist():
    paths = re.findall(r"`(\w+/[\w/.]+)`", section("The parts"))
    assert paths and [path for path in paths if not (PACKAGE / path).exists()] == []


def test_every_package_says_what_it_holds():
    headers = PACKAGE.rglob("__init__.py")
    assert [path for path in headers if not ast.get_docstring(ast.parse(path.read_bytes()))] == []


def test_no_test_file_imports_another():
    importing = re.compile(r"^\s*(from|import) tests\.[\w. ]*\btest_", re.MULTILINE)
    files = (ROOT / "tests").rglob("*.py")
    assert [path for path in files if importing.search(path.read_text("utf-8"))] == []


@cache
def modules():
    """Each module's syntax tree, by its dotted name."""
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
            path.read_bytes()
        )
        for path in PACKAGE.rglob("*.py")
    }


def imported_by(tree):
    """Imports inside functions count, and so do those that only the type checker sees."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "this test follows only absolute imports"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in modules() else node.module


def test_no_modules_import_each_other_in_a_circle():
    graph = {name: set(imported_by(tree)) & modules().keys() for name, tree in modules().items()}
    assert "aquarius_lan.engine.details" in graph["aquarius_lan.engine.refusal"]
    TopologicalSorter(graph).prepare()  # It raises an error that lists the circle.


def test_no_public_class_name_has_two_meanings():
    homes = defaultdict(list)
    for name, tree in modules().items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(name)
    assert homes["Refusal"] == ["aquarius_lan.engine.refusal"]
    assert {name: found for name, found in homes.items() if len(found) > 1} == {}
