"""Cheats that work on messages, votes and timing, against honest peers that run the real code.

The simulator's invariants hold throughout: no share or seed leaves early or for the wrong peer,
and no honest peer is accused.
"""

from collections import defaultdict

import pytest
from msgspec.structs import replace

from aquarius_lan.fair.audit.auditor import audit_files
from aquarius_lan.fair.codes import Offence, Remark, Verdict
from aquarius_lan.fair.crypto.shuffle import Shuffle
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.bodies import PlayBody, Resolution, read_body
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import BadEntry, Rival, TwoVotes
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import Commit, Head, MotionKind, Seed, Vote
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import WaitReason
from aquarius_lan.net.protocol import messages as m
from harness.fair_table import SMALL
from tests.cheats.live import HOST, bend, body_of, dens
from tests.cheats.plots import bad_deal
from tests.cheats.scenes import (
    FAIR,
    LONG,
    a_move,
    as_tobin,
    at_a_move,
    convicted,
    cut_between,
    split_in_two,
)
from tests.cheats.tricks import OTHER_SEED, Trick

pytestmark = pytest.mark.usefixtures("fast")


def propose(sim, head, entry, to):
    """As the host, show an entry to some, and sign that it is committed."""
    sim.say(m.Propose(as_tobin(sim, Vote, 0, head.index + 1, entry.hash), entry), to)
    sim.say(m.Reached(as_tobin(sim, Head, head.index + 1, entry.hash)), to)


def test_asking_for_the_next_card_anothers_card_or_a_spare_goal_is_refused():
    sim, head = at_a_move()
    sim.tobin.peer.player.lacking = lambda match: frozenset(range(60))
    mark = len(sim.traffic)
    sim.run(2)
    assert {slot for sent in sim.shares(mark) for slot, _ in sent.shares} == head.owed(1)


@pytest.mark.parametrize("size", [3, 5])
def test_no_share_leaves_for_an_entry_that_the_host_could_still_drop(size):
    sim, head = at_a_move(size, HOST)
    first, *rest = sim.honest
    for other in rest:
        cut_between(sim, first, other)
    mark, entry = len(sim.traffic), a_move(sim, head)
    assert any(head.after(entry).owed(peer) - head.owed(peer) for peer in range(size))
    sim.censor = lambda sender, receiver, body: (
        receiver is sim.tobin and not isinstance(body, m.GameProgress)
    )
    propose(sim, head, entry, [first])
    sim.run(1)
    assert first.peer.ordering.votes or first.peer.head.hash == entry.hash
    assert sim.shares(mark) == []


def test_a_faked_end_collects_no_seeds():
    sim, head = at_a_move(3, HOST)
    player, index = sim.tobin.peer.player, head.index + 1
    motions = tuple(replace(player.motion(head, MotionKind.ABANDON), peer=p) for p in range(3))
    end = player.sign(head, Kind.ABANDON, Resolution(0, motions))
    votes = tuple(replace(as_tobin(sim, Vote, 0, index, end.hash), peer=p) for p in range(3))
    heads = tuple(replace(as_tobin(sim, Head, index, end.hash), peer=p) for p in range(3))
    sim.say(m.Log((Commit(index, end, votes),)))
    sim.say(m.Seeds((as_tobin(sim, Seed, end.hash, OTHER_SEED),), heads))
    sim.run(3)
    assert all(laptop.peer.head.hash == head.hash for laptop in sim.honest)
    propose(sim, head, end, sim.honest)
    assert sim.verdicts() == convicted(Offence.NO_MAJORITY)
    assert sim.sent(m.Seeds) == []


def test_a_connected_peer_cannot_be_voted_away_by_one():
    sim, _ = at_a_move()
    sim.tobin.peer.absence._wishes = lambda head: {(kind, 0) for kind in MotionKind}
    sim.run(5)
    assert any(progress.motions for progress in sim.honest[0].peer.channel.progress_of.values())
    sim.play_on()
    assert sim.verdicts() == FAIR
    assert all(state.present == {0, 1, 2} for state in sim.honest[0].peer.ledger.states)


def test_old_motions_cannot_be_used_again():
    sim, _ = at_a_move()
    peer, victim = sim.tobin.peer, sim.seats[2]
    victim.freeze()
    sim.until(lambda: 2 not in peer.head.present)
    old = read_body(peer.head.entry, Resolution)
    victim.thaw()
    sim.until(lambda: 2 in peer.head.present)
    sim.run(0.5)
    sim.say(m.Submit(peer.player.sign(peer.head, Kind.AWAY, old)))
    assert sim.verdicts() == convicted(Offence.NO_MAJORITY)
    assert 2 in victim.peer.head.present


def test_no_retry_makes_a_peer_use_a_nonce_twice():
    sim = next(dens(3, 1, LONG))
    peer, victim = sim.tobin.peer, sim.seats[2]
    sim.until(lambda: peer.head.need.step is Step.MIX and peer.head.need.peer == 2)
    sim.censor = lambda sender, receiver, body: sender is victim and isinstance(body, m.Submit)
    sim.until(lambda: any(s.entry.slow and s.entry.author == 2 for s in sim.sent(m.Submit)))
    peer.ordering.submit(peer.player.step_away(peer.head))
    sim.until(lambda: 1 not in victim.peer.head.present)
    sim.censor = lambda sender, receiver, body: False
    head = sim.hold_at(lambda head: True)
    peer.player.lacking = lambda match: head.owed(1)
    victim.kill()
    victim.start()
    sim.run(2)

    mixes = {s.entry for s in sim.sent(m.Submit) if s.entry.slow and s.entry.author == 2}
    proofs = [proof for entry in mixes for proof in read_body(entry, tuple[Shuffle, ...])]
    points = [point for p in proofs for point in (*p.c, *p.d, *(card.a for card in p.outputs))]
    assert len(mixes) > 1
    assert len(set(points)) == len(points)
    answers = defaultdict(list)
    for slot, share in (pair for sent in sim.shares() for pair in sent.shares):
        answers[share.peer, slot].append(share)
    assert len(answers[2, min(head.owed(1))]) > 2
    assert all(len(set(shares)) == 1 for shares in answers.values())


def test_a_bad_dealt_value_is_caught_in_set_up():
    sim = next(dens())

    def deal(me, match):
        due = match.need.step is Step.DEAL and match.need.peer in (None, me.peer)
        return bad_deal(me, match, victim=2) if due else None

    bend(sim, Trick("bad-value", Offence.BAD_DEAL, True, deal))
    peers = [laptop.peer for laptop in sim.honest]
    sim.until(lambda: all(old is not new.peer for old, new in zip(peers, sim.honest, strict=True)))
    assert [notice.details for notice in sim.seats[2].seen(NoticeCode.BAD_DEAL)] == [
        {"player": "Tobin"}
    ]
    assert not any(peer.head.begun for peer in peers)


def test_forged_and_replayed_entries_and_votes_change_nothing():
    other = next(dens(3, HOST, SMALL))
    other.finish(other.laptops)
    sim, head = at_a_move(3, HOST, tobins=False)
    tobin, index, victim = sim.tobin.peer, head.index + 1, head.need.peer
    passing = PlayBody({"do": "pass"}, None)
    forged = Entry.make(
        tobin.channel.identity, tobin.channel.game_id, head.hash, victim, Kind.PLAY, passing
    )
    own = tobin.player.step_away(head)
    vote = as_tobin(sim, Vote, 0, index, own.hash)
    sim.say(m.Submit(forged))
    sim.say(m.Log((Commit(index, own, (vote, replace(vote, peer=victim))),)))
    sim.say(m.Log((Commit(index, own, (vote, vote)),)))
    sim.say(m.Accept(replace(vote, peer=victim)))
    for _, _, data in [*sim.traffic, *other.traffic]:
        if isinstance(body := body_of(data), m.Submit | m.Propose | m.Accept | m.Reached):
            sim.say(body)
            sim.run(0.002)
    sim.say(m.Log(tuple(other.tobin.peer.ledger.commits)))
    sim.run(1)
    assert all(laptop.peer.head.hash == head.hash for laptop in sim.honest)
    sim.play_on()
    assert sim.verdicts() == FAIR


@pytest.mark.parametrize("size", [3, 4, 5])
def test_a_host_that_shows_two_histories_gets_no_share_and_is_named(size):
    sim, head = at_a_move(size, HOST)
    while len(sim.tobin.peer.player.view(head, head.need.seat).legal_moves()) < 2:
        sim.play_on()
        sim.until(lambda head=head: sim.tobin.peer.head.index > head.index)
        head = sim.hold_at(lambda head: head.need.peer == HOST)
    sides = sim.honest[: size // 2], sim.honest[size // 2 :]
    mark = len(sim.traffic)
    sim.tobin.freeze()
    sim.tobin._step = sim.tobin.act
    for number, side in enumerate(sides):
        propose(sim, head, a_move(sim, head, number), side)
    sim.tobin._step()
    verdict, *offences = sim.verdicts()
    assert verdict is Verdict.CHEAT
    assert ("Tobin", Offence.TWO_VOTES) in offences
    # Among four only one history can get a majority. It may settle, on every laptop alike.
    agreed = set.intersection(*(laptop.peer.ledger.hashes for laptop in sim.honest))
    assert {sent.hash for sent in sim.shares(mark)} <= (agreed if size == 4 else set())


def test_a_history_with_each_side_of_a_split_is_convicted_when_the_sides_meet():
    sim, ada, cleo, twin = split_in_two()
    sim.until(lambda: all(len(laptop.peer.head.present) == 2 for laptop in (ada, cleo)))
    sim.run(1)
    twin.kill()
    sim.tobin.kill()
    sim.heal()
    verdict, *offences = sim.verdicts()
    assert verdict is Verdict.CHEAT
    assert ("Tobin", Offence.TWO_HISTORIES) in offences


def test_or_when_their_records_meet():
    sim, ada, cleo, _ = split_in_two()
    sim.play_on()
    for laptop, other in (ada, cleo), (cleo, ada):
        [report] = sim.finish([laptop], limit=300)
        assert (report.verdict, report.missing) == (Verdict.PARTIAL, (other.name,))
    report = audit_files([laptop.published[-1].record for laptop in (ada, cleo)])
    assert report.verdict is Verdict.CHEAT
    assert {f.player for f in report.findings if isinstance(f.code, Offence)} == {"Tobin"}


@pytest.mark.parametrize("kind", [Kind.PLAY, Kind.CLAIM])
def test_a_host_that_ignores_a_move_or_a_claim_is_replaced(kind):
    for sim in dens(3, HOST):
        ordering, ignored = sim.tobin.peer.ordering, set()

        def choose(honest=ordering._choose, ignored=ignored):
            choice = honest()
            if choice and choice.entry.kind is kind and choice.entry.author != HOST:
                return ignored.add(choice.entry.hash)
            return choice

        ordering._choose = choose
        assert sim.verdicts() == FAIR
        if ignored:
            break
    for laptop in sim.honest:
        assert laptop.seen(events.HostChanged)[-1].host != "Tobin"
        assert ignored and ignored <= laptop.peer.ledger.hashes


def test_one_who_withholds_votes_and_shares_is_named_and_can_be_voted_away():
    sim, _ = at_a_move(tobins=False)
    peer = sim.tobin.peer
    peer.ordering._cast = lambda: False
    peer.settling.step = peer.player.shares_for = lambda *arguments: None
    sim.play_on()
    sim.run(3)
    for laptop in sim.honest:
        waiting = laptop.status().game.waiting
        assert (waiting.what, waiting.players) == (WaitReason.VOTES, ("Tobin",))
        laptop.command(commands.Skip("Tobin"))
    assert sim.verdicts() == (Verdict.PARTIAL,)
    assert sim.honest[0].peer.head.expelled == {1}


def test_one_who_withholds_shares_alone_is_named_if_they_are_missed():
    for size in (2, 3):
        sim = next(dens(size))
        sim.tobin.peer.player.shares_for = lambda *arguments: None
        sim.run(4)
        if size == 2:
            assert sim.honest[0].status().game.waiting.players == ("Tobin",)
        else:
            assert sim.verdicts() == FAIR


@pytest.mark.parametrize("size", [2, 3])
def test_a_withheld_seed_is_listed(size):
    sim = next(dens(size))
    sim.censor = lambda sender, receiver, body: sender is sim.tobin and isinstance(body, m.Seeds)
    assert sim.verdicts() == (Verdict.PARTIAL,)
    for laptop in sim.honest:
        missing = [f.player for f in laptop.report.findings if f.code is Remark.SEED_MISSING]
        assert missing == ["Tobin"]


def test_a_false_seed_shown_to_one_laptop_reaches_all():
    sim = next(dens())
    sim.until(lambda: sim.tobin.peer.head.end)
    false = as_tobin(sim, Seed, sim.tobin.peer.head.end.hash, OTHER_SEED)
    sim.until(lambda: sim.honest[0].peer.head.end)
    sim.say(m.Seeds((false,), ()), sim.honest[:1])
    assert sim.verdicts() == convicted(Offence.WRONG_SEED)


def test_a_cheat_shown_to_one_laptop_halts_all():
    sim, head = at_a_move(5)
    sim.say(m.Submit(sim.tobin.peer.player.sign(head, Kind.PLAY, 7)), sim.honest[-1:])
    assert sim.verdicts() == convicted(Offence.SENSELESS_ENTRY)


def test_false_accusations_neither_halt_a_game_nor_name_anyone():
    sim, head = at_a_move(tobins=False)
    commit = sim.tobin.peer.ledger.commits[-1]
    vote = next(vote for vote in commit.votes if vote.peer != 1)
    heads = tuple(sim.tobin.peer.settling.heads.values())
    for evidence in [
        BadEntry(a_move(sim, head)),
        BadEntry(sim.tobin.peer.ledger.commits[0].entry),
        TwoVotes(vote, replace(vote, hash=bytes(32))),
        Rival((commit,), (*heads, replace(heads[0], hash=bytes(32)))),
        Rival((replace(commit, index=1),), heads),
    ]:
        sim.say(m.Accuse(evidence))
        sim.run(0.1)
    sim.play_on()
    assert sim.verdicts() == FAIR
    assert not any(laptop.seen(NoticeCode.HALTED) for laptop in sim.honest)


def test_leaving_to_dodge_a_move_is_told_to_all():
    """It cannot be told from a true quit and return, so it is shown, and no more."""
    sim, head = at_a_move()
    peer = sim.tobin.peer
    peer.ordering.submit(peer.player.step_away(head))
    sim.until(lambda: peer.head.index == head.index + 2)
    sim.play_on()
    assert sim.verdicts() == FAIR
    for laptop in sim.honest:
        assert [notice.details["player"] for notice in laptop.seen(NoticeCode.LEFT)] == ["Tobin"]


def test_a_laptops_record_cannot_be_edited_to_frame_someone_or_cut_short():
    sim = next(dens())
    sim.finish(sim.laptops)
    data = sim.tobin.published[-1].record
    kept = record.read(data)
    seeds = tuple(replace(s, seed=OTHER_SEED) if s.peer == 0 else s for s in kept.seeds)
    framed = audit_files([record.write(record.Record(kept.charter, kept.commits, (), seeds))])
    assert (framed.verdict, [f.player for f in framed.findings]) == (Verdict.INVALID, [None])
    assert audit_files([data[:-1]]).verdict is Verdict.INCOMPLETE
