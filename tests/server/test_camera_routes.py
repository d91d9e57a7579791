import cv2
import numpy as np
import pytest

from companion.history import Option
from companion.language import logged
from companion.server import camera as camera_module
from companion.server.routes import camera as routes
from tests.server.fakes import jpeg, picture, until, write_video

ONE = {"seat": 0, "from": "hand", "card": 1, "to": "build1"}


@pytest.fixture
def phone(served, client):
    """A phone is the camera, and has sent its first picture."""
    client.post("/api/camera", json={"kind": "phone"})
    assert client.post("/api/camera/frame?sender=1", data=jpeg()).json == {"advice": []}
    assert served.live_table.camera.watcher.saw_a_frame.wait(10)


def referee(served, client):
    client.post("/api/camera/refereeing", json={"refereeing": True})
    client.post("/api/camera/frame?sender=1", data=jpeg())
    assert served.live_table.camera.watcher.saw_a_frame.wait(10)
    return served.live_table.camera.watcher


def detail(response):
    return cv2.Laplacian(cv2.imdecode(np.frombuffer(response.data, np.uint8), cv2.IMREAD_GRAYSCALE), cv2.CV_32F).var()


def test_a_live_camera_is_aimed_before_it_referees(served, client, match_url, phone):
    assert served.live_table.camera.watcher.match is None
    assert client.get("/api/camera/view.jpg").status_code == 204
    assert referee(served, client).match is served.live_table.match
    assert client.get("/api/camera/view.jpg").mimetype == "image/jpeg"


def test_only_the_computer_itself_is_shown_why(served, client, match_url, phone):
    assert client.get("/api/camera/why.jpg").status_code == 204
    referee(served, client)
    assert client.get("/api/camera/why.jpg").mimetype == "image/jpeg"
    assert client.get("/api/camera/why.jpg", base_url="https://localhost").status_code == 403


def test_a_camera_leaves_in_mid_match(served, client, match_url, phone):
    watcher = referee(served, client)
    live = client.post("/api/camera", json={"kind": "none"}).json
    assert live["camera"] is None and live["match"] and watcher.stopped.is_set()
    assert client.post("/api/camera/frame", data=jpeg()).status_code == 409


@pytest.mark.slow
def test_a_live_camera_goes_on_to_the_next_match(served, client, match_url, phone):
    referee(served, client)
    rematch = client.post(f"{match_url}/rematch").json
    assert served.live_table.camera.watcher.match.id == rematch["match"]["id"]


@pytest.mark.slow
def test_the_watcher_starts_afresh_when_a_player_joins(served, client, match_url, phone):
    watcher = referee(served, client)
    client.post(f"{match_url}/seat", json={"players": ["Ann", "Bo", "Cy"]})
    assert watcher.stopped.wait(10)


def test_a_referee_that_stopped_on_an_error_says_so_and_can_be_started_again(served, client, match_url, phone):
    referee(served, client).error = "The disk is full."
    served.live_table.changed()
    assert client.get("/api/live").json["camera"].items() >= {"stopped": True, "trouble": "The disk is full."}.items()
    assert not client.post("/api/camera/refereeing", json={"refereeing": True}).json["camera"]["stopped"]


@pytest.mark.slow
def test_refereeing_starts_by_itself_when_the_camera_sees_the_deal(served, guest, match_url, phone):
    assert guest.get("/api/live").json["camera"].items() >= {"awaits_deal": True, "refereeing": False}.items()
    served.live_table.camera.watcher.sees_deal = True
    until(lambda: guest.get("/api/live").json["camera"]["refereeing"])
    assert served.live_table.camera.watcher.match is served.live_table.match


def test_a_camera_that_is_being_aimed_again_or_has_no_match_does_not_start_by_itself(served, client, phone):
    for prepare in (lambda: None, lambda: client.post("/api/match", json={"game": "skipbo", "players": ["A", "B"]})):
        prepare()
        assert not client.post("/api/camera/refereeing", json={"refereeing": False}).json["camera"]["awaits_deal"]
        served.live_table.camera.watcher.sees_deal = True
        served.live_table.mind_the_camera()
        assert served.live_table.camera.match is None


@pytest.mark.slow
def test_a_joined_phone_starts_the_same_as_last_time_and_is_the_camera(served, guest, match_url):
    last = guest.get("/api/setup").json["last"]
    assert guest.post(f"/api/match/{last['id']}/rematch").json["match"]["players"] == ["Ann", "Bo"]
    assert guest.post("/api/camera", json={"kind": "phone"}).json["camera"]["awaits_deal"]
    assert guest.post("/api/camera/frame?sender=1", data=jpeg()).status_code == 200


def test_a_referee_at_work_is_not_started_again(served, client, match_url, phone):
    assert referee(served, client) is referee(served, client)


def test_a_second_phone_waits_until_the_first_falls_silent(client, phone, monkeypatch):
    monkeypatch.setattr(camera_module, "HANDOVER_SECONDS", 3600)
    assert client.post("/api/camera/frame?sender=2", data=jpeg()).json["error"] == "Another phone is the camera."
    monkeypatch.setattr(camera_module, "HANDOVER_SECONDS", 0)
    assert client.post("/api/camera/frame?sender=2", data=jpeg()).status_code == 200


def test_frames_must_be_jpegs_of_a_sane_size(client, phone):
    assert client.post("/api/camera/frame?sender=1", data=b"not a picture").status_code == 400
    response = client.post("/api/camera/frame?sender=1", data=bytes(routes.MAX_PUSH_BYTES + 1))
    assert (response.status_code, response.json["error"]) == (413, "That frame is larger than 16 MB.")


@pytest.mark.slow
def test_an_uploaded_video_is_watched_and_then_removed(served, client, match_url, tmp_path):
    video = write_video(tmp_path / "game.avi").read_bytes()
    camera = client.post("/api/camera/video?name=../our game.avi", data=video).json["camera"]
    assert (camera["kind"], camera["refereeing"]) == ("video", True)
    assert [path.name for path in tmp_path.glob("games.db-files/uploads/*/*")] == ["our_game.avi"]
    client.post("/api/camera", json={"kind": "none"})
    assert not list(tmp_path.glob("games.db-files/uploads/*"))


def test_an_upload_that_is_no_video_leaves_the_camera_as_it_was(client, match_url, phone, tmp_path):
    response = client.post("/api/camera/video?name=notes.mp4", data=b"shopping list")
    assert response.status_code == 400 and response.json["error"].startswith("notes.mp4 ")
    assert client.get("/api/live").json["camera"]["kind"] == "phone"
    assert not list(tmp_path.glob("games.db-files/uploads/*"))


def test_an_upload_is_capped(client, match_url, monkeypatch):
    monkeypatch.setattr(routes, "MAX_VIDEO_BYTES", 2_000_000)
    assert client.post("/api/camera/video", data=bytes(2_000_001)).status_code == 413
    monkeypatch.setattr(routes, "SPARE_BYTES", 10**18)
    assert "no room" in client.post("/api/camera/video", data=b"film").json["error"]


def test_a_layout_is_moved_saved_and_used_next_time(served, client, match_url, phone):
    guess = client.get("/api/layout").json
    assert (guess["source"], len(guess["table"]["seats"])) == ("guess", 2)
    swapped = guess["table"] | {"seats": guess["table"]["seats"][::-1]}
    assert client.post("/api/layout/saved", json={"table": swapped}).json["saved"]
    client.post("/api/camera", json={"kind": "none"})
    client.post("/api/camera", json={"kind": "phone"})
    assert referee(served, client).layout.to_json()["seats"] == swapped["seats"]
    assert client.post("/api/layout", json={"table": None}).json["source"] == "guess"
    assert not client.post("/api/layout/saved", json={"table": None}).json["saved"]


@pytest.mark.slow
def test_a_layout_must_seat_everyone(client, match_url, phone):
    table = client.get("/api/layout").json["table"]
    assert client.post("/api/layout", json={"table": table | {"seats": table["seats"][:1]}}).status_code == 409


def test_a_taught_deck_reaches_the_referee(served, client, match_url, phone):
    watcher = referee(served, client)
    lesson = client.post("/api/teaching/photo?game=skipbo", data=jpeg(picture(800, 400))).json
    assert (lesson["ready"], lesson["found"], lesson["expected"]) == (False, 13, 14)
    assert client.post("/api/teaching/keep").status_code == 409
    assert client.post("/api/teaching/taps", json={"points": [[0.5, 2]]}).status_code == 400
    assert client.post("/api/teaching/taps", json={"points": [[0.5, 0.25]]}).json["ready"]
    assert client.post("/api/teaching/keep").json["decks"] == ["skipbo"]
    assert served.live_table.camera.watcher.deck.read_text() == "skipbo"
    assert client.post("/api/teaching/forget", json={"game": "skipbo"}).json["decks"] == []
    assert served.live_table.camera.watcher.deck is None
    assert served.live_table.camera.watcher is watcher  # so it has not forgotten the round


@pytest.mark.parametrize("route", ["forget-play", "forget"])
def test_what_play_taught_outlasts_a_restart_until_it_or_its_deck_is_forgotten(start, tmp_path, route):
    with start() as served:
        served.app.test_client().post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]})
    for game in ("skipbo", "breakers"):
        (tmp_path / "games.db-files" / f"{game}.learnt").write_bytes(b"examples")
    with start() as served:
        client = served.app.test_client()
        assert client.post("/api/camera", json={"kind": "phone"}).json["learnt"] == ["skipbo", "breakers"]
        assert referee(served, client).learnt is served.live_table.saved.learnt("skipbo")
        assert client.post(f"/api/teaching/{route}", json={"game": "skipbo"}).json["learnt"] == ["breakers"]
    assert [path.stem for path in tmp_path.glob("*/*.learnt")] == ["breakers"]


def test_advice_waits_while_a_question_says_the_same(served, client, match_url, phone):
    table = served.live_table
    referee(served, client).advice = [logged.TOO_DARK()]
    question = table.match.refereeing.ask(logged.TOO_DARK(), [Option(logged.OK())])
    table.changed()
    assert client.get("/api/live").json["camera"]["advice"] == []
    answered = client.post(f"{match_url}/answer", json={"question": question, "option": 0}).json
    assert answered["camera"]["advice"] == [logged.TOO_DARK()]
