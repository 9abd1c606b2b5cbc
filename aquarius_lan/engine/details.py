"""The values that travel beside a code until a front end words it.

A name has one type and one meaning whatever the code, since sentences fill in details by name.
Every module of the engine can refuse, so this one imports none of them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypedDict


class Details(TypedDict, total=False):
    # Cards and cells. A card is a face, an action or `*`; an element is its letter.
    action: str
    at: tuple[int, int]
    card: str
    element: str
    elements: Sequence[str]
    fits_turned: bool
    found: str
    goal: str
    move: object
    """A `Move`."""
    spare: int

    # Amounts. `needed` is a card where a card is needed.
    after: int
    before: int
    cards: int
    count: int
    least: int
    length: int
    minutes: int
    most: int
    needed: int | str
    seats: int
    seconds: int
    seeds: int
    signed: int
    spares: int
    votes: int
    voter: bool
    laptop: str
    digits: str
    returns: bool
    back: bool

    # People by name, and a seat by its number in the order of turns.
    by: str | None
    dealer: int | str
    player: str | None
    players: Sequence[str]
    seat: int | None
    target: str
    to: str
    victim: str

    # Input that made no sense, as short text, and what would have done.
    choices: Sequence[str]
    do: str
    field: str
    known: Sequence[str]
    name: str
    value: str

    # A line or a request that a screen refuses. `missing` is what a move needs next, and
    # `warning` gives its words in the language of whoever reads them.
    cause: str
    example: str
    last: int
    line: str
    missing: str
    number: int
    text: str
    warning: Callable[[], str]
    word: str
    words: str

    # Tables by name, and games by their ids in hex. In a finding, `table` is the `Board`.
    expected: str
    game: str
    other: str
    rules: str
    table: object
    wanted: str

    # Files and versions.
    entry: int
    file: str
    newer: bool
    newest: int
    offset: int
    path: str
    version: int

    # The network. A `reason` is the operating system's own text.
    address: str
    interface: str
    milliseconds: int
    port: int | None
    reason: str

    refusal: Exception
    """The `Refusal` behind this one."""
