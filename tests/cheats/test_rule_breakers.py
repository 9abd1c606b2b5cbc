"""One peer, with its own valid key, tries to stall the table, frame someone or undo a commit."""

from contextlib import nullcontext

import msgspec
import pytest
from msgspec.structs import replace

from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Offence, Verdict
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.evidence import BadEntry
from aquarius_lan.fair.log.match import Step
from aquarius_lan.fair.log.statements import Head, MotionKind, Vote
from aquarius_lan.net.api import commands, events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import Waiting, WaitReason
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.saved import NoteBody, Voted
from harness.simulator.sim import version_1
from tests.cheats.live import HOST, dens
from tests.cheats.scenes import (
    FAIR,
    LONG,
    a_move,
    as_tobin,
    at_a_move,
    convicted,
    cut_between,
)

pytestmark = pytest.mark.usefixtures("fast")

LAST_STAMP = m.MAX_COUNT, m.MAX_COUNT


def every(sim, seconds, action):
    action()
    sim.after(seconds, every, sim, seconds, action)


def say_in_a_progress(sim, **lies):
    sim.say(replace(sim.tobin.peer.progress(), **lies))
    sim.run(0.1)


def waits(sim):
    return {laptop.status().game.waiting for laptop in sim.honest}


def vote_out_tobin(sim):
    for laptop in sim.honest:
        laptop.command(commands.Skip("Tobin"))
    tobin = sim.seats.index(sim.tobin)
    sim.until(lambda: all(laptop.peer.head.expelled == {tobin} for laptop in sim.honest), 15)


def test_nobody_can_call_a_break_in_anothers_name_or_end_one_in_advance():
    sim, _ = at_a_move(tobins=False)
    victim = sim.seats[0]
    forged = replace(as_tobin(sim, m.BreakCall, LAST_STAMP), peer=0)
    for over in False, True:
        say_in_a_progress(sim, breaks=(m.PauseState(forged, over),))
    assert not any(laptop.seen(events.Paused) for laptop in sim.honest)
    victim.command(commands.Pause())
    sim.run(1)
    assert waits(sim) == {Waiting(WaitReason.BREAK, (victim.name,))}


def test_a_break_with_the_highest_number_ends_for_good_and_others_can_follow():
    sim, _ = at_a_move(tobins=False)
    first, second = sim.honest
    breaks = (m.PauseState(as_tobin(sim, m.BreakCall, LAST_STAMP), over=False),)
    say_in_a_progress(sim, breaks=breaks)
    assert waits(sim) == {Waiting(WaitReason.BREAK, ("Tobin",))}
    first.command(commands.Resume())
    sim.run(0.1)
    say_in_a_progress(sim, breaks=breaks)
    assert {waiting.what for waiting in waits(sim)} == {WaitReason.MOVE}
    second.command(commands.Pause())
    sim.run(0.1)
    assert waits(sim) == {Waiting(WaitReason.BREAK, (second.name,))}


def test_one_who_pauses_again_and_again_is_named_and_voted_out():
    sim, _ = at_a_move(tobins=False)
    every(sim, 0.05, lambda: sim.tobin.peer.absence.breaks.pause(1))
    sim.run(1)
    assert waits(sim) == {Waiting(WaitReason.BREAK, ("Tobin",))}
    vote_out_tobin(sim)
    sim.play_on()
    assert sim.verdicts() == FAIR


def leave_and_return(sim, period):
    """As the host, Tobin proposes nothing but his own LEAVE and BACK."""
    peer, last = sim.tobin.peer, [sim.now]

    def choose():
        if sim.now - last[0] < period:
            return None
        last[0], head = sim.now, peer.head
        entry = peer.player.back(head) or peer.player.step_away(head)
        return entry and Voted(peer.election.term, head.index + 1, entry)

    peer.ordering._choose = choose
    peer.election.watch_host = lambda stuck: None
    peer.authoring._next_entry = lambda *arguments: None


@pytest.mark.parametrize(("size", "period"), [(3, 0), (3, 1), (5, 1), (4, 1.4)])
def test_a_host_that_only_leaves_and_returns_is_replaced(size, period):
    sim, head = at_a_move(size, HOST, tobins=False)
    leave_and_return(sim, period)
    sim.play_on()
    sim.until(lambda: all(laptop.turn > head.game.number for laptop in sim.honest), limit=7)
    assert all(laptop.seen(events.HostChanged)[-1].host != "Tobin" for laptop in sim.honest)


@pytest.mark.parametrize("place", [HOST, 1])
def test_one_who_leaves_and_returns_without_pause_can_be_voted_out(place):
    sim, _ = at_a_move(3, place, tobins=False)
    peer = sim.tobin.peer

    def run_ahead(state, pending):
        entry = peer.player.back(state) or peer.player.step_away(state)
        return None if pending else entry

    peer.authoring._next_entry = run_ahead
    sim.run(5)
    assert 2 < len(sim.honest[0].seen(NoticeCode.LEFT)) < 8
    vote_out_tobin(sim)
    assert place == HOST or not sim.honest[0].seen(events.HostChanged)


@pytest.mark.parametrize("key", [b"\x80", b"\x91\x80", b"\x90"])
def test_a_move_with_a_strange_key_convicts_its_author(key):
    sim, head = at_a_move()
    body = msgspec.Raw(b"\x92\x81\xa2do\x81" + key + b"\x01\xc0")
    sim.say(m.Submit(sim.tobin.peer.player.sign(head, Kind.PLAY, body)))
    assert sim.verdicts() == convicted(Offence.SENSELESS_ENTRY)


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(
    ("term", "proof"), [(m.MAX_COUNT, False), (1, False), (0, False), (0, True), (3, True)]
)
def test_a_false_report_cannot_make_an_honest_host_undo_a_commit(term, proof, restart):
    sim = next(dens(4, 3, LONG))
    head = sim.hold_at(lambda head: head.need.peer == 0)
    host, heir, outsider, tobin = sim.seats
    entry, junk, index = a_move(sim, head), tobin.peer.player.step_away(head), head.index + 1
    tobin.peer.ordering._cast = tobin.peer.ordering._commit = lambda: False
    tobin.peer.ledger.ask_if_behind = lambda: None
    proposal = as_tobin(sim, Vote, term, index, junk.hash) if proof else None
    tobin.peer.ordering._report = lambda: m.TermReport(1, head.index, (term, junk), proposal)

    def censor(sender, receiver, body):
        hidden = receiver is outsider and isinstance(body, m.Propose | m.Submit)
        return hidden or (sender is host and host.peer.head.index == index)

    # The host commits with its heir's vote and Tobin's, and its lid closes.
    sim.censor = censor
    host.peer.ordering.submit(entry)
    host._wake()
    sim.until(lambda: heir.peer.ordering.votes)
    sim.say(m.Accept(as_tobin(sim, Vote, 0, index, entry.hash)), [host])
    sim.until(lambda: host.peer.head.hash == entry.hash)
    host.freeze()
    if restart:
        heir.kill()
        heir.start()
    sim.until(lambda: heir.peer.election.term == 1)
    del tobin.peer.ordering._cast, tobin.peer.ordering._commit
    sim.run(1)
    assert junk.hash not in {sent.entry.hash for sent in sim.sent(m.Propose)}
    sim.censor = lambda sender, receiver, body: False
    host.thaw()
    sim.until(lambda: all(entry.hash in laptop.peer.ledger.hashes for laptop in sim.honest))


@pytest.mark.parametrize(
    ("version", "verdict"), [(version_1, Verdict.FORK), (nullcontext, Verdict.INCOMPLETE)]
)
def test_a_later_host_that_ignores_its_reports_forces_a_fork_but_sees_no_card(version, verdict):
    """Nothing proves that a host heeded its reports, so this is among what is not promised."""
    with version():
        sim = next(dens(4, 1, LONG))
    head = sim.hold_at(lambda head: head.need.peer == 0)
    host, tobin, *rest = sim.seats
    entry, ordering, mark = a_move(sim, head), tobin.peer.ordering, len(sim.traffic)
    ordering._commit = tobin.peer.ledger.catch_up = lambda: False
    junk = tobin.peer.player.step_away(head)
    ordering._inherited = lambda reports: junk

    def censor(sender, receiver, body):
        hidden = sender is tobin and receiver in rest and not tobin.peer.election.term
        if receiver is rest[-1] and isinstance(body, m.Propose | m.Submit):
            return body.entry == entry
        hidden = hidden and (getattr(body, "vote", None) or getattr(body, "votes", None))
        return hidden or (sender is host and host.peer.head.hash == entry.hash)

    sim.censor = censor
    host.peer.ordering.submit(entry)
    host._wake()
    sim.until(lambda: host.peer.head.hash == entry.hash)
    host.freeze()
    sim.until(lambda: all(junk.hash in laptop.peer.ledger.hashes for laptop in rest))
    tobin.kill()
    sim.censor = lambda sender, receiver, body: False
    host.thaw()
    assert sim.verdicts() == (verdict,)
    assert entry.hash not in {sent.hash for sent in sim.shares(mark)}


def test_a_report_cannot_choose_the_entries_of_a_term_that_is_under_way():
    sim, _ = at_a_move(3, HOST, tobins=False)
    peer, heir = sim.tobin.peer, sim.seats[1]
    for laptop in sim.honest:
        laptop.peer.election.watch_host(stuck=True)
    sim.play_on()
    sim.until(lambda: heir.peer.ledger.commits[-1].votes[0].term == 1)
    head = sim.hold_at(lambda head: True)
    junk = peer.player.step_away(head)
    proof = as_tobin(sim, Vote, 0, head.index + 1, junk.hash)
    sim.say(m.TermReport(1, head.index, (0, junk), proof), [heir])
    sim.run(1)
    assert heir.peer.head.index == head.index


def test_a_vote_that_was_saved_without_its_proof_is_still_read_and_proposed_again():
    sim, head = at_a_move(3, HOST)
    entry, index = a_move(sim, head), head.index + 1
    old = wire.decode(wire.encode(("voted", 0, index, entry)), NoteBody)
    sim.tobin.kill()
    sim.seats[2].peer.ordering.restore(old)
    sim.seats[2].peer.ordering.press = lambda: sim.seats[2].peer.election.watch_host(stuck=True)
    sim.until(lambda: sim.seats[1].peer.head.index >= index)
    assert sim.seats[1].peer.ledger.states[index].hash == entry.hash


def test_no_card_is_shown_on_a_state_that_is_not_settled():
    """The host signs no head for it, so nothing would convict him of two histories."""
    for sim in dens(3, HOST, LONG):
        head = sim.hold_at(lambda head: head.need.peer == HOST)
        entry = a_move(sim, head)
        if (after := head.after(entry)).need.step is Step.MOVE:
            break
    victim = sim.seats[after.need.peer]
    cut_between(sim, *sim.honest)
    sim.censor = lambda sender, receiver, body: (
        receiver is sim.tobin and not isinstance(body, m.GameProgress)
    )
    mark = len(sim.traffic)
    sim.say(m.Propose(as_tobin(sim, Vote, 0, after.index, entry.hash), entry), [victim])
    sim.run(0.02)
    sim.say(m.SealedShares(sim.tobin.peer.player.shares_for(after, after.need.peer)), [victim])
    sim.play_on()
    sim.tobin.strategy = None
    sim.run(1)
    assert victim.peer.authoring.intent is not None
    assert sim.sent(m.Submit, mark) == []


def test_forged_second_votes_hold_up_no_share():
    sim, _ = at_a_move(tobins=False)
    bait = as_tobin(sim, Vote, 0, 10**6, bytes(32))

    def forge():
        sim.say(m.Accept(bait))
        for _ in range(4):
            sim.say(m.Accept(replace(bait, hash=sim.rng.randbytes(32))))

    every(sim, 0.02, forge)
    sim.tobin.peer.player.shares_for = lambda *arguments: None
    sim.run(0.2)
    assert not any(laptop.peer.accusations.suspects for laptop in sim.honest)
    sim.play_on()
    assert sim.verdicts() == FAIR


def test_a_head_kept_from_one_laptop_does_not_make_that_laptop_look_slow():
    sim, _ = at_a_move(tobins=False)
    victim, channel = sim.honest[0], sim.tobin.peer.channel
    stale = as_tobin(sim, Head, 0, channel.game_id)
    every(sim, 0.3, lambda: sim.say(replace(sim.tobin.peer.progress(), heads=(stale,)), [victim]))

    def censor(sender, receiver, body):
        current = getattr(body, "head", None) not in (None, stale)
        return (sender, receiver) == (sim.tobin, victim) and current

    sim.censor = censor
    sim.play_on()
    assert sim.verdicts() == FAIR
    assert all(len(state.present) == 3 for state in victim.peer.ledger.states)


def test_a_host_that_proposes_to_one_laptop_cannot_leave_it_blaming_the_others():
    sim, head = at_a_move(5, HOST)
    entry = a_move(sim, head)
    sim.tobin.peer.ordering.on_submit = sim.tobin.peer.ordering.on_vote = lambda *arguments: None
    sim.say(m.Propose(as_tobin(sim, Vote, 0, head.index + 1, entry.hash), entry), sim.honest[:1])
    sim.until(lambda: all(entry.hash in laptop.peer.ledger.hashes for laptop in sim.honest), 4)


def test_a_vote_for_something_else_does_not_hide_a_holdout():
    sim, head = at_a_move(2, 1, tobins=False)
    sim.tobin.peer.ordering._cast = lambda: False
    sim.say(m.Accept(as_tobin(sim, Vote, 0, head.index + 1, bytes(32))))
    sim.play_on()
    sim.run(1.3)
    assert waits(sim) == {Waiting(WaitReason.VOTES, ("Tobin",))}


def test_a_cheat_cannot_put_off_its_verdict_with_more_evidence():
    sim, head = at_a_move()
    sign = sim.tobin.peer.player.sign
    every(sim, 0.5, lambda: sim.say(m.Accuse(BadEntry(sign(head, Kind.PLAY, sim.now)))))
    sim.finish(sim.honest, limit=2)
    assert sim.verdicts() == convicted(Offence.SENSELESS_ENTRY)


def test_a_wish_that_flickers_is_announced_once():
    sim, head = at_a_move(tobins=False)
    motion = sim.tobin.peer.player.motion(head, MotionKind.ABANDON)
    for _ in range(10):
        say_in_a_progress(sim, motions=(motion,))
        say_in_a_progress(sim, motions=())
    assert len(sim.honest[0].seen(NoticeCode.WANTS_ABANDON)) == 1


def test_a_player_cannot_ask_for_more_than_a_link_may_carry():
    sim, _ = at_a_move(tobins=False)
    mark = len(sim.traffic)
    for _ in range(1000):
        sim.say(m.Fetch(0), sim.honest[:1])
    sim.run(0.05)
    assert len(sim.sent(m.Log, mark)) == limits.ANSWERS_PER_SECOND * limits.BURST_SECONDS
    assert limits.ANSWERS_PER_SECOND * limits.LOG_BYTES < limits.BYTES_PER_SECOND / 2
