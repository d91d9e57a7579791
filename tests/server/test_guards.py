import re

import pytest

from companion.server.access.guards import COOKIE

HTTPS = {"base_url": "https://localhost"}


def every_route(app):
    """Each route with each of its methods, its blanks filled in."""
    adapter = app.url_map.bind("localhost")
    blanks = {"name": "camera", "filename": "logo.svg"}
    for rule in app.url_map.iter_rules():
        values = {name: blanks.get(name, 1) for name in rule.arguments}
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            try:
                yield method, adapter.build(rule.endpoint, values, method)
            except ValueError:  # a blank that takes only certain words
                yield method, rule.rule


@pytest.mark.slow
def test_nothing_is_served_to_the_home_network_without_the_secret(served, guest):
    stranger = served.app.test_client()
    routes = list(every_route(served.app))
    assert len(routes) > 30
    for method, path in [*routes, ("GET", "/no-such-page")]:
        response = stranger.open(path, method=method, **HTTPS)
        assert response.status_code == 403, path
        assert "QR code" in response.text and not re.search("src=|href=", response.text)


@pytest.mark.slow
@pytest.mark.parametrize("secret", ["aaaaa-aaaaa-aaaaa", "None", "é"])
def test_a_wrong_secret_lets_nobody_in(served, guest, secret):
    stranger = served.app.test_client()
    assert stranger.get(f"/join/{secret}", **HTTPS).status_code == 403
    stranger.set_cookie(COOKIE, secret)
    assert stranger.get("/api/live", **HTTPS).status_code == 403


def test_the_secret_moves_into_a_cookie_that_scripts_cannot_read(guest):
    cookie = guest.get_cookie(COOKIE)
    assert cookie.secure and cookie.http_only
    assert guest.get("/api/live").status_code == 200


@pytest.mark.slow
def test_a_secret_typed_in_capitals_is_accepted(served, guest):
    typed = served.app.test_client().get(f"/join/{served.live_table.network.secret.upper()}?page=phone", **HTTPS)
    assert (typed.status_code, typed.location) == (303, "/phone")


def test_a_new_code_shuts_out_those_who_had_the_old(client, guest):
    client.post("/api/network/secret")
    assert guest.get("/api/live").status_code == 403


@pytest.mark.parametrize("host", ["other.example", "localhost.example", "127.0.0.1.example:80", "[", ""])
def test_a_foreign_host_is_refused_on_both_ports(client, guest, host):
    for asker in (client, guest):
        response = asker.get("/api/live", headers={"Host": host})
        assert response.status_code in (400, 403)
        assert "version" not in response.text


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://localhost:3000", "https://localhost"])
def test_a_foreign_origin_is_refused(client, match_url, origin):
    response = client.post(f"{match_url}/finish", json={}, headers={"Origin": origin})
    assert (response.status_code, "Origin" in response.json["error"]) == (403, True)
    assert not client.get("/api/live", headers={"Origin": "http://localhost"}).json["match"]["over"]


def test_another_site_may_link_to_the_page_but_not_embed_the_camera(client):
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert client.get("/", headers=foreign | {"Sec-Fetch-Dest": "document"}).status_code == 200
    assert client.get("/api/camera/preview.jpg", headers=foreign | {"Sec-Fetch-Dest": "image"}).status_code == 403


@pytest.mark.parametrize(
    ("path", "asked"),
    [
        ("/api/camera", {"kind": "stream", "address": "http://127.0.0.1/"}),
        ("/api/camera", {"kind": "video", "path": "game.mp4"}),
        ("/api/network", {"open": False}),
        ("/api/network/secret", {}),
    ],
)
def test_only_the_computer_itself_names_addresses_and_paths_or_works_the_door(guest, path, asked):
    response = guest.post(path, json=asked)
    assert response.status_code == 403
    assert response.json["error"].startswith("Only the computer")


@pytest.mark.slow
@pytest.mark.parametrize("number", ["game.mp4", "http://127.0.0.1/"])
def test_a_camera_number_cannot_be_a_path_or_an_address(guest, number):
    assert guest.post("/api/camera", json={"kind": "computer", "number": number}).status_code == 400


def test_pages_may_load_nothing_from_another_host(client):
    assert "default-src 'self'" in client.get("/").headers["Content-Security-Policy"]
