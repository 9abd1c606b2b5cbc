"""A seat's legal moves, laid out for pointing at.

Move alone can have thousands, so a page is told which cards can be lifted, and asks about one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from aquarius_lan.engine.board import Board
from aquarius_lan.engine.cards import ELEMENTS, Element
from aquarius_lan.engine.grid import Cell
from aquarius_lan.engine.moves import Move, MoveCard, Pass, Place, Zap, move_to_json
from aquarius_lan.engine.view import View
from aquarius_lan.ui.cells import cell_name
from aquarius_lan.ui.text.moves import proposal, would

Json = dict[str, Any]


def legal(view: View, players: Sequence[str]) -> Json:
    places: list[Place] = []
    zaps: dict[Cell, Zap] = {}
    sources: set[Cell] = set()
    others: dict[Move, None] = {}
    actions: defaultdict[str, set[bool]] = defaultdict(set)
    for move in view.legal_moves():
        if isinstance(move, Place):
            places.append(move)
        elif isinstance(move, Pass):
            others[move] = None
        else:
            actions[move.action].add(move.wild)
            if isinstance(move, MoveCard):
                sources.add(move.source)
            elif isinstance(move, Zap):
                zaps[move.at] = move
            else:
                others[replace(move, wild=False)] = None
    return {
        "number": view.number,
        "place": by_face(places, view),
        "zap": [_option(move, view) for move in zaps.values()],
        "lift": sorted(sources),
        "others": [
            {"move": move_to_json(move, players), "text": proposal(move, players, view.table)}
            for move in others
        ],
        "actions": {str(action): sorted(ways) for action, ways in actions.items()},
    }


def lifts(view: View) -> dict[Cell, list[MoveCard]]:
    """By the card lifted. A move that either Move or the wild could make is there once."""
    moves: defaultdict[Cell, dict[tuple[str, Cell], MoveCard]] = defaultdict(dict)
    for move in view.legal_moves():
        if isinstance(move, MoveCard):
            moves[move.source][move.card, move.at] = move
    return {source: list(ways.values()) for source, ways in moves.items()}


def preview(move: Move, view: View, players: Sequence[str]) -> Json:
    """Raises the `Refusal` of a move that is not legal."""
    after = view.preview(move)
    at = move.at if isinstance(move, Place | MoveCard) else None
    return {
        "text": would(move, view, players),
        "bonus": after.bonus,
        "chains": chains(after.table),
        "panels": [
            panel
            for element in after.joined
            for panel in panels(after.table.chain(element, through=at), element)
        ],
    }


def chains(table: Board) -> list[int]:
    longest = table.longest
    return [longest[element] for element in ELEMENTS]


def panels(cells: Iterable[Cell], element: Element) -> list[tuple[int, int, Element]]:
    return [(x, y, element) for x, y in sorted(cells)]


def by_face(moves: Iterable[Place | MoveCard], view: View) -> Json:
    options: Json = {}
    for move in moves:
        options.setdefault(move.card, []).append(_option(move, view))
    return options


def _option(move: Place | MoveCard | Zap, view: View) -> tuple[int, int, int, list[int], str]:
    after = view.preview(move)
    return (*move.at, after.bonus, chains(after.table), cell_name(move.at))
