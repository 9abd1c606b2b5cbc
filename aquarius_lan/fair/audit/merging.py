"""Makes one record of several laptops' records of a game.

Anyone can take things out of a copy, or put false things in. So the merged record has what checks
from every copy, and nothing else. It does not depend on the order of the copies. A player can sign
any number of statements, so of those that show the same thing only one is kept.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.audit import evidence
from aquarius_lan.fair.codes import FileFault, Invalid, Stale
from aquarius_lan.fair.crypto.threshold import KeyDealer
from aquarius_lan.fair.log.evidence import BadEntry, Evidence, Rival
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.log.record import Record, start_of
from aquarius_lan.fair.log.statements import Commit, Head, Seed
from aquarius_lan.fair.wire import Malformed, decode, encode


def merge(records: Sequence[Record], checked: Iterable[Match] = ()) -> Record:
    """Raises a `Refusal` if the records are of different games, or none has a true charter.

    `checked` are states whose proofs need not be gone through again. It is as slow as an audit.
    """
    start, known = _start(records), {state.hash: state for state in checked}
    offered = {item for record in records for item in record.evidence}
    sources: list[Record | Rival] = [*records, *(one for one in offered if isinstance(one, Rival))]
    commits = sorted({commit for source in sources for commit in source.commits}, key=encode)
    heads = sorted({head for source in sources for head in source.heads}, key=encode)
    invalid: list[Evidence] = []
    logs = _logs(start, commits, known, invalid)
    states = max(logs, key=lambda log: evidence.rank(log, _true(log, heads)))

    commits = [one for one in commits if one.valid(evidence.signers_at(states, one.index))]
    placed = {(one.index, one.entry.hash): one for one in commits}
    log = tuple(placed.pop((state.index, state.hash)) for state in states[1:])
    rivals = tuple(placed[place] for place in sorted(placed))
    own, foreign = _telling(states, rivals, _true(states, heads))
    votes = evidence.attributed(states, (vote for one in commits for vote in one.votes))
    found = [_rival(rivals, own + foreign), *evidence.clashes(votes).values(), *invalid]
    return Record(
        start.charter,
        log,
        own,
        _seeds(states[-1], {seed for record in records for seed in record.seeds}),
        tuple(_proofs(states, sorted({*found, *offered}, key=encode))),
        closed=any(record.closed for record in records),
    )


def _start(records: Sequence[Record]) -> Match:
    game, *others = dict.fromkeys(record.charter.game_id.hex() for record in records)
    if others:
        raise Refusal(FileFault.DIFFERENT_GAMES, game=game, other=others[0])
    for record in sorted(records, key=lambda record: record.charter.signatures):
        with suppress(Refusal):
            return start_of(record)
    raise Refusal(FileFault.BAD_CHARTER)


def _logs(
    start: Match, commits: Sequence[Commit], known: dict[bytes, Match], invalid: list[Evidence]
) -> Iterator[list[Match]]:
    """Each history that the commits make, as far as it holds. Entries that convict are noted."""
    following: dict[bytes, list[Commit]] = {}
    for commit in commits:
        following.setdefault(commit.entry.previous, []).append(commit)
    growing = [[start]]
    while growing:
        log = growing.pop()
        last, longer = log[-1], []
        entries = {
            commit.entry: None
            for commit in following.get(last.hash, ())
            if commit.index == len(log) and commit.valid(last.roster)
        }
        for entry in entries:
            try:
                longer.append([*log, known.get(entry.hash) or last.after(entry)])
            except Invalid:
                invalid.append(BadEntry(entry))
            except Stale:
                continue
        growing += longer
        if not longer:
            yield log


def _true(states: Sequence[Match], heads: Iterable[Head]) -> list[Head]:
    return [head for head in heads if head.valid(evidence.signers_at(states, head.index))]


def _telling(
    states: Sequence[Match], rivals: Sequence[Commit], heads: Sequence[Head]
) -> tuple[tuple[Head, ...], tuple[Head, ...]]:
    """Each signer's furthest head on the log, and those off it that could convict the signer."""
    on_rival = {(commit.index, commit.entry.hash) for commit in rivals}
    own: dict[object, Head] = {}
    foreign: dict[object, Head] = {}
    for laptop, head in evidence.attributed(states, sorted(heads, key=lambda head: head.index)):
        if evidence.state_at(states, head.index, head.hash):
            own[head.peer, laptop] = head
        elif (head.index, head.hash) in on_rival:
            foreign[head.peer, laptop, "furthest"] = head
        else:
            foreign.setdefault((head.peer, laptop, "first"), head)
    return tuple(sorted(own.values(), key=encode)), tuple(sorted(foreign.values(), key=encode))


def _rival(commits: tuple[Commit, ...], heads: tuple[Head, ...]) -> Rival:
    """With as much of the other histories as fits in one frame of a record."""
    try:
        return decode(encode(Rival(commits, heads)), Rival)
    except Malformed:
        return _rival(commits[: len(commits) // 2], heads)


def _seeds(last: Match, seeds: Iterable[Seed]) -> tuple[Seed, ...]:
    """For each peer, the seed that fits its pledge, and one that does not if it signed any."""
    kept: dict[tuple[int, bool], Seed] = {}
    for seed in sorted(seeds, key=encode):
        if last.end and seed.end == last.end.hash and seed.valid(last.roster):
            charter = last.charter
            dealer = KeyDealer(seed.seed, charter.game_id, seed.peer, charter.body.majority)
            kept.setdefault((seed.peer, dealer.pledge.seed == last.pledges[seed.peer].seed), seed)
    return tuple(kept.values())


def _proofs(states: Sequence[Match], items: Iterable[Evidence]) -> Iterator[Evidence]:
    """The items that show something new. Those with the most of another history go first."""
    shown: set[object] = set()

    def size(item: Evidence) -> tuple[int, int]:
        return (len(item.commits), len(item.heads)) if isinstance(item, Rival) else (0, 0)

    for item in sorted(items, key=size, reverse=True):
        shows = {(found.code, found.signer) for found in evidence.weigh(item, states)}
        if not shows <= shown:
            shown |= shows
            yield item
