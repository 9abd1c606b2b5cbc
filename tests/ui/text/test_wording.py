"""A page has buttons, so advice on what to type is kept apart from each message."""

import re

import pytest

from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.status import Waiting, WaitReason
from aquarius_lan.ui.i18n import LANGUAGES, speaking
from aquarius_lan.ui.text import codes, events
from aquarius_lan.ui.text.refusals import PageError, ScreenError
from aquarius_lan.ui.text.web_codes import WebNotice
from aquarius_lan.ui.verbs.parser import WORDS

QUOTED_COMMAND = re.compile(rf'["„«]({"|".join(map(re.escape, WORDS))})\b')
DETAILS = {"player": "J. Doe", "target": "Mr. T", "players": ("J. Doe", "Bo")}


def sentences():
    for code in (*CommandError, *NoticeCode, *WebNotice):
        if code is not CommandError.EMPTY_CHAT:  # A page sends no empty message.
            yield from (codes.worded(code, details) for details in (DETAILS, {}))
    for what in WaitReason:
        for players in (), DETAILS["players"]:
            yield events.waiting(Waiting(what, players))
            yield events.waiting(Waiting(what, players, skip_in=12))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_says_what_to_type_and_advice_names_its_verb(language):
    with speaking(language):
        said = list(sentences())
    assert [one.message for one in said if QUOTED_COMMAND.search(one.message)] == []
    advised = [one for one in said if one.advice]
    assert len(advised) > 20
    for one in advised:
        assert QUOTED_COMMAND.search(one.advice.text)[1] == one.advice.verb
        assert str(one).endswith(one.advice.text)


def test_advice_has_the_argument_that_a_button_would_send():
    advice = codes.worded(NoticeCode.WANTS_SKIP, DETAILS).advice
    assert (advice.verb, advice.argument) == ("skip", "Mr. T")


@pytest.mark.parametrize("kind", [ScreenError, PageError])
def test_every_code_of_the_front_ends_has_words(kind):
    assert set(codes.WORDINGS[kind]) == set(kind)
