"""The history's routes."""

import pytest

from companion.history import Store
from companion.history.exchange import exporting, importing
from companion.server.routes import history_api
from tests.history.evenings import bring, eventful, tallied


@pytest.fixture
def store(served):
    return served.live_table.store


def test_every_page_opens_on_an_empty_history(client):
    assert [client.get(page).status_code for page in ("/history", "/history/files", "/players")] == [200] * 3


@pytest.mark.slow
def test_names_stay_text_on_every_page(client, store):
    match = eventful(store)
    player = store.players.named("Zoë").id
    assert client.post(f"/api/history/players/{player}/rename", json={"name": "<b>'\"🎲"}).status_code == 200
    for page in ("/history", f"/history/{match.id}", f"/history/{match.id}/sheet", "/players", f"/players/{player}"):
        text = client.get(page).text
        assert "&lt;b&gt;" in text and "<b>'" not in text


@pytest.mark.slow
def test_the_list_comes_in_pages(client, store, monkeypatch):
    monkeypatch.setattr(history_api, "PAGE_SIZE", 2)
    ids = {tallied(store, ["Ann", "Bo"], 0, [0, 1]).id for _ in range(5)}
    pages = [client.get(f"/api/history/matches?page={page}&game=skipbo").json for page in (1, 2, 3, 4)]
    assert [len(page["matches"]) for page in pages] == [2, 2, 1, 0]
    assert {match["id"] for page in pages for match in page["matches"]} == ids


def test_a_picture_is_served_until_it_is_removed(client, store):
    match = eventful(store)
    picture = client.get(f"/api/history/matches/{match.id}").json["fouls"][0]["pictures"]["after"]
    assert client.get(f"/pictures/{picture}.jpg").mimetype == "image/jpeg"
    client.post(f"/api/history/matches/{match.id}/pictures/remove")
    assert client.get(f"/pictures/{picture}.jpg").status_code == 404


@pytest.mark.parametrize("download", ["export.json", "backup.db"])
def test_a_download_imports_as_the_same_history(client, store, download):
    eventful(store)
    with client.get(f"/api/history/{download}") as response, Store() as other:
        bring(other, response.data)
        assert "".join(exporting.as_json(other)) == "".join(exporting.as_json(store))
        assert client.post("/api/history/import", data=response.data).json["known"] == 3


def test_the_csv_download_tells_excel_its_encoding(client, store):
    eventful(store)
    data = client.get("/api/history/export.csv").data
    assert data.startswith(b"\xef\xbb\xbf") and "Zoë".encode() in data


def test_an_import_past_the_limit_is_refused(client, monkeypatch):
    monkeypatch.setattr(importing, "LARGEST_FILE", 10)
    assert client.post("/api/history/import", data=b" " * 11).status_code == 413


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "reason"),
    [
        ("GET", "matches?since=yesterday", None, 400, "must be a day"),
        ("GET", "matches?page=0", None, 400, "whole number"),
        ("GET", "matches?game=uno", None, 400, "no game"),
        ("GET", "matches/nothing", None, 404, "no such match"),
        ("GET", "matches/{match}/rounds/9", None, 404, "no round 9"),
        ("GET", "players/nobody", None, 404, "no such player"),
        ("POST", "matches/nothing/delete", None, 404, "no such match"),
        ("POST", "players/{ann}/rename", {"name": "bo"}, 400, "already a player"),
        ("POST", "players/{ann}/rename", {}, 400, "missing"),
        ("POST", "players/{ann}/merge", {"into": "nobody"}, 404, "no such player"),
        ("POST", "pictures/keep", {"keep": "no"}, 400, "true or false"),
        ("POST", "import", {"a": "recipe"}, 400, "not an export"),
    ],
)
def test_a_bad_request_gets_a_reason(client, store, method, route, body, status, reason):
    ids = {"match": tallied(store, ["Ann", "Bo"], 0, [0, 1]).id, "ann": store.players.named("Ann").id}
    response = client.open(f"/api/history/{route.format(**ids)}", method=method, json=body)
    assert response.status_code == status and reason in response.json["error"]
