"""After any correction, the table, the tallies and the history agree."""

import pytest

from companion.errors import BadInput
from companion.history import Step, Unlikely
from companion.history.views import reviewing
from tests.games.tables import build, discard, lay


def two_rounds(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], stock=30, rules={"target": 150})
    match.end_round(0, [0, 1])
    match.dealer.deal(author="table")
    match.end_round(1, [24, 0])
    match.dealer.deal(author="table")
    return match


def test_an_edit_that_wins_the_match_ends_play_and_says_why(store):
    match = two_rounds(store)
    match.end_round(1, [30, 0], round_number=2)
    match.end_round(0, [0, 25], round_number=1)
    shown = match.snapshot()
    assert (shown["winners"], shown["totals"]) == (["Ann"], [150, 175])
    assert shown["why"] == "The match was decided in round 1. The rounds after it do not change who won."
    with pytest.raises(BadInput, match="match is over"):
        match.enter(build(1))


def test_an_edit_that_takes_the_win_away_lets_play_go_on(store):
    match = two_rounds(store)
    match.end_round(1, [5, 0])
    assert match.over
    match.end_round(0, [0, 1], round_number=2)
    assert (match.snapshot()["winners"], match.dealer.deal(author="table")) == ([], 4)


def test_a_tapped_move_whose_call_is_dismissed_counts(match):
    match.enter(build(1, seat=1))
    (foul,) = match.snapshot()["fouls"]
    match.rule_on(foul["id"], "dismissed")
    assert (match.state.builds[0].height, match.state.turn, match.state.skipped) == (1, 1, None)
    match.rule_on(foul["id"], "taken_back")
    assert match.steps == []


@pytest.mark.parametrize(("how", "height"), [("stood", 9), ("dismissed", 9), ("taken_back", 2)])
def test_a_move_that_is_edited_into_a_foul_is_called(match, how, height):
    match.enter(build(1))
    match.enter(build(2))
    match.fix(match.steps[1].id, build(9))
    (foul,) = match.snapshot()["fouls"]
    assert (foul["code"], foul["status"]) == ("out_of_sequence", "open")
    match.rule_on(foul["id"], how)
    assert (len(match.steps), match.state.builds[0].height) == (2, height)
    match.rule_on(foul["id"], "stood")
    assert [step.move["card"] for step in match.steps] == [1, 9]


@pytest.mark.parametrize("instead", [None, build(1)])
def test_a_stock_shows_its_earlier_top_once_its_play_is_gone(match, instead):
    match.adjust({"stocks": [{"seat": 0, "top": 1}]})
    match.enter(build(1, source="stock"))
    match.adjust({"stocks": [{"seat": 0, "top": 7}]})
    match.fix(match.steps[1].id, instead)
    assert match.state.stocks[0] == (2, 1)
    match.undo()
    assert match.state.stocks[0] == (1, 7)


def test_the_corrected_winner_of_a_breakers_round_leads(store):
    match = store.new_match("breakers", ["Ann", "Bo", "Cy"])
    match.end_round(0, [0, 3, 4])
    match.dealer.deal(author="table")
    match.end_round(2, [4, 3, 0], round_number=1)
    assert (match.state.turn, match.snapshot()["undo"]["text"]) == (2, "Cy went out; Ann has 4 left; Bo has 3 left")
    match.undo()
    assert match.state.turn == 0


def test_a_lead_that_the_players_chose_is_left_alone(store):
    match = store.new_match("breakers", ["Ann", "Bo", "Cy"])
    match.end_round(0, [0, 3, 4])
    match.dealer.deal(author="table", first=1)
    match.end_round(2, [4, 3, 0], round_number=1)
    assert match.state.turn == 1


def test_a_foul_stays_with_its_player_when_seats_are_swapped(store, match):
    match.enter(build(9))
    match.dealer.seat(["Bo", "Ann"])
    (foul,) = match.snapshot()["fouls"]
    assert (foul["name"], foul["seat"], foul["text"][:3]) == ("Ann", 1, "Ann")
    (summary,) = store.matches()
    assert dict(zip(summary["players"], summary["fouls"], strict=True)) == {"Ann": {"out_of_sequence": 1}, "Bo": {}}


def test_counts_given_for_a_round_go_with_their_players_to_other_seats(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], stock=10, left=[3, 7])
    match.dealer.seat(["Bo", "Cy", "Ann"])
    assert match.snapshot()["view"]["left"] == [7, 10, 3]


def test_more_left_than_was_dealt_is_asked_about(store):
    match = store.new_match("skipbo", ["Ann", "Bo"], stock=10)
    with pytest.raises(Unlikely, match=r"Bo was dealt 10\. Are 150 really left"):
        match.end_round(0, [0, 150], sure=False)
    assert match.snapshot()["tally"] is None
    match.end_round(0, [0, 12], sure=True)
    assert (match.snapshot()["totals"], match.snapshot()["questions"]) == ([85, 0], [])


def test_a_round_is_given_to_whoever_really_played_it(store):
    match = two_rounds(store)
    match.dealer.rename_seats(["Cy", "Bo"], 1)
    totals = {row["name"]: row["total"] for row in match.snapshot()["standings"]}
    assert totals == {"Cy": 30, "Bo": 145, "Ann": 0}
    assert reviewing.whole_match(store, match.id)["corrections"][0]["text"] == "Gave round 1 to Cy, Bo"
    assert match.undo() and match.snapshot()["totals"] == [30, 145]


def test_names_that_move_round_take_their_own_stock_sizes_and_the_seats_moves(match):
    match.enter(build(1, source="stock"))
    match.dealer.rename_seats(["Bo", "Ann"])
    shown = match.snapshot()
    assert (shown["players"], shown["next_players"], shown["view"]["left"]) == (["Bo", "Ann"], ["Bo", "Ann"], [8, 2])


def test_a_missed_pass_is_added(store):
    match = store.new_match("breakers", ["Ann", "Bo", "Cy"])
    match.refereeing.revise(add=[Step(lay(0, 4)), Step(lay(2, 9))])
    match.insert(lay(1), match.steps[1].id)
    assert [step["text"] for step in match.snapshot()["steps"]] == ["Ann laid 4", "Bo passed", "Cy laid 9"]


@pytest.mark.parametrize(
    ("patch", "text"),
    [
        ({"stocks": [{"seat": 1, "count": 4, "top": 8}]}, "Bo has 4 left; Bo's stock shows an 8"),
        ({"builds": [{"pile": 2, "top": "W", "height": 3}]}, "Building pile 2 shows a wild, as 3"),
        ({"discards": [{"seat": 0, "pile": 1, "cards": []}]}, "Ann's discard pile 1 is empty"),
    ],
)
def test_a_correction_says_what_changed(match, patch, text):
    match.enter(discard(4))
    match.adjust(patch)
    assert match.snapshot()["steps"][-1]["text"] == text


def test_ending_a_round_is_a_correction_only_if_it_had_a_result(store):
    match = two_rounds(store)
    assert reviewing.whole_match(store, match.id)["corrections"] == []
    match.end_round(0, [0, 2], round_number=1)
    assert [row["round"] for row in reviewing.whole_match(store, match.id)["corrections"]] == [1]


def test_points_as_written_outrank_the_sum_and_a_target_is_lowered_between_rounds(match):
    match.end_round(0, points=[100, 5])
    match.dealer.seat(["Ann", "Bo"], rules={"target": 120})
    match.dealer.deal(author="table")
    match.end_round(0, [0, 1])
    assert (match.snapshot()["totals"], match.snapshot()["winners"]) == ([130, 5], ["Ann"])
