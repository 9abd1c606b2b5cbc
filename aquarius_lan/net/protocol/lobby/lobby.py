"""Leads from the laptops' bids to a charter.

The lobby keeps this laptop's bid and the draft up to date. It signs the draft once all this
laptop's seated people are ready. A laptop that holds the signatures of all the draft's members has
a charter, and can start to deal.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import Any

from msgspec.structs import replace

from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.engine.rules import MAX_SEATS, MIN_SEATS, RULE_SETS, RuleSet
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.log.agreement import Bot
from aquarius_lan.fair.log.charter import Charter
from aquarius_lan.fair.log.match import Match
from aquarius_lan.fair.names import name_key
from aquarius_lan.league.groups import Group
from aquarius_lan.league.night import Night
from aquarius_lan.net.api import commands
from aquarius_lan.net.api.codes import CommandError, NoticeCode
from aquarius_lan.net.api.events import LobbyChanged
from aquarius_lan.net.api.options import Options
from aquarius_lan.net.api.settings import (
    RULES,
    Setting,
)
from aquarius_lan.net.api.status import GroupStatus, LobbySeat, LobbyStatus
from aquarius_lan.net.protocol import timing
from aquarius_lan.net.protocol.agreed import agreed_in
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.links.mesh import Mesh, RemoteLaptop
from aquarius_lan.net.protocol.lobby import bids
from aquarius_lan.net.protocol.lobby.claims import Claims
from aquarius_lan.net.protocol.lobby.company import Arrivals, Company
from aquarius_lan.net.protocol.lobby.continuity import Continuity
from aquarius_lan.net.protocol.lobby.draft import Draft, draw_up
from aquarius_lan.net.protocol.lobby.holdups import Holdups
from aquarius_lan.net.protocol.lobby.own_seats import OwnSeats
from aquarius_lan.net.protocol.lobby.past import agreed_past
from aquarius_lan.net.protocol.lobby.proposals import OwnProposals, proposer
from aquarius_lan.net.protocol.lobby.queue import ticket
from aquarius_lan.net.protocol.lobby.readiness import Readiness, Rematch, Signatures
from aquarius_lan.net.protocol.lobby.removals import Removals
from aquarius_lan.net.protocol.lobby.seating import Attendee, Seating
from aquarius_lan.net.protocol.messages import Bid
from aquarius_lan.net.protocol.saved_lobby import Brought, Party, SavedLobby


class Holdback(Enum):
    """Why a lobby starts no game just now, even if everyone is ready."""

    LOOKING = auto()
    """We are still finding out whether a game is running at this table."""
    DEAL = auto()
    """Other laptops are dealing a game at this table."""


class Lobby:
    def __init__(
        self,
        context: Context,
        mesh: Mesh,
        identity: Identity,
        options: Options,
        saved: SavedLobby | None,
    ) -> None:
        self._context = context
        self._mesh = mesh
        self._identity = identity
        self._me = identity.key
        self._options = options
        self.seats = OwnSeats(identity, options)
        self._arrivals = Arrivals(mesh, self._me)
        self.company = Company(mesh, self._me, self.seats, self._arrivals)
        self._proposals = OwnProposals(self._me, options)
        self._removals = Removals(context, mesh, self._me, self._name_of)
        self._claims = Claims(context)
        self._continuity = Continuity(context, self._me)
        self._failed_set_ups = 0
        self.reception = saved.reception if saved else None
        self._restored = bool(saved and saved.party)
        # A solo table that had guests may be restarted without `--web`. It must wait for them, or
        # it would start at once against a bot that nobody asked for.
        awaits_guests = options.solo and not options.invites and bool(saved and saved.invited)
        if saved and (party := saved.party):
            self.seats.restore(party.seats, whatever_the_flags=awaits_guests or bool(party.game))
            self._proposals.restore(party.proposals)
            self.company.restore(party.queue)
            self._arrivals.regulars = frozenset(party.regulars)
            self._removals.restore(party.banned)
        at_once = options.solo and not (options.invites or awaits_guests)
        self.ready_at: int | None = MIN_SEATS if at_once else options.players
        """Once this many seats are taken, the laptop says ready for its own people. None turns that
        off.
        """
        self.reopen()

    def reopen(self, played: Match | None = None) -> None:
        """Start to gather for a new game. `played` is the game that has just finished, if any.

        We take a new nonce and forget our signatures, so that no draft which we signed earlier can
        draw us into a game any more.
        """
        self._played = played.charter if played else None
        self._due: frozenset[bytes] = frozenset()
        """The tickets of the people who waited through the last game, and so are due a seat."""
        if played is not None:
            self._arrivals.played(laptop.key for laptop in played.roster.laptops)
            self._due = self.company.played(played)
            self._claims.played(played.charter.body)
            self._proposals.keep_clock(played)
            self._continuity.last_game = played.charter.game_id
            self._failed_set_ups = 0
            self.seats.follow_keys(None)
        self._removals.reopen()
        self._holdups = Holdups(self._context, self._me, self._name_of)
        self._readiness = Readiness()
        self._opened_at = self._company_at = self._context.now
        self._nonce = self._context.entropy(32)
        self._signatures = Signatures(self._identity)
        self._passed_over: deque[bytes] = deque(maxlen=64)
        """The ids of the drafts in which we wanted a seat and had none."""
        self._unseated_at = 0.0
        """The last time at which we had no seat in the draft, or 0 if we have always had one."""
        self._draft = draw_up(self._options.table, Seating({}))
        self._bid: Bid | None = None
        self._inputs: object = None
        self._told: LobbyStatus | None = None
        self._hold: Holdback | None = None
        self._refresh()

    def carry_on(self, match: Match, own: Sequence[bytes] | None) -> None:
        """Bring the lobby in line with a game that is being resumed.

        If no lobby was saved, the game's seats and settings replace those that the flags ask for.
        """
        self.seats.carry_on(match, own, self._restored)
        if not self._restored and match.roster.peers_of(self._me):
            self._proposals.carry_on(match.charter.body)

    @property
    def invited(self) -> bool:
        """Whether this laptop has guests, or its link admits new ones."""
        return any(one.guest for one in self.seats) or bool(self.reception and self.reception.open)

    def saved(self, game: bytes | None, finished: bool) -> SavedLobby:
        """Describe the lobby for saving. `game` is the id of the unfinished game that we play, if
        any.

        `finished` says that the program is ending because its game is over, as it does under
        `--json`. The next run of such a script is a new job. So that run gets the guests back, but
        none of the bots or settings that were typed.
        """
        options, seats, proposals = self._options, self.seats.saved(), self._proposals.saved()
        if finished:
            seats = replace(seats, asked=b"")
            proposals = replace(proposals, standing=proposals.asked)
        party = Party(
            identity=self._identity.secret,
            boots=self._mesh.boot,
            game=game,
            seats=seats,
            proposals=proposals,
            queue=self.company.queue.saved(),
            regulars=tuple(sorted(self._arrivals.regulars)),
            banned=tuple(self._removals.removed),
        )
        asked_name = options.name if options.named else None
        return SavedLobby(
            options.table,
            options.solo,
            asked_name,
            self.seats.name,
            None if self.sent_away else party,
            self.reception,
        )

    def bid(self) -> Bid | None:
        """Return the bid for our heartbeat, with who is ready. A laptop that only
        watches has none.
        """
        if self._bid is None:
            return None
        willing = () if self._signatures.own else tuple(self._willing())
        return replace(
            self._bid,
            # A passer-by's first sight of us must not show that we have played alone today.
            past=self._bid.past if len(self._seating.bids) > 1 else None,
            ready=self._signatures.own,
            willing=(self._draft.game, willing) if willing else None,
        )

    def set_up_failed(self) -> None:
        self._failed_set_ups += 1

    def dismissed(self, by: RemoteLaptop) -> None:
        """Note that another laptop has told us to go away. That counts only if it has a
        bid here.
        """
        if by.key in self._seating.bids:
            senior = not self.seats or self._arrivals.rank(by.key) < self._arrivals.rank(self._me)
            self._removals.dismissed(by.key, senior)

    @property
    def sent_away(self) -> bool:
        """Whether the table has sent us away, so that this laptop must close."""
        return self._removals.sent_away

    def accepted(self, game: bytes) -> bool:
        """Whether we have signed the draft of that game since the lobby last opened."""
        return game in self._signatures.given

    def waited_for(self, game: bytes) -> bool:
        """Whether we saw that game drafted without a seat for us."""
        return game in self._passed_over

    def rank(self, key: bytes) -> tuple[bool, float]:
        """Return a sort key that is lower for a laptop that came earlier."""
        return self._arrivals.rank(key)

    def is_regular(self, key: bytes) -> bool:
        """Whether we have seen that laptop play a game here to its end."""
        return key in self._arrivals.regulars

    def shuns(self, charter: Charter) -> bool:
        """Whether that charter includes a laptop that we have sent away."""
        return any(member.key in self._removals.removed for member in charter.body.members)

    @property
    def has_company(self) -> bool:
        return self._me in self._seating.seated and len(self._seating.seated) > 1

    @property
    def _seating(self) -> Seating:
        return self._draft.seating

    def step(self, hold: Holdback | None) -> Charter | None:
        """Bring the lobby up to date, and return the charter once every member has signed it."""
        now, self._hold = self._context.now, hold
        if self._starts_without_us():
            return None
        self.seats.follow_keys(None)
        self._refresh()
        while self._removals.step(self._seating, self._arrivals.regulars):
            self._refresh()
        self._holdups.step(self._seating)
        if self._me not in self._seating.seated:
            self._unseated_at = now
        # We have only just got a seat, and a laptop that we dialled has not spoken yet. It may be
        # in a running game, which we should watch instead of starting a second one.
        if now - self._unseated_at < self._context.waits.alone and self._mesh.connecting():
            self._hold = hold or Holdback.LOOKING
        if not self._stragglers() and not self._after_failures():
            self._sign_if_ready()
        status = self.status()
        if status != self._told and not self._context.scorebook.loading:
            self._told = status
            self._context.emit(LobbyChanged(status))
        return self._signatures.charter(self._draft)

    def _starts_without_us(self) -> bool:
        """Whether a game that was drafted without us is just starting.

        Its players then withdraw their bids one by one. Their seats would look free to us, so we
        leave our draft as it is for a while.
        """
        return self._context.now - self._unseated_at < self._context.waits.alone and any(
            heartbeat.progress is not None and self.waited_for(heartbeat.progress.game)
            for _, heartbeat in self._mesh.live()
        )

    # The commands that the lobby carries out.

    def arrange(self, command: commands.SeatCommand) -> None:
        """Change this laptop's seats for the next game. That is allowed while another game runs."""
        match command:
            case commands.AddSeat(seat=seat):
                if seat.bot and len(self._seating.players) >= MAX_SEATS:
                    raise Refusal(CommandError.TOO_MANY_SEATS, most=MAX_SEATS)
                self.seats.add(command)
            case commands.ChangeSeat(seat_id, seat):
                self.seats.change(seat_id, seat)
            case commands.RemoveSeat(seat_id):
                self.seats.remove(seat_id)
            case commands.SitOut(seat_id, out):
                self.seats.get(seat_id).sits_out = out
            case commands.MarkAsleep(seat_id, asleep):
                self.seats.get(seat_id).asleep = asleep
        self.company.step()

    def obey(self, command: commands.LobbyCommand | commands.SeatCommand) -> None:
        """Carry out a command while we are in the lobby, or raise a `Refusal`."""
        if not self.seats:
            raise Refusal(CommandError.ONLY_WATCHING)
        match command:
            case commands.Ready(ready, seat_ids):
                self._set_ready(ready, seat_ids)
            case commands.ProposeSetting(setting, value):
                self._propose(setting, value)
            case commands.Claim(seat_id, name):
                guests = self.reception.guests if self.reception else ()
                person, other = (
                    self.seats.identity(seat_id, guests),
                    self.seats.at_hand(seat_id, name),
                )
                self._claims.claim(self._seating, person, name, other)
            case commands.Vouch(name):
                self._claims.vouch(self._seating, self.seats.identity(None), name)
            case commands.Remove(player):
                if not self._seating.has_say(self._me):
                    raise Refusal(CommandError.TABLE_FULL)
                self._removals.wish(self._laptop_of(player))
            case _:
                self.arrange(command)
        self._refresh()

    def _set_ready(self, ready: bool, seat_ids: tuple[str, ...] | None) -> None:
        meant = [one for one in self.seats if not one.guest]
        if seat_ids is not None:
            meant = [self.seats.get(seat_id) for seat_id in seat_ids]
        seated = [one.id for one in self._seated_people().values() if one in meant]
        if not ready:
            self._readiness.withdraw(seated)
            if seated:
                self._signatures.own = None
            if not all(one.guest for one in meant):
                self.ready_at = None
        elif not seated:
            out = all(one.sits_out for one in meant if one.person)
            raise Refusal(CommandError.SITTING_OUT if out else CommandError.TABLE_FULL)
        elif len(self._seating.players) < MIN_SEATS and not self._stragglers():
            raise Refusal(CommandError.TOO_FEW_SEATS)
        elif self._played is None:
            self._readiness.say(seated, None)
            self._sign_if_ready()
        else:
            with_others = self.has_company or self._stragglers()
            rematch = Rematch.of(self._played.body, self._draft, self._due, with_others)
            self._readiness.say(seated, rematch)

    def _check_seated(self) -> None:
        if self._me not in self._seating.seated:
            out = not self.seats.entrants
            raise Refusal(CommandError.SITTING_OUT if out else CommandError.TABLE_FULL)

    def _propose(self, setting: Setting[Any], value: object) -> None:
        self._check_seated()
        if setting.house_rule:
            setting, value = RULES, agreed_in(self._draft.body).rules_with(setting, value)
        self._proposals.propose(self._seating, setting.name, value)

    def _laptop_of(self, player: str) -> bytes:
        for one in self.attendees():
            if name_key(one.name) == name_key(player):
                if one.laptop == self._me:
                    raise Refusal(CommandError.OWN_SEAT, player=player)
                return one.laptop
        raise Refusal(CommandError.NO_SUCH_PLAYER, player=player)

    # What the lobby gives to screens.

    def attendees(self) -> list[Attendee]:
        return self.company.in_lobby(self._seating)

    def group(self) -> Group | None:
        return self._continuity.shown(self._seating)

    def next_group(self) -> bytes | None:
        """Return the id of the group that the next game would go on with, unless it is new."""
        return agreed_past(self._seating).group

    def night(self) -> Night:
        return self._continuity.night(self._seating)

    def group_status(self) -> GroupStatus | None:
        return self._continuity.status(self._seating, self._draft.body)

    def _name_of(self, key: bytes) -> str | None:
        return next((one.name for one in self.attendees() if one.laptop == key), None)

    def status(self) -> LobbyStatus:
        draft, seating = self._draft, self._seating
        players = _lobby_seats(
            draft, self._me, self._signers(), self._willing(), self._context.delays.round_trip
        )
        return LobbyStatus(
            players=players,
            host=draft.body.name_of(0) if players else "",
            settings=agreed_in(draft.body),
            own_seats=self.company.own_seats(self.attendees(), None, in_lobby=True),
            seated=self._me in seating.seated,
            alone=not self._options.solo and self._context.now - self._company_at > timing.ALONE,
            waiting=tuple(one.seat.name for one in seating.waiting),
            behind_deal=self._hold is Holdback.DEAL,
            claims=self._claims.unanswered(seating),
            vouched=self._claims.answered(seating),
        )

    # Keeping our bid and the draft up to date.

    def _refresh(self) -> None:
        """Compute the draft again if anything that it depends on has changed.

        Our own bid depends on the seating, since it repeats the winning proposals and names the
        seated people's group. So the seating may have to be computed again.
        """
        self.company.step()
        others = bids.gather(self._mesh, self._options.table)
        if others:
            self._company_at = self._context.now
        if self._inputs_with(others) == self._inputs:
            return
        seating = self._seat(others)
        self._proposals.follow(seating)
        self._replace_copied_keys(seating)
        self._claims.step(seating)
        if self._bid != self._own_bid(others):
            seating = self._seat(others)
        self._continuity.follow(seating, self.seats.keys)
        if self._bid != self._own_bid(others):
            seating = self._seat(others)
        self._continuity.settle(seating)
        self._inputs = self._inputs_with(others)
        self._redraft(seating)

    def _inputs_with(self, others: dict[bytes, Bid]) -> object:
        history = self._context.scorebook.edition
        wishes = self._proposals.mine, self._removals.unwanted, self._claims.signed
        brought = self._claims.marked(self.seats.entrants), self.seats.name
        return others, brought, self.company.queue.groups, history, wishes

    def _seat(self, others: dict[bytes, Bid]) -> Seating:
        self._bid = self._own_bid(others)
        return Seating(others | {self._me: self._bid} if self._bid else others)

    def _own_bid(self, others: dict[bytes, Bid]) -> Bid | None:
        if not self.seats:
            return None
        came = [key for key in self._arrivals.in_order(others) if key in others]
        return Bid(
            table=self._options.table,
            box_key=self._identity.box_key,
            entrants=self._claims.marked(self.seats.entrants),
            owner=self.seats.owner,
            vouchers=self._claims.vouchers,
            same=self._claims.same,
            nonce=self._nonce,
            past=self._continuity.past,
            declines=self._continuity.declines,
            arrivals=self._arrivals.groups(others),
            queue=self.company.queue.groups,
            proposals=self._proposals.mine,
            removed=self._removals.unwanted,
            sees=tuple((key, bids.bid_id(others[key])) for key in came),
        )

    def _replace_copied_keys(self, seating: Seating) -> None:
        """Give a spare key to each of our people whose key an earlier laptop has also brought."""
        kept = [one.holder for one in seating.candidates if one.laptop == self._me]
        for one in self.seats:
            # A laptop that was stopped while it handed a guest to us lets go once it hears us.
            giver = seating.bids.get(one.carried.giver) if one.carried else None
            if giver and any(getattr(it.holder, "key", b"") == one.person for it in giver.entrants):
                continue
            if not one.sits_out and one.holder not in kept:
                self.seats.use_spare_key(one)
                self.company.step()
                self._context.tell(NoticeCode.KEY_IN_USE, player=one.seat.name)

    def _redraft(self, seating: Seating) -> None:
        old = self._draft
        ready = self._signers()
        self._draft = draft = draw_up(self._options.table, seating)
        self._holdups.note(seating)
        if draft.game == old.game:
            return
        if self.seats and self._me not in seating.seated:
            self._passed_over.append(draft.game)
        self._holdups.blame(old.seating, seating, ready)
        rules = draft.body.rules
        odd = _hides_a_deck(rules) and not _hides_a_deck(old.body.rules)
        if odd and proposer(seating, RULES.name) != self._me:
            self._context.tell(NoticeCode.ODD_DECK, rules=rules.name)
        cleared = self._readiness.redrafted(old, draft)
        self._signatures.own = None
        seated = self._seated_people().values()
        if any(one.id in cleared and (one.guest or not self.ready_at) for one in seated):
            self._context.tell(NoticeCode.READY_CLEARED)

    # Deciding when to sign the draft.

    def _signers(self) -> list[bytes]:
        return [key for key in self._seating.seated if self._signatures.of(key, self._draft)]

    def _seated_people(self) -> dict[bytes, Brought]:
        """Return this laptop's people who have a seat in the draft, by their tickets."""
        seated = {one.holder for one in self._seating.players if one.laptop == self._me}
        return {
            ticket(self._me, one.person): one
            for one in self.seats
            if one.person and one.holder in seated
        }

    def _willing(self) -> list[bytes]:
        """Return the tickets of our seated people who are ready, by their word or through
        `ready_at`.
        """
        enough = (
            self.ready_at is not None
            and len(self._seating.players) >= self.ready_at
            and (
                self.has_company
                or self._options.solo
                or self._context.now > self._context.waits.look_around
            )
        )
        return [
            held
            for held, one in self._seated_people().items()
            if self._readiness.accepts(one.id, self.has_company) or (enough and not one.guest)
        ]

    def _stragglers(self) -> bool:
        """Whether a laptop is still finishing the last game. We wait briefly, so that it keeps its
        seats.
        """
        if self._played is None or self._context.now - self._opened_at > self._context.waits.seeds:
            return False
        return any(
            heartbeat.progress is not None
            and heartbeat.progress.game == self._played.game_id
            and not heartbeat.progress.done
            for _, heartbeat in self._mesh.live()
        )

    def _after_failures(self) -> bool:
        """Whether to wait before signing, because several deals in a row have failed.

        If one laptop spoils every deal, this gives the players time to remove it.
        """
        return self._failed_set_ups > 1 and self._context.now - self._opened_at < timing.SETUP_STALL

    def _sign_if_ready(self) -> None:
        seating = self._seating
        if (
            self._signatures.own
            or self._hold
            or self._me not in seating.seated
            or len(seating.players) < MIN_SEATS
        ):
            return
        people = self._seated_people()
        # Bots are always ready. So a draft of bots alone would start by itself, again and again. We
        # sign one only if `ready_at` asks for that.
        wanted = people or self.ready_at or any(one.ticket for one in seating.players)
        if wanted and len(self._willing()) == len(people) and self._continuity.allows(seating):
            self._signatures.sign(self._draft)


def _lobby_seats(
    draft: Draft,
    me: bytes,
    signed: Collection[bytes],
    own_willing: Collection[bytes],
    round_trip: Callable[[bytes], float | None],
) -> tuple[LobbySeat, ...]:
    """Describe the draft's seats for a screen.

    `signed` are the keys of the laptops that have signed, and `own_willing` are the tickets of our
    own people who are ready.
    """
    ready = [one for one in draft.seating.players if one.laptop in signed]
    for key in draft.seating.seated:
        said = (draft.game, own_willing) if key == me else draft.seating.bids[key].willing
        if said and said[0] == draft.game:
            ready += _ready_unsigned(draft, key, said[1])
    return tuple(
        LobbySeat(
            one.seat.name,
            one.seat.hair,
            one.seat.bot,
            one.laptop == me,
            one in ready,
            round_trip(one.laptop),
            one.holder.level if isinstance(one.holder, Bot) else None,
        )
        for one in draft.seating.players
    )


def _ready_unsigned(draft: Draft, laptop: bytes, willing: Collection[bytes]) -> list[Attendee]:
    """Return the people to show as ready at a laptop that has not signed.

    If the laptop claims that all of them are, we show none. Otherwise it could hold up the game
    while appearing to be ready.
    """
    people = [one for one in draft.seating.players if one.laptop == laptop and one.ticket]
    ready = [one for one in people if one.ticket in willing]
    return ready if ready != people else []


def _hides_a_deck(rules: RuleSet) -> bool:
    """Whether these rules have a deck other than the one that we know under their name.

    Screens show only the name, so the players must be warned.
    """
    return rules.name not in RULE_SETS or RULE_SETS[rules.name].deck != rules.deck
