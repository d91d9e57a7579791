"""A whole evening's server with what cannot be plugged in here: a phone on bad Wi-Fi, and a webcam."""

import http.client
import json
import ssl
from contextlib import closing

import pytest

from companion.server.access.guards import COOKIE
from companion.server.running import LOOPBACK
from tests.games.tables import build
from tests.server.fakes import jpeg, until
from tests.server.wifi import wifi_to
from tests.vision.sources.test_live import quick_timeouts, webcam  # noqa: F401


class Phone:
    """It keeps its connection open, as a browser does, and makes a new one after a failure."""

    def __init__(self, wifi, secret, certificate):
        trusting = ssl.create_default_context(cafile=certificate)
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT  # it is self-signed
        self.wifi, self._cookie = wifi, f"{COOKIE}={secret}"
        self.line = http.client.HTTPSConnection(LOOPBACK, wifi.port, timeout=30, context=trusting)

    def start(self, path, body=None):
        kind = "image/jpeg" if isinstance(body, bytes) else "application/json"
        sent = json.dumps(body) if isinstance(body, dict) else body
        self.line.request("GET" if body is None else "POST", path, sent, {"Cookie": self._cookie, "Content-Type": kind})

    def ask(self, path, body=None):
        try:
            self.start(path, body)
            return json.load(self.line.getresponse())
        except (OSError, http.client.HTTPException):
            self.line.close()
            return None


@pytest.fixture
def phone(served, client, tmp_path):
    client.post("/api/network", json={"open": True})
    door = served.live_table.network
    with wifi_to(door.port) as wifi:
        phone = Phone(wifi, door.secret, tmp_path / "games.db-files" / "certificate.pem")
        with closing(phone.line):
            yield phone


def trouble(client):
    return client.get("/api/live").json["camera"]["trouble"]


@pytest.mark.slow
@pytest.mark.parametrize("mood", ["stalled", "down"])
def test_the_table_says_when_the_phones_wifi_fails_and_the_same_referee_goes_on(served, client, match_url, phone, mood):
    def sends():
        return phone.ask("/api/camera/frame?sender=1", jpeg()) and not trouble(client)

    phone.ask("/api/camera", {"kind": "phone"})
    phone.ask("/api/camera/refereeing", {"refereeing": True})
    until(sends)
    watcher = served.live_table.camera.watcher
    phone.line.putrequest("POST", "/api/camera/frame?sender=1")
    phone.line.putheader("Cookie", phone._cookie)
    phone.line.putheader("Content-Length", len(jpeg()))
    phone.line.endheaders(jpeg()[:5000])  # and the rest of this frame never comes
    phone.wifi.mood = mood
    until(lambda: "stopped sending" in trouble(client))
    assert client.post(f"{match_url}/play", json={"move": build(1)}).json["match"]["moves"] == 1
    phone.line.close()
    phone.wifi.mood = "well"
    until(sends)
    assert served.live_table.camera.watcher is watcher and not watcher.stopped.is_set()


def test_a_tap_whose_answer_is_lost_counts_once_and_no_event_is_missed(client, match_url, phone):
    cursor, tap = phone.ask("/api/events")["next"], {"seen": 1, "move": build(1)}
    phone.wifi.mood = "deaf"
    assert phone.ask(f"{match_url}/play", tap) is None
    phone.wifi.mood = "well"
    assert phone.ask(f"{match_url}/play", tap)["match"]["moves"] == 1
    phone.wifi.mood = "deaf"
    assert phone.ask(f"/api/events?after={cursor}") is None
    phone.wifi.mood = "well"
    assert [event["kind"] for event in phone.ask(f"/api/events?after={cursor}")["events"]] == ["move"]


@pytest.mark.slow
def test_a_webcam_is_chosen_unplugged_and_plugged_in_again(served, client, match_url, webcam):  # noqa: F811
    assert client.get("/api/camera/choices").json["cameras"][0]["number"] == 0
    client.post("/api/camera", json={"kind": "computer", "number": 0})
    client.post("/api/camera/refereeing", json={"refereeing": True})
    until(lambda: not trouble(client))
    webcam.mood = "missing"
    until(lambda: "Camera 0 cannot be opened" in trouble(client))
    webcam.mood = "well"
    until(lambda: not trouble(client))
    assert client.get("/api/live").json["camera"]["refereeing"]
    client.post("/api/camera", json={"kind": "none"})
    until(lambda: webcam.holders == 0)
