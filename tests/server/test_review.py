"""Reviewing a video, and looking back on a round."""

import pytest

from companion.history import Step
from companion.history.storage import pictures
from companion.history.views.recap import turning_point
from companion.server.starting_table import starting_table
from tests.games.tables import build, lay
from tests.server.fakes import jpeg, picture
from tests.server.test_camera_routes import phone, referee  # noqa: F401
from tests.vision.sources.films import steady, write_film

REVIEW = "/api/review?name=eve.mp4&game=skipbo&player=Ann&player=Bo"


@pytest.fixture(scope="module")
def films(tmp_path_factory):
    """With a date of its own, and with none."""
    folder = tmp_path_factory.mktemp("films")
    return [write_film(folder / "a.mp4", steady(0.4), taken=at).read_bytes() for at in ("2024-12-24T18:30:00Z", None)]


def test_a_film_gets_a_match_under_its_own_date_or_else_its_files(served, client, films):
    served.live_table.saved.save_layout("skipbo", 2, starting_table(2, True, (640, 360)))
    client.post("/api/house-rules", json={"game": "skipbo", "rules": {"discard_wilds": False}})
    answers = [client.post(f"{REVIEW}&stock=7&modified=1600000000000", data=film).json for film in films]
    assert [live["match"]["started_at"][:16] for live in answers] == ["2024-12-24T18:30", "2020-09-13T12:26"]
    match, watcher = answers[1]["match"], served.live_table.camera.watcher
    assert (match["view"]["left"], match["setup"]["rules"]["discard_wilds"]) == ([7, 7], False)
    assert (watcher.match.id, watcher.layout) == (match["id"], None)


@pytest.mark.parametrize(
    ("address", "is_film", "cause"),
    [
        (REVIEW, False, "eve.mp4 is text"),
        (REVIEW.removesuffix("&player=Bo"), True, "players"),
        (f"{REVIEW}&stock=lots", True, "stock"),
        (REVIEW.replace("skipbo", "chess"), True, "no game"),
    ],
)
def test_a_review_that_is_refused_changes_nothing(served, client, match_url, films, tmp_path, address, is_film, cause):
    match = served.live_table.match
    assert cause in client.post(address, data=films[0] if is_film else b"a list").json["error"]
    assert client.post(f"{REVIEW}&check=1").status_code == 200
    assert (served.live_table.match, served.live_table.store.count()) == (match, 1)
    assert not list(tmp_path.glob("games.db-files/uploads/*"))


def test_a_review_does_not_take_the_camera_from_a_round_in_play(served, client, match_url, films, phone):  # noqa: F811
    referee(served, client).match.refereeing.revise(add=[Step(build(1))])
    assert client.post(REVIEW, data=films[0]).status_code == 409


def discard(seat):
    return {"seat": seat, "from": "hand", "card": 9, "to": "discard1"}


def test_the_recap_tells_the_race_the_turning_point_the_longest_turn_and_the_fouls(served, client):
    match = served.live_table.store.new_match("skipbo", ["Ann", "Bo"], stock=3)
    ann, bo = ({"seat": seat, "from": "stock", "to": "build1"} for seat in (0, 1))
    for move in (ann | {"card": 1}, discard(0), bo | {"from": "hand", "card": 9}):
        match.enter(move)
    for move in (bo | {"card": 2}, bo | {"from": "hand", "card": 3}, bo | {"card": 4}, bo | {"card": 5}):
        match.enter(move)
    recap = client.get(f"/api/history/matches/{match.id}/rounds/1/recap").json
    assert recap["race"] == [[3, 3], [2, 3], [2, 3], [2, 2], [2, 2], [2, 1], [2, 0]]
    assert recap["turning_point"] == {"move": 5, "behind": 1}
    assert recap["longest_turn"] == {"seat": 1, "move": 3, "pieces": 4}
    assert [(foul["name"], foul["code"]) for foul in recap["fouls"]] == [("Bo", "out_of_sequence")]
    assert [client.get(f"/recap/{match.id}/{n}").status_code for n in (0, 1, 2)] == [404, 200, 404]


def test_rounds_of_breakers_and_rounds_with_no_move_have_a_recap(served, client):
    match = served.live_table.store.new_match("breakers", ["Ann", "Bo"])
    address = f"/api/history/matches/{match.id}/rounds/1/recap"
    assert client.get(address).json.items() >= {"moves": [], "turning_point": None, "longest_turn": None}.items()
    match.enter(lay(0, 7, 7))
    assert client.get(address).json["longest_turn"] == {"seat": 0, "move": 1, "pieces": 2}


@pytest.mark.parametrize(
    ("race", "winners", "away", "found"),
    [
        ([[2, 5], [1, 5], [0, 5]], [0], [], None),  # ahead from the deal
        ([[2, 2, 0], [1, 2, 0], [0, 2, 0]], [0], [2], {"move": 1, "behind": 0}),
        ([[2, 2], [2, 2]], [0], [], None),  # people gave it to somebody who never led
    ],
)
def test_not_every_round_has_a_turning_point(race, winners, away, found):
    assert turning_point(race, winners, away) == found


def test_pictures_of_moves_keep_to_their_cap_and_crowd_out_no_call(served, client, match_url, monkeypatch):
    match, store, small = served.live_table.match, served.live_table.store, jpeg(picture(40, 40))
    monkeypatch.setattr(pictures, "MOVES_BYTES", 2 * len(small))
    match.refereeing.picture_round_end({"after": small})
    for step in match.refereeing.revise(add=[Step(build(card)) for card in (1, 2, 3)]):
        match.refereeing.picture_moves({step: {"pile": small}})
    moves = client.get(f"/api/history/matches/{match.id}/rounds/1/recap").json["moves"]
    assert ([bool(move["pictures"]) for move in moves], store.pictures.usage()[0]) == ([False, True, True], 3)
    assert client.get(f"/api/history/matches/{match.id}").json["pictures"] == 3
