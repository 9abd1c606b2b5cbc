"""A made-up language without Latin letters, in which a word that bypasses the catalogues shows."""

import gettext
import re
import string

_LETTERS = str.maketrans(string.ascii_letters, "".join(map(chr, range(0x430, 0x44A))) * 2)


class Pseudo(gettext.NullTranslations):
    """It takes the place of a catalogue."""

    def gettext(self, message: str) -> str:
        parts = re.split(r"(\{.*?\})", message)
        return "".join(part if part[:1] == "{" else part.translate(_LETTERS) for part in parts)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self.gettext(msgid1 if n == 1 else msgid2)

    def pgettext(self, context: str, message: str) -> str:
        return self.gettext(message)


def catalogue(code: str) -> gettext.NullTranslations:
    """For `i18n._catalogue`: every language but English is the made-up one."""
    return gettext.NullTranslations() if code == "en" else Pseudo()


def untranslated(text: str) -> set[str]:
    """The Latin words, other than links, ids, the names of cells, and the game's own name."""
    rest = re.sub(r"http\S+|\b[0-9a-f]{16,}\b|\b[a-z]\d+\b|Aquarius", "", text)
    return set(re.findall(r"[A-Za-z]+", rest))
