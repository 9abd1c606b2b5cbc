"""What only the revealed seeds can show: that each peer's secrets came from its seed, and that
every pass and every decline was honest.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from aquarius_lan.engine.cards import Element
from aquarius_lan.engine.moves import Pass
from aquarius_lan.engine.view import View
from aquarius_lan.engine.waits import AwaitAnswer
from aquarius_lan.fair.audit.findings import Finding, about_entry
from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.crypto import shuffle, threshold
from aquarius_lan.fair.crypto.shuffle import Shuffle, Witness
from aquarius_lan.fair.crypto.threshold import KeyDealer
from aquarius_lan.fair.log.bodies import read_body
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.match import SET_UP, Match, Step
from aquarius_lan.fair.log.statements import Seed


@dataclass
class Reveal:
    findings: list[Finding] = field(default_factory=list)
    seeds: dict[int, bytes] = field(default_factory=dict)
    """By peer, the seeds that fit their commitments."""
    faces: Mapping[int, str] | None = None
    """By slot, if a majority's seeds gave the key."""
    shuffles: int = 0
    passes: int = 0
    declines: int = 0


def examine(states: Sequence[Match], seeds: Sequence[Seed], step: Callable[[], None]) -> Reveal:
    """Examine a log that has ended, with the truly signed seeds for that end."""
    last, reveal = states[-1], Reveal()
    parts: dict[int, int] = {}
    for peer, seed in sorted({(seed.peer, seed.seed) for seed in seeds}):
        dealer = KeyDealer(seed, last.charter.game_id, peer, last.charter.body.majority)
        pledging = _before(states, Step.PLEDGE, peer)
        if dealer.pledge.seed != last.pledges[peer].seed:
            finding = about_entry(pledging, peer, Offence.WRONG_SEED)
            signer = last.roster.laptops[peer]
            reveal.findings.append(replace(finding, player=signer.name, signer=signer))
            continue
        reveal.seeds[peer] = seed
        if dealer.pledge != last.pledges[peer]:
            reveal.findings.append(about_entry(pledging, peer, Offence.KEY_NOT_FROM_SEED))
            continue
        values = [dealer.receive(deal) for deal in last.deals]
        reveal.findings += _bad_deals(states, peer, values)
        if None not in values:
            parts[peer] = sum(filter(None, values))

    secret = None
    if len(parts) >= last.charter.body.majority:
        secret = threshold.joint_secret(parts)
        reveal.faces = last.sealed.open_all(secret)
    for before, after in pairwise(states):
        if after.entry:
            _examine_entry(reveal, before, after, after.entry, secret)
        step()
    return reveal


def _before(states: Sequence[Match], step: Step, peer: int) -> Match:
    """The state on which a peer signed its entry in one round of the set-up."""
    number, start = list(SET_UP).index(step), states[0]
    return states[number if start.version.rounds else number * start.charter.body.n + peer]


def _bad_deals(
    states: Sequence[Match], peer: int, values: Sequence[int | None]
) -> Iterator[Finding]:
    """An honest peer neither deals a wrong value nor confirms one, so it takes two."""
    body = states[0].charter.body
    for dealer, value in enumerate(values):
        if value is None:
            dealing = _before(states, Step.DEAL, dealer)
            confirming = _before(states, Step.CONFIRM, peer)
            yield about_entry(dealing, dealer, Offence.BAD_DEAL, {"victim": body.name_of(peer)})
            details = {"dealer": body.name_of(dealer)}
            yield about_entry(confirming, peer, Offence.FALSE_CONFIRMATION, details)


def _examine_entry(
    reveal: Reveal, before: Match, after: Match, entry: Entry, secret: int | None
) -> None:
    def convict(offence: Offence, **details: object) -> None:
        reveal.findings.append(about_entry(before, entry.author, offence, details))

    if entry.kind is Kind.MIX and entry.author in reveal.seeds:
        tasks = before.tasks(entry.previous, entry.author)
        redone = [shuffle.reseal(t, Witness(reveal.seeds[entry.author], t), secret) for t in tasks]
        if redone != [one.outputs for one in read_body(entry, tuple[Shuffle, ...])]:
            convict(Offence.SHUFFLE_NOT_FROM_SEED)
        else:
            reveal.shuffles += 1
    if reveal.faces is None or before.game is None:
        return
    asked = before.game.waiting
    if after.moved and isinstance(after.moved.move, Pass):
        move = View.of(before.game, after.moved.seat, reveal.faces).legal_moves()[0]
        if not isinstance(move, Pass):
            convict(Offence.FALSE_PASS, move=move, table=before.game.table)
        else:
            reveal.passes += 1
    elif entry.kind is Kind.DECLINE and isinstance(asked, AwaitAnswer):
        goal = Element(reveal.faces[asked.slot])
        if goal in asked.elements:
            convict(Offence.FALSE_DECLINE, goal=goal)
        else:
            reveal.declines += 1
