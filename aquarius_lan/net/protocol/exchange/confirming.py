"""Signs the end of a game that finished without this laptop, and reveals its seed.

A seed gives away all of a peer's secrets, and a head can convict its signer. So both are made only
for an end that the record proves to be settled, and that continues the log in our own saved game.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.audit.evidence import signers_at, state_at
from aquarius_lan.fair.codes import Invalid, Stale
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.evidence import Rival
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.record import Record, start_of
from aquarius_lan.fair.log.statements import Head
from aquarius_lan.net.protocol.saved import Notes, Saved, signers_of


def confirm(merged: Record, saved: Saved) -> Record | None:
    """Return the record with our heads and seeds in it, or None if we must not give them.

    `merged` must come from `merge`, which has checked every signature and entry in it.
    """
    states = _states(merged)
    end = states[-1].end
    if end is None:
        return None
    identity, game = Identity(saved.secrets.identity), merged.charter.game_id
    peers = signers_at(states, end.index).peers_of(identity.key)
    if not _is_ours(states, end.index, saved.record, merged, identity.key):
        return None
    if not _settled(states[end.index :], merged.heads, peers):
        return None
    try:
        signers = signers_of(saved.secrets, Notes.of(saved.record), states)
    except wire.Malformed:
        # A damaged seed would convict us. Our heads need only the key, and are still of use.
        signers = []
    own = states[-1].roster.peers_of(identity.key)
    heads = (Head.make(identity, game, peer, end.index, end.hash) for peer in peers)
    seeds = (signer.reveal(end) for signer in signers if signer.peer in own)
    return replace(
        merged,
        heads=tuple(dict.fromkeys((*merged.heads, *heads))),
        seeds=tuple(dict.fromkeys((*merged.seeds, *seeds))),
    )


def _states(record: Record) -> list[Match]:
    states = [start_of(record)]
    for commit in record.commits:
        try:
            states.append(states[-1].after(commit.entry, trusted=True))
        except (Invalid, Stale):
            break
    return states


def _is_ours(states: Sequence[Match], end: int, own: Record, merged: Record, key: bytes) -> bool:
    """Whether all that we have committed or signed, up to the end, lies on this log."""
    rivals = (item for item in merged.evidence if isinstance(item, Rival))
    heads = (*own.heads, *merged.heads, *(head for rival in rivals for head in rival.heads))
    signed = [(commit.index, commit.entry.hash) for commit in own.commits]
    for head in heads:
        roster = signers_at(states, head.index)
        if head.peer in roster.peers_of(key) and head.valid(roster):
            signed.append((head.index, head.hash))
    return all(state_at(states, index, hash) for index, hash in signed if index <= end)


def _settled(ended: Sequence[Match], heads: Sequence[Head], own: Sequence[int]) -> bool:
    """Whether one of the states from the end on is settled. We ourselves sign only the first."""
    on_log = {(state.index, state.hash) for state in ended}
    counted = [head for head in heads if (head.index, head.hash) in on_log]
    return any(
        state.settled_by(
            {head.peer for head in counted if head.index >= state.index}.union(
                own if state is ended[0] else ()
            )
        )
        for state in ended
    )
