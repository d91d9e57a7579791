"""What the fingertips' way tells the Skip-Bo referee, where the piles alone would not."""

import pytest

from companion.referee.odds import cost_of
from companion.referee.search import probability
from companion.tracking.looks import Sighting
from tests.referee.skipbo_table import ASIDE, HIDDEN, Table, build, discard, stock


def with_discards(*cards, tops=(7, 9)):
    """It is Ann's turn, and these lie on her first discard pile."""
    table = Table(tops=tops)
    for card, bos in zip(cards, (12, 11, 10), strict=False):
        table.reach(0, (discard(0), card))
        table.reach(1, (discard(1), bos))
    return table


def test_a_twin_that_is_carried_to_the_centre_came_off_its_pile():
    table = with_discards(1, 1)
    table.reach(0, (discard(0), 1), (build(), 1))
    assert (table.moves[-1], table.match.state.discards[0][0]) == ("0 discard 1 build", (1,))


def test_a_twin_is_a_discard_if_the_hand_leaves_though_it_would_fit():
    table = with_discards(1, 1)
    table.reach(0, (discard(0), 1))
    assert (table.match.state.discards[0][0], table.match.state.turn) == ((1, 1, 1), 1)


@pytest.mark.parametrize(("away", "fouls"), [(1, []), (4, [(0, "taken_into_hand", "taken_back")])])
def test_a_discard_that_fits_may_leave_the_picture_only_for_a_moment(away, fouls):
    table = with_discards(1)
    table.reach(0, (discard(0), None))
    table.wait(away - 0.6)
    table.reach(0, (discard(0), 1))
    assert table.fouls == fouls


def test_a_stock_card_that_fits_may_be_thought_over_outside_the_picture():
    table = Table(tops=(1, 9))
    table.reach(0, (stock(0), "back"))
    table.wait(6)
    table.reach(0, (build(), 1))
    assert (table.moves, table.fouls) == (["0 stock 1 build"], [])


def test_another_card_than_was_read_on_a_stock_leaves_its_count_in_doubt():
    table = Table(tops=(7, 9))
    table.reach(0, (stock(0), 4), (build(), 1))
    table.reach(0, (discard(0), 5))
    table.wait(5)
    asked = [question["text"] for question in table.match.report()["questions"]]
    assert (table.moves[0], table.fouls) == ("0 stock 1 build", [])
    assert asked == ["How many cards are in Ann's stock? I make it 4."]


def test_cards_that_are_all_held_in_the_playing_hand_are_no_foul():
    table = Table()
    table.reach(0, (build(), 1), (build(2), 1), (build(), 2), (discard(0), 5))
    table.wait(4)
    assert table.moves == ["0 hand 1 build", "0 hand 1 build", "0 hand 2 build", "0 hand 5 discard"]
    assert (table.fouls, table.left, table.match.report()["questions"]) == ([], [5, 5], [])


def test_a_stock_card_on_a_new_pile_that_has_not_shown_is_not_called_kept():
    table = with_discards(5, tops=(2, 9))
    table.reach(0, (build(), HIDDEN))
    table.reach(0, (stock(0), "back"), (build(), HIDDEN))
    table.wait(5)
    assert table.fouls == []


def test_a_card_on_anothers_pile_is_not_taken_for_a_lift_when_the_hand_leaves():
    table = with_discards(4, 5)
    table.reach(0, (build(), 1))
    table.reach(0, (discard(1), 12))  # as if Bo's 11 had been lifted off his 12
    table.wait(3)
    assert table.fouls == [(0, "not_your_pile", "open")]


def test_a_pile_that_stays_covered_gives_its_card_if_the_hand_came_from_it():
    table = Table(tops=(1, 9))
    table.reach(0, (stock(0), HIDDEN), (build(), 1), covered=(stock(0),))
    assert table.moves == ["0 stock 1 build"]


def test_a_stock_card_that_completes_a_pile_and_is_cleared_with_it_is_counted():
    table = Table(tops=(12, 9), lying=[(build(), 11), (discard(0), 3), (discard(1), 4)], left=[4, 3])
    table.reach(0, (stock(0), HIDDEN), (build(), None), covered=(stock(0),))
    assert table.left == [3, 3]


def test_a_last_stock_card_wins_though_its_bare_place_is_misread_once():
    table = Table(tops=(1, 9), stock=1)
    table.reach(0, (stock(0), HIDDEN), (build(), 1))
    table.look(Sighting(stock(0), 5, confidence=0.45, touch=0.35, touched_at=table.t - 2.5))
    table.wait(3)
    assert table.match.report()["winners"] == [0]


def test_the_way_in_tells_whose_arm_it_was():
    table = Table()
    table.reach(0, (discard(0), 5))
    table.reach(0, (build(), HIDDEN))
    table.look(Sighting(build(), 1, touch=0.35, touched_at=table.t - 1.7))
    table.look(Sighting(build(), 1, moved=False, again=True))
    assert table.fouls == [(0, "out_of_turn", "open")]


def test_a_misreading_that_is_at_once_found_anew_accuses_nobody():
    table = Table()
    table.lay(0, 1, build())
    table.look(Sighting(build(), 7, touch=0.4, touched_at=table.t, arm=(build()[0], 11.0)))
    table.look(Sighting(build(), 7, moved=False, again=True), Sighting(build(), 2))
    table.look(Sighting(build(), 2, moved=False, again=True))
    table.wait(2)
    assert (table.fouls, table.heights) == ([], [2])


@pytest.mark.parametrize(("stops", "left"), [([], 5), ([(build(), HIDDEN)], 4)])
def test_a_stock_card_that_seems_put_back_was_its_twin_if_a_hidden_pile_turns_out_to_have_it(stops, left):
    table = Table(tops=(2, 9))
    table.reach(0, (build(), 1))
    table.reach(0, (stock(0), "back"), *stops, covered=(build(),))
    table.reach(0, (stock(0), 2), covered=(build(),))
    if stops:
        table.show(build(), 2)
    table.wait(6)
    assert (table.left, table.fouls) == ([left, 5], [])


def test_a_stock_card_on_a_discard_pile_is_called_though_that_value_lay_below_and_the_hand_stopped_there_twice():
    table = with_discards(7, 2)
    table.reach(0, (stock(0), "back"), ((discard(0)[0], discard(0)[1] + 0.95), HIDDEN), (discard(0), 7))
    assert table.fouls == [(0, "stock_to_discard", "open")]


@pytest.mark.parametrize("below", [1, "back"])
def test_a_stock_card_on_a_hidden_pile_is_counted_though_the_next_one_is_seen_to_land_first(below):
    table, hidden = Table(tops=(2, 9)), (build(),)
    table.reach(0, (build(), 1))
    table.reach(0, (stock(0), below), (build(), HIDDEN), covered=hidden)
    table.reach(0, (stock(0), HIDDEN), (build(1), 1), covered=(*hidden, stock(0)))
    table.show(stock(0), 8, 0, touch=0.4 if below == 1 else 1.3)
    assert (table.moves[1:], table.left) == (["0 stock 2 build", "0 stock 1 build"], [3, 5])


def test_fingers_that_lie_on_the_stock_while_the_thumb_lifts_a_discard_take_no_stock_card():
    table = Table(tops=(8, 9))
    for seat, card, pile in [(0, 1, 3), (1, 5, 0), (0, 1, 3), (1, 5, 1)]:
        table.lay(seat, card, discard(seat, pile))
    table.arm = edge = (13, 11)
    for tip in (edge, (13, 9), *[(12.9, 7.2)] * 4):
        table.look(hands=(tip,))
    touch = {"touch": 0.4, "touched_at": table.t, "arm": edge}
    table.look(Sighting(stock(0), 8, moved=False, **touch), hands=((11, 6),))
    for tip in ((9, 5.5), *[build()] * 4):
        table.look(hands=(tip,))
    table.show(build(), 1, by=0)
    table.look(Sighting(discard(0, 3), 1, **touch), Sighting(discard(0, 3), 1, moved=False, again=True))
    table.wait(5)
    assert (table.moves[4:], table.left, table.fouls) == (["0 discard 1 build"], [5, 5], [])


def test_a_stock_card_on_the_pile_beside_it_is_called_while_the_hand_still_covers_the_stock():
    table = with_discards(2)
    table.arm = edge = (13, 11)
    for tip in (edge, (13, 9), *[stock(0)] * 3):
        table.look(hands=(tip,))
    table.look(Sighting(stock(0), 7, moved=False, touch=0.3, touched_at=table.t, arm=edge), hands=(stock(0),))
    for tip in ((11, 7.2), (9, 7.2), *[discard(0)] * 4):
        table.look(hands=(tip,), covered=(stock(0),))
    laid = Sighting(discard(0), 7, touch=0.4, touched_at=table.t, arm=edge)
    table.look(laid, Sighting(discard(0), 7, moved=False, again=True), covered=(stock(0),))
    assert table.fouls == [(0, "stock_to_discard", "open")]


def test_the_last_stock_card_on_a_discard_pile_is_called_at_once():
    table = Table(stock=2, tops=(1, 9))
    table.move(0, 1, stock(0), build(), leaving=7)
    table.lay(0, 2, discard(0))
    table.lay(1, 4, discard(1))
    table.reach(0, (stock(0), None), (discard(0), 7))
    (foul,), (*_, last) = table.match.report()["fouls"], table.referee.round_tape.looks
    assert foul["code"] == "stock_to_discard" and foul["t"] < last.t - 1


def test_a_wild_that_starts_a_fifth_pile_is_not_excused_as_a_card_laid_face_down():
    table = Table()
    for pile in range(4):
        table.lay(0, 1, build(pile))
    odds = ("W", 0.97), ("back", 0.025)
    table.look(Sighting(build(4), "W", 0.97, touch=0.4, touched_at=table.t, arm=(13, 11), odds=odds))
    table.look(Sighting(build(4), "W", 0.97, moved=False, again=True, odds=odds))
    assert table.fouls == [(0, "too_many_piles", "open")]


@pytest.mark.parametrize(
    ("glimpsed", "cards"),
    [(("W", 3, 4), ["W", 3]), ((3,), [None, 3]), ((9, 2, 4), [2, None]), ((), [None, None])],
)
def test_cards_that_were_glimpsed_under_the_hand_are_named_if_they_fit(glimpsed, cards):
    table = Table()
    table.lay(0, 1, build())
    table.lay(0, 4, build(), touch=1.6, glimpsed=glimpsed)
    assert (table.moves, table.fouls) == ([f"0 hand {card} build" for card in (1, *cards, 4)], [])


@pytest.mark.parametrize(("glimpsed", "fouls"), [((2, 3), 0), ((), 1)])
def test_a_quick_run_is_no_foul_if_its_cards_were_glimpsed(glimpsed, fouls):
    table = Table()
    table.lay(0, 1, build())
    table.lay(0, 4, build(), glimpsed=glimpsed)
    assert len(table.fouls) == fouls


def test_a_stock_that_shows_its_twin_in_the_same_pose_gave_the_card_that_went_under_the_hand():
    table = Table(tops=(2, 9))
    table.reach(0, (build(), 1))
    table.reach(0, (stock(0), 2), (build(), 3), unmoved=[stock(0)], seconds=1.1)
    table.reach(0, (discard(0), 8))
    assert (table.moves[1], table.left) == ("0 stock 2 build", [4, 5])


def test_a_discard_that_uncovers_the_stocks_twin_accuses_nobody_while_its_card_is_on_the_way():
    table = with_discards(1, tops=(12, 9))
    table.reach(0, (stock(0), HIDDEN), (discard(0), 12), (build(), 1), covered=(stock(0),))
    table.show(stock(0), 12, 0, moved=False)
    table.wait(2)
    assert table.fouls == []


def test_a_draw_by_the_next_player_shows_that_a_twin_was_discarded():
    table = with_discards(5)
    table.show(ASIDE, "back")
    table.reach(0, (discard(0), 5))
    table.reach(1, (ASIDE, "back"))
    assert table.moves[-1] == "0 hand 5 discard"
    assert probability(table.referee.findings.hypotheses, lambda hyp: hyp.state.turn == 1) > 0.99


def test_a_hand_that_has_just_turned_the_stock_up_may_go_on_to_discard():
    table = Table(tops=(1, 9))
    table.reach(0, (stock(0), "back"), (build(), 1))
    table.reach(0, (stock(0), 8), (discard(0), 5), seconds=1.5)
    table.wait(4)
    assert (table.moves[-1], table.fouls, table.left) == ("0 hand 5 discard", [], [4, 5])
    assert table.referee.findings.doubt > cost_of(0.01)


def test_the_trip_of_a_card_that_landed_unseen_brings_no_second_card():
    table = Table(tops=(2, 9))
    for card, pile in ((1, 0), (1, 1), (2, 1), (3, 1)):
        table.reach(0, (build(pile), card))
    table.reach(0, (stock(0), 4), (build(0), HIDDEN), covered=(build(0),))
    table.reach(0, (stock(0), 8), (build(1), 4), covered=(build(0),))
    table.reach(0, (build(0), 3), seconds=0.8)
    table.reach(0, (discard(0), 5))
    table.wait(5)
    assert (table.left, table.heights, table.fouls) == ([3, 5], [3, 4], [])
    assert table.referee.findings.doubt > cost_of(0.05)
