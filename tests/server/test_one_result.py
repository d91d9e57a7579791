"""Where house rules, corrections and people's comings and goings meet, every page has the one right result."""

import re

import pytest

FOUR, THREE = ["Ann", "Bo", "Cy", "Di"], ["Ann", "Bo", "Cy"]
LOWEST = {"lowest_wins": True}
PAPER = {"game": "skipbo", "started_at": "2019-12-24", "players": ["Ann", "Bob"], "rounds": [[60, 0], [0, 35]]}


def commands(client, match_id):
    def send(command, **asked):
        answer = client.post(f"/api/match/{match_id}/{command}", json=asked)
        return answer.json.get("match") or answer.json | {"status": answer.status_code}

    send.id = match_id
    return send


@pytest.fixture
def begin(client):
    def start(players=("Ann", "Bo"), game="skipbo", **options):
        return commands(
            client, client.post("/api/match", json={"game": game, "players": players} | options).json["match"]["id"]
        )

    return start


@pytest.fixture
def paper(client):
    """A sheet that was typed in, and is then put on the table to be corrected."""
    send = commands(client, client.post("/api/history/matches", json=PAPER).json["id"])
    send("resume")
    return send


def first_card(source="hand"):
    return {"seat": 0, "from": source, "card": 1, "to": "build1"}


def players(client):
    return {player["name"]: player for player in client.get("/api/history/players").json["players"]}


@pytest.mark.parametrize("ending", [{"winner": 0, "left": [0, 0, 0, 16]}, {"time": True, "left": [1, 0, 2, 16]}])
def test_a_loser_whose_partner_still_has_cards_may_have_none(begin, ending):
    assert begin(FOUR, teams=True)("end-round", **ending)["totals"] == [105, 0, 105, 0]


def test_no_count_is_invented_for_a_round_that_is_given_to_another_side_or_to_nobody(begin):
    send = begin(FOUR, teams=True)
    send("end-round", winner=0, left=[0, 0, 0, 16])
    assert "Say how many" in send("end-round", winner=1)["error"]
    assert send("end-round", winner=None)["tally"]["left"] == [0, 0, 0, 16]
    assert send("end-round", winner=1, left=[3, 0, 0, 0])["totals"] == [0, 40, 0, 40]


@pytest.mark.parametrize(("game", "totals"), [("skipbo", [25, 0, 0]), ("breakers", [5, 0, 0])])
def test_with_lowest_wins_a_leaver_is_not_scored_and_does_not_win_by_leaving(begin, client, game, totals):
    send = begin(THREE, game, rules=LOWEST)
    send("leave", seat=2)
    match = send("end-round", winner=1, left=[5, 0, None])
    assert (match["totals"], match["over"]) == (totals, False)
    send("deal")
    match = send("end-round", winner=0, left=[0, 1], last=True)
    assert (match["winners"], [row["place"] for row in match["standings"]]) == (["Bo"], [2, 1, 3])
    assert match["why"] == "The lowest total wins, among those who played the most rounds."
    record = client.get(f"/api/history/players/{players(client)['Cy']['id']}").json["games"][0]
    assert [(rival["ahead"], rival["behind"]) for rival in record["head_to_head"]] == [(0, 1), (0, 1)]
    board = client.get("/api/history/leaderboard").json
    assert [row["name"] for row in board["players"]] == ["Bo", "Ann", "Cy"]
    assert [record["value"] for record in board["records"] if record["kind"] == "widest_win"] == [totals[0] * 4 // 5]


@pytest.mark.parametrize("dealt", [False, True])
def test_switching_to_lowest_wins_scores_the_whole_match_that_way(begin, dealt):
    send = begin()
    send("end-round", winner=0, left=[0, 4])
    if dealt:
        send("deal")
    assert send("seat", players=["Ann", "Bo"], rules=LOWEST)["totals"] == [0, 20]
    match = send("finish")
    assert (match["winners"], match["why"]) == (["Ann"], "The lowest total wins.")
    send("undo")
    assert send("undo")["totals"] == [45, 0]


def test_points_that_were_written_down_cannot_be_turned_round(begin):
    assert "cannot be scored" in begin(totals=[200, 0])("seat", players=["Ann", "Bo"], rules=LOWEST)["error"]


@pytest.mark.slow
def test_with_lowest_wins_a_tally_says_whose_points_are_whose(begin):
    def working(*table, left, **options):
        return begin(*table, rules=LOWEST, **options)("end-round", winner=1, left=left)["tally"]["working"].replace(
            "\xd7", "x"
        )

    assert working(THREE, left=[2, 0, 12]) == "Ann: 5 x 2 = 10; Cy: 5 x 12 = 60"
    assert working(FOUR, teams=True, left=[2, 0, 1, 0]) == "Ann and Cy: 5 x 3 = 15"
    assert working(THREE, "breakers", left=[2, 0, 12]) == "Ann: 1 x 2 = 2; Cy: 1 x 12 = 12"


@pytest.mark.parametrize("leavers", [[0], [3], [1, 2]])
def test_leaving_and_coming_back_keeps_the_seats_the_teams_and_the_stock_sizes(begin, leavers):
    send = begin(FOUR, teams=True, stock=[10, 5, 35, 7], rules={"big_stocks": True})
    send("play", move=first_card())
    for seat in leavers:
        send("leave", seat=seat)
    send("seat", players=[name for seat, name in enumerate(FOUR) if seat not in leavers], rules={"target": 900})
    for seat in leavers:
        send("join", player=FOUR[seat], after=0)
    send("end-round", winner=0, left=[0, 1, 0, 1])
    match = send("deal")
    assert (match["players"], match["view"]["left"], match["view"]["teams"]) == (FOUR, [10, 5, 35, 7], [[0, 2], [1, 3]])


def test_a_leaver_cannot_win_the_round_and_a_team_cannot_play_alone(begin):
    send = begin(THREE)
    send("leave", seat=2)
    for command, asked in [("end-round", {"winner": 2, "left": [3, 4, 0]}), ("adjust", {"patch": {"winner": 2}})]:
        assert send(command, **asked)["error"] == "Cy has left, and cannot win this round."
    send = begin(FOUR, teams=True)
    send("leave", seat=1)
    assert "two teams" in send("leave", seat=3)["error"]


def test_a_leaver_who_is_seated_again_before_the_first_move_plays(begin):
    send = begin(THREE)
    send("leave", seat=2)
    assert send("seat", players=THREE)["view"]["away"] == []


@pytest.mark.parametrize("stock", [30, [5, 30]])
def test_bedtime_gives_nothing_for_a_round_in_which_nobody_has_played(begin, stock):
    send = begin(stock=stock)
    send("end-round", winner=1, left=[1, 0])
    dealt = send("deal")["view"]["left"]
    assert send("end-round", time=True, left=dealt)["totals"] == [0, 30]
    send("undo")
    match = send("end-round", time=True, last=True, left=dealt)
    assert (match["totals"], match["winners"], len(match["tallies"])) == ([0, 30], ["Bo"], 1)


def test_a_round_that_bedtime_ended_can_be_corrected(begin):
    send = begin()
    assert send("end-round", time=True, last=True, left=[9, 4])["tally"]["time"]
    match = send("end-round", round=1, time=True, left=[3, 4])
    assert (match["totals"], match["winners"]) == ([45, 0], ["Ann"])


def test_a_raised_target_counts_for_the_round_in_play_and_for_corrections(begin):
    send = begin(rules={"target": 100})
    send("end-round", winner=0, left=[0, 1])
    send("deal")
    send("play", move=first_card() | {"seat": 1})
    send("seat", players=["Ann", "Bo"], rules={"target": 500})
    match = send("end-round", winner=1, left=[20, 0])
    assert (match["target"], match["totals"], match["over"]) == (500, [30, 125], False)
    assert not send("end-round", round=1, winner=0, left=[0, 20])["over"]


@pytest.mark.parametrize("command", ["names", "seat"])
def test_putting_a_name_right_keeps_that_seats_carried_total_and_its_stock(begin, command):
    send = begin(["Ann", "Bob"], totals=[200, 450], stock=[30, 5])
    assert send(command, players=["Ann", "Bo"])["totals"] == [200, 450]
    send("end-round", winner=0, left=[0, 4])
    match = send("names", players=["Ann", "Bob"], round=1)
    assert (match["totals"], match["next_setup"]["stock"]) == ([245, 450], [30, 5])


def test_names_that_move_round_leave_a_rounds_result_as_it_is(begin):
    send = begin(stock=[1, 9])
    send("play", move=first_card("stock"))
    assert send("names", players=["Bo", "Ann"])["totals"] == [70, 0]


def test_a_paper_matchs_points_are_corrected_and_its_winner_follows(paper):
    match = paper("end-round", round=2, points=[0, 85])
    assert (match["totals"], match["winners"], match["over"]) == ([60, 85], ["Bob"], True)
    assert paper("undo")["winners"] == ["Ann"]
    assert paper("redo")["winners"] == ["Bob"]
    assert paper("end-round", round=1, points=[0, 5])["tallies"][0]["winners"] == [1]


def test_a_paper_match_keeps_its_points_and_its_winner_when_a_name_is_put_right(paper, client):
    assert paper("names", round=1, players=["Anne", "Bob"])["standings"][0]["total"] == 60
    match = paper("names", round=2, players=["Anne", "Bob"])
    assert (match["totals"], match["winners"]) == ([60, 35], ["Anne"])
    assert client.get(f"/history/{paper.id}").status_code == 200


def test_written_points_give_way_only_to_a_whole_count(paper):
    assert "written down" in paper("end-round", round=1, winner=1)["error"]
    assert "written down" in paper("adjust", patch={"left": [3, None]})["error"]
    assert paper("end-round", round=1, winner=0, left=[0, 2])["totals"] == [35, 35]


def test_a_round_that_is_taken_up_again_goes_on_counting(begin):
    send = begin(stock=5)
    send("end-round", winner=0, left=[0, 4])
    send("adjust", patch={"left": [2, None]})
    assert send("play", move=first_card("stock"))["view"]["left"] == [1, 4]


@pytest.mark.slow
def test_won_so_many_of_so_many_is_the_same_on_every_page(begin, client):
    begin()("end-round", winner=0, left=[0, 4], last=True)
    begin()("end-round", winner=1, left=[4, 0], last=True)
    begin()("end-round", winner=0, left=[0, 4])
    begin()
    ann = players(client)["Ann"]
    board = next(row for row in client.get("/api/history/leaderboard").json["players"] if row["name"] == "Ann")
    for record in (ann["games"]["skipbo"], board, client.get(f"/api/history/players/{ann['id']}").json["games"][0]):
        assert [record[key] for key in ("plays", "finished", "wins", "rounds", "rounds_won")] == [3, 2, 1, 3, 2]
    for page in ("/players", "/leaderboard", f"/players/{ann['id']}"):
        assert {"1 of 2", "2 of 3"} <= set(re.findall(r"\d+ of \d+", client.get(page).text))


def test_a_deleted_match_does_not_keep_two_players_from_being_merged(begin, client):
    send = begin(["Ann", "Annie"])
    ids = {name: player["id"] for name, player in players(client).items()}

    def merge():
        return client.post(f"/api/history/players/{ids['Annie']}/merge", json={"into": ids["Ann"]}).status_code

    assert merge() == 400  # they are at the table
    send("end-round", winner=0, left=[0, 4])
    client.post(f"/api/history/matches/{send.id}/delete")
    assert merge() == 200
    assert "Separate them" in client.post(f"/api/history/matches/{send.id}/restore").json["error"]


@pytest.mark.parametrize(
    ("meanwhile", "asked"),
    [
        ("play", {"move": first_card("stock")}),
        ("adjust", {"patch": {"stocks": [{"seat": 1, "count": 3}]}}),
        ("leave", {"seat": 1}),
        ("names", {"players": ["Bo", "Ann", "Cy"]}),
        ("seat", {"players": ["Cy", "Bo", "Ann"]}),
        ("end-round", {"winner": 1, "left": [1, 0, 1]}),
    ],
)
def test_a_stale_end_round_dialog_overwrites_nothing(begin, meanwhile, asked):
    send = begin(THREE)
    send(meanwhile, **asked)
    assert send("end-round", seen=1, round=1, winner=0, left=[0, 30, 30])["status"] == 409


@pytest.mark.parametrize(
    "meanwhile",
    [
        [("leave", {"seat": 1}), ("join", {"player": "Bo", "after": 0})],
        [("names", {"players": ["Bo", "Ann", "Cy"]})],
    ],
)
def test_a_seat_change_that_waits_for_the_next_round_is_not_wiped(begin, meanwhile):
    send = begin(THREE)
    send("play", move=first_card())
    send("seat", players=["Di", "Cy", "Bo", "Ann"], stock=[5, 6, 7, 8], first=3)
    assert send("seat", seen=2, players=THREE)["status"] == 409
    for command, asked in meanwhile:
        send(command, **asked)
    send("end-round", winner=0, left=[0, 1, 1])
    match = send("deal")
    assert (match["players"], match["view"]["left"], match["view"]["turn"]) == (
        ["Di", "Cy", "Bo", "Ann"],
        [5, 6, 7, 8],
        3,
    )


@pytest.mark.parametrize(("game", "target"), [("skipbo", 500), ("breakers", 50)])
def test_an_evening_is_one_round_three_rounds_or_a_race_to_the_target(begin, client, game, target):
    lengths = next(offer for offer in client.get("/api/setup").json["games"] if offer["name"] == game)["lengths"]
    assert [length["label"] for length in lengths] == ["One round", "Three rounds", f"To {target}"]
    for length, rounds in zip(lengths, [1, 3, 2], strict=True):
        send, left = begin(FOUR, game, rules=length["rules"]), [0, 16, 16, 16]
        over = [send("end-round", winner=0, left=left, next=True)["over"] for _ in range(rounds)]
        assert over == [False] * (rounds - 1) + [True]


def test_the_next_result_takes_one_command_and_one_undo(begin):
    send = begin()
    send("end-round", winner=0, left=[0, 4], next=True)
    assert send("end-round", winner=1, left=[0, 0], next=True)["status"] == 400
    match = send("end-round", winner=1, left=[2, 0], next=True)
    assert (match["round"], match["totals"], match["undo"]["text"]) == (2, [45, 35], "Bo went out; Ann has 2 left")
    assert send("undo")["round"] == 1


def test_finishing_for_tonight_closes_a_match_in_mid_round_with_its_standing(begin):
    send = begin(THREE)
    send("end-round", winner=2, left=[1, 1, 0])
    send("end-round", winner=0, left=[0, 4, 4], next=True)
    send("deal")
    send("play", move=first_card() | {"seat": 2})
    match = send("finish")
    assert (match["winners"], [row["place"] for row in match["standings"]]) == (["Ann"], [1, 3, 2])


def test_a_match_in_which_nothing_happened_is_not_listed(begin, client):
    begin()("finish")
    begin()
    assert client.get("/api/history/matches").json["count"] == len(client.get("/api/setup").json["unfinished"]) == 0
    begin()("play", move=first_card())
    assert client.get("/api/history/matches").json["count"] == len(client.get("/api/setup").json["unfinished"]) == 1


def test_a_match_with_a_tally_that_nobody_counted_says_so_until_it_is_counted(begin, client):
    send = begin(rules={"target": 0})
    send("end-round", winner=0)
    for page in ("/history", f"/history/{send.id}"):
        assert "Not checked" in client.get(page).text
    send("end-round", round=1, winner=0, left=[0, 4])
    for page in ("/history", f"/history/{send.id}"):
        assert "Not checked" not in client.get(page).text
