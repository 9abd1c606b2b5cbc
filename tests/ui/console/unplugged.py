"""The page of a table with no terminal and no clock, for tests of what it draws."""

from dataclasses import replace
from types import SimpleNamespace

from aquarius_lan.net.api.events import Judged
from aquarius_lan.ui.console.pages.game import GamePage
from aquarius_lan.ui.console.terminal.page import render
from aquarius_lan.ui.console.terminal.theme import LINES, RICH, SIXTEEN
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.tutorial.scripted import DealtSession
from harness.stage import NAMES

THEMES = {
    "256 colours": RICH,
    "16 colours": SIXTEEN,
    "small font": replace(SIXTEEN, small_font=True),
    "ascii": replace(RICH, ascii=True),
    "lines": LINES,
}


class Unplugged:
    """It is the page's shell. `hear` tells the table of an event, as its peer would."""

    def __init__(self, connect):
        self.bells, self.timers = 0, []

        def connected(hear):
            self.hear, self.session = hear, connect(hear)
            return self.session

        self.viewer = Viewer(Hub(connected, AutoplayOptions()), operator=True)
        self.page = GamePage(self, self.viewer)
        self.session.on_change()
        self.let_time_pass()

    @classmethod
    def dealt(cls, dealer, mine=(0,)):
        names = NAMES[: dealer.game.seats]
        return cls(lambda hear: DealtSession(hear, dealer, "stage", names, mine))

    @classmethod
    def simulated(cls, laptop, **changes):
        """What the console of a simulated laptop would show by now."""
        status = replace(laptop.status(), **changes)
        peer = SimpleNamespace(status=lambda: status, address=None, join_addresses=None)
        screen = cls(lambda hear: peer)
        for event in laptop.events:
            screen.hear(event)
        if laptop.report:  # A real laptop's session says this, once the record is saved.
            screen.hear(Judged(laptop.report, None))
        return screen

    def redraw(self):
        pass

    def spawn(self, work):
        work.close()

    def ring(self):
        self.bells += 1

    def after(self, seconds, call):
        self.timers.append(call)
        return SimpleNamespace(cancel=lambda: None)

    def let_time_pass(self):
        while self.timers:
            self.timers.pop()()

    def canvas(self, theme=RICH, size=(80, 24)):
        return render(self.page, theme, *size)

    def text(self, theme=RICH, size=(80, 24)):
        return "\n".join(self.canvas(theme, size).lines())
