"""What a peer keeps on disk, beside the record, to return to its seat."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair import wire
from aquarius_lan.fair.entries import Entry
from aquarius_lan.fair.genesis import name_key
from aquarius_lan.fair.record import Record
from aquarius_lan.fair.statements import Complaint
from aquarius_lan.net.codes import Fatal
from aquarius_lan.net.options import Options

Secret = Annotated[bytes, Meta(min_length=32, max_length=32)]


class Secrets(Struct, frozen=True):
    """The file that only its owner may read. It is deleted at the verdict."""

    version: Literal[1]
    identity: Secret
    seed: Secret
    name: str
    solo: bool


class Booted(Struct, frozen=True, array_like=True, tag="booted"):
    """Counts this identity's starts, so that others can tell its new heartbeats from old."""

    count: int


class Promised(Struct, frozen=True, array_like=True, tag="promised"):
    term: int
    complaints: tuple[Complaint, ...]


class Voted(Struct, frozen=True, array_like=True, tag="voted"):
    term: int
    index: int
    entry: Entry


Memo = Booted | Promised | Voted
"""What the notes in a running game's record hold."""


@dataclass(frozen=True)
class Saved:
    secrets: Secrets
    record: Record


def next_boot(saved: Saved | None) -> int:
    """A record without any count has lost its notes, and the votes with them."""
    if saved is None:
        return 1
    try:
        memos = [wire.decode(note.data, Memo) for note in saved.record.notes]
    except wire.Malformed:
        memos = []
    counts = [memo.count for memo in memos if isinstance(memo, Booted)]
    if not counts:
        raise Refusal(Fatal.SAVE_DAMAGED, game=saved.record.charter.game.hex())
    return max(counts) + 1


def resumes(options: Options, saved: Saved) -> bool:
    """Whether starting with these options means "take me back to that game"."""
    genesis = saved.record.charter.genesis
    if options.fresh or not options.seats or options.solo != saved.secrets.solo:
        return False
    if name_key(options.name) != name_key(saved.secrets.name):
        return False
    if options.solo:
        # Nobody waits for a solo game, so asking for a different one starts it.
        return len(options.seats) == len(genesis.members[0].seats) and options.rules in (
            None,
            genesis.rules,
        )
    return name_key(options.table) == name_key(genesis.table)
