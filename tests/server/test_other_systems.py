"""What Windows and macOS do differently, with their answers stood in for."""

import socket
from types import SimpleNamespace

from companion.server import keep_awake
from companion.server.access import network


def test_adapters_that_are_down_are_not_offered(monkeypatch):
    found = {"Ethernet": "192.168.0.5", "Wi-Fi": "192.168.1.7", "vEthernet (WSL)": "172.20.0.1"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in found.items()}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        network.psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "Ethernet") for n in found}
    )
    assert network.own_addresses() == ["192.168.1.7", "172.20.0.1"]


def test_a_mac_is_asked_for_its_own_local_name(monkeypatch):
    monkeypatch.setattr(network.sys, "platform", "darwin")
    monkeypatch.setattr(network.socket, "gethostname", lambda: "dhcp-12.router.example")
    monkeypatch.setattr(network.subprocess, "check_output", lambda *_, **__: "Kitchen-MacBook\n")
    assert network.own_name() == "kitchen-macbook.local"


def test_the_computer_is_kept_awake_only_during_a_match(served, client, monkeypatch):
    held = []

    class Mode:
        def __enter__(self):
            held.append(True)

        def __exit__(self, *_):
            held.append(False)

    monkeypatch.setattr(keep_awake.keep, "running", lambda **_: Mode())
    stay_awake = keep_awake.KeepAwake()
    stay_awake(served.lookout.in_play)
    match = client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]}).json["match"]
    for _ in range(2):
        stay_awake(served.lookout.in_play)
    assert held == [True]
    client.post(f"/api/match/{match['id']}/finish", json={})
    stay_awake(served.lookout.in_play)
    assert held == [True, False]
