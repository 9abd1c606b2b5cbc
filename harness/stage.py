"""The real console on a position of any size: `python -m harness.stage --help`.

A sealed deck cannot be stacked, and chance gives a table 16 cells across once in thousands of
games. So this stacks a deck for the engine's dealer, and plays legal moves until the position
stands. The other players then wait.
"""

from __future__ import annotations

import argparse
import asyncio
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from aquarius_lan import bots, loop
from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import FACES, WILD, Action
from aquarius_lan.engine.dealer import Dealer
from aquarius_lan.engine.grid import site_of
from aquarius_lan.engine.moves import Place
from aquarius_lan.engine.rules import HAND_SIZE, MAX_DECK, RuleSet
from aquarius_lan.net.api import events
from aquarius_lan.net.api.status import Status
from aquarius_lan.ui.console.play import Console
from aquarius_lan.ui.console.terminal.display import Display
from aquarius_lan.ui.control.autoplay_options import AutoplayOptions
from aquarius_lan.ui.control.hub import Hub
from aquarius_lan.ui.control.viewer import Viewer
from aquarius_lan.ui.i18n import use_language
from aquarius_lan.ui.streams import prepare
from aquarius_lan.ui.tutorial.scripted import DealtSession

NAMES = ("Mirabel", "Tobin", "Quill", "Osha", "Bexley")
FIRST_CARD = "EAFW"
ACTION_HAND = tuple(action.value for action in Action)
LARGE_HAND = (*ACTION_HAND, "F|W", "E/A", "SEAF", "W-S", "A\\F", "E", "S", "F-A", "W|E", WILD)
_LONGEST_CHAIN = 4


def staged(
    size: tuple[int, int], hand: Sequence[str], seats: int = 3, goals: str = "FWAES"
) -> Dealer:
    """A block of about `size` cards, right and down from the first, with seat 0 to play `hand`.

    The hand has at least four cards. Those beyond four are earned as bonuses on the way.
    """
    rng = Random(1)
    cells = [(x, y) for x in range(size[0]) for y in range(size[1])][1:]
    cells = cells[: len(cells) - len(cells) % seats]
    deck = [card for held in hand[:HAND_SIZE] for card in (held, *["E"] * (seats - 1))]
    deck.append(FIRST_CARD)
    owed, table, moves = list(hand[HAND_SIZE:-1]), Board.of({(0, 0): FIRST_CARD}), []
    for turn, cell in enumerate(cells):
        face, bonus = _fitting(table, site_of(cell), 0 if turn % seats else len(owed), rng)
        table = table.placed(face, site_of(cell))
        moves.append(Place(face, cell))
        deck += [face, *owed[:bonus]]
        del owed[:bonus]
    if owed:
        raise ValueError("The table is too small to earn that hand.")
    deck += [hand[-1], *ACTION_HAND]
    deck += ["S"] * min(50, MAX_DECK - len(deck))
    rules = RuleSet("staged", tuple(deck), wild_as_action=True)
    dealer = Dealer(rules, seats, rng.shuffle, deck, tuple(goals))
    for move in moves:
        dealer.play(move)
    return dealer


def _fitting(table: Board, site: int, most_bonus: int, rng: Random) -> tuple[str, int]:
    faces = [face for face in FACES if face != WILD and table.fits(face) >> site & 1]
    rng.shuffle(faces)
    faces = [face for face in faces if table.bonus(face, site) <= most_bonus]
    faces.sort(key=lambda face: -table.bonus(face, site))
    short = (face for face in faces if max(table.placed(face, site).lengths) <= _LONGEST_CHAIN)
    face = next(short, None) or min(faces, key=lambda face: max(table.placed(face, site).lengths))
    return face, table.bonus(face, site)


class _Session(DealtSession):
    """As with a real peer, no game shows before the event that starts it, which resets a screen."""

    _started = False

    def status(self) -> Status:
        status = super().status()
        return status if self._started else replace(status, game=None)

    async def run(self) -> None:
        self._started = True
        await super().run()


def _viewer_of(dealer: Dealer) -> Viewer:
    players = NAMES[: dealer.game.seats]
    hub = Hub(lambda hear: _Session(hear, dealer, "stage", players, [0]), AutoplayOptions())
    viewer = Viewer(hub, operator=True)

    def hide_goal(event: events.Event) -> None:
        """As among people, although the other seats are bots."""
        if isinstance(event, events.Started):
            viewer.submit("goal off")

    viewer.listeners.append(hide_goal)
    return viewer


async def _think(dealer: Dealer) -> None:
    view = dealer.view(0)
    while True:
        await asyncio.to_thread(bots.choose, "hard", view, Random())


async def _play(args: argparse.Namespace) -> None:
    dealer = staged(tuple(args.size), args.hand, args.seats, args.goals)
    thinking = [asyncio.create_task(_think(dealer))] if args.think else []
    async with Console(Display(ascii=args.ascii, mouse=not args.no_mouse)) as console:
        await console.sit(_viewer_of(dealer))
    for task in thinking:
        task.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", nargs=2, type=int, default=(16, 5), metavar=("ACROSS", "DOWN"))
    parser.add_argument("--hand", nargs="+", default=LARGE_HAND)
    parser.add_argument("--seats", type=int, default=5)
    parser.add_argument("--goals", default="FWAES")
    parser.add_argument("--think", action="store_true", help="a hard bot thinks all the while")
    parser.add_argument("--ascii", action="store_true")
    parser.add_argument("--no-mouse", action="store_true")
    parser.add_argument("--lang", default="en")
    args = parser.parse_args()
    use_language(args.lang)
    prepare(args.ascii)
    loop.run(_play(args))


if __name__ == "__main__":
    main()
