"""The state of a table as lines of text, for a player who asks instead of looking."""

from __future__ import annotations

from collections.abc import Sequence

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.view import View
from aquarius_lan.net.api.status import Availability, ClockStatus, GameStatus
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.i18n import _, ngettext
from aquarius_lan.ui.text import events, seats
from aquarius_lan.ui.text.cards import card_shape, chain_lengths, element_name


def table(cards: Board) -> list[str]:
    """Each card, in reading order."""
    cells = sorted(cards, key=lambda cell: cell[::-1])
    lines = [f"{cell_name(cell)}: {card_shape(cards[cell])}" for cell in cells]
    return lines or [_("The table is empty.")]


def chains(view: View) -> str:
    return _("Chains ({length} wins): {chains}. Pile: {pile}.").format(
        length=view.rules.chain, chains=chain_lengths(view.chains), pile=view.pile_size
    )


def winning_chain(cards: Board, element: Element) -> str:
    text = _("Goal: {element}, with a chain of {length}.")
    return text.format(element=element_name(element), length=cards.longest[element])


def chain_cells(cards: Board, element: Element) -> str:
    cells = sorted(cards.chain(element), key=lambda cell: cell[::-1])
    text = _("The winning chain ({element}): {cells}.")
    return text.format(element=element_name(element), cells=", ".join(map(cell_name, cells)))


def hand(cards: Sequence[str]) -> list[str]:
    lines = [f"  {number}: {card_shape(card)}" for number, card in enumerate(cards, 1)]
    return [_("Your hand:"), *lines] if lines else [_("Your hand is empty.")]


def goal(view: View) -> str:
    if view.goal is None:
        return _("Your goal is still being opened.")
    return _("Your goal is {element}.").format(element=element_name(view.goal))


def goals(players: Sequence[str], elements: Sequence[str | None]) -> str:
    """Everyone's goal, as far as it is open."""
    shown = [f"{name}: {element_name(e)}" for name, e in zip(players, elements, strict=False) if e]
    return _("Goals: {goals}.").format(goals=", ".join(shown))


def players(game: GameStatus) -> list[str]:
    lines = []
    for seat, player in enumerate(game.players):
        facts = []
        if game.public:
            count = game.public.hand_sizes[seat]
            facts.append(ngettext("{count} card", "{count} cards", count).format(count=count))
        if player.bot or player.auto:
            facts.append(_("bot"))
        if player.name == game.host:
            facts.append(_("host"))
        if player.presence is not Availability.HERE or not facts:
            facts.append(events.presence(player.presence))
        lines.append(f"{player.name}: {', '.join(facts)}")
    lines += [*seats.of_game(game), str(events.awaited(game))]
    return [*lines, clock(game.clock)] if game.clock else lines


def clock(status: ClockStatus) -> str:
    text = _("Time left: {time}.") if status.running else _("The clock stands at {time}.")
    return text.format(time=events.time_left(status))
