"""Asking a newcomer their name without a screen."""

from __future__ import annotations

from aquarius_lan.fair.names import clean_name
from aquarius_lan.ui.lines import pipes
from aquarius_lan.ui.text.naming import name_offer, name_question, too_long
from aquarius_lan.ui.text.phrases import clean


async def ask_name(offered: str) -> str | None:
    """None if the input has ended instead."""
    async with pipes.opened() as (lines, output):
        output.say(*name_question(), name_offer(offered))
        while (typed := await lines.line()) and (refused := too_long(typed)):
            output.say(refused)
    return None if typed is None else clean_name(clean(typed)) or offered
