"""The rules again, slow and plain: polygons, flood fill and lists of cards.

It is written from the rules alone. Of the engine it uses only the classes that name moves.
A table is a dictionary from cells to faces.
"""

from functools import cache

from aquarius_lan.engine.moves import (
    MoveCard,
    Pass,
    Place,
    RotateGoals,
    ShuffleGoals,
    ShuffleHands,
    TradeGoals,
    TradeHands,
    TradeSpare,
    Zap,
)

ELEMENTS = "EAFWS"
STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def panels(face):
    """Each panel's element and outline, on a card of 2 by 2 with y down."""
    if len(face) == 1:
        return [(element, box(0, 0, 2, 2)) for element in (ELEMENTS if face == "*" else face)]
    if len(face) == 4:
        quarters = [box(0, 0, 1, 1), box(1, 0, 2, 1), box(0, 1, 1, 2), box(1, 1, 2, 2)]
        return list(zip(face, quarters, strict=True))
    first, second = {
        "|": (box(0, 0, 1, 2), box(1, 0, 2, 2)),
        "-": (box(0, 0, 2, 1), box(0, 1, 2, 2)),
        "/": ([(0, 2), (0, 0), (2, 0)], [(2, 0), (2, 2), (0, 2)]),
        "\\": ([(0, 0), (0, 2), (2, 2)], [(0, 0), (2, 0), (2, 2)]),
    }[face[1]]
    return [(face[0], first), (face[2], second)]


@cache
def stretches(face, cell):
    """The outline of each panel of a card on a cell, cut into (element, middle of a unit step)."""
    found = set()
    for element, corners in panels(face):
        for (x0, y0), (x1, y1) in zip(corners, corners[1:] + corners[:1], strict=True):
            steps = max(abs(x1 - x0), abs(y1 - y0))
            for step in range(steps):
                along = (step + 0.5) / steps
                x, y = x0 + (x1 - x0) * along, y0 + (y1 - y0) * along
                found.add((element, 2 * cell[0] + x, 2 * cell[1] + y))
    return found


@cache
def shared(face, other, step):
    """The elements whose panels share a stretch of edge, with `other` this step from `face`."""
    return {element for element, _, _ in stretches(face, (0, 0)) & stretches(other, step)}


def neighbours(cell):
    return [((cell[0] + dx, cell[1] + dy), (dx, dy)) for dx, dy in STEPS]


def connected(table, face, cell):
    elements = set()
    for near, step in neighbours(cell):
        if near in table:
            elements |= shared(face, table[near], step)
    return elements


def cells_for(table, face):
    if not table:
        return [(0, 0)]
    empty = {near for cell in table for near, _ in neighbours(cell) if near not in table}
    return [cell for cell in empty if connected(table, face, cell)]


def bonus(table, face, cell):
    return 0 if face == "*" else {2: 1, 3: 2, 4: 3}.get(len(connected(table, face, cell)), 0)


def chains(table, element):
    """Sets of cells. No face shows an element twice, so each cell is one panel."""
    left = {cell for cell, face in table.items() if element in face or face == "*"}
    found = []
    while left:
        chain = [left.pop()]
        for cell in chain:
            for near, step in neighbours(cell):
                if near in left and element in shared(table[cell], table[near], step):
                    left.remove(near)
                    chain.append(near)
        found.append(set(chain))
    return found


def longest(table):
    return {element: max(map(len, chains(table, element)), default=0) for element in ELEMENTS}


def without(table, cell):
    return {other: face for other, face in table.items() if other != cell}


def card_moves(table):
    for source, card in table.items():
        rest = without(table, source)
        for face in {card, card[::-1]}:
            for cell in cells_for(rest, face) if rest else [source]:
                if (cell, face) != (source, card):
                    yield source, face, cell


class Model:
    """A whole game with all cards open. It is told the outcome of each shuffle."""

    def __init__(self, rules, seats, deck, goals):
        self.rules, self.seats, self.goals = rules, seats, list(goals)
        self.pile = list(deck)
        self.hands = [[] for _ in range(seats)]
        for count in range(3 * seats):
            self.hands[count % seats].append(self.pile.pop(0))
        while not is_element_card(card := self.pile.pop(0)):
            self.pile.insert(len(self.pile) // 2, card)
        self.table = {(0, 0): card}
        self.discards = []
        self.seat = self.passes = 0
        self.end = None
        self.draw(1)

    def draw(self, count):
        drawn, self.pile = self.pile[:count], self.pile[count:]
        self.hands[self.seat] += drawn
        return len(drawn)

    def legal_moves(self):
        moves = set()
        for card in set(self.hands[self.seat]):
            if not is_element_card(card):
                moves.update(self.uses(card, False))
                continue
            for face in (card, card[::-1]):
                moves.update(Place(face, cell) for cell in cells_for(self.table, face))
            if card == "*" and self.rules.wild_as_action:
                for action in {card for card in self.rules.deck if not is_element_card(card)}:
                    moves.update(self.uses(action, True))
        return moves or {Pass()}

    def uses(self, action, wild):
        others = [seat for seat in range(self.seats) if seat != self.seat]
        match action:
            case "zap":
                return [Zap(cell, wild) for cell in self.table]
            case "move":
                return [MoveCard(*move, wild) for move in card_moves(self.table)]
            case "trade-hands":
                return [TradeHands(seat, wild) for seat in others]
            case "trade-goals":
                spares = [TradeSpare(spare, wild) for spare in range(1, 6 - self.seats)]
                return [TradeGoals(seat, wild) for seat in others] + spares
            case "rotate-goals":
                return [RotateGoals("left", wild), RotateGoals("right", wild)]
            case "shuffle-goals":
                return [ShuffleGoals(wild)]
        return [ShuffleHands(wild)]

    def play(self, move, shuffled):
        """Make a legal move, begin the next turn, and return how many bonus cards were drawn."""
        earned = 0
        if isinstance(move, Place):
            self.give_up(move.card)
            earned = bonus(self.table, move.card, move.at)
            self.table[move.at] = move.card
        elif not isinstance(move, Pass):
            self.discards.append("*" if move.wild else str(move.action))
            self.give_up(self.discards[-1])
            earned = self.act(move, shuffled)
        drawn = self.draw(earned)
        self.passes = self.passes + 1 if isinstance(move, Pass) and not self.pile else 0

        lengths = longest(self.table)
        scores = [lengths[goal] for goal in self.goals[: self.seats]]
        if max(scores) >= self.rules.chain:
            self.end = [s for s in range(self.seats) if scores[s] >= self.rules.chain], "chain"
        elif self.passes == self.seats:
            self.end = [s for s in range(self.seats) if scores[s] == max(scores)], "cards"
        else:
            self.seat = (self.seat + 1) % self.seats
            self.draw(1)
        return drawn

    def give_up(self, card):
        hand = self.hands[self.seat]
        hand.remove(next(held for held in hand if held in (card, card[::-1])))

    def act(self, move, shuffled):
        seat, hands, goals = self.seat, self.hands, self.goals
        match move:
            case Zap(at):
                hands[seat].append(self.table.pop(at))
            case MoveCard(source, face, at):
                del self.table[source]
                earned = bonus(self.table, face, at)
                self.table[at] = face
                return earned if self.rules.move_bonus else 0
            case TradeHands(other):
                hands[seat], hands[other] = hands[other], hands[seat]
            case TradeGoals(other):
                goals[seat], goals[other] = goals[other], goals[seat]
            case TradeSpare(spare):
                other = self.seats + spare - 1
                goals[seat], goals[other] = goals[other], goals[seat]
            case RotateGoals(way):
                for place, goal in enumerate(list(goals)):
                    goals[(place + (1 if way == "left" else -1)) % 5] = goal
            case ShuffleGoals():
                self.goals = list(shuffled)
            case ShuffleHands():
                self.hands = [[] for _ in hands]
                for count, card in enumerate(shuffled):
                    self.hands[(seat + count) % self.seats].append(card)
        return 0


def is_element_card(card):
    return card == "*" or card.isupper()
