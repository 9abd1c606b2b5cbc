"""The cards on the table, and the chains that they form.

A table never changes: placing or lifting a card makes a new one. So views, histories and a bot's
search share tables freely, across threads too.

Two things are kept up to date, so that no question needs a walk over the table. The *frontier*
holds, for each empty cell beside a card, the ports that would connect there. Each chain is a
bitboard of its cells, and its length is the number of its bits.
"""

from collections.abc import Iterator, Mapping

from aquarius_lan.engine.cards import ALL_PORTS, ELEMENTS, FACES, SIDES, WILD, Element
from aquarius_lan.engine.grid import AROUND, CELLS, ORIGIN, REACH, Cell, Memo, site_of, sites_in
from aquarius_lan.engine.refusal import Refusal, Rule, brief

Chains = tuple[tuple[int, ...], ...]


def _links(ports: int) -> tuple[tuple[int, tuple[int, ...]], ...]:
    by_element = (ports & 0xFF << 8 * element for element in range(5))
    return tuple(
        (element, tuple(side for side in range(4) if own & SIDES[side]))
        for element, own in enumerate(by_element)
        if own
    )


LINKS = Memo(_links)
"""For the ports by which a card connects: each element among them, with its sides."""


class Table(Mapping[Cell, str]):
    """A mapping from cells to the faces that lie there. It does not judge what is legal."""

    __slots__ = ("boards", "faces", "frontier", "lengths")

    def __init__(
        self,
        faces: dict[int, str],
        frontier: dict[int, int],
        boards: Chains,
        lengths: tuple[int, ...],
    ) -> None:
        """Start from `EMPTY_TABLE` or `Table.of` instead. These fields are for reading only."""
        self.faces = faces
        """By site."""
        self.frontier = frontier
        """By site. On an empty table, the origin takes every card."""
        self.boards = boards
        """For each element, its chains, those of one panel too."""
        self.lengths = lengths
        """For each element, the length of its longest chain."""

    @staticmethod
    def of(cards: Mapping[Cell, str]) -> "Table":
        """Any arrangement of cards, whether or not play could reach it."""
        table = EMPTY_TABLE
        for cell, face in cards.items():
            if face not in FACES:
                raise Refusal(Rule.BAD_CARD, card=brief(face))
            if max(map(abs, cell)) >= REACH:
                raise Refusal(Rule.BAD_FIELD, field="at", value=brief(cell))
            table = table.placed(face, site_of(cell))
        return table

    def __getitem__(self, cell: Cell) -> str:
        return self.faces[site_of(cell)]

    def __iter__(self) -> Iterator[Cell]:
        return map(CELLS.__getitem__, self.faces)

    def __len__(self) -> int:
        return len(self.faces)

    def __hash__(self) -> int:
        return hash(frozenset(self.faces.items()))

    def __repr__(self) -> str:
        return f"Table.of({dict(self)})"

    @property
    def open_cells(self) -> tuple[Cell, ...]:
        """The empty cells where some card could go."""
        return tuple(CELLS[site] for site in self.frontier)

    @property
    def longest(self) -> dict[Element, int]:
        """The length of each element's longest chain."""
        return dict(zip(ELEMENTS, self.lengths, strict=True))

    def chain(self, element: Element) -> frozenset[Cell]:
        """The cells of an element's longest chain. Each holds one panel of that element."""
        board = max(self.boards[ELEMENTS.index(element)], key=_rank, default=0)
        return frozenset(CELLS[site] for site in sites_in(board))

    def ends(self, element: Element) -> frozenset[Cell]:
        """The empty cells where an element's longest chain could grow."""
        own = 0xFF << 8 * ELEMENTS.index(element)
        return frozenset(
            CELLS[near]
            for cell in self.chain(element)
            for near, offer in zip(AROUND[site_of(cell)], FACES[self[cell]].offers, strict=True)
            if offer & own and near not in self.faces
        )

    def joined(self, face: str, site: int) -> tuple[Element, ...]:
        """The elements that a face would connect at an empty site."""
        ports = self.frontier.get(site, 0) & FACES[face].ports if self.faces else 0
        return tuple(ELEMENTS[element] for element, _ in LINKS[ports])

    def bonus(self, face: str, site: int) -> int:
        """The cards that a face earns at a site where it fits, if the pile has them."""
        if face == WILD or not self.faces:
            return 0
        return len(LINKS[self.frontier[site] & FACES[face].ports]) - 1

    def placed(self, face: str, site: int) -> "Table":
        """This table with a card on an empty site."""
        shape = FACES[face]
        frontier = self.frontier.copy() if self.faces else {}
        ports = frontier.pop(site, 0) & shape.ports
        faces = self.faces.copy()
        faces[site] = face
        around = AROUND[site]
        for side, near in enumerate(around):
            if near not in faces:
                frontier[near] = frontier.get(near, 0) | shape.offers[side]

        bit = 1 << site
        boards, lengths = list(self.boards), list(self.lengths)
        for element in shape.elements:
            if not ports >> 8 * element & 0xFF:
                boards[element] += (bit,)
                lengths[element] = lengths[element] or 1
        for element, sides in LINKS[ports]:
            merged = bit
            for side in sides:
                merged |= 1 << around[side]
            apart = []
            for board in boards[element]:
                if board & merged:
                    merged |= board
                else:
                    apart.append(board)
            boards[element] = (*apart, merged)
            if merged.bit_count() > lengths[element]:
                lengths[element] = merged.bit_count()
        return Table(faces, frontier, tuple(boards), tuple(lengths))

    def lifted(self, site: int) -> "Table":
        """This table without the card on a site."""
        if len(self.faces) == 1:
            return EMPTY_TABLE
        faces = self.faces.copy()
        bit = 1 << site
        boards, lengths = list(self.boards), list(self.lengths)
        for element in FACES[faces.pop(site)].elements:
            pieces: list[int] = []
            for board in boards[element]:
                pieces += self._pieces(board ^ bit, element) if board & bit else (board,)
            boards[element] = tuple(pieces)
            lengths[element] = max(map(int.bit_count, pieces), default=0)
        return Table(faces, self.frontier_without(site), tuple(boards), tuple(lengths))

    def frontier_without(self, site: int) -> dict[int, int]:
        """The frontier of the other cards, once the one on a site is lifted."""
        frontier = self.frontier.copy()
        here = 0
        for side, near in enumerate(AROUND[site]):
            if near in self.faces:
                here |= FACES[self.faces[near]].offers[side ^ 2]
            elif rest := frontier[near] & ~SIDES[side ^ 2]:
                frontier[near] = rest
            else:
                del frontier[near]
        if here:
            frontier[site] = here
        return frontier

    def _pieces(self, board: int, element: int) -> Iterator[int]:
        """Split what is left of a chain into the parts that still hold together."""
        own = 0xFF << 8 * element
        faces = self.faces
        while board:
            todo = [board.bit_length() - 1]
            before = board
            board ^= 1 << todo[0]
            for site in todo:
                offers = FACES[faces[site]].offers
                for side, near in enumerate(AROUND[site]):
                    if board >> near & 1 and offers[side] & own & FACES[faces[near]].ports:
                        board ^= 1 << near
                        todo.append(near)
            yield before ^ board


def _rank(board: int) -> tuple[int, int]:
    # Among equals the choice must not depend on the order in which the cards came.
    return board.bit_count(), board


EMPTY_TABLE = Table({}, {site_of(ORIGIN): ALL_PORTS}, ((),) * 5, (0,) * 5)
