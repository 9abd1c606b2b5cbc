"""Links and paths lead somewhere, and every page can be found."""

import re
import tomllib

import pytest

from tests.docs.kit import PAGES, ROOT, read


def links(page):
    here = ROOT / page.name
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.prose):
        path, _, anchor = target.partition("#")
        yield (here.parent / path if path else here).resolve(), anchor


def anchors(path):
    """As GitHub makes them."""
    titles = read(path).headings
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_links_lead_somewhere(page):
    broken = [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_the_source_files_that_a_page_names_exist(page):
    source = re.compile(r"(tests|harness|scripts|engine|fair|net|runtime|storage|ui)/[\w/.-]+")
    paths = filter(source.fullmatch, page.spans)
    homes = ROOT, ROOT / "aquarius_lan"
    assert [path for path in paths if not any((home / path).exists() for home in homes)] == []


def test_the_pages_that_the_code_names_exist():
    folders = "aquarius_lan", "harness", "scripts"
    files = [ROOT / "run.py", *(path for one in folders for path in (ROOT / one).rglob("*.py"))]
    named = {
        name for path in files for name in re.findall(r"docs/[\w/-]+\.\w+", path.read_text("utf-8"))
    }
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_maintainers_pages_are_found_from_the_architecture_and_all_others_from_the_readme():
    paths = {(ROOT / page.name).resolve() for page in PAGES if page.name != "README.md"}
    internals = {path for path in paths if path.parent.name == "internals"}
    assert internals and internals <= {path for path, _ in links(read("docs/architecture.md"))}
    assert paths - internals <= {path for path, _ in links(read("README.md"))}


def test_the_changelog_starts_with_this_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert read("CHANGELOG.md").headings[1] == project["version"]
