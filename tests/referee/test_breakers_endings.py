"""Who has won a round of Breakers, when the reckoning is out."""

import pytest

from companion.simulation.breakers.dealing import RACK_MM
from companion.simulation.breakers.rows import free_row
from tests.referee.breakers_table import Table


@pytest.mark.parametrize("reckoned", [1, 2, 3])
def test_a_deal_that_is_one_out_still_ends_when_the_losers_show_their_hands(reckoned):
    table = Table(left=[reckoned, 3, 4])
    table.lay(0, 5, 5)
    table.lay(1, 2, 7, 13)
    table.lay(2, 1, 4, 8, 12)
    table.watch()
    assert (table.match.report()["winners"], table.fouls) == ([0], [])


def test_play_that_goes_on_outranks_a_count_that_ran_out():
    table = Table(left=[1, 9, 9])
    for seat, tile in enumerate([2, 4, 6, 8, 10]):
        table.lay(0 if seat == 0 else 1 + (seat - 1) % 2, tile)
    state = table.watch()
    assert (state.over, state.left, table.match.report()["unsure"]) == (False, (1, 7, 7), True)


def test_a_round_won_after_an_unseen_set_is_unsure():
    table = Table(left=[5, 4, 6])
    table.lay(0, 3, 3)
    with table.blocked_lens():
        table.lay(1, 6, 6)
        table.sweep(1)
    table.watch(2)
    table.lay(1, 9, 9)
    table.watch()
    report = table.match.report()
    assert (report["left"], report["unsure"], table.fouls) == ([3, 0, 6], True, [])


def after_two_tricks(left):
    table = Table(2, in_the_middle=True, left=left)
    table.lay(0, 3)
    table.lay(1, 4)
    table.lay(0, 9)
    table.watch(2)
    return table


@pytest.mark.parametrize("unseen", [1, 2])
@pytest.mark.parametrize("hand", [(14, 9, 5), (2, 7), (1, 4, 8, 12, 13)])
def test_a_loser_who_tips_their_tiles_over_has_not_won_by_a_foul(unseen, hand):
    table = after_two_tricks([2 + unseen, 1 + len(hand)])
    table.lay(1, row=free_row(table.stage, 1, hand, in_the_middle=False, back=RACK_MM))
    table.watch(30)
    assert (table.match.report()["winners"], table.match.report()["left"], table.fouls) == ([0], [0, len(hand)], [])


def test_a_foul_among_the_other_sets_is_called_though_somebody_is_nearly_out():
    table = after_two_tricks([3, 9])
    table.lay(1, 2, 7, 12)
    assert (table.watch().over, table.fouls) == (False, [(1, "not_a_set", "open")])


def test_a_last_set_that_is_laid_aside_still_wins():
    table = after_two_tricks([5, 2])
    table.lay(1, row=free_row(table.stage, 1, [12], in_the_middle=False, back=RACK_MM))
    assert table.watch().winners == (1,)


def test_a_hand_that_falls_over_in_mid_round_is_no_play_and_no_foul():
    table = after_two_tricks([12, 12])
    table.lay(1, row=free_row(table.stage, 1, [1, 4, 8, 12, 13], in_the_middle=False, back=RACK_MM))
    assert (table.watch().left, table.fouls) == ((10, 11), [])


def test_a_set_laid_between_a_seeming_win_and_the_true_one_is_no_part_of_the_count():
    table = after_two_tricks([2, 5])
    table.lay(1, 13)
    table.lay(0, 15)
    table.watch(3)
    table.lay(1, row=free_row(table.stage, 1, [2, 7, 12], in_the_middle=False, back=RACK_MM))
    table.watch(10)
    assert table.match.report()["left"] == [0, 3]


def test_two_tiles_of_many_that_are_laid_aside_are_a_foul_and_end_nothing():
    table = after_two_tricks([3, 9])
    table.lay(1, row=free_row(table.stage, 1, [4, 13], in_the_middle=False, back=RACK_MM))
    assert (table.watch().over, table.fouls) == (False, [(1, "not_a_set", "open")])
