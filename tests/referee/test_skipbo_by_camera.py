"""Skip-Bo's plays, fouls and take-backs, as the camera sees them."""

import pytest

from companion.tracking.looks import Sighting
from tests.referee.skipbo_table import AREAS, ASIDE, Table, build, built_up_to, discard, stock


@pytest.mark.parametrize("areas", [AREAS, None])
def test_cards_are_followed_from_hand_stock_and_discards(areas):
    table = Table(tops=(2, 9), areas=areas)
    table.lay(0, 1, build())
    table.move(0, 2, stock(0), build(), leaving="back")
    table.lay(0, 8, stock(0))
    table.lay(0, 3, discard(0))
    table.lay(1, 12, discard(1))
    table.move(0, 3, discard(0), build(), leaving=None)
    assert table.moves == [
        "0 hand 1 build",
        "0 stock 2 build",
        "0 hand 3 discard",
        "1 hand 12 discard",
        "0 discard 3 build",
    ]
    assert (table.left, table.match.state.stocks[0].top, table.fouls) == ([4, 5], 8, [])


@pytest.mark.parametrize(("card", "at_first"), [("W", "hand"), (1, "stock")])
def test_a_card_is_from_a_covered_stock_at_once_if_it_was_due_and_else_when_that_shows(card, at_first):
    table = Table(tops=(card, 9))
    table.look(Sighting(build(), card, touch=0.4, touched_at=table.t), covered=(stock(0),))
    table.look(Sighting(build(), card, moved=False, again=True), covered=(stock(0),))
    table.wait(1, covered=(stock(0),))
    assert table.moves == [f"0 {at_first} {card} build"]
    table.lay(0, 6, stock(0))
    assert table.moves == [f"0 stock {card} build"]


def test_a_stock_that_reveals_the_same_number_is_counted_down():
    table = Table(tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving=1)
    table.wait(4)
    assert table.left == [4, 5]


def test_a_wild_lands_on_a_wild():
    table = Table()
    for card in ("W", "W", 3):
        table.lay(0, card, build())
    assert (table.moves, table.fouls) == (["0 hand W build", "0 hand W build", "0 hand 3 build"], [])


def test_a_discard_on_its_twin_ends_the_turn():
    table = Table()
    for seat in (0, 1, 0):
        table.lay(seat, 9, discard(seat))
    assert (table.match.state.turn, len(table.moves)) == (1, 3)


def test_a_third_twin_that_fits_nowhere_is_shown_as_a_discard_at_once():
    table = Table()
    for seat in (0, 1, 0, 1):
        table.lay(seat, 9, discard(seat))
    table.show(discard(0), 9, by=0)
    assert (table.match.state.turn, len(table.moves)) == (1, 5)


def test_tidying_a_pile_is_no_play():
    table = Table()
    built_up_to(table, 2)
    table.lay(0, 2, build())
    table.lay(0, 7, stock(0))
    table.wait(5)
    assert (len(table.moves), table.fouls, table.left) == (2, [], [5, 5])


def test_a_run_under_one_hand_is_no_foul():
    table = Table()
    table.lay(0, 3, build(), touch=1.6)
    assert (table.moves, table.fouls) == (["0 hand None build", "0 hand None build", "0 hand 3 build"], [])


def test_a_call_on_a_packet_clears_itself_when_the_pile_is_built_upon():
    table = Table()
    table.lay(0, 3, build())
    assert table.fouls == [(0, "out_of_sequence", "open")]
    table.lay(0, 4, build())
    assert (table.fouls, len(table.moves)) == ([(0, "out_of_sequence", "withdrawn")], 4)


def test_a_foul_that_is_taken_back_changes_nothing():
    table = Table()
    built_up_to(table, 1)
    table.lay(0, 9, build())
    assert table.match.report()["fouls"][0]["reason"] == "That pile needs a 2, not a 9."
    table.lay(0, 1, build())
    assert (table.fouls, table.moves) == ([(0, "out_of_sequence", "taken_back")], ["0 hand 1 build"])


def test_a_foul_stands_when_the_table_plays_on():
    table = Table()
    table.lay(0, 9, build())
    table.lay(0, 10, build())
    assert (table.fouls, table.heights) == ([(0, "out_of_sequence", "stood")], [10])


def test_a_stock_card_discarded_and_put_back():
    table = Table()
    table.move(0, 7, stock(0), discard(0), leaving="back")
    assert table.fouls == [(0, "stock_to_discard", "open")]
    table.move(0, 7, discard(0), stock(0), leaving=None)
    table.wait(4)
    assert (table.fouls, table.moves, table.left) == ([(0, "stock_to_discard", "taken_back")], [], [5, 5])


def test_a_card_put_back_on_its_stock_may_be_seen_there_before_it_is_missed():
    table = Table()
    table.lay(0, 12, discard(0))
    table.lay(1, 4, discard(1))
    table.move(0, 7, stock(0), discard(0), leaving="back")
    table.wait(3)
    table.show(stock(0), 7, by=0)
    table.lay(0, 12, discard(0))
    table.wait(3)
    table.lay(0, 4, discard(0, 1))
    assert (table.fouls, table.left) == ([(0, "stock_to_discard", "taken_back")], [5, 5])


def test_a_hand_laid_face_up_behind_the_row_is_no_discard():
    table = Table(areas=None)
    for place, value in enumerate((6, 11, 2)):
        x, y = discard(0, place + 1)
        table.lay(0, value, (x, y + 2.6))
    table.lay(0, 4, discard(0))
    assert (table.moves, table.fouls) == (["0 hand 4 discard"], [])


def test_the_arm_parts_playing_out_of_turn_from_discarding_on_anothers_pile():
    for seat, code in ((1, "out_of_turn"), (0, "not_your_pile")):
        table = Table()
        table.lay(seat, 4, discard(1))
        assert table.fouls == [(seat, code, "open")]


def test_a_discard_kept_in_the_hand_and_a_fifth_pile_are_called():
    table = Table()
    for pile in range(4):
        table.lay(0, 1, build(pile))
    table.lay(0, 1, build(4))
    table.lay(0, None, build(4))
    table.lay(0, 8, discard(0))
    table.lay(1, 8, discard(1))
    table.lay(0, None, discard(0))
    table.wait(3)
    assert [code for _, code, _ in table.fouls] == ["too_many_piles", "taken_into_hand"]


def test_taking_back_a_legal_play_or_a_discard_is_no_foul():
    table = Table()
    built_up_to(table, 2)
    table.lay(0, 1, build())
    table.lay(0, 5, discard(0))
    table.lay(0, None, discard(0))
    table.wait(5)
    assert (table.moves, table.fouls, table.match.state.turn) == (["0 hand 1 build"], [], 0)


def test_a_forgotten_discard_is_no_foul():
    table = Table()
    table.lay(0, 1, build())
    table.lay(1, 2, build())
    assert (table.moves, table.fouls) == (["0 hand 1 build", "1 hand 2 build"], [])
    assert "A turn ends with a discard." in str(table.match.snapshot())


def test_a_completed_pile_is_set_aside_and_its_place_used_again():
    table = Table()
    built_up_to(table, 12)
    table.move(0, 12, build(), ASIDE, leaving=None)
    table.lay(0, 1, build())
    assert (table.heights, table.match.state.completed, table.fouls) == ([1], 1, [])


def test_a_card_shown_outside_the_piles_is_neither_a_play_nor_a_pile():
    table = Table()
    table.lay(0, 5, (2.0, 10.0))
    assert (table.moves, len(table.referee.interpreter.labels())) == ([], 2)


def test_a_stock_may_be_slid_to_another_place():
    table = Table()
    table.lay(0, 1, build())
    table.move(0, 7, stock(0), discard(0), leaving=None)
    table.wait(5)
    assert (table.moves, table.fouls, table.left) == (["0 hand 1 build"], [], [5, 5])


def test_a_wrong_card_swapped_for_the_right_one_in_one_reach_clears_the_foul():
    table = Table()
    built_up_to(table, 3)
    table.lay(0, 11, build())
    table.lay(0, 4, build(), touch=0.9)
    assert (table.fouls, table.heights) == ([(0, "out_of_sequence", "taken_back")], [4])
