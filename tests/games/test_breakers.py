"""Breakers, clause by clause."""

from itertools import permutations

import pytest

from companion.errors import BadInput
from companion.games import breakers
from tests.games.tables import lay, tiles

W = "W"


def read(*laid, **rules):
    return [tuple(reading) for reading in breakers.readings(laid, tiles(rules=rules).state.rules)]


def answer(led, laid, **rules):
    """The foul, if any, in following one set with another."""
    return tiles(rules=rules).play(lay(0, *led)).foul(lay(1, *laid))


@pytest.mark.parametrize("players", [1, 5])
def test_two_to_four_players(players):
    with pytest.raises(BadInput, match="from 2 to 4"):
        tiles(players)


@pytest.mark.parametrize("tile", [0, 16])
def test_tiles_are_one_to_fifteen_and_wilds(tile):
    with pytest.raises(BadInput, match='1 to 15 or "W"'):
        tiles().foul(lay(0, tile))


def test_four_players_take_sixteen_tiles_and_two_or_three_take_twenty():
    assert [tiles(players).state.left for players in (2, 3, 4)] == [(20,) * 2, (20,) * 3, (16,) * 4]


def test_the_highest_tile_drawn_leads_the_first_round_a_wild_beats_fifteen_and_ties_draw_again():
    assert [tiles(3, drawn=drawn).state.turn for drawn in ([3, 9, 3], [15, 2, W])] == [1, 2]
    with pytest.raises(BadInput, match="draw again"):
        tiles(3, drawn=[9, 9, 2])


def test_the_last_rounds_winner_leads_the_next():
    assert breakers.next_opener(tiles(3).adjust(winner=2).state, 0) == 2


def test_play_goes_clockwise():
    assert tiles(3, first=2).play(lay(2, 5)).state.turn == 0


@pytest.mark.parametrize(
    ("laid", "reading"),
    [
        ((7,), ("single", 1, 7)),
        ((7, 7), ("pair", 2, 7)),
        ((7, 7, 8, 8), ("running_pairs", 4, 8)),
        ((7, 8, 9), ("straight", 3, 9)),
        ((7, 7, 7), ("breaker", 3, 7)),
    ],
)
def test_the_lead_lays_any_set(laid, reading):
    assert tiles().play(lay(0, *laid)).state.readings == (reading,)


def test_running_pairs_are_two_or_more_consecutive_pairs():
    assert (read(3, 3, 4, 4, 5, 5), read(3, 3, 5, 5), read(3, 3, 4, 4, 5)) == ([("running_pairs", 6, 5)], [], [])


def test_a_straight_is_three_or_more_consecutive_numbers():
    assert (read(*range(1, 16)), read(3, 4), read(3, 4, 6)) == ([("straight", 15, 15)], [], [])


def test_a_straight_does_not_wrap():
    assert read(14, 15, 1) == read(15, W, 1) == read(*range(1, 16), W) == []


def test_switch_min_straight():
    assert read(3, 4, min_straight=2) == [("straight", 2, 4)]
    assert tiles(rules={"min_straight": 5}).verdict(lay(0, 3, 4, 5, 6)).reason == "A straight needs at least 5 tiles."


def test_switch_min_running_pairs():
    table = tiles(rules={"min_running_pairs": 3})
    assert (table.foul(lay(0, 3, 3, 4, 4)), table.foul(lay(0, 3, 3, 4, 4, 5, 5))) == ("not_a_set", None)


def test_the_order_of_tiles_within_a_set_does_not_matter():
    assert {read(*order)[0] for order in permutations((4, W, 6, 7))} == {("straight", 4, 7)}


def test_a_follower_lays_the_same_kind_with_the_same_number_of_tiles():
    assert (answer((3, 4, 5), (4, 5, 6)), answer((3, 4, 5), (4, 5, 6, 7))) == (None, "wrong_set")


def test_a_followers_top_number_matches_or_beats_the_last():
    assert [answer((7, 7), (top, top)) for top in (6, 7, 8)] == ["too_low", None, None]


def test_switch_equal_follows_off_it_must_be_higher():
    assert [answer((7,), (top,), equal_follows=False) for top in (7, 8)] == ["too_low", None]


def test_no_kind_outranks_another():
    assert answer((2,), (15, 15)) == answer((1, 2, 3, 4), (14, 14, 15, 15)) == "wrong_set"


@pytest.mark.parametrize("led", [(W,), (15, 15), (9, 9, 10, 10), (11, 12, 13, 14, 15)])
def test_a_breaker_of_three_or_four_may_be_laid_on_anything(led):
    assert answer(led, (1, 1, 1)) is answer(led, (1, 1, 1, 1)) is None


def test_only_a_higher_breaker_follows_a_breaker():
    assert [answer((7, 7, 7), laid) for laid in ((8, 8, 8), (7, 7, 7), (8, 9, 10))] == [None, "too_low", "wrong_set"]


def test_any_four_beat_any_three():
    assert (answer((W, W, W), (1, 1, 1, 1)), answer((1, 1, 1, 1), (W, W, W))) == (None, "too_low")


def test_a_wild_completes_any_set_but_a_breaker():
    assert read(9, W) + read(4, W, 6) + read(4, 4, 5, W) == [
        ("pair", 2, 9),
        ("straight", 3, 6),
        ("running_pairs", 4, 5),
    ]
    assert read(9, 9, W) == read(9, 9, 9, W) == []


def test_three_or_four_wilds_alone_are_a_breaker():
    assert read(W, W, W) + read(W, W, W, W) == [("breaker", 3, 16), ("breaker", 4, 16)]


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_wild_alone_a_pair_of_wilds_and_a_wild_breaker_rank_sixteen(size):
    assert (answer((15,) * size, (W,) * size, equal_follows=False), answer((W,) * size, (15,) * size)) == (
        None,
        "too_low",
    )


def test_in_a_run_a_wild_stands_for_one_to_fifteen_as_high_as_it_can():
    assert read(5, 6, W) + read(14, 15, W) == [("straight", 3, 7), ("straight", 3, 15)]


def test_a_set_with_two_readings_keeps_both_until_a_follower_settles_it():
    assert answer((5, 6, W, W), (6, 7, 8, 9)) is answer((5, 6, W, W), (7, 7, 8, 8)) is None
    assert tiles().play(lay(0, 5, 6, W, W), lay(1, 7, 7, 8, 8)).foul(lay(0, 9, 10, 11, 12)) == "wrong_set"


def test_a_follower_with_two_readings_keeps_those_that_follow():
    assert [r.kind for r in tiles().play(lay(0, 1, 2, 3, 4), lay(1, 5, 6, W, W)).state.readings] == ["straight"]


def test_a_player_may_pass_by_choice_and_come_back_in():
    assert tiles(3).play(lay(0, 2), lay(1), lay(2, 5), lay(0)).foul(lay(1, 9)) is None


def test_when_all_the_others_have_passed_in_a_row_the_last_to_lay_leads_the_next_trick():
    state = tiles(3).play(lay(0, 2), lay(1, 15), lay(2), lay(0)).state
    assert (state.turn, state.holder, state.to_beat, state.tricks) == (1, None, (), 1)


def test_laying_the_last_tile_wins_a_point_for_each_tile_in_the_other_hands():
    outcome = tiles(3).adjust(left=[2, 6, 4]).play(lay(0, 8, 8)).outcome
    assert (outcome.winners, outcome.points, outcome.working) == ((0,), (10, 0, 0), "6 + 4 = 10")


def test_round_over_when_the_round_has_ended():
    assert tiles().adjust(winner=0).foul(lay(1, 3, 9)) == "round_over"


def test_out_of_turn_when_another_seat_plays():
    assert tiles().foul(lay(1, 3, 9)) == "out_of_turn"


def test_out_of_turn_when_the_tricks_winner_adds_to_it():
    assert tiles().play(lay(0, 3)).verdict(lay(0, 4)) == ("out_of_turn", "Nothing may be added to your own set.")


def test_lead_must_play_when_the_lead_passes():
    assert tiles().foul(lay(0)) == "lead_must_play"


def test_not_a_set_when_the_tiles_form_no_set():
    assert answer((5,), (3, 9)) == answer((5,), (3,) * 5) == "not_a_set"


def test_not_a_set_says_so_when_a_wild_completes_a_breaker():
    assert tiles().verdict(lay(0, 9, W, 9)) == ("not_a_set", "A wild cannot complete a Breaker.")


def test_wrong_set_names_what_the_trick_needs():
    assert tiles().play(lay(0, 8, 8)).verdict(lay(1, 2)) == ("wrong_set", "This trick needs a pair, not a single.")


def test_too_low_names_what_has_to_be_beaten():
    reason = "That is a pair of 7s, and it has to match or beat a pair of 8s."
    assert tiles().play(lay(0, 8, 8)).verdict(lay(1, 7, 7)) == ("too_low", reason)


def test_impossible_for_a_fifth_copy_of_a_tile_in_one_round():
    assert tiles().play(lay(0, 8, 8), lay(1, 8, 8), lay(0)).foul(lay(1, 8)) == "impossible"


def test_impossible_for_more_tiles_than_the_player_holds():
    assert tiles().adjust(left=[2, 9]).foul(lay(0, 1, 2, 3)) == "impossible"


def test_tiles_that_stand_become_the_set_to_beat():
    table = tiles().play(lay(0, 12)).let_stand(lay(1, 3, 3))
    assert (table.state.left, table.foul(lay(0, 4, 4))) == ((19, 18), None)


def test_if_tiles_that_stand_form_no_set_the_next_player_leads():
    state = tiles(3).play(lay(0, 12)).let_stand(lay(1, 3, 9)).state
    assert (state.turn, state.holder, state.left) == (2, None, (19, 18, 20))


def test_after_a_set_laid_out_of_turn_play_returns_to_the_player_who_was_skipped():
    table = tiles(3).play(lay(0, 2)).let_stand(lay(2, 5)).play(lay(1), lay(0))
    assert (table.state.turn, table.state.holder) == (2, None)


def test_tiles_that_were_not_seen_count_and_get_the_benefit_of_the_doubt():
    table = tiles().play(lay(0, 8, 8), lay(1, None, 9))
    assert (table.state.left, table.foul(lay(0, 10, 10)), table.foul(lay(0, 10))) == ((18, 18), None, "wrong_set")


def test_adjusting_sets_the_set_to_beat_and_infers_the_passes():
    table = tiles(4).adjust(to_beat=lay(3, 7, 7), turn=2)
    assert (table.state.passed, table.play(lay(2)).state.turn, table.state.holder) == ({0, 1}, 3, None)


def test_adjusting_clears_a_trick_for_its_winner():
    assert tiles(3).play(lay(0, 2), lay(1, 5)).adjust(to_beat=None).foul(lay(1, 1, 2, 3)) is None
