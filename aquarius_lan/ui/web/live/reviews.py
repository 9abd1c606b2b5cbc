"""A review and a person's games, as the page draws them.

Each comes with all its words, so that a page which never asks for them has none to fetch.
"""

from __future__ import annotations

from typing import Any

from aquarius_lan.ui.control.jobs import Job
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import _, pgettext
from aquarius_lan.ui.snapshot import Stage
from aquarius_lan.ui.text import past
from aquarius_lan.ui.web.live.options import Json

_LISTED = 100


async def review(viewer: Viewer, game: str, player: str) -> Json:
    for job in [viewer.past_games()] if game else []:
        if not await job.ends_soon():
            return _waiting(job)
    if not await (work := await viewer.reviewing(game)).ends_soon():
        return _waiting(work)
    coach, seat = await viewer.review(player, game)
    snapshot = viewer.at_table()
    may_retry = snapshot.stage in (Stage.END, Stage.LOBBY) and (snapshot.operator or snapshot.seats)
    return {
        "players": coach.players,
        "seat": seat,
        "title": coach.title(seat),
        "chances": [round(100 * chance) for chance in coach.course_of(seat)],
        "told": coach.graph_in_words(seat),
        "summary": coach.summary(seat),
        "slips": [
            {"number": slip.number, "played": coach.played(slip), "advice": coach.advice(slip)}
            for slip in coach.slips(seat)
        ],
        "faultless": "" if coach.slips(seat) else coach.faultless(),
        "retry": pgettext("review", "Try again") if may_retry else "",
    }


async def games(viewer: Viewer) -> Json:
    if not await (job := viewer.past_games()).ends_soon():
        return _waiting(job)
    played = await job.result()
    return {
        "trends": [trend._asdict() for trend in past.trends(played)],
        "games": [
            {
                "game": game.game,
                "headline": past.headline(game),
                "facts": [past.when(game), *([] if game.loss is None else [past.loss(game.loss)])],
            }
            for game in played[:_LISTED]
        ],
        "none": "" if played else _("This laptop has no finished game of yours yet."),
    }


def _waiting(job: Job[Any]) -> Json:
    return {"waiting": _("Judging the moves:"), "progress": job.progress}
