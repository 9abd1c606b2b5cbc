"""Which address an invitation holds, on machines with the adapters that their makers document."""

from ipaddress import ip_address
from unittest import mock

import pytest

from aquarius_lan.runtime.transport import interfaces
from tests.runtime.kit import plug_in

WIFI = "Intel(R) Wi-Fi 6 AX201", "192.168.1.7"
CABLE = "Realtek PCIe GbE Family Controller", "10.1.0.5"
VIRTUALBOX = "VirtualBox Host-Only Ethernet Adapter", "192.168.56.1"
WSL = "Hyper-V Virtual Ethernet Adapter", "172.20.0.1"
VPN = "WireGuard Tunnel", "10.8.0.2"
HOTSPOT = "Microsoft Wi-Fi Direct Virtual Adapter #2", "192.168.137.1"
NO_HOTSPOT = "Microsoft Wi-Fi Direct Virtual Adapter", "169.254.9.9"
MAC_SHARING, MAC_MACHINES = ("bridge100", "192.168.2.1"), ("bridge101", "192.168.64.1")
LINK_LOCAL = "wlan0", ("fe80::5", 0, 2)


@pytest.mark.parametrize(
    ("adapters", "routed", "wanted"),
    [
        ([WSL, VIRTUALBOX, NO_HOTSPOT, VPN, CABLE, WIFI], VPN, [WIFI, CABLE, VPN]),
        ([WIFI, HOTSPOT, NO_HOTSPOT], WIFI, [HOTSPOT, WIFI]),
        ([CABLE, MAC_MACHINES, MAC_SHARING], CABLE, [MAC_SHARING, CABLE]),
        ([LINK_LOCAL, VPN], VPN, [VPN]),
        ([WSL, NO_HOTSPOT], NO_HOTSPOT, []),
    ],
)
def test_the_likeliest_address_comes_first_and_the_others_follow(
    adapters, routed, wanted, monkeypatch
):
    plug_in(monkeypatch, adapters, routed=routed[1])
    assert interfaces.for_browsers() == tuple(address for _, address in wanted)


def test_a_route_for_multicast_through_virtualbox_does_not_outrank_the_cable(monkeypatch):
    def connect(address):
        source = VIRTUALBOX if ip_address(address[0]).is_multicast else CABLE
        unsent.getsockname.return_value = source[1], 0

    real, opened = interfaces._default_source, mock.MagicMock()
    unsent = opened.return_value.__enter__.return_value
    unsent.connect = connect
    plug_in(monkeypatch, [VIRTUALBOX, CABLE])
    monkeypatch.setattr(interfaces, "_default_source", real)
    monkeypatch.setattr(interfaces.socket, "socket", opened)
    assert interfaces.for_browsers() == (CABLE[1],)
