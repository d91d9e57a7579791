"""Paper sheets, bedtime, house rules, and people who come and go."""

import pytest

from companion.history import Store
from companion.history.exchange import exporting
from companion.history.views import reviewing
from tests.history.evenings import bring


@pytest.fixture
def begin(client, served):
    """Starts a match, and gives a way to send it commands. Whatever they wrote must survive an export."""

    def start(players=("Ann", "Bo"), game="skipbo", **options):
        answer = client.post("/api/match", json={"game": game, "players": players} | options)
        assert answer.status_code == 201, answer.json

        def send(command, **asked):
            live = client.post(f"/api/match/{answer.json['match']['id']}/{command}", json=asked).json
            return live.get("match", live)

        return send

    yield start
    store = served.live_table.store
    with Store() as other:
        bring(other, "".join(exporting.as_json(store)))
        assert other.matches() == store.matches()
        assert all(reviewing.replay(other, match["id"], 1) for match in other.matches())


def discard(seat):
    return {"seat": seat, "from": "hand", "card": 9, "to": "discard1"}


def test_a_match_has_its_own_date_and_points_as_they_were_written(begin, client):
    send = begin(started_at="2021-03-04T18:00:00.000Z")
    assert send("end-round", winner=0, points=[72, 0])["totals"] == [72, 0]
    send("deal")
    assert send("end-round", points=[0, 430])["tally"]["winners"] == [1]
    assert client.get("/api/history/matches?until=2021-03-05").json["matches"][0]["totals"] == [72, 430]


def test_a_match_starts_from_totals_carried_over(begin):
    match = begin(totals=[470, 120])("end-round", winner=0, left=[0, 1])
    assert (match["totals"], match["winners"]) == ([500, 120], ["Ann"])


def test_a_paper_sheet_is_added_once_and_leaves_the_table_alone(begin, client):
    begin()
    sheet = {"game": "skipbo", "started_at": "2019-12-24", "players": ["Ann", "Cy"], "rounds": [[60, None], [0, 35]]}
    added = client.post("/api/history/matches", json=sheet).json
    assert client.get(f"/api/history/matches/{added['id']}").json["winners"] == ["Ann"]
    assert client.post("/api/history/matches", json=sheet).status_code == 409
    assert client.get("/api/live").json["match"]["players"] == ["Ann", "Bo"]
    for wrong in ({"rounds": []}, {"rounds": [[1]]}, {"started_at": "2999-01-01"}, {"players": ["Ann", "ann"]}):
        assert client.post("/api/history/matches", json=sheet | wrong).status_code == 400


def test_the_target_is_lowered_between_rounds(begin):
    send = begin()
    send("end-round", winner=0, left=[0, 7])
    assert not send("seat", players=["Ann", "Bo"], rules={"target": 100})["over"]
    send("deal")
    assert send("end-round", winner=0, left=[0, 3])["winners"] == ["Ann"]


def test_a_target_that_somebody_has_passed_ends_the_match_until_that_is_undone(begin):
    send = begin()
    send("end-round", winner=1, left=[7, 0])
    assert send("seat", players=["Ann", "Bo"], rules={"target": 50})["winners"] == ["Bo"]
    assert not send("undo")["over"]


def test_rounds_ends_the_match_after_that_many(begin):
    send = begin(rules={"rounds": 2})
    assert not send("end-round", winner=0, left=[0, 7])["over"]
    send("deal")
    assert send("end-round", winner=1, left=[1, 0])["winners"] == ["Ann"]


def test_lowest_wins_gives_the_match_to_the_lowest_total(begin):
    match = begin(["Ann", "Bo", "Cy"], rules={"lowest_wins": True, "target": 50})(
        "end-round", winner=1, left=[2, 0, 12]
    )
    assert (match["totals"], match["winners"], match["why"]) == ([10, 0, 60], ["Bo"], "The lowest total wins.")


def test_calling_time_ends_the_round_and_the_match_in_one_step(begin):
    send = begin()
    match = send("end-round", time=True, last=True, left=[9, 4])
    assert (match["totals"], match["winners"]) == ([0, 70], ["Bo"])
    match = send("undo")
    assert (match["over"], match["tally"]) == (False, None)


def test_play_passes_by_whoever_has_left_and_they_are_not_dealt_in_again(begin):
    send = begin(["Ann", "Bo", "Cy"], stock=10)
    send("leave", seat=1)
    assert send("play", move=discard(0))["view"]["turn"] == 2
    assert "two players" in send("leave", seat=2)["error"]
    assert send("end-round", winner=0, left=[0, None, 2])["totals"] == [35, 0, 0]
    assert send("deal")["players"] == ["Ann", "Cy"]


@pytest.mark.parametrize("game", ["skipbo", "breakers"])
def test_a_leaver_can_come_back(begin, game):
    send = begin(["Ann", "Bo", "Cy"], game)
    assert send("leave", seat=0)["view"]["turn"] == 1
    match = send("join", player="ann", after=0)
    assert (match["view"]["away"], match["next_players"]) == ([], ["Ann", "Bo", "Cy"])


def test_somebody_joins_and_everyone_keeps_their_piles(begin):
    send = begin(stock=10)
    send("play", move=discard(0))
    send("play", move={"seat": 1, "from": "stock", "card": 1, "to": "build1"})
    match = send("join", player="Cy", after=0, left=7)
    assert (match["players"], match["view"]["left"], match["view"]["turn"]) == (["Ann", "Cy", "Bo"], [10, 7, 9], 2)
    assert match["steps"][1]["text"].startswith("Bo built")
    send("play", move=discard(2))
    assert send("play", move=discard(0))["view"]["turn"] == 1
    for _ in range(3):
        match = send("undo")
    assert (match["players"], match["view"]["left"]) == (["Ann", "Bo"], [10, 9])


def test_somebody_joins_a_round_of_breakers(begin):
    send = begin(game="breakers")
    send("play", move={"seat": 0, "tiles": [4, 4]})
    send("join", player="Cy", after=1, left=10)
    send("play", move={"seat": 1, "tiles": []})
    match = send("play", move={"seat": 2, "tiles": [5, 5]})
    assert (match["view"]["left"][2], match["fouls"]) == (8, [])


def test_the_familys_rules_are_kept_and_the_defaults_stay(client):
    kept = client.post("/api/house-rules", json={"game": "skipbo", "rules": {"discard_wilds": False}}).json
    assert kept["house_rules"]["skipbo"]["discard_wilds"] is False
    assert client.post("/api/house-rules", json={"game": "skipbo", "rules": {"cheat": True}}).status_code == 400
    match = client.post("/api/match", json={"game": "skipbo", "players": ["Ann", "Bo"]}).json["match"]
    assert match["setup"]["rules"]["discard_wilds"] is True
