"""For a person who types to their friends and forgets `say`."""

from __future__ import annotations

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.parsing.names import words_of
from aquarius_lan.ui.text.phrases import quoted
from aquarius_lan.ui.verbs.parser import is_sentence
from aquarius_lan.ui.verbs.verb import Ask


class ChatOffer:
    """A refused sentence is kept, and said if the next line is empty."""

    def __init__(self, viewer: Viewer) -> None:
        self.sentence = ""
        self._viewer = viewer

    def submit(self, line: str) -> Ask | None:
        """As `Viewer.submit`."""
        sentence, self.sentence = self.sentence, ""
        if sentence and not words_of(line):
            return self._viewer.do("say", sentence)
        try:
            return self._viewer.submit(line)
        except Refusal as refused:
            if is_sentence(line, refused):
                self.sentence = line.strip()
            raise

    def withdraw(self) -> None:
        self.sentence = ""

    def added_to(self, refusal: str) -> str:
        if not self.sentence:
            return refusal
        offer = _('Press Enter to say "{text}" to the table.').format(text=quoted(self.sentence))
        return f"{refusal} {offer}"
