import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.games.core import Foul
from companion.history import Option, Step
from companion.server.routes.match import COMMANDS

ONE = {"seat": 0, "from": "hand", "card": 1, "to": "build1"}
WILD = ONE | {"card": "W"}


def shown(response):
    assert response.status_code == 200, response.json
    return response.json["match"]


def test_an_empty_database_opens_on_the_new_match_page(client):
    assert "Start the match" in client.get("/").text
    assert client.get("/api/live").json["match"] is None


def test_a_tapped_move_is_refereed(client, match_url):
    assert shown(client.post(f"{match_url}/play", json={"move": ONE}))["view"]["builds"][0]["needs"] == 2
    [foul] = shown(client.post(f"{match_url}/play", json={"move": ONE | {"card": 9}}))["fouls"]
    assert foul["reason"] == "That pile needs a 2, not a 9."
    stood = shown(client.post(f"{match_url}/rule", json={"foul": foul["id"], "how": "stood"}))
    assert stood["view"]["builds"][0]["needs"] == 10


def test_two_people_tapping_the_same_fix_apply_it_once(served, client, guest, match_url):
    asked = {"move": WILD, "seen": client.get("/api/live").json["match"]["seen"]}
    client.post(f"{match_url}/insert", json=asked)
    served.live_table.match.refereeing.note("The camera wrote something in between.")
    match = shown(guest.post(f"{match_url}/insert", json=asked))
    assert match["moves"] == 1
    assert shown(guest.post(f"{match_url}/insert", json=asked | {"seen": match["seen"]}))["moves"] == 2


def test_two_people_tapping_undo_take_back_one_move(client, match_url):
    client.post(f"{match_url}/play", json={"move": WILD})
    undo = shown(client.post(f"{match_url}/play", json={"move": WILD}))["undo"]
    for _ in range(2):
        match = shown(client.post(f"{match_url}/undo", json={"act": undo["act"]}))
    assert match["moves"] == 1
    assert shown(client.post(f"{match_url}/redo", json={}))["moves"] == 2


def test_editing_an_earlier_round_changes_the_totals(client, match_url):
    tallied = shown(client.post(f"{match_url}/end-round", json={"winner": 0, "left": [0, 9]}))
    assert tallied["tally"]["working"] == "25 + 5 \N{MULTIPLICATION SIGN} 9 = 70"
    client.post(f"{match_url}/deal", json={})
    edited = shown(client.post(f"{match_url}/end-round", json={"winner": 1, "left": [2, 0], "round": 1}))
    assert (edited["round"], edited["totals"]) == (2, [0, 35])


def test_an_answer_applies_its_steps(served, client, match_url):
    question = served.live_table.match.refereeing.ask(
        "Did a 1 go down?", [Option("No"), Option("Yes", add=[Step(ONE)])]
    )
    match = shown(client.post(f"{match_url}/answer", json={"question": question, "option": 1}))
    assert (match["questions"], match["moves"]) == ([], 1)


def test_a_waiting_page_hears_of_the_referees_call(served, client, match_url):
    live = client.get("/api/live").json
    served.live_table.match.refereeing.call_foul(
        ONE | {"card": 9}, Foul("out_of_sequence", "That pile needs a 1, not a 9.")
    )
    for _ in range(3):  # a change from before the foul may be announced first
        if not live["match"]["fouls"]:
            live = client.get("/api/live", query_string={"after": live["version"]}).json
    assert live["match"]["fouls"][0]["name"] == "Ann"


@pytest.mark.slow
def test_a_rematch_keeps_the_table_and_is_made_once(served, client, match_url):
    client.post(f"{match_url}/end-round", json={"winner": 0})
    first, second = (shown(client.post(f"{match_url}/rematch")) for _ in range(2))
    assert first["id"] == second["id"] and served.live_table.store.count() == 2
    assert (first["players"], first["view"]["left"], first["view"]["turn"]) == (["Ann", "Bo"], [10, 10], 1)


def test_an_unfinished_match_is_offered_and_resumed(client, match_url):
    client.post(f"{match_url}/play", json={"move": ONE})
    client.post("/api/match", json={"game": "breakers", "players": ["Cy", "Dee"]})
    assert client.post(f"{match_url}/play", json={"move": ONE}).status_code == 409
    offered = client.get("/api/setup").json
    assert (len(offered["unfinished"]), offered["players"]) == (1, ["Ann", "Bo", "Cy", "Dee"])
    assert shown(client.post(f"{match_url}/resume"))["players"] == ["Ann", "Bo"]


def test_a_match_starts_in_mid_round_from_the_counts(client):
    asked = {"game": "skipbo", "players": ["Ann", "Bo"], "left": [12, 7], "first": 1}
    view = client.post("/api/match", json=asked).json["match"]["view"]
    assert (view["left"], view["turn"]) == ([12, 7], 1)


@pytest.mark.parametrize(
    ("path", "request_", "status", "reason"),
    [
        ("/api/match", {"json": {"game": "chess", "players": ["A", "B"]}}, 400, "no game called"),
        ("/api/match", {"json": {"game": "skipbo", "players": ["Ann"]}}, 400, "2 to 6"),
        ("/api/match", {"json": {"game": "skipbo", "players": ["Ann", "ann "]}}, 400, "same player"),
        ("/api/match", {"json": {"game": "skipbo"}}, 400, '"players" is missing'),
        ("/api/match", {"json": [1]}, 400, "must be an object"),
        ("/api/match", {"data": "{", "content_type": "application/json"}, 400, "not JSON"),
        ("/api/match", {"data": "[" * 100_000, "content_type": "application/json"}, 400, "not JSON"),
        ("/api/match", {"data": {"game": "skipbo"}}, 415, "application/json"),
        ("/api/match", {"json": {"game": "x" * 2_000_000}}, 413, "larger than 1 MB"),
        ("/api/match/nothing/undo", {"json": {}}, 404, "no such match"),
        ("{match}/cheat", {"json": {}}, 404, "no command"),
        ("{match}/play", {"json": {"move": ONE | {"card": 13}}}, 400, "1 to 12"),
        ("/api/live", {}, 405, "not allowed"),
    ],
)
def test_a_bad_request_gets_a_4xx_with_its_reason(client, match_url, path, request_, status, reason):
    response = client.post(path.format(match=match_url), **request_)
    assert (response.status_code, reason in response.json["error"]) == (status, True), response.json


WORDS = "move step before patch foul how question option act paused winner left round first players stock teams seen "
WORDS += "game rules seat from to card tiles turn kind number refereeing table points penalty held stocks builds"
KEYS = st.sampled_from(WORDS.split())
LEAVES = st.one_of(st.integers(-1, 3), st.sampled_from([None, True, 1.5, 1e400, 10**30, "", "W", "skipbo", "\ud800"]))
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3))
SOUND = {
    "game": "skipbo", "players": ["Ann", "Bo"], "move": ONE, "step": 3, "patch": {"turn": 1}, "foul": 3, "how": "stood",
    "question": 3, "option": 0, "paused": False, "winner": 0, "kind": "none", "refereeing": True, "table": None,
}  # fmt: skip
OTHER_ROUTES = ["/api/camera", "/api/camera/refereeing", "/api/layout", "/api/teaching/taps", "/api/teaching/forget"]


@pytest.mark.slow
@settings(max_examples=30, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(changes=st.dictionaries(KEYS, VALUES, min_size=1, max_size=6))
def test_no_json_makes_a_route_fail(client, changes):
    usual = {"game": "skipbo", "players": ["Ann", "Bo"]}
    mixed = {
        key: value for key, value in changes.items() if key in ("rules", "left", "stock", "teams", "first", *usual)
    }
    responses = [client.post("/api/match", json=usual | mixed), client.post("/api/match", json=usual)]
    commands = [f"/api/match/{responses[-1].json['match']['id']}/{command}" for command in COMMANDS]
    responses += [client.post(path, json=SOUND | changes) for path in commands + OTHER_ROUTES]
    for response in responses:
        assert response.status_code < 400 or (response.status_code < 500 and response.json["error"])


def test_every_json_route_and_command_is_documented(served):
    docs = "".join(page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
    docs = re.sub(r"<[^<>]+>|\{[a-z_]+\}|(?<=/)[A-Z]+\b", "*", docs)
    rules = [rule.rule for rule in served.app.url_map.iter_rules() if not rule.endpoint.startswith("history")]
    wanted = [re.sub(r"<[^<>]+>", "*", rule) for rule in rules if rule.startswith("/api/")]
    assert [name for name in wanted + [f"`{command}`" for command in COMMANDS] if name not in docs] == []
