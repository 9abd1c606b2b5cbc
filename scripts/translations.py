"""Bring the catalogues up to date with the source: `python -m scripts.translations`.

Fill in what it lists in the `.po` files, run it again, and commit them with their `.mo` files.
"""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from aquarius_lan.ui.i18n import DOMAIN, LANGUAGES

PACKAGE = Path(__file__).parent.parent / "aquarius_lan"
TRANSLATED = tuple(language for language in LANGUAGES if language != "en")
KEYWORDS = {name: DEFAULT_KEYWORDS[name] for name in ("_", "N_", "ngettext", "pgettext")}
HEADERS = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")


class Undated(Catalog):
    """Leaves out Babel's dates and stand-in names, so the same source gives the same bytes."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        return [header for header in super().mime_headers if header[0] in HEADERS]

    @mime_headers.setter
    def mime_headers(self, headers: Iterable[tuple[str, str]]) -> None:
        raise AttributeError("The header follows from the language")


def po_path(language: str) -> Path:
    return PACKAGE / "ui" / "locale" / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def extract() -> Catalog:
    """Every marked text, file by file, so that neighbours on the screen stay together."""
    source = Catalog()
    for path in sorted(PACKAGE.rglob("*.py"), key=Path.as_posix):
        found = extract_from_file("python", path, KEYWORDS, ["Translators:"], None, True)
        for _line, text, comments, context in found:
            source.add(text, auto_comments=comments, context=context)
    return source


def read(language: str) -> Catalog:
    path = po_path(language)
    return read_po(io.BytesIO(path.read_bytes() if path.exists() else b""), abort_invalid=True)


def merge(source: Catalog, old: Catalog, language: str) -> Catalog:
    """The source's messages with the translations they have. A reworded one starts empty."""
    new = Undated(language, header_comment=old.header_comment, fuzzy=False)
    for message in filter(lambda message: message.id, source):
        entry = new.add(message.id, auto_comments=message.auto_comments, context=message.context)
        known = old.get(message.id, message.context)
        # Babel takes the "% o" of "50% of" for a placeholder. Ours are all in braces.
        entry.flags.discard("python-format")
        if known and known.id == message.id:
            entry.string, entry.user_comments = known.string, known.user_comments
            entry.flags |= known.flags & {"fuzzy"}
    return new


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's texts: one, or one for each plural form."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def untranslated(catalogue: Catalog) -> list[Message]:
    return [m for m in catalogue if m.id and (m.fuzzy or not all(forms(m.string)))]


def as_po(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    write_po(file, catalogue, width=100, no_location=True, ignore_obsolete=True)
    return file.getvalue().rstrip() + b"\n"


def as_mo(catalogue: Catalog) -> bytes:
    file = io.BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def main() -> int:
    source, missing = extract(), 0
    for language in TRANSLATED:
        catalogue, path = merge(source, read(language), language), po_path(language)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_po(catalogue))
        path.with_suffix(".mo").write_bytes(as_mo(catalogue))
        left = untranslated(catalogue)
        print(f"{language}: {len(catalogue) - len(left)} of {len(catalogue)} translated")
        for message in left:
            print(f"  {forms(message.id)[0]!r}")
        missing += len(left)
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
