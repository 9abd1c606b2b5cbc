"""The laptops at one table: who is there, and how to get a message to them.

A direct message is vouched for by its link. Each heartbeat lists whom its sender hears directly;
a message for someone who does not hear us goes to our neighbours too, signed, to be forwarded.
So the layers above see a sender's key and a message, and any connected network will do.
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
    ChatLine,
    Contact,
    Directory,
    Heartbeat,
    Message,
    Relay,
    Stamp,
    parse,
)

_NEVER = -1e9


@dataclass(eq=False)
class RemoteLaptop:
    key: bytes
    met: float
    noticed: float
    """When we first knew of it. On a slow link, that is long before its handshake ends."""
    link: bytes | None = None
    linked: bool = False
    linked_at: float = _NEVER
    heard: float = _NEVER
    heard_directly: float = _NEVER
    closed: bool = False
    """Its link closed, and nothing has come from it since."""
    left: bool = False
    """It said goodbye."""
    stamp: Stamp = (0, 0)
    heartbeat: Heartbeat | None = None
    addresses: tuple[Address, ...] = ()
    senior: bool = False
    """It was at the table when we came."""
    has_bid: bool = False
    """It has asked for a seat at some time, so it is more than a spectator."""
    chats: relays.Window = field(default_factory=relays.Window)
    relayed_chat: bool = False
    as_player: limits.Traffic = field(default_factory=limits.player_traffic)
    as_non_player: limits.Traffic = field(default_factory=limits.non_player_traffic)
    detours: dict[bool, limits.Traffic] = field(
        default_factory=lambda: {
            player: limits.relay_traffic(player, limits.DETOUR_SHARE) for player in (False, True)
        }
    )
    """What it may have us relay to it, by whether it is a player."""


class Mesh:
    def __init__(self, context: Context, identity: keys.Identity, boot: int) -> None:
        self._context = context
        self._identity = identity
        self.boot = boot
        self._count = 0
        self.remotes: dict[bytes, RemoteLaptop] = {}
        self.players: frozenset[bytes] = frozenset()
        """Keys that always have a place, and the higher limits."""
        self.changes = 0
        """Counts links that open or close and first meetings: each is worth a heartbeat."""
        self._by_link: dict[bytes, RemoteLaptop] = {}
        self._banned: dict[bytes, float] = {}
        self._relays = relays.Relays()
        self._contacts = Contacts()
        self._first_company: float | None = None
        self._noticed: dict[bytes, float] = {}
        """By link, until it is admitted."""
        self._before_us: set[bytes] = set()
        """Whom the laptops that we found here could hear by then."""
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
        for remote in self.remotes.values():
            waits = self.waits_for(remote.key)
            within = waits.lobby_silence if in_lobby else waits.away_silence
            if remote.heartbeat and not remote.left and self._context.now - remote.heard < within:
                yield remote, remote.heartbeat

    def everyone(self) -> list[bytes]:
        return list(self.remotes)

    def hears(self) -> tuple[bytes, ...]:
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
        """The latest of the laptop at its other end."""
        return self._by_link[link].heartbeat if link in self._by_link else None

    def may_own(self, remote: RemoteLaptop, box_key: bytes) -> bool:
        """False if a link has proved that this is not that laptop's key."""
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
        """Whether a laptop that we have only just dialled has yet to say anything."""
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

    def heartbeat(self, heartbeat: Heartbeat) -> None:
        """Send a heartbeat to everyone whom we, or anyone that we hear, can hear."""
        rumoured = [
            key
            for key in in_turns(other.hears for _, other in self.live())
            if key != self._identity.key and key not in self._banned
        ]
        data = wire.encode(heartbeat)
        unreached = self._send_directly(dict.fromkeys([*self.remotes, *rumoured]), data)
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
        data = wire.encode(message)
        far = [key for key in self._send_directly(targets, data) if self._heard(key)]
        # Anyone can say that it does not hear us, and then ask for much.
        now, size = self._context.now, len(data)
        self._relay(
            [key for key in far if self.remotes[key].detours[key in self.players].take(now, size)],
            data,
        )

    def receive(self, link: bytes, data: bytes) -> tuple[RemoteLaptop, Message] | None:
        """The sender and the message, if the bytes hold one for the layers above."""
        neighbour = self._by_link[link]
        relayed = relays.is_relay(data) and len(data) <= limits.MESSAGE_BYTES
        if not relayed and not self._within_limits(neighbour, len(data)):
            return None
        try:
            message = parse(data)
        except wire.Malformed:
            if relayed:  # No honest laptop passes that on.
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
        now = self._context.now
        if isinstance(message, Heartbeat | Bye):
            # An old stamp on a live link, after silence, is a laptop that lost count of its starts.
            if message.stamp <= sender.stamp:
                if not direct or now - sender.heard <= self.waits_for(sender.key).direct_silence:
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
        """Nothing proves an age, so it is believed only of those whom we find as we come in.

        That goes by when we noticed them, or by a senior's word, and never by how long a link took.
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
        for contact in directory.contacts:
            known, addresses = self._by_link.get(contact.link), plausible(contact.addresses)
            if known is sender:
                self._directory_due |= sender.addresses != addresses
                sender.addresses = addresses
            # We need no hearsay about a laptop that we can hear for ourselves.
            if known is None or known is sender or not known.linked:
                self.dial(contact.link, addresses, sender.key)

    def _heard(self, key: bytes) -> bool:
        return self.silence(key) < self.waits_for(key).away_silence

    def _send_directly(self, targets: Iterable[bytes], data: bytes) -> list[bytes]:
        """Returns those whom it may not reach that way."""
        unreached = []
        for key in targets:
            remote = self.remotes.get(key)
            if remote and remote.linked and remote.link:
                self._context.emit(Send(remote.link, data))
            if not self._reaches(remote):
                unreached.append(key)
        return unreached

    def _relay(self, targets: list[bytes], data: bytes) -> None:
        if far := tuple(targets[:MAX_LAPTOPS]):
            self._flood(wire.encode(relays.sign(self._identity, self.stamp(), far, data)), far)

    def _reaches(self, remote: RemoteLaptop | None) -> bool:
        if remote is None or not remote.linked:
            return False
        patience = self.waits_for(remote.key).direct_silence
        if self._context.now - remote.linked_at < patience:
            return True
        # If the link broke both ways at once, it still says that it hears us, even through others.
        fresh = self._context.now - remote.heard_directly < patience
        return (
            fresh and remote.heartbeat is not None and self._identity.key in remote.heartbeat.hears
        )

    def _forward(
        self, neighbour: RemoteLaptop, relay: Relay, data: bytes
    ) -> tuple[RemoteLaptop, Message] | None:
        """Pass a relay on, and open it if it is for us too."""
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
