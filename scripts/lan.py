"""A LAN of Linux network namespaces on one bridge, for tests, benchmarks and trying things out.

    python -m scripts.lan 3 -- aquarius-lan play --players 3 --auto normal --json --name p{n}
    python -m scripts.lan 3

The first runs a command on three laptops at once. The second prints how to enter each, and waits.

The bridge lives in a namespace of its own, so no packet can reach a real interface. The
namespaces have no names: each is held by a process that ends with this one. So any number of LANs
can run at once, and nothing is left behind. Where namespaces are not allowed, every laptop is
this machine's loopback address, and there are no faults to be had.
"""

from __future__ import annotations

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Self

SUBNET = "10.77.0"
_PATH = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin", "/sbin"])
_HOLD = ("sh", "-c", "echo; exec cat")


def _tool(name: str) -> str:
    return shutil.which(name, path=_PATH) or name


@cache
def _unshare() -> tuple[str, ...] | None:
    """The command that gives a network namespace here, without root if that is allowed."""
    for command in [("unshare", "--map-root-user", "--net"), ("unshare", "--net")]:
        script = b"link add bridge0 type bridge\nlink add port0 type veth peer name eth0\n"
        with suppress(OSError, subprocess.CalledProcessError):
            probe = [*command, _tool("ip"), "-batch", "-"]
            subprocess.run(probe, input=script, check=True, capture_output=True)
            return command
    return None


def namespaces_allowed() -> bool:
    return _unshare() is not None


def has_firewall() -> bool:
    return namespaces_allowed() and shutil.which("nft", path=_PATH) is not None


@dataclass
class Laptop:
    address: str
    enter: tuple[str, ...] = ()
    """Put before a command, this runs it on the laptop."""
    port: str = ""
    """Its end of the cable at the bridge."""

    def environment(self) -> dict[str, str]:
        inherited = {k: v for k, v in os.environ.items() if k != "AQUARIUS_INTERFACE"}
        return inherited if self.enter else inherited | {"AQUARIUS_INTERFACE": self.address}

    def run(self, tool: str, *arguments: str, script: str = "") -> None:
        if not self.enter:
            raise RuntimeError("without namespaces, this would change the real network")
        subprocess.run([*self.enter, _tool(tool), *arguments], input=script.encode(), check=True)

    def ip(self, *lines: str) -> None:
        self.run("ip", "-batch", "-", script="\n".join([*lines, ""]))

    def drop_incoming(self, match: str) -> None:
        """Add a firewall rule: `match` is in the language of nftables."""
        chain = (
            "chain input { type filter hook input priority 0; iifname eth0 " + match + " drop; }"
        )
        self.run("nft", "-f", "-", script=f"table ip faults {{\n{chain}\n}}\n")

    def refuse_connections(self) -> None:
        self.drop_incoming("tcp flags & (syn | ack) == syn")

    def lose_packets(self, percent: int) -> None:
        self.drop_incoming(f"numgen random mod 100 < {percent}")

    def move_to(self, address: str) -> None:
        self.ip("address flush dev eth0", f"address add {address}/24 dev eth0")
        self.address = address

    def add_interfaces(self, addresses: dict[str, str]) -> None:
        """By name. They lead nowhere, like Docker's with no containers."""
        lines = []
        for name, address in addresses.items():
            lines += [f"link add {name} type bridge", f"address add {address} dev {name}"]
            lines.append(f"link set {name} up")
        self.ip(*lines)


class Lan:
    def __init__(self, size: int, default_route: bool = True) -> None:
        self._holders: list[subprocess.Popen[bytes]] = []
        self.laptops = [Laptop("127.0.0.1") for _ in range(size)]
        self._switch = Laptop("")
        if unshare := _unshare():
            try:
                self._build(unshare, default_route)
            except BaseException:
                self.close()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getitem__(self, index: int) -> Laptop:
        return self.laptops[index]

    def close(self) -> None:
        while self._holders:
            self._holders.pop().communicate()

    def split(self, laptops: Iterable[Laptop]) -> None:
        """These reach only each other. Nobody is told: packets just stop arriving."""
        self._switch.ip(*(f"link set {laptop.port} master bridge1" for laptop in laptops))

    def heal(self) -> None:
        self._switch.ip(*(f"link set {laptop.port} master bridge0" for laptop in self.laptops))

    def block_multicast(self) -> None:
        for laptop in self.laptops:
            self._switch.ip(f"link set {laptop.port} type bridge_slave mcast_flood off")

    def _hold(self, *command: str) -> tuple[int, tuple[str, ...]]:
        holder = subprocess.Popen([*command, *_HOLD], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._holders.append(holder)
        if holder.stdout is None or not holder.stdout.readline():
            raise RuntimeError(f"{shlex.join(command)} made no namespace")
        rootless = "--map-root-user" in (_unshare() or ())
        user = ("--user", "--preserve-credentials") if rootless else ()
        return holder.pid, ("nsenter", "--target", str(holder.pid), *user, "--net")

    def _build(self, unshare: tuple[str, ...], default_route: bool) -> None:
        self._switch.enter = self._hold(*unshare)[1]
        lines = [f"link add bridge{n} up type bridge mcast_snooping 0" for n in (0, 1)]
        for n, laptop in enumerate(self.laptops, 1):
            pid, laptop.enter = self._hold(*self._switch.enter, "unshare", "--net")
            laptop.address, laptop.port = f"{SUBNET}.{n}", f"port{n}"
            lines.append(f"link add {laptop.port} type veth peer name eth0 netns {pid}")
            lines.append(f"link set {laptop.port} master bridge0 up")
        self._switch.ip(*lines)
        route = [f"route add default via {SUBNET}.254"] if default_route else []
        for laptop in self.laptops:
            address = f"address add {laptop.address}/24 dev eth0"
            laptop.ip("link set lo up", address, "link set eth0 up", *route)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("laptops", type=int, choices=range(1, 251), metavar="LAPTOPS")
    parser.add_argument("command", nargs="*", help="{n} stands for the laptop's number")
    arguments = parser.parse_args()
    if not namespaces_allowed():
        print("Network namespaces are not allowed here. Using loopback.", file=sys.stderr)
    with Lan(arguments.laptops) as lan, suppress(KeyboardInterrupt, EOFError):
        if not arguments.command:
            for laptop in lan.laptops:
                enter = laptop.enter or ("env", f"AQUARIUS_INTERFACE={laptop.address}")
                print(f"{laptop.address}: {shlex.join(enter)} $SHELL")
            input("Press Enter to take the LAN down. ")
            return 0
        running = []
        for n, laptop in enumerate(lan.laptops, 1):
            command = [word.replace("{n}", str(n)) for word in arguments.command]
            running.append(subprocess.Popen([*laptop.enter, *command], env=laptop.environment()))
        return max(abs(process.wait()) for process in running)
    return 130


if __name__ == "__main__":
    sys.exit(main())
