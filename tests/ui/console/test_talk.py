"""Which lines of the log are in sight at 80×24."""

from types import SimpleNamespace

from aquarius_lan.net.api import events
from aquarius_lan.ui.console.pages.presenter import ScreenLog
from aquarius_lan.ui.console.terminal.theme import RICH
from aquarius_lan.ui.console.widgets.chrome import StyledText
from aquarius_lan.ui.console.widgets.scene import talk_lines
from aquarius_lan.ui.control.history import LogLine


class Screen:
    def __init__(self):
        self.lines, self.moves = [], 0
        snapshot = SimpleNamespace(own_names={"Ann"})
        self.log = ScreenLog(SimpleNamespace(log=self.lines, snapshot=lambda: snapshot))

    def add(self, text, about, event=None):
        self.lines.append(LogLine(lambda: text, about, event))

    def chat(self, player, text):
        self.add(text, events.Chatted, chat := events.Chatted(player, text))
        self.log.hear(chat)

    def play(self, count):
        for _ in range(count):
            self.moves += 1
            self.add(f"move {self.moves}", events.Moved)

    def rows(self):
        last = StyledText(f"move {self.moves}")
        return [text for text, _style in talk_lines(RICH, self.log.recent(), last, 80, 2)]


def test_chat_stays_until_it_is_read_and_for_two_rounds_at_least():
    screen = Screen()
    screen.chat("Bo", "hi")
    screen.play(10)
    screen.log.player_acted()
    assert screen.rows() == ["hi", "move 10"]
    screen.play(2)
    assert screen.rows() == ["move 11", "move 12"]
    screen.chat("Bo", "tea?")
    screen.play(40)
    assert screen.rows() == ["■ tea?", "move 52"]
    screen.add("Bo is away.", events.WentAway)
    assert screen.rows() == ["■ tea?", "move 52", "Bo is away."]


def test_chat_that_was_never_in_sight_stays_unread_until_it_is_answered():
    screen = Screen()
    screen.play(1)
    for text in "abc":
        screen.chat("Bo", text)
    screen.log.player_acted()
    assert screen.rows() == ["move 1", "■ b", "■ c"] and len(screen.log.unread) == 3
    screen.chat("Ann", "yes")
    assert screen.rows() == ["move 1", "yes"] and not screen.log.unread
