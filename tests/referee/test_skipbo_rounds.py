"""How a round of Skip-Bo starts and ends: deals, joining late, wins and gathering."""

import pytest

from companion.tracking.looks import Sighting
from tests.referee.skipbo_table import AREAS, Table, build, discard, stock


def test_an_empty_stock_outranks_our_count():
    table = Table(tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving=None)
    assert table.match.report()["points"] == [50, 0]


def test_gathering_is_no_play_and_the_next_deal_starts_the_next_round():
    table = Table(tops=(1, 9), stock=1)
    table.move(0, 1, stock(0), build(), leaving=None)
    for at in (build(), stock(1)):
        table.lay(1, None, at)
    table.wait(6)
    assert (table.match.report()["points"], table.fouls) == ([30, 0], [])
    table.deal((4, 5))
    assert (table.match.round_number, table.match.state.turn) == (2, 1)


@pytest.mark.parametrize("areas", [AREAS, None])
def test_a_card_whose_going_was_missed_is_no_part_of_the_next_round(areas):
    table = Table(tops=(1, 9), stock=1, areas=areas)
    table.move(0, 1, stock(0), build(), leaving=None)
    table.lay(1, None, stock(1))
    table.wait(30)
    table.deal(("back", "back"))
    table.deal((4, 5))
    table.lay(1, 1, build())
    assert (table.match.round_number, table.moves, table.heights, table.fouls) == (2, ["1 hand 1 build"], [1], [])


@pytest.mark.parametrize("below", [None, "back"])
def test_a_card_that_showed_in_the_gathering_does_not_hide_the_next_deal(below):
    table = Table(tops=(1, 9), stock=1)
    table.move(0, 1, stock(0), build(), leaving=None)
    table.wait(30)
    for at, value in ((build(), None), (stock(1), None), (build(2), below), (build(2), 9)):
        table.lay(1, value, at)
    table.deal(("back", "back"))
    table.deal((4, 5))
    assert (table.match.round_number, table.heights, table.fouls) == (2, [], [])


def test_a_card_whose_going_was_missed_is_not_taken_for_a_stock_that_is_still_face_down():
    table = Table(tops=(1, 9), stock=1)
    table.lay(0, 5, discard(0))
    table.lay(1, 6, discard(1))
    table.move(0, 1, stock(0), build(), leaving=None)
    for at in (build(), stock(1), discard(0)):
        table.lay(1, None, at)
    table.wait(30)
    table.deal(("back", "back"))
    table.deal((4,))
    table.lay(1, 1, stock(1))
    table.move(1, 1, stock(1), build(), leaving=None)
    assert (table.match.round_number, table.moves, table.left) == (2, ["1 stock 1 build"], [1, 0])


@pytest.mark.parametrize("areas", [AREAS, None])
def test_it_starts_in_mid_round_from_the_counts(areas):
    lying = [(build(), 6), (discard(0), 3), (discard(1), 11), (discard(1, 1), 2)]
    table = Table(areas=areas, lying=lying, left=[1, 4])
    table.move(0, 7, stock(0), build(), leaving=None)
    assert (table.match.report()["points"], table.fouls) == ([45, 0], [])


def test_joining_in_mid_round_without_the_counts_asks_for_each():
    table = Table(lying=[(build(), 6), (discard(0), 3), (discard(1), 11), (discard(1, 1), 2)])
    table.lay(0, 7, build())
    table.wait(5)
    asked = sorted(question["text"].split("'")[0] for question in table.match.report()["questions"])
    assert (asked, table.fouls) == (["How many cards are in Ann", "How many cards are in Bo"], [])


def test_a_held_card_behind_a_stock_does_not_spoil_the_deal():
    table = Table(lying=[((13.0, 9.6), 4)])
    table.show((13.0, 9.6), None, by=0)
    table.lay(0, 1, build())
    table.wait(8)
    assert (table.moves, table.fouls, table.match.report()["questions"]) == (["0 hand 1 build"], [], [])


def test_a_faintly_read_stock_completes_the_deal():
    table = Table(tops=(7,))
    table.look(Sighting(stock(1), 9, confidence=0.5))
    table.look(Sighting(stock(1), 9, confidence=0.5, moved=False, again=True))
    table.wait(4)
    table.lay(0, 1, build())
    assert (table.moves, table.match.state.stocks[1].top) == (["0 hand 1 build"], 9)


def test_cards_gathered_with_no_winner_seen_bring_a_question_and_no_foul():
    table = Table()
    places = [build(0), build(1), discard(0), discard(1)]
    for seat, value, at in zip((0, 0, 0, 1), (1, 1, 5, 6), places, strict=True):
        table.lay(seat, value, at)
    for at in (*places, stock(0), stock(1)):
        table.show(at, None, by=0)
    table.wait(5)
    report = table.match.report()
    assert (report["fouls"], report["winners"], len(report["moves"])) == ([], [], 4)
    assert "Who won" in report["questions"][0]["text"]


def test_the_last_stock_card_turned_and_played_in_one_motion_wins():
    table = Table(tops=(1, 9), stock=2)
    table.move(0, 1, stock(0), build(), leaving="back")
    table.move(0, 2, stock(0), build(), leaving=None)
    assert table.match.report()["points"] == [35, 0]


def test_a_full_stock_that_is_gone_for_a_moment_wins_nothing():
    table = Table(stock=30)
    table.lay(0, 1, build())
    table.lay(0, None, stock(0))
    table.wait(5)
    table.lay(0, 7, stock(0))
    table.wait(20)
    assert (table.match.report()["winners"], table.left) == ([], [30, 30])


def test_a_win_that_was_only_possible_does_not_overtake_the_play_that_follows():
    table = Table(tops=(10, 9), stock=1)
    table.lay(0, 10, discard(0))
    for turn in range(1, 25):
        table.lay(turn % 2, 10, discard(turn % 2))
    table.wait(3)  # until then, the last 10 may have been lifted and not laid
    assert (table.match.report()["winners"], len(table.moves)) == ([], 25)


@pytest.mark.parametrize("areas", [AREAS, None])
def test_a_stock_may_stay_face_down_until_its_owners_first_turn(areas):
    table = Table(tops=(7, "back"), areas=areas, lying=[((10.4, 5.0), "back")])
    table.lay(0, 1, build())
    table.lay(0, 5, discard(0))
    table.lay(1, 2, stock(1))
    table.move(1, 2, stock(1), build(), leaving="back")
    assert table.moves == ["0 hand 1 build", "0 hand 5 discard", "1 stock 2 build"]
    assert (table.left, table.fouls, table.match.report()["questions"]) == ([5, 4], [], [])


def last_card_with_its_place_misread(*readings):
    table = Table(tops=(1, 9), stock=1)
    table.look(Sighting(stock(0), 5, confidence=0.6, touch=0.4, touched_at=table.t, arm=(13.2, 11)))
    for value in readings:
        table.look(Sighting(stock(0), value, confidence=0.5, moved=False, again=True))
    table.wait(0.6)
    table.lay(0, 1, build())
    return table


def test_a_last_stock_card_wins_if_one_of_two_readings_saw_its_place_bare():
    assert last_card_with_its_place_misread(None).match.report()["winners"] == [0]


def test_a_table_that_falls_silent_settles_a_likely_win_as_unsure():
    table = last_card_with_its_place_misread()
    assert table.match.report()["winners"] == []
    table.wait(30)
    assert (table.match.report()["winners"], table.match.report()["unsure"]) == ([0], True)


def test_a_long_pause_in_mid_round_ends_nothing():
    table = Table(tops=(1, 9), stock=2)
    table.move(0, 1, stock(0), build(), leaving=5)
    table.wait(60)
    table.referee.finish()
    assert (table.match.report()["winners"], table.left) == ([], [1, 2])


@pytest.mark.parametrize(("seconds", "winners"), [(10, []), (30, [0])])
def test_one_card_more_than_counted_is_believed_until_the_table_falls_silent(seconds, winners):
    table = Table(tops=(1, 9), stock=1)
    table.move(0, 1, stock(0), build(), leaving="back")
    table.wait(seconds)
    report = table.match.report()
    assert (report["winners"], report["unsure"]) == (winners, bool(winners))


def test_a_back_that_is_faintly_read_as_a_wild_is_not_the_first_stock_to_be_turned_up():
    table = Table(tops=("back", "back"))
    table.look(*(Sighting(stock(1), "W", 0.65, again=again) for again in (False, True)))
    table.wait(4)
    assert table.match.state.stocks[1].top is None
