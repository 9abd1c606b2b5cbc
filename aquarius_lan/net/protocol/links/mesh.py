"""Keeps track of the laptops at one table, and gets messages to them.

A direct message needs no signature, because the link proves who sent it. Each heartbeat lists the
laptops that its sender hears directly. If a laptop does not hear us, we also sign our messages to
it and give them to our neighbours to forward. The layers above see only a sender's key and a
message, so a game works as long as some chain of links joins all its laptops.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from aquarius_lan.bounds import forget_oldest
from aquarius_lan.fair import wire
from aquarius_lan.fair.crypto import keys
from aquarius_lan.net.api.address import Address, to_texts
from aquarius_lan.net.protocol import limits, timing
from aquarius_lan.net.protocol.context import Context
from aquarius_lan.net.protocol.effects import Dial, Drop, Keep, Send
from aquarius_lan.net.protocol.links import relays
from aquarius_lan.net.protocol.links.contacts import Contacts, in_turns, plausible
from aquarius_lan.net.protocol.messages import (
    MAX_LAPTOPS,
    Bye,
    Chartered,
    ChatLine,
    Contact,
    Directory,
    Heartbeat,
    InGame,
    Message,
    Relay,
    Stamp,
    parse,
)

_NEVER = -1e9


@dataclass(eq=False)
class RemoteLaptop:
    """What we know of one other laptop. Times are in `Context.now`."""

    key: bytes
    met: float
    noticed: float
    """When we first knew of the laptop. On a slow link, that is long before its handshake ends."""
    link: bytes | None = None
    linked: bool = False
    linked_at: float = _NEVER
    heard: float = _NEVER
    heard_directly: float = _NEVER
    closed: bool = False
    """Whether its link has closed, and no heartbeat has come from it since."""
    left: bool = False
    """Whether its latest word was a goodbye."""
    stamp: Stamp = (0, 0)
    heartbeat: Heartbeat | None = None
    addresses: tuple[Address, ...] = ()
    senior: bool = False
    """Whether we believe that it was already at the table when we came."""
    has_bid: bool = False
    """Whether it has ever sent a bid, which shows that it does not merely watch."""
    chats: relays.Window = field(default_factory=relays.Window)
    relayed_chat: bool = False
    as_player: limits.Traffic = field(default_factory=limits.player_traffic)
    as_non_player: limits.Traffic = field(default_factory=limits.non_player_traffic)
    detours: dict[bool, limits.Traffic] = field(
        default_factory=lambda: {
            player: limits.relay_traffic(player, limits.DETOUR_SHARE) for player in (False, True)
        }
    )
    """How much we may send to it by relay: one allowance for when it is a player, and one for when
    not.
    """


class Mesh:
    def __init__(self, context: Context, identity: keys.Identity, boot: int) -> None:
        self._context = context
        self._identity = identity
        self.boot = boot
        self._count = 0
        self.remotes: dict[bytes, RemoteLaptop] = {}
        self.players: frozenset[bytes] = frozenset()
        """The keys of our games' players. There is always room for them, and they get the higher
        limits.
        """
        self.changes = 0
        """Counts opened links, closed links and first meetings. The node sends a heartbeat after
        each.
        """
        self._by_link: dict[bytes, RemoteLaptop] = {}
        self._banned: dict[bytes, float] = {}
        self._relays = relays.Relays()
        self._contacts = Contacts()
        self._first_company: float | None = None
        self._noticed: dict[bytes, float] = {}
        """When we first knew of each link that has not been admitted yet."""
        self._before_us: set[bytes] = set()
        """The laptops that our seniors could already hear when we met those seniors."""
        self._newest_dials: deque[tuple[bytes, float]] = deque(maxlen=MAX_LAPTOPS)
        self._addresses: tuple[Address, ...] = ()
        self._directory_due = False
        self._directories = context.retries()
        self._all_non_players = limits.non_player_traffic(limits.ALL_NON_PLAYERS_SHARE)

    def reserve(self, players: frozenset[bytes]) -> None:
        self.players = players

    def stamp(self) -> Stamp:
        self._count += 1
        return self.boot, self._count

    def silence(self, key: bytes) -> float:
        remote = self.remotes.get(key)
        return self._context.now - (remote.heard if remote and not remote.left else _NEVER)

    def waits_for(self, key: bytes) -> timing.Waits:
        return self._context.delays.waits_for(key)

    def live(self, in_lobby: bool = False) -> Iterator[tuple[RemoteLaptop, Heartbeat]]:
        """Yield each laptop that was heard recently, with its latest heartbeat.

        The lobby puts up with a longer silence than a game does.
        """
        for remote in self.remotes.values():
            waits = self.waits_for(remote.key)
            within = waits.lobby_silence if in_lobby else waits.away_silence
            if remote.heartbeat and not remote.left and self._context.now - remote.heard < within:
                yield remote, remote.heartbeat

    def everyone(self) -> list[bytes]:
        return list(self.remotes)

    def hears(self) -> tuple[bytes, ...]:
        """Return the keys of the laptops that we hear directly, for our heartbeat."""
        now = self._context.now
        return tuple(
            key
            for key, one in self.remotes.items()
            if one.linked and now - one.heard_directly < self.waits_for(key).direct_silence
        )[:MAX_LAPTOPS]

    def notice(self, link: bytes) -> None:
        if link not in self._by_link:
            self._noticed.setdefault(link, self._context.now)
            forget_oldest(self._noticed, keep=4 * limits.HANDSHAKES)

    def admit(self, link: bytes, key: bytes) -> bool:
        """Take over a link that has passed the handshake, and return whether that was possible.

        It is not if the laptop is banned, if there is no room, or if the link or the key is already
        paired with another.
        """
        if link in self._by_link and self._by_link[link].key != key:
            return False
        remote = self._remote(key)
        if remote is None or remote.link not in (None, link):
            return False
        remote.link = link
        remote.noticed = min(remote.noticed, self._noticed.pop(link, math.inf))
        self._by_link[link] = remote
        self.linked(link)
        return True

    def linked(self, link: bytes) -> None:
        if remote := self._by_link.get(link):
            remote.linked, remote.linked_at = True, self._context.now
            self._context.emit(Keep(link))
            self._directory_due = True
            self.changes += 1

    def unlinked(self, link: bytes) -> None:
        if remote := self._by_link.get(link):
            remote.linked, remote.closed = False, True
            self.changes += 1

    def knows(self, link: bytes) -> bool:
        return link in self._by_link

    def heartbeat_on(self, link: bytes) -> Heartbeat | None:
        """Return the latest heartbeat of the laptop at the other end of this link."""
        return self._by_link[link].heartbeat if link in self._by_link else None

    def may_own(self, remote: RemoteLaptop, box_key: bytes) -> bool:
        """Whether `box_key` can be that laptop's link key, or else our links prove that
        it is not.
        """
        if remote.link is not None:
            return box_key == remote.link
        return box_key != self._identity.box_key and box_key not in self._by_link

    def ban(self, key: bytes, seconds: float = math.inf) -> None:
        self._banned[key] = self._context.now + seconds
        if len(self._banned) > 256:
            del self._banned[min(self._banned, key=self._banned.__getitem__)]
        if remote := self.remotes.get(key):
            self._forget(remote)

    def moved(self, addresses: tuple[Address, ...]) -> None:
        self._addresses = addresses[: limits.ADDRESSES]
        self._directory_due = True

    def dial(
        self, link: bytes, addresses: tuple[Address, ...], source: bytes | None = None
    ) -> None:
        contacts = self._contacts
        if link == self._identity.box_key or not (addresses or link in contacts):
            return
        if link not in contacts:
            if len(contacts) >= limits.HANDSHAKES:
                if (stale := contacts.least_credible(spared=self._by_link)) is None:
                    return
                self.hang_up(stale)
            self.notice(link)
            self._newest_dials.append((link, self._context.now))
        before = contacts.addresses(link)
        contacts.note(link, source, addresses)
        if contacts.addresses(link) != before:
            self._context.emit(Dial(link, contacts.addresses(link)))

    def connecting(self) -> bool:
        """Whether a laptop that we have only just dialled has not sent a heartbeat yet."""
        return any(
            self._context.now - at < self._context.waits.connect
            and (link not in self._by_link or self._by_link[link].heartbeat is None)
            for link, at in self._newest_dials
        )

    def hang_up(self, link: bytes) -> None:
        self._contacts.forget(link)
        self._context.emit(Drop(link))

    def tick(self) -> None:
        if self._banned:
            now = self._context.now
            self._banned = {key: until for key, until in self._banned.items() if until > now}
        for remote in list(self.remotes.values()):
            silent = self._context.now - max(remote.heard, remote.met)
            if silent > self.waits_for(remote.key).forget and remote.key not in self.players:
                self._forget(remote)
        self._relays.prune({*self.remotes, *self.players})

    def heartbeat(self, heartbeat: Heartbeat, urgent: bool) -> None:
        """Send our heartbeat to every laptop that we know, and to those that the ones we hear can
        hear.

        If our directory of addresses has changed, it is sent too.
        """
        rumoured = [
            key
            for key in in_turns(other.hears for _, other in self.live())
            if key != self._identity.key and key not in self._banned
        ]
        data = wire.encode(heartbeat)
        unreached = self._send_directly(dict.fromkeys([*self.remotes, *rumoured]), data, urgent)
        self._relay([key for key in unreached if key in rumoured or self._heard(key)], data)
        if self._directory_due and self._directories.allows():
            self._directory_due = False
            contacts = [Contact(self._identity.box_key, to_texts(self._addresses))]
            contacts += [
                Contact(link, to_texts(one.addresses))
                for link, one in self._by_link.items()
                if one.linked and one.addresses
            ]
            self._flood(wire.encode(Directory(tuple(contacts[:MAX_LAPTOPS]))), ())

    def send(self, targets: Iterable[bytes], message: Message) -> None:
        """Send a message to these laptops, and relay it to any of them that may not get it
        directly.
        """
        data = wire.encode(message)
        urgent = isinstance(message, InGame | Chartered)
        far = [key for key in self._send_directly(targets, data, urgent) if self._heard(key)]
        # Relays to each laptop are limited. Otherwise a laptop could claim not to hear us, ask for
        # many long answers, and so use up all that our neighbours will forward for us.
        now, size = self._context.now, len(data)
        self._relay(
            [key for key in far if self.remotes[key].detours[key in self.players].take(now, size)],
            data,
        )

    def receive(self, link: bytes, data: bytes) -> tuple[RemoteLaptop, Message] | None:
        """Take in bytes from an admitted link. Return the sender and the message, if it is for the
        node.
        """
        neighbour = self._by_link[link]
        relayed = relays.is_relay(data) and len(data) <= limits.MESSAGE_BYTES
        if not relayed and not self._within_limits(neighbour, len(data)):
            return None
        try:
            message = parse(data)
        except wire.Malformed:
            if relayed:
                # An honest laptop never forwards a malformed relay, so this one is charged to the
                # neighbour itself.
                self._within_limits(neighbour, len(data))
            return None
        neighbour.linked, neighbour.heard_directly = True, self._context.now
        if isinstance(message, Directory):
            self._learn(neighbour, message)
            return None
        if isinstance(message, Relay):
            return self._forward(neighbour, message, data) if relayed else None
        return self._arrived(neighbour, message, direct=True)

    def _within_limits(self, sender: RemoteLaptop, size: int) -> bool:
        """Charge a message to its sender, and return whether to read it.

        A sender that exceeds its own limits is banned for a while. If only the limit that all
        non-players share is exceeded, the message is dropped and nobody is blamed.
        """
        now = self._context.now
        if sender.key in self.players:
            if size <= limits.MESSAGE_BYTES and sender.as_player.take(now, size):
                return True
        elif size <= limits.NON_PLAYER_MESSAGE_BYTES and sender.as_non_player.take(now, size):
            return self._all_non_players.take(now, size)
        self.ban(sender.key, timing.BAN)
        return False

    def _arrived(
        self, sender: RemoteLaptop, message: Message, direct: bool
    ) -> tuple[RemoteLaptop, Message] | None:
        """Drop outdated heartbeats and repeated chat, and note what a message says about its
        sender.
        """
        now = self._context.now
        if isinstance(message, Heartbeat | Bye):
            # An old stamp normally means a late or repeated message. But if it comes directly and
            # after a silence, the laptop has restarted and lost its count of starts, so we accept
            # it. Unless the link is new, the silence must be a long one, because a datagram can be
            # seconds ahead of the heartbeats that were sent before it.
            if message.stamp <= sender.stamp:
                waits, relinked = self.waits_for(sender.key), sender.linked_at > sender.heard
                patience = waits.direct_silence if relinked else waits.away_silence
                if not direct or now - sender.heard <= patience:
                    return None
                self._relays.restarted(sender.key)
                sender.chats = relays.Window()
            sender.stamp, sender.heard, sender.closed = message.stamp, now, False
            sender.left = isinstance(message, Bye)
            if isinstance(message, Heartbeat):
                if sender.heartbeat is None:
                    self._meet(sender, message)
                sender.heartbeat = message
                sender.has_bid |= message.bid is not None
        elif isinstance(message, ChatLine):
            if message.stamp in sender.chats:
                return None
            sender.chats.add(message.stamp)
            sender.relayed_chat |= not direct
        return sender, message

    def _meet(self, remote: RemoteLaptop, heartbeat: Heartbeat) -> None:
        """Decide from a laptop's first heartbeat whether it was at the table before us.

        The laptop says how long it has been here, and we cannot check that. So we accept its claim
        only if we noticed it just after we started, or if an earlier laptop already heard it. We go
        by when we noticed it, and not by when its handshake ended, so that a slow link costs nobody
        their seniority.
        """
        now = self._context.now
        if self._first_company is None:
            self._first_company = now
        until = min(timing.NEWCOMER, self._first_company + self._context.waits.look_around)
        found = remote.noticed < until or remote.key in self._before_us
        remote.senior = found and now < heartbeat.age / 1000
        if remote.senior and len(self._before_us) < MAX_LAPTOPS:
            self._before_us.update(heartbeat.hears)
        self.changes += 1

    def _learn(self, sender: RemoteLaptop, directory: Directory) -> None:
        """Dial the addresses in a directory that a neighbour has sent."""
        for contact in directory.contacts:
            known, addresses = self._by_link.get(contact.link), plausible(contact.addresses)
            if known is sender:
                self._directory_due |= sender.addresses != addresses
                sender.addresses = addresses
            # If we have a working link to a laptop, we take its addresses only from itself.
            if known is None or known is sender or not known.linked:
                self.dial(contact.link, addresses, sender.key)

    def _heard(self, key: bytes) -> bool:
        return self.silence(key) < self.waits_for(key).away_silence

    def _send_directly(self, targets: Iterable[bytes], data: bytes, urgent: bool) -> list[bytes]:
        """Send over our own links, and return the targets that the data may not reach that way.

        Nothing is urgent on a good link, where a copy would only cost processor time.
        """
        unreached, delays = [], self._context.delays
        for key in targets:
            remote = self.remotes.get(key)
            if remote and remote.linked and remote.link:
                self._context.emit(Send(remote.link, data, urgent and delays.is_poor(key)))
            if not self._reaches(remote):
                unreached.append(key)
        return unreached

    def _relay(self, targets: list[bytes], data: bytes) -> None:
        if far := tuple(targets[:MAX_LAPTOPS]):
            self._flood(wire.encode(relays.sign(self._identity, self.stamp(), far, data)), far)

    def _reaches(self, remote: RemoteLaptop | None) -> bool:
        """Whether we can expect that laptop to get what we send directly. A new link is trusted at
        first.
        """
        if remote is None or not remote.linked:
            return False
        patience = self.waits_for(remote.key).direct_silence
        if self._context.now - remote.linked_at < patience:
            return True
        # Its word that it hears us is not enough. If the link has just broken in both directions,
        # its last heartbeat still says so. We must therefore have heard it directly, too.
        fresh = self._context.now - remote.heard_directly < patience
        return (
            fresh and remote.heartbeat is not None and self._identity.key in remote.heartbeat.hears
        )

    def _forward(
        self, neighbour: RemoteLaptop, relay: Relay, data: bytes
    ) -> tuple[RemoteLaptop, Message] | None:
        """Pass a relay on to our neighbours, and return its message if we are one of
        its targets.
        """
        me, origin, now = self._identity.key, relay.origin, self._context.now
        player = origin in self.players
        if origin == me or origin in self._banned:
            return None
        if not player and len(relay.message) > limits.NON_PLAYER_MESSAGE_BYTES:
            return None
        if not self._relays.accept(relay, neighbour.key, origin in self.remotes, player, now):
            return None
        if not player and not self._all_non_players.take(now, len(data)):
            return None
        others = set(relay.targets) - {me}
        spared = {origin, neighbour.key}
        if all(self._reaches(self.remotes.get(key)) for key in others):
            spared |= self.remotes.keys() - others
        self._flood(data, spared)
        if me not in relay.targets or (sender := self._remote(origin)) is None:
            return None
        try:
            return self._arrived(sender, parse(relay.message), direct=False)
        except wire.Malformed:
            return None

    def _flood(self, data: bytes, but: Iterable[bytes]) -> None:
        for link, remote in self._by_link.items():
            if remote.linked and remote.key not in but:
                self._context.emit(Send(link, data))

    def _remote(self, key: bytes) -> RemoteLaptop | None:
        if key in self._banned or key == self._identity.key:
            return None
        if key not in self.remotes:
            if key not in self.players and not self._room_for_non_player():
                return None
            self.remotes[key] = RemoteLaptop(key, self._context.now, self._context.now)
        return self.remotes[key]

    def _room_for_non_player(self) -> bool:
        """Whether one more non-player fits. If need be, one that has long been silent
        is forgotten.
        """
        non_players = [one for one in self.remotes.values() if one.key not in self.players]
        if len(non_players) < limits.NON_PLAYERS:
            return True
        quietest = min(non_players, key=lambda one: max(one.heard, one.met))
        silent = self._context.now - max(quietest.heard, quietest.met)
        if silent < self.waits_for(quietest.key).lobby_silence:
            return False
        self._forget(quietest)
        return True

    def _forget(self, remote: RemoteLaptop) -> None:
        del self.remotes[remote.key]
        self._contacts.forget_source(remote.key)
        if remote.link is not None:
            del self._by_link[remote.link]
            self.hang_up(remote.link)
