"""Passes each limit of one peer on a test's own LAN, and prints each step's name as it begins."""

import os
import socket
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import zmq
from zeroconf import DNSAddress, DNSOutgoing, DNSService, DNSText
from zmq.utils import z85

from aquarius_lan.runtime.discovery import mdns
from aquarius_lan.runtime.transport import listener

address, table = sys.argv[1:]
host, port = address.split(":")
if not host.startswith("10.77."):
    sys.exit("This is only for the LAN of harness/lan.py.")
with socket.create_connection((host, port)) as caller:
    caller.sendall(listener.QUESTION)
    key = caller.recv(100)[-32:]


@contextmanager
def dropped():
    """A link, which the peer must end."""
    with zmq.Context() as context, context.socket(zmq.DEALER) as dealer:
        dealer.linger, dealer.sndhwm, dealer.reconnect_ivl = 0, 0, 10**8
        dealer.curve_publickey, dealer.curve_secretkey = zmq.curve_keypair()
        dealer.curve_serverkey = z85.encode(key)
        with dealer.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
            dealer.connect(f"tcp://{address}")
            yield dealer
            assert monitor.poll(30_000)


def endless_message():
    with dropped() as dealer:
        dealer.send_multipart([bytes(4000)] * 20_000)


def huge_message():
    with dropped() as dealer:
        dealer.send(bytes(50_000_000))


def flood_of_nests():
    with dropped() as dealer:
        for _ in range(20_000):
            dealer.send(b"H" + b"\x91" * 1000)


def crowd():
    with ExitStack() as stack:
        for number in range(600):
            caller = stack.enter_context(socket.create_connection((host, port), 10))
            with suppress(OSError):
                caller.send([b"", b"\xff", os.urandom(100)][number % 3])


def garbage_over_mdns():
    multicast(os.urandom(number % 1400) for number in range(2000))


def false_adverts():
    multicast(advert() for _ in range(2000))


def advert():
    """For this table, under a key that nobody holds, at the peer's own address."""
    instance = os.urandom(8).hex()
    name, server = f"{instance}.{mdns.SERVICE}", f"{instance}.local."
    fields = [f"key={os.urandom(32).hex()}", f"table={mdns.table_tag(table).hex()}", "n=1"]
    text = b"".join(bytes([len(field)]) + field.encode() for field in fields)
    out = DNSOutgoing(0x8400)
    out.add_answer_at_time(DNSService(name, 33, 1, 4500, 0, 0, int(port), server), 0)
    out.add_answer_at_time(DNSText(name, 16, 1, 4500, text), 0)
    out.add_answer_at_time(DNSAddress(server, 1, 1, 4500, socket.inet_aton(host)), 0)
    return out.packets()[0]


def multicast(packets):
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        for packet in packets:
            sender.sendto(packet, mdns.MDNS_GROUP)
            time.sleep(0.0002)


for step in (
    endless_message,
    huge_message,
    flood_of_nests,
    crowd,
    garbage_over_mdns,
    false_adverts,
):
    print(step.__name__, flush=True)
    step()
