"""The command `review`, line by line: it is read out, and then any turn can be tried again."""

from __future__ import annotations

from aquarius_lan.ui.control.no_table import viewer_of
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.lines import pipes
from aquarius_lan.ui.lines.plain import PlainMode
from aquarius_lan.ui.text.coach import Coach


async def read_out(coach: Coach, seat: int) -> None:
    async with pipes.opened() as (lines, output):
        mode = _AtNoTable(viewer_of(coach, seat), lines, output, solo=False)
        await mode.obey("review")
        output.say(_("Type one of: {choices}.").format(choices="retry, review NAME, quit"))
        await mode.play()


class _AtNoTable(PlainMode):
    def _has_table(self) -> bool:
        return True
