"""A page has buttons, so its sentences lose their advice on what to type."""

import re

import pytest

from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import Waiting, WaitReason
from aquarius_lan.ui.i18n import LANGUAGES, speaking
from aquarius_lan.ui.parsing.parser import WORDS
from aquarius_lan.ui.text import codes, events
from aquarius_lan.ui.text.phrases import without_commands

QUOTED_COMMAND = re.compile(rf'["„«]({"|".join(map(re.escape, WORDS))})\b')
DETAILS = {"player": "J. Doe", "target": "Mr. T", "players": ("J. Doe", "Bo")}


def sentences():
    for code in (*CommandError, *NoticeCode):
        if code is not CommandError.EMPTY_CHAT:  # A page sends no empty message.
            yield from (codes.sentence(code, details) for details in (DETAILS, {}))
    for what in WaitReason:
        for players in (), DETAILS["players"]:
            yield events.waiting(Waiting(what, players))
            yield events.waiting_briefly(Waiting(what, players, skip_in=12))


@pytest.mark.parametrize("language", LANGUAGES)
def test_only_advice_is_cut_and_none_is_left(language):
    with speaking(language):
        cut = {whole: without_commands(whole) for whole in sentences()}
    assert sum(whole != short for whole, short in cut.items()) > 20
    assert [short for short in cut.values() if QUOTED_COMMAND.search(short)] == []
    for whole, short in cut.items():
        assert short == whole or QUOTED_COMMAND.search(whole.removeprefix(short)), whole
