"""How a game is laid out on a screen of any size. Pure drawing, from a description.

A scene holds only what is to be shown. A goal that is hidden is not in it, so nothing that is
drawn can depend on it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import Element
from aquarius_lan.ui.console.terminal.canvas import Box, Canvas, Span, clip, width
from aquarius_lan.ui.console.terminal.keys import Key
from aquarius_lan.ui.console.terminal.theme import Theme
from aquarius_lan.ui.console.widgets import sprites
from aquarius_lan.ui.console.widgets.board import Camera, Marks, draw_board
from aquarius_lan.ui.console.widgets.chrome import (
    Button,
    StyledText,
    draw_buttons,
    draw_frame,
    draw_heading,
    draw_lines,
    flow,
    wrapped,
)
from aquarius_lan.ui.console.widgets.hand import Hand, draw_hand, strips
from aquarius_lan.ui.console.widgets.ring import GoalRing, draw_ring
from aquarius_lan.ui.console.widgets.sidebar import PlayerRow, draw_chains, draw_players, draw_queue
from aquarius_lan.ui.console.widgets.sprites import Zoom
from aquarius_lan.ui.i18n import _, pgettext

_ROOMY = (100, 34)
_CHAIN_ROWS = 6


@dataclass(frozen=True)
class Scene:
    """What stays on the screen, for anybody near it to see."""

    table: Board
    marks: Marks
    players: Sequence[PlayerRow]
    wins: int
    """The chain length that wins."""
    preview: Board | None = None
    queue: Sequence[str] = ()
    """Who waits for a seat, where there is no room to list all who watch."""
    goal: Element | None = None
    """The player's own, if they keep it in view."""


@dataclass(frozen=True)
class ShownSecret:
    """A box over the table: a goal or a hint for a few seconds, or the call to pass the laptop."""

    text: Sequence[StyledText]
    goal: Element | None = None
    click: Key = Key.ESCAPE


@dataclass(frozen=True)
class SeatPanel:
    """What lies in front of one player, or of a spectator."""

    log: Sequence[StyledText]
    last_move: StyledText | None
    hand: Hand | None
    hand_title: str
    buttons: Sequence[Button] = ()
    over_table: ShownSecret | GoalRing | None = None
    watchers: Sequence[str] = ()
    queue: Sequence[str] = ()


def roomy(canvas: Canvas) -> bool:
    return canvas.width >= _ROOMY[0] and canvas.height >= _ROOMY[1]


def _side_width(canvas: Canvas) -> int:
    return min(30, 21 + (canvas.width - 80) * 3 // 20)


def _side(canvas: Canvas, box: Box) -> Box:
    """The sidebar within its border and margins."""
    wide = _side_width(canvas) - 1
    pad = int(wide > 21)
    return Box(box.right - wide + pad, box.y, wide - 2 * pad, box.height)


def talk_lines(
    theme: Theme, log: Sequence[StyledText], last_move: StyledText | None, room: int, rows: int
) -> list[Span]:
    """The end of the log, in `rows` or more.

    The newest entry, the last move and whatever is pinned always have a place.
    """
    if last_move and last_move not in log:
        log = [last_move, *log]
    newest = len(log) - 1
    move = max((at for at, said in enumerate(log) if said == last_move), default=newest)
    shown = {at: wrapped(theme, [log[at]], room)[:2] for at in (move, newest) if log}
    for at, said in enumerate(log):
        if said.pinned:
            shown.setdefault(at, [(clip(said.text, room), said.tone.style(theme))])
    for at in reversed(range(len(log))):
        more = shown | {at: wrapped(theme, [log[at]], room)[:2]}
        if sum(map(len, more.values())) > rows:
            break
        shown = more
    lines = [line for at in sorted(shown) for line in shown[at]]
    return [("", theme.text)] * (rows - len(lines)) + lines


def least_rows(scene: Scene) -> int:
    """The height that the players and the chains need."""
    return 1 + len(scene.players) + bool(scene.queue) + _CHAIN_ROWS


def draw_scene(
    canvas: Canvas, theme: Theme, box: Box, scene: Scene, camera: Camera, keep: int = 0
) -> Box:
    """Returns what is left of the sidebar, in which it tries to keep `keep` rows."""
    edge = box.right - _side_width(canvas)
    draw_board(canvas, theme, box._replace(width=edge), scene.table, scene.marks, camera)
    canvas.fill(Box(edge, box.y, 1, box.height), theme.faint, "│")
    side = _side(canvas, box)
    gap = int(box.height >= least_rows(scene) + keep + 2)
    y = draw_players(canvas, theme, side, scene.players)
    if scene.queue:
        draw_queue(canvas, theme, side._replace(y=y), scene.queue)
    y += bool(scene.queue) + gap
    then = scene.table if scene.preview is None else scene.preview
    y = draw_chains(
        canvas, theme, side._replace(y=y), scene.table.longest, then.longest, scene.wins, scene.goal
    )
    return Box(side.x, y + gap, side.width, max(0, box.bottom - y - gap))


def draw_game(
    canvas: Canvas, theme: Theme, box: Box, scene: Scene, panel: SeatPanel, camera: Camera
) -> None:
    draw = _draw_roomy if roomy(canvas) else _draw_compact
    bottom = draw(canvas, theme, box, scene, panel, camera)
    board = Box(box.x, box.y + 1, box.width - _side_width(canvas), bottom - box.y - 1)
    rows = flow(panel.buttons, board.width - 2)
    for y, row in enumerate(rows, board.bottom - len(rows)):
        canvas.cover(Box(board.x, y, board.width, 1), theme.text)
        draw_buttons(canvas, theme, board.x + 1, y, row)
    if isinstance(over := panel.over_table, GoalRing):
        draw_ring(canvas, theme, board, over)
    elif over:
        _draw_secret(canvas, theme, board, over, low=camera.high(scene.marks.cursor))


def _draw_compact(
    canvas: Canvas, theme: Theme, box: Box, scene: Scene, panel: SeatPanel, camera: Camera
) -> int:
    """The hand lies in the sidebar while it fits, and else under the table."""
    rows = 2 + max(0, canvas.height - 24) // 3
    talk = talk_lines(theme, panel.log, panel.last_move, box.width, rows)
    body = box._replace(height=box.height - len(talk))
    scene = replace(scene, queue=panel.queue) if panel.hand else scene
    wide = _side(canvas, box).width
    stacked = strips(panel.hand, theme, wide, even=True) if panel.hand else 0
    beside = least_rows(scene) + 1 + 2 * stacked <= body.height
    below = 0 if beside or not panel.hand else 2 * strips(panel.hand, theme, box.width)
    body = body._replace(height=body.height - below)
    free = draw_scene(canvas, theme, body, scene, camera, keep=3 * stacked * beside)
    if panel.hand and beside:
        draw_hand(canvas, theme, Box(free.x, free.y + 1, free.width, free.height - 1), panel.hand)
        draw_heading(canvas, theme, free, panel.hand_title)
    elif panel.hand:
        strip = Box(box.x, body.bottom, box.width, below)
        canvas.cover(strip, theme.text)
        draw_hand(canvas, theme, strip, panel.hand)
    else:
        _draw_watchers(canvas, theme, free, panel)
    under = Box(box.x, box.bottom - len(talk), box.width, len(talk))
    canvas.cover(under, theme.text)
    draw_lines(canvas, under, talk)
    return body.bottom


def _draw_roomy(
    canvas: Canvas, theme: Theme, box: Box, scene: Scene, panel: SeatPanel, camera: Camera
) -> int:
    """The hand and the log share a band under the table."""
    rows = Zoom.LARGE.height + 2
    body = box._replace(height=box.height - rows)
    free = draw_scene(canvas, theme, body, scene, camera)
    log = Box(box.x + 1, body.bottom, box.width - 2, rows)
    if panel.hand:
        band = log._replace(width=log.width // 2 + 1)
        log = Box(band.right + 2, log.y, log.width - band.width - 2, rows)
        draw_hand(canvas, theme, Box(band.x, band.y + 1, band.width, rows - 1), panel.hand)
        draw_heading(canvas, theme, band, panel.hand_title)
        goal = panel.over_table.goal if panel.over_table else None
        free = _draw_goal_box(canvas, theme, free, goal, scene.goal)
    free = _draw_watchers(canvas, theme, free, panel)
    if panel.hand:
        _draw_legend(canvas, theme, free)
    draw_heading(canvas, theme, log, _("Log and chat"))
    lines = talk_lines(theme, panel.log, panel.last_move, log.width, rows - 1)[-(rows - 1) :]
    draw_lines(canvas, Box(log.x, log.y + 1, log.width, rows - 1), [s for s in lines if s[0]])
    return body.bottom


def _draw_goal_box(
    canvas: Canvas, theme: Theme, box: Box, shown: Element | None, kept: Element | None
) -> Box:
    goal = kept or shown
    zoom = Zoom.MEDIUM
    rows = zoom.height + 1 + theme.lines
    if box.height < rows:
        return box
    draw_heading(canvas, theme, box, _("Your secret goal"))
    at = Box(box.x, box.y + 1, zoom.width, zoom.height)
    sprites.lay(canvas, theme, at.x, at.y, sprites.any_card(goal, zoom, theme))
    words = Box(at.right + 1, at.y + 1, box.right - at.right - 1, 2)
    text = _("F2 hides it") if goal else _("F2 shows it")
    if kept:
        text = _('"goal off" hides it')
    draw_lines(canvas, words, wrapped(theme, [StyledText(text)], words.width))
    canvas.on_click(at._replace(width=box.width), Key.GOAL)
    return Box(box.x, box.y + rows + 1, box.width, box.height - rows - 1)


def _draw_legend(canvas: Canvas, theme: Theme, box: Box) -> None:
    signs = (
        ("p49", _("a legal cell")),
        (clip(pgettext("cell mark", "rot"), 3), _("fits if turned")),
        ("+1", _("bonus cards")),
        ("► ◄", _("your preview")),
    )
    if box.height > len(signs):
        draw_heading(canvas, theme, box, pgettext("heading", "Signs"))
        for y, (sign, meaning) in enumerate(signs, box.y + 1):
            canvas.text(box.x, y, f" {sign}".ljust(5), theme.chosen if "►" in sign else theme.bar)
            canvas.text(box.x + 6, y, meaning, theme.dim, box.width - 6)


def _draw_watchers(canvas: Canvas, theme: Theme, box: Box, panel: SeatPanel) -> Box:
    """Returns what is left of the box."""
    said = [StyledText(", ".join(panel.watchers))] if panel.watchers else []
    lines = wrapped(theme, said, box.width)[: max(0, box.height - 1)]
    if not lines:
        return box
    draw_heading(canvas, theme, box, pgettext("heading", "Watching"))
    draw_lines(canvas, box._replace(y=box.y + 1), lines)
    return Box(box.x, box.y + len(lines) + 2, box.width, box.height - len(lines) - 2)


def _draw_secret(
    canvas: Canvas, theme: Theme, board: Box, secret: ShownSecret, *, low: bool
) -> None:
    zoom = Zoom.MEDIUM
    indent = zoom.width + 2 if secret.goal else 0
    lines = wrapped(theme, secret.text, min(board.width, 72) - 6 - indent)
    wide = max(width(text) for text, _style in lines) + indent + 4
    high = max(len(lines), (zoom.height + 1) * bool(indent)) + 2
    top = board.bottom - high if low else board.y
    frame = Box(board.x + (board.width - wide) // 2, top, wide, high)
    inside = draw_frame(canvas, theme, frame)
    if secret.goal:
        sprites.lay(canvas, theme, inside.x, inside.y, sprites.card(secret.goal, zoom, theme))
    y = inside.y + (inside.height - len(lines) + 1) // 2
    draw_lines(canvas, Box(inside.x + indent, y, inside.width - indent, len(lines)), lines)
    canvas.on_click(frame, secret.click)
