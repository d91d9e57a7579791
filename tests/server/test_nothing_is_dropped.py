"""Stale screens, unknown keys, disk faults and the camera's hand-overs."""

import errno
import time

import pytest

from companion.history import Step
from companion.server import files
from companion.server.starting_table import starting_table
from companion.vision.plane.table_file import TableFile
from tests.games.tables import build
from tests.server.fakes import jpeg, write_video
from tests.server.test_camera_routes import phone, referee  # noqa: F401
from tests.server.test_guards import every_route

LAYOUT = starting_table(2, True, (640, 360))


def test_a_stale_screen_does_not_overwrite_a_newer_result(client, match_url):
    ended = client.post(f"{match_url}/end-round", json={"seen": 1, "round": 1, "winner": 0, "left": [0, 4]}).json
    stale = client.post(f"{match_url}/end-round", json={"seen": 1, "round": 1, "winner": 1, "left": [2, 0]})
    assert (stale.status_code, client.get("/api/live").json["match"]["totals"]) == (409, [45, 0])
    client.post(f"{match_url}/deal", json={"seen": ended["match"]["seen"]})
    assert client.post(f"{match_url}/play", json={"seen": 1, "move": build(1)}).status_code == 409


def test_two_people_may_fix_different_things_at_once_but_not_the_same(client, match_url):
    fixes = ([4, None], [None, 5], [6, None])
    answers = [client.post(f"{match_url}/adjust", json={"seen": 1, "patch": {"left": left}}) for left in fixes]
    assert [answer.status_code for answer in answers] == [200, 200, 409]


def test_a_deleted_match_leaves_the_table(client, match_url):
    client.post(f"/api/history/matches/{match_url.rpartition('/')[2]}/delete")
    assert client.get("/api/live").json["match"] is None


@pytest.mark.slow
def test_every_route_that_takes_json_refuses_an_unknown_key_by_name(served, client, match_url, phone):  # noqa: F811
    takes_a_file = ("/api/camera/frame", "/api/camera/video", "/api/teaching/photo", "/api/history/import", "/code")
    takes_a_file += ("/api/review",)
    paths = [path for method, path in every_route(served.app) if method == "POST" and path not in takes_a_file]
    for path in paths:
        path = path.replace("/api/match/1/1", f"{match_url}/finish")
        assert '"colour"' in client.post(path, json={"colour": 1}).json["error"], path
    assert '"colour"' in client.post(f"{match_url}/play", json={"move": build(1, colour=1)}).json["error"]


def test_a_page_gets_plain_words_for_a_refusal_that_names_a_key(client, match_url):
    refusal = client.post(f"{match_url}/end-round", json={"winner": 0, "left": [0, 175]}).json
    assert '"left"' in refusal["error"]
    assert refusal["words"] == "The number left must be a whole number from 0 to 162."


def test_a_full_disk_is_no_server_error(client, match_url, phone, monkeypatch):  # noqa: F811
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "write_file", full)
    answer = client.post("/api/layout/saved", json={"table": LAYOUT.to_json()})
    assert (answer.status_code, "the disk is full" in answer.json["error"]) == (507, True)


def test_a_dated_backup_is_made_without_being_asked(served, client, match_url):
    client.post(f"{match_url}/end-round", json={"winner": 0})
    for _ in range(300):
        if "games-2" in (page := client.get("/history/files").text):
            break
        time.sleep(0.1)
    assert "games-2" in page


@pytest.mark.slow
def test_a_saved_layout_is_used_for_a_film(served, client, match_url, tmp_path):
    served.live_table.saved.save_layout("skipbo", 2, LAYOUT)
    client.post("/api/camera", json={"kind": "video", "path": str(write_video(tmp_path / "game.avi"))})
    assert served.live_table.camera.watcher.layout.seats == LAYOUT.seats


def test_find_it_again_sets_a_saved_layout_aside_while_aiming(served, client, match_url, phone):  # noqa: F811
    served.live_table.saved.save_layout("skipbo", 2, LAYOUT)
    assert client.post("/api/layout", json={"table": None}).json["source"] == "guess"
    assert referee(served, client).layout is None


def test_counts_go_with_the_names_when_they_are_moved_round(served, client, match_url, phone):  # noqa: F811
    referee(served, client)
    table = client.post("/api/layout", json={"table": LAYOUT.to_json()}).json["table"]
    served.live_table.match.refereeing.revise(add=[Step(build(1, source="stock"))])  # at the bottom of the picture
    moved = client.post("/api/layout", json={"table": table | {"seats": table["seats"][::-1]}}).json["table"]
    match = client.get("/api/live").json["match"]
    assert dict(zip(match["players"], match["view"]["left"], strict=True)) == {"Bo": 9, "Ann": 10}
    assert TableFile.from_json(moved).seats[match["players"].index("Bo")] == LAYOUT.seats[0]


def test_a_second_phone_takes_over_and_is_aimed_first(served, client, match_url, phone):  # noqa: F811
    referee(served, client)
    send = lambda sender: client.post(f"/api/camera/frame?sender={sender}", data=jpeg()).status_code  # noqa: E731
    assert send(2) == 409
    client.post("/api/camera", json={"kind": "phone"})
    assert [send(1), send(2), send(1), send(2)] == [200, 200, 409, 200]
    assert served.live_table.camera.match is None


def test_a_deck_that_is_kept_twice_is_kept_once(client):
    client.post("/api/teaching/photo?game=skipbo", data=jpeg())
    client.post("/api/teaching/taps", json={"points": [[0.5, 0.5]]})
    assert [client.post("/api/teaching/keep").json["decks"] for _ in range(2)] == [["skipbo"]] * 2


@pytest.mark.slow
@pytest.mark.parametrize(("corrected", "start_at", "moves"), [(False, 0, 0), (True, 4.5, 1)])
def test_a_film_that_a_restart_stopped_counts_nothing_twice(start, tmp_path, corrected, start_at, moves):
    film = write_video(tmp_path / "game.avi", frames=600).read_bytes()
    with start() as served:
        client = served.app.test_client()
        client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]})
        client.post("/api/camera/video?name=game.avi&paced=true", data=film)
        served.live_table.match.refereeing.revise(add=[Step(build(1), t=4.5)])
        if corrected:
            served.live_table.match.adjust({"left": [12, None]})
    with start() as served:
        client = served.app.test_client()
        assert client.get("/api/live").json["stopped_film"] == "game.avi"
        live = client.post("/api/camera/video?name=game.avi&paced=true", data=film).json
        assert (served.live_table.camera.watcher.source.start, live["match"]["moves"]) == (start_at, moves)
        assert "stopped" in live["match"]["notes"][-1]["text"] and live["stopped_film"] is None
