"""What this laptop's own records say about the next game's group and night.

That goes into our bid, from which `past` computes the draft. It also decides whether we may sign
that draft, and whose score our screens show.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from aquarius_lan.fair.log.charter import CharterBody3
from aquarius_lan.fair.log.turn_order import next_opener
from aquarius_lan.league.groups import Group
from aquarius_lan.league.night import Night
from aquarius_lan.league.outlook import Outlook, group_for, outlook, own_groups
from aquarius_lan.league.results import Alias, rules_id
from aquarius_lan.net.api.codes import NoticeCode
from aquarius_lan.net.api.status import GroupStatus
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.lobby.past import agreed_past, wished_group
from aquarius_lan.net.protocol.lobby.seating import Seating
from aquarius_lan.net.protocol.messages import Past

PATIENCE = 15.0
"""How long laptops that name different games get to exchange their records."""


@dataclass(frozen=True)
class _Company:
    """The lasting keys at the table."""

    people: frozenset[bytes] = frozenset()
    """Those of the seated people. If only bots are seated, those of their laptops' owners."""
    laptops: dict[bytes, frozenset[bytes]] = field(default_factory=dict)
    """For each seated laptop, its owner's and its seated people's."""
    same: tuple[Alias, ...] = ()

    @classmethod
    def of(cls, seating: Seating) -> _Company:
        people = frozenset(one.person for one in seating.players if one.person)
        owners = frozenset(key for one in seating.seated if (key := seating.owners[one].key))
        laptops, same = {}, list[Alias]()
        for laptop in seating.seated:
            keys = {one.person for one in seating.players if one.laptop == laptop}
            same += [
                Alias(one.key, one.other, one.witness)
                for one in seating.bids[laptop].same
                if one.key in keys and (not one.vouched or one.witness in owners) and one.signed()
            ]
            laptops[laptop] = frozenset(filter(None, (*keys, seating.owners[laptop].key)))
        return cls(people or owners, laptops, tuple(same))


class Continuity:
    def __init__(self, context: Context, me: bytes) -> None:
        self._context = context
        self._book = context.scorebook
        self._me = me
        self.last_game: bytes | None = None
        """The game that this run of the program last played or watched to its end."""
        self.past: Past | None = None
        self.declines: tuple[bytes, ...] = ()
        self._company = _Company()
        self._own: frozenset[bytes] = frozenset()
        self._outlooks: dict[Group, Outlook] = {}
        self._edition = -1
        self._group: Group | None = None
        """The group that the draft goes on with, if one of our people is a member of it."""
        self._stuck: tuple[object, float] | None = None
        self._reminders = context.limiter(2 * PATIENCE)

    def follow(self, seating: Seating, own: frozenset[bytes]) -> None:
        """Work out our part of the bid. `own` are the keys of all people at this laptop."""
        company = _Company.of(seating)
        if (company, own, self._book.edition) != (self._company, self._own, self._edition):
            self._company, self._own, self._edition = company, own, self._book.edition
            self._outlooks.clear()
        ours = own_groups(self._book, own)
        wish = self._rematch(ours) or group_for(ours, company.people, company.same)
        others = (seating.bids[key] for key in seating.seated if key != self._me)
        named = [bid.past for bid in others if bid.past]
        known = {past.group: group for past in named if (group := _meant(past, ours))}
        barred = {id_ for id_, it in known.items() if it is not wish and not self._may_go_on(it)}
        self.declines = tuple(sorted(barred))
        leading, wished = wished_group(seating), {past.group for past in named if past.wished}
        if self._me not in seating.seated:
            self.past, self.declines = None, ()
        elif leading and leading in known and leading not in barred and leading in wished:
            self.past = self._past(seating, known[leading], leading, known[leading] is wish)
        else:
            self.past = self._past(seating, wish, wish.id, wished=True) if wish else None

    def settle(self, seating: Seating) -> None:
        """Take note of the draft that these bids make, our own new one among them."""
        agreed, ours = agreed_past(seating), own_groups(self._book, self._own)
        named = (bid.past for bid in seating.bids.values() if bid.past)
        meant = (_meant(past, ours) for past in named if past.group == agreed.group)
        self._group = next(filter(None, meant), None)
        self._book.expect(agreed.games if agreed.backers > 1 else ())

    def allows(self, seating: Seating) -> bool:
        """Whether our records let us sign the draft. If they long do not, the players are told."""
        if self._book.loading:
            return False
        agreed, now = agreed_past(seating), self._context.now
        if self._group is None or (self._confirms(self._group, seating) and not agreed.disputed):
            self._stuck = None
            return True
        if self._stuck is None or self._stuck[0] != agreed:
            self._stuck = agreed, now
        if now - self._stuck[1] < PATIENCE:
            return False
        settled = agreed.disputed and agreed.group not in self.declines
        if self._reminders.allows(settled):
            self._context.tell(NoticeCode.NIGHT_DISPUTED if settled else NoticeCode.PAST_UNCHECKED)
        return settled

    def _confirms(self, group: Group, seating: Seating) -> bool:
        agreed = agreed_past(seating)
        laptops = self._company.laptops.items()
        members = [laptop for laptop, keys in laptops if keys & group.members]
        if agreed.group in self.declines or agreed[:3] != agreed_past(seating, members)[:3]:
            return False
        held = all(game in group.games and group.games[game].conclusive for game in agreed.games)
        return held and (agreed.backers > 1 or agreed.games == self._outlook(group).games)

    def _rematch(self, ours: list[Group]) -> Group | None:
        """Return the last game's group, if one who has just played in it sits down with others."""
        game, people = self.last_game, self._company.people
        group = self._book.groups.of_game.get(game) if game else None
        if game is None or group is None or group not in ours or self._book.is_old(game):
            return None
        stays = not people.isdisjoint(group.games[game].people) and len(people) > 1
        return group if stays and not group.solo and self._outlook(group).games else None

    def _may_go_on(self, group: Group) -> bool:
        people, same = self._company.people, self._company.same
        return group.fits(people) if group.solo else group.regulars(people, same) >= 2

    def _outlook(self, group: Group) -> Outlook:
        if group not in self._outlooks:
            laptops = {self._me: self._own} | self._company.laptops
            self._outlooks[group] = outlook(self._book, group, laptops.values(), self._own)
        return self._outlooks[group]

    def _past(self, seating: Seating, group: Group, id_: bytes, wished: bool) -> Past:
        games, goes_on = self._outlook(group)
        opened = [one.entrants[0].name for one in group.night(games) if goes_on is not False]
        seats = [one.name for one in sorted(seating.players, key=lambda one: one.laptop)]
        return Past(id_, wished, games, goes_on, next_opener(seats, opened))

    # For screens.

    def shown(self, seating: Seating) -> Group | None:
        """Return the group whose score the lobby shows. One of our people is always a member.

        After a game that is its group, until a rematch is drafted in another. While we wait for
        company, it is the group that we last played in.
        """
        ours = own_groups(self._book, self._own)
        last = self._book.groups.of_game.get(self.last_game or b"")
        drafted = self._group if self._group in ours else None
        if last in ours and (drafted is None or drafted.solo):
            return last
        return drafted if len(seating.players) > 1 else next(iter(ours), None)

    def night(self, seating: Seating) -> Night:
        """Return tonight's score. It stays on show once somebody has won the night."""
        group = self.shown(seating)
        if group is None:
            return self._book.watched_night(self.last_game)
        agreed, own = agreed_past(seating), self._outlook(group)
        drafted = group is self._group and bool(agreed.games)
        games = agreed.games if drafted and agreed.games[0] in group.games else own.games
        night = self._book.night(group, games)
        recent = not all(map(self._book.is_old, games))
        goes_on = agreed.goes_on if drafted else recent
        return night if goes_on or (recent and night.champions) else Night()

    def status(self, seating: Seating, body: CharterBody3) -> GroupStatus | None:
        """Say which group the next game is of. Until there is company, there is nothing to say."""
        people = [one for one in seating.players if one.person]
        group = self._group if self._group in own_groups(self._book, self._own) else None
        if len(people) < 2 or self._me not in seating.seated:
            return None
        if agreed_past(seating).group is None:
            return GroupStatus(new=True)
        if group is None:
            return GroupStatus()
        everyone, names = self._book.people(group)
        rows = {everyone.ids.get(key.hex(), key.hex()) for key in group.members}
        before = filter(None, map(group.games.get, body.agreed.after))
        match = [one for one in before if one.first_to and one.first_to == body.agreed.first_to]
        return GroupStatus(
            rules_differ=any(one.rules != rules_id(body.rules) for one in match),
            members=tuple(label for who, label in names.items() if who in rows),
            newcomers=tuple(one.name for one in people if one.person not in group.members),
        )


def _meant(past: Past, groups: list[Group]) -> Group | None:
    """Return the one of these groups that a bid speaks of, by its id or by one of its games."""
    by_game = (one for one in groups if any(game in one.games for game in past.games))
    return next(by_game, None) or next((one for one in groups if one.id == past.group), None)
