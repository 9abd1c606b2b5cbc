"""The invitation: its QR code, and beside it the link and a few lines."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import zip_longest

from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, Glyph, Sprite
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets.chrome import KeyHelp, StyledText, Tone, draw_lines, wrapped
from aquarius_lan.ui.console.widgets.reader import Reader
from aquarius_lan.ui.i18n import _
from aquarius_lan.ui.qr import modules
from aquarius_lan.ui.text import invitation
from aquarius_lan.ui.text.phrases import all_of

_QUIET_ZONE = 4
"""The light modules that ISO/IEC 18004 asks for all round."""
_NARROWEST_TEXT = 36


class InvitationReader(Reader):
    def __init__(
        self, link: str, other_hosts: Sequence[str], players: Callable[[], Sequence[str]]
    ) -> None:
        super().__init__(_("Invitation"), self._lines)
        self._link = link
        self._other_hosts = other_hosts
        self._players = players

    def _lines(self) -> list[StyledText]:
        """A small window cuts off the last ones."""
        lines = [StyledText("")]
        if players := self._players():
            text = _("Players: {players}.").format(players=all_of(players))
            lines += [StyledText(text, Tone.GOOD), StyledText("")]
        return [
            *lines,
            StyledText(f"{invitation.heading()}:"),
            *(StyledText(cure, Tone.DIM) for cure in invitation.typed_cures(self._other_hosts)),
            StyledText(""),
            StyledText(_("For a television, add #table to the link."), Tone.DIM),
            StyledText(_('"invite off" admits nobody new.'), Tone.DIM),
        ]

    @staticmethod
    def keys() -> list[KeyHelp]:
        return Reader.keys()[:1]

    def draw(self, canvas: Canvas, theme: Theme) -> None:
        box = Box(0, 1, canvas.width, canvas.height - 3)
        canvas.cover(box, theme.text)
        code, top, left, bottom = _code(modules(self._link), theme), box.y, 1, box.bottom
        room = box.width - len(code[0]) - 1
        if len(code) > box.height or room < _NARROWEST_TEXT:
            first = StyledText(_("The code needs a larger window. The link is:"), Tone.NOTE)
            code = ()
        else:
            first = StyledText(
                _("On the same Wi-Fi, scan the code with the Camera app, or open the link.")
            )
            spare = min(2, (room - _NARROWEST_TEXT) // 2)
            top += box.height - len(code) > 1
            canvas.paste(spare, top, code)
            left += len(code[0]) + 2 * spare
        link = [StyledText(self._link, Tone.STRONG)]
        # A link on one line can be clicked and copied, so a long one goes under the code.
        if code and box.width - left < len(self._link) < box.width and top + len(code) < bottom:
            bottom = top + len(code)
            draw_lines(
                canvas, Box(1, bottom, box.width - 1, 1), wrapped(theme, link, box.width - 1)
            )
            link = []
        beside = Box(left, top, box.width - left, bottom - top)
        draw_lines(canvas, beside, wrapped(theme, [first, *link, *self._lines()], beside.width))


def _code(rows: Sequence[str], theme: Theme) -> Sprite:
    """Whole cells are painted as background, which no font leaves gaps in."""
    margin = _QUIET_ZONE
    blank = ["0" * (len(rows) + 2 * margin)] * margin
    rows = [*blank, *("0" * margin + row + "0" * margin for row in rows), *blank]
    # Without colour the code is light on dark or dark on light, as the terminal is.
    on_light = "reverse" if theme.lines else f"bg:{theme.chalk} fg:{theme.ink}"
    dark = "" if theme.lines else f"bg:{theme.ink}"
    if theme.ascii:
        return [
            [(" ", dark if bit == "1" else on_light) for bit in row for _ in "12"] for row in rows
        ]
    glyphs: dict[str, Glyph] = {
        "00": (" ", on_light),
        "10": ("▀", on_light),
        "01": ("▄", on_light),
        "11": (" ", dark),
    }
    pairs = zip_longest(rows[::2], rows[1::2], fillvalue=blank[0])
    return [[glyphs[a + b] for a, b in zip(*pair, strict=True)] for pair in pairs]
