"""Everything that a laptop does on the network: its port, its links, its advert and `--join`."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Unpack

from aquarius_lan.engine.details import Details
from aquarius_lan.engine.refusal import Refusal
from aquarius_lan.fair.crypto.keys import Identity
from aquarius_lan.fair.names import clean_name, name_key
from aquarius_lan.net.api.address import Address, from_texts, to_texts
from aquarius_lan.net.api.events import Notice
from aquarius_lan.net.api.network import Network
from aquarius_lan.net.api.system_codes import IoNotice, StartError
from aquarius_lan.net.protocol.effects import Dial, Drop, Keep, Send
from aquarius_lan.net.protocol.saved import SavedContacts
from aquarius_lan.runtime.discovery import probe
from aquarius_lan.runtime.discovery.announcer import Announcer, OwnAdvert
from aquarius_lan.runtime.discovery.mdns import Advert, not_permitted, table_tag
from aquarius_lan.runtime.inputs import Inputs
from aquarius_lan.runtime.transport import listener
from aquarius_lan.runtime.transport.interfaces import (
    LOOPBACK,
    Interface,
    advertised,
    check_interface,
    interfaces,
    suggested,
)
from aquarius_lan.runtime.transport.links import Transport

JOIN_SECONDS = 5.0
"""How long `--join` keeps trying, since the laptop at that address may still be starting."""
_JOIN_PAUSE = 0.1
_REJOIN_PAUSE = 1.0
_HOPELESS = (StartError.UNKNOWN_HOST, StartError.JOIN_NOT_A_TABLE)


def check(network: Network) -> None:
    check_interface(network.interface)
    if network.join is not None:
        probe.check_join(network.join, network.interface)


async def table_at(typed: str, interface: str | None) -> str:
    """Ask the laptop at this typed address for the name of its table."""
    laptop = await _locate_patiently(typed, interface)
    return clean_name((await probe.ask_greeting(laptop, interface)).table)


async def _locate_patiently(typed: str, interface: str | None) -> probe.ReachedLaptop:
    deadline = time.monotonic() + JOIN_SECONDS
    while True:
        try:
            return await probe.locate(typed, interface)
        except Refusal as refusal:
            if refusal.code in _HOPELESS or time.monotonic() > deadline:
                raise
        await asyncio.sleep(_JOIN_PAUSE)


class Lan:
    """Carries out the node's network effects, and turns what the network does into its inputs."""

    def __init__(
        self,
        network: Network,
        identity: Identity,
        table: str,
        inputs: Inputs,
        tell: Callable[[Notice], None],
        contacts: SavedContacts,
        resumed: bool,
    ) -> None:
        """Open the port, and start dialling the laptops that we knew.

        `contacts` holds the port and the addresses from the last run of the program. `resumed` says
        that we are continuing a game that it left unfinished.
        """
        self._network = network
        self._key = identity.box_key
        self._table = table
        self._inputs = inputs
        self._tell = tell
        self._resumed = resumed
        self._told: set[IoNotice] = set()
        try:
            # We prefer the port of the last run, because the others are still dialling it.
            listening = listener.listen(network.interface, network.port or contacts.port or None)
        except Refusal:
            if network.port:
                raise
            listening = listener.listen(network.interface, None)
        self._port: int = listening.getsockname()[1]
        self.transport = Transport(identity, network.interface, inputs, listening)
        own_advert = OwnAdvert(self._key, table_tag(table), self._port)
        self._announcer = Announcer(network.interface, self, own_advert)
        self.address = ""
        self.join_addresses: tuple[str, ...] = ()
        self.moved(interfaces(network.interface))
        for link, addresses in contacts.links:
            inputs.discovered(link, from_texts(addresses), False)

    @property
    def alone(self) -> bool:
        return self.transport.alone

    def contacts(self) -> SavedContacts:
        admitted = self.transport.dialler.addresses()
        return SavedContacts(
            1, self._port, tuple((key, to_texts(at)) for key, at in admitted.items())
        )

    def carry_out(self, effect: Send | Dial | Keep | Drop) -> None:
        match effect:
            case Send():
                self.transport.send(effect.link, effect.data, effect.urgent)
            case Dial():
                self.transport.dial(effect.link, effect.addresses)
            case Keep():
                self.transport.keep(effect.link)
            case Drop():
                # The node drops a laptop that fell silent or was turned away. That laptop will not
                # repeat its advert, so we replay it after a pause to give it another try.
                if self.transport.has_met(effect.link):
                    loop = asyncio.get_running_loop()
                    loop.call_later(_REJOIN_PAUSE, self._announcer.recall, effect.link)
                self.transport.drop(effect.link)

    async def advertise(self) -> None:
        """Advertise this laptop and listen for others, until the task is cancelled."""
        await self._announcer.run()

    async def join(self, typed: str) -> None:
        """Reach the laptop at a typed address, and again whenever we are alone, until cancelled.

        Raises a `Refusal` if that laptop is at another table. It also does so if the first attempt
        reaches nobody, unless we have found other laptops or are resuming a game.
        """
        interface = self._network.interface
        try:
            await self._introduce(await _locate_patiently(typed, interface))
        except Refusal as refusal:
            if refusal.code is StartError.JOIN_OTHER_TABLE or (self.alone and not self._resumed):
                raise
            if self.alone:
                self._tell_once(IoNotice.JOIN_PENDING, address=typed)
        # That laptop may be restarted with a new key, so we ask for its key each time.
        while True:
            await asyncio.sleep(_REJOIN_PAUSE)
            if self.alone:
                with suppress(Refusal):
                    await self._introduce(await probe.locate(typed, interface))

    def heard(self, advert: Advert) -> None:
        if not self.transport.offline:
            self._inputs.discovered(advert.key, advert.addresses, False)

    def moved(self, found: tuple[Interface, ...]) -> None:
        hosts = advertised(found) or (self._network.interface or LOOPBACK,)
        addresses = tuple(Address.of(host, self._port) for host in hosts)
        self.address = str(addresses[0])
        self.join_addresses = to_texts(Address.of(i.address, self._port) for i in suggested(found))
        self.transport.dialler.own = addresses
        self.transport.moved(found)
        self._inputs.moved(addresses)
        if not_permitted(found):
            self._tell_once(IoNotice.NOT_PERMITTED)

    def no_mdns(self, reason: str) -> None:
        self._tell_once(IoNotice.NO_MDNS, reason=reason)

    async def _introduce(self, laptop: probe.ReachedLaptop) -> None:
        key, address = laptop.key, laptop.address
        if key == self._key:
            # The address is our own. That is allowed, so that everyone can type the same command.
            return
        # On a slow link each handshake takes seconds. So the node starts its own at once, while we
        # check the table's name over a second connection.
        self._inputs.discovered(key, (address,), True)
        table = (await probe.ask_greeting(laptop, self._network.interface)).table
        if name_key(table) != name_key(self._table):
            raise Refusal(
                StartError.JOIN_OTHER_TABLE,
                address=str(address),
                table=clean_name(table),
                wanted=self._table,
            )

    def _tell_once(self, code: IoNotice, **details: Unpack[Details]) -> None:
        if code not in self._told:
            self._told.add(code)
            self._tell(Notice(code, details))
