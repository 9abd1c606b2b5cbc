"""This laptop's copy of one game, in which it either plays or watches.

The work is split in two. A method that takes an input, such as `receive`, only notes what arrived
and at most sends an answer. `step` then does everything that has become possible. For example, a
vote that arrives before its proposal is simply kept, and is counted in the step after the proposal
has come. So it never matters in which order inputs arrive, or how many arrive between steps.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Self

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.view import View
from aquarius_lan.fair import wire
from aquarius_lan.fair.codes import Stale
from aquarius_lan.fair.log import record
from aquarius_lan.fair.log.agreement import Person
from aquarius_lan.fair.log.bodies import Request
from aquarius_lan.fair.log.entries import Entry, Kind
from aquarius_lan.fair.log.evidence import Evidence
from aquarius_lan.fair.log.match import Match, Step
from aquarius_lan.fair.log.record import Record
from aquarius_lan.fair.names import name_key
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError, TableError
from aquarius_lan.net.api.status import LeaveStatus, Waiting
from aquarius_lan.net.protocol import limits
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.effects import Discard, Withdraw
from aquarius_lan.net.protocol.game.attendance import rivals
from aquarius_lan.net.protocol.game.attendance.absence import Absence
from aquarius_lan.net.protocol.game.attendance.clock import Clock
from aquarius_lan.net.protocol.game.attendance.leaving import Inheriting, Leaving, taken_names
from aquarius_lan.net.protocol.game.attendance.nudges import Nudges
from aquarius_lan.net.protocol.game.attendance.seat_wishes import SeatWishes
from aquarius_lan.net.protocol.game.attendance.sitters import Sitters
from aquarius_lan.net.protocol.game.attendance.taking import Asker, Taking
from aquarius_lan.net.protocol.game.authoring import Authoring
from aquarius_lan.net.protocol.game.channel import GameChannel
from aquarius_lan.net.protocol.game.consensus.accusations import Accusations
from aquarius_lan.net.protocol.game.consensus.election import Election
from aquarius_lan.net.protocol.game.consensus.ledger import Ledger
from aquarius_lan.net.protocol.game.consensus.ordering import Ordering
from aquarius_lan.net.protocol.game.consensus.recall import Recall
from aquarius_lan.net.protocol.game.consensus.settling import Settling
from aquarius_lan.net.protocol.game.controls import Controls, named
from aquarius_lan.net.protocol.game.dealing.rounds import Rounds
from aquarius_lan.net.protocol.game.dealing.sharing import Sharing
from aquarius_lan.net.protocol.game.ending import dropout
from aquarius_lan.net.protocol.game.ending.endgame import Endgame
from aquarius_lan.net.protocol.game.phase import Phase
from aquarius_lan.net.protocol.game.situation import Situation
from aquarius_lan.net.protocol.game.waiting import WaitFinder
from aquarius_lan.net.protocol.lobby.names import unique_name
from aquarius_lan.net.protocol.saved import Notes, Saved, Secrets, signers_of


class Replica:
    """Builds the parts of a game, routes inputs to them, and is the only way to reach them.

    No part refers to the replica, or to a part that was built after it. There is thus no reference
    cycle, and a game's memory is freed as soon as the replica is dropped.
    """

    def __init__(self, channel: GameChannel, auto: bool, saved: Saved | None = None) -> None:
        """Start as a watcher, or as the player that `saved` describes.

        Raises a `Refusal` if the charter is not valid.
        """
        kept = saved.record if saved else Record(channel.charter)
        notes = Notes.of(kept)
        self._channel = channel
        self.auto = auto
        suspicions: list[Evidence] = []
        accuse = suspicions.append
        self._ledger = ledger = Ledger(channel, kept.commits, accuse)
        for signer in signers_of(saved.secrets, notes, ledger.states) if saved else ():
            channel.add_signer(signer)
        self._election = Election(channel, notes.promised)
        self._ordering = ordering = Ordering(channel, ledger, self._election, accuse)
        self._settling = settling = Settling(channel, ledger, accuse)
        self._recall = Recall(channel, ledger, self._election, ordering, settling)
        self._accusations = Accusations(channel, ledger, settling, suspicions, kept.evidence)
        self._endgame = endgame = Endgame(channel, ledger, settling, self._accusations, kept.seeds)
        self._rounds = rounds = Rounds(channel, accuse)
        self._sharing = Sharing(channel, ledger, accuse)
        self._absence = absence = Absence(channel)
        self._leaving = leaving = Leaving(channel)
        self._inheriting = Inheriting(channel)
        wishes = SeatWishes(channel)
        self._taking = taking = Taking(channel, wishes)
        self._sitters = Sitters(channel, notes.asked)
        self._authoring = Authoring(
            channel, ledger, ordering, settling, rounds, absence, leaving, wishes, taking
        )
        self._clock = Clock(channel)
        self._nudges = nudges = Nudges(channel)
        self._controls = Controls(
            channel, self._authoring, absence, leaving, wishes, endgame, nudges, taking
        )
        self._waits = WaitFinder(channel, ledger, ordering, settling, rounds, absence, endgame)
        self._player_answers = channel.context.per_second(limits.ANSWERS_PER_SECOND)
        self._other_answers = channel.context.per_second(limits.NON_PLAYER_ANSWERS_PER_SECOND)
        self._followed = channel.roster, channel.own_peers
        """The roster and our own peers as they were when the parts were last told of a change."""
        if saved is not None:
            ordering.restore(notes.voted)
            self._recall.begin()
        for head in kept.heads:
            settling.on_head(head)

    @classmethod
    def begin(cls, channel: GameChannel, auto: bool, secrets: Secrets) -> Self:
        """Start as a player of a game whose charter everyone has just signed."""
        replica = cls(channel, auto)
        for signer in signers_of(secrets, Notes(), replica.states):
            channel.add_signer(signer)
        channel.create_file(secrets)
        channel.send_charter(channel.keys[other] for other in channel.others)
        return replica

    @classmethod
    def resume(cls, channel: GameChannel, auto: bool, saved: Saved) -> Self:
        """Continue a saved game. Raises a `Refusal` if what was saved is not valid."""
        try:
            replica = cls(channel, auto, saved)
        except (Stale, Refusal, wire.Malformed) as error:
            raise Refusal(TableError.SAVE_DAMAGED, game=channel.game_id.hex()) from error
        channel.reopen_file()
        return replica

    @property
    def game_id(self) -> bytes:
        return self._channel.game_id

    @property
    def state(self) -> Match:
        return self._ledger.state

    @property
    def states(self) -> Sequence[Match]:
        """Every committed state so far. `states[i]` is the state after the entry with index i."""
        return self._ledger.states

    @property
    def phase(self) -> Phase:
        return self._endgame.phase

    @property
    def player_keys(self) -> frozenset[bytes]:
        """The keys of all laptops that are in the game, or have ever been."""
        return self._channel.player_keys

    @property
    def laptops(self) -> Collection[bytes]:
        """The keys of the laptops that are in the game now."""
        channel = self._channel
        return {*channel.peers_of, *(channel.keys[number] for number in channel.annexes)}

    @property
    def sources(self) -> frozenset[bytes]:
        """The keys of the laptops that may send us as much data as a player may.

        Besides the players, these are the possible heirs that we have asked for the log.
        """
        return self.player_keys.union(self._ledger.guides)

    @property
    def dealt_keys(self) -> Mapping[bytes, bytes]:
        """For each of our people who has taken up a seat here, the key that the log knows."""
        return self._sitters.dealt_keys(self.states)

    @property
    def stands_still(self) -> bool:
        """Whether nobody has played for so long that others may start a game at this table."""
        return self._ledger.stands_still

    def view(self, seat: int | None, state: Match) -> View:
        signer = None if seat is None else self._channel.signers.get(state.seat_peers[seat])
        return signer.view(state, seat) if signer else View.of(state.engine, None, {})

    @property
    def owes_move(self) -> bool:
        """Whether it is the turn of one of our seats, and no move has been chosen for it."""
        return self._authoring.intent is None and self._authoring.open_turn() is not None

    def uncommitted_moves(self) -> list[Match]:
        """Return the state after each valid move that waits to be committed next."""
        if self._ledger.catching_up or self._channel.recalling or self._accusations.halted:
            return []
        moves = (entry for entry in self._ordering.candidates() if entry.kind is Kind.PLAY)
        states = list(filter(None, map(self._ledger.check, moves)))
        if not states and (own := self._authoring.signed_move()):
            return list(filter(None, [self._ledger.check(own, trusted=True)]))
        return states

    def witnessed(self, state: Match) -> bool:
        """Return whether its entry came as it was made, and not only when we caught up."""
        return state.index > self._ledger.fetched or state.entry in self._ordering.candidates()

    def situation(self) -> Situation:
        channel, running = self._channel, self.phase.running
        missing = frozenset(channel.missing() if running else ())
        autos = [peer for peer, progress in channel.progress_of.items() if progress.auto]
        for key, heartbeat in channel.watchers().items() if channel.annexes else ():
            autos += (
                channel.numbers_of(key) if heartbeat.progress and heartbeat.progress.auto else ()
            )
        return Situation(
            key=channel.identity.key,
            own_peers=channel.authors,
            term=self._election.term,
            host=self._election.host,
            missing=missing.union(channel.missing_annexes() if running else ()),
            autos=frozenset((*autos, *(channel.authors if self.auto else ()))),
            watchers=self._watchers(),
            pause=self._waits.pause(),
            on_break=bool(self._absence.breaks.callers),
            open_turn=self._authoring.open_turn() if running else None,
            move_pending=self._authoring.intent is not None,
            quit_stops_game=self._in_play() and self._indispensable(missing),
            still_for=channel.context.now - self._ledger.moved_at,
            clock=self._clock.status if running else None,
            open_votes=self._absence.open_votes(self.state) if running else (),
            clock_wishes=frozenset(self._absence.clock_wishes.values()),
            requests=self._taking.status(self.state) if running else (),
            audit_progress=self._endgame.progress,
            report=self._endgame.report,
        )

    def waiting(self) -> Waiting:
        return self._waits.waiting()

    def leave_status(self) -> LeaveStatus:
        return self._leaving.status(self.state)

    def progress(self) -> m.GameProgress:
        """Describe where we stand in this game, for our heartbeat."""
        channel, state, phase = self._channel, self.state, self.phase
        live = phase is Phase.PLAY
        lacks = {
            slot for signer in channel.author_signers if live for slot in signer.lacking(state)
        }
        within_reach = len(channel.in_touch()) + len(channel.own_peers)
        expected = (
            not state.begun or within_reach >= channel.majority or dropout.keeps_table(channel)
        )
        return m.GameProgress(
            game=channel.game_id,
            index=state.index,
            term=self._election.term,
            begun=state.begun,
            going=phase.running and bool(channel.own_peers) and expected,
            done=phase.done,
            seeds=self._endgame.seed_ids,
            peers=() if channel.stranded else channel.own_peers,
            heads=self._settling.own,
            votes=self._ordering.votes,
            complaints=self._election.complaints,
            wants_reports=phase.running and self._ordering.wants_reports,
            motions=self._absence.motions if live else (),
            lacks=tuple(sorted(lacks)),
            breaks=self._absence.breaks.latest,
            auto=self.auto,
            settled=self._settling.index,
            time_used=self._clock.used,
            recall=self._recall.nonce if phase.running else None,
            asks=self._taking.asks if live else (),
            grants=self._taking.motions if live else (),
        )

    def news(self) -> tuple[object, ...]:
        """Return the facts that other laptops can learn only from our heartbeat.

        When this value changes, the node sends a heartbeat at once and does not wait for the next
        regular one.
        """
        channel, phase, absence = self._channel, self.phase, self._absence
        standing = channel.game_id, self.state.begun, phase.done, channel.own_peers
        motions = absence.motions if phase is Phase.PLAY else ()
        wishes = self._election.complaints, motions, absence.breaks.latest
        return standing, self._endgame.seed_ids, wishes, self._taking.asks, self._taking.motions

    def obey(self, command: commands.Command, watchers: Mapping[str, bytes]) -> None:
        """Carry out a command, or raise a `Refusal`.

        `watchers` maps the `name_key` of each name that screens show for a watcher to the key of
        that watcher's laptop.
        """
        self._controls.obey(self.state, command, watchers)

    def carry(self, request: Request | None) -> None:
        """Move one of our seats to the laptop that asks for it. None takes all such wishes back."""
        self._controls.seat_wishes.carry(request)

    def take(self, player: str, asker: Asker, secrets: Secrets) -> None:
        """Ask for a seat for one of our people, or raise a `Refusal`.

        A watcher saves its key and the log first, as it does when it accepts an invitation.
        """
        state = self.state
        if self.phase is not Phase.PLAY or state.end:
            raise Refusal(CommandError.GAME_OVER if state.begun else CommandError.NO_GAME)
        holding = named(state, player)
        if holding.seat in state.presence.resigned:
            raise Refusal(CommandError.HAS_RESIGNED, player=player)
        if holding.name and holding.peer in self._channel.authors:
            raise Refusal(CommandError.OWN_SEAT, player=player)
        dealt = self.dealt_keys.get(asker.person.key)
        seats = {it.seat for it in state.holdings if getattr(it.holder, "key", b"") == dealt}
        if seats - {holding.seat}:
            raise Refusal(CommandError.HELD_ANOTHER)
        request = self._taking.ask(state, holding, asker)
        self._start_saving(secrets)
        self._sitters.note(request, asker.person.key)

    def withdraw(self, people: Collection[bytes]) -> None:
        """Stop asking for a seat for the people who have these keys."""
        self._taking.withdraw(people)

    def receive(self, key: bytes, body: m.GameMessage) -> None:
        channel = self._channel
        asks = isinstance(body, m.Fetch | m.GameProgress)
        answers = self._player_answers if key in channel.player_keys else self._other_answers
        if asks and not answers.allows((key, type(body))):
            return
        match body:
            case m.Fetch(None):
                channel.send_charter([key])
            case m.Fetch(int(after)):
                self._ledger.serve(key, after)
            case m.GameProgress():
                self._on_progress(key, body)
            case m.Acceptance(succession):
                self._leaving.on_acceptance(key, succession)
            case m.Bequest() if key in channel.player_keys:
                self._inheriting.on_bequest(self.state, body)
            case m.Reached(head) if key in channel.player_keys:
                self._settling.on_head(head)
            case m.NudgeCall() if self.phase is Phase.PLAY and channel.numbers_of(key):
                self._nudges.hear(self.state, channel.numbers_of(key), body)
            case m.Submit(entry) if channel.numbers_of(key):
                if channel.own_peers or entry.kind is Kind.PLAY:
                    self._on_submit(channel.numbers_of(key), entry)
            case _ if key in channel.peers_of:
                self._from_player(key, body)
            case m.Log(commits) if key in self._ledger.guides:
                self._ledger.on_log(None, commits)

    def can_wait(self, body: m.GameMessage) -> bool:
        """Return whether a message that has been received gives no reason to take a step now.

        That is true of a vote for an entry that is already committed, and of a head that still
        leaves the current state short of other heads.
        """
        match body:
            case m.Accept(vote):
                return vote.index <= self.state.index
            case m.Reached(head):
                return head.index == self.state.index and bool(self._settling.holdouts())
        return False

    def answer_late(self, key: bytes, body: m.GameMessage) -> None:
        """Answer a laptop that is still in this game after we have moved on to the next one.

        Our heartbeat now describes the next game, so we send our progress in this one directly.
        """
        if isinstance(body, m.Fetch | m.GameProgress):
            self.receive(key, body)
            self._accusations.step()
        if isinstance(body, m.GameProgress) and not body.done:
            self._channel.reply(key, self.progress())

    def complete(self, reveal: m.Seeds) -> None:
        """Take in heads and seeds from a stored record of this game. Each is checked as usual."""
        for head in reveal.heads:
            self._settling.take(head)
        self._endgame.on_seeds(reveal)

    def accept_invitation(self, key: bytes, seat: int, secrets: Secrets, person: Person) -> None:
        """As a watcher, agree to take over the seat of a laptop that wants to leave.

        We save our key and the log before we answer. The log may name our key from then on, and the
        game would need that key even if we crashed.
        """
        if self.phase is Phase.PLAY and self._inheriting.may_accept(self.state, key, seat):
            self._start_saving(secrets)
            self._inheriting.accept(self.state, key, seat, secrets.name, person)

    def step(self) -> None:
        """Do everything that the inputs and the passing of time have made possible."""
        while self._advance():
            pass
        self._settling.step()
        self._ledger.ask_if_behind()
        if self._channel.own_peers and self.phase.running and not self._channel.recalling:
            term = self._election.term
            self._ordering.press()
            # Our own complaint may have opened a new term in which we are the host.
            if self._election.term != term:
                self.step()
        elif self.phase.running:
            self._ordering.resubmit()
        self._leaving.step(self._settling.settled)
        self._clock.step(self.state, self._turn_held_up)
        self._accusations.step()
        self._endgame.step()

    def vote_on_move(self) -> bool:
        """Vote and count, and return whether that was all that new entries and votes called for.

        It is while the game waits for a move, up to the commit. Otherwise a `step` must follow.
        """
        state, channel = self.state, self._channel
        usual = state.need.step is Step.MOVE and self.phase is Phase.PLAY and self._may_vote
        if not usual or self._followed != (channel.roster, channel.own_peers):
            return False
        while self.state is state and self._ordering.advance():
            pass
        return self.state is state

    @property
    def _may_vote(self) -> bool:
        channel, accusations = self._channel, self._accusations
        held_up = channel.recalling or accusations.suspects or accusations.halted
        return bool(channel.own_peers) and not held_up

    def follow_log(self) -> None:
        """Only catch up with the log. This replaces `step` while we look on from the lobby."""
        while self._ledger.catch_up():
            pass
        self._ledger.ask_if_behind()

    def dropout(self, queues: bool) -> dropout.Dropout | None:
        """Return the reason to stop following this game, or None if we should stay with it."""
        channel, phase = self._channel, self.phase
        if not phase.running or self._accusations.suspects:
            return None
        if channel.identity.key not in channel.player_keys:
            return dropout.of_watcher(channel, self._ledger, queues)
        if phase is Phase.SET_UP:
            return dropout.of_set_up(channel, self._ledger, self._rounds)
        return dropout.of_player(channel)

    def set_aside(self) -> bool:
        """Stop following this game, and return whether its files are kept.

        They are kept if the game may go on and need us.
        """
        state = self.state
        # Once every peer has dealt, we may already have sent our confirmation. The game could then
        # begin without us noticing, so we must keep our secrets.
        dealt = len(state.deals) == state.charter.body.n and self._rounds.bad_dealer is None
        if not dealt:
            self.discard()
        return self._channel.saving

    def rejoin(self) -> None:
        self._channel.listen_anew()

    def quit(self) -> None:
        """Prepare to step away, by making our seats dormant if the others can play on."""
        # If the game cannot go on without us, it will wait for us anyway. Going dormant would gain
        # nothing, and could cost us a turn.
        if self._in_play() and not self._indispensable(self._channel.missing()):
            self._authoring.quit()

    def has_last_words(self) -> bool:
        """After `quit`, return whether the others still have to learn that we are going."""
        if self._channel.parted_at is not None:
            return not self._leaving.finished
        return self._authoring.quitting and not self.state.skipped.issuperset(
            self._channel.own_peers
        )

    def should_exit(self, stay: bool) -> bool:
        """Return whether the program has nothing more to do here.

        That is so once we have finished leaving for good. It is also so once we have our verdict,
        unless the person wants to `stay` or another laptop may still need something from us.
        """
        if self._channel.parted_at is not None:
            return self._leaving.finished or self.phase.done
        return self.phase.done and not stay and not self._endgame.needed_by_others()

    def close(self) -> None:
        """Tidy up as the program ends. A game that can no longer need us is not kept to resume."""
        offers = self._inheriting.accepted_at, self._taking.asked_at
        channel, accepted_at = self._channel, max(filter(None, offers), default=None)
        if not channel.saving:
            return
        if not self.state.begun:
            # Our files may be an old backup of a game that has begun since.
            if not channel.recalling:
                self.set_aside()
        elif self._leaving.finished:
            channel.context.emit(Withdraw(self.game_id, record.write(self._endgame.record())))
        elif channel.identity.key not in channel.player_keys and accepted_at is not None:
            lapsed = channel.context.now - accepted_at > channel.context.waits.linger
            if lapsed and channel.has_quorum() and not self._taking.asks:
                self.discard()

    def discard(self) -> None:
        if self._channel.saving:
            self._channel.close_file()
            self._channel.context.emit(Discard(self.game_id))

    def _start_saving(self, secrets: Secrets) -> None:
        if not self._channel.saving:
            self._channel.create_file(secrets, self._ledger.commits)
            self._election.save()

    def _in_play(self) -> bool:
        channel = self._channel
        return (
            bool(channel.own_peers and channel.others) and self.phase.running and not self.state.end
        )

    def _turn_held_up(self) -> bool:
        ours = self.state.need.peer in self._channel.authors
        stopped = not self.phase.running or self._ledger.catching_up or self._waits.pause()
        return bool(stopped) or (ours and self._authoring.open_turn() is None)

    def _indispensable(self, missing: Collection[int]) -> bool:
        channel = self._channel
        others = len(channel.others) - len(missing)
        too_few = not self.state.begun or others < channel.body.quorum
        return too_few or rivals.needs_peers(self.state, channel.own_peers)

    def _watchers(self) -> dict[bytes, str]:
        names: dict[bytes, str] = {}
        for key, heartbeat in self._channel.watchers().items():
            if key not in self._channel.player_keys:
                taken = taken_names(self.state).union(map(name_key, names.values()))
                names[key] = unique_name(heartbeat.name, taken)
        return names

    def _advance(self) -> bool:
        """Do the next thing that is possible, and return whether more may now be possible."""
        channel, phase = self._channel, self.phase
        if self._followed != (channel.roster, channel.own_peers):
            self._followed = channel.roster, channel.own_peers
            for part in self._election, self._ordering, self._sharing, self._absence:
                part.follow_roster()
        if self._accusations.halted or phase.alone:
            return False
        if self._ledger.catch_up():
            return True
        if not phase.running:
            return False
        self._recall.step()
        if self._may_vote and self._ordering.advance():
            return True
        self._settling.step()
        if self._settling.settled and not self._accusations.suspects:
            self._sharing.release(self._settling.settled)
        self._sharing.open_early()
        if channel.recalling:
            return False
        self._absence.step(self.state)
        self._taking.step(self.state)
        return self._authoring.advance()

    def _on_progress(self, key: bytes, progress: m.GameProgress) -> None:
        channel = self._channel
        self._election.bring_up_to_date(key, progress.term)
        if progress.recall is not None:
            self._recall.answer(key, progress.recall)
        self._endgame.on_progress(key, progress)
        self._accusations.on_progress(key, progress)
        for head in progress.heads if key in channel.player_keys else ():
            self._settling.on_head(head)
        peers, numbers = channel.peers_of.get(key, ()), channel.numbers_of(key)
        channel.hear(key, progress)
        if self.phase is Phase.PLAY:
            self._taking.on_progress(key, peers, progress)
        if numbers and self.phase.running:
            self._settling.on_progress(numbers[0], progress)
            if not self._accusations.suspects:
                self._sharing.on_request(numbers, progress.lacks)
        if not peers:
            return
        self._ledger.note_claim(peers[0], progress.index)
        self._absence.on_progress(self.state, peers, progress)
        if not self.phase.running:
            return
        self._election.on_progress(peers, progress)
        if channel.own_peers:
            self._ordering.on_progress(peers, progress)

    def _on_submit(self, numbers: tuple[int, ...], entry: Entry) -> None:
        if self._rounds.takes(entry):
            self._rounds.on_part(numbers[0], entry)
        else:
            self._ordering.on_submit(numbers, entry)

    def _from_player(self, key: bytes, body: m.GameMessage) -> None:
        peers, ordering = self._channel.peers_of[key], self._ordering
        match body:
            case m.Log(commits):
                news = self._ledger.on_log(peers[0], commits)
                for vote in news.votes if news and self._channel.own_peers else ():
                    # A vote in their log may contradict one that we hold, which would prove a
                    # cheat.
                    ordering.on_vote(vote)
            case m.SealedShares(parcel):
                self._sharing.on_parcel(peers[0], parcel)
            case m.Seeds():
                self._endgame.on_seeds(body)
            case m.Accuse(evidence):
                self._accusations.consider(evidence, peers[0])
            case m.Reminder():
                self._recall.on_reminder(key, body)
            case m.NewTerm(complaints) if self.phase.running:
                self._election.on_new_term(complaints)
            case _ if not self._channel.own_peers:
                pass
            case m.TermReport():
                ordering.on_report(peers, body)
            case m.Propose(vote) if vote.peer in peers:
                ordering.on_propose(body)
            case m.Accept(vote) if vote.peer in peers:
                ordering.on_vote(vote)
