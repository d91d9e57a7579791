"""Whole matches: round after round, with people coming and going."""

import pytest

from companion.errors import BadInput
from companion.history import Step
from fixtures.matches import play_match
from tests.games.tables import build


def win_and_deal(match, winner=0):
    match.end_round(winner, [1] * len(match.players))
    match.dealer.deal()


def totals(match):
    return {player["name"]: player["total"] for player in match.snapshot()["standings"]}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "target"), [("skipbo", 500), ("breakers", 50)])
def test_the_first_to_the_target_wins_the_match(store, game, target):
    snapshot = play_match(store, game, ["Ann", "Bo", "Cy", "Di"], seed=1).snapshot()
    (winner,) = (player for player in snapshot["standings"] if player["won"])
    assert winner["race"][-2] < target <= winner["race"][-1]
    assert (snapshot["winners"], snapshot["over"]) == ([winner["name"]], True)


@pytest.mark.parametrize("game", ["skipbo", "breakers"])
def test_switch_target_zero_plays_a_single_round(store, game):
    match = store.new_match(game, ["Ann", "Bo"], rules={"target": 0})
    match.end_round(1, [3, 0])
    assert match.snapshot()["winners"] == ["Bo"]
    with pytest.raises(BadInput, match="over"):
        match.dealer.deal()


def test_partners_win_the_match_together(store):
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True, rules={"target": 60})
    match.end_round(2, [None, 3, None, 4])
    assert match.snapshot()["winners"] == ["Ann", "Cy"]


def test_a_match_that_is_ended_early_goes_to_the_leader_and_that_can_be_undone(match):
    win_and_deal(match, winner=1)
    match.finish()
    assert match.snapshot()["winners"] == ["Bo"]
    assert match.undo() and not match.over


@pytest.mark.parametrize(("game", "openers"), [("skipbo", [2, 0, 1]), ("breakers", [0, 0, 2])])
def test_the_opener_follows_the_games_rule(store, game, openers):
    match = store.new_match(game, ["Ann", "Bo", "Cy"], first=1)
    assert [win_and_deal(match, winner) or match.state.turn for winner in (0, 0, 2)] == openers


def test_totals_stocks_and_the_opener_follow_players_who_change_seats(match):
    match.end_round(0, [0, 9])
    match.dealer.seat(["Bo", "Cy", "ANN"])
    assert match.players == ["Ann", "Bo"]
    match.dealer.deal()
    assert (match.snapshot()["totals"], match.setup["stock"], match.state.turn) == ([0, 0, 70], [9, 9, 2], 0)


def test_a_player_who_leaves_keeps_their_total_and_their_neighbour_opens(store):
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy"])
    match.end_round(1, [1, 0, 1])
    match.dealer.deal(players=["Ann", "Cy"])
    assert (totals(match), match.players[match.state.turn]) == ({"Ann": 0, "Bo": 35, "Cy": 0}, "Cy")


def test_seats_change_at_once_if_nobody_has_played_in_the_round(match):
    win_and_deal(match)
    match.dealer.seat(["Cy", "Bo", "Ann"], first=2)
    assert (match.round_number, match.players, match.state.turn) == (2, ["Cy", "Bo", "Ann"], 2)
    win_and_deal(match)
    assert match.state.turn == 0


def test_a_fifth_player_shrinks_the_usual_stocks_and_ends_the_teams(store):
    match = store.new_match("skipbo", ["Ann", "Bo", "Cy", "Di"], teams=True)
    match.dealer.seat(["Ann", "Bo", "Cy", "Di", "Ed"])
    assert (match.setup["stock"], match.snapshot()["view"]["teams"]) == (20, None)


def test_a_new_deal_leaves_an_unfinished_round_unscored_and_unsure(match):
    match.refereeing.revise(add=[Step(build(1))])
    match.dealer.deal()
    (tally,) = match.snapshot()["tallies"]
    assert (tally["points"], tally["unsure"]) == ([0, 0], True)


def test_a_match_can_start_from_a_table_in_mid_round_and_keeps_the_counts_when_the_camera_sees_a_deal(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], left=[12, 7], first=1)
    match.dealer.deal(stock_tops=[4, "W"])
    assert (match.round_number, match.state.turn, match.state.stocks) == (1, 1, ((12, 4), (7, "W")))


def test_a_deal_can_be_undone_until_its_round_is_played_in(match):
    match.end_round(0)
    match.dealer.deal(author="table")
    assert match.undo() and match.round_number == 1
    match.redo()
    match.refereeing.revise(add=[Step(build(1, seat=1))])
    assert not match.undo()


@pytest.mark.parametrize("options", [{"players": ["Ann"]}, {"players": ["Ann", "Bo"], "stock": 31}, {"players": "AB"}])
def test_a_match_that_cannot_start_leaves_nothing_behind(store, options):
    with pytest.raises(BadInput):
        store.new_match("skipbo", **options)
    assert (store.matches(), store.players.names()) == ([], [])
