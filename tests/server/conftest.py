import pytest

from companion.server.running import LOOPBACK, running
from tests.server.fakes import FakeTeacher, FakeWatcher


@pytest.fixture
def start(tmp_path):
    """Starts the server on this test's database. Both of its ports stay on loopback."""
    options = {"watcher": FakeWatcher, "teacher": FakeTeacher(), "interface": LOOPBACK}
    return lambda **more: running(tmp_path / "games.db", **{"port": 0} | options | more)


@pytest.fixture
def served(start):
    with start() as served:
        yield served


@pytest.fixture
def client(served):
    """A page on the computer itself."""
    return served.app.test_client()


@pytest.fixture
def guest(served, client):
    """A phone that has scanned the QR code."""
    client.post("/api/network", json={"open": True})
    guest = served.app.test_client()
    opened = guest.open
    guest.open = lambda *args, **options: opened(*args, **{"base_url": "https://localhost"} | options)
    assert guest.get(f"/join/{served.live_table.network.secret}").status_code == 303
    return guest


@pytest.fixture
def match_url(client):
    """Where the commands of a new match between Ann and Bo go."""
    live = client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"], "stock": 10}).json
    return f"/api/match/{live['match']['id']}"
