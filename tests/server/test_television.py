"""A television's short code, and the little that it may ask for."""

import json
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from companion.games.core import Foul
from companion.server.access import television as module
from fixtures.matches import pair
from tests.games.tables import build
from tests.server.test_guards import every_route


@pytest.fixture
def code(client):
    return client.post("/api/network/television", json={"open": True}).json["television"]["code"]


@pytest.fixture
def television(served):
    television = served.app.test_client()
    television.environ_base[module.MARK] = True
    return television


def enter(television, code):
    return television.post("/code", data={"code": code}).status_code


@pytest.mark.slow
def test_it_may_watch_and_nothing_else(served, client, match_url, television, code):
    served.live_table.match.refereeing.call_foul(build(9), Foul("out_of_sequence", "No."), pictures=pair())
    client.post("/api/network", json={"open": True})
    assert television.get("/api/live").status_code == 403
    assert enter(television, f"{code[:3]} {code[3:]}") == 303
    allowed = {
        path for method, path in every_route(served.app) if television.open(path, method=method).status_code != 403
    }
    assert allowed == {"/", "/scoreboard", "/api/live", "/language.js", "/static/logo.svg"}
    live = television.get("/api/live")
    assert (live.json["match"]["fouls"][0]["pictures"], served.live_table.network.secret in live.text) == ({}, False)


def test_a_code_is_used_once(television, code):
    assert [enter(television, code) for _ in range(2)] == [303, 403]


def test_a_code_expires(television, client, monkeypatch):
    monkeypatch.setattr(module.secrets, "randbelow", lambda _: 123456)
    monkeypatch.setattr(module, "CODE_SECONDS", 0)
    client.post("/api/network/television", json={"open": True})
    assert enter(television, "123456") == 403


def test_wrong_guesses_use_a_code_up(television, code):
    assert {enter(television, "wrong") for _ in range(module.GUESSES)} | {enter(television, code)} == {403}


def test_a_new_secret_shuts_it_out(client, television, code):
    enter(television, code)
    client.post("/api/network/secret")
    assert television.get("/api/live").status_code == 403


def test_its_own_port_never_counts_as_the_computer_and_outlasts_a_restart(start):
    with start() as served:
        shown = served.app.test_client().post("/api/network/television", json={"open": True}).json["television"]
        admitted = served.live_table.television.redeem(shown["code"])
    with start():
        asking = Request(
            f"http://{shown['address']}/api/live", headers={"Cookie": f"table-companion-television={admitted}"}
        )
        with build_opener(ProxyHandler({})).open(asking) as answer:
            assert "network" not in json.load(answer)
