"""The cards on the board, and the chains that they form.

A board never changes: placing or lifting a card makes a new one. So views, histories and a bot's
search share boards freely, across threads too.

Two things are kept up to date as bitboards, so that no question needs a walk over the board. For
each port, a *plane* holds the cells where that port would connect, so the cells where a face fits
are the union of eight planes. And each chain is the set of its cells, its length their number.
"""

from collections.abc import Iterator, Mapping
from functools import reduce
from operator import or_

from aquarius_lan.engine.cards import ELEMENTS, FACES, PORTS, WILD, Element
from aquarius_lan.engine.grid import (
    AROUND,
    AROUND_BITS,
    CELLS,
    REACH,
    RING,
    Cell,
    Memoized,
    site_of,
    sites_in,
)
from aquarius_lan.engine.refusal import MoveError, Refusal, brief

_ELEMENTS_IN = Memoized[int, tuple[int, ...]](
    lambda ports: tuple(element for element in range(5) if ports >> 8 * element & 0xFF)
)


class Board(Mapping[Cell, str]):
    """A mapping from cells to the faces that lie there. It does not judge what is legal."""

    __slots__ = ("boards", "edge", "faces", "joined", "lengths", "planes", "taken")

    def __init__(
        self,
        faces: dict[int, str],
        taken: int,
        edge: int,
        planes: list[int],
        boards: list[tuple[int, ...]],
        lengths: list[int],
        joined: int = 0,
    ) -> None:
        """Start from `EMPTY_TABLE` or `Board.of` instead. These fields are for reading only."""
        self.faces = faces
        """By site."""
        self.taken = taken
        self.edge = edge
        """The empty sites beside a card. On an empty board, the origin."""
        self.planes = planes
        """By port. They cover taken cells too, since Move can free one."""
        self.boards = boards
        """For each element, its chains of two panels or more."""
        self.lengths = lengths
        """For each element, the length of its longest chain."""
        self.joined = joined
        """If `placed` made this board: the elements that its card connected, a bit for each."""

    @staticmethod
    def of(cards: Mapping[Cell, str]) -> "Board":
        """Any arrangement of cards, whether or not play could reach it."""
        board = EMPTY_TABLE
        for cell, face in cards.items():
            if face not in FACES:
                raise Refusal(MoveError.BAD_CARD, card=brief(face))
            if max(map(abs, cell)) >= REACH:
                raise Refusal(MoveError.BAD_FIELD, field="at", value=brief(cell))
            board = board.placed(face, site_of(cell))
        return board

    def __getitem__(self, cell: Cell) -> str:
        return self.faces[site_of(cell)]

    def __iter__(self) -> Iterator[Cell]:
        return map(CELLS.__getitem__, self.faces)

    def __len__(self) -> int:
        return len(self.faces)

    def __hash__(self) -> int:
        return hash(frozenset(self.faces.items()))

    def __repr__(self) -> str:
        return f"Board.of({dict(self)})"

    @property
    def open_cells(self) -> tuple[Cell, ...]:
        """The empty cells where some card could go."""
        return _cells(self.edge)

    @property
    def longest(self) -> dict[Element, int]:
        """The length of each element's longest chain."""
        return dict(zip(ELEMENTS, self.lengths, strict=True))

    def chain(self, element: Element, through: Cell | None = None) -> frozenset[Cell]:
        """The cells of an element's longest chain, or of the one `through` a cell."""
        # Among equals the choice must not depend on the order in which the cards came.
        chains = self.chains(ELEMENTS.index(element))
        if through is not None:
            chains = [chain for chain in chains if chain >> site_of(through) & 1]
        return frozenset(_cells(max(sorted(chains), key=int.bit_count, default=0)))

    def chains(self, element: int) -> list[int]:
        """All the chains of an element, by its index, those of one panel too."""
        linked = sum(self.boards[element])
        return [*self.boards[element]] + [
            1 << site
            for site, face in self.faces.items()
            if element in FACES[face].elements and not linked >> site & 1
        ]

    def fits(self, face: str) -> int:
        """The empty sites where a face connects. On an empty board, that is the origin."""
        return connecting(self.planes, face) & self.edge if self.taken else self.edge

    def bonus(self, face: str, site: int) -> int:
        """The cards that a face earns at a site where it fits, if the pile has them."""
        joined = 0
        for touching, near in zip(FACES[face].facing_bits, AROUND[site], strict=True):
            if near in self.faces:
                for element in _ELEMENTS_IN[touching & FACES[self.faces[near]].port_bits]:
                    joined |= 1 << element
        return bonus_for(face, joined)

    def placed(self, face: str, site: int) -> "Board":
        """This board with a card on an empty site."""
        shape = FACES[face]
        faces, planes = self.faces.copy(), self.planes.copy()
        boards, lengths = self.boards.copy(), self.lengths.copy()
        faces[site] = face
        bits = AROUND_BITS[site]
        for side, port in shape.facing:
            planes[port] |= bits[side]
        if 0 in lengths:
            for element in shape.elements:
                lengths[element] = lengths[element] or 1

        bit = 1 << site
        joined = 0
        for side, near in enumerate(AROUND[site]):
            if near in faces:
                for element in _ELEMENTS_IN[shape.facing_bits[side] & FACES[faces[near]].port_bits]:
                    joined |= 1 << element
                    merged = bit | 1 << near
                    apart: tuple[int, ...] = ()
                    for board in boards[element]:
                        if board & merged:
                            merged |= board
                        else:
                            apart += (board,)
                    boards[element] = (*apart, merged) if apart else (merged,)
                    if merged.bit_count() > lengths[element]:
                        lengths[element] = merged.bit_count()
        taken = self.taken | bit
        edge = ((self.edge if self.taken else 0) | RING[site] | taken) ^ taken
        return Board(faces, taken, edge, planes, boards, lengths, joined)

    def lifted(self, site: int) -> "Board":
        """This board without the card on a site."""
        if len(self.faces) == 1:
            return EMPTY_TABLE
        faces, boards, lengths = self.faces.copy(), self.boards.copy(), self.lengths.copy()
        bit = 1 << site
        for element in FACES[faces.pop(site)].elements:
            pieces: list[int] = []
            for board in boards[element]:
                pieces += self.pieces(board ^ bit, element) if board & bit else (board,)
            boards[element] = tuple(piece for piece in pieces if piece & piece - 1)
            lengths[element] = max(map(int.bit_count, pieces), default=0) or int(
                any(element in FACES[face].elements for face in faces.values())
            )
        taken = self.taken ^ bit
        edge = reduce(or_, map(RING.__getitem__, faces), taken) ^ taken
        return Board(faces, taken, edge, self.planes_without(site), boards, lengths)

    def planes_without(self, site: int) -> list[int]:
        """The planes of the other cards, once the one on a site is lifted."""
        planes, bits = self.planes.copy(), AROUND_BITS[site]
        for side, port in FACES[self.faces[site]].facing:
            planes[port] ^= bits[side]
        return planes

    def pieces(self, board: int, element: int) -> Iterator[int]:
        """Split what is left of a chain into the parts that still hold together."""
        own = 0xFF << 8 * element
        faces = self.faces
        while board:
            todo = [board.bit_length() - 1]
            before = board
            board ^= 1 << todo[0]
            for site in todo:
                facing = FACES[faces[site]].facing_bits
                for side, near in enumerate(AROUND[site]):
                    if board >> near & 1 and facing[side] & own & FACES[faces[near]].port_bits:
                        board ^= 1 << near
                        todo.append(near)
            yield before ^ board


def connecting(planes: list[int], face: str) -> int:
    """The sites, taken or not, where some port of a face would connect."""
    if face == WILD:
        return reduce(or_, planes)
    a, b, c, d, e, f, g, h = FACES[face].ports
    return (
        planes[a]
        | planes[b]
        | planes[c]
        | planes[d]
        | planes[e]
        | planes[f]
        | planes[g]
        | planes[h]
    )


def bonus_for(face: str, joined: int) -> int:
    """The cards earned by connecting these elements, a bit for each."""
    return joined.bit_count() - 1 if joined and face != WILD else 0


def _cells(board: int) -> tuple[Cell, ...]:
    return tuple(CELLS[site] for site in sites_in(board))


EMPTY_TABLE = Board({}, 0, 1, [0] * PORTS, [()] * len(ELEMENTS), [0] * len(ELEMENTS))
