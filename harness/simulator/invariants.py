"""What must hold after every step, judged from the disks and from the bytes on the wire."""

from collections import defaultdict
from functools import lru_cache

from aquarius_lan.fair import wire
from aquarius_lan.fair.audit.evidence import signers_at, weigh
from aquarius_lan.fair.codes import Offence
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.entries import Kind
from aquarius_lan.fair.log.parcels import Shares
from aquarius_lan.net.api import events
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.protocol import messages as m
from aquarius_lan.net.protocol.links.greeting import GREETING
from aquarius_lan.net.protocol.saved import Secrets

parse = lru_cache(maxsize=512)(m.parse)


class Violation(AssertionError):
    pass


def require(condition, what):
    if not condition:
        raise Violation(what)


def _move(event):
    return event.number, event.seat, event.move


class Invariants:
    """With a cheat at the table the log may fork, and only what honest laptops do is judged."""

    def __init__(self, sim):
        self._sim = sim
        self._log = {}
        self._ballots = defaultdict(set)
        self._votes = {}
        self._promises = defaultdict(int)
        self._holders = defaultdict(set)
        self._reached = defaultdict(int)
        self._identities = {}
        self._last_sent = None
        self._shown = {}

    def after_step(self, laptop):
        """Called once the step's writes are on the disk, and before anything is sent."""
        peer = laptop.peer
        if peer is None:
            return
        game, states, me = peer.channel.game_id, peer.ledger.states, laptop.node.identity
        self._identities[me.key] = me
        reached = self._reached[game, me.key]
        if peer.channel.signers:
            require(len(states) >= reached, f"{laptop.name} lost a committed entry")
        for state in states[reached:]:
            # The leaver signs for its own handover, and the heir from the next entry on.
            self._holders[state.hash].update(signers_at(states, state.index).peers_of(me.key))
            self._decide(game, state.index, state.hash, "two peers committed different entries")
        self._reached[game, me.key] = len(states)
        if peer.accusations.evidence and laptop.honest:
            self._check_accusations(peer)

    def restored(self, laptop):
        """Its files are an older copy, so it may lack entries. All that it has signed stands."""
        for game, (secrets, _) in laptop.files.items():
            self._reached[game, Identity(wire.decode(secrets, Secrets).identity).key] = 0

    def on_event(self, laptop, event):
        """A move that a screen has shown is committed, or else taken back with a notice."""
        shown = self._shown.pop(laptop.node, None)
        match event:
            case events.Played():
                require(shown is None, "a shown move was replaced without a notice")
                shown = event
            case events.Moved():
                require(event.shown == bool(shown), "a move was wrong about having been shown")
                same = not shown or _move(shown) == _move(event)
                require(same, "a shown move was replaced without a notice")
                return
            case events.Notice(NoticeCode.MOVE_WITHDRAWN):
                require(shown, "a move was taken back that nobody had been shown")
                return
            case events.TurnBegan() if shown:
                same = (event.number, event.seat) == (shown.number, shown.seat)
                require(same, "the next turn began before a shown move was committed")
            case events.Started() | events.Ended() | events.Judged():
                require(shown is None, "a shown move vanished without a notice")
        if shown:
            self._shown[laptop.node] = shown

    def on_send(self, laptop, data):
        if data is self._last_sent or data[:1] == GREETING or not laptop.honest:
            return
        self._last_sent = data
        message = parse(data)
        if isinstance(message, m.Relay) and message.origin == laptop.node.identity.key:
            message = parse(message.message)
        body = getattr(message, "body", None) or getattr(message, "progress", None)
        peer = laptop.peer
        if (
            body is None
            or peer is None
            or getattr(message, "game", None) not in (None, peer.channel.game_id)
        ):
            return
        if isinstance(body, m.Submit | m.Propose) and body.entry.author in peer.channel.authors:
            self._check_entry(peer, body.entry)
        if isinstance(body, m.Propose | m.Accept | m.GameProgress):
            for vote in body.votes if isinstance(body, m.GameProgress) else [body.vote]:
                self._check_vote(peer, vote)
        elif isinstance(body, m.TermReport):
            self._promises[peer.channel.game_id, peer.channel.identity.key] = body.term
        elif isinstance(body, m.Bequest):
            handed_on = peer.ledger.states[peer.channel.parted_at :]
            require(
                any(map(self._settled, handed_on)), "a seed was handed on before that was settled"
            )
        elif isinstance(body, m.SealedShares):
            self._check_shares(peer, body.parcel)
        elif isinstance(body, m.Seeds) and any(
            s.peer in peer.channel.own_peers for s in body.seeds
        ):
            ends = [state for state in peer.ledger.states if state.end]
            require(any(map(self._settled, ends)), "a seed left before the end was settled")

    def _decide(self, game, index, hash, otherwise):
        if all(laptop.honest for laptop in self._sim.laptops):
            require(self._log.setdefault((game, index), hash) == hash, otherwise)

    def _check_entry(self, peer, entry):
        if entry.kind in (Kind.PLAY, Kind.OPEN, Kind.CLAIM, Kind.DECLINE):
            state = next(s for s in reversed(peer.ledger.states) if s.hash == entry.previous)
            require(self._settled(state), "a card was shown before its state was settled")

    def _check_vote(self, peer, vote):
        game = peer.channel.game_id
        ballot = game, vote.peer, vote.term, vote.index
        promised = self._promises[game, peer.channel.identity.key]
        require(ballot in self._votes or vote.term >= promised, "a promise was broken")
        cast = self._votes.setdefault(ballot, vote.hash)
        require(cast == vote.hash, "an honest peer voted twice")
        voters = self._ballots[game, vote.term, vote.index, vote.hash]
        voters.add(vote.peer)
        if len(voters) >= peer.channel.majority:
            self._decide(game, vote.index, vote.hash, "a committed entry was undone")

    def _check_shares(self, peer, parcel):
        # The peer may have changed hands later in the same step.
        opener = self._identities[peer.ledger.states[parcel.index].roster.laptops[parcel.to].key]
        shares = wire.decode(opener.unseal(parcel.sealed), Shares)
        state = peer.ledger.states[shares.index]
        require(self._settled(state), "a share left before its state was settled")
        visible = set(state.need.slots)
        for seat, owner in enumerate(state.seat_peers):
            if owner == parcel.to:
                visible |= {*state.game.hands[seat], state.game.goals[seat]}
        require({slot for slot, _ in shares.shares} <= visible, "a share reached the wrong peer")

    def _settled(self, state):
        # A cheat may sign for what it has not committed.
        cheats = {
            peer
            for peer, member in enumerate(state.charter.body.members)
            for laptop in self._sim.laptops
            if not laptop.honest and member.seats[0].name == laptop.name
        }
        holders = {one for one in self._holders[state.hash] if one < state.charter.body.n} | cheats
        return len(holders) >= state.charter.body.quorum and state.present <= holders

    def _check_accusations(self, peer):
        cheats = {laptop.name for laptop in self._sim.laptops if not laptop.honest}
        require(cheats, "a game among honest peers was halted")
        for evidence in peer.accusations.evidence:
            for finding in weigh(evidence, peer.ledger.states):
                innocent = isinstance(finding.code, Offence) and finding.player not in cheats
                require(not innocent, f"honest {finding.player} was accused")
