"""What an audit reports: codes and plain values, for the UI to put into words."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from aquarius_lan.engine.game import Game
from aquarius_lan.engine.moves import Move, move_from_json
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.trace import Trace
from aquarius_lan.engine.waits import Ending
from aquarius_lan.fair.codes import FileFault, Invalid, Offence, Remark, Verdict
from aquarius_lan.fair.log.agreement import Agreement, Agreement2
from aquarius_lan.fair.log.bodies import PlayBody, TimedPlay, read_body
from aquarius_lan.fair.log.deck import Opening
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.match import By, Match, Step
from aquarius_lan.fair.log.roster import Holding, Laptop, shared_laptops


@dataclass(frozen=True)
class Finding:
    code: Offence | Remark | FileFault
    player: str | None = None
    entry: int | None = None
    """An index in the log."""
    turn: int | None = None
    """An offence has none if it belongs to the set-up, or to the seeds that follow the end."""
    details: Mapping[str, Any] = field(default_factory=dict)
    laptop: str | None = None
    """From version 2: the laptop that signed for the player, if it goes by another name."""
    tried: Move | None = field(default=None, compare=False)
    """The move in an entry that was refused, if it can be read. It may be far from legal."""
    claimed: str | None = field(default=None, compare=False)
    """What a refused claim showed as its goal: an element, or any card."""
    signer: Laptop | None = field(default=None, compare=False)
    """The laptop whose signature this is about."""

    @property
    def accuses(self) -> bool:
        return isinstance(self.code, Offence)


class Convict(NamedTuple):
    """The owner of a laptop that is proven to have cheated."""

    key: bytes | None
    """Their lasting key. None in version 1, and for a laptop that is nobody's."""
    name: str


@dataclass(frozen=True)
class Checked:
    """How many of each were checked and found right."""

    entries: int = 0
    moves: int = 0
    shuffles: int = 0
    """By their proofs."""
    shuffles_redone: int = 0
    """From their author's seed."""
    seeds: int = 0
    goals: int = 0
    """The players' secret goals that were opened."""
    passes: int = 0
    declines: int = 0


@dataclass(frozen=True)
class PeerReport:
    players: tuple[str, ...]
    """Its seats in the charter, or just the laptop that took it over. The first names the peer."""
    commitment: str | None
    """In hex, as is the seed."""
    seed: str | None
    seed_fits: bool
    signed_end: bool


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    game: str | None = None
    """The game's id in hex. None, and all below empty, if the file did not get that far."""
    table: str = ""
    players: tuple[str, ...] = ()
    """In turn order, once the lot is drawn."""
    winners: tuple[str, ...] = ()
    """As the log has them. `settled_winners` says whose win stands."""
    reason: Ending | None = None
    checked: Checked = field(default_factory=Checked)
    peers: tuple[PeerReport, ...] = ()
    trace: Trace | None = None
    """All cards open. It takes the seeds of a majority, and a first card on the board."""
    played: Game | None = field(default=None, compare=False)
    """The public course of the game, as far as the log got after the deal."""
    agreement: Agreement | Agreement2 | None = None
    """None for version 1."""
    holdings: tuple[Holding, ...] = ()
    """Every seat as it began, in turn order, and then each change of hands."""
    moved_by: Mapping[int, By] = field(default_factory=dict)
    """By turn, the moves that the seat's person did not choose."""
    missing: tuple[str, ...] = ()
    """The laptops, by name, that still owe their signature on the end, or their seed."""
    settled_winners: tuple[str, ...] = ()
    """The seats whose win stands, whatever the verdict."""
    resigned: Mapping[str, int] = field(default_factory=dict)
    """By who held the seat, how many moves had been made when it resigned."""

    @property
    def convicted(self) -> tuple[Convict, ...]:
        """A conviction belongs to the laptop that signed, and never to a guest or bot on it."""
        laptops = (found.signer for found in self.findings if found.accuses and found.signer)
        return tuple(dict.fromkeys(Convict(laptop.owner, laptop.name) for laptop in laptops))

    @property
    def shared(self) -> dict[str, tuple[str, ...]]:
        """For each laptop that carried several seats, their names."""
        return shared_laptops(self.holdings)


def about_entry(
    before: Match, author: int, code: Offence | Remark, details: Mapping[str, Any] | None = None
) -> Finding:
    """A finding about the entry that a peer signed on a state."""
    need = before.need
    name = laptop = before.name_of(author)
    if need.peer == author and need.seat is not None:
        name = before.holders[need.seat].answerable
    named = laptop if before.charter.body.agreement and laptop != name else None
    signer, turn = before.roster.laptops[author], turn_of(before)
    return Finding(code, name, before.index + 1, turn, details or {}, named, signer=signer)


def about_refused(before: Match, entry: Entry, invalid: Invalid) -> Finding:
    """The offence of an invalid entry, with what its author tried."""
    finding = about_entry(before, entry.author, Offence(invalid.code), invalid.details)
    with suppress(Invalid, Refusal, IndexError):
        if entry.kind is Kind.PLAY:
            play = read_body(entry, TimedPlay if before.version.timed_moves else PlayBody)
            return replace(finding, tried=move_from_json(play.move, before.players))
        if entry.kind is Kind.CLAIM:
            return replace(finding, claimed=before.sealed.faces[read_body(entry, Opening).card])
    return finding


def turn_of(match: Match) -> int | None:
    """The turn that a state belongs to. A shuffle or an answer belongs to the move before it."""
    if match.game is None:
        return None
    return len(match.game.history) + (match.need.step is Step.MOVE) or None
