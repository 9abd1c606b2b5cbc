"""The pages of the manual, taken apart."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
_FENCE = re.compile(r"(?ms)^ *(```+|~~~+)([^\n]*)\n(.*?)^ *\1$")
_CODE = re.compile(r"`([^`]+)`")


class Block(NamedTuple):
    page: str
    heading: str
    language: str
    text: str

    def __str__(self):
        return f"{self.page}#{self.heading}"


class Page(NamedTuple):
    name: str
    text: str

    def __str__(self):
        return self.name

    @property
    def prose(self):
        return _FENCE.sub("", self.text)

    @property
    def blocks(self):
        for found in _FENCE.finditer(self.text):
            above = Page(self.name, self.text[: found.start()])
            yield Block(self.name, above.headings[-1], found[2], found[3])

    @property
    def headings(self):
        return re.findall(r"(?m)^#+ (.*)", self.prose)

    @property
    def spans(self):
        """What is marked as code in the running text."""
        return [" ".join(span.replace("\\|", "|").split()) for span in _CODE.findall(self.prose)]

    @property
    def words(self):
        """The running text on one line, without its code."""
        return " ".join(_CODE.sub("", self.prose).split())

    def table(self, heading):
        """The cells of each row of the tables under a heading."""
        section = self.prose.partition(f"# {heading}\n")[2].partition("\n#")[0]
        rows = re.findall(r"(?m)^\|(?!-)(.*)\|$", section)
        return [[cell.strip() for cell in re.split(r"(?<!\\)\|", row)] for row in rows]


def read(name):
    return Page(name, (ROOT / name).read_text("utf-8"))


_PATHS = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
PAGES = [read(path.relative_to(ROOT).as_posix()) for path in _PATHS]
