"""A table on a dealt game, with the peer's place taken by a stand-in."""

from dataclasses import replace

from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.tutorial.scripted import DealtSession
from tests.ui.kit import PLAYERS, dealt

HAND = ["A|F", "F", "F", "F"]


def with_guests(status, guests):
    seats = tuple(replace(one, guest=one.name in guests) for one in status.seats)
    return replace(status, seats=seats)


def seat_guest(hub, session, name):
    """Makes that player a guest of the laptop, and gives their viewer."""
    session.guests = (*session.guests, name)
    return Viewer(hub, str(PLAYERS.index(name)))


class Session(DealtSession):
    bots = ()
    needed = False
    guests = ()

    def status(self):
        status = super().status()
        players = [replace(p, bot=p.name in self.bots) for p in status.game.players]
        game = replace(status.game, players=tuple(players), quit_stops_game=self.needed)
        return with_guests(replace(status, game=game), self.guests)

    def command(self, command):
        self.commands.append(command)
        super().command(command)


def sit(hand=HAND, autoplay_options=None, mine=(0, 1), hands_over=False, **traits):
    """Gives the operator's viewer, the session and the table. `mine` are at this laptop."""
    made = []

    def connect(listener):
        made.append(Session(listener, dealt(hand), "friday", PLAYERS, mine))
        vars(made[0]).update(traits, commands=[], emit=listener)
        return made[0]

    hub = Hub(connect, autoplay_options or AutoplayOptions(pace=0))
    return Viewer(hub, operator=True, hands_over=hands_over), made[0], hub
