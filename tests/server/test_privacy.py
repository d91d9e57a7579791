"""While hands may be held, no route gives anybody a picture in which one could be made out."""

import base64
import io
import re
import zipfile

import cv2
import numpy as np
import pytest
from flask import Response

from companion.server.app import create_app
from companion.server.camera import Choice
from companion.server.live.state import LiveState
from companion.server.running import LOOPBACK, running
from companion.vision.sources import Frame, Source
from tests.cli.test_read_and_watch import STOCKS
from tests.games.tables import build
from tests.server.fakes import FakeTeacher, jpeg, until
from tests.server.test_camera_routes import detail, phone, referee  # noqa: F401
from tests.server.test_guards import every_route
from tests.vision.camera import MIDDLE, picture

HAND = {(90, 470): (11, 0), (165, 470): (12, 0)}
READ_OUT = re.compile(r'"(value|card)": ?1[12]\b|-1[12]\.jpg|\ba 12\b|\ban 11\b')
INK = (255, 0, 255)  # on the hand's cards, in specks that any blur washes out


def with_a_hand(cards, tip=None):
    frame = picture(cards | HAND, tip)
    for x, y in HAND:
        frame[y + 26 : y + 36, x - 5 : x + 5] = INK
    return frame


def shows_the_hand(content):
    image = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR).astype(int)
    return bool((np.abs(image - INK).max(axis=2) < 70).any())


def pictures_in(response):
    if response.mimetype == "image/jpeg":
        yield response.data
    elif response.mimetype == "application/zip":
        with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
            yield from (archive.read(name) for name in archive.namelist() if name.endswith(".jpg"))
    elif response.is_json:
        yield from map(base64.b64decode, re.findall(r'"(/9j/[\w+/=]+)"', response.text))


def words_in(response):
    if response.mimetype == "application/zip":
        with zipfile.ZipFile(io.BytesIO(response.data)) as archive:
            return " ".join([*archive.namelist(), *(archive.read(n).decode() for n in ("log.json", "sightings.jsonl"))])
    if response.mimetype == "text/html":  # a page hands its script the facts
        return " ".join(re.findall(r'<script type="application/json".*?</script>', response.text, re.DOTALL))
    return response.text if response.is_json else ""


@pytest.mark.slow
def test_no_route_gives_away_a_hand_that_faces_the_camera(tmp_path, monkeypatch):
    class Webcam(Source):
        live = True

        def __iter__(self):
            one, foul = STOCKS | {MIDDLE: (1, 0)}, STOCKS | {MIDDLE: (5, 9)}
            stills = [(picture(STOCKS), 25), (with_a_hand(STOCKS), 25), (with_a_hand(STOCKS, (480, 250)), 6)]
            stills += [(with_a_hand(one), 30), (with_a_hand(one, (480, 250)), 6), (with_a_hand(foul), 60)]
            yield from (Frame(n / 15, still) for n, still in enumerate(s for s, times in stills for _ in range(times)))

    monkeypatch.setattr("companion.server.camera.glimpse", lambda number: None)
    with running(tmp_path / "games.db", 0, teacher=FakeTeacher(), interface=LOOPBACK) as served:
        table, client = served.live_table, served.app.test_client()
        match = client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]}).json["match"]["id"]
        table.camera.use(Choice("computer", "0"), Webcam())
        table.referee(True)
        until(lambda: table.camera.watcher.status()["finished"])
        assert shows_the_hand(jpeg(table.camera.scene().frame))
        assert client.post("/api/teaching/snapshot", json={"game": "skipbo"}).status_code == 409
        report = client.post("/api/bundles/report").json["name"]
        paths = [path for method, path in every_route(served.app) if method == "GET"]
        paths += [re.sub(r"/1\b", f"/{match}", path, count=1) for path in paths] + [f"/api/bundles/{report}"]
        paths += [f"/pictures/{n}.jpg" for n in range(2, table.store.pictures.usage()[0] + 1)]
        shown = {}
        for path in dict.fromkeys(paths):
            with client.get(path) as response:
                assert response.status_code < 500, path
                shown[path] = list(pictures_in(response))
                assert not any(map(shows_the_hand, shown[path])), path
                assert not READ_OUT.search(words_in(response)), path
    pictured = [f"/api/camera/{name}" for name in ("preview.jpg", "view.jpg", "why.jpg", "choices")]
    assert all(shown[path] for path in [*pictured, "/pictures/1.jpg", f"/api/bundles/{report}"])


@pytest.mark.parametrize("kind", ["image/jpeg", "image/png", "video/mp4", "multipart/x-mixed-replace"])
def test_a_new_route_that_forgets_about_hands_is_refused(served, kind):
    app = create_app(served.live_table, LiveState(served.live_table))
    app.get("/api/camera/raw")(lambda: Response(jpeg(), mimetype=kind))
    answer = app.test_client().get("/api/camera/raw")
    assert (answer.status_code, answer.json["error"]) == (403, "That picture could show somebody's hand.")


@pytest.mark.usefixtures("phone")
def test_the_picture_is_sharp_only_while_no_round_can_be_under_way(served, client):
    def is_sharp():
        seen = detail(client.get("/api/camera/preview.jpg")) > sharp / 100
        taught = client.post("/api/teaching/snapshot", json={"game": "skipbo"}).status_code == 200
        assert seen == taught == (client.get("/api/teaching/picture.jpg").status_code == 200)
        assert seen != client.get("/api/live").json["hands_hidden"]
        return seen

    sharp = detail(client.get("/api/camera/preview.jpg"))
    assert is_sharp()
    match = client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]}).json["match"]["id"]
    until(lambda: client.post("/api/camera/frame?sender=1", data=jpeg()) and served.live_table.camera.scene())
    assert not is_sharp()  # dealt, for all we know
    client.post(f"/api/match/{match}/play", json={"move": build(1)})
    assert not is_sharp()
    client.post(f"/api/match/{match}/end-round", json={"winner": 0})
    assert is_sharp()
    referee(served, client)
    assert not is_sharp()  # hands are dealt before the referee sees a stock
