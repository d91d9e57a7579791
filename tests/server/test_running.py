"""The real ports, on loopback."""

import contextlib
import http.client
import io
import json
import re
import signal
import socket
import ssl
import subprocess
import sys
import threading
from datetime import timedelta
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from companion.server.access import certificate, listener, network
from companion.server.access.guards import COOKIE
from companion.server.live import feed, notes
from companion.server.running import LOOPBACK, show_code


def ask_by_https(served, tmp_path, path="/api/live"):
    """As a phone that has joined, and that trusts only the certificate on disk."""
    trust = ssl.create_default_context(cafile=tmp_path / "games.db-files" / "certificate.pem")
    door = served.live_table.network
    with contextlib.closing(http.client.HTTPSConnection(LOOPBACK, door.port, context=trust, timeout=30)) as connection:
        connection.request("GET", path, headers={"Cookie": f"{COOKIE}={door.secret}"})
        response = connection.getresponse()
        return response.status, response.read()


@pytest.mark.slow
def test_the_home_network_is_shut_until_it_is_opened(served, client, tmp_path):
    assert served.live_table.network.port is None
    assert client.get("/api/network/qr.svg").status_code == 409
    assert client.post("/api/network", json={"open": True}).json["network"]["open"]
    assert ask_by_https(served, tmp_path)[0] == 200
    assert client.get("/api/network/qr.svg?page=phone").mimetype == "image/svg+xml"
    assert client.post("/api/network", json={"open": False}).json["network"] == {
        "open": False,
        "hosts": [],
        "links": {},
    }


@pytest.mark.slow
def test_a_stalled_handshake_holds_up_nobody(start, tmp_path, monkeypatch):
    monkeypatch.setattr(listener, "SILENT_SECONDS", 3600)
    with start(lan=True) as served, socket.create_connection((LOOPBACK, served.live_table.network.port)) as stalled:
        stalled.sendall(b"\x16\x03\x01")  # the first bytes of a TLS greeting, and no more
        assert ask_by_https(served, tmp_path)[0] == 200


@pytest.mark.slow
def test_a_restart_brings_back_the_match_the_phone_and_its_way_in(start, tmp_path):
    with start() as served:
        client = served.app.test_client()
        client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]})
        client.post("/api/network", json={"open": True})
        client.post("/api/camera", json={"kind": "phone"})
        before = client.post("/api/camera/refereeing", json={"refereeing": True}).json
        kept = (tmp_path / "games.db-files" / "certificate.pem").read_bytes(), served.live_table.network.secret
    with start() as served:
        after = json.loads(ask_by_https(served, tmp_path)[1])
        assert (after["match"], after["camera"]["refereeing"]) == (before["match"], True)
        assert kept == (
            (tmp_path / "games.db-files" / "certificate.pem").read_bytes(),
            served.live_table.network.secret,
        )


@pytest.mark.slow
def test_the_next_day_starts_with_the_door_shut_and_the_camera_off(start, monkeypatch):
    with start() as served:
        client = served.app.test_client()
        client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]})
        client.post("/api/network", json={"open": True})
        client.post("/api/camera", json={"kind": "phone"})
    monkeypatch.setattr(notes, "SAME_EVENING_SECONDS", 0)
    with start() as served:
        live = served.app.test_client().get("/api/live").json
        assert (live["match"]["players"], live["camera"], live["network"]["open"]) == (["Ann", "Bo"], None, False)


@pytest.mark.slow
def test_doors_that_were_opened_for_every_start_stay_open_until_they_are_shut(start, monkeypatch):
    monkeypatch.setattr(notes, "SAME_EVENING_SECONDS", 0)
    with start() as served:
        served.app.test_client().post("/api/network", json={"open": True, "always": True})
        served.app.test_client().post("/api/network/television", json={"open": True})
    for _ in range(2):
        with start() as served:
            assert served.live_table.network.port and served.live_table.television.port
    with start() as served:
        served.app.test_client().post("/api/network", json={"open": False})
        served.app.test_client().post("/api/network", json={"open": True})
    with start() as served:
        assert (served.live_table.network.port, served.live_table.television.port) == (None, None)


def test_the_lan_flag_holds_for_one_run(start):
    with start(lan=True) as served:
        assert served.live_table.network.port
    with start() as served:
        assert served.live_table.network.port is None


def test_damaged_files_beside_the_database_are_made_again(start, tmp_path):
    (folder := tmp_path / "games.db-files").mkdir()
    for name in ("night.json", "secret.json", "certificate.pem"):
        (folder / name).write_text("{damaged")
    with start(lan=True) as served:
        assert ask_by_https(served, tmp_path)[0] == 200


def test_a_certificate_is_kept_until_it_nearly_expires(tmp_path, monkeypatch):
    first = certificate.keep_certificate(tmp_path / "c.pem", ["192.0.2.1"]).read_bytes()
    assert certificate.keep_certificate(tmp_path / "c.pem", ["192.0.2.2"]).read_bytes() == first
    monkeypatch.setattr(certificate, "RENEW_WITHIN", timedelta(days=900))
    assert certificate.keep_certificate(tmp_path / "c.pem", ["192.0.2.2"]).read_bytes() != first


def test_a_new_address_gets_a_new_code_and_the_old_one_is_foreign(served, client, guest, monkeypatch):
    door = served.live_table.network
    monkeypatch.setattr(door, "_interface", network.EVERY_INTERFACE)  # only for naming: the port stays on loopback
    monkeypatch.setattr(network, "ADDRESS_SECONDS", 0)
    for now, gone in (("192.0.2.1", "192.0.2.2"), ("192.0.2.2", "192.0.2.1")):
        monkeypatch.setattr(network, "own_addresses", lambda now=now: [now])
        assert door.to_json()["hosts"][0] == now
        statuses = [client.get(f"/join/{door.secret}", base_url=f"https://{host}").status_code for host in (now, gone)]
        assert statuses == [303, 403]


def test_past_the_cap_a_page_is_not_kept_waiting(monkeypatch):
    monkeypatch.setattr(feed, "MAX_WAITING", 0)
    news = feed.Feed()
    waiter = threading.Thread(target=news.wait, args=[news.version, 3600], daemon=True)
    waiter.start()
    waiter.join(30)
    assert not waiter.is_alive()


def serve(tmp_path, port):
    command = [
        sys.executable,
        "-m",
        "companion",
        "serve",
        "--no-browser",
        "--db",
        tmp_path / "other.db",
        "--port",
        port,
    ]
    return subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.slow
def test_a_port_in_use_gets_its_fix_in_one_line(served, tmp_path):
    port = urlsplit(served.url).port
    with serve(tmp_path, port) as process:
        [line] = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 1
    assert f"Port {port} is in use" in line and "--port" in line


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends Ctrl-C only to a whole console")
def test_ctrl_c_stops_cleanly_while_a_page_waits(tmp_path):
    with serve(tmp_path, 0) as process:
        page = http.client.HTTPConnection(urlsplit(process.stdout.readline().split()[-1]).netloc, timeout=60)
        with contextlib.closing(page):
            page.request("GET", "/api/live")
            page.request("GET", f"/api/live?after={json.load(page.getresponse())['version']}")
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
    assert (process.returncode, errors) == (0, "Stopped.\n")


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_the_terminal_shows_a_code_that_a_phone_can_scan(monkeypatch, encoding):
    monkeypatch.setattr(sys, "stdout", terminal := io.TextIOWrapper(io.BytesIO(), encoding))
    show_code(link := "https://192.168.1.20:8643/join/abcde-fghjk-mnpqr?page=phone")
    terminal.seek(0)
    lines = terminal.read().splitlines()[1:]
    if encoding == "utf-8":
        rows = [[letter in lit for letter in line] for line in lines for lit in ("█▀", "█▄")]
    else:
        rows = [[on == "7" for on, gap in re.findall(r"\[(7|49)m( +)", line) for _ in gap[::2]] for line in lines]
    screen = np.kron(np.uint8(rows) * 255, np.ones((8, 8), np.uint8))
    assert cv2.QRCodeDetector().detectAndDecode(screen)[0] == link
